"""The manifests and lock files of Go, Maven, Gradle, Cargo, NuGet, RubyGems and Composer."""

import tomllib
from pathlib import Path

import pytest

from tests.rewriters.manifests.test_manifests import each_way_of_saving, manifests

CASES = tomllib.loads(Path(__file__).with_name("formats.toml").read_text(encoding="utf-8"))["case"]
each_case = pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])


def summary(found, one):
    locked = found.locked(one)
    return " ".join(filter(None, [str(one.line), one.name, one.range, locked and f"= {locked.written}"]))


@each_way_of_saving
@each_case
def test_formats(tmp_path, case, save):
    found = manifests(tmp_path, case["files"], save)
    assert [summary(found, one) for one in found.in_file(next(iter(case["files"])))] == case["found"]


@each_case
def test_a_file_that_is_cut_short_invents_nothing(tmp_path, case):
    first = next(iter(case["files"]))
    for path, text in case["files"].items():
        for length in range(0, len(text), 67):
            found = manifests(tmp_path, case["files"] | {path: text[:length]})
            assert not {"x", "x:x"} & {summary(found, one).split()[1] for one in found.in_file(first)}


def installed(folder, files, *wanted):
    return [f"{one.name} {one.range}" for one in manifests(folder, files).installed(*wanted)]


@pytest.mark.parametrize(
    ("imported", "expected"), [("a.dev/sdk/x", "a.dev/sdk v1.2.0"), ("a.dev/sdk/v3", "a.dev/sdk/v3 v3.0.0")]
)
def test_a_go_file_runs_on_the_major_version_that_it_imports(tmp_path, imported, expected):
    files = {"go.mod": "require a.dev/sdk v1.2.0\nrequire a.dev/sdk/v3 v3.0.0\n", "a.go": f'import "{imported}"\n'}
    assert installed(tmp_path, files, "go", "a.dev/sdk", "a.go") == [expected]


@pytest.mark.parametrize(("also", "expected"), [("", "a:sdk-starter 1"), ("api 'a:sdk:2'", "a:sdk 2")])
def test_a_starter_counts_where_the_package_is_not_declared(tmp_path, also, expected):
    files = {"build.gradle": f"api 'a:sdk-starter:1'\napi 'a:other:3'\n{also}"}
    assert installed(tmp_path, files, "maven", "a:sdk", "A.java", ["a:sdk-*"]) == [expected]


@pytest.mark.parametrize(("other", "expected"), [("2.1.0", ["OpenAI 2.1.0"] * 2), ("2.9.0", [])])
def test_other_projects_count_only_if_they_agree(tmp_path, other, expected):
    project = '<Project><ItemGroup><PackageReference Include="OpenAI" Version="{}" /></ItemGroup></Project>'
    files = {"App/a.csproj": "<Project />", "B/b.csproj": project.format("2.1.0"), "C/c.csproj": project.format(other)}
    assert installed(tmp_path, files, "nuget", "openai", "App/A.cs") == expected


@pytest.mark.parametrize(
    "files",
    [
        {"pom.xml": "<project>\n<<<<<<< ours\n</project>"},
        {"a.csproj": "<Project />", "Directory.Packages.props": "<Project>"},
        {"build.gradle": "api libs.sdk", "gradle/libs.versions.toml": '[libraries\nsdk = "a:a:1'},
        {"composer.json": '{"require": {"a/a": "1"}}', "composer.lock": "<<<<<<< ours"},
    ],
)
def test_a_file_that_does_not_parse_is_named(tmp_path, files):
    found = manifests(tmp_path, files)
    assert not any(map(found.locked, found.in_file(next(iter(files)))))
    assert [one.path for one in found.broken] == list(files)[-1:]
