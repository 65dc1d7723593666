"""The options that both command lines have, and reading what was typed for them."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import refusal
from control_plane_schema.documents.scope import LITERAL, entry_for, is_glob, plain
from control_plane_schema.documents.text import some
from control_plane_schema.tree.git import entries_at, resolve
from control_plane_schema.tree.names import spellings

# Limit (characters): A text on the command line.
TEXT_LIMIT = 20_000
_TIDIED = re.compile(r"[{\\]|^\s|\s$|^(?:~|[A-Za-z]:)(?:/|$)")

Texts = list[str] | None
Why = Annotated[str, Option("--why", metavar="TEXT", help="The reason, for the receipt.")]
Blocked = Annotated[str | None, Option("--blocked", metavar="WHY", help="Stop here, as not done.")]
Receipts = Annotated[
    Texts, Option("--receipt", metavar="FILE", help="Measure a receipt again, or several; needs no state.")
]
Required = Annotated[Texts, Option("--require", metavar="COMMAND", help="With --receipt: a check that it must hold.")]
ReceiptBase = Annotated[
    str, Option("--base", metavar="REF", help="With --receipt: all that changed since this must be accounted for.")
]
Fresh = Annotated[bool, Option("--fresh", help="Also run those that passed on this tree.")]
Only = Annotated[str, Option("--only", metavar="ID|COMMAND", help="Run this one check.")]
Theirs = Annotated[Texts, Option("--theirs", metavar="PATH", help="Leave the user's own edit out.")]
Rebase = Annotated[bool, Option("--rebase", help="Adopt commits that came from outside.")]
Repair = Annotated[bool, Option("--repair", help="Keep a damaged journal's intact part; set the rest aside.")]
Out = Annotated[str, Option("--out", metavar="PATH", help="Write it there instead of printing it.")]
Logs = Annotated[bool, Option("--logs", help="Include the checks' output.")]


def stated(text: str, flag: str) -> str:
    if not text.strip():
        raise refusal("usage", "must not be empty", "Run it again with a few words there", flag, status=2)
    return text.strip()


def refuse_receipt_misuse(receipts: Texts, narrowed: bool, companions: dict[str, object]) -> None:
    """`narrowed` says that only some of the checks were asked for. `companions` are the flags that need one."""
    if receipts and narrowed:
        raise refusal("usage", "a receipt is measured whole", "Name no part of it", "--receipt", status=2)
    for flag, value in companions.items():
        if value and not receipts:
            raise refusal("usage", "goes with --receipt", "Name the receipt", flag, status=2)


def scope_entries(typed: Iterable[str] | None, root: Path) -> list[str]:
    """Files, folders and globs in canonical form. Refuses one that leaves the repository."""
    entries = []
    for entry in filter(None, typed or ()):
        try:
            entries += [entry] if _is_odd_name(entry, root) else spellings(root, entry)
        except ValueError as error:
            raise refusal("out-of-scope", str(error), "Give short paths from the repository's root") from None
    return list(dict.fromkeys(entries))


def users_paths(typed: Iterable[str] | None, root: Path) -> list[str]:
    """The values of `--theirs`. Where a file is named like a glob, that file is meant, and not all that it matches."""
    entries = []
    for entry in typed or ():
        entries.append(entry_for(entry) if is_glob(entry) and _exists(entry, root) else entry)
    return scope_entries(entries, root)


def _is_odd_name(entry: str, root: Path) -> bool:
    """Whether a file really has this name, with the braces, backslashes or spaces that would otherwise be tidied."""
    if entry.startswith(LITERAL):
        return _is_canonical(plain(entry))
    return bool(_TIDIED.search(entry)) and _exists(entry, root)


def _exists(path: str, root: Path) -> bool:
    """On disk or in HEAD."""
    if not _is_canonical(path):
        return False
    return os.path.lexists(root / path) or bool(entries_at(root, resolve(root, "HEAD"), path))


def _is_canonical(path: str) -> bool:
    return {"", ".", "..", ".git"}.isdisjoint(path.split("/"))


def chosen_checks(checks: list[Check], only: str) -> list[Check]:
    """The check that `--only` names, or else all of them."""
    if not only:
        return checks
    chosen = [check for check in checks if only.strip() in (check.id, check.command)]
    if not chosen:
        known = some([f"{check.id} `{check.command}`" for check in checks], 20, "; ")
        raise refusal("unknown-id", "no such check", f"Use one of: {known}", only)
    return chosen


def refuse_long_texts(options: dict[str, Any]) -> None:
    for value in options.values():
        texts = value if isinstance(value, list) else [value]
        if any(isinstance(text, str) and len(text) > TEXT_LIMIT for text in texts):
            message = f"A text is over {TEXT_LIMIT:,} characters"
            raise refusal("too-large", message, "Put it in a file, and name the file")
