"""Git's index and the untracked files, as `git ls-files -z -s -v -c -o` lists them."""

import hashlib
import os
import re
from bisect import bisect_left, bisect_right

from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.tree import ABSENT, SUBMODULE
from control_plane_schema.tree.caches import is_cache

# The flags that begin a line. H is an ordinary file and ? an untracked one; git would not notice a change in any other.
UNMERGED, OUTSIDE_SPARSE_CHECKOUT, UNWATCHED = "Mm", "Ss", "hSs"
_UNUSUAL = re.compile(rb"\0(?:[^H?]|H(?= 160000)) [^\0]+")


class Index:
    """The lines are searched in place: parsing 100,000 of them would take longer than git does."""

    def __init__(self, listing: bytes) -> None:
        lines = listing.split(b"\0")[:-1]
        first_tracked = bisect_left(lines, True, key=_is_tracked)
        self._lines = lines[first_tracked:]
        self._path_offset = self._lines[0].index(b"\t") + 1 if self._lines else 0
        self.untracked: list[str] = []
        self.repositories: list[str] = []
        self.flags: dict[str, str] = {}  # Of the unusual files alone.
        for line in lines[:first_tracked]:
            path = os.fsdecode(line[2:])
            if is_cache(path) and not has_source_extension(path):
                continue
            if path.endswith("/"):
                self.repositories.append(path[:-1])
            else:
                self.untracked.append(path)
        for line in _UNUSUAL.findall(b"\0" + listing):
            header, _, path = os.fsdecode(line[1:]).partition("\t")
            flag, mode, *_ = header.split()
            if mode == SUBMODULE:
                self.repositories.append(path)
            else:
                self.flags[path] = flag

    def flagged(self, flags: str) -> list[str]:
        return [path for path, flag in self.flags.items() if flag in flags]

    def entry(self, path: str) -> str:
        start, end = self._span(os.fsencode(path))
        if start == end:
            return ABSENT
        return self._lines[start][len("H ") : self._path_offset - len(" 0\t")].decode()

    def fingerprint(self, overrides: dict[str, str]) -> str:
        """The digest of the listing that git would print if everything were committed."""
        lines: list[bytes] = []
        position = 0
        for path in sorted(overrides, key=os.fsencode):
            start, end = self._span(os.fsencode(path))
            lines += self._lines[position:start]
            if overrides[path]:
                lines.append(os.fsencode(f"H {overrides[path]} 0\t{path}"))
            position = end
        return hashlib.sha256(b"\0".join(lines + self._lines[position:])).hexdigest()

    def _span(self, path: bytes) -> tuple[int, int]:
        return bisect_left(self._lines, path, key=self._path_in), bisect_right(self._lines, path, key=self._path_in)

    def _path_in(self, line: bytes) -> bytes:
        return line[self._path_offset :]


def _is_tracked(line: bytes) -> bool:
    return not line.startswith(b"?")
