import shlex
from typing import Annotated

from typer import Argument

from coding_agents.briefs.skeleton import DEFAULT_PATH, skeleton
from coding_agents.commands.lookup import carryover_journal, refuse_workers
from coding_agents.measure.usual_commands import usual_checks
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.console.finding import open_journals
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.text import counted

TO_ASK = (
    "behaviour",
    "users",
    "constraints",
    "interfaces",
    "edge cases",
    "acceptance criteria",
    "validation commands",
    "forbidden changes",
)


def brief(
    call: Call,
    path: Annotated[str, Argument(help=f"Where to write it; {DEFAULT_PATH} by default.", show_default=False)] = "",
) -> Reply:
    """Start a brief with the decisions recorded so far, and say what is still to ask.

    It never overwrites a file, and `intake` refuses one that is not filled in. Later decisions still join the task.
    """
    target = call.locate(path) if path else call.root / DEFAULT_PATH
    shown = call.printed(target)
    intake = call.command(f"intake {shlex.quote(shown)}")
    refuse_workers(call, *open_journals(call, Task))
    is_in_state = not {".git", call.store.folder.name}.isdisjoint(call.shown(target).split("/"))
    if target.is_dir() or path.endswith("/") or is_in_state:
        raise refusal("usage", "is no place for a brief", call.command(f"brief {DEFAULT_PATH}"), shown, status=2)
    decisions = carryover_journal(call).state.decisions
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with target.open("x", encoding="utf-8", errors="replace") as file:
            file.write(skeleton([(item.id, item.text) for item in decisions]))
    except FileExistsError:
        fix = f"Edit it and run `{intake}`, which adds the recorded decisions; or name a new file"
        raise refusal("brief-exists", "exists, and is never overwritten", fix, shown) from None
    lines = [
        f"Wrote {shown} with {counted(len(decisions), 'decision')}",
        f"Ask, where not yet settled: {', '.join(TO_ASK)}",
    ]
    likely = usual_checks(call.root)
    if likely:
        lines.append(f"Likely validation: {'; '.join(likely)}")
    step = f"fill it in; once the user says to build, `{intake}`"
    return Reply(lines=lines, next=step, data={"brief": call.shown(target), "ask": list(TO_ASK)})
