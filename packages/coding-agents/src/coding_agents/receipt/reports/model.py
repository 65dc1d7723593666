"""What every format says, already fit to share. Escaping is each renderer's job."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from coding_agents.messages.lines import LEFT_OUT_AS
from coding_agents.receipt.evidence import StatedAssignment, StatedVerdict, TaskEvidence
from coding_agents.receipt.reports.tokens import RoleTokens
from coding_agents.receipt.summary import WHY_UNKNOWN
from coding_agents.task.facts import EVERYTHING
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.text import counted, some
from control_plane_schema.documents.tree import Changes, content_id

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
        if self.evidence.outcome == "open":
            return "idle"
        if self.evidence.outcome != "done" or self.unaccounted:
            return "bad"
        return "warn" if self._reservations else "good"

    @property
    def summary(self) -> str:
        """The receipt's own line, less the outcome."""
        return self.evidence.summary.partition(": ")[2]

    @property
    def freshness(self) -> str:
        if self.evidence.outcome == "open":
            return "The task is still open; this is how it stands now."
        if self.from_file:
            return f"Read from a receipt file, with no check run again. {self._match_with_clone}".strip()
        if self.stale == [EVERYTHING]:
            return "Stale: the files can no longer be compared with the receipt."
        if self.stale:
            return f"Stale: this was true when the task closed. Changed since: {some(self.stale)}."
        return "Fresh: the files are still those of the receipt."

    @property
    def _match_with_clone(self) -> str:
        if self.stale is None:
            return ""
        if self.stale:
            return f"These files differ here: {some(self.stale)}."
        return "Its files match those here."

    @property
    def beyond_receipts(self) -> dict[str, list[str]]:
        """Lists of paths, by their heading."""
        lists = {"Not accounted for": self.unaccounted, "Other differences, not judged": self.other_differences}
        return {heading: paths for heading, paths in lists.items() if paths}

    @property
    def has_failure(self) -> bool:
        has_failed_item = any(verdict.result == "fail" for verdict in self.evidence.verdicts)
        return bool(self.failed_checks) or has_failed_item or self.evidence.has_open_finding

    @property
    def failed_checks(self) -> list[CheckRow]:
        """Those whose failure was not waived."""
        return [row for row in self.checks if row.tone == "bad"]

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
    def judges(self) -> dict[str, str]:
        """What to call each thread that judged the work, for readers to whom its id means nothing."""
        names = {}
        for verdict in self.evidence.rejections + self.evidence.verdicts:
            if verdict.independence == "self-reviewed":
                names[verdict.by] = "the author"
        reviewers = [thread for thread in _judging_threads(self.evidence) if thread not in names]
        for number, reviewer in enumerate(reviewers, 1):
            names[reviewer] = f"reviewer {number}" if len(reviewers) > 1 else "the reviewer"
        return names

    @cached_property
    def attachments(self) -> list[str]:
        names = []
        for assignment in self.evidence.assignments:
            names += assignment.attachments
        return list(dict.fromkeys(names))

    @cached_property
    def assignments(self) -> list[StatedAssignment]:
        """All but the finished repairs, which have a section of their own, since many can share one name."""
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
    def proof_of_fix(self) -> str:
        """The run that failed without the fix, and the same check now."""
        proof, failed = self.evidence.proof, self.evidence.failing_run
        if proof and proof.fix:
            failing = some(proof.fix.tests, 5) or proof.fix.command
            return f"Without the fix, {failing} failed in a scratch copy. With it: passed."
        for row in self.checks:
            if failed and row.check.command == failed.command:
                return f"{row.check.id} without the fix: {_with_failing_tests(failed)}. With it: {row.result}."
        return "No check was seen to fail before the fix."

    @property
    def shown_logs(self) -> list[tuple[str, str]]:
        """Each log's title and text."""
        runs = {row.check.id: row.run for row in self.checks}
        runs["Before the fix"] = self.evidence.failing_run
        shown = []
        for title, run in runs.items():
            if run and run.log in self.logs:
                shown.append((title, self.logs[run.log]))
        return shown

    def judge_of(self, verdict: StatedVerdict) -> str:
        if verdict.independence is None:
            return "nobody: the checks decide" if self.by_checks_alone else "nobody"
        return f"{self.judges.get(verdict.by, verdict.by)} ({_INDEPENDENCE[verdict.independence]})"

    @staticmethod
    def tone_of(verdict: StatedVerdict) -> Tone:
        return _VERDICT_TONES.get(verdict.result, "idle")

    def _row(self, check: Check, run: Run | None) -> CheckRow:
        if run is None:
            return CheckRow(check, None, "not run on these files", "idle")
        if run.outcome == "passed" and run.cannot_fail:
            return CheckRow(check, run, run.describe(), "idle")
        if run.outcome == "passed" and not run.counts:
            return CheckRow(check, run, f"{run.describe()} (tests not counted)", "good")
        if run.outcome == "passed":
            return CheckRow(check, run, run.describe(), "good")
        if self._has_gap(check) or self.evidence.contract.is_audit:
            return CheckRow(check, run, run.describe(), "bad")
        return CheckRow(check, run, f"{run.describe()} (waived)", "warn")

    def _has_gap(self, check: Check) -> bool:
        return any(gap.subject == check.id and gap.code in ("check-failed", "no-tests") for gap in self.evidence.gaps)


def log_tail(log: str, limit: int = 12_000) -> str:
    if len(log) <= limit:
        return log
    _cut_line, _, whole_lines = log[-limit:].partition("\n")
    return f"[earlier output left out]\n{whole_lines}"


def _judging_threads(evidence: TaskEvidence) -> list[str]:
    """Each once, and roughly in the order in which they judged."""
    threads = []
    for rejection in evidence.rejections:
        threads.append(rejection.by)
    for finding in evidence.findings:
        threads.append(finding.by)
    for finding in evidence.findings:
        threads.append(finding.resolved_by)
    for verdict in evidence.verdicts:
        threads.append(verdict.by)
    return list(dict.fromkeys(filter(None, threads)))


def _with_failing_tests(run: Run) -> str:
    if run.counts and run.counts.failing:
        return f"{run.describe()} ({some(run.counts.failing, 5)})"
    return run.describe()


def _kind_of_change(before: str, after: str) -> str:
    if not after:
        return "deleted"
    if not before:
        return "added"
    if content_id(before) == content_id(after):
        return "mode changed"
    return "modified"
