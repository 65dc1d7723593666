"""Reads a receipt that anyone may have written."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from control_plane_schema.documents.contradictions import contradictions
from control_plane_schema.documents.receipt import Evidence, Receipt, subjects
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.text import clip

E = TypeVar("E", bound=Evidence)

# Limit (bytes): A receipt given to `--receipt`.
SIZE_LIMIT = 64 << 20
_UNRUNNABLE = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


def read_receipt_file(path: Path, model: type[E], producer: str, own_defects: Callable[[E], Iterable[str]]) -> E:
    """Refuses one that is malformed or contradicts itself. `own_defects` are those that only its producer knows."""
    if not path.is_file():
        raise refusal("receipt-missing", "no such file", f"Name the receipt that {producer} wrote", path.name)
    size = path.stat().st_size
    if not 0 < size <= SIZE_LIMIT:
        raise _invalid(path, f"is over {SIZE_LIMIT >> 20} MB" if size else "is empty")
    try:
        fields = json.loads(path.read_bytes())
        receipt = Receipt.model_validate(fields)
        if not receipt.predicate.producer.startswith(producer):
            raise _invalid(path, f"is from {clip(receipt.predicate.producer, 60)}, not from {producer}")
        evidence = model.model_validate(fields["predicate"])
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        raise _invalid(path, f"is not a receipt: {clip(place, 100)}: {first['msg']}") from None
    except (ValueError, RecursionError) as error:
        raise _invalid(path, f"is not JSON: {error}") from None
    for defect in chain(_malformations(receipt, evidence), contradictions(evidence), own_defects(evidence)):
        raise _invalid(path, clip(defect, 300))
    return evidence


def _malformations(receipt: Receipt, evidence: Evidence) -> Iterator[str]:
    for path in evidence.pinned:
        if {"", ".", "..", ".git"}.intersection(path.split("/")) or _UNRUNNABLE.search(path):
            yield f"names a path outside the repository: {clip(path, 100)}"
    for check in evidence.contract.checks:
        if not check.command.strip() or _UNRUNNABLE.search("".join([check.command, *check.junit])):
            yield "holds a check that is no command"
    stated = {subject.name: subject.digest for subject in receipt.subject}
    if stated != {subject.name: subject.digest for subject in subjects(evidence)}:
        yield "has subjects that are not its files"


def _invalid(path: Path, message: str) -> Refusal:
    return refusal("receipt-invalid", message, "Use the receipt as it was written", path.name)
