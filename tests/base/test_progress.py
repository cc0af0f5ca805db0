import pytest

import wildfilter

SCOPE = wildfilter.parse("not *.gif")
CALLS = {
    "add": lambda path, **given: wildfilter.add(path, block=["ext:zip", "ext:iso"], **given),
    "tidy": lambda _, **given: wildfilter.tidy(SCOPE, **given),
    "translate": lambda _, **given: SCOPE.translate("nutch-regex", **given),
}


@pytest.mark.parametrize("name", CALLS)
def test_work_with_proofs_reports_each_stage(write, name):
    calls = []
    CALLS[name](write("scope.wf", "site:a.org\n"), progress=lambda *call: calls.append(call))
    assert calls == [(1, 2), (2, 2)]
