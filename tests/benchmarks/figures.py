"""What a row measured, and the Markdown tables that docs/figures.md takes it in."""

from statistics import median
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    target: str = ""
    is_met: bool = True


def at_most(what, value, limit, unit=""):
    return Figure(what, f"{value:,.0f}{unit}", f"{limit:,}{unit}", value <= limit)


def ratio(what, ours, theirs, limit=None):
    """Of two times in ms."""
    measured = f"{ours / theirs:.2f}× ({ours:,.0f} against {theirs:,.0f} ms)"  # noqa: RUF001
    if limit is None:
        return Figure(what, measured)
    return Figure(what, measured, f"{limit}×", ours / theirs <= limit)  # noqa: RUF001


def targets_table(figures_by_row):
    lines = []
    for row, figures in figures_by_row.items():
        name = f"`{row}`"
        for figure in figures:
            target = figure.target if figure.is_met else f"{figure.target}: **missed**"
            lines.append([name, figure.what, figure.measured, target])
            name = ""
    return _table(["Row", "What", "Measured", "Target"], lines)


def inputs_table(tours):
    """A line for each input. `tours` has, by input and then by command, the readings of both routes."""
    lines = []
    for name, tour in tours.items():
        installed = {command: readings["installed"] for command, readings in tour.items()}
        usual = median(reading.ms for reading in installed.values())
        by_launcher = median(readings["launcher"].ms for readings in tour.values())
        slowest = sorted(installed, key=lambda command: installed[command].ms, reverse=True)[:3]
        named = ", ".join(f"`{command}` {installed[command].ms:,.0f}" for command in slowest)
        peak = max(reading.mb for reading in installed.values())
        lines.append([f"`{name}`", str(len(tour)), f"{usual:,.0f} / {by_launcher:,.0f}", named, f"{peak:.0f}"])
    return _table(["Row", "Commands", "Median", "Slowest", "Peak MB"], lines)


def commands_table(tours):
    """A line for each command, and a column for each input."""
    commands = {}
    for tour in tours.values():
        commands |= dict.fromkeys(tour)
    lines = []
    for command in commands:
        lines.append([f"`{command}`", *(_both_routes(tour.get(command)) for tour in tours.values())])
    return _table(["Command", *(f"`{name}`" for name in tours)], lines)


def _both_routes(readings):
    if not readings:
        return ""
    return f"{readings['installed'].ms:,.0f} / {readings['launcher'].ms:,.0f}"


def _table(columns, lines):
    cells = [columns, ["---"] * len(columns), *lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
