"""`init` and `doctor` on a machine without Codex, and what dispatch learns of the roles."""

import json
import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from coding_agents.codex.installed_roles import installed_role, seal
from coding_agents.task.roles import ROLES


@pytest.fixture
def root(tmp_path, monkeypatch):
    tools, root = tmp_path / "tools", tmp_path / "project"
    for folder in (tools, root, tmp_path / ".codex"):
        folder.mkdir()
    for name in ("git", "bash", "sh"):
        (tools / name).symlink_to(shutil.which(name))
    for name in [name for name in os.environ if name.startswith(("CODEX_", "CLAUDECODE"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tools))
    monkeypatch.chdir(root)
    subprocess.run(["git", "init", "--quiet"], check=True)
    return root


def run(*words, status=0):
    command = [sys.executable, "-c", "from coding_agents.cli import main; main()", *words, "--json"]
    finished = subprocess.run(command, capture_output=True, text=True)
    assert finished.returncode == status, finished.stdout + finished.stderr
    return json.loads(finished.stdout)


def trust(root, level="trusted"):
    (root.parent / ".codex/config.toml").write_text(f'[projects."{root}"]\ntrust_level = "{level}"\n')


def stems(folder):
    return {path.stem for path in folder.iterdir()}


def test_templates_hold_the_packets_rules_and_pin_no_model(root):
    run("init", "--host", "both")
    for name, role in ROLES.items():
        table = tomllib.loads((root / f".codex/agents/{name}.toml").read_text())
        assert table.keys() == {"name", "description", "developer_instructions"}
        assert role.rules in table["developer_instructions"]
        _, head, body = (root / f".claude/agents/{name}.md").read_text().split("---\n")
        assert role.rules in body
        assert "--as" in body
        assert ("tools: Read, Grep, Glob, Bash\n" in head) != role.writes
    skill = (root / ".claude/skills/coding-agents/SKILL.md").read_text()
    assert "`coding-agents status`" in skill
    assert "../" not in skill


def test_unedited_files_are_refreshed_and_edited_ones_kept(root):
    run("init")
    old, edited, windows = (root / f".codex/agents/{name}.toml" for name in ("explorer", "reviewer", "repairer"))
    old.write_text(seal("explorer", 'name = "explorer"\nmodel = "pinned"\ndeveloper_instructions = "Old words"\n'))
    edited.write_text(mine := edited.read_text().replace("edit nothing", "be gentle"))
    windows.write_bytes(b"\xef\xbb\xbf" + windows.read_bytes().replace(b"\n", b"\r\n"))
    assert run("init")["update"] == [".codex/agents/explorer.toml"]
    assert "Old words" not in old.read_text()
    assert 'model = "pinned"' in old.read_text()
    run("init", "--remove")
    assert stems(old.parent) == {"reviewer"}
    assert edited.read_text() == mine


def test_names_stay_until_others_are_chosen_and_dispatch_follows(root):
    trust(root)
    run("init")
    run("init", "--names", "proof-loop")
    run("init")
    expected = {"task-spec-freezer", "task-builder", "task-verifier", "task-fixer", "explorer"}
    assert stems(root / ".codex/agents") == expected
    assert installed_role(root, "reviewer") == ("codex", "task-verifier")
    run("init", "--names", "plain")
    assert stems(root / ".codex/agents") == set(ROLES)


def test_a_role_in_the_home_folder_is_not_hidden(root):
    (root.parent / ".codex/agents").mkdir()
    (root.parent / ".codex/agents/mine.toml").write_text('name = "reviewer"\n')
    trust(root)
    run("init")
    assert installed_role(root, "reviewer") == ("codex", "coding-agents-reviewer")


def test_dispatch_names_only_a_role_that_the_host_loads(root, monkeypatch):
    assert installed_role(root, "reviewer") is None
    run("init")
    trust(root, "untrusted")
    assert installed_role(root, "reviewer") is None
    trust(root)
    assert installed_role(root, "reviewer") == ("codex", "reviewer")
    with (root / ".codex/agents/repairer.toml").open("a") as file:
        file.write("torn = ")
    assert installed_role(root, "repairer") is None
    monkeypatch.setenv("CLAUDECODE", "1")
    assert installed_role(root, "reviewer") is None
    run("init", "--host", "claude")
    assert installed_role(root, "reviewer") == ("claude", "reviewer")


def test_a_linked_worktree_has_the_trust_of_its_main_one(root):
    trust(root)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", *identity, "commit", "--quiet", "--allow-empty", "--message=Start"], check=True)
    subprocess.run(["git", "worktree", "add", "--quiet", "../linked"], check=True)
    run("init", "-C", "../linked")
    assert installed_role(root.parent / "linked", "explorer") == ("codex", "explorer")


def test_claude_code_can_run_a_whole_task_with_names_alone(root, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    run("init", "--host", "claude", "--names", "proof-loop")
    run("intake", "--goal", "Add a note", "--scope", "note.txt", "--check", "test -s note.txt", "--as", "lead")
    assert "task-builder" in run("assign", "note", "--goal", "Write it", "--as", "lead")["next"]
    run("take", "note", "--as", "builder")
    (root / "note.txt").write_text("A note\n")
    run("collect", "note", "--summary", "Written", "--as", "builder")
    assert "task-verifier" in run("check", "--as", "lead")["next"]
    assert run("take", "review", "--as", "builder", status=1)["gaps"][0]["code"] == "not-independent"
    run("take", "review", "--as", "verifier")
    run("review", "--pass", "all", "--as", "verifier")
    assert run("finalize", "--as", "lead")["receipt"]


def test_nothing_is_written_through_a_link_out_of_the_repository(root):
    (root / ".codex").symlink_to(root.parent / ".codex")
    assert run("init", status=1)["gaps"][0]["code"] == "linked-outside"
    assert stems(root.parent / ".codex") == set()


@pytest.mark.parametrize(("flags", "status"), [("--model=m", 3), ("--host=claude --threads=2", 2)])
def test_settings_need_codex(root, flags, status):
    run("init", *flags.split(), status=status)
    assert stems(root) == {".git"}


def test_doctor_reads_the_files_itself(root):
    assert "Codex not found" in run("doctor")["text"]
    trust(root)
    run("init")
    (root / ".codex/agents/nameless.toml").write_text('description = "d"\n')
    (root / ".codex/config.toml").write_text("[features]\nmulti_agent_v2 = true\n[agents]\nmax_threads = 5\n")
    reply = run("doctor", status=1)
    assert [(gap["code"], gap["subject"]) for gap in reply["gaps"]] == [("role-dropped", "nameless")]
    assert "Thread limit: 5 " in reply["text"]


def test_doctor_says_what_awaits_trust_and_the_limit_as_set(root):
    run("init")
    (root / ".codex/agents/nameless.toml").write_text('description = "d"\n')
    (root / ".codex/config.toml").write_text("[agents]\nmax_threads = 5\n")
    reply = run("doctor", status=1)
    assert [(gap["code"], gap["subject"]) for gap in reply["gaps"]] == [("role-dropped", "nameless")]
    assert "role spec-freezer, agents.max_threads = 5" in reply["text"] and "installs five" not in reply["text"]
    trust(root)
    assert "as set: 5 (agents.max_threads in .codex/config.toml)" in run("doctor", status=1)["text"]


def test_a_repository_of_dotfiles_is_no_project(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    assert run("init", "--host=both", status=1)["gaps"][0]["code"] == "home-folder"
    assert stems(root) == {".git"}
