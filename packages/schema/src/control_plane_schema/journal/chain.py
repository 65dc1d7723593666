"""The journal's format: a JSON object per line, whose hash covers the line and the hash before it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import digest, encode
from control_plane_schema.documents.format_1 import upgrade_record
from control_plane_schema.documents.records import Record, Stamp

VERSION = 2
_OPENING = b'{"hash":"'
_BODY = len(_OPENING) + 64 + 2

Kinds = Mapping[str, type[Record]]


class Line(NamedTuple):
    record: Record
    stamp: Stamp


class Broken(Exception):
    def __init__(self, offset: int) -> None:
        self.offset = offset


class TooNew(Exception):
    pass


def next_line(journal: bytes, record: Record, by: Actor, at: float) -> bytes:
    fields = {"version": VERSION, "kind": record.kind, "at": round(at, 3)}
    body = encode(fields | {"by": by.model_dump(exclude_defaults=True), "data": record})[1:]
    return _OPENING + digest(_hash_before(journal, len(journal)) + body).encode() + b'",' + body + b"\n"


def read_lines(journal: bytes, kinds: Kinds, offset: int = 0, number: int = 0) -> Iterator[Line]:
    """The lines from `offset` on, before which `number` records stand."""
    previous = _hash_before(journal, offset)
    for line in journal[offset:].split(b"\n")[:-1]:
        expected = digest(previous + line[_BODY:]).encode()
        if line[:_BODY] != _OPENING + expected + b'",':
            raise TooNew if _claims_newer_version(line) else Broken(offset)
        try:
            yield decode(json.loads(line), kinds, number)
        except ValidationError:
            raise Broken(offset) from None
        previous = expected
        offset += len(line) + 1
        number += 1


def decode(fields: dict[str, Any], kinds: Kinds, number: int) -> Line:
    kind, data = fields["kind"], fields["data"]
    if fields["version"] > VERSION or kind not in kinds:
        raise TooNew
    if fields["version"] == 1:
        data = upgrade_record(kind, data)
    return Line(kinds[kind].model_validate(data), Stamp(Actor.model_validate(fields["by"]), fields["at"], number))


def _hash_before(journal: bytes, offset: int) -> bytes:
    start = journal.rfind(b"\n", 0, offset - 1) + 1
    return journal[start + len(_OPENING) : start + _BODY - 2] if offset else b""


def _claims_newer_version(line: bytes) -> bool:
    """A later format may hash its lines another way; that is no damage, and must not be repaired."""
    try:
        return bool(json.loads(line)["version"] > VERSION)
    except (ValueError, KeyError, TypeError):
        return False
