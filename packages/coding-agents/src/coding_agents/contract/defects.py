"""What keeps drafted terms from being a contract."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from coding_agents.contract.load import Draft
from coding_agents.contract.merge import History, merge
from coding_agents.task.rules import GapDetails
from coding_agents.task.sources import Flags, id_list
from coding_agents.task.terms import Terms
from control_plane_schema.documents.rules import contract_loosened
from control_plane_schema.documents.scope import Scope, normalise, plain
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.secrets.known import known_secrets

# Limit: Criteria in a task.
# Limit: Checks in a task.
# Limit: Entries in a task's scope.
# Limit: Forbidden paths in a task.
# Limit: Review concerns in a task.
LIMITS = {"criteria": 2000, "checks": 200, "scope": 5000, "forbid": 5000, "concerns": 32}


class BadEntry(GapDetails):
    code = "out-of-scope"
    fault: str


class NoCriteria(GapDetails):
    """`verb` is the one to run again, here and below."""

    code = "no-criteria"
    verb: str
    has_brief: bool


class NoScope(GapDetails):
    code = "no-scope"
    verb: str


class NoChecks(GapDetails):
    code = "no-checks"
    verb: str
    likely: list[str]


class StartsAgent(GapDetails):
    code = "worker-launch"
    verb: str
    id: str
    agent: str


class HoldsSecret(GapDetails):
    """`instead` is the command with a variable in place of each secret."""

    code = "secret-in-check"
    verb: str
    id: str
    instead: str


class TooMany(GapDetails):
    code = "too-large"
    field: str
    limit: int


class NoSuchCheck(GapDetails):
    code = "unknown-id"
    id: str
    known: list[str]


class OrderLoosened(GapDetails):
    code = "order-loosened"
    branch: str
    loosening: str


class TasksOverlap(GapDetails):
    code = "scope-overlap"
    other: str
    shared: list[str]


def defects(
    root: Path, draft: Draft, verb: str, typed: Flags, others: Mapping[str, Terms], likely_checks: list[str]
) -> list[GapDetails]:
    """`typed` are this call's own flags, and `others` the terms of the other open tasks, by id."""
    terms = draft.terms
    return [
        *_bad_entries(root, terms),
        *_missing_parts(root, draft, verb, likely_checks),
        *_agents(terms, verb),
        *_secrets(root, terms, verb),
        *_over_limits(terms),
        *_unknown_checks(terms, typed),
        *_against_order(root, draft),
        *overlaps(terms, others),
    ]


def _bad_entries(root: Path, terms: Terms) -> Iterator[GapDetails]:
    try:
        for entry in terms.scope + terms.forbid:
            normalise(plain(entry), str(root))
    except ValueError as error:
        yield BadEntry(str(error))


def _missing_parts(root: Path, draft: Draft, verb: str, likely_checks: list[str]) -> Iterator[GapDetails]:
    terms = draft.terms
    if not terms.criteria:
        yield NoCriteria(verb, has_brief=draft.brief is not None)
    if not terms.scope and not terms.is_audit:
        yield NoScope(verb)
    names_a_folder = not terms.is_audit and any(os.path.isdir(root / entry) for entry in terms.scope)
    if not terms.checks and (terms.needs_a_check or names_a_folder):
        yield NoChecks(verb, likely_checks)


def _agents(terms: Terms, verb: str) -> Iterator[GapDetails]:
    for check in terms.checks:
        agent = launched_agent(check.command)
        if agent:
            yield StartsAgent(verb, check.id, agent)


def _secrets(root: Path, terms: Terms, verb: str) -> Iterator[GapDetails]:
    for check in terms.checks:
        instead = known_secrets(root).with_variables(check.command)
        if instead != check.command:
            yield HoldsSecret(verb, check.id, instead)


def _over_limits(terms: Terms) -> Iterator[GapDetails]:
    for field, limit in LIMITS.items():
        if len(getattr(terms, field)) > limit:
            yield TooMany(field, limit)


def _unknown_checks(terms: Terms, typed: Flags) -> Iterator[GapDetails]:
    by_check = [*(typed.depends or []), *(typed.junit or [])]
    named = id_list(typed.parallel) + [text.partition("=")[0].strip() for text in by_check]
    known = [check.id for check in terms.checks]
    for id in named:
        if id not in known and id != "all":
            yield NoSuchCheck(id, known)


def _against_order(root: Path, draft: Draft) -> Iterator[GapDetails]:
    order, terms = draft.sources.order, draft.terms
    if order is None:
        return
    as_ordered = merge(
        root, draft.brief, draft.sources.model_copy(update={"flags": Flags(), "project": None}), History()
    )
    if not draft.brief and not order.contract.criteria and terms.goal == as_ordered.goal:
        as_ordered.criteria = []  # Criteria of one's own spell the goal out; they drop nothing.
    for loosening in contract_loosened(as_ordered, terms):
        yield OrderLoosened(order.branch, loosening)
    if terms.is_audit:
        yield OrderLoosened(order.branch, "made it an audit")


def overlaps(terms: Terms, others: Mapping[str, Terms]) -> Iterator[GapDetails]:
    for id, theirs in others.items():
        if terms.is_audit or theirs.is_audit:
            continue
        nobodys = Scope(terms.forbid + theirs.forbid + terms.generated + theirs.generated)
        shared = Scope(nobodys.uncovered(terms.scope)).overlap(nobodys.uncovered(sorted(theirs.scope)))
        if shared:
            yield TasksOverlap(id, shared)
