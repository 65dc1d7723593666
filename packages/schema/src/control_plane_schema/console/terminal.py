"""How a reply and a running check look to a person. Imported on a terminal only: rich is slow to load."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console, Group, RenderableType
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from control_plane_schema.documents.reply import Reply, gap_lines
from control_plane_schema.documents.text import clip, printable

_COLOURS = {
    "green": r"(?<!not )\b(done|holds|passed|pass|delivered|collected|fresh|resolved)\b",
    "yellow": r"\b(open|ready|running|waiting|paused|stale|overdue|waived|unknown|unjudged)\b",
    "red": r"\b(failed|fail|failing|blocked|cancelled|timed out|not done|does not hold)\b",
}


def render(reply: Reply) -> RenderableType:
    lines = reply.shown_lines()
    for table in reply.tables:
        lines = lines[: table.replaces]
    parts: list[RenderableType] = [_whole(_coloured(line)) for line in lines]
    for table in reply.tables:
        if table.rows:
            parts += ["", _grid(table.columns, table.rows)]
    if reply.tables and (reply.gaps or reply.next):
        parts.append("")
    parts += map(_gap_line, gap_lines(reply.gaps))
    if reply.next:
        parts.append(_whole(Text.assemble(("Next: ", "bold cyan"), printable(reply.next))))
    return Group(*parts)


@contextmanager
def spinner(label: str) -> Iterator[Callable[[str], None]]:
    columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    with Progress(*columns, transient=True, console=Console(stderr=True)) as live:
        line = live.add_task(label)
        yield lambda step: live.update(line, description=f"{label}: {clip(step, 70)}", refresh=True)


def _grid(names: list[str], rows: list[list[str]]) -> Table:
    columns = [Column(Text(name), overflow="fold") for name in names]
    grid = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        grid.add_row(*map(_coloured, row))
    return grid


def _gap_line(line: str) -> Text:
    label, _, rest = printable(line).partition(":")
    style = "bold" if label.startswith(" ") else "bold red"
    return _whole(Text.assemble((f"{label}:", style), rest))


def _whole(line: Text) -> Text:
    """Left for the terminal to wrap, so that a command can be copied in one piece."""
    line.no_wrap, line.overflow = True, "ignore"
    return line


def _coloured(line: str) -> Text:
    text = Text(printable(line))
    for colour, words in _COLOURS.items():
        text.highlight_regex(words, colour)
    return text
