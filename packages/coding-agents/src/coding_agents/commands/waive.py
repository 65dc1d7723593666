from typing import Annotated

from typer import Argument

from coding_agents.call import Call
from coding_agents.commands import options as flag
from coding_agents.messages import lines as describing
from coding_agents.task.judge import WAIVABLE, waivable_failures
from coding_agents.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply, refusal


def waive(call: Call, code: Annotated[str, Argument(help=f"One of {', '.join(WAIVABLE)}.")], why: flag.Why) -> Reply:
    """Accept the present instances of a gap, on the record. Ask the user first."""
    why = stated(why, "--why")
    with call.writing() as journal:
        call.refuse_workers(journal)
        work = Work(call, journal)
        if code not in WAIVABLE:
            fix = next((gap.fix for gap in work.gaps if gap.code == code), f"Name one of {', '.join(WAIVABLE)}")
            raise refusal("not-waivable", "cannot be waived", fix, code)
        if not (subjects := _instances(work, code)):
            raise refusal("nothing-to-waive", "there is no such gap now", work.command("audit"), code)
        work.record("waive", code=code, subjects=subjects, why=why)
    return work.reply(f"Waived {code}: {describing.files(subjects)}")


def _instances(work: Work, code: str) -> list[str]:
    subjects = [gap.subject for gap in work.gaps if gap.code == code]
    if code == "no-change":
        writers = [each for each in work.task.assignments.values() if each.writes and each.is_open and each.holder]
        return [each.attempt for each in writers if not work.changed_by(each)] or subjects
    if code != "check-failed":
        return subjects
    failing = [name for id in subjects for name in waivable_failures(work.facts.runs[id])]
    if subjects and not failing:
        message = "only failing tests can be waived, by name, and they must explain the whole failure"
        fix = "Mend it; or ask the user for a --check that runs only tests, to the end (no -x; --no-fail-fast)"
        raise refusal("not-waivable", message, fix, ", ".join(subjects))
    return sorted(set(failing) - work.task.waived(code))
