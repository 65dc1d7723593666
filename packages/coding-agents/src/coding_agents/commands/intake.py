import os
import shlex
from typing import Annotated

from typer import Argument, Option

from coding_agents.commands import options as flag
from coding_agents.commands.defects import refuse_defects
from coding_agents.commands.lookup import carryover_journal, refuse_workers
from coding_agents.contract.brief import freeze, outline_lines
from coding_agents.contract.carryover import draft_with_decisions
from coding_agents.contract.load import Draft, refuse_other_brief, with_brief, with_order
from coding_agents.contract.opening import Opening, Start, baseline_commit, prepare_opening
from coding_agents.contract.project_file import read_project
from coding_agents.contract.project_terms import overruled_flags
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.history.branches import tasks_here
from coding_agents.messages import lines, outline
from coding_agents.messages.steps import reply_with_step
from coding_agents.task import diffs
from coding_agents.task.carryover import Carryover, PassedOn
from coding_agents.task.facts import Facts
from coding_agents.task.sources import Sources
from coding_agents.task.state import Task
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals
from control_plane_schema.console.options import users_paths
from control_plane_schema.documents.contract import Item
from control_plane_schema.documents.hidden import Hidden, Snapshot
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.journal.journal import Journal


def intake(
    call: Call,
    brief: Annotated[str, Argument(help="A Markdown brief or plan; - reads standard input.", show_default=False)] = "",
    goal: flag.Goal = None,
    criterion: flag.Criteria = None,
    scope: flag.Scopes = None,
    forbid: flag.Forbids = None,
    check: flag.Checks = None,
    timeout: flag.Timeout = None,
    kind: flag.Kinds = None,
    solo: flag.Solo = None,
    commits: flag.Commits = None,
    concern: flag.Concerns = None,
    rounds: flag.Rounds = None,
    proof: flag.Proof = None,
    criteria_from: flag.CriteriaFrom = None,
    set_aside: flag.SetAside = None,
    depends: flag.Depends = None,
    parallel: flag.Parallel = None,
    junit: flag.JUnit = None,
    order: flag.Orders = "",
    id: Annotated[str, Option("--id", metavar="ID", help="A name for the task; T1, T2… by default.")] = "",
    base: Annotated[str, Option(metavar="REF", help="Take in all that this branch changed since it left REF.")] = "",
    theirs: shared.Theirs = None,
    milestone: Annotated[
        str, Option(metavar="ID|next", help="Take one milestone of a plan, or a heading or lines.")
    ] = "",
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the contract.")] = False,
) -> Reply:
    """Freeze the contract and the baseline, and open a task.

    A flag replaces that field of the brief, and stays through amendments until it is replaced. Criteria keep the
    brief's ids, or become AC1, AC2 and so on. Ids are never renumbered. `--json` adds `outline`, which
    gives the `heading`, `first` and `last` line, and `use` of each part of the brief.

    `--junit` takes files, folders or globs, with commas between, and is not needed if the command names the file,
    or for `junit.xml` and Maven's and Gradle's usual folders. Only files that the run itself wrote are read. If it
    wrote none, or a malformed one, that is `no-tests`: so tell a build tool to run tests that it thinks are up to
    date, as in `gradle cleanTest test`.
    """
    typed = flag.contract_flags(locals())
    has_subject = goal or criterion or brief or order
    if kind == "audit" and not has_subject and (base or concern):
        typed.goal = f"Review the changes since {base}" if base else "Review the code"
    sources = _sources(call, Sources(flags=typed, milestone=milestone), brief, order)
    sources.project = read_project(call.root, baseline_commit(call, base))
    if dry_run:
        return _answer_open_order(call, sources) or _show_contract(call, sources)
    if kind == "audit":
        _refuse_read_only(call)
    with call.store.lock():
        start = Start(base, users_paths(theirs, call.root))
        return _answer_open_order(call, sources) or _open(call, sources, id, start)


def _sources(call: Call, sources: Sources, brief: str, order: str) -> Sources:
    if order:
        sources = with_order(call, sources, order)
    if sources.order and sources.order.brief:
        refuse_other_brief(call, sources.order, brief)
    elif brief:
        sources = with_brief(call, sources, brief)
    elif sources.milestone:
        raise refusal("usage", "needs a plan", "Name the plan's file", "--milestone", status=2)
    return sources


def _refuse_read_only(call: Call) -> None:
    if not os.access(call.root, os.W_OK):
        fix = (
            "Ask the user for workspace-write at the repository's root: an audit writes only its own record, and "
            "fails if a file changes. Or review without this tool, and say that nothing was measured or recorded"
        )
        raise refusal("read-only", "an audit cannot keep its record here", fix, status=3)


