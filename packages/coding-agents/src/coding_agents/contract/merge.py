"""Merges a brief, an order, the project file and flags into a task's terms. A flag overrides the first two."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from coding_agents.briefs.brief import Brief
from coding_agents.contract.numbering import Unnumbered, keep_ids_of_reworded, number
from coding_agents.contract.project_terms import fixed_checks, proof_seconds, with_project_checks
from coding_agents.task.project import Project
from coding_agents.task.roles import CONCERNS
from coding_agents.task.sources import CheckChange, Flags, Sources, id_list
from coding_agents.task.terms import Terms
from control_plane_schema.console.options import scope_entries
from control_plane_schema.documents.contract import Check, Contract, Item
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.text import tidy
from control_plane_schema.tree.names import as_forbidden

T = TypeVar("T")
_OWN_ID = re.compile(r"(AC-?\d+)\s*:\s*(.+)", re.DOTALL)


class History(NamedTuple):
    """What a merge must keep: the decisions that came by `decide`, every item ever issued, and the last criteria."""

    decided: Sequence[Item] = ()
    issued: Sequence[Item] = ()
    criteria: Sequence[Item] = ()


def merge(root: Path, brief: Brief | None, sources: Sources, history: History) -> Terms:
    flags, written = sources.flags, brief or Brief()
    order = sources.order.contract if sources.order else Contract()
    project = sources.project or Project()
    usual_scope = [] if flags.kind == "audit" else project.scope
    terms = Terms(
        goal=_goal(flags, order, written),
        scope=_paths(_given(flags.scope, order.scope or written.scope or usual_scope) + flags.scope_add, root),
        forbid=as_forbidden(root, _paths(_given(flags.forbid, order.forbid + written.forbid) + project.forbid, root)),
        generated=[] if sources.order else project.generated,  # An order's scope is never widened.
        formatters=project.format,
        proof=proof_seconds(flags, project),
        constraints=order.constraints,
        requirements=written.requirements,
        non_goals=written.non_goals,
        questions=written.questions,
        permissions=written.permissions,
        stop_conditions=written.stop_conditions,
        commit_policy=written.commit_policy,
        commits=project.commits is not False and _given(flags.commits, _allows_commits(sources, written)),
        timeout=_given(flags.timeout, order.timeout),
        concerns=_concerns(flags.concern or []),
    )
    terms.kind = flags.kind or terms.kind
    terms.solo = _given(flags.solo, terms.solo)
    terms.rounds = _given(flags.rounds, terms.rounds)

    criteria = _criteria(flags, order, written)
    if not criteria and not brief and terms.goal:
        criteria = [("", terms.goal)]
    terms.criteria = number("AC", keep_ids_of_reworded(criteria, history.criteria, history.issued), history.issued)
    if not terms.goal and terms.criteria:
        terms.goal = terms.criteria[0].text

    criterion_ids = [item.id for item in terms.criteria]
    decisions = _decisions(order, written, project, history, criterion_ids)
    terms.decisions = [item for item in decisions if item.id not in flags.drop]
    terms.project_decisions = _project_decisions(terms.decisions, project, history)
    commands = _commands(flags, order, written, project)
    terms.checks = _checks(number("C", commands, history.issued, criterion_ids), flags, order, root)
    for check in terms.checks:
        if check.command in fixed_checks(sources):
            check.paths = []
    return terms


def decision_key(text: str) -> str:
    """The same for one decision, however Markdown dressed it."""
    return re.sub(r"[\s`*_\\]+", "", text).rstrip(".").casefold()


def _given(flag: T | None, otherwise: T) -> T:
    return otherwise if flag is None else flag


def _goal(flags: Flags, order: Contract, brief: Brief) -> str:
    written = dict.fromkeys(filter(None, [order.goal, brief.goal]))
    return tidy(flags.goal or "; ".join(written))


def _allows_commits(sources: Sources, brief: Brief) -> bool:
    if sources.order is None:
        is_usual = bool(sources.project and sources.project.commits)
        return brief.commits if brief.commit_policy else brief.commits or is_usual
    brief_objects = bool(brief.commit_policy) and not brief.commits
    return sources.order.contract.commits and not brief_objects


def _paths(typed: list[str], root: Path) -> list[str]:
    """A bad entry stays as it was typed, to be refused together with the terms' other defects."""
    entries = []
    for entry in typed:
        try:
            entries += scope_entries([entry], root)
        except Refusal:
            entries.append(entry)
    return list(dict.fromkeys(entries))


