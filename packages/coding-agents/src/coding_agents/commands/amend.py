from itertools import starmap, zip_longest
from typing import Annotated

from typer import Option

from coding_agents.commands import options as flag
from coding_agents.commands.defects import refuse_defects
from coding_agents.commands.lookup import catch_up, refuse_workers, writing
from coding_agents.contract.amendment import history_of, prepare_amendment
from coding_agents.contract.brief import freeze, with_pointers_followed
from coding_agents.contract.load import draft_terms, with_brief, with_order
from coding_agents.contract.project_terms import amended_project
from coding_agents.measure.brief import frozen_text
from coding_agents.measure.changes import measure_changes, with_hidden
from coding_agents.measure.facts import gather_facts
from coding_agents.measure.history.branches import bind_here, tasks_here
from coding_agents.messages import lines
from coding_agents.messages.steps import reply_with_step
from coding_agents.task.outline import STANDARD_INPUT
from coding_agents.task.sources import CheckChange, Flags, Sources, id_list
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Texts, stated, users_paths
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import clip, some
from control_plane_schema.tree.outside import Outside


def amend(
    call: Call,
    why: shared.Why,
    goal: flag.Goal = None,
    criterion: flag.Criteria = None,
    scope: flag.Scopes = None,
    scope_add: Annotated[Texts, Option(metavar="PATH", help="Widen the scope by this.")] = None,
    forbid: flag.Forbids = None,
    check: flag.Checks = None,
    check_add: Annotated[Texts, Option(metavar="COMMAND", help="Add a check, in the place of one dropped.")] = None,
    check_drop: Annotated[Texts, Option(metavar="ID", help="Drop one check, even the project's.")] = None,
    timeout: flag.Timeout = None,
    kind: flag.Kinds = None,
    solo: flag.Solo = None,
    commits: flag.Commits = None,
    concern: flag.Concerns = None,
    rounds: flag.Rounds = None,
    proof: flag.Proof = None,
    criteria_from: flag.CriteriaFrom = None,
    set_aside: flag.SetAside = None,
    milestone: Annotated[str, Option(metavar="ID", help="Where the task's milestone is now.")] = "",
    depends: flag.Depends = None,
    parallel: flag.Parallel = None,
    junit: flag.JUnit = None,
    order: flag.Orders = "",
    brief: Annotated[str, Option(metavar="PATH", help="Where the brief is now.")] = "",
    drop: Annotated[Texts, Option(metavar="IDS", help="Withdraw a decision.")] = None,
    theirs: shared.Theirs = None,
    rebase: shared.Rebase = False,
    here: Annotated[bool, Option("--here", help="Bind the task to the branch that is checked out.")] = False,
) -> Reply:
    """Change the contract: read the brief again, and apply the flags.

    It undoes only what it touches. A wider scope keeps running assignments and passes. A new or reworded criterion or
    decision reopens the review, and the workers that it binds must `take` again. Lines that were pointed at are found
    again after they move; where that is unsure, it asks you to point again.

    After `--theirs` or `--rebase` the checks run again, and the review stands unless the task's own diff changed.
    `--theirs` also leaves out later edits to that path, unless it is in the scope or forbidden. With `--rebase`, a
    commit made here that touches the scope or a forbidden path stays the task's.
    """
    typed = flag.contract_flags(locals())
    typed.drop = id_list(drop)
    why = stated(why, "--why")
    with writing(call, on_any_branch=here) as journal:
        refuse_workers(call, journal)
        task, old_terms = journal.state, journal.state.terms
        others = [other for other in tasks_here(call) if other.id != journal.id]
        typed.check_changes = _check_changes(old_terms, check_drop or [], check_add or [])
        frozen = frozen_text(journal)
        sources = with_pointers_followed(call, _sources(call, task, typed, order, brief), typed, milestone, frozen)
        draft = draft_terms(call, sources, history_of(task), frozen)
        refuse_defects(call, draft, "amend", typed, others)

        outside = Outside(commits=rebase, edits=users_paths(theirs, call.root))
        if brief and task.sources.brief and task.sources.brief.path != STANDARD_INPUT:
            # The brief's old place is no longer exempt as the brief.
            outside.edits.append(task.sources.brief.path)
        now = measure_changes(call, journal)
        record, loosened = prepare_amendment(call, task, now, draft, outside, others, why)
        freeze(journal.folder, draft.terms.brief, draft.text)
        record.binding = task.binding
        if here:
            record.binding = bind_here(call, task.binding)
        journal.append(record, call.caller)
        catch_up(call, journal)
    news = [clip(line, 300) for line in (loosened + _added_lines(old_terms, draft.terms))[:20]]
    facts = gather_facts(call, journal, with_hidden(call, task, now.tree))
    return reply_with_step(call, journal, facts, f"{journal.id} amended", *news, contract=draft.terms)


def _check_changes(terms: Terms, dropped: list[str], added: list[str]) -> list[CheckChange]:
    """Pairs each dropped check with an added one. `--check-drop` takes a command, or a list of ids."""
    old_commands = []
    for typed in dropped:
        names = [typed]
        if typed.strip() not in terms.commands:
            names = id_list([stated(typed, "--check-drop")])
        for name in names:
            check, *_ = shared.chosen_checks(terms.checks, name)
            old_commands.append(check.command)
    new_commands = [stated(command, "--check-add") for command in added]
    return list(starmap(CheckChange, zip_longest(old_commands, new_commands, fillvalue="")))


def _sources(call: Call, task: Task, typed: Flags, order: str, brief: str) -> Sources:
    decisions = [item.id for item in task.terms.decisions]
    unknown = [id for id in typed.drop if id not in decisions]
    if unknown:
        fix = f"--drop takes a decision ({some(decisions) or 'there is none'}); for a criterion, edit the brief"
        raise refusal("unknown-id", "no such decision", fix, some(unknown))
    sources = task.sources.model_copy(update={"flags": task.sources.flags.amended_by(typed)})
    sources.project = amended_project(sources.project, typed)
    if order:
        sources = with_order(call, sources, order)
    if brief:
        sources = with_brief(call, sources, brief)
    return sources


def _added_lines(old: Terms, new: Terms) -> list[str]:
    def numbered_lines(terms: Terms) -> list[str]:
        return lines.items(terms.criteria + terms.decisions) + lines.checks(terms)

    known = set(numbered_lines(old))
    return [line for line in numbered_lines(new) if line not in known]
