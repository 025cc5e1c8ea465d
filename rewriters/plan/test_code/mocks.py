"""Mocks and fakes that count on a request's parameters as they are."""

from collections.abc import Iterator

from registry.patterns import lazy_pattern
from registry.rules.rulebook import Action
from rewriters.diagnostics import Code, Diagnostic, report
from rewriters.flow.names import calls
from rewriters.languages.document import Document, Family
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.rulings import Rulings
from rewriters.plan.test_code import assertions
from rewriters.plan.test_code.expected_calls import EXPECTS_A_CALL
from rewriters.plan.test_code.test_files import Suite, names_any, stems_of
from rewriters.requests.request import Request

_MOCKS = lazy_pattern(rb"(?i)mock|patch|fake|stub|spy|respx|nock|\.fn\(")
_TAKES_ANY_OPTIONS = lazy_pattern(r"(?:Any|A)<[\w.]*(?:Options|Settings)\??>")
_NAMES_A_REQUEST = lazy_pattern(r"(?i)req|body|payload|captured|sent|received")


def doubts(draft: Draft, rulings: Rulings, suite: Suite) -> Iterator[Diagnostic]:
    changed: dict[Request, set[str]] = {}
    with_other_keywords: set[Request] = set()
    for use, visit in ((one, visit) for one in draft.uses for visit in one.visits_for_any_model):
        for change in rulings.for_use(use, visit).changes:
            if change.action is not Action.READ_TEXT_BLOCKS:
                changed.setdefault(visit.request, set()).update(one.node.name for one in change.spots if one.node.name)
                if not _stays_inside_an_argument(change.to or change.param, visit.request):
                    with_other_keywords.add(visit.request)
    for request, keys in changed.items():
        spots = (spot for test in _mocking(request, keys, suite) for spot in _counting_on(test, request, keys))
        spots = (spot for spot in spots if spot.kind is not Kind.FUNCTION or request in with_other_keywords)
        if left := [spot for spot in spots if not assertions.is_edited(spot, draft)]:
            yield report(Code.MOCK_EXPECTS_OLD, *left)


def _stays_inside_an_argument(name: str, request: Request) -> bool:
    """A fake's signature still fits a change inside an object that the call already gives, such as `config`."""
    paths = request.paths(name)
    return bool(paths) and len(paths[0]) > 1 and bool(request.at(paths[0][:1])) and not request.library.pass_through


def _mocking(request: Request, keys: set[str], suite: Suite) -> Iterator[Document]:
    project, document = request.flow.project, request.call.document
    code, stems = project.code(document.family), stems_of([document.path])
    method = calls.method_name(request.call).encode()
    tests = {path for word in ("model", *keys, *request.form.made_by) for path in suite.holding(word, document.family)}
    near = (path for path in sorted(tests) if names_any(code[path], stems))
    return project.documents(path for path in near if method in code[path] or _MOCKS.search(code[path]))


def _counting_on(test: Document, request: Request, keys: set[str]) -> Iterator[Node]:
    if request.form.made_by:
        yield from _stubs_of_one_overload(test, request)
    for key in sorted(keys):
        yield from filter(_reads_a_parameter, test.around(key))
    for node in test.around("model"):
        function, call = node.parent and node.parent.within(Kind.FUNCTION, "param"), node.enclosing(Kind.CALL)
        if function and _takes_only_its_keywords(function, request):
            yield function
        elif call and EXPECTS_A_CALL.search(calls.method_name(call)) and calls.keyword(call, "messages", "input"):
            model = calls.keyword(call, "model")
            yield from [model] if model and model.kind is not Kind.STRING else []


def _stubs_of_one_overload(test: Document, request: Request) -> Iterator[Node]:
    """A stub of the client's method no longer matches a call that gains options, unless it takes any."""
    stubs = (word.within(Kind.CALL, "callee") for word in test.around(calls.method_name(request.call)))
    return (stub for stub in stubs if stub and not _TAKES_ANY_OPTIONS.search(stub.text))


def _reads_a_parameter(word: Node) -> bool:
    """In Python a request is a dict, so an attribute of that name is the application's own."""
    if word.document.is_linked_by_name:
        is_of_a_request = word.kind is Kind.MEMBER and _NAMES_A_REQUEST.search(calls.dotted(word.get("object")))
        is_a_key = word.kind is Kind.STRING and not word.within(Kind.PAIR, "key")
        return bool((is_of_a_request or is_a_key) and assertions.assertion_of(word)) or _is_an_expected_key(word)
    if word.kind is not Kind.STRING:
        return word.kind is Kind.MEMBER and word.document.family is Family.JAVASCRIPT and word.slot != "target"
    call = word.within(Kind.CALL, "arg")
    return bool(word.within(Kind.MEMBER, "key") or (call and calls.is_getter(call))) or assertions.is_expected(word)


def _is_an_expected_key(word: Node) -> bool:
    return word.kind is Kind.STRING and assertions.is_expected(word)


def _takes_only_its_keywords(function: Node, request: Request) -> bool:
    params = function.all("param")
    is_like_it = function.name.endswith(calls.method_name(request.call)) or any(
        one.name == "messages" for one in params
    )
    is_python = function.document.family is Family.PYTHON
    return is_python and is_like_it and not function.name.startswith("test") and all(one.form != "**" for one in params)
