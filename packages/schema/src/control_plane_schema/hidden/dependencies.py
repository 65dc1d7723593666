"""Watches installed dependencies that git does not ignore. They are no change, but a commit would take them along."""

from pathlib import Path
from posixpath import basename

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.file_kinds import has_source_extension, is_named_like_output
from control_plane_schema.hidden import ignored
from control_plane_schema.tree.git import Git

INSTALLED = ("node_modules", ".venv", ".tox", ".nox")


def committable_dependencies(root: Path, entries: list[str], runs: list[Run]) -> dict[str, float]:
    """When each unignored file of code or JSON in such an entry last changed, less those that a run wrote."""
    folders = [entry for entry in entries if basename(entry.rstrip("/")) in INSTALLED]
    exposed = [folder for folder in folders if not (root / folder / ".gitignore").exists()]
    if not exposed:
        return {}
    times = {}
    for path in Git(root, "ls-files", "-z", "--others", "--exclude-standard", "--", *exposed).paths():
        if has_source_extension(path) or (path.endswith(".json") and not is_named_like_output(path)):
            changed = ignored.changed_at(root / path)
            if not ignored.was_written_by(runs, changed):
                times[path] = changed
    return times
