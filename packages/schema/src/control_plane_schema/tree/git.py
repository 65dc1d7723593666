"""Read-only git plumbing."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.tree import ABSENT, Change, Changes

# Shortcuts that could hide a change are off. So is the LFS filter, which fails on a read-only .git.
_SETTINGS = (
    "core.fsmonitor=false core.trustctime=true core.checkStat=default core.safecrlf=false core.bigFileThreshold=8m "
    "pack.compression=0 filter.lfs.process= filter.lfs.clean= filter.lfs.required=false"
)
_KEPT_VARIABLES = ("GIT_CONFIG", "GIT_EXEC_PATH", "GIT_CEILING_DIRECTORIES", "GIT_DISCOVERY_ACROSS_FILESYSTEM")


class GitFailed(Refusal):
    pass


class Git:
    """Starts at once, so that several can run side by side."""

    def __init__(self, folder: Path, *arguments: str, literal: bool = True) -> None:
        """`literal` is for every command but `check-ignore`, which refuses it."""
        environment = {name: value for name, value in os.environ.items() if not _redirects_git(name)}
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": str(int(literal)), "LC_ALL": "C"}
        settings = []
        for setting in _SETTINGS.split():
            settings += ["-c", setting]
        pipe = subprocess.PIPE
        try:
            command = ["git", "-C", str(folder), *settings, *arguments]
            self._process = subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
        except FileNotFoundError:
            raise refusal("no-git", "git is not on PATH", "Install git", status=3) from None

    def output(self, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        output, errors = self._process.communicate(stdin)
        if self._process.returncode not in accept:
            message = errors.decode(errors="replace").strip()
            raise GitFailed(*refusal("git-failed", message, "Mend what git reports and run it again").gaps, status=3)
        return output

    def line(self, accept: tuple[int, ...] = (0,)) -> str:
        return os.fsdecode(self.output(accept=accept)).removesuffix("\n")

    def paths(self, stdin: bytes = b"") -> list[str]:
        return os.fsdecode(self.output(stdin)).split("\0")[:-1]

    def changes(self) -> Changes:
        """Reads the output of `--raw -z --no-renames`."""
        fields = self.paths()
        changes = {}
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, _ = header[1:].split()
            changes[path] = Change(_entry(old_mode, old_id), _entry(new_mode, new_id))
        return changes


def find_root(folder: Path) -> Path:
    try:
        return Path(Git(folder, "rev-parse", "--show-toplevel").line())
    except GitFailed as error:
        fix = "Run it inside a git working tree, or name one with -C; `git init` makes one"
        raise refusal("no-repository", str(error).removeprefix("fatal: "), fix, status=3) from None


def resolve(root: Path, revision: str) -> str:
    """The commit's id, or "" if there is none."""
    return Git(root, "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}").line(accept=(0, 1))


def refuse_if_lost(root: Path, base: str, work: str, cancel: str) -> None:
    """Names the cause of a failed snapshot, where git has dropped the commit that it is based on."""
    if base and not resolve(root, base):
        message = f"git no longer has the commit that the {work} began on"
        raise refusal("baseline-lost", message, f"Fetch it again, or `{cancel}` and start anew", base) from None


def or_empty_tree(root: Path, commit: str) -> str:
    return commit or Git(root, "hash-object", "-t", "tree", "--stdin").line()


def diff_commits(root: Path, old: str, new: str) -> Changes:
    """Either may be "", for the time before the first commit."""
    ends = or_empty_tree(root, old), or_empty_tree(root, new)
    return Git(root, "diff-tree", "-r", "--raw", "-z", "--no-renames", *ends).changes()


def entries_at(root: Path, commit: str, *paths: str) -> dict[str, str]:
    """Path → "mode content-id" in that commit, for those paths or else for every file."""
    if not commit:
        return {}
    entries = {}
    for line in Git(root, "ls-tree", "-r", "-z", commit, "--", *paths).paths():
        header, _, path = line.partition("\t")
        mode, _, object_id = header.split()
        entries[path] = f"{mode} {object_id}"
    return entries


def entry_of_text(root: Path, text: str) -> str:
    """The entry of a plain file that holds this text and a line end."""
    return "100644 " + Git(root, "hash-object", "--stdin").output(f"{text}\n".encode()).decode().strip()


def read_blobs(root: Path, ids: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
    """The blobs among `ids` that the repository holds and that are no larger than `limit`."""
    listed = Git(root, "cat-file", "--batch-check").output("".join(f"{each}\n" for each in ids).encode())
    wanted = []
    for line in listed.splitlines():
        name, kind, *rest = line.split()
        if kind == b"blob" and int(rest[0]) <= limit:
            wanted.append((name, int(rest[0])))
    if not wanted:
        return
    data = Git(root, "cat-file", "--batch").output(b"".join(name + b"\n" for name, _ in wanted))
    end = -1
    for name, size in wanted:
        start = data.index(b"\n", end + 1) + 1
        end = start + size
        yield name.decode(), data[start:end]


def _redirects_git(variable: str) -> bool:
    """A git hook, for one, is given variables that name another index or work tree."""
    return variable.startswith("GIT_") and not variable.startswith(_KEPT_VARIABLES)


def _entry(mode: str, content_id: str) -> str:
    return ABSENT if mode == "000000" else f"{mode} {content_id}"
