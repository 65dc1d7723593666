from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.measure.contents import is_secret
from coding_agents.messages import lines as describing
from coding_agents.messages.packets import terms_digest
from coding_agents.task.next_step import waits_for
from coding_agents.task.parts import Assignment
from coding_agents.work import END_TURN, Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.text import counted, some
from control_plane_schema.journal.files import replace

ATTACHMENT_LIMIT = 20 << 20


def collect(
    call: Call,
    name: Annotated[str, Argument(help="The assignment.")],
    summary: Annotated[str, Option(metavar="TEXT", help="What was done or found.")] = "",
    cause: flag.Cause = "",
    attach: Annotated[flag.Texts, Option(metavar="FILE", help="Evidence to keep, such as a screenshot.")] = None,
    blocked: flag.Blocked = None,
) -> Reply:
    """Close an assignment with its measured diff."""
    with call.writing(name) as journal:
        work, task = Work(call, journal), journal.state
        if name not in task.assignments:
            running = some([each.name for each in task.running()]) or "none is running"
            fix = f"Name one of: {running}. A review ends with `{work.command('review --pass IDS')}`"
            raise refusal("unknown-id", "no such assignment", fix, name)
        assignment = task.assignments[name]
        _refuse_strangers(work, assignment)
        if assignment.state == "collected":
            return work.reply(f"{name} was already collected")
        attachments = {path: _read_attachment(path) for path in map(call.locate, attach or [])}
        files, strays = _measure(work, assignment, [call.shown(path) for path in attachments])
        if blocked is None:
            _refuse_result(work, assignment, files, strays)
        else:
            summary = stated(blocked, "--blocked")
        kept = [_keep_attachment(work, path, data) for path, data in attachments.items()]
        work.record(
            "collect",
            name=name,
            summary=summary or (assignment.summary and f"Was blocked: {assignment.summary}"),
            files=files,
            blocked=blocked is not None,
            cause=cause.strip(),
            attached=kept,
        )
    lines = [f"{name} {assignment.state}: {counted(len(files), 'file')}"]
    if strays:
        lines.append(f"Changed meanwhile outside its scope; tell the parent: {describing.files(strays)}")
    return work.reply(*lines, files=files)


def _refuse_strangers(work: Work, assignment: Assignment) -> None:
    me, name = work.call.caller, assignment.name
    is_holder = assignment.holder is not None and assignment.holder.id == me.id
    if assignment.state == "cancelled" or (not is_holder and me.id in assignment.replaced and work.task.is_worker(me)):
        message = "was cancelled" if assignment.state == "cancelled" else "another worker has replaced you"
        raise refusal("superseded", message, f"Edit no more, and {END_TURN}", name)
    if not is_holder:
        work.call.refuse_workers(work.journal)


def _measure(work: Work, assignment: Assignment, attached: list[str]) -> tuple[list[str], list[str]]:
    """The files that it changed, and those that changed meanwhile with no assignment to answer for them."""
    task = work.task
    files = work.changed_by(assignment)
    busy = [each for each in task.assignments.values() if each.writes and each.holder and each is not assignment]
    concurrent = [each for each in busy if each.is_open or each.ended > assignment.taken]
    others = Scope([*files, *attached, *(entry for each in concurrent for entry in each.scope or task.terms.scope)])
    return files, [path for path in work.changed_during(assignment) if not others.covers(path)]


def _refuse_result(work: Work, assignment: Assignment, files: list[str], strays: list[str]) -> None:
    task, name = work.task, assignment.name
    if waiting := waits_for(task, assignment):
        raise refusal("not-ready", f"waits for {some(waiting)}", work.command("status"), name)
    if assignment.holder and assignment.terms != terms_digest(task, assignment):
        fix = f"`{work.command(f'take {name}')}` again, meet the new terms, then collect"
        raise refusal("superseded", "its terms were amended since it was taken", fix, name)
    if assignment.writes and not files and assignment.attempt not in task.waived("no-change"):
        fix = f"Do the work, or `{work.command(f'collect {name} --blocked WHY')}`"
        raise refusal("no-change", "nothing in its scope has changed since it was taken", fix, name)
    # The task itself refuses what lies outside its scope, which may well be the user's.
    strays = list(filter(task.terms.writable().covers, strays))
    if not assignment.writes and strays and task.is_worker(work.call.caller):
        fix = f"Undo your own edits; if none is yours, {END_TURN} with your report, and the parent collects"
        raise refusal("out-of-scope", f"may change nothing, yet these changed: {describing.files(strays)}", fix, name)


def _read_attachment(path: Path) -> bytes:
    if not path.is_file() or path.stat().st_size > ATTACHMENT_LIMIT or is_secret(path.name):
        fix = f"Attach a file of at most {ATTACHMENT_LIMIT >> 20} MB that is not named like a secret"
        raise refusal("bad-attachment", "cannot be attached" if path.is_file() else "no such file", fix, path.name)
    return path.read_bytes()


def _keep_attachment(work: Work, path: Path, data: bytes) -> str:
    name, shown = f"attached/{digest(data)[:6]}-{path.name}", work.call.shown(path)
    replace(work.journal.folder / name, data, mode=0o600)
    is_new = shown in work.tree.untracked and shown in work.changes and not work.changes[shown][0]
    if is_new and not work.task.terms.writable().covers(shown):
        work.record("attach", path=shown, entry=work.changes[shown][1])
    return name
