from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.work import Work
from control_plane_schema.documents.reply import Reply


def checkpoint(call: Call, why: flag.Why = "") -> Reply:
    """Record the tree and the standings, for `resume` to compare with."""
    with call.writing() as journal:
        work = Work(call, journal)
        record_checkpoint(work, why, paused=[])
    return work.reply(f"Checkpoint at {work.tree.fingerprint[:12]}", tree=work.tree.fingerprint)


def record_checkpoint(work: Work, why: str, paused: list[str]) -> None:
    standings = work.board.standings | dict.fromkeys(work.board.why_stale, "stale")
    work.record("checkpoint", why=why.strip(), tree=work.journal.keep(work.tree), standings=standings, paused=paused)
