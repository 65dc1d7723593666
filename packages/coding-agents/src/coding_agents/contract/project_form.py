"""The form of the project file, and all that can be wrong with one."""

from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from coding_agents.task.project import PROJECT_FILE, Project
from control_plane_schema.documents.text import seconds_in, tidy
from control_plane_schema.documents.toml_faults import HOW_TO_WRITE, Faults, Texts, TomlTable, likely, read_toml
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.tree.names import as_forbidden, spellings

_OTHER_WORDS = {
    "tests": "checks",
    "test": "checks",
    "lint": "checks",
    "formatters": "format",
    "fmt": "format",
    "paths": "scope",
    "exclude": "forbid",
    "rules": "decisions",
}


class ProjectForm(TomlTable):
    """The bar that every task must meet. Every key is optional.

    A task reads the file as its baseline's commit has it, or from disk if git has none yet, so editing it loosens
    nothing. While the committed file is invalid, a mended one on disk stands in for it, and the receipt says so.
    """

    checks: Texts = Field(
        default=[], description="Every task has these, besides its own. `amend --check-drop ID` drops one for a task."
    )
    format: Texts = Field(
        default=[],
        description="Formatters, which `check` runs first. `{files}` stands for the files that the caller changed, "
        "and `{files:*.sql,*.ddl}` for those that match; keep it outside any `sh -c`. One with no "
        "`{files}` runs only while no other worker or task is open. None runs in `verify`, an audit or a "
        "review.",
    )
    scope: Texts = Field(default=[], description="The scope of a task that names none.")
    generated: Texts = Field(
        default=[],
        description="These may change in any task, except one that answers a job's order. They make no tasks "
        "overlap, and alone they are no change.",
    )
    forbid: Texts = Field(
        default=[], description="No task may change these. `amend --forbid` replaces the list for a task."
    )
    decisions: Texts = Field(
        default=[],
        description="These reach every worker and reviewer. Alone, they do not make a `--solo` task need a review. "
        "`amend --drop ID` drops one for a task.",
    )
    commits: bool | None = Field(
        default=None,
        description="`true` allows commits, unless a brief or `--no-commits` forbids them. `false` forbids them "
        "until `amend --commits`.",
    )
    proof: Any = Field(default=True, description='How long the proof may take, such as "2m", or `false` for no proof.')


def parse_project(root: Path, data: bytes) -> Project:
    """Refuses a faulty file, with every fault that it has."""
    table, faults = read_toml(PROJECT_FILE, data, "project-invalid")
    form = _validated(_known_keys(table, faults), faults)
    project = Project(
        checks=_commands("checks", form.checks, faults),
        format=_commands("format", form.format, faults),
        scope=_paths(root, "scope", form.scope, faults),
        generated=_paths(root, "generated", form.generated, faults),
        forbid=as_forbidden(root, _paths(root, "forbid", form.forbid, faults)),
        decisions=[tidy(text) for text in form.decisions if text],
        commits=form.commits,
        proof=_proof_seconds(form.proof, faults),
    )
    faults.refuse_any()
    return project


def _known_keys(table: dict[str, Any], faults: Faults) -> dict[str, Any]:
    keys = ProjectForm.model_fields
    known = {}
    for key, value in table.items():
        meant = _OTHER_WORDS.get(key.lower()) or likely(key, keys)
        if key in keys:
            known[key] = value
        elif isinstance(value, dict):
            faults.add((key,), "the file has no tables", "Remove that heading, and keep its keys")
        elif meant:
            faults.add((key,), "unknown key", f"Did you mean {meant}?")
        else:
            faults.add((key,), "unknown key", f"Remove it; the keys are {', '.join(keys)}")
    return known


def _validated(table: dict[str, Any], faults: Faults) -> ProjectForm:
    """Without the keys whose values have the wrong form."""
    try:
        return ProjectForm.model_validate(table)
    except ValidationError as error:
        for fault in error.errors():
            key = str(fault["loc"][0])
            faults.add((key,), fault["msg"], HOW_TO_WRITE.get(fault["type"], "Keep within that limit"))
            table.pop(key, None)
    return ProjectForm.model_validate(table)


def _commands(key: str, typed: list[str], faults: Faults) -> list[str]:
    commands = list(dict.fromkeys(filter(None, typed)))
    for command in commands:
        agent = launched_agent(command)
        if agent:
            faults.add((key,), f"would start {agent}", "Remove that command", "worker-launch")
        if key == "checks" and "{files}" in command:
            faults.add((key,), "{files} is only for format", "Let the check look at the whole project")
        if key == "format" and ("{file}" in command or "{}" in command.split()):
            faults.add((key,), "unknown placeholder", "Did you mean {files}?")
    return commands


def _paths(root: Path, key: str, typed: list[str], faults: Faults) -> list[str]:
    entries = []
    for entry in typed:
        try:
            entries += spellings(root, entry)
        except ValueError as error:
            faults.add((key,), str(error), "Give paths from the repository's root")
    return list(dict.fromkeys(entries))


def _proof_seconds(value: Any, faults: Faults) -> int | None:
    if isinstance(value, bool):
        return None if value else 0
    try:
        return seconds_in(str(value))
    except ValueError as error:
        faults.add(("proof",), str(error), 'Write a duration in quotes, as in "2m", or false')
        return None
