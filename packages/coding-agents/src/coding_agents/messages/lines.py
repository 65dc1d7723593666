"""The lines in which packets, status and handoff describe a task."""

import re
from collections.abc import Collection, Iterable, Mapping
from os.path import commonprefix

from coding_agents.task.assignment import Assignment
from coding_agents.task.loosening import net_loosening
from coding_agents.task.review import Finding, concern_of
from coding_agents.task.rules import workers
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.console.spawning import reach
from control_plane_schema.documents.actor import Host
from control_plane_schema.documents.contract import Item, Run
from control_plane_schema.documents.receipt import LeftOut, LeftOutReason
from control_plane_schema.documents.scope import plain
from control_plane_schema.documents.text import clip, counted, some, some_lines, tidy

_PLACE = re.compile(r"[\w.@\[\]/-]*[\w\]]\.[A-Za-z]\w*|[\w.-]+/[\w./-]+")
# Cut: Lines of one list of findings or notices in `handoff` and `audit`. `report` has all.
_MOST_LINES = 100
# Cut: Workers' reports that one milestone hands to the next. Its receipt has all.
_MOST_REPORTS = 12
LEFT_OUT_AS: dict[LeftOutReason, str] = {
    "input": "a job's input",
    "brief": "the brief",
    "by-product": "written by a check or a report",
    "cache": "caches that git does not ignore",
    "earlier": "uncommitted before intake",
    "user": "the user's own",
    "neighbour": "in another open task's scope",
    "unfinished": "left by an unfinished task",
    "sibling": "another owner's part of the job",
}


def items(listed: Iterable[Item]) -> list[str]:
    return [f"{item.id} {tidy(item.text)}" for item in listed]


def scope(label: str, entries: list[str], forbid: list[str]) -> list[str]:
    if not entries and not forbid:
        return []
    line = f"{label}: {', '.join(entries) or '.'}"
    if forbid:
        line += f"; never {', '.join(map(plain, forbid))}"
    return [line]


def labelled_terms(terms: Terms, covers: Collection[str] = ()) -> list[str]:
    """The binding lines under headings. REQ is judged as one more criterion."""
    told = []
    criteria = terms.criterion_lines(covers) + terms.req_lines()
    if criteria:
        told += ["Criteria:", *criteria]
    if terms.decisions:
        told += ["Decisions:", *terms.decision_lines()]
    return told + terms.conduct_lines()


def checks(terms: Terms, runs: Mapping[str, Run] | None = None) -> list[str]:
    """Each check, with its result where `runs` has one by its id."""
    lines = []
    for check in terms.checks:
        line = f"{check.id} `{check.command}`"
        if runs and check.id in runs:
            line += f": {runs[check.id].describe()}"
        lines.append(line)
    return lines


def background(task: Task) -> list[str]:
    """Why the task is open again, and what the workers of the milestone before it reported."""
    told = []
    if task.reopenings:
        told.append(f"Reopened: {tidy(task.reopenings[-1])}")
    reports = [f"From {clip(report, 600)}" for report in task.sources.earlier_reports]
    return told + some_lines(reports, _MOST_REPORTS)


def by_file(listed: Iterable[Finding]) -> list[Finding]:
    """One list for all reviewers: findings about the same file together, and those that name none last."""

    def place(finding: Finding) -> tuple[bool, str]:
        named = _PLACE.search(finding.text)
        return (False, named[0]) if named else (True, "")

    return sorted(listed, key=place)


def finding(finding: Finding) -> str:
    tags = []
    if concern_of(finding.slot):
        tags.append(concern_of(finding.slot))
    if finding.minor:
        tags.append("minor")
    if finding.resolved_by:
        tags.append("resolved")
    label = finding.id
    if tags:
        label += f" ({', '.join(tags)})"
    return f"{label} {tidy(finding.text)}"


def findings(listed: Iterable[Finding]) -> list[str]:
    return list(map(finding, by_file(listed)))


def objections(task: Task) -> list[str]:
    """What the latest reviews held against the work, and every finding still open."""
    unmet = [tidy(f"{id} {verdict.result}: {verdict.why}") for id, verdict in workers.objections(task)]
    return unmet + findings(task.blocking_findings())


def assignment(assignment: Assignment, host: Host, now: float, room: int) -> str:
    """Its state, how to reach its worker, and `room` bytes of its goal or summary."""
    holder = assignment.holder
    state = "overdue" if assignment.is_overdue(now) else assignment.state
    line = f"{assignment.name} {state}"
    if holder and assignment.state == "running":
        return f"{line} ({clip(reach(host, holder), 70)})"
    if not room:
        return line
    if holder and holder.depth and assignment.state != "cancelled":
        line += f" ({clip(reach(host, holder), 70)})"
    detail = assignment.goal if assignment.state == "ready" else assignment.summary
    if detail:
        line += f": {clip(detail, room)}"
    return line


def running_review(task: Task, slot: str, host: Host) -> str:
    return f"{slot} running ({reach(host, task.claims[slot].holder)})"


def files(paths: Iterable[str], most: int = 8) -> str:
    return some([clip(path, 120) for path in paths], most) or "none"


def names_of_tests(names: list[str], most: int, limit: int) -> str:
    """The first few, each in `limit` bytes. Of two that would then read alike, the part that differs is shown."""
    shown = []
    for name in names[:most]:
        alike = [other for other in names[:most] if other != name and clip(other, limit) == clip(name, limit)]
        if alike:
            shared = max(len(commonprefix([name, other])) for other in alike)  # noqa: RUF071
            shown.append("…" + clip(name[max(shared - limit // 3, 0) :], limit - 3))
        else:
            shown.append(clip(name, limit))
    return some([*shown, *names[most:]], most)


def bounded(lines: list[str], whole: str) -> list[str]:
    """`whole` is the command that prints them all."""
    more = len(lines) - _MOST_LINES
    if more <= 0:
        return lines
    return [*lines[:_MOST_LINES], f"+{more} more: `{whole}`"]


def waivers(task: Task) -> list[str]:
    return [f"Waived {waiver.code} ({some(waiver.subjects, 20)}): {waiver.why}" for waiver in task.waivers]


def caveats(task: Task) -> list[str]:
    net = net_loosening(task)
    return waivers(task) + net.lowered + net.routine + task.notices


def left_out(named: Mapping[str, LeftOut], covered: int) -> list[str]:
    """One line for each reason."""
    by_reason: dict[LeftOutReason, list[str]] = {}
    for path, why in named.items():
        by_reason.setdefault(why.reason, []).append(path)
    lines = [f"Left out, as {LEFT_OUT_AS[reason]}: {files(paths, 20)}" for reason, paths in by_reason.items()]
    if covered:
        lines.append(f"Left out, as other receipts cover them: {counted(covered, 'file')}")
    return lines
