"""Finding many strings in one pass."""

import pytest

from rewriters.files.text_search import matcher


@pytest.mark.parametrize("others", [0, 500])
@pytest.mark.parametrize("padding", [0, 2_000_000])
def test_the_same_is_found_however_many_needles_and_bytes_there_are(others, padding):
    find = matcher(["gpt-4", "gpt-4o", "4o-mini", *(f"other-{number}" for number in range(others))])
    assert find(b"a gpt-4o-mini" + b" " * padding) == [(0, 2, 7), (1, 2, 8), (2, 6, 13)]
