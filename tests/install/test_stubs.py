"""The commands that `setup` puts in ~/.local/bin, and how replies are told to spell them."""

import shutil

import pytest

from support.plugins import cache_folder

PRIVATE = "~/.codex/agentic-control-plane/coding-agents"
PUBLIC = "~/.local/bin/coding-agents"


def spelt(machine, launcher, **options):
    """The spelling of coding-agents, having checked that it runs as printed."""
    spelling = machine.probe(launcher, **options)["spelling"]["coding-agents"]
    assert machine.probe("sh", "-c", f"{spelling} status", **options)["argv"] == ["coding-agents", "status"]
    return spelling


def program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("#!/bin/sh\necho someone else\n")
    path.chmod(0o755)
    return path


def test_the_spelling_is_the_shortest_that_runs(machine):
    launcher = machine.install()
    assert spelt(machine, launcher) == PRIVATE
    machine.run(launcher, "setup")
    assert spelt(machine, launcher) == "coding-agents"
    assert spelt(machine, launcher, CODEX_THREAD_ID="thread") == "coding-agents"
    assert spelt(machine, launcher, PATH="/usr/bin:/bin") == PUBLIC
    namesake = program(machine.folder / "other/coding-agents")
    assert spelt(machine, launcher, PATH=f"{namesake.parent}:{machine.env['PATH']}") == PUBLIC


def test_no_spelling_leads_where_an_agent_can_write(machine):
    launcher = machine.install()
    machine.run(launcher, "setup")
    for first in (machine.project / "node_modules/.bin", "."):
        assert spelt(machine, launcher, CODEX_THREAD_ID="thread", PATH=f"{first}:{machine.env['PATH']}") == PUBLIC
    assert spelt(machine, launcher, CODEX_THREAD_ID="thread", cwd=machine.home) == PRIVATE
    assert spelt(machine, launcher, cwd=machine.home) == "coding-agents"


def test_a_plugin_added_later_has_a_spelling_that_survives_updates(machine):
    machine.run(machine.install(), "setup")
    assert set(machine.probe("coding-agents")["spelling"]) == {"coding-agents", "codex-v1"}
    machine.install("agentic-runner")
    spelling = machine.probe("coding-agents")["spelling"]["agentic-runner"]
    machine.install("agentic-runner", "0.2.0")
    assert "/0.2.0/" in machine.probe("sh", "-c", spelling)["file"]


@pytest.mark.parametrize("kind", ["file", "link", "dangling link", "folder"])
def test_a_file_that_is_not_ours_is_never_touched(machine, kind):
    taken = machine.user_bin / "coding-agents"
    machine.user_bin.mkdir(parents=True)
    makers = {
        "file": lambda: program(taken),
        "link": lambda: taken.symlink_to(program(machine.folder / "theirs")),
        "dangling link": lambda: taken.symlink_to(machine.folder / "gone"),
        "folder": taken.mkdir,
    }
    makers[kind]()
    before = taken.lstat()
    launcher = machine.install()
    assert f"Left {taken} alone" in machine.run(launcher, "setup").stdout
    assert spelt(machine, launcher) == PRIVATE
    machine.run(launcher, "setup", "--remove")
    assert (taken.lstat().st_ino, taken.lstat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_a_second_codex_home_keeps_to_its_own_plugin(machine):
    first = machine.install()
    machine.run(first, "setup")
    machine.codex_home = machine.folder / "second home"
    machine.run(machine.install(), "setup")
    assert spelt(machine, first) == PRIVATE
    machine.run(first, "setup", "--remove")
    assert "second home" in machine.probe("coding-agents")["file"]


def test_the_stub_of_a_removed_plugin_says_so_until_the_next_setup(machine):
    machine.install("agentic-runner")
    machine.run(machine.install(), "setup")
    shutil.rmtree(cache_folder(machine.codex_home, "agentic-runner"))
    refused = machine.run("agentic-runner", status=3)
    assert "codex plugin add agentic-runner@agentic-control-plane" in refused.stderr
    machine.run("coding-agents", "setup")
    assert not (machine.user_bin / "agentic-runner").exists()
