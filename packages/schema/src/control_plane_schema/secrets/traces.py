"""A trace lets a later shell recognise a secret that it has no variable for. The secret itself is never stored."""

import os
from typing import NamedTuple

from control_plane_schema.documents.base import digest_of


class Trace(NamedTuple):
    """`start` is a third of the secret, and four characters at most: enough to find the places worth hashing."""

    variable: str
    start: str
    length: int
    salt: str
    digest: str

    @classmethod
    def of(cls, secret: str, variable: str) -> "Trace":
        salt = os.urandom(8).hex()
        start = secret[: min(len(secret) // 3, 4)]
        return cls(variable, start, len(secret), salt, digest_of([salt, secret]))

    def secret_in(self, text: str) -> str:
        """The secret, if the text holds it; otherwise nothing."""
        position = text.find(self.start)
        while position >= 0:
            candidate = text[position : position + self.length]
            if digest_of([self.salt, candidate]) == self.digest:
                return candidate
            position = text.find(self.start, position + 1)
        return ""
