"""The command reference, from each command's own help."""

from collections.abc import Iterator
from typing import Any

import typer

from generators.markdown import table
from generators.source import find

Row = tuple[str, str]
_COLUMNS = ["Argument", "Meaning"]


def page() -> Iterator[str]:
    yield "# Commands"
    yield "This is what `--help` prints. Both plugins also take `--version` and `--install-completion`."
    for plugin in "coding_agents", "agentic_runner":
        yield from _plugin(find(plugin, "PROGRAM"))
    yield "## codex-v1"
    hold_help = find("coding_agents.codex.v1", "HOLD_HELP")
    yield f"```text\n{find('coding_agents.codex.v1', 'HELP')}```"
    yield "### codex-v1 hold"
    yield hold_help.strip()


def _plugin(program: Any) -> Iterator[str]:
    build = find("control_plane_schema.console", "build")
    group: Any = typer.main.get_command(build(program, list(program.examples)))
    options = {verb: _options(command) for verb, command in group.commands.items()}
    shared = _in_all(list(options.values()))
    yield f"## {program.name}"
    yield f"{group.help} Every command takes:"
    yield table(_COLUMNS, shared)
    for verb, command in group.commands.items():
        yield f"### {program.name} {verb}"
        yield command.help
        yield command.epilog
        own = [row for row in options[verb] if row not in shared]
        if own:
            yield table(_COLUMNS, own)


def _options(command: Any) -> list[Row]:
    rows = []
    for parameter in command.params:
        record = parameter.get_help_record(typer.Context(command))
        if not record:
            continue
        usage, meaning = record
        if not usage.startswith("-"):
            usage = usage.split()[0].upper()
        rows.append((f"`{usage}`", meaning))
    return rows


def _in_all(tables: list[list[Row]]) -> list[Row]:
    shared = set.intersection(*map(set, tables))
    return [row for row in tables[0] if row in shared]
