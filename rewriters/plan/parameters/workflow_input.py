"""Name the model in a workflow's step, which has left it to its action."""

from rewriters.languages.editing import layout
from rewriters.languages.editing.text_writer import line_below
from rewriters.languages.editing.writer import Cannot
from rewriters.languages.nodes import Kind, Node
from rewriters.plan.draft import Draft, Use


def name_model(draft: Draft, use: Use) -> None:
    (section, key), action = use.sighting.set_by, use.sighting.node
    entry, step = f"{key}: {use.whole_texts[1]}", action.enclosing(Kind.MAP) or action
    heading = next((one for one in step.children if one.name == section), None)
    inputs = heading.get("value") if heading else None
    if layout.has_brackets(step) or (inputs and layout.has_brackets(inputs)):
        draft.write(use, Cannot(action, "the step is written in braces"))
    elif heading:
        indent = _indent(inputs) if inputs else _indent(step) + "  "
        draft.write(use, [line_below(heading.get("key") or heading, indent + entry, use.why)])
    else:
        newline = action.document.code.newline_at(action.end)
        lines = f"{_indent(step)}{section}:{newline}{_indent(step)}  {entry}"
        draft.write(use, [line_below(action, lines, use.why)])


def _indent(mapping: Node) -> str:
    """Its first key may follow a dash."""
    return " " * len(layout.line_before(mapping.children[0]))
