"""Masks the secrets in a text: values that are known to be secret, and whatever has a secret's shape."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from control_plane_schema.documents.fields import EXACT_IN_STATE, map_texts
from control_plane_schema.documents.text import MASK
from control_plane_schema.secrets.shapes import KEY_END, KEY_START, LONGEST_KEY, Found, by_shape
from control_plane_schema.secrets.traces import Trace
from control_plane_schema.secrets.values import SHORTEST, looks_generated

T = TypeVar("T")
_LONGEST_LINE = 1 << 20
_TELLING_START = 8


def _never(value: str) -> bool:
    return False


@dataclass
class Secrets:
    """`values` maps each known secret to its variable.

    `is_public` says that the repository itself uses such a value, which makes it a word and no secret.
    `traces` are those of the secrets that earlier commands met. `met` are the known values that this one has found.
    """

    values: Mapping[str, str] = field(default_factory=dict)
    is_public: Callable[[str], bool] = _never
    traces: list[Trace] = field(default_factory=list)
    met: set[str] = field(default_factory=set)

    def new_traces(self) -> list[Trace]:
        """Those of the values that were met, and have none yet."""
        traces = []
        for value in sorted(self.met):
            if not any(trace.secret_in(value) == value for trace in self.traces):
                traces.append(Trace.of(value, self.values[value]))
        return traces

    def find(self, text: str) -> list[Found]:
        """In order. Those that overlap are joined."""
        if len(text) < SHORTEST:
            return []
        self._recognise_traces(text)
        joined: list[Found] = []
        for found in sorted([*self._known(text), *by_shape(text)]):
            if joined and found.start <= joined[-1].end:
                joined[-1] = joined[-1]._replace(end=max(found.end, joined[-1].end))
            else:
                joined.append(found)
        return joined

    def meet(self, data: bytes) -> None:
        """Notes the known values in something that is kept as it is, and masked only when it is shown."""
        if any(value.encode(errors="surrogateescape") in data for value in self.values.keys() - self.met):
            list(self._known(data.decode(errors="surrogateescape")))

    def mask(self, text: str) -> str:
        return self._replace(text, lambda found: MASK)

    def mask_bytes(self, data: bytes | bytearray) -> bytes:
        return self.mask(data.decode(errors="surrogateescape")).encode(errors="surrogateescape")

    def mask_fields(self, document: T) -> T:
        """What may be recorded of a document. Its paths, ids, digests and commands stay whole."""
        masked: T = map_texts(document, self.mask, EXACT_IN_STATE)
        return masked

    def with_variables(self, command: str) -> str:
        """The shell command with $NAME in place of each secret."""

        def variable(found: Found) -> str:
            is_joined = re.match(r"\w", command[found.end :])
            spelt = f"${{{found.variable}}}" if is_joined else f"${found.variable}"
            return f"'\"{spelt}\"'" if _ends_in_single_quotes(command[: found.start]) else spelt

        return self._replace(command, variable)

    def _replace(self, text: str, stand_in: Callable[[Found], str]) -> str:
        parts, position = [], 0
        for found in self.find(text):
            parts += [text[position : found.start], stand_in(found)]
            position = found.end
        return "".join(parts) + text[position:]

    def _recognise_traces(self, text: str) -> None:
        for trace in self.traces:
            secret = trace.secret_in(text)
            if secret and secret not in self.values:
                self.values = {**self.values, secret: trace.variable}  # A copy, since checks run in threads.

    def _known(self, text: str) -> Iterator[Found]:
        for value, variable in self.values.items():
            if value in text:
                for start, end in self._places(value, text):
                    self.met.add(value)
                    yield Found(start, end, variable)
            if "…" in text and looks_generated(value):
                for start, end in _clipped_places(value, text):
                    yield Found(start, end, variable)

    def _places(self, value: str, text: str) -> list[tuple[int, int]]:
        pattern = re.escape(value)
        if value.isalpha() or value.isdigit():  # Inside a longer word, number or path it is chance.
            pattern = rf"(?<![\w/.-]){pattern}(?![\w/-]|\.\w)"
        places = [match.span() for match in re.finditer(pattern, text)]
        if places and not looks_generated(value) and self.is_public(value):
            return []
        return places


def settled_length(output: bytes | bytearray) -> int:
    """How much of a growing output can be masked now: a secret in the rest may not be whole yet."""
    length = max(output.rfind(b"\n"), output.rfind(b"\r")) + 1
    if len(output) - length > _LONGEST_LINE:
        length = len(output) - LONGEST_KEY
        length = output.rfind(b" ", length - LONGEST_KEY, length) + 1 or length
    key = output.rfind(KEY_START.encode(), max(length - LONGEST_KEY, 0), length)
    if key >= 0 and output.find(KEY_END.encode(), key, length) < 0:
        return output.rfind(b"\n", 0, key) + 1
    return length


def _clipped_places(value: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the start of the value stands before an ellipsis."""
    for match in re.finditer(rf"{re.escape(value[:_TELLING_START])}[^\s…]*+(?=…)", text):
        if value.startswith(match[0]):
            yield match.span()


def _ends_in_single_quotes(start_of_command: str) -> bool:
    closed = re.sub(r"""\\.|"(?:[^"\\]|\\.)*+(?:"|\Z)|'[^']*+'""", "", start_of_command, flags=re.DOTALL)
    return "'" in closed
