"""The base of every stored or printed document."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

# For what a long history holds thousands of. A default of `[]` would be deep-copied for each.
# pydantic inspects the factory, and is slow to do that for the builtin `list`.
NO_TEXTS: Any = Field(default_factory=lambda: [])  # noqa: PIE807


class Document(BaseModel):
    # A command pays only for the models that it uses.
    model_config = ConfigDict(defer_build=True)


def encode(value: Any, indent: int | None = None) -> bytes:
    """JSON through the standard library, since pydantic's own dump mangles a file name that is not UTF-8."""
    separators = (",", ": " if indent else ":")
    return json.dumps(value, indent=indent, separators=separators, default=BaseModel.model_dump).encode()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest_of(value: Any) -> str:
    return digest(encode(value))


def short_digest_of(value: Any) -> str:
    return digest_of(value)[:16]
