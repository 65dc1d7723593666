"""Rewrites the texts of a document, and leaves what the tool goes on using."""

from collections.abc import Callable, Set
from typing import Any

from pydantic import BaseModel

_OUR_WORDS = {"outcome", "kind", "result", "independence", "state", "standing", "producer", "code", "role"}
_IDS = {"id", "name", "slot", "branch", "job", "task", "needs", "after", "covers", "milestone", "session"}
_DIGESTS = {"digest", "tree", "base", "seen", "entry", "wording", "baseline", "review_base", "start", "order", "about"}
_PATHS = {"path", "paths", "file", "files", "scope", "scope_add", "forbid", "outputs", "inputs", "siblings", "theirs"}
_PLACES = {"brief", "specs", "log", "out", "receipt", "packet", "report", "attach", "attached", "depends", "junit"}
_LEFT_OUT = {"by_products", "generated", "renames"}
EXACT_FIELDS = frozenset(_OUR_WORDS | _IDS | _DIGESTS | _PATHS | _PLACES | _LEFT_OUT)
# A check is refused if it holds a secret. One that an earlier release stored must still run, and match its runs.
_COMMANDS = {"command", "check", "check_add", "check_drop", "check_changes", "formatters", "only", "require"}
EXACT_IN_STATE = EXACT_FIELDS | _COMMANDS | {"subjects", "waived"}
# These map the user's own names to documents.
_BY_NAME = ("branch", "verdicts")


def map_texts(value: Any, rewrite: Callable[[str], str], exact: Set[str] = EXACT_FIELDS) -> Any:
    """A copy of a document, or of its dump, with each text rewritten. Keys stay as they are."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, BaseModel):
        return value.model_copy(update=map_texts(vars(value), rewrite, exact))
    if isinstance(value, list):
        return [map_texts(item, rewrite, exact) for item in value]
    if type(value) is tuple:
        return tuple(map_texts(item, rewrite, exact) for item in value)
    if not isinstance(value, dict):
        return value
    fields = {}
    for key, item in value.items():
        if key in _BY_NAME and isinstance(item, dict):
            fields[key] = {name: map_texts(each, rewrite, exact) for name, each in item.items()}
        elif key in exact:
            fields[key] = item
        else:
            fields[key] = map_texts(item, rewrite, exact)
    return fields
