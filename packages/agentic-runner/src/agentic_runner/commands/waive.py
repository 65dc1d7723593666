from typing import Annotated, Literal

from typer import Argument

from agentic_runner.commands.lookup import refuse_owners, writing
from agentic_runner.commands.replies import reply
from agentic_runner.job.rules.checks import is_waivable
from agentic_runner.measure.facts import read_board
from agentic_runner.measure.runs import final_runs
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Why, stated
from control_plane_schema.documents.records import Noticed
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.run.reuse import record_borrowed

Code = Annotated[Literal["check-failed", "no-tests"], Argument(help="The gap to accept.")]


def waive(call: Call, code: Code, why: Why = "") -> Reply:
    """Accept, on this tree, the failure of a check that a coding task's receipt already waived."""
    why = stated(why, "--why")
    with writing(call) as journal:
        refuse_owners(call, journal.state)
        board = read_board(call, journal)
        runs = [run for run in final_runs(journal, board).values() if is_waivable(board.job, run)]
        if not runs:
            message = "no failing check is one that a coding task's receipt waived"
            raise refusal("not-waivable", message, "Mend the failure, or ask the user to amend the plan", code)
        for run in runs:
            trouble = "executed no test" if run.outcome == "no-tests" else "fails; the job did not count which tests"
            journal.append(Noticed(text=f"Waived ({why}): `{run.command}` {trouble}"), call.caller)
            waived = run.model_copy(update={"waived": True, "cause": f"waived: {why}"})
            record_borrowed(journal, waived, board.facts.tree, call.caller)
    return reply(call, journal, read_board(call, journal, board.facts.tree), f"Waived on this tree: {len(runs)}")
