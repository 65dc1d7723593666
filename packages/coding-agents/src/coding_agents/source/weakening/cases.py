"""A test, in the same terms for every language."""

from dataclasses import dataclass


class UnreadableError(Exception):
    """The file is not valid in its language."""


@dataclass(frozen=True)
class Row:
    """One case of a parametrized test."""

    text: str
    literals: frozenset[str]


@dataclass(frozen=True)
class Case:
    path: str
    name: str  # With its classes, suites or modules.
    title: str  # Without them.
    body: str  # Free of layout and comments; empty if it does nothing.
    assertions: tuple[str, ...] = ()  # Only those that can be reached and can fail.
    literals: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    rows: tuple[Row, ...] | None = None  # None if it has none, or they cannot be read.
    marks: frozenset[str] = frozenset()
    guards: frozenset[str] = frozenset()  # Conditions under which it is skipped.
    off: str = ""  # Why it never runs, such as "skipped".

    @property
    def subject(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path
