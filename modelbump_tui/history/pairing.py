"""Decides from a diff which models were left, and what took their places.

The target is the model now on the same line or under the same setting, or a constant named after one. Failing that, it
is the only new model in the same block, behind a name that the block now reads, or in a file of the same name or
folder.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import PurePath

from modelbump_tui.history.names import Named, Names
from modelbump_tui.history.uses import Sides, Spot
from registry.spelling import WELL_FORMED_ID
from rewriters.results import Role

_Place = Callable[[Spot], Hashable]
_EDGES = b" \t\r\"'`"


@dataclass(frozen=True)
class Departure:
    spot: Spot
    target: Named | None
    is_still_used: bool = False  # by another line of a changed file


def departures(sides: Sides, names: Names) -> list[Departure]:
    """The surest matches are made first, and each takes its lines out of the running."""
    gone = [spot for spot in sides.old if spot.role is Role.USE and spot.hunk]
    fresh = [spot for spot in sides.new if spot.role is Role.USE and spot.hunk]
    arrived = list(fresh)
    found: list[Departure] = []

    def match(place: _Place, *, same_model: bool) -> None:
        waiting: dict[Hashable, list[Spot]] = defaultdict(list)
        for spot in fresh:
            waiting[place(spot), same_model and spot.model.key].append(spot)
        for old in list(gone):
            there = waiting[place(old), same_model and old.model.key]
            new = next((spot for spot in there if same_model or spot.model.could_replace(old.model)), None)
            if new and place(old) is not None:
                gone.remove(old)
                fresh.remove(new)
                there.remove(new)
                found.extend([] if same_model else [Departure(old, new.model)])

    match(lambda spot: (spot.path, spot.shape, spot.settings), same_model=True)
    match(lambda spot: (spot.path, spot.hunk, spot.shape), same_model=True)
    match(lambda spot: (spot.path, spot.hunk, spot.settings), same_model=True)
    # Only a change in place outweighs the same model turning up elsewhere.
    match(lambda spot: (spot.path, spot.hunk, spot.shape) if _is_in_place(spot) else None, same_model=False)
    moved = {spot.model.key for spot in fresh} | _newly_listed(sides)
    moved |= {spot.model.key for spot in arrived} - {departure.spot.model.key for departure in found}
    gone[:] = [spot for spot in gone if spot.model.key not in moved and not _became_a_constant(spot, names)]
    match(lambda spot: (spot.path, spot.hunk, spot.shape), same_model=False)
    match(lambda spot: (spot.path, spot.hunk, spot.settings) if spot.settings else None, same_model=False)

    staying = {spot.model.key for spot in sides.new if spot.role is Role.USE} | _rewritten(sides)
    used_before = {spot.model.key for spot in sides.old if spot.role is Role.USE}
    newcomers = [spot for spot in arrived if spot.model.key not in used_before]
    is_alone = len({spot.model.key for spot in gone}) == 1
    for old in gone:
        target = _on_its_line(old, names) or _nearby(old, fresh, newcomers, is_alone)
        found.append(Departure(old, target, old.model.key in staying))
    return [departure for departure in found if _is_known(departure.spot.model, names)]


def _is_in_place(spot: Spot) -> bool:
    """In a long rewritten block, two lines of one shape may have nothing to do with each other."""
    return spot.hunk is not None and abs(len(spot.hunk.old_lines) - len(spot.hunk.new_lines)) <= 10


def _is_known(model: Named, names: Names) -> bool:
    """Other makers' names count only as targets, unless the registry has a row for them."""
    return model.match.model is not None or not names.other_maker(model.name)


def _newly_listed(sides: Sides) -> set[str]:
    """Models that went into a constant or a table, from where code in another file may still use them."""
    before, after = (
        {(spot.path, spot.model.key) for spot in side if spot.hunk and spot.role in (Role.MENTION, Role.CATALOG)}
        for side in (sides.old, sides.new)
    )
    return {key for _, key in after - before}


