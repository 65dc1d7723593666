from typing import Annotated, Literal

from typer import Argument

from agentic_runner.call import Call
from agentic_runner.commands import options as flag
from agentic_runner.judge import WAIVED, is_waivable
from agentic_runner.terms import job_checks
from agentic_runner.work import Work
from control_plane_schema.console.options import stated
from control_plane_schema.documents.reply import Reply, refusal


def waive(
    call: Call, code: Annotated[Literal["check-failed"], Argument(help="The gap to accept.")], why: flag.Why = ""
) -> Reply:
    """Accept, on this tree, the failure of a check that a coding task's receipt already waived."""
    why = stated(why, "--why")
    with call.writing() as journal:
        call.refuse_workers(journal.state)
        work = Work(call, journal)
        runs = [run for check in job_checks(work.job) if (run := work.run_of(check, "")) and is_waivable(work.job, run)]
        if not runs:
            message = "no failing check is one that a coding task's receipt waived"
            raise refusal("not-waivable", message, "Mend the failure, or ask the user to amend the plan", code)
        for run in runs:
            work.record("notice", text=f"Waived ({why}): `{run.command}` fails; the job did not count which tests")
            work.adopt(run.model_copy(update={"cause": f"{WAIVED}: {why}"}))
    return work.reply(f"Waived on this tree: {len(runs)}")
