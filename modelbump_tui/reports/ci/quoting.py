"""Tells whether a fix's new text repeats the user's own, which a report that leaves the repository must not hold."""

import re

from rewriters.diagnostics import Code
from rewriters.files.env_files import is_env_file
from rewriters.masking.masks import secrets_in
from rewriters.results import Change, Fix, Plan

_STRING = re.compile(r"""(["'`])(.+?)\\?\1""", re.S)
_COPIES_A_NEIGHBOUR = (Code.ROW_ADDED, Code.CHOICE_ADDED)


def quotes_source(fix: Fix, plan: Plan) -> bool:
    new_ids = {move.new_id for move in fix.moves if move.new_id}
    paths = {edit.path for edit in fix.edits if edit.text and edit.text not in new_ids}
    if not paths:
        return False
    # In an env file, anything but the new ID could be another value from it.
    if any(map(is_env_file, paths)):
        return True
    copied_in = {place.path for one in fix.diagnostics if one.code in _COPIES_A_NEIGHBOUR for place in one.places}
    changes = plan.changes([fix])
    return any(_repeats(change, new_ids, is_a_copy=change.before.path in copied_in) for change in changes)


def _repeats(change: Change, new_ids: set[str], *, is_a_copy: bool) -> bool:
    """An edit takes its strings from the text that it replaces. A copy takes them from anywhere in the file."""
    shift = 0
    for edit in change.edits:
        start, size = edit.start + shift, len(edit.text.encode())
        shift += size - (edit.end - edit.start)
        if edit.text in new_ids:
            continue
        own = change.before.utf8 if is_a_copy else change.before.utf8[edit.start : edit.end]
        strings = (text for _, text in _STRING.findall(edit.text) if text not in new_ids)
        if any(text.encode() in own for text in strings) or secrets_in(change.after, start, start + size):
            return True
    return False
