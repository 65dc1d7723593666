"""The entry that git would record for a file as it now lies on disk."""

import hashlib
import os
import re
import stat
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from control_plane_schema.documents.tree import ABSENT, content_id
from control_plane_schema.tree.git import Git

# Fixed (bytes): From this size, an uncommitted file is read once and then known by its size, times and inode.
LARGE = 4 << 20
PLAIN, EXECUTABLE, LINK = "100644", "100755", "120000"
_INDEXED_WITH_CRLF = re.compile(r"i/(?:crlf|mixed) +w/\S* +attr/(?:text=auto.*| *)")
_PATHS_AT_ONCE = 500
_LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"


def read_entries(
    root: Path, paths: Iterable[str], large: dict[str, tuple[str, str]], modes: Mapping[str, str] | None = None
) -> dict[str, str]:
    """`large` is read and updated. `modes` are those that git has already worked out."""
    entries, content_ids, stamps = {}, {}, {}
    on_disk: dict[str, str] = {}  # The mode of each regular file.
    for path in paths:
        try:
            found = os.lstat(root / path)
        except (FileNotFoundError, NotADirectoryError):
            entries[path] = ABSENT
            continue
        if stat.S_ISLNK(found.st_mode):
            entries[path] = f"{LINK} {_hash_bytes(root, os.fsencode(os.readlink(root / path)))}"
        elif not stat.S_ISREG(found.st_mode):
            entries[path] = ABSENT
        else:
            on_disk[path] = EXECUTABLE if found.st_mode & stat.S_IXUSR else PLAIN
            stamp = f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"
            if path in large and large[path][0] == stamp:
                content_ids[path] = content_id(large[path][1])
            elif found.st_size >= LARGE and _has_settled(found):
                stamps[path] = stamp
    content_ids |= _hash_files(root, [path for path in on_disk if path not in content_ids])
    for path, mode in _recorded_modes(root, on_disk, modes or {}).items():
        entries[path] = f"{mode} {content_ids[path]}"
    large |= {path: (stamp, entries[path]) for path, stamp in stamps.items()}
    return entries


def _recorded_modes(root: Path, on_disk: dict[str, str], known: Mapping[str, str]) -> dict[str, str]:
    """Where git is told that the file system has no executable bit, or no links, the index's mode stands."""
    modes = {path: known.get(path, mode) for path, mode in on_disk.items()}
    unknown = on_disk.keys() - known.keys()
    if not unknown:
        return modes
    listed = Git(root, "config", "--type=bool", "--get-regexp", r"^core\.(filemode|symlinks)$").line(accept=(0, 1))
    settings = dict(line.split() for line in listed.splitlines())
    has_bit, has_links = settings.get("core.filemode") != "false", settings.get("core.symlinks") != "false"
    if has_bit and has_links:
        return modes
    in_index = {line.partition("\t")[2]: line[:6] for line in Git(root, "ls-files", "-z", "--stage").paths()}
    for path in unknown:
        if not has_links and in_index.get(path) == LINK:
            modes[path] = LINK
        elif not has_bit:
            modes[path] = EXECUTABLE if in_index.get(path) == EXECUTABLE else PLAIN
    return modes


def _has_settled(found: os.stat_result) -> bool:
    """A write within one tick of the file system's clock would leave the stat as it is."""
    tick = 50_000_000 if found.st_ctime_ns % 10**9 else 2 * 10**9
    return time.time_ns() - found.st_ctime_ns > tick


def _hash_files(root: Path, paths: list[str]) -> dict[str, str]:
    if not paths:
        return {}
    filters = Git(root, "check-attr", "-z", "--stdin", "filter").paths(os.fsencode("\0".join(paths)))
    in_lfs = {path for path, name in zip(filters[::3], filters[2::3], strict=True) if name == "lfs"}
    unconverted = _kept_with_crlf(root, set(paths) - in_lfs)
    ids = _hash_paths(root, list(set(paths) - in_lfs - unconverted))
    ids |= _hash_paths(root, list(unconverted), "--no-filters")
    return ids | {path: _hash_bytes(root, _lfs_pointer(root / path)) for path in in_lfs}


def _kept_with_crlf(root: Path, paths: set[str]) -> set[str]:
    """Left to decide, `git add` spares the line ends of a file that is indexed with CRLF. `hash-object` does not."""
    with_crlf = [path for path in paths if b"\r\n" in _start_of(root / path)]
    kept = set()
    for first in range(0, len(with_crlf), _PATHS_AT_ONCE):
        for line in Git(root, "ls-files", "-z", "--eol", "--", *with_crlf[first : first + _PATHS_AT_ONCE]).paths():
            about, _, path = line.partition("\t")
            if _INDEXED_WITH_CRLF.fullmatch(about):
                kept.add(path)
    return kept & paths


def _start_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(8000)


def _hash_paths(root: Path, paths: list[str], *options: str) -> dict[str, str]:
    if not paths:
        return {}
    lines = ""
    for path in paths:
        escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        lines += f'"{escaped}"\n'
    ids = Git(root, "hash-object", "--stdin-paths", *options).output(os.fsencode(lines))
    return dict(zip(paths, ids.decode().split(), strict=True))


def _hash_bytes(root: Path, data: bytes) -> str:
    return Git(root, "hash-object", "--stdin", "--no-filters").output(data).decode().strip()


def _lfs_pointer(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(1024)
        if not start or start.startswith(_LFS_POINTER):
            return start
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return _LFS_POINTER + f"oid sha256:{digest}\nsize {file.tell()}\n".encode()
