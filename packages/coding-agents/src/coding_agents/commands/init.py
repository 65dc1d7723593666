import errno
import os
import shlex
import shutil
import sys
from typing import Annotated, Literal

from typer import Option

from coding_agents import NAME
from coding_agents.codex.init.choices import Choices
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.init.installer import prepare_install, prepare_removal
from coding_agents.task.project import PROJECT_FILE
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import some

DONE = {"create": "Created", "update": "Updated", "remove": "Removed"}


def init(
    call: Call,
    host: Annotated[
        Literal["codex", "claude", "both"] | None, Option("--host", help="codex by default; with --remove, both.")
    ] = None,
    names: Annotated[
        Literal["plain", "proof-loop"] | None, Option("--names", help="The roles' names; kept once chosen.")
    ] = None,
    model: Annotated[str | None, Option("--model", metavar="MODEL[:EFFORT]", help="The project's model.")] = None,
    effort: Annotated[str | None, Option("--effort", metavar="EFFORT", help="Its reasoning effort.")] = None,
    role_model: Annotated[
        list[str] | None, Option("--role-model", metavar="ROLE=MODEL[:EFFORT]", help="One role's; ROLE= unpins it.")
    ] = None,
    subagent_model: Annotated[
        str | None, Option("--subagent-model", metavar="MODEL[:EFFORT]", help="For subagents with none of their own.")
    ] = None,
    threads: Annotated[int | None, Option("--threads", min=1, metavar="N", help="Children at once.")] = None,
    project: Annotated[bool, Option("--project", help="Only draft the project's coding-agents.toml.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only say what would change.")] = False,
    remove: Annotated[bool, Option("--remove", help="Take out what init put in, unless you edited it.")] = False,
) -> Reply:
    """Install the five roles, and set Codex's models and thread limit for this project.

    It changes only the keys that you ask for in `.codex/config.toml`, and keeps their old values for `--remove`. It
    pins no model by default. Role files that you edited are left alone, and where you have a role of the same name,
    ours gets the prefix `coding-agents-`. Ours does replace Codex's built-in `explorer`. Codex tries the result in a
    scratch project first; if it objects, nothing is written.

    `--project` reads GitHub workflows, pre-commit hooks, the Makefile and the project's manifests. It proposes one
    installed command for each test runner and linter, and never replaces a project file. It runs none of them, so try
    each before you commit the draft.
    """
    choices = Choices(model, effort, tuple(role_model or ()), subagent_model, threads)
    if project and (choices != Choices() or host or names or remove):
        raise refusal("usage", "goes only with --dry-run", "Run the rest as a second `init`", "--project", status=2)
    if project:
        return _draft_project_file(call, dry_run)
    if choices != Choices() and (remove or host == "claude"):
        message = "Models and threads are set only when installing for Codex."
        raise refusal("usage", message, "Run it again without those flags", status=2)
    hosts = _hosts(host, remove)
    edits = prepare_removal(call.root, hosts) if remove else _installation(call, hosts, names, choices)

    summary = edits.summary()
    if not edits.contents:
        step = call.command("doctor")
    elif dry_run:
        step = _same_command(call)
    else:
        _apply(call, edits)
        step = (
            f"start a new session, since roles and settings load at its start; `{call.command('doctor')}` checks them"
        )
    written = bool(edits.contents) and not dry_run
    return Reply(lines=_lines(summary, dry_run) + edits.notes, next=step, data=summary | {"written": written})


def _installation(call: Call, hosts: list[str], names: str | None, choices: Choices) -> FileEdits:
    proof_loop = None if names is None else names == "proof-loop"
    edits = prepare_install(call.root, hosts, proof_loop, choices)
    if "claude" in hosts and not shutil.which(NAME):
        edits.notes.append(f"Claude Code needs `{NAME}` on PATH; `{call.command('setup')}` puts it in ~/.local/bin.")
    return edits


def _draft_project_file(call: Call, dry_run: bool) -> Reply:
    from coding_agents.contract.project_draft import draft_project  # Slow to import.

    path = call.root / PROJECT_FILE
    if os.path.lexists(path) and not dry_run:
        fix = f"Edit it by hand; `{call.command('init --project --dry-run')}` prints a fresh draft"
        raise refusal("path-taken", "exists already", fix, PROJECT_FILE)
    draft = draft_project(call.root)
    told = draft.as_toml().splitlines()
    if not dry_run:
        path.write_text(draft.as_toml(), encoding="utf-8")
        told.insert(0, f"Created {PROJECT_FILE}:")
    if draft.missing:
        told.append(f"Left out, since a program is not installed: {some([f'`{each}`' for each in draft.missing])}")
    if not draft.checks:
        told.append("Found no check that runs here; add the project's own.")
    step = _same_command(call) if dry_run else "no command was run: have the user try each, and commit the file"
    checks = [proposal.command for proposal in draft.checks]
    return Reply(lines=told, next=step, data={"written": not dry_run, "checks": checks, "missing": draft.missing})


def _hosts(host: str | None, remove: bool) -> list[str]:
    if host == "both" or (host is None and remove):
        return ["codex", "claude"]
    return [host or "codex"]


def _lines(summary: dict[str, list[str]], dry_run: bool) -> list[str]:
    lines = []
    for verb, paths in summary.items():
        if paths:
            wording = f"Would {verb}" if dry_run else DONE[verb]
            lines.append(f"{wording} {', '.join(paths)}")
    return lines or ["Nothing to change."]


def _apply(call: Call, edits: FileEdits) -> None:
    try:
        edits.apply()
    except OSError as error:
        if error.errno not in (errno.EROFS, errno.EACCES, errno.EPERM):
            raise
        message = f"Cannot write {error.filename}; Codex's sandbox keeps .codex read-only. Nothing was changed."
        fix = f"Have the user approve this command outside the sandbox: {_same_command(call)}"
        raise refusal("read-only", message, fix, status=3) from None


def _same_command(call: Call) -> str:
    return call.command(shlex.join(word for word in sys.argv[1:] if word != "--dry-run"))
