"""What holds for every plan, whatever the files are."""

from hypothesis import strategies as st

from registry.user_files.decoding import decode


def some_of(fixes):
    """Drawn as marks, so that a failure prints briefly."""
    marks = st.lists(st.booleans(), min_size=len(fixes), max_size=len(fixes))
    return marks.map(lambda taken: _Chosen(fix for fix, is_taken in zip(fixes, taken, strict=True) if is_taken))


class _Chosen(list):
    def __repr__(self):
        return repr([fix.id for fix in self])


def applied(plan, fixes, saved, saving):
    """All the files after `fixes`, once it is shown that only the bytes under their edits differ."""
    result = saved | {change.after.path: change.after.data for change in plan.changes(fixes)}
    for path, data in saved.items():
        # A few accents can pass for another legacy encoding. Offsets count in the one that the file was read in.
        encoding = decode(data).encoding
        utf8 = data[len(saving.mark) :].decode(encoding).encode()
        for edit in sorted({edit for fix in fixes for edit in fix.edits if edit.path == path}, reverse=True):
            start, end = (len(saving.mark + utf8[:at].decode().encode(encoding)) for at in (edit.start, edit.end))
            data = data[:start] + edit.text.encode(saving.encoding) + data[end:]
        assert result[path] == data
    return result
