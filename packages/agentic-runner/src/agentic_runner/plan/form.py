"""The plan file's form. Once read, every check is a table and every path is canonical."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints

from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import DEFAULT_TIMEOUT

CODING = "coding-agents"


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _tables(value: Any) -> Any:
    if isinstance(value, str | dict):
        value = [value]
    if not isinstance(value, list):
        return value
    return [{"command": each} if isinstance(each, str) else each for each in value]


def _tidy(text: str) -> str:
    return text.strip().replace("\r\n", "\n")


Text = Annotated[str, StringConstraints(max_length=20_000), AfterValidator(_tidy)]
Texts = Annotated[list[Text], Field(max_length=5000), BeforeValidator(_listed, json_schema_input_type=str | list[str])]


class TomlTable(Document):
    model_config = ConfigDict(extra="forbid", strict=True)


class PlannedCheck(TomlTable):
    command: Text = Field(description="Run from the repository's root; it passes by exiting 0.")
    paths: Texts = Field(default=[], description="A pass holds until one of these changes. By default, any file.")
    parallel: bool = Field(default=False, description="May run beside neighbours that say so too.")


Checks = Annotated[
    list[PlannedCheck],
    Field(max_length=200),
    BeforeValidator(_tables, json_schema_input_type=str | PlannedCheck | list[str | PlannedCheck]),
]


class Branch(TomlTable):
    """One owner's part of the job. It needs outputs or a scope."""

    owner: Text = Field(description="A skill, tool, plugin or person. coding-agents must bring its receipt.")
    why: Text = Field(default="", description="Why this owner.")
    goal: Text = Field(default="", description="With no goal and no brief, the job's goal stands.")
    brief: Text = Field(default="", description="A file that says more.")
    needs: Texts = Field(default=[], description="The branches that must be delivered first.")
    outputs: Texts = Field(default=[], description="Must exist at delivery; part of the scope; may be git-ignored.")
    scope: Texts = Field(default=[], description="Files, folders and globs that the owner may change.")
    forbid: Texts = Field(default=[], description="Paths within the scope that are not the owner's.")
    checks: Checks = []
    approver: Text = Field(default="", description="Who must approve the delivered bytes.")
    due: Text = Field(default="", description="When it is reported overdue once taken, such as 30m or 2h.")

    @property
    def writes(self) -> list[str]:
        return list(dict.fromkeys(self.outputs + self.scope))


class Plan(TomlTable):
    """A job for Agentic Runner."""

    goal: Text
    constraints: Texts = Field(default=[], description="These reach every owner.")
    checks: Checks = Field(default=[], description="Checks across outputs.")
    commits: bool = Field(default=False, description="Allow commits while the job is open.")
    timeout: int = Field(default=DEFAULT_TIMEOUT, ge=1, le=604_800, description="Seconds per check.")
    depth: int = Field(default=2, ge=1, le=8, description="How many levels of subagents may work.")
    branch: dict[str, Branch]

    @property
    def outputs(self) -> list[str]:
        return [entry for branch in self.branch.values() for entry in branch.outputs]

    @property
    def writes(self) -> list[str]:
        return list(dict.fromkeys(entry for branch in self.branch.values() for entry in branch.writes))
