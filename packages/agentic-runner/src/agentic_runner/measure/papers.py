"""Whether the plan's file and the briefs still say what the job follows."""

from pathlib import Path

from agentic_runner.job.records import FrozenBrief
from agentic_runner.job.state import Job
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.journal.files import read_or_empty

# Limit (bytes): A branch's brief.
_BRIEF_LIMIT = 20 << 20


def freeze(brief: Path) -> FrozenBrief:
    data = _read_brief(brief)
    return FrozenBrief(digest=digest(data), wording=_wording(data))


def edited_briefs(root: Path, job: Job) -> list[str]:
    return [path for path, frozen in job.briefs.items() if _is_edited(root / path, frozen)]


def plan_is_edited(root: Path, job: Job) -> bool:
    """Whether the plan's file says something else than the job follows. Comments and line ends do not count."""
    path = root / job.plan_file.path
    data = read_or_empty(path)
    if not data or digest(data) == job.plan_file.digest:
        return False
    from agentic_runner.plan.file import read_plan

    try:
        return read_plan(path, root) != job.plan
    except Refusal:
        return True


def _is_edited(brief: Path, frozen: FrozenBrief) -> bool:
    try:
        data = _read_brief(brief)
    except (OSError, Refusal):
        return True
    return digest(data) != frozen.digest and _wording(data) != frozen.wording


def _read_brief(brief: Path) -> bytes:
    if brief.stat().st_size > _BRIEF_LIMIT:
        fix = "Name a shorter brief that points to this file"
        raise refusal("too-large", f"is over {_BRIEF_LIMIT >> 20} MB", fix, brief.name)
    return brief.read_bytes()


def _wording(data: bytes) -> str:
    from control_plane_schema.documents.brief_digest import frozen_digest

    return frozen_digest(data.decode("utf-8-sig", errors="surrogateescape"))
