"""A column's default also lives in the database, which an edit of the code does not change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rewriters.diagnostics import Code, Diagnostic, Rank, report
from rewriters.scan.sighting import Sighting

_LOOK_BACK = 300


class _Mapper(NamedTuple):
    sign: str  # a word in the file
    before: str  # how the code before the default ends
    command: str
    is_applied_by_code: bool  # new rows get the new default even before the migration


_MAPPERS = (
    _Mapper("django", r"Field\((?s:.*)\bdefault=", "manage.py makemigrations", True),
    _Mapper("@default", r"@default\(", "prisma migrate dev", True),
    _Mapper("sequelize", r"\bdefaultValue: *", "sequelize migration:generate", True),
    _Mapper("server_default", r"\bserver_default\W+(?:(?:sa\.)?text\W+)?", "alembic revision", False),
    _Mapper("drizzle-orm", r"\.default\(", "drizzle-kit generate", False),
    _Mapper("typeorm", r"@Column\([^@]*\bdefault: *", "typeorm migration:generate", False),
    _Mapper("HasDefaultValue", r"\.HasDefaultValue\(", "dotnet ef migrations add", False),
    _Mapper(
        "", r"(?i:\b(?:text|(?:var)?char(?:acter varying)?\b[\d()]*)(?: not null)? default )", "ALTER TABLE", False
    ),
)


def needs_a_migration(sighting: Sighting) -> Iterator[Diagnostic]:
    document, start = sighting.document, sighting.outer[0]
    before = document.code.slice(max(start - _LOOK_BACK, 0), start).rstrip("\"'`")
    for mapper in _MAPPERS:
        if re.search(rf"{mapper.before}\s*\Z", before) and (not mapper.sign or document.holds(mapper.sign)):
            rank = Rank.TO_DO if mapper.is_applied_by_code else Rank.DOUBT
            yield report(Code.MAKE_MIGRATIONS, sighting, rank=rank, command=mapper.command)
            return
