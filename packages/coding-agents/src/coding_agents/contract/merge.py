"""Composes the terms from a brief, an order and flags, in rising order of say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from coding_agents.call import command
from coding_agents.task.parts import Sources
from coding_agents.task.roles import CONCERNS
from coding_agents.task.terms import REQUIREMENTS, Terms
from control_plane_schema.console.boundary import id_list
from control_plane_schema.documents.contract import Check, Contract, Item
from control_plane_schema.documents.reply import Gap, Refusal, refusal
from control_plane_schema.documents.scope import normalise
from control_plane_schema.documents.text import one_line
from control_plane_schema.run.agent_commands import launched_agent

if TYPE_CHECKING:
    from coding_agents.briefs.reader import Brief

LIMITS = {"criteria": 2000, "checks": 200, "scope": 5000, "forbid": 5000, "concerns": 32}
_OWN_ID = re.compile(r"(AC-?\d+)\s*:\s*(.+)", re.DOTALL)
_PROSE_FIELDS = ("requirements", "non_goals", "questions", "permissions", "stop_conditions", "commit_policy", "commits")


@dataclass
class Numbering:
    """Ids are never renumbered: a text keeps the id that it had, and no id is given twice."""

    issued: list[Item]
    criteria: list[Item] = field(default_factory=list)  # As they stood, in order.

    def reworded(self, criteria: list[tuple[str | None, str]]) -> list[tuple[str | None, str]]:
        """A criterion that was edited in its place keeps its id."""
        if len(criteria) != len(self.criteria):
            return criteria
        texts, known = {text for _, text in criteria}, {item.text for item in self.issued}
        ids = {id for id, _ in criteria}
        return [
            (old.id if not id and text not in known and old.text not in texts and old.id not in ids else id, text)
            for (id, text), old in zip(criteria, self.criteria, strict=True)
        ]

    def assign(self, prefix: str, entries: Iterable[tuple[str | None, str]], taken: Iterable[str] = ()) -> list[Item]:
        entries = list(entries)
        used = {REQUIREMENTS, *taken}
        own = {id for id, _ in entries if id} - used
        reserved = own | used | {item.id for item in self.issued}
        earlier = {item.text: item.id for item in self.issued if re.fullmatch(rf"{prefix}\d+", item.id)}
        items, number = [], 1
        for id, text in entries:
            if not id or id in used:
                id = earlier.get(text)
                if id is None or id in used or id in own:
                    while f"{prefix}{number}" in reserved:
                        number += 1
                    id = f"{prefix}{number}"
            used.add(id)
            reserved.add(id)
            items.append(Item(id=id, text=text))
        return items


def compose(root: str, brief: "Brief | None", sources: Sources, decided: list[Item], numbering: Numbering) -> Terms:
    order, flags = sources.order.contract if sources.order else Contract(), sources.flags
    terms = Terms.model_validate({name: getattr(brief, name) for name in _PROSE_FIELDS} if brief else {})
    goals = [goal for goal in (order.goal, brief.goal if brief else "") if goal]
    terms.goal = one_line(flags.get("goal") or "; ".join(dict.fromkeys(goals)))
    terms.constraints = order.constraints
    if sources.order:
        terms.commits, terms.timeout = order.commits and (terms.commits or not terms.commit_policy), order.timeout

    scope = flags.get("scope", order.scope or (brief.scope if brief else [])) + flags.get("scope_add", [])
    terms.scope = paths(scope, root, refuse=False)
    terms.forbid = paths(flags.get("forbid", order.forbid + (brief.forbid if brief else [])), root, refuse=False)

    criteria = [(item.id, item.text) for item in order.criteria] + (brief.criteria if brief else [])
    if "criterion" in flags:
        criteria = [_with_own_id(text) for text in flags["criterion"] if text.strip()]
    if not criteria and not brief and terms.goal:
        criteria = [(None, terms.goal)]
    terms.criteria = numbering.assign("AC", numbering.reworded(criteria))
    terms.goal = terms.goal or (terms.criteria[0].text if terms.criteria else "")

    written = [(item.id, item.text) for item in order.decisions] + (brief.decisions if brief else [])
    known = {plain(item.text) for item in decided}
    unknown = {plain(text): (id, text) for id, text in written if plain(text) not in known}
    decisions = decided + numbering.assign("D", unknown.values(), [item.id for item in decided + terms.criteria])
    decisions.sort(key=lambda item: (len(item.id), item.id))
    terms.decisions = [item for item in decisions if item.id not in flags.get("drop", [])]

    commands = flags.get("check", [check.command for check in order.checks] + (brief.checks if brief else []))
    terms.checks = _checks(
        numbering.assign(
            "C", [(None, c) for c in dict.fromkeys(map(str.strip, commands)) if c], [item.id for item in terms.criteria]
        ),
        order,
        flags,
        root,
    )
    terms.concerns = _concerns(flags.get("concern", []))
    for name in ("kind", "solo", "commits", "rounds", "timeout"):
        setattr(terms, name, flags.get(name, getattr(terms, name)))
    return terms


def defects(root: str, terms: Terms, verb: str, brief: "Brief | None", suggested: list[str]) -> list[Gap]:
    """What keeps these terms from being a contract."""
    again, gaps = f"Run `{command(verb)}` again with", []
    try:
        paths(terms.scope + terms.forbid, root)
    except Refusal as refused:
        gaps.extend(refused.gaps)
    if not terms.criteria:
        headings = f"; its headings: {'; '.join(brief.headings[:30])}" if brief and brief.headings else ""
        message = f"The brief has no acceptance criteria{headings}" if brief else "Give a brief or a goal"
        fix = f"{again} a BRIEF or --goal TEXT"
        if brief:
            fix = f"{again} --criteria-from HEADING or --criterion TEXT; or fill the brief in with the user"
        gaps.append(Gap(code="no-criteria", message=message, fix=fix))
    if not terms.scope and terms.kind != "audit":
        fix = f"{again} --scope PATH for each file or folder (. is everything)"
        gaps.append(Gap(code="no-scope", message="No files are in scope", fix=fix))
    if not terms.checks and terms.kind != "audit":
        likely = f"; likely: {'; '.join(suggested)}" if suggested else ""
        gaps.append(Gap(code="no-checks", message=f"No validation command{likely}", fix=f"{again} --check COMMAND"))
    for check in terms.checks:
        if agent := launched_agent(check.command):
            fix = f"{again} a --check that starts no agent"
            gaps.append(Gap(code="worker-launch", subject=check.id, message=f"would start {agent}", fix=fix))
    for name, limit in LIMITS.items():
        if len(getattr(terms, name)) > limit:
            gaps.append(Gap(code="too-large", subject=name, message=f"more than {limit:,}", fix="Split the task"))
    return gaps


def paths(entries: Iterable[str], root: str, refuse: bool = True) -> list[str]:
    """Without `refuse`, a bad entry stays as typed, to be refused together with the other defects."""
    found = []
    for entry in filter(None, entries):
        try:
            found += normalise(entry, root)
        except ValueError as error:
            if refuse:
                raise refusal("out-of-scope", str(error), "Give paths from the repository's root") from None
            found.append(entry)
    return list(dict.fromkeys(found))


def plain(text: str) -> str:
    """The same decision, however Markdown dressed it."""
    return re.sub(r"[\s`*_\\]+", "", text).rstrip(".").casefold()


def _with_own_id(text: str) -> tuple[str | None, str]:
    found = _OWN_ID.fullmatch(text.strip())
    return (found[1], one_line(found[2])) if found else (None, one_line(text))


def _checks(numbered: list[Item], order: Contract, flags: dict[str, Any], root: str) -> list[Check]:
    ordered = {check.command: check for check in order.checks}
    depends = {
        id.strip(): listed.split(",") for id, _, listed in (text.partition("=") for text in flags.get("depends", []))
    }
    parallel = id_list(flags.get("parallel", []))
    checks = []
    for item in numbered:
        check = ordered.get(item.text, Check(id="", command=item.text)).model_copy(update={"id": item.id})
        check.paths = paths(depends.get(item.id, check.paths), root)
        check.parallel |= item.id in parallel or "all" in parallel
        checks.append(check)
    return checks


def _concerns(names: list[str]) -> list[str]:
    spelt = [re.sub(r"[^\w-]+", "-", word.strip().lower()).strip("-") for name in names for word in name.split(",")]
    return list(dict.fromkeys(concern for name in spelt if name for concern in (CONCERNS if name == "all" else [name])))
