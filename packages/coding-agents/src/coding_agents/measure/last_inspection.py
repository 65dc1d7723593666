"""Remembers the last inspection, since parsing large test files again would slow every command.

It is believed only for the very texts, checks and release that it was made from.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from coding_agents import __version__
from coding_agents.source import weakening
from coding_agents.source.texts import ChangedTexts, Read
from coding_agents.source.weakening.findings import Inspection
from control_plane_schema.documents.base import digest_of, encode
from control_plane_schema.journal.files import replace
from control_plane_schema.secrets.masking import Secrets


def inspect_once(
    files: ChangedTexts, checks: Sequence[str], read: Read, memory: Path, may_write: bool, secrets: Secrets
) -> Inspection:
    """What was weakened, without the remarks: those are read once, when the checks have passed."""
    asked = digest_of([__version__, files, checks])
    with suppress(OSError, ValueError, TypeError):
        then, others, weakened = json.loads(memory.read_bytes())
        if then == asked and all(digest_of(read(path)) == seen for path, seen in others):
            return Inspection([(subject, message) for subject, message in weakened])

    consulted = {}

    def read_and_note(path: str) -> str | None:
        text = read(path)
        consulted[path] = digest_of(text)
        return text

    weakened = []
    for subject, message in weakening.inspect(files, checks, read_and_note).weakened:
        path, colons, name = subject.partition("::")
        weakened.append((path + colons + secrets.mask(name), secrets.mask(message)))
    if may_write:
        with suppress(OSError):
            replace(memory, encode([asked, list(consulted.items()), weakened]), sync=False)
    return Inspection(weakened)
