"""Turns a task's state and the measured facts into gaps. No I/O.

With no gap left, these hold:
- every change lies in the scope, the brief is the frozen one, and HEAD obeys the commit policy;
- no assignment is open;
- every check passed on this tree and executed a test if it counts any, and no test was weakened;
- a fix has a failing run and a cause;
- every required review judged these very changes under these terms, passed every item and left no finding open;
- any exception is a waiver that names the very instance.
"""

from collections.abc import Iterator

from coding_agents.task.facts import Facts
from coding_agents.task.state import Task
from coding_agents.task.terms import GENERAL_REVIEW
from control_plane_schema.documents.contract import Check, Run
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import clip, flags, some

WAIVABLE = ("no-change", "no-tests", "tests-weakened", "no-failing-run", "check-failed")


def judge(task: Task, facts: Facts) -> list[Gap]:
    rules = (brief, commits, scope, assignments, change, weakened_tests, checks, fix_proof, reviews)
    waived = {code: task.waived(code) for code in WAIVABLE if code != "check-failed"}
    return [gap for rule in rules for gap in rule(task, facts) if gap.subject not in waived.get(gap.code, ())]


def brief(task: Task, facts: Facts) -> Iterator[Gap]:
    if facts.brief_changed and task.sources.brief:
        fix = f"Ask the user: to adopt the edit, `{facts.command('amend --why TEXT')}` (--brief PATH if it moved)"
        fix += "; undo it only if it is yours"
        yield Gap(code="brief-changed", subject=task.sources.brief.path, message="changed since it was frozen", fix=fix)


def commits(task: Task, facts: Facts) -> Iterator[Gap]:
    if facts.head_moved and not task.terms.commits:
        rebase = facts.command("amend --rebase --why TEXT")
        fix = f"Ask the user: for their own commits or a pull, `{rebase}`; to allow yours, --commits in its place"
        yield Gap(code="committed", subject="HEAD", message="moved, though commits are forbidden", fix=fix)


def scope(task: Task, facts: Facts) -> Iterator[Gap]:
    writable, forbidden = task.terms.writable(), Scope(task.terms.forbid)
    strays = [path for path in facts.changes if not writable.covers(path)]
    if not strays:
        return
    theirs = flags("--theirs", strays) if len(strays) <= 3 and len("".join(strays)) < 150 else "--theirs PATH"
    ways = [f"if the edit is theirs, `{facts.command(f'amend --why TEXT {theirs}')}`"]
    if facts.head_moved:
        ways.append("if it came with a pull, --rebase")
    if task.terms.kind != "audit" and not task.sources.order:
        widen = "--forbid with what stays forbidden" if any(map(forbidden.covers, strays)) else "--scope-add PATH"
        ways.append(f"if the task needs it, {widen}")
    fix = f"Ask the user: {'; '.join(ways)}. Undo it only if you know that it is yours"
    for path in strays:
        message = "changed, though forbidden" if forbidden.covers(path) else "changed outside the scope"
        yield Gap(code="out-of-scope", subject=path, message=message, fix=fix)


def assignments(task: Task, facts: Facts) -> Iterator[Gap]:
    still_open = [each for each in task.assignments.values() if each.is_open]
    name = still_open[0].name if len(still_open) == 1 else "NAME"
    collect, cancel = f"collect {name} --summary TEXT", f"cancel {name} --reason blocker_or_failure"
    fix = f"`{facts.command(collect)}` once it is done, or `{facts.command(cancel)}`"
    for each in still_open:
        message = f"blocked: {each.summary}" if each.state == "blocked" else "not collected"
        yield Gap(code="assignment-open", subject=each.name, message=message, fix=fix)


def change(task: Task, facts: Facts) -> Iterator[Gap]:
    ordered_again = task.sources.order and task.sources.order.again
    if task.terms.kind != "audit" and not ordered_again and not any(map(task.terms.writable().covers, facts.changes)):
        fix = f"Do the work, or `{facts.command('finalize --blocked WHY')}`"
        if task.baseline and any(map(task.terms.writable().covers, task.baseline.files)):
            fix += ". If it was done before intake, cancel, and give `intake` --base HEAD"
        message = "nothing in the scope has changed; git-ignored files do not count"
        yield Gap(code="no-change", subject="(task)", message=message, fix=fix)


def weakened_tests(task: Task, facts: Facts) -> Iterator[Gap]:
    for subject, message in facts.weakened:
        yield Gap(
            code="tests-weakened",
            subject=subject,
            message=message,
            fix=f"Restore it{_or_waive('tests-weakened', facts)}",
        )


def checks(task: Task, facts: Facts) -> Iterator[Gap]:
    for check in task.terms.checks:
        run = facts.runs.get(check.id)
        if run is None:
            ran = any(earlier.command == check.command for earlier in task.runs)
            code, message = ("check-stale", "files changed since it ran") if ran else ("check-missing", "never ran")
            yield Gap(code=code, subject=check.id, message=message, fix=facts.command("check"))
        elif not is_settled(task, check, run):
            code = "no-tests" if run.outcome == "no-tests" else "check-failed"
            yield Gap(code=code, subject=check.id, message=run.describe(), fix=_check_fix(run, facts))


