"""The command line: one module per verb under `commands`."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from coding_agents import __version__
from coding_agents.call import PROGRAM, Call
from control_plane_schema.console.boundary import bind, refuse_usage, verb_first
from control_plane_schema.documents.reply import SPELLING

EXAMPLES = {
    "decide": "decide 'Standard library only'",
    "brief": "brief docs/implementation-brief.md",
    "intake": "intake --solo --goal 'Fix the typo' --scope src --check 'pytest -q'",
    "amend": "amend --why 'The user approved the new dependency' --scope-add uv.lock",
    "assign": "assign parser --goal 'Write the parser' --scope src/parser.py --covers AC1,AC2",
    "take": "take parser",
    "collect": "collect parser --summary 'Parser written, with tests'",
    "check": "check --only 'pytest -q'",
    "review": "review --pass all --fail 'AC2: src/parser.py:40 drops the last line'",
    "waive": "waive tests-weakened --why 'The user retired that feature'",
    "status": "status",
    "audit": "audit --json",
    "finalize": "finalize --cause 'The slice kept the separator'",
    "cancel": "cancel parser --reason stale_premise",
    "handoff": "handoff",
    "list": "list",
    "report": "report --format html --out report.html",
    "init": "init --threads 4 --dry-run",
    "doctor": "doctor --repair",
    "setup": "setup --remove",
}


def common_options(
    as_json: Annotated[bool, typer.Option("--json", help="Reply with one JSON object.")] = False,
    directory: Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started there.")] = ".",
    label: Annotated[str, typer.Option("--as", metavar="NAME", help="Who is calling.")] = "",
    task: Annotated[str, typer.Option("--task", metavar="ID", help="Which task, where it is not obvious.")] = "",
) -> Call:
    return Call(as_json, directory, label, task)


def build(verbs: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="Takes a coding task from a brief to a measured receipt.",
        no_args_is_help=True,
        add_completion=len(verbs) > 1,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown" if sys.stdout.isatty() else None,
    )
    app.callback()(_top_level)
    for verb in verbs:
        command = getattr(import_module(f"coding_agents.commands.{verb}"), verb.replace("list", "list_tasks"))
        app.command(verb, epilog=f"Example: `{PROGRAM} {EXAMPLES[verb]}`")(bind(command, common_options))
    return app


def run(spelling: dict[str, str]) -> None:
    SPELLING.update(spelling)
    arguments = verb_first(sys.argv[1:])
    # Building every command's options would cost more than running one.
    verbs = [verb for verb in EXAMPLES if verb in arguments[:1]]
    try:
        build(verbs or list(EXAMPLES))(arguments, prog_name=PROGRAM, standalone_mode="--json" not in arguments)
    except typer.TyperException as error:
        refuse_usage(error.format_message(), PROGRAM)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(PROGRAM, __version__)
        raise typer.Exit


def _top_level(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass
