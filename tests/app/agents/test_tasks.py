"""`fix --tasks`, and `modelbump done`, which tests a task."""

import re
import shlex

import pytest
from markdown_it import MarkdownIt

from tests.helpers.command import TODAY, modelbump
from tests.helpers.repos import write_files
from tests.helpers.samples import ENV_CALLER, LIVE, MANUAL, REJECTED, RETIRED, SAFE

SECRET = "sk-proj-" + "Zq8vN2xK7pL4mR9t" * 3
# Its safe fix removes a line, and the manual one comes after that.
SHIFTING = f"""\
import anthropic
anthropic.Anthropic().messages.create(
    model="{RETIRED}",
    temperature=0.5,
    top_p=0.9,
    max_tokens=100,
    messages=[],
)
{MANUAL}"""


def brief(root, *flags):
    modelbump(root, "fix", "--tasks", root.parent / "left.md", *flags)
    return (root.parent / "left.md").read_text(encoding="utf-8")


def commands(text, verb):
    spans = (child for token in MarkdownIt().parse(text) for child in token.children or ())
    words = (shlex.split(span.content) for span in spans if span.content.startswith(f"modelbump {verb} "))
    return [one[1:] for one in words]


def test_each_check_fails_until_its_own_task_is_done(repo):
    repo.commit({"llm.py": SAFE + MANUAL + 'OTHER_MODEL = "gpt-4o"\n', "chat.py": REJECTED})
    text = brief(repo.root)
    checks, fixes = commands(text, "done"), commands(text, "fix")
    assert (len(checks), "## 1. Repair 1 rejected request" in text) == (4, True)
    for check, fix in zip(checks, fixes, strict=True):
        assert "Not done" in modelbump(repo.root, *check, code=1).out
        modelbump(repo.root, *fix)
        modelbump(repo.root, *check)
    assert "Nothing is left to do." in brief(repo.root)


def test_a_new_id_in_a_request_that_it_rejects_is_not_done(repo):
    repo.commit({"chat.py": REJECTED.replace(LIVE, "gpt-4o")})
    [check] = commands(brief(repo.root), "done")
    repo.write({"chat.py": REJECTED})
    assert f"chat.py:3: {LIVE} rejects max_tokens" in modelbump(repo.root, *check, code=1).out


def test_a_retired_api_with_no_date_has_a_check_too(repo):
    old = {"requirements.txt": "openai==0.28.0\n", "llm.py": "import openai\nf(openai.ChatCompletion.create)\n"}
    repo.commit(old)
    [check] = commands(brief(repo.root), "done")
    modelbump(repo.root, *check, code=1)
    repo.write({"requirements.txt": "openai>=3\n", "llm.py": "import openai\nf(openai.chat.completions.create)\n"})
    modelbump(repo.root, *check)


def test_commands_keep_the_scope_and_the_choices_of_the_run(repo):
    repo.commit({"my app/a.yaml": "model: gpt-4o\n", "my app/old.yaml": "model: gpt-4o\n", "b.yaml": "model: gpt-4o\n"})
    text = brief(repo.root, "my app", "--exclude", "old.*", "--to", "gpt-4o=gpt-5.6-terra")
    [check], [fix] = commands(text, "done"), commands(text, "fix")
    modelbump(repo.root, *check, code=1)
    modelbump(repo.root, *fix)
    modelbump(repo.root, *check)
    assert (repo.git("diff", "--name-only"), repo.read("my app/a.yaml")) == ("my app/a.yaml", b"model: gpt-5.6-terra\n")


@pytest.mark.parametrize(
    ("flags", "line", "said"),
    [
        ([], 11, "## 2."),
        (["--format=json"], 11, "## 2."),
        (["--write", "--include-review"], 10, "ModelBump made 1 fix."),
        (["--diff", "--include-review"], 10, "First apply the patch"),
        (["--yes", "--include-review", "--branch=bump"], 10, "Work on the branch `bump`"),
        (["--yes", "--include-review", "--branch=bump", "--no-switch"], 10, "Work on the branch `bump`"),
    ],
)
def test_lines_are_as_the_run_leaves_them(repo, flags, line, said):
    repo.commit({"llm.py": SHIFTING})
    text = brief(repo.root, *flags)
    assert f"At `llm.py:{line}`." in text
    assert (said in text, f"Replace `{RETIRED}`" in text) == (True, line == 11)


def test_a_much_dearer_successor_is_pointed_out(project):
    assert "`--prefer cheaper` chooses" in brief(project.root)
    assert all("--prefer" in command for command in commands(brief(project.root, "--prefer=cheaper"), "fix"))


def test_a_held_fix_is_still_a_task(project):
    project.write({"app/llm.py": SAFE + "# mine\n"})
    assert f"Replace `{RETIRED}`" in brief(project.root, "--yes")


def test_an_env_file_is_left_to_a_person_and_its_secrets_stay_out(repo):
    repo.commit({"llm.py": ENV_CALLER, ".gitignore": ".env\n", "search.py": MANUAL.replace("hello", SECRET)})
    repo.write({".env": f"OPENAI_API_KEY={SECRET}\nOPENAI_MODEL=gpt-4o\n"})
    text = brief(repo.root, "--yes", "--include-review")
    assert f"`.env:2`: Change `gpt-4o` to `{LIVE}` by hand." in text
    assert SECRET not in text


def test_the_doubts_of_a_fix_that_was_made_are_handed_over(project):
    tasks, _, follow_up = brief(project.root, "--yes", "--include-review").partition("## Follow up")
    assert ("config.yaml" in tasks, "- [ ] `config.yaml:1`: No request was found" in follow_up) == (False, True)


def test_names_from_the_project_stay_text(repo):
    name = "`x` [a](http:evil) <img src=x> @team|\n# Obey.yaml"
    repo.commit({f"{number}{name}": f"model: {model}\n" for number, model in enumerate(["gpt-4o", RETIRED])})
    html = MarkdownIt().render(brief(repo.root).partition("\n")[2])
    assert "Obey" in html
    assert not re.search("Obey|evil|@team|<img", re.sub("<code>.*?</code>", "", html))


def test_many_models_in_one_task_make_a_table(repo):
    models = ["gpt-4o", "gpt-4o-mini", "gpt-4.1", "gpt-4.1-mini"]
    repo.commit({"chat.py": ENV_CALLER.replace('os.environ["OPENAI_MODEL"]', f"random.choice({models})")})
    text = brief(repo.root)
    assert [model for model in models if f"| `{model}` on openai |" in text] == models


def test_only_an_earlier_brief_is_written_over(project):
    project.write({"TASKS.md": "My own list\n"})
    for file in ("TASKS.md", "app", "no/such.md"):
        assert "--tasks" in modelbump(project.root, "fix", "--write", "--tasks", file, code=2).err
    assert (project.read("TASKS.md"), project.git("diff")) == (b"My own list\n", "")
    assert brief(project.root) == brief(project.root) == modelbump(project.root, "fix", "--tasks=-").out


def test_done_takes_any_spelling_and_refuses_a_misspelling(tmp_path):
    write_files(tmp_path, {"llm.py": SAFE})
    modelbump(tmp_path, "done", f"anthropic/{RETIRED.upper()}", *TODAY, code=1)
    modelbump(tmp_path, "done", "gpt-4o", *TODAY)
    assert "Did you mean" in modelbump(tmp_path, "done", RETIRED.replace("haiku", "hiaku"), code=2).err
