"""Reading the dependencies of Python and npm projects, and their locked versions."""

import json

import pytest
from packaging.version import Version

from rewriters.files.select import select
from rewriters.manifests import Dependency, Manifests
from rewriters.project import Project
from tests.helpers.engine import write

SAVED = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
each_way_of_saving = pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)


def manifests(folder, files, save=str.encode):
    write(folder, {path: save(text) for path, text in files.items()})
    return Manifests(Project(select([folder], ()), {}))


@pytest.mark.parametrize(
    ("ecosystem", "written", "inside", "outside"),
    [
        ("python", "", "0 99", ""),
        ("python", "==0.28", "0.28.0", "0.28.1 0.27"),
        ("python", "==0.*", "0.28", "1"),
        ("python", "~=0.27", "0.99", "0.26 1"),
        ("python", "~=0.27.2", "0.27.9", "0.28"),
        ("python", "!=0.5,<1,>0.2", "0.3", "0.2 1"),
        ("python", ">=1.0.0rc2", "1 3", "0.28"),
        ("python", "!=1.2.*,>=1", "1.1 1.3", "1.2.5 0.9"),
        ("python", "==1.0.0rc2", "1.0.0rc2", "1.0.1"),
        ("python", ">=1!1", "1!2", "5"),
        ("python", "^1.2, !=1.4.0", "1.3", "1.4.0 2"),
        ("python", ">=1.2 <2", "1.3", "1.1 2"),
        ("python", "~1.2", "1.2.9", "1.3"),
        ("python", "1.2", "1.2.0", "1.2.1"),
        ("python", "*", "0 99", ""),
        ("python", "^0.27 | ^2", "0.27.4 2.5", "0.28 1 3"),
        ("javascript", "^1.2.3", "1.9", "1.2.2 2"),
        ("javascript", "^0.0.3", "0.0.3", "0.0.4"),
        ("javascript", "~1.2", "1.2.9", "1.3"),
        ("javascript", "2", "2.9", "3"),
        ("javascript", "2.x.x", "2.9", "1 3"),
        ("javascript", ">2", "3", "2.9"),
        ("javascript", ">= 1.2.0 < 2", "1.5", "1 2"),
        ("javascript", "1.2 - 2.3", "2.3.9", "1.1 2.4"),
        ("javascript", "^3 || ^5", "3.1 5.1", "4"),
        ("javascript", "^4.0.0-beta.12", "4.2", "3 5"),
        ("javascript", "next-13", "1 20", ""),
        ("javascript", "github:acme/sdk#v1.2.0", "9", ""),
        ("go", "v0.0.0-20240101120000-0a1b2c3d4e5f", "v0.0.0-20240101120000-0a1b2c3d4e5f", "0 0.1"),
        ("go", "v2.1.0+incompatible", "2.1", "2.2"),
    ],
)
def test_ranges(ecosystem, written, inside, outside):
    dependency = Dependency(ecosystem, "sdk", written, "", 0, 0)
    assert [one for one in f"{inside} {outside}".split() if dependency.allows(one)] == inside.split()


