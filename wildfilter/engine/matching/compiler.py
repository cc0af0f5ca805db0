"""The tuned matcher: a filter compiled to a Python function.

The generated source holds names only. Every text from the filter is bound to one as a value.
"""

from collections.abc import Callable, Sequence
from functools import cache
from types import MethodType
from typing import Any, TypeVar

from wildfilter.engine.matching.index import (
    Check,
    Requirements,
    candidate_nodes,
    first_passing,
    is_looked_up,
    required_by_test,
    required_in_url,
)
from wildfilter.engine.matching.plan import (
    MAX_AFFIXES,
    All,
    AnyOf,
    Choice,
    Negated,
    Plan,
    Tests,
    literals_of,
    plan,
    string_method,
)
from wildfilter.engine.matching.search import glob_search, regex_search, trie_search
from wildfilter.model import nodes
from wildfilter.model.blocklists.name_set import NameSet
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normalised, Normaliser
from wildfilter.regexes.charset import ascii_lower
from wildfilter.regexes.cost import required_by_any, required_counts
from wildfilter.regexes.simplify import harden

INDEX_FROM = 12  # tests; fewer are quicker one by one
_MAX_GUARDS = 4  # site names; with more, it is quicker to take the host out
_DEEPEST = 30  # levels in one generated function; Python's parser has a limit

Matcher = Callable[[str], bool]
T = TypeVar("T")


def compile_matcher(node: Node) -> Matcher:
    """Compile a function that gives a URL's verdict."""
    return _compile([node], _verdict_of(node))


def compile_method(node: Node, owner: object) -> Matcher:
    """Compile the matcher as a method of `owner`, which pickles and needs no wrapper."""
    return MethodType(_compile([node], _verdict_of(node), "self, url"), owner)


def compile_first(members: Sequence[Node]) -> Callable[[str], int]:
    """Compile a function that gives the number, from 1, of the first node that matches, or 0."""
    if len(members) <= INDEX_FROM:
        return compile_choice(members, int)
    if all(operand.view.verbatim for node in members for operand in nodes.operands_in(node)):
        return first_passing(
            [*map(required_in_url, members)], lambda at: compile_matcher(members[at])
        )
    candidates, confirm = candidate_nodes(members), _confirming(members)

    def first(url: str) -> int:
        for at in candidates(url):
            if confirm(at)(url):
                return at + 1
        return 0

    return first


def compile_choice(members: Sequence[Node], result_of: Callable[[int], T]) -> Callable[[str], T]:
    """Compile a function that gives `result_of` the number that `compile_first` finds.

    Each result is computed only once.
    """
    if len(members) > INDEX_FROM:
        first, result = compile_first(members), cache(result_of)
        return lambda url: result(first(url))
    default, *results = map(result_of, range(len(members) + 1))

    def choice(code: _Code, printable_ascii: bool) -> str:
        tests = [code.test(plan(node, printable_ascii)) for node in members]
        cases = zip(map(code.bind, results), tests, strict=True)
        return "".join(f"{result} if {test} else " for result, test in cases) + code.bind(default)

    return _compile(members, choice)


def compile_all(members: Sequence[Node]) -> Callable[[str], list[int]]:
    """Compile a function that gives the indexes of all the nodes that match."""
    candidates, confirm = candidate_nodes(members), _confirming(members)
    return lambda url: [at for at in candidates(url) if confirm(at)(url)]


def _confirming(members: Sequence[Node]) -> Callable[[int], Matcher]:
    """Return a function that compiles, once, the check that a candidate really matches."""
    return cache(
        lambda at: (lambda _: True) if is_looked_up(members[at]) else compile_matcher(members[at])
    )


def compile_normaliser(normaliser: Normaliser) -> Callable[[str], str]:
    """Compile a function that normalises a URL. A step runs only if its trigger matches."""
    is_triggered = compile_matcher(normaliser.trigger)
    steps = [(compile_matcher(step.trigger), step.apply) for step in normaliser.steps]

    def normalise(url: str) -> str:
        if not is_triggered(url):
            return url
        for _ in range(normaliser.rounds):
            before = url
            for may_change, apply in steps:
                if may_change(url):
                    url = apply(url)
            if url == before:
                break
        return url

    return normalise


def through_normaliser(
    stage: Normalised, judge: Callable[[str], T], malformed: T
) -> Callable[[str], T]:
    """Wrap `judge` so that it sees the normalised URL. A URL that has none gives `malformed`."""
    normalise = compile_normaliser(stage.normaliser)

    def judge_normalised(url: str) -> T:
        try:
            return judge(normalise(url))
        except Malformed:
            return malformed

    return judge_normalised


