"""A higher version is written where the old one is, in its own form."""

import re

import pytest
from packaging.version import Version

from rewriters.source import Source
from tests.rewriters.manifests.test_manifests import each_way_of_saving, manifests

MARK = re.compile("«(.*?)→(.*?)»")
NEEDED = Version("1.9.0")


def pom(*dependencies, more=""):
    return f"<project>{more}<dependencies>\n{''.join(dependencies)}</dependencies></project>"


def artifact(name, version=""):
    group, _, own = name.partition(":")
    held = f"<version>{version}</version>" if version else ""
    return f"<dependency><groupId>{group}</groupId><artifactId>{own}</artifactId>{held}</dependency>\n"


def bill(version):
    return f"<dependencyManagement><dependencies>{artifact('a:sdk-bom', version)}</dependencies></dependencyManagement>"


def project(*references):
    items = (f'<PackageReference Include="{name}" Version="{version}" />' for name, version in references)
    return f"<Project><ItemGroup>{''.join(items)}</ItemGroup></Project>"


RAISED = "«1.2.0→1.9.0»"
# The first dependency of the first file is raised. Where nothing is marked, it cannot be.
CASES = {
    "a replaced module": {"go.mod": f"require a.dev/a v1.0.0\nreplace a.dev/a => a.dev/a v{RAISED}\n"},
    "a fork": {"go.mod": "require a.dev/a v1.0.0\nreplace a.dev/a => b.dev/a v1.2.0\n"},
    "a property of a bill": {
        "pom.xml": pom(artifact("a:sdk"), more=f"<properties><é>é</é><v> {RAISED} </v></properties>" + bill("${v}"))
    },
    "a parent's property": {
        "app/pom.xml": pom(artifact("a:sdk", "${v}"), more="<parent><artifactId>top</artifactId></parent>"),
        "pom.xml": pom(more=f"<artifactId>top</artifactId><properties><v>{RAISED}</v></properties>"),
    },
    "the parts of a library": {
        "pom.xml": pom(artifact("a:sdk", RAISED), artifact("a:core", RAISED), artifact("b:other", "1.2.0"))
    },
    "parts that are out of step": {"pom.xml": pom(artifact("a:sdk", "1.2.0"), artifact("a:starter", "1.2.0-beta8"))},
    "a version beside a bill's": {"pom.xml": pom(artifact("a:sdk", "1.2.0"), more=bill("1.2.0"))},
    "a property that another library uses": {
        "pom.xml": pom(artifact("a:sdk", "${v}"), artifact("b:b", "${v}"), more="<properties><v>1.2</v></properties>")
    },
    "the project's own version": {"pom.xml": pom(artifact("a:a", "${project.version}"), more="<version>1.2</version>")},
    "an interval that ends too early": {"pom.xml": pom(artifact("a:sdk", "[1.2,1.5)"))},
    "a notation": {"build.gradle": f"implementation 'a:sdk:{RAISED}@jar'\n"},
    "a script's own version": {"build.gradle": "version = '1.2.0'\nimplementation \"a:sdk:$version\"\n"},
    "a version made of pieces": {"build.gradle": "def minor = '2'\nimplementation \"a:sdk:1.${minor}.0\"\n"},
    "gradle.properties": {"build.gradle.kts": 'api("a:sdk:$v")\n', "gradle.properties": f"v={RAISED}\nw=1\n"},
    "a catalog": {
        "build.gradle.kts": "api(libs.sdk)\n",
        "gradle/libs.versions.toml": f'[versions]\nv = "{RAISED}"\n[libraries]\n'
        'sdk = { module = "a:a", version.ref = "v" }\n',
    },
    "a workspace": {
        "app/Cargo.toml": "[dependencies]\na = { workspace = true }\n",
        "Cargo.toml": '[workspace.dependencies]\na = { version = "«1.2→1.9»", features = ["x"] }\n',
    },
    "a crate from git": {"Cargo.toml": '[dependencies]\na = { version = "1.2", git = "https://example.com/a" }\n'},
    "NuGet's parts": {"a.csproj": project(("A.AI", RAISED), ("A.AI.OpenAI", RAISED), ("A.Logging", "1.2.0"))},
    "central versions": {
        "a.csproj": '<Project><ItemGroup><PackageReference Include="A" /></ItemGroup></Project>',
        "Directory.Packages.props": project(("A", f"[{RAISED}]")).replace("Reference", "Version"),
    },
    "a gem": {"Gemfile": 'gem "a", "~> «1.2→1.9»", require: false\n'},
    "a gem with two clauses": {"Gemfile": 'gem "a", ">= «1.2→1.9»", "< 2"\n'},
    "a gem at any version": {"Gemfile": "gem 'a'«→, '>= 1.9.0'», require: false\n"},
    "a gem from git": {"Gemfile": 'gem "a", github: "acme/a"\n'},
    "Composer": {"composer.json": '{"require": {"a/a": "^«1.2→1.9» || ^2.0"}}'},
    "Composer at any version": {"composer.json": '{"require": {"a/a": "«*→^1.9.0»"}}'},
}


@each_way_of_saving
@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_raising(tmp_path, files, save):
    found = manifests(tmp_path, {path: MARK.sub(r"\1", text) for path, text in files.items()}, save)
    edits = found.raising(found.in_file(next(iter(files)))[0], NEEDED)
    for path, text in files.items():
        after = Source(path, (tmp_path / path).read_bytes()).apply(one for one in edits if one.path == path)
        assert after.data == save(MARK.sub(r"\2", text))
