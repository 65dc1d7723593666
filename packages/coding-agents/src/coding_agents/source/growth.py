"""Tells a change that adds behaviour from one that only reshapes code, by the words that it gains and loses."""

from collections import Counter
from dataclasses import dataclass, field

from tree_sitter import Node

from coding_agents.source.syntax import Syntax

_NOT_BEHAVIOUR = ("import", "annotation", "layout", "quiet")
_DECISIONS = frozenset(
    {"if", "elif", "elsif", "unless", "case", "when", "catch", "except", "rescue", "raise", "throw"}
    | {"and", "or", "&&", "||", "?", "??", "?."}
)
_OPERATORS = frozenset(
    {"+", "-", "*", "/", "//", "%", "+=", "-=", "<", "<=", ">", ">=", "==", "!=", "!", "not", "and", "or", "&&", "||"}
)


@dataclass
class Vocabulary:
    """How often some code uses each name, constant and operator, and how many decisions it makes."""

    names: Counter[str] = field(default_factory=Counter)
    constants: Counter[str] = field(default_factory=Counter)
    operators: Counter[str] = field(default_factory=Counter)
    decisions: int = 0

    def add(self, syntax: Syntax, node: Node) -> None:
        for token in syntax.tokens(node, *_NOT_BEHAVIOUR):
            if token.kind == "name":
                self.names[token.text] += 1
            elif token.kind == "literal":
                self.constants[token.text] += 1
            elif token.text in _OPERATORS:
                self.operators[token.text] += 1
            if token.kind == "other" and token.text in _DECISIONS:
                self.decisions += 1

    @property
    def words(self) -> Counter[str]:
        return self.names + self.constants


def vocabulary_of(syntax: Syntax, node: Node) -> Vocabulary:
    vocabulary = Vocabulary()
    vocabulary.add(syntax, node)
    return vocabulary


def adds_behaviour(old: Vocabulary, new: Vocabulary) -> bool:
    """A refactoring trades words for others. A fix or a feature mostly adds some, or corrects one in its place."""
    gained, lost = (new.words - old.words).total(), (old.words - new.words).total()
    if new.decisions > old.decisions or gained > 2 * lost:
        return True
    if gained and lost == 1:
        return True
    return new.names == old.names and bool(new.constants - old.constants or new.operators - old.operators)
