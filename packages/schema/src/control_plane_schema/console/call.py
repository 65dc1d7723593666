"""One invocation: where it runs, and who calls."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

from control_plane_schema.console.caller import identify
from control_plane_schema.console.program import Program
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.reply import Refusal, program
from control_plane_schema.documents.text import shareable
from control_plane_schema.documents.tree import Tree
from control_plane_schema.journal.store import Store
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
    def scrub(self) -> Callable[[str], str]:
        """Makes a text fit to share."""
        return partial(shareable, root=str(self.root), environment=dict(os.environ))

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
        return (from_root if from_root.exists() and not here.exists() else here).resolve()

    def shown(self, path: Path) -> str:
        """The form in which a path is recorded: from the root, where it lies inside."""
        return str(path.relative_to(self.root) if path.is_relative_to(self.root) else path)

    def printed(self, path: Path) -> str:
        """A path that opens from where the caller stands."""
        return self.shown(path) if Path.cwd() == self.root else str(path)
