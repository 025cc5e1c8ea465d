"""The searches that a verdict rests on, kept so that their gaps can be judged afterwards."""

from enum import Enum, auto

from registry.records import record
from rewriters.flow.flow import Flow
from rewriters.flow.reach import Path, Reach
from rewriters.languages.nodes import Node


class Topic(Enum):
    """What a search is meant to find, and so what a gap in it may hide."""

    PARAMETERS = auto()  # code that gives a model object or its options another parameter
    OPTION_READERS = auto()  # code that reads a key of the options
    REPLY_READERS = auto()  # code that reads a part of the reply
    DEPENDENTS = auto()  # code that tests or looks up the model that a reply names
    ALIASES = auto()  # the other names under which a list, table or client is changed


@record
class Question:
    topic: Topic
    field: Path = ()  # for readers: the key or attribute that they spell, and any position that follows it
    fact: str = ""  # the rules' name for what is asked, if a rule asks it


ALIASES = Question(Topic.ALIASES)


@record
class Search:
    question: Question
    start: Node
    path: Path


class Evidence:
    """Checks search through this, so that none of them can forget a gap."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.searches: dict[Search, Reach] = {}

    def follow(self, start: Node, path: Path, question: Question) -> Reach:
        """Find where the value at `path` inside `start` goes."""
        reach = self.searches[Search(question, start, path)] = self._flow.reach(start, path)
        return reach

    def changes_to(self, made: Node) -> list[Node]:
        """Find the assignments and calls that alter a list or table, under whatever name it has there."""
        self.follow(made, (), ALIASES)
        return self._flow.changes_to(made)


def readers_of(path: Path, topic: Topic = Topic.REPLY_READERS, fact: str = "") -> Question:
    """Ask for the code that reads this path. Such code spells at least its last name."""
    last_name = max(index for index, step in enumerate(path) if step.isidentifier())
    return Question(topic, path[last_name:], fact)
