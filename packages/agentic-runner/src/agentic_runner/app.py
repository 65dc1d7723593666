"""The command line: one module per verb under `commands`."""

import sys
from importlib import import_module
from typing import Annotated

import typer

from agentic_runner import __version__
from agentic_runner.call import PROGRAM, Call
from control_plane_schema.console.boundary import bind, refuse_usage, verb_first
from control_plane_schema.documents.reply import SPELLING

EXAMPLES = {
    "plan": "plan release.toml --why 'Add a hotfix branch'",
    "take": "take notes",
    "check": "check notes",
    "deliver": "deliver notes",
    "approve": "approve notes --as maintainer",
    "waive": "waive check-failed --why 'The same test that T1 waived'",
    "checkpoint": "checkpoint --why 'Before the video'",
    "pause": "pause article --why 'The example needs a hotfix'",
    "resume": "resume article",
    "status": "status",
    "converge": "converge",
    "cancel": "cancel video --reason stale_premise",
    "handoff": "handoff",
    "list": "list",
    "report": "report --out job-report.md",
    "doctor": "doctor --repair",
    "setup": "setup --remove",
}


def common_options(
    as_json: Annotated[bool, typer.Option("--json", help="Reply with one JSON object.")] = False,
    directory: Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started there.")] = ".",
    label: Annotated[str, typer.Option("--as", metavar="NAME", help="Who is calling.")] = "",
    job: Annotated[str, typer.Option("--task", "--job", metavar="ID", help="Which job, if not the latest.")] = "",
) -> Call:
    return Call(as_json, directory, label, job)


def build(verbs: list[str]) -> typer.Typer:
    app = typer.Typer(
        help="Steers one job with several outputs and owners.",
        no_args_is_help=True,
        add_completion=len(verbs) > 1,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown" if sys.stdout.isatty() else None,
    )
    app.callback()(_top_level)
    for verb in verbs:
        command = getattr(import_module(f"agentic_runner.commands.{verb}"), verb.replace("list", "list_jobs"))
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
