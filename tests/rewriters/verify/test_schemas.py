"""Placeholder JSON fits its schema. Pydantic is the independent judge."""

import json
from datetime import date, datetime
from enum import Enum
from typing import Annotated, Literal
from uuid import UUID

import pytest
from pydantic import BaseModel, Field, HttpUrl, TypeAdapter

from rewriters.verify.placeholders.schemas import example


class Colour(Enum):
    RED = "red"


class Tree(BaseModel):
    children: list["Tree"]
    parent: "Tree | None"
    colour: Colour = Field(description="A reference with more beside it.")


class Everything(BaseModel):
    tree: Tree
    kind: Literal["a", "b"]
    only: Literal[3]
    when: datetime
    day: date
    key: UUID
    link: HttpUrl
    pair: tuple[int, str]
    scores: dict[str, float]
    code: Annotated[str, Field(pattern="^[A-Z]{3}$", examples=["ABC"])]
    maybe: bool | None


@pytest.mark.parametrize(
    "kind",
    [
        Everything,
        Annotated[int, Field(ge=5, le=9)],
        Annotated[int, Field(gt=5)],
        Annotated[int, Field(lt=0)],
        Annotated[int, Field(gt=10, multiple_of=5)],
        Annotated[float, Field(gt=0, lt=1)],
        Annotated[float, Field(ge=0, le=0.5)],
        Annotated[str, Field(min_length=40)],
        Annotated[str, Field(max_length=3)],
        Annotated[list[int], Field(min_length=3)],
        Annotated[list[int], Field(max_length=0)],
    ],
)
def test_it_validates(kind):
    adapter = TypeAdapter(kind)
    assert adapter.validate_json(json.dumps(example(adapter.json_schema())), strict=True) is not None


def test_googles_spelling_is_read():
    schema = {
        "type": "OBJECT",
        "properties": {"all": {"type": "ARRAY", "min_items": "2", "items": {"type": "INTEGER"}}},
    }
    assert example(schema) == {"all": [1, 1]}


def test_the_parts_of_an_intersection_are_joined():
    parts = [{"properties": {name: {"type": "boolean"}}} for name in "ab"]
    assert example({"allOf": parts}) == {"a": False, "b": False}


def test_a_schema_that_has_no_small_value_still_ends():
    endless = {"type": "array", "minItems": 10**9, "items": {"$ref": "#"}}
    assert len(json.dumps(example(endless))) < 1_000_000
