"""How a port reads in the reports, beside a model that moves and alone."""

from tests.helpers.command import modelbump


def write_old_call(folder, model):
    (folder / "a.py").write_text(f'import openai\nopenai.ChatCompletion.create(model="{model}", messages=[])\n')


def test_a_notice_keeps_its_own_date_and_gets_no_price_from_the_model_that_shares_its_fix(tmp_path):
    write_old_call(tmp_path, "gpt-4-1106-preview")
    blocks = modelbump(tmp_path, "scan").out.split("\n\n")
    (notice,) = (block for block in blocks if block.startswith("  openai-python 0.x calls"))
    assert "Shut down 1,145 days ago · 2023-11-06" in notice
    assert "Price:" not in notice
    assert sum("Price:" in block for block in blocks) == 1


def test_the_text_for_a_port_alone_speaks_of_no_new_model(repo):
    write_old_call(repo.root, "gpt-5.6-sol")
    repo.commit({})
    modelbump(repo.root, "fix", "--yes", "--include-review")
    (text,) = (path.read_text() for path in (repo.root / ".git/modelbump/pull-requests").glob("*.md"))
    assert text.startswith("This ports the code that uses openai-python 0.x calls in 1 file.")
    assert "No model was called." in text
    assert "new model" not in text
