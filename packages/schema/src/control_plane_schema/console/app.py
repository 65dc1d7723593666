"""Builds a plugin's typer application from its verbs, and runs one."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer

from control_plane_schema.console.boundary import answer, guarded_streams, show, without_secrets
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import refuse_long_texts
from control_plane_schema.console.program import Program
from control_plane_schema.documents.reply import SPELLING, Reply, refusal
from control_plane_schema.secrets.known import known_secrets

_SHARED_WITH_VALUE = ("-C", "--as", "--task", "--job")


def run(program: Program, spelling: dict[str, str]) -> int:
    """Gives the exit status, once the output is flushed."""
    SPELLING.update(spelling)
    try:
        _run_verb(program, _verb_first(sys.argv[1:]))
    except SystemExit as ending:  # How typer and `show` end.
        return int(ending.code or 0)
    return 0


def _run_verb(program: Program, arguments: list[str]) -> None:
    verbs = list(program.examples)
    if arguments and arguments[0] in verbs:  # Building every command's options would cost more than running one.
        verbs = arguments[:1]
    with guarded_streams():
        try:
            build(program, verbs)(arguments, prog_name=program.name, standalone_mode="--json" not in arguments)
        except typer.TyperException as error:  # With --json, even a usage error is one object.
            usage = refusal("usage", known_secrets(None).mask(error.format_message()), f"{program.name} --help")
            show(Reply(gaps=usage.gaps, status=2), as_json=True)


def build(program: Program, verbs: list[str]) -> typer.Typer:
    app = typer.Typer(
        help=program.help,
        no_args_is_help=True,
        add_completion=len(verbs) > 1,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown" if sys.stdout.isatty() else None,
    )

    def print_version(wanted: bool) -> None:
        if wanted:
            print(program.name, program.version)
            raise typer.Exit

    @app.callback()
    def top_level(
        version: Annotated[bool, typer.Option("--version", callback=print_version, help="Show the version.")] = False,
    ) -> None:
        pass

    for verb in verbs:
        module = import_module(f"{program.name.replace('-', '_')}.commands.{verb}")
        function = getattr(module, "list_all" if verb == "list" else verb)  # `list` would hide the builtin.
        register = app.command(verb, epilog=f"Example: `{program.name} {program.examples[verb]}`")
        register(_bind(function, _shared_options(program)))
    return app


def _shared_options(program: Program) -> Callable[..., Call]:
    which_flags = dict.fromkeys(["--task", f"--{program.noun}"])
    which_help = f"Which {program.noun}, where it is not obvious."

    def make_call(
        as_json: Annotated[bool, typer.Option("--json", help="Reply with one JSON object.")] = False,
        directory: Annotated[str, typer.Option("-C", metavar="DIR", help="Run as if started there.")] = ".",
        label: Annotated[str, typer.Option("--as", metavar="NAME", help="Who is calling.")] = "",
        chosen: Annotated[str, typer.Option(*which_flags, metavar="ID", help=which_help)] = "",
    ) -> Call:
        return Call(program, as_json, directory, label, chosen)

    return make_call


def _bind(command: Callable[..., Reply], make_call: Callable[..., Call]) -> Any:
    """A callback with the options of both functions. `make_call` makes the first argument of `command`."""
    own = list(inspect.signature(command).parameters.values())[1:]
    shared = list(inspect.signature(make_call).parameters.values())

    def callback(**options: Any) -> None:
        call = make_call(**{parameter.name: options.pop(parameter.name) for parameter in shared})

        def run_command() -> Reply:
            refuse_long_texts(options)
            return command(call, **call.secrets.mask_fields(options))

        show(without_secrets(answer(run_command), call.secrets), call.as_json)

    callback.__doc__ = command.__doc__
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in own + shared]
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return callback


def _verb_first(arguments: list[str]) -> list[str]:
    """Lets the shared options stand before the verb, as `git -C DIR status` has taught people."""
    position = 0
    while position < len(arguments):
        word = arguments[position]
        if word in _SHARED_WITH_VALUE:
            position += 2
        elif word == "--json" or word.partition("=")[0] in _SHARED_WITH_VALUE:
            position += 1
        else:
            break
    return arguments[position : position + 1] + arguments[:position] + arguments[position + 1 :]
