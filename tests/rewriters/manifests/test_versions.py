"""The versions and ranges of Go, Maven, Cargo, NuGet, RubyGems and Composer."""

from itertools import pairwise

import pytest

from registry.request_types import request_types
from rewriters.languages.document import LINKED_BY_NAME
from rewriters.manifests import Dependency
from rewriters.manifests.versions import ordered, rank


@pytest.mark.parametrize(
    "rising",
    [
        "0.8.1 1.0.0-alpha1 1.0.0-beta2 1.0.0-M3 1.0.0-M6 1.0.0-M10 1.0.0-RC1 1.0.0-SNAPSHOT 1.0.0 1.0.0-SP1 1.0.1",
        "2.0.0-beta.5 2.0.0-beta.12 2.0.0 2.2.0-beta.1 2.2.0-preview.1.25265.7 2.2.0-rc.1 2.2.0 2.10.0",
        "v0.0.0-20240101120000-0a1b2c3d4e5f v0.1.0-alpha.9 v0.1.0-alpha.17 v0.1.0-beta.1 v0.1.0",
        "v0.1.0-alpha.17 v0.1.0-alpha.17.0.20240101120000-0a1b2c3d4e5f v0.1.0-alpha.18",
        "v1.36.1 v1.36.2-0.20240101120000-0a1b2c3d4e5f v1.36.2 v2.0.0+incompatible",
        "0.1.0.pre.1 0.1.0 1.3.0.beta1 1.3.0.rc1 1.3.0 1.3.0.1",
    ],
)
def test_order(rising):
    assert all(rank(earlier) < rank(later) for earlier, later in pairwise(rising.split()))


def test_some_labels_mean_the_release_itself():
    assert {ordered(one) for one in ("5.1", "v5.1.0", "5.1.0.RELEASE", "5.1.0.Final", "5.1.0+build.7")} == {rank("5.1")}


@pytest.mark.parametrize(
    ("ecosystem", "written", "inside", "outside"),
    [
        ("go", "v0.1.0-alpha.17", "0.1.0-alpha.17", "0.1.0-alpha.18 0.1.0"),
        ("maven", "1.0.0-M6", "1.0.0-M6", "1.0.0-M5 1.0.0"),
        ("maven", "[1.2,2.0)", "1.2 1.9", "1.1 2.0.0-M1 2"),
        ("maven", "(,1.0],[1.2,)", "0.5 1.0 1.2 9", "1.1"),
        ("maven", "]1.0,2.0[", "1.5", "1.0 2.0"),
        ("maven", "[1.5]", "1.5", "1.6"),
        ("maven", "1.+", "1.0 1.9", "0.9 2"),
        ("maven", "latest.release", "0 99", ""),
        ("maven", "", "0 99", ""),
        ("nuget", "2.1.0", "2.1.0", "2.2.0"),
        ("nuget", "[2.1,3)", "2.1.0", "2.2.0"),
        ("nuget", "2.*", "2.0 2.9", "1.9 3"),
        ("nuget", "2.2.0-*", "2.2.0-beta.4 2.2.0", "2.1.0 2.3.0"),
        ("nuget", "*", "0 99", ""),
        ("cargo", "0.27", "0.27.2", "0.26.9 0.28"),
        ("cargo", "1.2.3", "1.9", "1.2.2 2"),
        ("cargo", "=1.2.3", "1.2.3", "1.2.4"),
        ("cargo", "~1.2", "1.2.9", "1.3"),
        ("cargo", "1.2.*", "1.2.9", "1.3"),
        ("cargo", ">= 0.27, < 0.32", "0.31.1", "0.26 0.32"),
        ("cargo", "1.0.0-beta.2", "1.0.0-beta.3 1.4", "1.0.0-beta.1 2"),
        ("rubygems", "~> 1.2", "1.2 1.16", "1.1 2"),
        ("rubygems", "~> 1.2.3", "1.2.9", "1.3"),
        ("rubygems", "~> 1.2, >= 1.6.3", "1.6.3 1.9", "1.6.2 2"),
        ("rubygems", "1.3.0.rc1", "1.3.0.rc1", "1.3.0"),
        ("composer", "^0.18", "0.18.4", "0.19"),
        ("composer", "~1.2", "1.9", "1.1 2"),
        ("composer", "v1.2.3", "v1.2.3", "1.2.4"),
        ("composer", "^7.4 || ^8.0", "7.4 8.3", "7.3 9"),
        ("composer", ">=1.2 <1.5@beta", "1.4", "1.5"),
        ("composer", "1.x-dev", "1.4", "2"),
        ("composer", "dev-fix-12", "0 99", ""),
        ("composer", "dev-main as 1.2.0", "1.2.0", "1.3"),
    ],
)
def test_ranges(ecosystem, written, inside, outside):
    dependency = Dependency(ecosystem, "sdk", written, "", 0, 0)
    assert [one for one in f"{inside} {outside}".split() if dependency.allows(one)] == inside.split()


@pytest.mark.parametrize(
    ("ecosystem", "written", "floor", "is_below", "is_at_least"),
    [
        ("maven", "1.0.0-M5", "1.0.0-M6", True, False),
        ("maven", "1.0.0-M6", "1.0.0-M6", False, True),
        ("maven", "1.0.0-M6", "1.0.0", True, False),
        ("maven", "1.0.0", "1.0.0-M6", False, True),
        ("maven", "", "1.0.0-M6", False, False),
        ("nuget", "2.1.0", "2.2.0-beta.1", True, False),
        ("go", "v0.1.0-alpha.9", "0.1.0-alpha.17", True, False),
        ("cargo", "0.30", "0.31.0", True, False),
        ("cargo", "0.31", "0.31.0", False, True),
        ("rubygems", "~> 1.2", "1.10.0", False, False),
    ],
)
def test_floors(ecosystem, written, floor, is_below, is_at_least):
    dependency = Dependency(ecosystem, "sdk", written, "", 0, 0)
    assert (dependency.stays_below(rank(floor)), dependency.is_at_least(rank(floor))) == (is_below, is_at_least)


@pytest.mark.parametrize("ecosystem", sorted(set(LINKED_BY_NAME.values())))
def test_every_floor_on_record_is_a_version(ecosystem):
    for library in {form.library for form in request_types(ecosystem)}:
        bounds = [bound for one in library.releases for bound in (one.since, one.below, one.needs)]
        floors = [*library.since.values(), *library.handles_since.values(), library.needs, *bounds]
        assert [one for one in floors if one and ordered(one) is None] == []
