"""Write catalogue.md from the registry's data and the engine's remedies: `python docs/generate_catalogue.py`."""

from pathlib import Path

from docs.tables import code, table
from registry.feeds.feed import catalogue
from registry.load import bundled_registry
from registry.model_fields import FIELDS
from registry.notices import Notice, bundled_notices
from registry.ports import PortFacts, all_port_facts
from rewriters.diagnostics.remedies import RemedyKind

PAGE = Path(__file__).with_name("catalogue.md")
INTRODUCTION = """# Catalogue

<!-- Generated from registry/ and the engine's remedies by docs/generate_catalogue.py. -->

What this release knows, besides its [request rules and libraries](rules.md) and its [codes](codes.md).
"""


def port_row(port: PortFacts) -> list[str]:
    return [f"[{code(port.id)}]({port.source})", port.change, port.differences]


def remedy_row(kind: RemedyKind) -> list[str]:
    key = f"{kind}.OLD" if kind is RemedyKind.DEPLOYMENT else str(kind)
    if kind.is_a_question:
        return [code(key), "", kind.wording]
    ways = " ".join(f"{code(answer)}: {does}." for answer, does in kind.ways.items())
    return [code(key), code(kind.default), f"{kind.wording}. {ways or code(*kind.options).replace(',', ' or') + '.'}"]


def notice_row(notice: Notice) -> list[str]:
    ports = (port.id for port in all_port_facts() if notice.id in port.notices)
    title = f"[{notice.title}]({notice.source})"
    return [title, code(str(notice.match)), str(notice.ends or "no date"), notice.confidence, code(*ports)]


def platform_rows() -> list[list[str]]:
    registry = bundled_registry()
    with_models = {model.platform for model in registry.models}
    return [
        [code(one.id), one.name, "yes" if one.id in with_models else "no", code(*one.prefixes)]
        for one in registry.platforms.all.values()
    ]


def page() -> str:
    feeds = ([f"[{feed.name}]({feed.url})", feed.shape] for feed in catalogue().feeds.values())
    sections = {
        "Ports": table(["Port", "Change", "What differs"], map(port_row, all_port_facts())),
        "Questions and remedies": table(["Key", "Default", "Decides"], map(remedy_row, RemedyKind)),
        "Notices": table(["Notice", "Match", "Ends", "Confidence", "SDK's port"], map(notice_row, bundled_notices())),
        "Platforms": table(["Platform", "Name", "Has its own dates", "Route prefixes"], platform_rows()),
        "Feeds": table(["Feed", "Gives"], feeds),
        "Keys of your own models": table(["Key", "Holds"], ([code(key), holds] for key, (_, holds) in FIELDS.items())),
    }
    return "\n".join([INTRODUCTION, *(f"## {title}\n\n{body}" for title, body in sections.items())])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
