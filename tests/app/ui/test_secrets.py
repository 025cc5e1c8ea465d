"""No secret reaches a screen of the review, or the file that the review is saved in."""

import pytest

from modelbump_tui.ui.diff import Line, Sign
from modelbump_tui.ui.excerpts import shortened, without_secrets
from modelbump_tui.ui.listing import of_changes
from rewriters.results import Change
from rewriters.source import Edit, Source
from tests.app.ui.driving import SMALL, reviewing_repo, seen, shown
from tests.helpers.keys import KEY, private_key

PIECES = [text[at : at + 8] for text in (KEY[8:], private_key()[-3]) for at in range(len(text) - 8)]
BLOCK = "\n".join(private_key())
PROJECT = {
    "settings.py": f'PEM = """{BLOCK}"""\nMODEL = "gpt-4o"; K = "{KEY}"\n',
    "app.py": (
        f'from openai import OpenAI\nfrom settings import MODEL\nclient = OpenAI(api_key="{KEY}")\n'
        "client.chat.completions.create(model=MODEL, messages=[], **options())\n"
    ),
}


def previewed(text, old, new):
    """The changed lines, with their marks in guillemets."""
    before = Source("a.py", text.encode())
    start = before.utf8.index(old.encode())
    edit = Edit("a.py", start, start + len(old.encode()), new)
    (listing,) = of_changes([Change(before, before.apply([edit]), (edit,))], {"old-1", "new-22"}, 0)
    return [marked(line) for line in shortened(listing.hunks[0].lines)]


def marked(line):
    text = line.text
    for start, end in reversed(line.marks):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    return text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('f("é", "KEY", "old-1", "KEY")', 'f("é", "***", "«ID»", "***")'),
        ('f(password="old-1")', 'f(password="«ID»")'),
        ('f(password="é old-1 é")', 'f(password="***«ID»***")'),
        (f'f({"a" * 200}, "KEY", "old-1")', f'…{"a" * 20}, "***", "«ID»")'),
    ],
)
def test_the_mark_stays_on_the_model(text, expected):
    text = text.replace("KEY", KEY).replace("a" * 200, "a" * 300)
    assert previewed(text, "old-1", "new-22") == [expected.replace("ID", name) for name in ("old-1", "new-22")]


def test_an_edit_to_a_secret_shows_as_a_change_and_no_more():
    assert previewed('password = "one two"', "two", "three") == ['password = "«***»"'] * 2


def test_marks_inside_one_secret_become_one():
    line = Line(Sign.ADDED, 1, "a 1 2 3 b", marks=((2, 3), (6, 7), (8, 9)), secrets=((2, 7),))
    assert marked(without_secrets(line, ())) == "a «***» «b»"


async def test_no_screen_shows_a_secret(repo):
    repo.commit(PROJECT)
    screens = []
    async with reviewing_repo(repo, SMALL, check=f"true --api-key {KEY}") as pilot:
        for keys, expected in [
            ("f +", 'K = "***"'),
            ("v", '"***"'),
            ("v w", 'api_key="***"'),
            ("escape f k", 'K = "***"'),
            ("j t", "Price"),
            ("escape i", "for good"),
            ("escape y c", "true --api-key ***"),
        ]:
            await pilot.press(*keys.split())
            await seen(pilot, expected)
            screens.append(shown(pilot))
    (saved,) = (repo.root / ".git/modelbump").glob("review*.json")
    assert not [piece for piece in PIECES if piece in "".join([*screens, saved.read_text()])]