def is_settled(task: Task, check: Check, run: Run) -> bool:
    if task.terms.kind == "audit":
        return run.outcome not in ("sandbox", "missing")
    if run.outcome == "no-tests":
        return check.id in task.waived("no-tests")
    failing = waivable_failures(run)
    return run.outcome == "passed" or (bool(failing) and set(failing) <= task.waived("check-failed"))


def waivable_failures(run: Run) -> list[str]:
    """The failing tests by name, where they explain the whole failure."""
    return run.counts.failing if run.outcome == "failed" and run.counts and run.counts.complete else []


def fix_proof(task: Task, facts: Facts) -> Iterator[Gap]:
    if task.terms.kind != "fix":
        return
    if facts.proof is None:
        fix = f"With a regression test in and your fix taken out, run `{facts.command('check')}`; then put the fix back"
        yield Gap(code="no-failing-run", subject="(task)", message="no check failed before the fix", fix=fix)
    if not task.cause:
        yield Gap(code="no-cause", message="A fix must state its cause", fix=facts.command("finalize --cause TEXT"))


def reviews(task: Task, facts: Facts) -> Iterator[Gap]:
    gaps = [*_unreviewed(task, facts), *_unmet(task, facts)]
    if gaps and task.terms.kind != "audit" and task.rejected_rounds() >= task.terms.rounds:
        more = facts.command(f"amend --rounds {task.rejected_rounds() + 1} --why TEXT")
        fix = f"Ask the user: stop with `{facts.command('finalize --blocked WHY')}`, or go on with `{more}`"
        yield Gap(code="round-limit", message=f"{task.rejected_rounds()} rounds rejected the work", fix=fix)
    yield from gaps


def missing_reviews(task: Task, facts: Facts) -> list[str]:
    given = {review.slot for review in facts.reviews}
    return [slot for slot in task.required_reviews() if slot not in given]


def _unreviewed(task: Task, facts: Facts) -> Iterator[Gap]:
    for slot in missing_reviews(task, facts):
        latest = next((review for review in reversed(task.reviews) if review.slot == slot), None)
        if latest and latest.holder.id in task.authors and not task.terms.solo:
            yield Gap(
                code="not-independent",
                subject=slot,
                message="its reviewer led the task or wrote in it",
                fix=_review_fix(task, slot, facts),
            )
        if latest:
            code, message = "review-stale", "the files or the terms changed since its verdict"
        else:
            code, message = "review-missing", "no verdict yet"
        yield Gap(code=code, subject=slot, message=message, fix=_review_fix(task, slot, facts))


def _unmet(task: Task, facts: Facts) -> Iterator[Gap]:
    verdicts, audit = facts.verdicts(), task.terms.kind == "audit"
    review_again = _review_fix(task, GENERAL_REVIEW, facts)
    repair = f"`{facts.command('take repair')}`, then check and review again"
    ever_judged = {id for review in task.reviews for id in review.verdicts}
    for item in task.terms.judged_items() if task.reviews else []:
        if item.id in verdicts:
            result, why, _ = verdicts[item.id]
            if result != "pass" and not audit:
                yield Gap(code="criterion-unmet", subject=item.id, message=f"{result}: {why}", fix=repair)
        elif task.required_reviews() and (item.id not in ever_judged or not missing_reviews(task, facts)):
            yield Gap(code="criterion-unmet", subject=item.id, message="not judged", fix=review_again)
    rejected_now = any(review.rejects for review in facts.reviews)
    for finding in task.findings:
        if finding.blocks and not audit:
            yield Gap(
                code="finding-open",
                subject=finding.id,
                message=finding.text,
                fix=repair if rejected_now else review_again,
            )


def resolving(task: Task, slot: str) -> str:
    """The flag that this review needs for its earlier findings."""
    standing = [each.id for each in task.findings_for(slot) if each.blocks]
    return f" [--resolve {','.join(standing) if len(standing) < 10 else 'IDS'}]" if standing else ""


def _review_fix(task: Task, slot: str, facts: Facts) -> str:
    if task.terms.solo and not task.terms.concerns:
        return f"Judge the work yourself: `{facts.command(f'review --pass IDS|all{resolving(task, slot)}')}`"
    return f"{'Run' if task.terms.solo else 'Have a fresh subagent run'} `{facts.command(f'take {slot}')}`"


def _check_fix(run: Run, facts: Facts) -> str:
    again, replace = f"`{facts.command('check')}`", f"`{facts.command('amend --why TEXT --check COMMAND')}`"
    if run.outcome == "sandbox":
        spelt = facts.command(f"check {flags('--only', [run.command])}")
        return f"Ask the user: approve this once, outside the sandbox; the code needs no repair for it: {spelt}"
    if run.outcome == "missing":
        return f"Install it and run {again}. Ask the user: if the command is wrong, {replace}"
    if run.outcome == "timed-out":
        longer = facts.command("amend --why TEXT --timeout SECONDS")
        return f"Mend what hangs and run {again}, or allow more time: `{longer}`"
    if run.outcome == "no-tests":
        return f"Make it run tests, then {again}. Ask the user: if the command is wrong, {replace}"
    if failing := waivable_failures(run):
        waive = _or_waive("check-failed", facts, "the task is not the cause")
        return f"Mend {clip(some(failing, 3), 150)}, then {again}{waive}"
    return f"Mend it, then {again}"


def _or_waive(code: str, facts: Facts, when: str = "it is meant") -> str:
    return f". Ask the user: if {when}, `{facts.command(f'waive {code} --why TEXT')}`"
