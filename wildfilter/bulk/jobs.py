"""Work shared among processes, with its results in order."""

import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, TypeVar

from wildfilter.errors import WildfilterError

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Any]  # of this process, if it is a worker


def in_order(work: Callable[[Item], Result], items: Iterable[Item], jobs: int) -> Iterator[Result]:
    """`map`, reading only a little ahead. `work` goes to each process once."""
    if jobs == 1:
        yield from map(work, items)
        return
    running: deque[Future[Result]] = deque()
    with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(work,)) as pool:
        try:
            for item in items:
                running.append(pool.submit(_run, item))
                while running and (len(running) > 2 * jobs or running[0].done()):
                    yield running.popleft().result()
        except (WildfilterError, OSError):  # the input broke: give what one job would have given
            yield from (future.result() for future in running)
            raise
        except BrokenExecutor as error:
            raise WildfilterError(f"a job ended before its work was done: {error}") from error
        yield from (future.result() for future in running)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C


def _run(item: Any) -> Any:
    return _work(item)
