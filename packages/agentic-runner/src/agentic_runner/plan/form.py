"""The plan file's form. Once read, every check is a table and every path is canonical."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from agentic_runner.plan.templates import glob_of, is_template
from control_plane_schema.documents.contract import DEFAULT_TIMEOUT
from control_plane_schema.documents.toml_faults import Text, Texts, TomlTable

CODING = "coding-agents"
MOST_CHECKS = 200


def _tables(value: Any) -> Any:
    """One check stands for a list of one, and a command for a table that has only that."""
    if isinstance(value, str | dict):
        value = [value]
    if not isinstance(value, list):
        return value
    tables = []
    for check in value:
        if isinstance(check, str):
            tables.append({"command": check})
        else:
            tables.append(check)
    return tables


class PlannedCheck(TomlTable):
    """A check is a command, or a table with these keys."""

    command: Text = Field(description="Run from the repository's root; it passes by exiting 0.")
    paths: Texts = Field(default=[], description="A pass holds until one of these changes. By default, any file.")
    parallel: bool = Field(default=False, description="May run beside neighbours that say so too.")


Checks = Annotated[
    list[PlannedCheck],
    Field(max_length=MOST_CHECKS),
    BeforeValidator(_tables, json_schema_input_type=str | PlannedCheck | list[str | PlannedCheck]),
]


class Branch(TomlTable):
    """One owner's part of the job. With no outputs and no scope it is an action, such as tagging or publishing."""

    owner: Text = Field(description="A skill, tool, plugin or person. coding-agents must bring its receipt.")
    why: Text = Field(default="", description="Why this owner.")
    goal: Text = Field(default="", description="With no goal and no brief, the job's goal stands.")
    brief: Text = Field(
        default="",
        description="A file that says more. It is frozen once the branch is taken, unless a needed branch makes it.",
    )
    needs: Texts = Field(default=[], description="The branches that must be delivered, reviewed and approved first.")
    inputs: Texts = Field(default=[], description="Files that it reads, git-ignored or not. An edit to one reopens it.")
    each: Texts = Field(
        default=[],
        description="Makes it a batch, with one item for each matching file. In outputs, `{name}` is an item's path "
        "below the fixed folder of this glob, and `{stem}` is that without its suffix.",
    )
    outputs: Texts = Field(
        default=[],
        description="Files, folders or globs that must exist and must have changed. They are part of the scope, and "
        "may be git-ignored. None may be empty.",
    )
    scope: Texts = Field(default=[], description="Files, folders and globs that the owner may change.")
    forbid: Texts = Field(default=[], description="Paths within the scope that are not the owner's.")
    checks: Checks = Field(default=[], description="These must pass at delivery, and again on the final tree.")
    criteria: Texts = Field(default=[], description="A reviewer who had no part in the work judges these.")
    approver: Text = Field(default="", description="The person who must approve the delivered bytes; never the owner.")
    due: Text = Field(default="", description="When it is reported overdue once taken, such as 30m or 2h.")
    person: bool = Field(default=False, description="The owner is asked, and no subagent is spawned.")
    commits: bool = Field(default=False, description="Allow commits while this branch is taken.")

    @property
    def templates(self) -> list[str]:
        """The outputs of which every item has one."""
        if not self.each:
            return []
        return list(filter(is_template, self.outputs))

    @property
    def output_patterns(self) -> list[str]:
        """The outputs, with globs in place of the templates."""
        if not self.each:
            return self.outputs
        patterns = []
        for output in self.outputs:
            patterns += [glob_of(output, each) for each in self.each]
        return list(dict.fromkeys(patterns))

    @property
    def writes(self) -> list[str]:
        return list(dict.fromkeys(self.output_patterns + self.scope))

    @property
    def reads(self) -> list[str]:
        return self.inputs + self.each

    @property
    def is_action(self) -> bool:
        return not self.outputs and not self.scope


class Plan(TomlTable):
    """A job for Agentic Runner."""

    goal: Text = Field(description="What the job is for.")
    constraints: Texts = Field(default=[], description="These reach every owner.")
    checks: Checks = Field(default=[], description="Checks across outputs.")
    commits: bool = Field(default=False, description="Allow commits while the job is open.")
    timeout: int = Field(default=DEFAULT_TIMEOUT, ge=1, le=604_800, description="Seconds per check.")
    depth: int = Field(default=2, ge=1, le=8, description="How many levels of subagents may work.")
    branch: dict[str, Branch] = Field(description="A table for each branch, with a name of up to 64 characters.")

    @property
    def named_files(self) -> list[str]:
        """Every output and input. These are measured even where git ignores them."""
        entries = []
        for branch in self.branch.values():
            entries += branch.output_patterns + branch.reads
        return entries

    @property
    def coding_writes(self) -> list[str]:
        entries = []
        for branch in self.branch.values():
            if branch.owner == CODING:
                entries += branch.writes
        return entries

    @property
    def forbidden(self) -> list[str]:
        entries = []
        for branch in self.branch.values():
            entries += branch.forbid
        return entries

    @property
    def reads(self) -> list[str]:
        entries = []
        for branch in self.branch.values():
            entries += branch.reads
        return list(dict.fromkeys(entries))

    @property
    def writes(self) -> list[str]:
        entries = []
        for branch in self.branch.values():
            entries += branch.writes
        return list(dict.fromkeys(entries))
