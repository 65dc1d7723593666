"""Tells a change that adds behaviour from one that only reshapes code, by its length and its words."""

import re
from collections import Counter
from dataclasses import dataclass, field

from tree_sitter import Node

from coding_agents.source.syntax import Syntax

_NOT_BEHAVIOUR = ("import", "annotation", "layout", "quiet")
_LONG = 80  # Tokens, or about ten lines.
_INTERPOLATED = re.compile(r"\{[^{}]*\}")
_DECISIONS = frozenset(
    {"if", "elif", "elsif", "unless", "case", "when", "catch", "except", "rescue", "raise", "throw"}
    | {"and", "or", "&&", "||", "?", "??", "?."}
)
_OPERATORS = frozenset(
    {"+", "-", "*", "/", "//", "%", "+=", "-=", "<", "<=", ">", ">=", "==", "!=", "!", "not", "and", "or", "&&", "||"}
)


@dataclass
class Vocabulary:
    """Some code's tokens, and how often it uses each name, constant, operator and word that decides."""

    tokens: list[str] = field(default_factory=list)
    names: Counter[str] = field(default_factory=Counter)
    logic: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Vocabulary") -> "Vocabulary":
        return Vocabulary(self.tokens + other.tokens, self.names + other.names, self.logic + other.logic)


def vocabulary_of(syntax: Syntax, node: Node) -> Vocabulary:
    vocabulary = Vocabulary()
    for token in syntax.tokens(node, *_NOT_BEHAVIOUR):
        vocabulary.tokens.append(token.text)
        for code in _INTERPOLATED.findall(token.text):  # A template is one token, however much code it holds.
            vocabulary.tokens += re.findall(r"\w+", code)
        if token.kind == "name":
            vocabulary.names[token.text] += 1
        elif token.kind == "literal" or token.text in _OPERATORS or token.text in _DECISIONS:
            vocabulary.logic[token.text] += 1
    return vocabulary


def is_shorter(old: Vocabulary, new: Vocabulary) -> bool:
    """Long code that is rewritten must lose a tenth: there, a slightly shorter line is as likely a fix."""
    is_rewritten = bool(Counter(new.tokens) - Counter(old.tokens))
    if is_rewritten and len(old.tokens) > _LONG:
        return len(new.tokens) <= 0.9 * len(old.tokens)
    return len(new.tokens) < len(old.tokens)


def only_gains_names(old: Vocabulary, new: Vocabulary) -> bool:
    """As in a renaming or an extraction: it has no new logic, and each new name is both defined and used."""
    uses_of_new_names = [uses for name, uses in new.names.items() if name not in old.names]
    return not new.logic - old.logic and min(uses_of_new_names, default=0) >= 2