def _rewritten(sides: Sides) -> set[str]:
    """Models that the commit writes into code in a new way, which is no way to leave them."""
    before, after = (
        {(spot.shape, spot.model.key) for spot in side if spot.hunk and spot.role in (Role.MENTION, Role.CATALOG)}
        for side in (sides.old, sides.new)
    )
    return {key for _, key in after - before}


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _became_a_constant(spot: Spot, names: Names) -> bool:
    """As when an SDK's constant takes the place of the string that it stands for."""
    words = re.findall(r"(?<![\w-])\w+(?![\w-])", spot.hunk.added.decode(errors="replace") if spot.hunk else "")
    spellings = (_letters(spot.model.name), _letters(names.registry.family(spot.model.name)))
    return any(_letters(word).endswith(spellings) for word in words)


def _on_its_line(old: Spot, names: Names) -> Named | None:
    """The same line with a value that a scan would not call a use: a constant, or a name that no list knows."""
    before, after = old.before.strip(_EDGES), old.after.strip(_EDGES)
    earlier = old.hunk.removed if old.hunk else b""
    for line in old.hunk.added.splitlines() if old.hunk and re.search(rb"\w", before) else ():
        line = line.strip(_EDGES)
        if not (line.startswith(before) and line.endswith(after)):
            continue
        value = line[len(before) : len(line) - len(after)].strip(_EDGES).decode(errors="replace")
        first = value.partition(" ")[0]
        text = first.rpartition("/")[2]
        if not WELL_FORMED_ID.fullmatch(first) or text.encode() in earlier:
            continue
        name = next(filter(None, map(names.spelled_by, re.split("[.:]", value))), None) if "-" not in value else None
        is_id = re.fullmatch(r"(?=.*\d)(?=.*[-:])[A-Za-z].{1,50}", text) and (
            first == value or text in names.registry.names
        )
        if name or is_id:
            new = names.beside(name or text, name or text, None, old.model)
            if new.could_replace(old.model) or (new.kind is None and new.key != old.model.key):
                return new
    return None


def _nearby(old: Spot, fresh: list[Spot], newcomers: list[Spot], is_alone: bool) -> Named | None:
    """The only new model in the same block, behind a name that the block now reads, or under the same setting."""
    assert old.hunk
    words, earlier = (set(re.findall(r"\w+", text.decode(errors="replace"))) for text in (old.hunk.added, old.before))
    unpaired = [spot for spot in newcomers if spot in fresh]
    searches: list[Iterable[Spot]] = [
        (spot for spot in unpaired if (spot.path, spot.hunk) == (old.path, old.hunk)),
        (spot for spot in newcomers if any(map(_is_specific, spot.settings & (words - earlier)))),
        (spot for spot in unpaired if spot.path == old.path and spot.settings & old.settings),
        (spot for spot in unpaired if any(map(_is_specific, spot.settings & old.settings))),
        # A file that was rewritten under another name is no rename to git.
        (spot for spot in unpaired if is_alone and _is_akin(PurePath(spot.path), PurePath(old.path))),
    ]
    for search in searches:
        if spots := [spot for spot in search if spot.model.could_replace(old.model)]:
            # Of several values for one variable, the first is the usual one and the others are exceptions.
            is_one_variable = len({(spot.path, spot.shape) for spot in spots}) == 1 and b"=" in spots[0].shape
            return spots[0].model if is_one_variable or len({spot.model.key for spot in spots}) == 1 else None
    return None


def _is_akin(one: PurePath, other: PurePath) -> bool:
    return one.stem == other.stem or (one.parent, one.suffix) == (other.parent, other.suffix)


def _is_specific(setting: str) -> bool:
    """Any call may have an argument called `model`, so that name ties no two places together."""
    return setting.isupper() or _letters(setting) not in ("model", "modelid", "modelname", "id", "name", "engine")
