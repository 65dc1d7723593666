"""What every format says, already fit to share. Escaping is each renderer's job."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from coding_agents.messages.lines import LEFT_OUT_AS
from coding_agents.receipt.evidence import StatedAssignment, StatedVerdict, TaskEvidence
from coding_agents.receipt.reports.tokens import RoleTokens
from coding_agents.receipt.summary import WHY_UNKNOWN
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.text import counted, some
from control_plane_schema.documents.tree import Changes

Tone = Literal["good", "warn", "bad", "idle"]

LEGEND = {
    "measured": "the tool observed it",
    "judged": "a reviewer's verdict",
    "attested": "someone's own word",
}
_VERDICT_TONES: dict[str, Tone] = {"pass": "good", "unknown": "warn", "fail": "bad"}
_INDEPENDENCE = {"independent": "independent", "unknown": "independence unknown", "self-reviewed": "self-reviewed"}


class CheckRow(NamedTuple):
    check: Check
    run: Run | None
    result: str
    tone: Tone


@dataclass
class Report:
    """`stale` are the paths that have changed since the receipt; None where nothing could be compared."""

    evidence: TaskEvidence
    stale: list[str] | None = None
    from_file: bool = False
    logs: dict[str, str] = field(default_factory=dict)  # By a run's `log`.
    unaccounted: list[str] = field(default_factory=list)  # What the branch changes, and no receipt accounts for.
    other_differences: list[str] = field(default_factory=list)  # Those that are not judged.
    earlier: list["Report"] = field(default_factory=list)  # Of the receipts that came with this one.
    tokens: list[RoleTokens] = field(default_factory=list)

    @property
    def headline(self) -> str:
        evidence = self.evidence
        if evidence.outcome == "open":
            return "Open, not done" if evidence.gaps else "Open, ready to finalize"
        if evidence.outcome != "done":
            return f"{evidence.outcome.capitalize()}, not done"
        if self.unaccounted:
            return "Incomplete: the branch has changes that no receipt accounts for"
        return ", ".join(["Audit done" if evidence.contract.is_audit else "Done", *self._reservations])

    @property
    def _reservations(self) -> list[str]:
        """What keeps a done task from being plainly so."""
        evidence, found = self.evidence, []
        if evidence.waived_tests:
            found.append(f"{counted(len(evidence.waived_tests), 'test')} failing")
        elif self.warnings:
            found.append(f"with {counted(len(self.warnings), 'caveat')}")
        if evidence.contract.is_audit and self.has_failure:
            found.append("with objections")
        if self.stale:
            found.append("but stale")
        return found

    @property
    def warnings(self) -> list[str]:
        """Waivers, net loosening, and what is not proved."""
        return self.evidence.notices if self.evidence.warnings is None else self.evidence.warnings

    @property
    def notes(self) -> list[str]:
        """What else is worth knowing, such as a rebase or a wider scope."""
        told = [notice for notice in self.evidence.notices if notice not in self.warnings]
        told += [f"Reopened: {why}" for why in self.evidence.reopenings]
        if self.evidence.independence == "unknown":
            told.append(WHY_UNKNOWN)
        return told

    @property
    def tone(self) -> Tone:
        if self.evidence.outcome == "done" and not self.unaccounted:
            return "warn" if self._reservations else "good"
        return "idle" if self.evidence.outcome == "open" else "bad"

    @property
    def summary(self) -> str:
        """The receipt's own line, less the outcome."""
        return self.evidence.summary.partition(": ")[2]

    @property
    def freshness(self) -> str:
        if self.evidence.outcome == "open":
            return "The task is still open; this is how it stands now."
        if self.from_file:
            files = f"These files differ here: {some(self.stale)}." if self.stale else "Its files match those here."
            return "Read from a receipt file, with no check run again." + ("" if self.stale is None else f" {files}")
        if self.stale == ["."]:
            return "Stale: the files can no longer be compared with the receipt."
        if self.stale:
            return f"Stale: this was true when the task closed. Changed since: {some(self.stale)}."
        return "Fresh: the files are still those of the receipt."

    @property
    def beyond_receipts(self) -> dict[str, list[str]]:
        """Lists of paths, by their heading."""
        lists = {"Not accounted for": self.unaccounted, "Other differences, not judged": self.other_differences}
        return {heading: paths for heading, paths in lists.items() if paths}

    @property
    def has_failure(self) -> bool:
        evidence = self.evidence
        return (
            any(row.tone == "bad" for row in self.checks)
            or any(verdict.result == "fail" for verdict in evidence.verdicts)
            or any(finding.blocks for finding in evidence.findings)
        )

    @property
    def by_checks_alone(self) -> bool:
        return not self.evidence.contract.required_reviews()

    @cached_property
    def checks(self) -> list[CheckRow]:
        runs = {run.command: run for run in self.evidence.runs}
        return [self._row(check, runs.get(check.command)) for check in self.evidence.contract.checks]

    @property
    def changes(self) -> Changes:
        return self.evidence.reviewed or self.evidence.files

    @property
    def files_title(self) -> str:
        return "Files reviewed" if self.evidence.reviewed else "Files changed"

    @cached_property
    def files(self) -> dict[str, str]:
        """What became of each."""
        kinds = {path: _kind_of_change(*change) for path, change in self.changes.items()}
        for path in self.evidence.earlier:
            if path in kinds:
                kinds[path] += ", partly or wholly before intake"
        return kinds

    @cached_property
    def left_out(self) -> dict[str, str]:
        """Why each file that git would commit beside the change is no part of it."""
        return {path: LEFT_OUT_AS[why.reason] for path, why in self.evidence.left_out.items()}

    @cached_property
    def roles(self) -> dict[str, str]:
        """What to call each thread that judged the work, for readers to whom its id means nothing."""
        evidence = self.evidence
        verdicts = evidence.rejections + evidence.verdicts
        authors = {each.by for each in verdicts if each.independence == "self-reviewed"}
        judges = [each.by for each in evidence.rejections] + [each.by for each in evidence.findings]
        judges += [each.resolved_by for each in evidence.findings] + [each.by for each in evidence.verdicts]
        reviewers = [judge for judge in dict.fromkeys(judges) if judge and judge not in authors]
        roles = dict.fromkeys(authors, "the author")
        for number, reviewer in enumerate(reviewers, 1):
            roles[reviewer] = f"reviewer {number}" if len(reviewers) > 1 else "the reviewer"
        return roles

    @cached_property
    def attachments(self) -> list[str]:
        return list(dict.fromkeys(name for each in self.evidence.assignments for name in each.attachments))

    @cached_property
    def assignments(self) -> list[StatedAssignment]:
        """Finished repairs are told apart, since there can be many under one name."""
        return [each for each in self.evidence.assignments if (each.role, each.state) != ("repairer", "collected")]

    @cached_property
    def earlier_rejections(self) -> list[StatedVerdict]:
        standing = {(each.id, each.result, each.why) for each in self.evidence.verdicts}
        return [each for each in self.evidence.rejections if (each.id, each.result, each.why) not in standing]

    @cached_property
    def obstacles(self) -> list[tuple[str, str]]:
        """Each gap's code and text; those that differ only in their subject come as one."""
        subjects: dict[tuple[str, str], list[str]] = {}
        for gap in self.evidence.gaps:
            subjects.setdefault((gap.code, gap.message), []).append(gap.subject)
        return [(code, f"{some(named, 20)}: {text}".removeprefix(": ")) for (code, text), named in subjects.items()]

    @property
    def proof(self) -> str:
        """For a fix: the run that failed without it, and the same check now."""
        fix = self.evidence.proof.fix if self.evidence.proof else None
        if fix:
            return f"Without the fix, {some(fix.tests, 5) or fix.command} failed in a scratch copy. With it: passed."
        failed = self.evidence.failing_run
        row = next((each for each in self.checks if failed and each.check.command == failed.command), None)
        if not failed or not row:
            return "No check was seen to fail before the fix."
        names = f" ({some(failed.counts.failing, 5)})" if failed.counts and failed.counts.failing else ""
        return f"{row.check.id} without the fix: {failed.describe()}{names}. With it: {row.result}."

    @property
    def shown_logs(self) -> list[tuple[str, str]]:
        runs = [(row.check.id, row.run) for row in self.checks] + [("Before the fix", self.evidence.failing_run)]
        return [(title, self.logs[run.log]) for title, run in runs if run and run.log in self.logs]

    def judge_of(self, verdict: StatedVerdict) -> str:
        if verdict.independence is None:
            return "nobody: the checks decide" if self.by_checks_alone else "nobody"
        return f"{self.roles.get(verdict.by, verdict.by)} ({_INDEPENDENCE[verdict.independence]})"

    @staticmethod
    def tone_of(verdict: StatedVerdict) -> Tone:
        return _VERDICT_TONES.get(verdict.result, "idle")

    def _row(self, check: Check, run: Run | None) -> CheckRow:
        if run is None:
            return CheckRow(check, None, "not run on these files", "idle")
        if run.outcome == "passed" and run.cannot_fail:
            return CheckRow(check, run, run.describe(), "idle")
        if run.outcome == "passed":
            return CheckRow(check, run, run.describe() + ("" if run.counts else " (tests not counted)"), "good")
        refused = any(
            gap.subject == check.id and gap.code in ("check-failed", "no-tests") for gap in self.evidence.gaps
        )
        if refused or self.evidence.contract.kind == "audit":
            return CheckRow(check, run, run.describe(), "bad")
        return CheckRow(check, run, f"{run.describe()} (waived)", "warn")


def log_tail(log: str, limit: int = 12_000) -> str:
    return log if len(log) <= limit else "[earlier output left out]\n" + log[-limit:].partition("\n")[2]


def _kind_of_change(before: str, after: str) -> str:
    if not before or not after:
        return "added" if after else "deleted"
    return "mode changed" if before[7:] == after[7:] else "modified"
