"""How large a change is, in the terms of a pull request."""

from control_plane_schema.documents.base import Document


class Extent(Document):
    """`lines` are those added and removed in each text file. A renamed file goes by its new path, as in `renames`."""

    lines: dict[str, tuple[int, int]] = {}
    renames: dict[str, str] = {}
    tests_added: list[str] = []
    tests_removed: list[str] = []