def _verdict_of(node: Node) -> Callable[["_Code", bool], str]:
    return lambda code, printable: f"True if {code.test(plan(node, printable))} else False"


def _compile(
    members: Sequence[Node], expression: Callable[["_Code", bool], str], parameters: str = "url"
) -> Callable[..., Any]:
    """Define a function that returns an expression over the nodes' tests.

    Regexes have shortcuts on printable ASCII, which is nearly every URL. So `expression` is told
    whether it may assume that, and the general version is compiled only when a URL needs it.
    """

    def compile_general() -> Check:
        code = _Code()
        return code.function(f"return {expression(code, False)}")

    code = _Code()
    statements = [f"return {expression(code, True)}"]
    # A stage that normalises compiles a matcher of its own, for the normalised URL.
    planned = (n for n in members if not (isinstance(n, Normalised) and n.normaliser.steps))
    if any(
        isinstance(each.test, nodes.Regex) for node in planned for each in nodes.operands_in(node)
    ):
        general = code.bind(cache(compile_general))
        statements.insert(
            0, f"if not (url.isascii() and url.isprintable()): return {general}()(url)"
        )
    return code.function(*statements, parameters=parameters)


def _check(part: Plan) -> Check:
    code = _Code()
    return code.function(f"return {code.test(part)}")


