"""Make a JSON value that fits a schema."""

import math
from typing import Any

from rewriters.verify.shapes import Json, field, table, tables, text

WORD = "placeholder"
_FORMATS = {
    "date-time": "2026-01-01T00:00:00Z",
    "date": "2026-01-01",
    "time": "00:00:00Z",
    "duration": "P1D",
    "email": "someone@example.com",
    "hostname": "example.com",
    "uri": "https://example.com/",
    "url": "https://example.com/",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
}
_MOST_VALUES = 5000
_LONGEST = 1000
_DEEPEST = 40


def example(schema: Json) -> Any:
    """It follows types, formats, bounds and references. For a pattern it can only repeat the schema's own example."""
    return _Maker(schema).value(schema, ())


class _Maker:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._made = 0

    def value(self, schema: Json, path: tuple[str, ...]) -> Any:
        """`path` has the keys and references that lead here. Inside itself, a type gets its smallest value."""
        self._made += 1
        if self._made > _MOST_VALUES or len(path) > _DEEPEST:
            return None
        references = [one for one in path if one.startswith("#")]
        is_least = len(references) > len(set(references))
        if reference := text(schema.get("$ref")):
            return self.value({**self._resolved(reference), **_without(schema, "$ref")}, (*path, reference))
        if "const" in schema:
            return schema["const"]
        if listed := _items(schema.get("enum")):
            return next((one for one in listed if one is not None), None)
        if parts := tables(schema.get("allOf")):
            return self.value(self._merged([_without(schema, "allOf"), *parts]), (*path, "allOf"))
        if options := tables(field(schema, "any_of") or schema.get("oneOf")):
            ranked = sorted(options, key=lambda one: _rank(one, is_least))
            return self.value({**_without(schema, "anyOf", "any_of", "oneOf"), **ranked[0]}, (*path, "anyOf"))
        return self._of_its_type(schema, path, is_least)

    def _of_its_type(self, schema: Json, path: tuple[str, ...], is_least: bool) -> Any:
        kinds = _kinds(schema)
        if kinds == ["null"] or (is_least and "null" in kinds):
            return None
        kind = next(one for one in kinds if one != "null")
        if kind == "object":
            required = _items(schema.get("required"))
            wanted = (one for one in table(schema.get("properties")).items() if one[0] in required or not is_least)
            return {name: self.value(table(one), (*path, f".{name}")) for name, one in wanted}
        if kind == "array":
            if fixed := tables(schema.get("prefixItems")):
                return [self.value(one, (*path, "[]")) for one in fixed]
            count = _size(schema, "items", 0 if is_least else 1)
            return [self.value(table(schema.get("items")), (*path, "[]")) for _ in range(count)]
        if kind in ("integer", "number"):
            return _number(schema, kind == "integer")
        return False if kind == "boolean" else _string(schema)

    def _resolved(self, reference: str) -> Json:
        found = self._root
        for step in reference.split("/")[1:]:
            found = table(found.get(step.replace("~1", "/").replace("~0", "~")))
        return found

    def _merged(self, parts: list[Json]) -> Json:
        parts = [
            {**self._resolved(one["$ref"]), **_without(one, "$ref")} if text(one.get("$ref")) else one for one in parts
        ]
        merged = {key: value for one in parts for key, value in one.items()}
        properties = {name: value for one in parts for name, value in table(one.get("properties")).items()}
        required = [name for one in parts for name in _items(one.get("required"))]
        return merged | ({"properties": properties, "required": required} if properties else {})


def _without(schema: Json, *keys: str) -> Json:
    return {key: value for key, value in schema.items() if key not in keys}


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _kinds(schema: Json) -> list[str]:
    """Google writes types in capitals."""
    given = [text(one).lower() for one in _items(schema.get("type")) or [schema.get("type")] if text(one)]
    implied = "object" if "properties" in schema else "array" if "items" in schema else "string"
    return list(dict.fromkeys(given)) or [implied]


def _rank(option: Json, is_least: bool) -> tuple[bool, bool]:
    """A real value comes first, unless the smallest is wanted."""
    return (_kinds(option) == ["null"]) != is_least, is_least and "$ref" in option


def _bound(schema: Json, name: str) -> float | None:
    """Google writes some numbers as text."""
    value = field(schema, name)
    if isinstance(value, str) and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) in (int, float) and abs(value) < 2**63 else None


def _size(schema: Json, of: str, usual: int) -> int:
    least, most = _bound(schema, f"min_{of}"), _bound(schema, f"max_{of}")
    return int(min(max(usual, least or 0), _LONGEST if most is None else most, _LONGEST))


def _string(schema: Json) -> str:
    own = [one for one in (*_items(schema.get("examples")), schema.get("default")) if text(one)]
    if "pattern" in schema and own:
        return text(own[0])
    size = _size(schema, "length", len(WORD))
    return _FORMATS.get(text(schema.get("format"))) or WORD.ljust(size, "x")[:size]


def _number(schema: Json, is_whole: bool) -> float:
    low, above = _bound(schema, "minimum"), _bound(schema, "exclusive_minimum")
    high, below = _bound(schema, "maximum"), _bound(schema, "exclusive_maximum")
    floor, ceiling = (low if above is None else above), (high if below is None else below)
    step = _bound(schema, "multiple_of") or 1
    # One step, or else the first step that is inside whichever bound is in the way.
    near = [step]
    if floor is not None:
        near += [math.ceil(floor / step) * step, (math.floor(floor / step) + 1) * step]
    if ceiling is not None:
        near += [math.floor(ceiling / step) * step, (math.ceil(ceiling / step) - 1) * step]
    if floor is not None and ceiling is not None and not is_whole:
        near.append((floor + ceiling) / 2)

    def fits(value: float) -> bool:
        is_high_enough = floor is None or value > floor or (value == floor and above is None)
        return is_high_enough and (ceiling is None or value < ceiling or (value == ceiling and below is None))

    chosen = next(filter(fits, near), step)
    return int(chosen) if is_whole else chosen
