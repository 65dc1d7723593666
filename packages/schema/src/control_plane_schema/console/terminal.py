"""How a reply and a running check look to a person. Imported on a terminal only: rich is slow to load."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from control_plane_schema.documents.contract import Check
from control_plane_schema.documents.reply import Reply, gap_lines
from control_plane_schema.documents.text import clip, printable

_COLOURS = {
    "green": r"(?<!not )\b(done|holds|passed|pass|delivered|collected|fresh|resolved)\b",
    "yellow": r"\b(open|ready|running|waiting|paused|stale|overdue|waived|unknown|unjudged)\b",
    "red": r"\b(failed|fail|failing|blocked|cancelled|timed out|not done|does not hold)\b",
}


def render(reply: Reply) -> RenderableType:
    cut = min((table.replaces for table in reply.tables if table.replaces is not None), default=None)
    parts: list[RenderableType] = [_whole(_coloured(line)) for line in reply.shown_lines()[:cut]]
    for table in (table for table in reply.tables if table.rows):
        columns = (Column(Text(name), overflow="fold") for name in table.columns)
        grid = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for row in table.rows:
            grid.add_row(*map(_coloured, row))
        parts += ["", grid]
    if reply.tables and (reply.gaps or reply.next):
        parts.append("")
    for line in gap_lines(reply.gaps):
        label, _, rest = printable(line).partition(":")
        parts.append(_whole(Text.assemble((f"{label}:", "bold" if label.startswith(" ") else "bold red"), rest)))
    if reply.next:
        parts.append(_whole(Text.assemble(("Next: ", "bold cyan"), printable(reply.next))))
    return Group(*parts)


def live_checks(checks: list[Check]) -> Progress:
    live = Progress(
        SpinnerColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        transient=True,
        console=Console(stderr=True),
    )
    for check in checks:
        live.add_task(f"{check.id} {clip(check.command, 60)}")
    return live


@contextmanager
def live_status(label: str) -> Iterator[Callable[[str], None]]:
    with Console(stderr=True).status(label) as status:
        yield lambda step: status.update(Text(f"{label}: {clip(step, 70)}"))


def _whole(line: Text) -> Text:
    """Left for the terminal to wrap, so that a command can be copied in one piece."""
    line.no_wrap, line.overflow = True, "ignore"
    return line


def _coloured(line: str) -> Text:
    text = Text(printable(line))
    for colour, words in _COLOURS.items():
        text.highlight_regex(words, colour)
    return text
