import os

from agentic_runner import judge
from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import flags


def approve(call: Call, name: flag.Name) -> Reply:
    """Record the approver's word on a delivered branch's exact bytes. Name the approver with --as."""
    with call.writing(name) as journal:
        work = Work(call, journal)
        approver = work.graph.branches[name].approver
        if not approver:
            raise refusal("not-approver", "has no approver, and needs none", call.command("status"), name)
        if call.label.strip().casefold() != approver.casefold():
            again = call.command(f"approve {name} {flags('--as', [approver])}")
            raise refusal("not-approver", f"its approver is {approver}", f"Only on their word: {again}", name)
        if (standing := work.board.standings[name]) != "delivered":
            code = "branch-stale" if standing == "stale" else "branch-open"
            raise refusal(code, work.board.why_stale.get(name, standing), judge.way_on(work.board, name), name)
        how = _how(work, name, approver)
        work.record("approve", branch=name, name=approver, content=work.board.content(name), how=how)
    return work.reply(f"{name} approved by {approver}: attested, {how}")


def _how(work: Work, name: str, approver: str) -> str:
    """Refuses the work's own maker, except a lead that passes on what the user said."""
    me, makers = work.call.caller, work.job.progress[name].makers
    made_it = any(maker.id == me.id for maker in makers)
    if any(str(maker).casefold() == approver.casefold() for maker in makers):
        fix = f"Ask the user for another approver: `{judge.amendment(work.board)}`"
        raise refusal("not-independent", f"{approver} worked on it", fix, name)
    if any(work.job.is_worker(maker) and maker.id in (me.id, me.parent) for maker in makers):
        fix = "End your turn; the job's lead asks the approver"
        raise refusal("not-independent", "an owner cannot approve their own work", fix, name)
    if me.named and "CLAUDECODE" not in os.environ:
        return "typed outside Codex"
    return "relayed by an agent" + (" that also did the work" if made_it else "")
