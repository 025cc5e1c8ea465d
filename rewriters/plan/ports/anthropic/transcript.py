"""Split a Text Completions prompt into turns, at its markers. Each turn is given as code in the file's language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from registry.patterns import lazy_pattern
from registry.records import record
from rewriters.flow.values import External
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.ports.port import CannotPortError, Port

_SPACE = r"(?:\s|\\[nt])"
_LEADING_SPACE = lazy_pattern(rf"^{_SPACE}+")
_TRAILING_SPACE = lazy_pattern(rf"{_SPACE}+$")
_OPENING = lazy_pattern(r"""(?i)([a-z]*)(\"\"\"|'''|["'`])""")


@record
class _Piece:
    text: str  # as it is written, with the braces of a field
    string: Node | None  # the string that it is a part of; None for an expression that is added to one
    expression: Node | None = None


@dataclass
class Turn:
    role: str
    pieces: list[_Piece] = field(default_factory=list)

    @property
    def code(self) -> str:
        runs: list[list[_Piece]] = []
        for piece in self.pieces:
            if runs and piece.string and runs[-1][0].string is piece.string:
                runs[-1].append(piece)
            else:
                runs.append([piece])
        return " + ".join(_spelled(run, is_alone=len(runs) == 1) for run in runs)


def turns_of(port: Port, prompt: Node) -> list[Turn]:
    """Without the empty turn at the end, where the model was to go on."""
    turns = [Turn("system")]
    for piece in _pieces(prompt):
        if not piece.expression:
            _add_text(port, turns, piece)
        elif role := marker_in(port, piece.expression):
            turns.append(Turn(role))
        elif any(_markers(port).search(text) for text in _texts(port, piece.expression)):
            raise CannotPortError(piece.expression, "a part of the prompt has turns of its own")
        else:
            turns[-1].pieces.append(piece)
    *said, last = map(_trimmed, turns)
    if last.role != "assistant" or len(said) < 2 or said[1].role != "user":
        raise CannotPortError(prompt, "the prompt's turns are not all in view")
    if last.pieces:
        raise CannotPortError(prompt, "the prompt begins the answer, which the new model does not allow")
    if not all(turn.pieces for turn in said[1:]):
        raise CannotPortError(prompt, "one of the prompt's turns is empty")
    return [turn for turn in said if turn.pieces]


def marker_in(port: Port, expression: Node) -> str:
    """The role whose turn this expression begins, if it is a marker and nothing else."""
    if expression.kind is Kind.STRING:
        found = _markers(port).fullmatch(expression.name)
        return str(port.facts.tables["speakers"][found[1]]) if found else ""
    is_a_name = expression.kind in (Kind.NAME, Kind.MEMBER)
    return str(port.facts.tables["markers"].get(expression.name, "")) if is_a_name else ""


def _markers(port: Port) -> re.Pattern[str]:
    return re.compile(rf"(?:^|(?:\\n|\r?\n)+)({'|'.join(port.facts.tables['speakers'])}):")


def _texts(port: Port, expression: Node) -> Iterator[str]:
    """The texts that it can hold, with the SDK's constants written out."""
    for value in port.analysis.origins.of(expression):
        inside = value.walk() if isinstance(value, Node) and value.kind in (Kind.STRING, Kind.TEMPLATE) else ()
        for node in inside:
            yield "Human:" if marker_in(port, node) else node.name if node.kind is Kind.STRING else ""
        if isinstance(value, External) and value.name.rpartition(".")[2] in port.facts.tables["markers"]:
            yield "Human:"


def _pieces(node: Node) -> Iterator[_Piece]:
    code = node.document.code
    if node.kind is Kind.STRING:
        yield _Piece(node.name, node)
    elif node.kind is not Kind.TEMPLATE:
        yield _Piece(code.slice(*node.outer), None, node)
    elif node.form != "interpolated":
        yield from (piece for part in node.children for piece in _pieces(part))
    else:
        for part in node.children:
            is_text = part.kind is Kind.STRING and part.outer == part.inner
            yield _Piece(code.slice(*part.outer), node, None if is_text else part)


def _add_text(port: Port, turns: list[Turn], piece: _Piece) -> None:
    first, *rest = _markers(port).split(piece.text)
    turns[-1].pieces.append(_Piece(first, piece.string))
    for speaker, text in zip(rest[::2], rest[1::2], strict=True):
        turns.append(Turn(port.facts.tables["speakers"][speaker], [_Piece(text, piece.string)]))


def _trimmed(turn: Turn) -> Turn:
    pieces = list(turn.pieces)
    for index, space in ((0, _LEADING_SPACE), (-1, _TRAILING_SPACE)):
        while pieces and not pieces[index].expression:
            pieces[index] = _Piece(space.sub("", pieces[index].text), pieces[index].string)
            if pieces[index].text:
                break
            del pieces[index]
    return Turn(turn.role, [piece for piece in pieces if piece.text])


def _spelled(run: list[_Piece], is_alone: bool) -> str:
    first, text = run[0], "".join(piece.text for piece in run)
    opening = _OPENING.match(first.string.text) if first.string else None
    is_only_a_field = first.expression and text.lstrip("$") == f"{{{first.expression.text}}}"
    if first.expression and is_only_a_field and is_alone:
        return first.expression.text
    if not opening:
        return text
    prefix, quote = opening.groups()
    ending = " " if text.endswith(quote[0]) else ""  # or the text's own quote would join the closing ones
    return f"{prefix if '{' in text or '}' in text else prefix.lower().replace('f', '')}{quote}{text}{ending}{quote}"
