"""The files that a call of Codex's `apply_patch` would change."""

import os
import re
from collections.abc import Iterator

PATCHED_PATH = re.compile(
    r"^\*\*\* (Add File|Update File|Delete File|Move to): (.+)(?=(\n\*\*\* Move to: )?)", re.MULTILINE
)


def patched_paths(patch: str, folder: str, root: str) -> Iterator[str]:
    """Those inside the repository, relative to its root, with links followed as the patch would follow them."""
    for verb, name, is_moved in PATCHED_PATH.findall(patch):
        parent, file = os.path.split(os.path.join(folder, name.strip()))
        changed = os.path.join(os.path.realpath(parent), file)
        # Deleting or moving a link leaves its target alone.
        if verb != "Delete File" and not is_moved:
            changed = os.path.realpath(changed)
        path = os.path.relpath(changed, root)
        if path != ".." and not path.startswith("../"):
            yield path
