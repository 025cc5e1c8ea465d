"""Patterns that are compiled when they are first used."""

import gc
import re
from importlib import import_module
from pkgutil import walk_packages

import pytest

import registry
import rewriters
from registry.patterns import LazyPattern, lazy_pattern
from registry.sdk_signs import bundled_sdk_signs


def test_a_lazy_pattern_matches_as_a_compiled_one_does():
    pattern = lazy_pattern(rb"gpt-(\d)", re.I)
    assert pattern.findall(b"GPT-4 and gpt-5") == [b"4", b"5"]
    assert pattern.sub(rb"\1", b"gpt-4") == b"4"
    assert pattern.groups == 1


def test_it_is_not_compiled_until_it_is_used():
    unclosed = lazy_pattern("(")
    assert unclosed.pattern == "("
    with pytest.raises(re.error):
        unclosed.match("")


def test_every_lazy_pattern_of_the_engine_compiles():
    for package in (registry, rewriters):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    bundled_sdk_signs()
    patterns = [one for one in gc.get_objects() if type(one) is LazyPattern and one.pattern != "("]
    assert len(patterns) > 100
    assert all(isinstance(one.compiled, re.Pattern) for one in patterns)
