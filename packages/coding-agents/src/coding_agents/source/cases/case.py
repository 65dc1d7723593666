"""A test, in the same terms for every language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One set of values of a parametrized test."""

    text: str
    literals: frozenset[str]


@dataclass(frozen=True)
class Case:
    path: str
    name: str  # With its classes, suites or modules.
    title: str  # Without them.
    body: str  # Free of layout and comments; empty if it does nothing.
    line: int = 1
    assertions: tuple[str, ...] = ()  # Only those that can be reached and can fail.
    has_idle_assertion: bool = False  # It has none of those, but another.
    literals: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    calls: frozenset[str] = frozenset()
    rows: tuple[Row, ...] | None = None  # None if it has none, or they cannot be read.
    marks: frozenset[str] = frozenset()
    guards: frozenset[str] = frozenset()  # Conditions under which it is skipped.
    off: str = ""  # Why it never runs, such as "skipped".
    is_shared: bool = False  # Other files run it, by inheriting its class or calling the function around it.

    @property
    def subject(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path
