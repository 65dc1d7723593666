"""Coding Agents under the limits of Codex's real sandbox."""

import json
import shlex

import pytest

from support.follower import play, receipt, run, solved, step_of, write
from support.model import shell, tool
from support.prices import SOLUTION

# Each passes outside the sandbox.
NEEDS = {
    "no network": "import socket\nsocket.create_server(('127.0.0.1', 0)).close()\n",
    "a read-only folder": "import pathlib, tempfile\ntempfile.TemporaryFile(dir=pathlib.Path.home()).close()\n",
}
WITH_NETWORK = ["--config", "sandbox_workspace_write.network_access=true"]


def approve(codex, command):
    """`codex exec` asks nobody, so a rule for these exact words stands in for the user's one approval."""
    (codex.codex_home / "rules").mkdir()
    rule = f'prefix_rule(pattern={json.dumps(shlex.split(command))}, decision="allow")\n'
    (codex.codex_home / "rules/once.rules").write_text(rule)


def blamed_on_the_sandbox(user, source, flags=()):
    def script(lead):
        yield from lead.begin("--check 'python needs.py'")
        yield from write(SOLUTION)
        checked = yield from shell(f"{lead.program} check")
        assert checked.exit_code == 1
        yield from lead.run(f"{lead.program} status")
        assert lead.step.endswith(step_of(checked.output))
        assert "nothing to repair" in (yield from shell(f"{lead.program} take repair")).output

    (user.project / "needs.py").write_text(source)
    return play(user, script, flags=flags)


@pytest.mark.parametrize(
    ("cause", "flags"), [("no network", []), ("a read-only folder", []), ("a read-only folder", WITH_NETWORK)]
)
def test_a_check_that_the_sandbox_fails_is_approved_once_and_not_repaired(user, cause, flags):
    def approved(lead):
        yield from lead.open_skill()
        yield from lead.run(command)
        yield from lead.finish()

    first = blamed_on_the_sandbox(user, NEEDS[cause], flags)
    assert cause in first.replies[-1]
    assert "Ask the user: approve this once" in first.step
    command = first.step.rpartition(": ")[2]
    assert command == "coding-agents check --only 'python needs.py'"
    approve(user, command)
    lead = play(user, approved, resume=first.thread.id, flags=flags)
    assert lead.waves == [["review"]]
    assert receipt(user, lead.replies[-1])["outcome"] == "done"


def test_a_check_that_fails_outside_the_sandbox_too_is_the_codes_fault(user):
    def approved(lead):
        yield from lead.open_skill()
        assert step_of((yield from shell(command)).output).startswith("Mend it")

    first = blamed_on_the_sandbox(user, "raise SystemExit('Read-only file system')\n")
    approve(user, command := first.step.rpartition(": ")[2])
    play(user, approved, resume=first.thread.id)


def test_a_read_only_sandbox_can_audit_a_task_and_is_told_what_more_would_take(user):
    def script(lead):
        yield from lead.open_skill()
        audit = yield from shell(lead.command("audit"))
        assert (audit.exit_code, "review-missing" in audit.output, "3 passed" in audit.output) == (1, True, True)
        assert "AC2" in (yield from run(f"{lead.program} handoff"))
        for command in lead.command("intake --kind audit", TEXT="Look"), f"{lead.program} check":
            refused = yield from shell(command)
            assert (refused.exit_code, "workspace-write" in step_of(refused.output)) == (3, True), refused.output

    def files():
        return {path: path.read_bytes() for path in user.project.rglob("*") if path.is_file()}

    play(user, solved)
    before = files()
    play(user, script, sandbox="read-only")
    assert files() == before


def test_codex_started_in_a_subfolder_is_told_to_include_the_root(user):
    def confined(lead):
        yield from lead.open_skill()
        refused = yield from shell(lead.command("intake BRIEF", BRIEF="brief.md"))
        assert (refused.exit_code, "repository's root" in step_of(refused.output)) == (3, True), refused.output

    def widened(lead):
        yield from lead.begin()
        yield from write({f"../{path}": text for path, text in SOLUTION.items()})
        yield from lead.run(lead.step.rpartition("then ")[2])
        yield from lead.finish()

    play(user, confined, flags=["--cd", "prices"])
    assert "independently" in play(user, widened, flags=["--cd", "prices", "--add-dir", user.project]).replies[-1]


def test_a_task_runs_in_a_linked_worktree_whose_git_folder_is_read_only(user):
    def script(lead):
        yield from solved(lead)
        assert "Read-only file system" in (yield from shell("git add --all")).output
        yield from lead.finish()

    user.run("git", "worktree", "add", "../linked")
    main, user.project = user.project, user.project.with_name("linked")
    assert "independently reviewed" in play(user, script).replies[-1]
    assert not (main / ".coding-agents").exists()


def test_a_slow_check_tells_the_model_to_keep_waiting(user):
    def script(lead):
        yield from lead.begin("--check 'until test -e $TMPDIR/end; do sleep 0.2; done'")
        chunk = yield from tool("exec_command", {"cmd": f"{lead.program} check", "login": False})
        session = chunk["session_id"]
        while "Keep polling" not in chunk["output"]:
            chunk = yield from tool("write_stdin", {"session_id": session})
        (user.folder / "tmp/end").touch()
        assert (
            "C1 passed" in (yield from tool("write_stdin", {"session_id": session, "yield_time_ms": 60_000}))["output"]
        )

    play(user, script)
