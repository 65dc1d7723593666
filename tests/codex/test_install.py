"""The marketplace and the launcher, in the real Codex and its sandbox."""

import json
import re
import shlex
import shutil

import pytest

from support.codex import MARKETPLACE
from support.model import shell
from support.plugins import PLUGINS, commit_all, publish
from support.wheels import serve_wheels_to

GIT_ADDRESS = "https://127.0.0.1/agentic-control-plane.git"
SMALL_TASK = "intake --solo --goal 'Add a greeting' --scope greeting.txt --check 'grep -q hello greeting.txt'"


def add_from_git(codex, *plugins):
    """Codex refuses file:// sources, so git is told to read this address from a folder. Gives that repository."""
    origin = publish(codex.folder / "origin")
    codex.run("git", "config", "--global", f"url.{origin}.insteadOf", GIT_ADDRESS)
    codex.run("git", "config", "--global", "core.autocrlf", "true")  # It must not reach the shell scripts.
    codex("plugin", "marketplace", "add", GIT_ADDRESS, "--ref", "main")
    for plugin in plugins:
        codex("plugin", "add", f"{plugin}@{MARKETPLACE}")
    return origin


def in_sandbox(codex, *commands, **options):
    """The result of each command, run by the model."""
    results = []

    def lead(thread):
        for command in commands:
            results.append((yield from shell(command)))

    codex.exec("Run these", lead, **options)
    return results


def spelling_in(reply, plugin):
    return re.search(rf"[^\s`]*{plugin}(?= [a-z])", reply.output[reply.output.rindex("Next:") :])[0]


def ours(codex):
    """Every file that the launcher could have written."""
    folders = (codex.codex_home / MARKETPLACE, codex.codex_home / "plugins/cache", codex.home / ".local")
    return {path for folder in folders for path in folder.rglob("*")}


@pytest.mark.parametrize("route", ["path", "git"])
def test_both_routes_install_plugins_that_run_in_the_sandbox(any_codex, route):
    if route == "git":
        add_from_git(any_codex, *PLUGINS)
    else:
        any_codex.install(*PLUGINS)
    any_codex.set_up("coding-agents")
    replies = in_sandbox(any_codex, *(f"{plugin} status" for plugin in PLUGINS), sandbox="read-only")
    assert [spelling_in(reply, plugin) for reply, plugin in zip(replies, PLUGINS, strict=True)] == list(PLUGINS)


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_plugin_alone_asks_for_setup_and_runs_once_that_is_approved(codex, plugin):
    codex.install(plugin)
    serve_wheels_to(codex.home)
    before = ours(codex)
    codex.exec("Something unrelated", hooks=True)
    asked, unapproved = in_sandbox(codex, f"{codex.launcher(plugin)} status", f"{codex.launcher(plugin)} setup")
    assert (asked.exit_code, unapproved.exit_code) == (3, 3)
    assert ours(codex) == before

    command = asked.output.splitlines()[-1].removeprefix("Next: ")
    assert unapproved.output.splitlines()[-1] == f"Next: {command}"
    codex.run("sh", "-c", command)
    (status,) = in_sandbox(codex, f"{plugin} status")
    assert status.exit_code == 0, status.output
    assert not any((codex.home / ".local/bin" / other).exists() for other in PLUGINS if other != plugin)


def test_setup_works_when_codex_itself_lets_it_out_of_the_sandbox(codex):
    codex.install("coding-agents")
    serve_wheels_to(codex.home)
    words = [str(codex.launcher("coding-agents")), "setup"]
    (codex.codex_home / "rules").mkdir()
    (codex.codex_home / "rules/setup.rules").write_text(f'prefix_rule(pattern={json.dumps(words)}, decision="allow")\n')
    setup, status = in_sandbox(codex, shlex.join(words), "coding-agents status")
    assert setup.output.endswith("Next: coding-agents status\n")
    assert status.exit_code == 0


def test_a_copy_in_the_workspace_is_never_offered_for_approval(codex):
    publish(codex.project / "clone")
    (reply,) = in_sandbox(codex, "clone/packages/coding-agents/bin/coding-agents status")
    assert reply.exit_code == 3
    assert "Ask the user" in reply.output
    assert "bin/coding-agents" not in reply.output


def test_printed_commands_lead_nowhere_that_the_sandbox_can_write(codex):
    codex.install("coding-agents")
    codex.set_up("coding-agents")
    del codex.env["CODEX_HOME"]
    extra = codex.folder / "extra"
    extra.mkdir()
    (shadowed,) = in_sandbox(codex, f"PATH={extra}:$PATH coding-agents status", flags=["--add-dir", extra])
    assert spelling_in(shadowed, "coding-agents") == "~/.local/bin/coding-agents"

    shutil.move(codex.project / ".git", codex.home)
    codex.project = codex.home
    (at_home,) = in_sandbox(codex, "coding-agents status")
    private = spelling_in(at_home, "coding-agents")
    assert private == f"~/.codex/{MARKETPLACE}/coding-agents"
    ran, writable = in_sandbox(codex, f"{private} status", f"test -w {private}")
    assert (ran.exit_code, writable.exit_code) == (0, 1)


@pytest.mark.parametrize(("removed", "survivor"), [PLUGINS, PLUGINS[::-1]])
def test_removing_one_leaves_the_other_working(codex, removed, survivor):
    codex.install(*PLUGINS)
    codex.set_up(removed)
    codex("plugin", "remove", f"{removed}@{MARKETPLACE}")
    gone, kept = in_sandbox(codex, f"{removed} status", f"{survivor} status")
    assert (gone.exit_code, kept.exit_code) == (3, 0)
    assert "is not installed" in gone.output


@pytest.mark.parametrize("stub", [True, False], ids=["after setup", "after first use"])
def test_a_task_and_its_printed_commands_survive_an_update(codex, stub):
    origin = add_from_git(codex, "coding-agents")
    serve_wheels_to(codex.home)
    old = codex.launcher("coding-agents")
    codex.run(old, "setup" if stub else "status")

    def release():
        marketplace = origin / ".agents/plugins/marketplace.json"
        marketplace.write_text(re.sub(r'"version": ".*?"', '"version": "99.0.0"', marketplace.read_text()))
        with (origin / "packages/coding-agents/src/coding_agents/cli.py").open("a") as source:
            source.write("# Changed in this release.\n")
        commit_all(origin)
        codex("plugin", "marketplace", "upgrade", MARKETPLACE)

    def lead(thread):
        program = spelling_in((yield from shell(f"{old} {SMALL_TASK}")), "coding-agents")
        release()
        assert not old.exists()
        finished = yield from shell(f"echo hello > greeting.txt && {program} check && {program} finalize")
        assert finished.exit_code == 0, finished.output

    codex.exec("Add a greeting", lead)
    assert json.loads(codex.run(codex.launcher("coding-agents"), "status", "--json").stdout)["state"] == "done"
