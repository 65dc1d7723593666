from typing import Annotated, Any

from typer import Option

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.contract.baseline import inherit, strays_of
from coding_agents.contract.load import draft, refuse_defects, tell_neighbours, with_order, written_by
from coding_agents.contract.loosening import terms_loosened
from coding_agents.contract.merge import Numbering, paths
from coding_agents.messages import lines as describing
from coding_agents.task.parts import Sources
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from coding_agents.work import Work
from control_plane_schema.console.options import id_list, stated
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, some
from control_plane_schema.documents.tree import Tree
from control_plane_schema.tree.outside import adopt_commits, adopt_edits


def amend(
    call: Call,
    why: flag.Why,
    goal: flag.Goal = None,
    criterion: flag.Criteria = None,
    scope: flag.Scopes = None,
    scope_add: Annotated[flag.Texts, Option(metavar="PATH", help="Widen the scope by this.")] = None,
    forbid: flag.Forbids = None,
    check: flag.Checks = None,
    timeout: flag.Timeout = None,
    kind: flag.Kinds = None,
    solo: flag.Solo = None,
    commits: flag.Commits = None,
    concern: flag.Concerns = None,
    rounds: flag.Rounds = None,
    criteria_from: flag.CriteriaFrom = None,
    depends: flag.Depends = None,
    parallel: flag.Parallel = None,
    order: flag.Orders = "",
    brief: Annotated[str, Option(metavar="PATH", help="Where the brief is now.")] = "",
    drop: Annotated[flag.Texts, Option(metavar="IDS", help="Withdraw a decision.")] = None,
    theirs: Annotated[flag.Texts, Option(metavar="PATH", help="Leave the user's own edit out of the task.")] = None,
    rebase: Annotated[bool, Option("--rebase", help="Adopt commits that came from outside.")] = False,
) -> Reply:
    """Read the brief again, apply the flags, and start a new epoch."""
    given = flag.contract_flags(locals())
    why = stated(why, "--why")
    with call.writing() as journal:
        call.refuse_workers(journal)
        call.refuse_to_guess(journal)
        work, task = Work(call, journal), journal.state
        old, others = task.terms, [each for each in call.open_tasks() if each.id != journal.id]
        sources = _with_flags(task, given, scope_add or [], id_list(drop))
        if order:
            sources = with_order(call, sources, order)
        moved_brief = [sources.brief.path] if brief and sources.brief else []
        if brief:
            sources.brief = Source(path=call.shown(call.locate(brief)), digest="")
        issued = task.retired + old.criteria + old.decisions + [Item(id=c.id, text=c.command) for c in old.checks]
        drafted = draft(call, sources, task.decided_items(), Numbering(issued, old.criteria))
        refuse_defects(call, drafted, "amend", given, others)
        terms, their_paths = drafted.terms, paths(theirs or [], str(call.root)) + moved_brief
        baseline, adopted = _move_baseline(work, terms, their_paths, rebase)
        if terms.scope != old.scope:
            baseline = inherit(call, baseline, strays_of(call, others, terms))
        loosened = [*terms_loosened(old, terms), *adopted]
        claimed = Scope(written_by(terms) + terms.forbid)
        work.contents.keep(
            path for path in baseline.files if terms.writable().covers(path) and path not in work.changes
        )
        work.record(
            "amend",
            why=why,
            terms=terms,
            sources=drafted.sources,
            baseline=baseline,
            notices=[f"Amended ({why}): {'; '.join(loosened)}"] if loosened else [],
            # The user may go on editing a file that the task has no claim on.
            theirs=[path for path in their_paths if not claimed.overlap([path])],
            neighbours=[],
        )
        tell_neighbours(call, terms, others)
    known = set(_lines(old))
    new = [line for line in _lines(terms) if line not in known]
    lines = [f"{journal.id} epoch {task.epoch}", *(clip(line, 300) for line in (loosened + new)[:20])]
    return work.reply(*lines, contract=terms)


def _with_flags(task: Task, given: dict[str, Any], scope_add: list[str], drop: list[str]) -> Sources:
    """Flags stay until they are replaced."""
    decisions = [item.id for item in task.terms.decisions]
    if unknown := [id for id in drop if id not in decisions]:
        fix = f"--drop takes a decision ({some(decisions) or 'there is none'}); for a criterion, edit the brief"
        raise refusal("unknown-id", "no such decision", fix, some(unknown))
    flags = task.sources.flags | given
    flags["scope_add"] = ([] if "scope" in given else flags.get("scope_add", [])) + scope_add
    flags["drop"] = flags.get("drop", []) + drop
    return task.sources.model_copy(update={"flags": flags})


def _move_baseline(work: Work, terms: Terms, theirs: list[str], rebase: bool) -> tuple[Tree, list[str]]:
    baseline, notes = work.baseline, []
    if rebase and work.tree.has_commits_since(baseline):
        baseline, own = adopt_commits(work.call.root, baseline, work.tree, terms.writable().covers)
        notes.append(
            f"adopted commits from outside, which changed {describing.files(baseline.since(work.baseline), 20)}"
        )
        if own:
            against = "" if terms.commits else " against the policy"
            notes.append(f"committed here{against}, and still the task's: {describing.files(own, 20)}")
    if theirs:
        before, baseline = baseline, adopt_edits(baseline, work.tree, theirs)
        notes.append(f"left out as the user's own: {describing.files(baseline.since(before) or theirs, 20)}")
    return baseline, notes


def _lines(terms: Terms) -> list[str]:
    return describing.items(terms.criteria + terms.decisions) + describing.checks(terms)
