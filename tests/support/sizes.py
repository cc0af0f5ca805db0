"""Filters at the edge of what a target can compile."""

from bisect import bisect_left

import wildfilter


def largest_written(pattern, target, maximum):
    """The regex with the largest count for its `%d` that is not refused. `maximum` must be."""

    def with_count(count):
        return wildfilter.parse(f're:"{pattern % count}"')

    def is_refused(count):
        try:
            with_count(count).dumps(target)
        except wildfilter.TranslationError:
            return True
        return False

    # A count far above the limit is costly to refuse, so the search starts from below.
    refused = next(filter(is_refused, (maximum // 100, maximum // 10)), maximum)
    count = bisect_left(range(1, refused + 1), True, key=is_refused)
    assert 1 < count < maximum
    return with_count(count)
