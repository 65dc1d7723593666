"""Options that several commands share. A contract flag that is given replaces that field."""

from typing import Annotated, Any

from typer import Option

from coding_agents.task.rules.doubts import Acceptance
from coding_agents.task.sources import Flags, id_list
from coding_agents.task.terms import Kind
from control_plane_schema.console.options import Texts
from control_plane_schema.documents.reply import refusal

Goal = Annotated[str | None, Option("--goal", metavar="TEXT", help="What the task is for.")]
Criteria = Annotated[Texts, Option("--criterion", metavar="TEXT", help="An acceptance criterion; repeat for more.")]
Scopes = Annotated[Texts, Option("--scope", metavar="PATH", help="A file, folder or glob that may change.")]
Forbids = Annotated[Texts, Option("--forbid", metavar="PATH", help="A path that must not change.")]
Checks = Annotated[Texts, Option("--check", metavar="COMMAND", help="A command that must pass.")]
Timeout = Annotated[
    int | None, Option("--timeout", min=1, max=604_800, metavar="SECONDS", help="Per check; 1800 by default.")
]
Kinds = Annotated[
    Kind | None, Option("--kind", help="A fix needs a failing run and a cause; an audit changes nothing.")
]
Solo = Annotated[bool | None, Option("--solo/--no-solo", help="Do without an independent reviewer.")]
Commits = Annotated[bool | None, Option("--commits/--no-commits", help="Allow commits while the task is open.")]
Concerns = Annotated[Texts, Option("--concern", metavar="NAME", help="One reviewer for each; all means the usual six.")]
Proof = Annotated[
    bool | None, Option("--proof/--no-proof", help="Ask, in a copy, whether the tests notice the change.")
]
Accept = Annotated[Texts, Option("--accept", metavar="'Q1,Q2: why'", help="Say why those doubts are fine.")]
Rounds = Annotated[int | None, Option("--rounds", min=1, metavar="N", help="Rejections allowed; 3 by default.")]
CriteriaFrom = Annotated[
    Texts, Option("--criteria-from", metavar="HEADING|L12-30", help="Where the brief lists them; repeat for more.")
]
SetAside = Annotated[
    Texts, Option("--set-aside", metavar="HEADING|L12-30", help="Lines of the brief that do not bind.")
]
Depends = Annotated[
    Texts, Option("--depends", metavar="C1=PATH,PATH", help="Run that check again only for these paths.")
]
Parallel = Annotated[Texts, Option("--parallel", metavar="IDS|all", help="Checks that may run side by side.")]
JUnit = Annotated[Texts, Option("--junit", metavar="C1=PATH", help="Where that check writes its results as JUnit XML.")]
Orders = Annotated[str, Option("--order", metavar="FILE", help="An order from a job; it may be tightened only.")]
Cause = Annotated[str, Option("--cause", metavar="TEXT", help="For a fix: what was wrong.")]


def contract_flags(arguments: dict[str, Any]) -> Flags:
    """Those of a command's arguments that are flags of the contract, and were given."""
    given = {name: value for name, value in arguments.items() if name in Flags.model_fields and value is not None}
    return Flags.model_validate(given)


def ids_and_reason(text: str, flag: str) -> tuple[list[str], str]:
    """Reads 'ID,ID: why'."""
    ids, _, why = text.partition(":")
    if not why.strip() or not id_list([ids]):
        raise refusal("usage", "needs an id and a reason", f"Write {flag} 'ID: why'", ids, status=2)
    return id_list([ids]), why.strip()


def acceptances(texts: Texts) -> list[Acceptance]:
    return [Acceptance(*ids_and_reason(text, "--accept")) for text in texts or []]
