"""Modes are those that git would commit, also where it does not trust the file system's."""

import pytest

from control_plane_schema.tree.entries import read_entries
from control_plane_schema.tree.git import entries_at
from control_plane_schema.tree.snapshot import snapshot
from support.project import Project


@pytest.mark.parametrize("setting", ["core.fileMode false", "core.symlinks no", "core.fileMode true"])
def test_committing_changes_no_entry(tmp_path, setting):
    project = Project(tmp_path, {"plain": "a", "script": "a"})
    (project.root / "script").chmod(0o755)
    (project.root / "link").symlink_to("plain")
    project.commit()
    project.git(f"config {setting}")
    project.write({"link": None})
    project.write({"plain": "b", "script": "b", "link": "script", "new": "b"})
    for name, mode in {"plain": 0o755, "script": 0o644, "new": 0o755}.items():
        (project.root / name).chmod(mode)

    before = snapshot(project.root)
    read = read_entries(project.root, ["plain", "script", "link", "new"], {})
    project.commit()
    assert read == entries_at(project.root, "HEAD")
    assert snapshot(project.root).fingerprint == before.fingerprint
