import re
from typing import Annotated, Literal

from typer import Argument, Option

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.contract.merge import paths
from coding_agents.task.next_step import Spawn, waits_for
from coding_agents.task.parts import Assignment
from coding_agents.task.reviewing import is_review
from coding_agents.task.state import Task
from coding_agents.work import Work
from control_plane_schema.console.options import id_list, stated
from control_plane_schema.documents.reply import Gap, Refusal, Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import seconds_in, some

ASSIGNMENT_LIMIT = 10_000


def assign(
    call: Call,
    name: Annotated[str, Argument(help="A short name.")],
    goal: Annotated[str, Option(metavar="TEXT", help="What this worker is to do.")],
    scope: Annotated[
        flag.Texts, Option(metavar="PATH", help="What it may change; the task's scope by default.")
    ] = None,
    covers: Annotated[flag.Texts, Option(metavar="IDS", help="Its criteria; all by default.")] = None,
    after: Annotated[flag.Texts, Option(metavar="NAME", help="An assignment that must be in first.")] = None,
    due: Annotated[str, Option(metavar="30m", help="When, from its take, it counts as overdue.")] = "",
    role: Annotated[Literal["implementer", "explorer"], Option(help="An explorer only reads.")] = "implementer",
    agent: Annotated[str, Option(metavar="ROLE", help="A Codex role of the user's to spawn it with.")] = "",
) -> Reply:
    """Make a bounded assignment for one worker."""
    try:
        seconds = seconds_in(due) if due else 0
    except ValueError as error:
        raise refusal("usage", str(error), "Run it again with such a duration", "--due", status=2) from None
    new = Assignment(
        name=name,
        role=role,
        goal=stated(goal, "--goal"),
        scope=paths(scope or [], str(call.root)),
        covers=id_list(covers),
        after=id_list(after),
        due=seconds,
        agent=agent,
    )
    with call.writing() as journal:
        call.refuse_workers(journal)
        work, task = Work(call, journal), journal.state
        if gaps := _bad_names(work, new) or _bad_scope(work, new):
            raise Refusal(*gaps)
        new.start = journal.keep(work.tree)
        work.record("assign", **new.model_dump(exclude_defaults=True))
    ready = sum(each.state == "ready" and not waits_for(task, each) for each in task.assignments.values())
    if waiting := waits_for(task, new):
        return Reply(lines=[f"{name} waits for {some(waiting)}"], next=f"assign more, or `{work.command('status')}`")
    return Reply(next=work.dispatcher.spell_assigned(Spawn(name, role, agent), promised=ready - 1))


def _bad_names(work: Work, new: Assignment) -> list[Gap]:
    task, gaps = work.task, []
    if not re.fullmatch(r"\w[\w.-]{0,47}", new.name) or is_review(new.name) or new.name in ("repair", "evidence"):
        fix = "Use up to 48 letters, digits and hyphens; `review`, `repair` and `evidence` need no assign"
        gaps.append(Gap(code="bad-name", subject=new.name, message="cannot name an assignment", fix=fix))
    elif new.name in task.assignments:
        gaps.append(
            Gap(
                code="bad-name",
                subject=new.name,
                message=f"is already {task.assignments[new.name].state}",
                fix="Choose another name",
            )
        )
    if len(task.assignments) >= ASSIGNMENT_LIMIT:
        gaps.append(Gap(code="too-large", message=f"{ASSIGNMENT_LIMIT:,} assignments", fix="Finish this task first"))
    for kind, named, known in (
        ("criterion", new.covers, [item.id for item in task.terms.judged_items()]),
        ("assignment", new.after, list(task.assignments)),
    ):
        fix = f"Name one of: {some(known)}" if known else "Leave it out"
        gaps += [
            Gap(code="unknown-id", subject=id, message=f"no such {kind}", fix=fix) for id in named if id not in known
        ]
    return gaps


def _bad_scope(work: Work, new: Assignment) -> list[Gap]:
    task = work.task
    if not new.writes:
        return []
    if task.terms.kind == "audit":
        return [
            Gap(code="out-of-scope", subject=new.name, message="an audit changes nothing", fix="Add --role explorer")
        ]
    writable = task.terms.writable()
    widen = work.command("amend --why TEXT --scope-add PATH")
    fix = f"Keep to {some(task.terms.scope)}. Ask the user: to widen it, `{widen}`"
    gaps = [
        Gap(code="out-of-scope", subject=entry, message="forbidden, or outside the task's scope", fix=fix)
        for entry in new.scope
        if not writable.covers(entry)
    ]
    own, earlier = Scope(new.scope or task.terms.scope), _predecessors(task, new)
    for other in task.assignments.values():
        if (
            other.is_open
            and other.writes
            and other.name not in earlier
            and (shared := own.overlap(other.scope or task.terms.scope))
        ):
            fix = f"Narrow --scope, or add --after {other.name}"
            gaps.append(
                Gap(code="scope-overlap", subject=other.name, message=f"may also write {some(shared)}", fix=fix)
            )
    return gaps


def _predecessors(task: Task, new: Assignment) -> set[str]:
    found: set[str] = set()
    pending = list(new.after)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += task.assignments[name].after
    return found
