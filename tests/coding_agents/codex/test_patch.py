"""What a hold does to config.toml, and how it takes that out again."""

import os
import time
import tomllib

import pytest

from coding_agents.codex.v1.patch import ConfigPatch
from coding_agents.codex.v1.traces import hold_was_cut_short
from control_plane_schema.documents.reply import Refusal

ORIGINAL = '# Mine\nmodel_catalog_json = "own.json"\n\n[features]\nmulti_agent_v2 = true # on\n'


@pytest.fixture
def patch(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path))
    (tmp_path / "config.toml").write_text(ORIGINAL)
    return ConfigPatch()


def retype(patch, old, new):
    assert old in patch.config.read_text()
    patch.config.write_text(patch.config.read_text().replace(old, new))


def test_edits_made_meanwhile_stay(patch):
    patch.apply()
    retype(patch, "# Mine", '# Still mine\nmodel = "x"')
    patch.restore()
    assert patch.config.read_text() == ORIGINAL.replace("# Mine", '# Still mine\nmodel = "x"')


def test_a_switch_that_became_a_table_is_turned_back_on(patch):
    patch.apply()
    retype(patch, "= false", "= { enabled = false, max_concurrent_threads_per_session = 3 }")
    patch.restore()
    assert tomllib.loads(patch.config.read_text())["features"]["multi_agent_v2"]["enabled"] is True


def test_a_linked_config_stays_a_link_and_keeps_its_mode(patch, tmp_path):
    real = patch.config.rename(tmp_path / "dotfile.toml")
    real.chmod(0o640)
    patch.config.symlink_to(real)
    patch.apply()
    assert patch.backup.stat().st_mode & 0o777 == 0o600
    patch.restore()
    assert patch.config.is_symlink()
    assert (real.read_text(), real.stat().st_mode & 0o777) == (ORIGINAL, 0o640)


@pytest.mark.parametrize("damaged", ["backup", "record"])
def test_damaged_recovery_files_are_never_written_back(patch, damaged):
    patch.apply()
    patched = patch.config.read_bytes()
    getattr(patch, damaged).write_text("garbage = 1")
    with pytest.raises(Refusal):
        patch.restore()
    assert patch.config.read_bytes() == patched
    patch.restore(keep_edits=True)
    assert str(patch.catalog) not in patch.config.read_text()
    assert "garbage" not in patch.config.read_text()


def test_a_config_left_half_typed_waits_until_it_is_whole(patch):
    patch.apply()
    retype(patch, "# Mine", "model = ")
    with pytest.raises(Refusal, match="line 1"):
        patch.restore()
    retype(patch, "model = ", "# Mine")
    patch.restore()
    assert patch.config.read_text() == ORIGINAL


@pytest.mark.parametrize("failures", [6, 7])
def test_it_tries_seven_times(patch, monkeypatch, failures):
    patch.apply()
    pauses, replace = [], os.replace

    def busy(source, target):
        if len(pauses) < failures:
            raise PermissionError("busy")
        replace(source, target)

    monkeypatch.setattr(os, "replace", busy)
    monkeypatch.setattr(time, "sleep", pauses.append)
    if failures == 7:
        with pytest.raises(PermissionError):
            patch.restore()
        assert patch.backup.read_text() == ORIGINAL
    else:
        patch.restore()
        assert patch.config.read_text() == ORIGINAL
    assert sum(pauses) == pytest.approx(2.5, abs=0.1)


def test_a_config_that_an_editor_is_saving_is_waited_for(patch, monkeypatch):
    patch.apply()
    moved = patch.config.rename(patch.config.with_suffix(".swap"))
    monkeypatch.setattr(time, "sleep", lambda _: moved.rename(patch.config))
    patch.restore()
    assert patch.config.read_text() == ORIGINAL


def test_the_backup_outlives_a_config_that_was_emptied(patch, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    patch.apply()
    patch.config.write_text("")
    with pytest.raises(Refusal, match="emptied"):
        patch.restore()
    assert (patch.config.read_text(), patch.backup.read_text()) == ("", ORIGINAL)
    patch.restore(keep_edits=True)
    assert not patch.folder.exists()


def test_a_patched_copy_that_is_saved_after_the_hold_has_a_way_out(patch):
    patch.apply()
    patched = patch.config.read_text()
    patch.restore()
    patch.config.write_text(patched)
    assert hold_was_cut_short()
    with pytest.raises(Refusal):
        patch.restore()
    assert patch.restore(keep_edits=True)
    assert "model_catalog_json" not in patch.config.read_text() and not hold_was_cut_short()
