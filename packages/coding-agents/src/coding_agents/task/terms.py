"""The contract of a coding task."""

import re
from collections.abc import Collection
from typing import Literal

from coding_agents.task.outline import BriefLines
from control_plane_schema.documents.base import digest_of
from control_plane_schema.documents.contract import Contract, Item
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import some, tidy

Kind = Literal["change", "fix", "audit"]
REQUIREMENTS = "REQ"
GENERAL_REVIEW = "review"
_PROSE_ENDINGS = (".md", ".markdown", ".rst")
_PLAIN_BAN = re.compile(r"(?i)(do not|don't|never|no) commits?\.?")


class Terms(Contract):
    kind: Kind = "change"
    requirements: list[str] = []
    non_goals: list[str] = []
    questions: list[str] = []
    permissions: list[str] = []
    stop_conditions: list[str] = []
    commit_policy: str = ""
    brief: BriefLines | None = None
    solo: bool = False
    concerns: list[str] = []
    rounds: int = 3
    generated: list[str] = []  # May change in any task.
    formatters: list[str] = []
    project_decisions: list[str] = []  # The ids of those that only the project file makes.
    proof: int | None = 0  # Its budget in seconds: None for the default, and 0 for no proof, as in format 1.

    @property
    def is_audit(self) -> bool:
        return self.kind == "audit"

    @property
    def needs_a_check(self) -> bool:
        """Not where the scope names only Markdown or reST files. A folder could come to hold anything."""
        is_only_prose = bool(self.scope) and all(entry.lower().endswith(_PROSE_ENDINGS) for entry in self.scope)
        return not self.is_audit and not is_only_prose

    @property
    def commands(self) -> list[str]:
        return [check.command for check in self.checks]

    def writable(self) -> Scope:
        return Scope([] if self.is_audit else self.scope + self.generated, self.forbid)

    def written_entries(self) -> list[str]:
        return sorted(self.writable().entries)

    def claimed_entries(self) -> list[str]:
        """Where a change counts as the task's: what it may write, and what it must not."""
        return self.written_entries() + self.forbid

    def requirement_lines(self) -> list[str]:
        return self.constraints + self.requirements + [f"Non-goal: {text}" for text in self.non_goals]

    @property
    def context_digests(self) -> list[str]:
        """Of the brief's context, if it has any."""
        return [self.brief.context_digest] if self.brief and self.brief.context else []

    def _under_requirements(self) -> list[str]:
        """All that the verdict on REQ covers."""
        if not self.brief or not self.brief.context:
            return self.requirement_lines()
        headings = dict.fromkeys(part.heading or "its top" for part in self.brief.context)
        return [*self.requirement_lines(), f"The brief's context: {some(headings, 30)}"]

    def numbered_items(self) -> list[Item]:
        """Everything that has an id of its own."""
        return self.criteria + self.decisions + [Item(id=check.id, text=check.command) for check in self.checks]

    def judged_items(self) -> list[Item]:
        """Everything that needs a verdict."""
        items = self.criteria + self.decisions
        if self._under_requirements():
            items.append(Item(id=REQUIREMENTS, text="; ".join(self._under_requirements())))
        return items

    def judged_ids(self) -> list[str]:
        return [item.id for item in self.judged_items()]

    def judged_digests(self) -> list[str]:
        """A digest of each text that a review judges. A verdict holds while none of these is new."""
        items = map(_with_id, self.criteria + self.decisions)
        return list(map(_digest, [self.goal, *items, *self.requirement_lines(), *self.context_digests]))

    def reworded_since(self, digests: list[str]) -> set[str]:
        """The ids of the criteria and decisions that a review under those digests did not see as they are now."""
        return {item.id for item in self.criteria + self.decisions if _digest(_with_id(item)) not in digests}

    def criteria_among(self, covers: Collection[str]) -> list[Item]:
        """All of them where none is named, or where a named one was dropped, since any other may stand in for it."""
        named = set(covers)
        if not named or not named <= set(self.judged_ids()):
            return self.criteria
        return [item for item in self.criteria if item.id in named]

    def binding_lines(self, covers: Collection[str] = ()) -> list[str]:
        """All that binds a worker besides its scope and the checks. Journals hold a digest of these very lines."""
        return self.criterion_lines(covers) + self.decision_lines() + self.req_lines() + self.conduct_lines()

    def criterion_lines(self, covers: Collection[str]) -> list[str]:
        lines = []
        for item in self.criteria_among(covers):
            text = "the goal" if item.text == self.goal else tidy(item.text)
            lines.append(f"{item.id} {text}")
        return lines

    def decision_lines(self) -> list[str]:
        return [f"{item.id} {tidy(item.text)}" for item in self.decisions]

    def req_lines(self) -> list[str]:
        return _labelled(REQUIREMENTS, self._under_requirements())

    def conduct_lines(self) -> list[str]:
        """What binds the way of working, and gets no verdict."""
        lines = _labelled("Permissions:", self.permissions)
        lines += _labelled("Stop if:", self.stop_conditions)
        lines += _labelled("Open question:", self.questions)
        if self.commit_policy and not self.commits and not _PLAIN_BAN.fullmatch(self.commit_policy.strip()):
            lines.append(f"Commits: {tidy(self.commit_policy)}")
        return lines

    def is_goal_only(self) -> bool:
        """The project's decisions bind, but are no reason for a review."""
        return [item.text for item in self.judged_items() if item.id not in self.project_decisions] == [self.goal]

    def required_reviews(self) -> list[str]:
        if self.concerns:
            return [f"{GENERAL_REVIEW}-{concern}" for concern in self.concerns]
        return [] if self.solo and self.is_goal_only() else [GENERAL_REVIEW]


def _labelled(label: str, texts: list[str]) -> list[str]:
    return [f"{label} {tidy(text)}" for text in texts]


def _with_id(item: Item) -> str:
    return f"{item.id} {item.text}"


def _digest(text: str) -> str:
    return digest_of(text)[:8]
