"""Keep a LangChain reply a string, by reading its text in place of its content."""

import re
from collections.abc import Iterator

from rewriters.analysis import Analysis
from rewriters.diagnostics import Code, Location
from rewriters.files.kinds import is_test
from rewriters.languages.choose import writer_of
from rewriters.languages.editing.changes import Rename
from rewriters.languages.nodes import Node
from rewriters.plan.draft import Draft
from rewriters.plan.parameters.step import Step
from rewriters.requests.pins import pins_holding
from rewriters.requests.reply_content import ReplyContent


def read_text_property(draft: Draft, step: Step, content: ReplyContent, analysis: Analysis) -> None:
    """Edit each read that is known to be of a reply, and doubt those that may be."""
    signs, call = analysis.libraries.replies, step.request.call
    firsts = signs.text_since.items()
    is_held_back = any(pins_holding(call, package, first, analysis.manifests) for package, first in firsts)
    edited = [] if is_held_back else content.plain
    for read in edited:
        draft.write(step.use, writer_of(read.document).change_items([Rename(read, signs.text, step.why)]))
        draft.changes.append(step.as_work(Code.CHANGE_BY_HAND, read))
    if left := [read for read in (*content.plain, *content.unclear) if read not in edited]:
        why = f"{step.why} Read its text property where you read content."
        draft.diagnostics.append(step.report(Code.REPLY_SHAPE, *left, why=why))
    if edited and (stand_ins := list(_stand_ins(call, analysis))):
        why = "The fix reads a reply's text, and this test may stand in for a reply with content alone. Give it text."
        draft.diagnostics.append(step.report(Code.REPLY_SHAPE, *stand_ins, why=why))


def _stand_ins(call: Node, analysis: Analysis) -> Iterator[Location]:
    project, sign = analysis.project, re.compile(analysis.libraries.replies.stand_in.encode())
    for path, code in project.code(call.document.family).items():
        is_near = is_test(path) and not project.applications.are_apart(path, call.document.path)
        if is_near and (found := sign.search(code)):
            yield Location(path, code.count(b"\n", 0, found.start()) + 1)