def _answer_open_order(call: Call, sources: Sources) -> Reply | None:
    """A branch has one task, also when it is ordered anew. None if the order has no open task, or there is no order."""
    if not sources.order or not sources.order_file:
        return None
    others = open_journals(call, Task)
    refuse_workers(call, *others)
    for other in others:
        if other.state.sources.order_file == sources.order_file:
            line = f"{other.id} is already open for this order"
            return reply_with_step(call, other, gather_facts(call, other), line, contract=other.state.terms)
        if sources.order.is_for_same_branch(other.state.sources.order):
            order = shlex.quote(call.printed(call.root / sources.order_file.path))
            fix = call.command(f"amend --order {order} --why 'Ordered again' --task {other.id}")
            raise refusal("superseded", "is open for an earlier order of this branch", fix, other.id)
    return None


def _show_contract(call: Call, sources: Sources) -> Reply:
    refuse_workers(call, *open_journals(call, Task))
    draft, _ = draft_with_decisions(call, sources, carryover_journal(call).state)
    refuse_defects(call, draft, "intake", sources.flags, others=[])
    terms = draft.terms
    told = [f"Goal: {terms.goal}", *lines.scope("Scope", terms.scope, terms.forbid)]
    told += terms.binding_lines() + lines.checks(terms) + draft.notes + outline_lines(draft.outline)
    data = {"contract": terms, "outline": draft.outline}
    return Reply(lines=told, next="the same command without --dry-run", data=data)


def _open(call: Call, sources: Sources, wanted_id: str, start: Start) -> Reply:
    others, carryover = tasks_here(call), carryover_journal(call)
    refuse_workers(call, *others)
    draft, decided = draft_with_decisions(call, sources, carryover.state)
    refuse_defects(call, draft, "intake", sources.flags, others)

    journal = call.store.journal(call.store.new_id("T", wanted_id), Task)
    opening = prepare_opening(call, draft, decided, start, others, carryover.state)
    journal.append(opening.record, call.caller)
    freeze(journal.folder, draft.terms.brief, draft.text)
    _take_from_carryover(call, carryover, journal.id, opening)
    call.store.set_latest(journal.id)

    facts = gather_facts(call, journal, Snapshot.including(opening.tree, Hidden()))
    return reply_with_step(
        call, journal, facts, *_opening_lines(journal, draft, facts), contract=draft.terms, outline=draft.outline
    )


def _take_from_carryover(call: Call, carryover: Journal[Carryover], task_id: str, opening: Opening) -> None:
    waiting = carryover.state
    if waiting.decisions or waiting.unfinished or waiting.notices or waiting.leftovers != opening.still_left:
        passed = PassedOn(task=task_id, scope=opening.record.terms.scope, still_left=opening.still_left)
        carryover.append(passed, call.caller)


def _opening_lines(journal: Journal[Task], draft: Draft, facts: Facts) -> list[str]:
    task, terms = journal.state, draft.terms
    told = [f"{journal.id} open"]
    if draft.notes:
        first_note, *other_notes = draft.notes
        told = [f"{journal.id} open: {first_note}", *other_notes]
    if len(terms.criteria) > 1 and not terms.solo:  # For `assign --covers`.
        told.append(f"Ids, in order: {some([item.id for item in terms.criteria], 12)}")
    if draft.brief or draft.sources.project:  # What was typed as flags is not said back.
        told += lines.scope("Scope", terms.scope, terms.forbid)
        told += lines.checks(terms)
        told += outline.at_intake(terms.brief)
    earlier = diffs.edited_before_intake(task, facts)
    if earlier:
        way_out = "If not, `amend --theirs PATH --why TEXT`"
        told.append(f"Already edited, and now part of this task: {lines.files(earlier)}. {way_out}")
    told += lines.items(_decisions_from_elsewhere(task))
    told += lines.background(task)
    told += overruled_flags(draft.sources)
    for question in terms.questions[:5]:
        told.append(f"Open question: {clip(question, 200)}")
    for notice in lines.caveats(task)[:10]:
        told.append(clip(notice, 300))
    return told


def _decisions_from_elsewhere(task: Task) -> list[Item]:
    """Those that the caller may not have seen: the project's, and those of earlier milestones."""
    ids = set(task.terms.project_decisions)
    if task.sources.milestone:
        ids.update(task.decided)
    return [item for item in task.terms.decisions if item.id in ids]
