"""Changes to the project's files, made all together or not at all."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from coding_agents.codex import user_files
from control_plane_schema.documents.reply import refusal


@dataclass
class FileEdits:
    root: Path
    contents: dict[Path, bytes | None] = field(default_factory=dict)  # None deletes the file.
    notes: list[str] = field(default_factory=list)

    def put(self, path: Path, data: bytes | None) -> None:
        if user_files.read_if_present(path) == data:
            return
        if not path.resolve().is_relative_to(self.root.resolve()):
            message = f"{self.name(path)} leads out of the repository, to {path.resolve()}."
            raise refusal("linked-outside", message, "Replace the link with a real file or folder.")
        self.contents[path] = data

    def name(self, path: Path) -> str:
        return str(path.relative_to(self.root))

    def summary(self) -> dict[str, list[str]]:
        """The names of the files to create, to update and to remove."""
        verbs: dict[str, list[str]] = {"create": [], "update": [], "remove": []}
        for path, data in self.contents.items():
            if data is None:
                verbs["remove"].append(self.name(path))
            elif path.exists():
                verbs["update"].append(self.name(path))
            else:
                verbs["create"].append(self.name(path))
        return verbs

    def apply(self) -> None:
        undo = {}
        try:
            for path, data in self.contents.items():
                undo[path] = user_files.read_if_present(path)
                self._write(path, data)
        except BaseException:
            for path, data in undo.items():
                with suppress(OSError):
                    self._write(path, data)
            raise

    def _write(self, path: Path, data: bytes | None) -> None:
        user_files.write(path, data)
        if data is None:
            with suppress(OSError):
                for folder in path.relative_to(self.root).parents[:-1]:
                    (self.root / folder).rmdir()
