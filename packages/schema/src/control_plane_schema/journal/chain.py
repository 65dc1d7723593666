"""The journal's format: a JSON object per line, whose hash covers the line and the hash before it."""

import json
from collections.abc import Iterator
from typing import Any

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document, digest, encode

VERSION = 1
_OPENING = b'{"hash":"'
_BODY = len(_OPENING) + 64 + 2


class Record(Document):
    version: int = VERSION
    kind: str
    at: float
    by: Actor
    data: dict[str, Any]


class Broken(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


class TooNew(Exception):
    pass


def next_line(journal: bytes, record: Record) -> bytes:
    fields = {"version": VERSION, "kind": record.kind, "at": record.at}
    body = encode(fields | {"by": record.by.model_dump(exclude_defaults=True), "data": record.data})[1:]
    return _OPENING + digest(_hash_before(journal, len(journal)) + body).encode() + b'",' + body + b"\n"


def records(journal: bytes, offset: int = 0) -> Iterator[Record]:
    previous = _hash_before(journal, offset)
    for line in journal[offset:].split(b"\n")[:-1]:
        expected = digest(previous + line[_BODY:]).encode()
        if line[:_BODY] != _OPENING + expected + b'",':
            raise TooNew if _claims_newer_version(line) else Broken(offset)
        fields = json.loads(line)
        if fields["version"] > VERSION:
            raise TooNew
        yield Record.model_validate(fields)
        previous, offset = expected, offset + len(line) + 1


def _hash_before(journal: bytes, offset: int) -> bytes:
    start = journal.rfind(b"\n", 0, offset - 1) + 1
    return journal[start + len(_OPENING) : start + _BODY - 2] if offset else b""


def _claims_newer_version(line: bytes) -> bool:
    """A later format may hash its lines another way; that is no damage, and must not be repaired."""
    try:
        return bool(json.loads(line)["version"] > VERSION)
    except (ValueError, KeyError, TypeError):
        return False