class _Code:
    """Python expressions over `url`, and the values that they name."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {"ascii_lower": ascii_lower}

    def bind(self, value: object) -> str:
        name = f"_{len(self.values)}"
        self.values[name] = value
        return name

    def function(self, *statements: str, parameters: str = "url") -> Callable[..., Any]:
        defined: dict[str, Callable[..., Any]] = {}
        exec(f"def matches({parameters}):\n " + "\n ".join(statements), self.values, defined)
        return defined["matches"]

    def test(self, part: Plan, depth: int = 0) -> str:
        if depth > _DEEPEST:
            return f"{self.bind(_check(part))}(url)"
        match part:
            case nodes.Const(value):
                return str(value)
            case Normalised(_, child):
                return f"{self.bind(through_normaliser(part, compile_matcher(child), False))}(url)"
            case Tests():
                return f"({self._in_view(part)})"
            case Negated(inner):
                return f"(not {self.test(inner, depth + 1)})"
            case All(parts):
                return f"({' and '.join([self.test(each, depth + 1) for each in parts])})"
            case AnyOf(parts):
                return self._any(parts, depth)
            case Choice(runs, default) if len(runs) > INDEX_FROM:
                rules = [(accept, rule) for accept, run in runs for rule in _one_by_one(run)]
                verdicts = self.bind((default, *(accept for accept, _ in rules)))
                return f"{verdicts}[{self._indexed([rule for _, rule in rules])}]"
            case Choice(runs, default):
                choices = [f"{accept} if {self.test(run, depth + 2)} else " for accept, run in runs]
                return f"({''.join(choices)}{default})"

    def _any(self, parts: Sequence[Plan], depth: int) -> str:
        tests = [self.test(each, depth + 1) for each in parts if isinstance(each, Tests)]
        compound = [each for each in parts if not isinstance(each, Tests)]
        if len(compound) > INDEX_FROM:
            tests.append(self._indexed(compound))
        else:
            tests += [self.test(each, depth + 1) for each in compound]
        return f"({' or '.join(tests)})"

    def _indexed(self, parts: Sequence[Plan]) -> str:
        first = first_passing([*map(_required, parts)], lambda at: _check(parts[at]))
        return f"{self.bind(first)}(url)"

    def _in_view(self, tests: Tests) -> str:
        if tests.view == nodes.URL:
            return self._any_test(tests)
        code = _Code()
        loop = f"for url in {code.bind(tests.view.read)}(url):"
        function = code.function(loop, f" if {code._any_test(tests)}: return True")
        return f"{self._part_guard(tests)}{self.bind(function)}(url)"

    def _part_guard(self, tests: Tests) -> str:
        """Write a test of the whole URL that spares most URLs from being parsed."""
        names, affixes = tests.groups.names, tests.groups.affixes
        if tests.groups.others:
            return ""
        if tests.view == nodes.HOST and not affixes and 0 < len(names) <= _MAX_GUARDS:
            if all(name.isascii() for name in names):
                tests_of_url = " or ".join(f"{self.bind(name)} in url.lower()" for name in names)
                return f"({tests_of_url}) and "
        elif tests.view == nodes.PATH and list(affixes) == [("endswith", True)]:
            endings = tuple(literals_of(operand)[0] for operand in affixes["endswith", True])
            if len(endings) <= MAX_AFFIXES and all(map(str.isascii, endings)):
                # Without a query or a fragment, the path ends where the URL does.
                ends = f"url.lower().endswith({self.bind(endings)})"
                return f"('?' in url or '#' in url or {ends}) and "
        return ""

    def _any_test(self, tests: Tests) -> str:
        """Write an `or` of the tests. In it, `url` may hold only the part that they read."""
        names, others = tests.groups.names, list(tests.groups.others)
        code = [f"{self.bind(NameSet.of(names).covering)}(url)"] if names else []
        for (method, ignore_case), group in tests.groups.affixes.items():
            if method != "equals" and len(group) > MAX_AFFIXES:
                others += group
            else:
                code.append(self._affix_test(method, ignore_case, group))
        if len(others) > INDEX_FROM:
            code.append(self._long_list(others, tests.printable_ascii))
        else:
            code += map(self.single_test, others)
        return " or ".join(code) or "False"

    def _long_list(self, operands: list[nodes.Operand], printable_ascii: bool) -> str:
        requirements = [required_by_test(operand.test) for operand in operands]
        first = first_passing(requirements, lambda at: _single_check(operands[at]))
        trees = [each.test.tree for each in operands if isinstance(each.test, nodes.Regex)]
        if printable_ascii and len(trees) == len(operands) and (merged := trie_search(trees)):
            length, search = merged
            return f"({self.bind(search)} if len(url) <= {length} else {self.bind(first)})(url)"
        return f"{self.bind(first)}(url)"

    def _affix_test(self, method: str, ignore_case: bool, operands: list[nodes.Operand]) -> str:
        texts = tuple(literals_of(operand)[0] for operand in operands)
        if method == "equals":
            return f"{_subject(ignore_case)} in {self.bind(frozenset(texts))}"
        value = self.bind(texts if len(texts) > 1 else texts[0])
        return f"{_subject(ignore_case)}.{method}({value})"

    def single_test(self, operand: nodes.Operand) -> str:
        test = operand.test
        if isinstance(test, nodes.Term):
            return f"{self.bind(test.holds)}(url)"
        if isinstance(test, nodes.Regex):
            search = regex_search(harden(test.tree), operand.span)
            return f"({self._guard(test)}{self.bind(search)}(url))"
        assert isinstance(test, nodes.Glob)
        match test.pieces:
            case [nodes.Wild.RUN]:
                return "True"
            case [nodes.Wild.ONE, nodes.Wild.RUN]:
                return "url"
            case [nodes.Wild.RUN, str(text), nodes.Wild.RUN]:
                return f"{self.bind(text)} in {_subject(test.ignore_case)}"
        if method := string_method(test):
            return self._affix_test(method, test.ignore_case, [operand])
        return f"({self._guard(test)}{self.bind(glob_search(test))}(url))"

    def _guard(self, test: nodes.Glob | nodes.Regex) -> str:
        """Write a string test that spares most URLs the search."""
        texts = [group[0] for group in required_by_test(test) if len(group) == 1]
        longest = max((text.text for text in texts if not text.ignore_case), key=len, default="")
        if isinstance(test, nodes.Regex) and len(longest) < 3:
            for char, count in required_counts(test.tree).most_common(1):
                return f"url.count({self.bind(char)}) >= {count} and "
        return f"{self.bind(longest)} in url and " if longest else ""


def _subject(ignore_case: bool) -> str:
    return "(url.lower() if url.isascii() else ascii_lower(url))" if ignore_case else "url"


def _single_check(operand: nodes.Operand) -> Check:
    """Compile the check for a test whose required text the index has found."""
    if isinstance(operand.test, nodes.Glob) and len(literals_of(operand)) > 1:
        return glob_search(operand.test)
    code = _Code()
    return code.function(f"return {code.single_test(operand)}")


def _one_by_one(part: Plan) -> list[Plan]:
    """Split a part into its alternatives, so that an index can pick a rare text for each."""
    match part:
        case AnyOf(parts):
            return [single for each in parts for single in _one_by_one(each)]
        case Tests(view, operands, printable_ascii):
            return [Tests(view, (operand,), printable_ascii) for operand in operands]
    return [part]


def _required(part: Plan) -> Requirements:
    match part:
        case Tests(operands=[operand]):
            return required_in_url(operand)
        case Tests():
            return required_by_any([required_in_url(operand) for operand in part.operands])
        case AnyOf(parts):
            return required_by_any([_required(each) for each in parts])
        case All(parts):
            return [group for each in parts for group in _required(each)]
    return []
