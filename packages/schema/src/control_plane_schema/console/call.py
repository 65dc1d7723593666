"""One invocation: where it runs, and who calls."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from control_plane_schema.console.caller import identify
from control_plane_schema.console.program import Program
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.reply import Refusal, program
from control_plane_schema.documents.text import portable
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.store import Store
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.secrets.masking import Secrets
from control_plane_schema.tree.git import Git, find_root


@dataclass
class Call:
    """`label` is the value of `--as`, and `chosen` that of `--task`."""

    program: Program
    as_json: bool = False
    directory: str = "."
    label: str = ""
    chosen: str = ""

    @cached_property
    def root(self) -> Path:
        return find_root(Path(self.directory))

    @cached_property
    def store(self) -> Store:
        return Store(self.root, self.program.name, self.program.version)

    @cached_property
    def branch(self) -> str:
        """The git branch that is checked out; "" where HEAD is detached."""
        return Git(self.root, "symbolic-ref", "-q", "HEAD").line(accept=(0, 1)).removeprefix("refs/heads/")

    @cached_property
    def caller(self) -> Actor:
        return identify(self.label)

    @property
    def bystander(self) -> Actor:
        """The caller, for a record that does not join its session to the work, as the hooks see it."""
        return self.caller.model_copy(update={"session": ""})

    def command(self, words: str) -> str:
        return f"{program(self.program.name)} {words}"

    @cached_property
    def secrets(self) -> Secrets:
        try:
            return known_secrets(self.root)
        except (Refusal, OSError):
            return known_secrets(None)

    def scrub(self, text: str) -> str:
        """Makes a text fit to share."""
        return portable(self.secrets.mask(text), str(self.root), os.environ.get("HOME", ""))

    def redirected_into(self, tree: Callable[[], Tree]) -> str:
        """The file of the tree that `COMMAND > FILE` is about to fill. The tree is asked for only if there is one."""
        output = os.fstat(sys.stdout.fileno())
        if not stat.S_ISREG(output.st_mode) or output.st_size or not output.st_nlink:
            return ""
        with suppress(Refusal, OSError):
            for path, (_, entry) in tree().files.items():
                if entry and os.path.samestat(output, os.lstat(self.root / path)):
                    return path
        return ""

    def locate(self, name: str) -> Path:
        """A file that the caller names: from the current folder or, if it exists only there, from the root."""
        here, from_root = Path(self.directory, os.path.expanduser(name)), self.root / name
        is_only_at_root = os.path.exists(from_root) and not os.path.exists(here)
        return Path(os.path.realpath(from_root if is_only_at_root else here))

    def shown(self, path: Path) -> str:
        """The form in which a path is recorded: from the root, where it lies inside."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def printed(self, path: Path) -> str:
        """A path that opens from where the caller stands."""
        return self.shown(path) if Path.cwd() == self.root else str(path)
