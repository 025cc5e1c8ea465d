"""What is known about each move from one call, or one SDK, to another."""

from collections.abc import Mapping
from dataclasses import field
from functools import cache
from typing import Any

from registry.load import DATA, frozen, read_toml
from registry.records import record


@record
class PortFacts:
    id: str
    change: str  # one sentence on what the port does
    differences: str  # what behaves differently afterwards, and what to check
    source: str
    libraries: tuple[str, ...] = ()  # for a port that a rule asks for: those whose calls it can rewrite
    instead_of: str = ""  # the port that such a rule names, if this one does its job for other libraries
    notices: tuple[str, ...] = ()  # for any other: the notices that it settles
    calls: Mapping[str, str] = field(default_factory=dict)  # the end of an old callee, and of the new one
    needs: Mapping[str, str] = field(default_factory=dict)  # by ecosystem, the first release with the new call
    steps: Mapping[str, str] = field(default_factory=dict)  # how to do it by hand: `call`, `reply`, and by parameter
    tables: Mapping[str, Any] = field(default_factory=dict)  # whatever else its own code looks up


@cache
def port_facts(name: str) -> PortFacts:
    return PortFacts(name, **frozen(read_toml(f"ports/{name}.toml")))


def all_port_facts() -> list[PortFacts]:
    return [port_facts(path.stem) for path in sorted((DATA / "ports").glob("*.toml"))]