FORMATS = [
    (
        "requirements-dev.txt",
        """# a==1
Big_SDK[extra] == 1.0 ; python_version > "3"  # pinned
-r base.txt
b==2 \\
    --hash=sha256:00
-e git+https://example.com/c.git#egg=c
d @ https://example.com/d.zip
not a requirement
""",
        "2 big-sdk ==1.0, 4 b ==2, 6 c, 7 d",
    ),
    (
        "pyproject.toml",
        """[project]
keywords = ["x"]
dependencies = ["a>=1",
  # "x",
  'b']
optional-dependencies.ai = ["c<2"]
[dependency-groups]
dev = ["d", { include-group = "x" }]
[tool.uv]
dev-dependencies = ["e"]
[tool.setuptools]
packages = ["x"]
""",
        "3 a >=1, 5 b, 6 c <2, 8 d, 10 e",
    ),
    (
        "pyproject.toml",
        """[tool.poetry.dependencies]
a = "^1"
"B.b" = { version = "~2", extras = ["x"] }
c = { git = "https://example.com/c.git" }
d = [{ version = "1", python = "<3.9" }, { version = "2" }]
[tool.poetry.group.dev.dependencies.e]
version = "3"
[tool.poetry.extras]
all = ["x"]
""",
        "2 a ^1, 3 b-b ~2, 4 c, 5 d 1 || 2, 6 e 3",
    ),
    ("Pipfile", '[packages]\na = "*"\n[dev-packages]\nb = {version = "<2"}\n', "2 a *, 4 b <2"),
    ("setup.py", 'setup(packages=["x"],\ninstall_requires=["a<1"], extras_require={"ai": ["b"]})', "2 a <1, 2 b"),
    (
        "setup.cfg",
        """[options]
install_requires =
    a==1.2  # why
    # x

    b
packages = x
[options.extras_require]
ai = c<2
all =
    d>=1; python_version > "3"
[flake8]
ignore = x
""",
        "3 a ==1.2, 6 b, 9 c <2, 11 d >=1",
    ),
    ("setup.cfg", "[options]\ninstall_requires = a==1\nzip_safe = x\n", "2 a ==1"),
    (
        "environment.yml",
        """channels: [x]
dependencies:
  - a=1.2
  - conda-forge::b>=2
  - c=3.1.4=py_0
  - pip:
      - d==4
""",
        "3 a ==1.2.*, 4 b >=2, 5 c ==3.1.4.*, 7 d ==4",
    ),
    (
        "docker/Dockerfile.prod",
        """FROM x
# RUN pip install x==1
RUN apt-get install x && python -m pip install --no-cache-dir a==1 \\
    'b[fast]<2' "c>=3,<4" && rm x
""",
        "3 a ==1, 4 b <2, 4 c <4,>=3",
    ),
    (
        "package.json",
        """{"dependencies": {"a": "^1", "old": "npm:@acme/b@~2", "x": "workspace:*"},
"devDependencies": {"c": "3"}, "peerDependencies": {"d": "*"},
"optionalDependencies": {"y": "npm:e"}, "overrides": {"x": "1"}, "config": {"dependencies": {"x": "1"}}}""",
        "1 a ^1, 1 @acme/b ~2, 2 c 3, 2 d *, 3 e",
    ),
    (
        "go.mod",
        """module example.com/app
require example.com/a v1.0.0
require (
\t// example.com/x v1.0.0
\t"example.com/b/v2" v2.1.0 // why (not)
)
exclude (
\texample.com/x v1.0.0
)
replace example.com/x v1.0.0 => ../x
""",
        "2 example.com/a v1.0.0, 5 example.com/b/v2 v2.1.0",
    ),
]


def summary(dependencies):
    return ", ".join(f"{one.line} {one.name} {one.range}".strip() for one in dependencies)


@each_way_of_saving
@pytest.mark.parametrize(("path", "text", "expected"), FORMATS, ids=[row[0] for row in FORMATS])
def test_formats(tmp_path, path, text, expected, save):
    assert summary(manifests(tmp_path, {path: text}, save).in_file(path)) == expected


@pytest.mark.parametrize(("path", "text", "expected"), FORMATS, ids=[row[0] for row in FORMATS])
def test_a_manifest_that_is_cut_short_invents_nothing(tmp_path, path, text, expected):
    for length in range(0, len(text), 23):
        assert "x" not in {one.name for one in manifests(tmp_path, {path: text[:length]}).in_file(path)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"dependencies": {"a": "1",}, // old\n}', "1 a 1"),
        ('{"dependencies": {"x": null, "a": "1"}, "devDependencies": ["x"]}', "1 a 1"),
        ("[]", ""),
    ],
)
def test_an_odd_package_json_gives_what_it_can(tmp_path, text, expected):
    assert summary(manifests(tmp_path, {"package.json": text}).in_file("package.json")) == expected


NODE = '{"dependencies": {"sdk": ">=1"}}'
ALIASED = '{"dependencies": {"old": "npm:sdk@>=1"}}'
PYTHON = '[project]\ndependencies = ["Big_SDK>=1"]'
PACKAGE = '[[package]]\nname = "other"\nversion = "9.0"\n\n[[package]]\nname = "big-sdk"\nversion = "2.5.0"\n'
PNPM = "importers:\n\n  .:\n    dependencies:\n      sdk:\n        version: 9.0.0\n\n  web:\n    devDependencies:\n"


def npm(**versions):
    packages = {path.replace("__", "/"): {"version": version} for path, version in versions.items()}
    return json.dumps({"lockfileVersion": 3, "packages": packages}, indent=2)


