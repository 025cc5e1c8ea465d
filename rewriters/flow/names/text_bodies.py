"""Find the JSON texts that may be the bodies of requests, in any language."""

from collections.abc import Iterator
from itertools import islice

from registry.patterns import lazy_pattern
from rewriters.flow.names import calls, scopes
from rewriters.languages.document import Document, Family
from rewriters.languages.json_text import placeholders
from rewriters.languages.json_text.characters import characters_of, whole_text
from rewriters.languages.json_text.read import Text, TextNode, read_object
from rewriters.languages.nodes import Kind, Node
from rewriters.languages.readers import shell

_KEY = lazy_pattern(rb'(?:model|contents)[\\"]*\s*:|\$model\s*[,}]')
_QUOTES = lazy_pattern(r"(?i)dumps|stringify|quote|json_encode|serialize|(?:json_?)?escape(?:_?json)?")
_CHANGES_A_TEXT = lazy_pattern(
    r"(?i)loads|parse\w*|json_decode|unmarshal|from_?(?:str|json)|read(?:tree|value)|deserialize.*|jsonobject|jq"
)
_SETS_A_KEY = lazy_pattern(r"""['"| ]\.(?!messages|contents)\w[\w.]*\s*[|+]?=(?!=)|\.\s*[+*]\s*\{""")
_ADDS_A_VARIABLE = lazy_pattern(r"(?s)jq .*\.\s*[+*]\s*[$(]")
_LONGEST = 50_000
_FURTHEST_FILLER = 4


def bodies_in(document: Document) -> list[TextNode]:
    if "text bodies" not in document.memo:
        document.memo["text bodies"] = list(_find(document))
    bodies: list[TextNode] = document.memo["text bodies"]
    return bodies


def _find(document: Document) -> Iterator[TextNode]:
    is_searched = document.family is not Family.DATA or document.language == "yaml"
    nodes = (document.at(match.start()) for match in _KEY.finditer(document.code.utf8) if is_searched)
    strings = (one for one in nodes if one.kind is Kind.STRING and one.slot != "key")
    for text in (one for one in dict.fromkeys(map(whole_text, strings)) if one.end - one.start < _LONGEST):
        if document.family is not Family.DATA:
            yield from filter(None, [_read(text)])
        elif text.parent and text.parent.name == "run" and text.text.startswith("|"):
            yield from bodies_in(shell.read_step(text))


def may_hold_a_body(node: Node) -> bool:
    """Saves reading the file's other strings."""
    if node.kind not in (Kind.STRING, Kind.TEMPLATE):
        return isinstance(node, TextNode) or placeholders.fills_a_text(node)
    text = whole_text(node)
    return bool(_KEY.search(text.document.code.utf8, text.start, text.end))


def body_at(document: Document, offset: int) -> TextNode | None:
    return next((body for body in bodies_in(document) if body.start <= offset < body.written_in.expression.end), None)


def model_of(body: Node) -> Node | None:
    """Without a call that only makes JSON of it."""
    value = next((item.get("value") for item in body.children if item.name == "model"), None)
    is_quoted = value is not None and value.kind is Kind.CALL and _QUOTES.fullmatch(calls.method_name(value))
    return value.get("arg") if value and is_quoted else value


def bodies_given(value: Node) -> list[TextNode]:
    """Those whose model this expression is."""
    if not any(map(may_hold_a_body, islice(value.ancestors(), _FURTHEST_FILLER))):
        return []
    return [body for body in bodies_in(value.document) if model_of(body) is value]


def later_changes(body: TextNode) -> Iterator[Node]:
    """Code that parses the text or adds to it, and so may give it any part."""
    made = body.written_in.filler or body.written_in.expression
    statement = made.enclosing(Kind.ASSIGN, Kind.FUNCTION)
    target = statement.get("target") if statement and statement.kind is Kind.ASSIGN else None
    is_only_built = statement is not None and "curl " not in statement.text and "://" not in statement.text
    uses = scopes.uses_of(target) if target and is_only_built else []
    if body.document.language == "shell":
        yield from _changes_in_shell(body, uses)
        return
    for place in (made, *uses):
        if (call := place.within(Kind.CALL, "arg")) and _CHANGES_A_TEXT.fullmatch(calls.method_name(call)):
            yield call
        elif place is not made and (joined := place.within(Kind.TEMPLATE)) and joined.within(Kind.ASSIGN):
            yield joined


def _changes_in_shell(body: TextNode, uses: list[Node]) -> Iterator[Node]:
    """Pipes are not followed, so any jq program in the script that sets a key counts."""
    fillers = [one.written_in.filler for one in bodies_in(body.document)]
    commands = filter(None, (word.within(Kind.CALL, "callee") for word in body.document.around("jq")))
    yield from (one for one in commands if one not in fillers and _SETS_A_KEY.search(one.text))
    for statement in filter(None, (use.enclosing(Kind.ASSIGN) for use in uses)):
        if "curl " not in statement.text and _ADDS_A_VARIABLE.search(statement.text):
            yield statement


def tested_models(body: Node) -> list[Node]:
    """Where a jq program compares its model."""
    model = model_of(body)
    return [one for one in body.walk() if isinstance(one, TextNode) and one.slot == "operand" and _is_like(one, model)]


def _is_like(operand: Node, model: Node | None) -> bool:
    return model is not None and any(one.text == model.text for one in operand.children)


def _read(expression: Node) -> TextNode | None:
    given = _only_use(expression) or expression
    characters, filler = characters_of(expression), placeholders.filler_of(given)
    if filler:
        characters = placeholders.filled(characters, given, filler)
    return read_object(Text(expression, characters, filler, placeholders.is_jq(filler)))


def _only_use(expression: Node) -> Node | None:
    """A format is often kept in a constant."""
    statement = expression.within(Kind.ASSIGN, "value")
    target = statement.get("target") if statement else None
    uses = scopes.uses_of(target) if target else []
    return uses[0] if len(uses) == 1 else None