def _criteria(flags: Flags, order: Contract, brief: Brief) -> list[Unnumbered]:
    if flags.criterion is None:
        return [(item.id, item.text) for item in order.criteria] + brief.criteria
    criteria: list[Unnumbered] = []
    for text in filter(str.strip, flags.criterion):
        with_id = _OWN_ID.fullmatch(text.strip())
        if with_id:
            criteria.append((with_id[1], tidy(with_id[2])))
        else:
            criteria.append(("", tidy(text)))
    return criteria


def _decisions(
    order: Contract, brief: Brief, project: Project, history: History, criterion_ids: list[str]
) -> list[Item]:
    """Those that came by `decide`, and those that the order, the brief or the project adds."""
    written: list[Unnumbered] = [(item.id, item.text) for item in order.decisions]
    added = {decision_key(text): (id, text) for id, text in written + brief.decisions}
    for text in project.decisions:
        added.setdefault(decision_key(text), ("", text))
    for item in history.decided:
        added.pop(decision_key(item.text), None)
    taken = [item.id for item in history.decided] + criterion_ids
    decisions = [*history.decided, *number("D", list(added.values()), history.issued, taken)]
    return sorted(decisions, key=lambda item: (len(item.id), item.id))


def _project_decisions(decisions: list[Item], project: Project, history: History) -> list[str]:
    return [item.id for item in decisions if item.text in project.decisions and item not in history.decided]


def _commands(flags: Flags, order: Contract, brief: Brief, project: Project) -> list[Unnumbered]:
    typed = _given(flags.check, [check.command for check in order.checks] + brief.checks)
    commands = with_project_checks(list(dict.fromkeys(command.strip() for command in typed)), project)
    for change in flags.check_changes:
        commands = _changed(commands, change)
    return [("", command) for command in dict.fromkeys(commands) if command]


def _changed(commands: list[str], change: CheckChange) -> list[str]:
    if change.dropped and change.dropped in commands:
        return [change.added if command == change.dropped else command for command in commands]
    return [*commands, change.added]


def _checks(numbered: list[Item], flags: Flags, order: Contract, root: Path) -> list[Check]:
    ordered = {check.command: check for check in order.checks}
    depends, junit = _paths_by_check(flags.depends), _paths_by_check(flags.junit)
    parallel = id_list(flags.parallel)
    checks = []
    for item in numbered:
        as_ordered = ordered.get(item.text, Check(id=item.id, command=item.text))
        check = Check(
            id=item.id,
            command=item.text,
            paths=scope_entries(depends.get(item.id, as_ordered.paths), root),
            parallel=as_ordered.parallel or item.id in parallel or "all" in parallel,
            junit=[path.strip().removeprefix(f"{root}/") for path in junit.get(item.id, as_ordered.junit) if path],
        )
        checks.append(check)
    return checks


def _paths_by_check(typed: list[str] | None) -> dict[str, list[str]]:
    """Reads values such as `C1=src,tests`."""
    by_check: dict[str, list[str]] = {}
    for text in typed or []:
        id, _, paths = text.partition("=")
        by_check.setdefault(id.strip(), []).extend(paths.split(","))
    return by_check


def _concerns(typed: list[str]) -> list[str]:
    concerns: list[str] = []
    for word in ",".join(typed).split(","):
        name = re.sub(r"[^\w-]+", "-", word.strip().lower()).strip("-")
        if name == "all":
            concerns += CONCERNS
        elif name:
            concerns.append(name)
    return list(dict.fromkeys(concerns))