LOCKED = [
    ("package.json", NODE, "package-lock.json", '{"dependencies": {"sdk": {"version": "2.5.0"}}}'),
    ("package.json", ALIASED, "package-lock.json", '{"dependencies": {"old": {"version": "npm:sdk@2.5.0"}}}'),
    ("package.json", NODE, "npm-shrinkwrap.json", npm(node_modules__a__node_modules__sdk="9", node_modules__sdk="2.5")),
    ("package.json", ALIASED, "package-lock.json", npm(node_modules__sdk="9", node_modules__old="2.5.0-rc.1")),
    ("web/package.json", NODE, "package-lock.json", npm(web="1", node_modules__sdk="2.5.0")),
    ("web/package.json", NODE, "package-lock.json", npm(web="1", node_modules__sdk="9", web__node_modules__sdk="2.5")),
    ("web/package.json", NODE, "yarn.lock", 'sdk@^9:\n  version "9.0.0"\n\nsdk@^2, "sdk@>=1":\n  version "2.5.0"\n'),
    ("package.json", NODE, "yarn.lock", '__metadata:\n  version: 8\n\n"sdk@npm:>=1":\n  version: 2.5.0\n'),
    ("package.json", ALIASED, "yarn.lock", '"old@npm:sdk@>=1":\n  name sdk\n  version "2.5.0"\n'),
    ("package.json", NODE, "pnpm-lock.yaml", "specifiers:\n  sdk: '>=1'\n\ndependencies:\n  sdk: 2.5.0_zod@9.0.0\n"),
    ("package.json", NODE, "pnpm-lock.yaml", "dependencies:\n  sdk:\n    specifier: '>=1'\n    version: 2.5.0\n"),
    ("web/package.json", NODE, "pnpm-lock.yaml", PNPM + "      'sdk':\n        version: 2.5.0(zod@9.0.0)\n"),
    ("web/package.json", ALIASED, "pnpm-lock.yaml", PNPM + "      old:\n        version: sdk@2.5.0\n"),
    ("pyproject.toml", PYTHON, "uv.lock", PACKAGE),
    ("api/pyproject.toml", PYTHON, "uv.lock", PACKAGE + '[[package]]\nsource = { editable = "api" }\n'),
    ("pyproject.toml", PYTHON, "poetry.lock", PACKAGE.replace("big-sdk", "Big_SDK")),
    ("pyproject.toml", PYTHON, "pdm.lock", PACKAGE),
    ("Pipfile", '[packages]\nbig-sdk = "*"', "Pipfile.lock", '{"default": {"big-sdk": {"version": "==2.5.0"}}}'),
]


@each_way_of_saving
@pytest.mark.parametrize(("path", "text", "lock", "locked"), LOCKED, ids=[row[2] for row in LOCKED])
def test_lock_files(tmp_path, path, text, lock, locked, save):
    found = manifests(tmp_path, {path: text, lock: locked}, save)
    (dependency,) = found.in_file(path)
    assert found.locked(dependency)[:2] == (Version("2.5.0"), lock)
    assert found.stays_below(dependency, Version("3")) and found.is_at_least(dependency, Version("2.5"))


@pytest.mark.parametrize(
    ("path", "text", "lock", "locked"),
    [
        ("package.json", NODE, "package-lock.json", npm(node_modules__sdk="0.5.0")),  # stale
        ("package.json", NODE, "package-lock.json", npm(node_modules__a__node_modules__sdk="2.5.0")),
        ("web/package.json", NODE, "package-lock.json", npm(node_modules__sdk="2.5.0")),  # not a member
        ("web/package.json", NODE, "pnpm-lock.yaml", PNPM),
        ("api/pyproject.toml", PYTHON, "poetry.lock", PACKAGE),
        ("package.json", NODE, "package-lock.json", '<<<<<<< HEAD\n{"packages": {'),
        ("package.json", NODE, "package-lock.json", '{"packages": [], "dependencies": {"sdk": {"version": 2}}}'),
        ("package.json", NODE, "yarn.lock", '"sdk@>=1":\n'),
        ("pyproject.toml", PYTHON, "uv.lock", PACKAGE.replace("2.5.0", "new")),
        ("pyproject.toml", PYTHON, "Pipfile.lock", "[]"),
    ],
)
def test_a_lock_that_is_broken_or_about_something_else_leaves_the_range(tmp_path, path, text, lock, locked):
    found = manifests(tmp_path, {path: text, lock: locked})
    (dependency,) = found.in_file(path)
    assert (found.locked(dependency), found.stays_below(dependency, Version("3"))) == (None, False)


def test_the_nearest_declaration_of_the_imported_name_counts(tmp_path):
    files = {"package.json": NODE, "web/package.json": NODE, "old/package.json": ALIASED, "requirements/a.txt": "sdk"}
    found = manifests(tmp_path, files)
    assert [one.path for one in found.declared("javascript", "sdk", "web/src/a.ts")] == ["web/package.json"]
    assert [one.path for one in found.declared("javascript", "sdk", "old/a.ts")] == ["package.json"]
    assert [one.path for one in found.declared("python", "sdk", "app/a.py")] == ["requirements/a.txt"]


@pytest.mark.parametrize(
    ("path", "text"),
    [("setup.cfg", "[options]\rinstall_requires =\r  a==1\r"), ("Dockerfile", "# first\rRUN pip install \\\r  a==1\r")],
)
def test_lines_may_end_with_a_carriage_return_alone(tmp_path, path, text):
    assert summary(manifests(tmp_path, {path: text}).in_file(path)) == "3 a ==1"


def test_a_conda_file_that_does_not_parse_is_named(tmp_path):
    broken = manifests(tmp_path, {"environment.yml": "```yaml\ndependencies:\n  - a=1\n```\n"}).broken
    assert [one.path for one in broken] == ["environment.yml"]
