"""The types that stand for a request in the libraries of Go, Java, Kotlin, C#, Ruby, PHP and Rust."""

from functools import cache

from registry.libraries import CallForm, Library, forms_in
from registry.load import read_toml

PLAIN = CallForm(Library("plain-body", "a JSON body"), ())
OWN_TYPE = CallForm(Library("own-type", "the application's own type"), ())
UNKNOWN_TYPE = CallForm(
    Library("unknown-type", "this library"),
    (),
    doubt="Nothing is on record for this library. Check what it sends unasked, and try one request.",
)


@cache
def request_types(ecosystem: str) -> tuple[CallForm, ...]:
    return tuple(forms_in(read_toml(f"request_types/{ecosystem}.toml")))
