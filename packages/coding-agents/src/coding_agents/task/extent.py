"""How large a change is, in the terms of a pull request."""

from collections.abc import Collection

from control_plane_schema.documents.base import Document


class Extent(Document):
    """`lines` are those added and removed in each text file. A renamed file goes by its new path, as in `renames`."""

    lines: dict[str, tuple[int, int]] = {}
    renames: dict[str, str] = {}
    tests_added: list[str] = []
    tests_removed: list[str] = []


def count_files(paths: Collection[str], extent: Extent | None) -> int:
    """How many files the changed paths are. A renamed file has two paths, and counts once."""
    if extent is None:
        return len(paths)
    renamed = [new for new, old in extent.renames.items() if new in paths and old in paths]
    return len(paths) - len(renamed)
