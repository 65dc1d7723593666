"""Every gap code and kind of doubt, from the comments beside them."""

from collections.abc import Iterator

from generators.markdown import as_code, table
from generators.source import find, table_of_values, values_of


def page() -> Iterator[str]:
    yield "# Gap codes and doubts"
    yield "A reply prints the way out beside each gap. [Gaps](../gaps.md) says how to read one."
    yield f"In a task, the user can waive {as_code(find('coding_agents.task', 'WAIVABLE'))}."
    for heading, rows in _groups().items():
        yield f"## {heading}"
        yield table(["Gap", "Meaning"], rows)
    yield "## Doubts"
    yield table_of_values("Kind", "coding_agents", "DoubtKind")
    yield "## States of a proof"
    yield table_of_values("State", "coding_agents", "ProofState")


def _groups() -> dict[str, list[tuple[str, str]]]:
    groups: dict[str, list[tuple[str, str]]] = {}
    heading = ""
    for code in values_of("control_plane_schema", "GapCode"):
        heading = code.heading or heading
        groups.setdefault(heading, []).append((f"`{code.name}`", code.meaning))
    return groups
