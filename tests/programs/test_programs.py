"""Plans every sample program in the tables beside this file, and checks what its row expects.

A row is a TOML table. Its keys come first, then its files, each under its path.

    safety      The fixes in order of place, or one word if there is at least one and all are alike. `[]` is no fix.
    codes       The codes of all the blockers, doubts and to-dos, each once, as words. With no such key there are none.
    says        Patterns that must each be in a finding's notes, for places and details that a code does not give.
    doubts      Patterns that must each be in a fix's doubts.
    roles       The findings' roles in order, as words. `platforms` is the same for their platforms.
    to          The targets that the user chose, by old ID.
    repairs     True if requests that a live model rejects count too. Otherwise the row is only about models that move.
    unchanged   True if no fix may change a byte.
    run         True if `test_runs.py` runs the first file before and after the safe fixes, and compares its requests.
    works       In a row that is run: true if the safe fixes leave no request on the retiring model.
    swapped.*   In a row that is run: what is expected of a second try, in which `B` retires and `A` stays.

In a file, `«before→after»` marks a change that the fixes make. A row with a mark, or with `unchanged`, is checked byte
for byte in both line endings, and a second plan must find nothing to change. Other rows say nothing of their edits.

Shorthands in a row that is run, where a file that sends a request also gets an OpenAI `client`:

    A, B          The ID of a model that retires, and of one that stays.
    SEND(model)   A request with a token cap.
    ASK(...)      A request with the given parameters.

Shorthands in any other row:

    CLAUDE(...), GPT(...)   A request to a retiring model, with the given parameters.
    USER, PREFILL           A message from the user, and one that begins the assistant's answer.
    CLIENTS                 As the first line of `a.py` or `a.js`: the imports, and the clients `claude` and (in Python)
                            `gpt`. It is implied when that file has `CLAUDE(...)` or `GPT(...)`.
"""

from tests.programs.checking import check_program, each_of
from tests.programs.loading import all_programs


@each_of([program for program in all_programs() if not program.is_run])  # test_runs.py checks the others
def test_program(program, tmp_path):
    check_program(program, "\n", tmp_path)
