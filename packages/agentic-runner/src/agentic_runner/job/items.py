"""The items of a batch, and which of them are missing or out of date."""

from bisect import bisect_left
from collections.abc import Collection

from agentic_runner.job.basis import changed_inputs, is_superseded
from agentic_runner.job.facts import entry_in
from agentic_runner.job.holdings import Holdings
from agentic_runner.plan.templates import output_of
from control_plane_schema.documents.scope import Scope

Items = dict[str, list[str]]  # Item → its outputs.


def items_of(holdings: Holdings, name: str) -> Items:
    branch, items = holdings.graph.branches[name], {}
    templates = branch.templates
    made = Scope(branch.output_patterns)
    for each in branch.each:
        for path in holdings.found(each):
            outputs = [output_of(template, each, path) for template in templates]
            # Outputs may lie among the items without being items; an item may be its own output.
            if path in outputs or not made.covers(path):
                items[path] = outputs
    return items


def output_files(holdings: Holdings, name: str) -> dict[str, list[str]]:
    """Each output that must exist, with its files."""
    branch = holdings.graph.branches[name]
    templates = branch.templates
    owed = {output: holdings.found(output) for output in branch.outputs if output not in templates}
    if templates:
        owed |= _files_of_items(holdings, name)
    return owed


def _files_of_items(holdings: Holdings, name: str) -> dict[str, list[str]]:
    """Each item's outputs, with their files. A batch that has no item owes its templates."""
    branch, items = holdings.graph.branches[name], items_of(holdings, name)
    if not items:
        return {template: [] for template in branch.templates}
    found = set()
    for pattern in branch.output_patterns:
        found.update(holdings.found(pattern))
    present = sorted(found)
    owed = {}
    for outputs in items.values():
        for output in outputs:
            owed[output] = _at_or_under(present, output)
    return owed


def outdated_outputs(holdings: Holdings, name: str) -> dict[str, str]:
    """The files that were made from an item which has changed since, each with the entry that it had then."""
    progress = holdings.job.progress[name]
    if progress.ticket is None or not holdings.graph.branches[name].each:
        return {}
    outdated = {}
    if not progress.is_handed_in:
        outdated.update(progress.ticket.outdated)
    items, files = items_of(holdings, name), output_files(holdings, name)
    for item in items.keys() & changed_inputs(holdings, name, progress.ticket):
        for output in items[item]:
            for path in files[output]:
                outdated[path] = _entry_then(holdings, name, path)
    return outdated


def is_all_due(holdings: Holdings, name: str) -> bool:
    """Whether something has changed that every item rests on."""
    progress = holdings.job.progress[name]
    ticket, each = progress.ticket, holdings.graph.branches[name].each
    if ticket is None or not each:
        return False
    if is_superseded(holdings, name, ticket) or (ticket.all_due and not progress.is_handed_in):
        return True
    return bool(Scope(each).uncovered(changed_inputs(holdings, name, ticket)))


def unworked_outputs(holdings: Holdings, name: str) -> list[str]:
    """The outputs that exist, but that the branch has not changed: at all, or since their item changed."""
    touched, outdated = holdings.touched(name), outdated_outputs(holdings, name)
    unworked = []
    for output, files in output_files(holdings, name).items():
        is_touched = not touched.isdisjoint(files) or any(map(Scope([output]).covers, touched))
        is_outdated = all(outdated.get(path) == holdings.entry(path) for path in files)
        if files and (is_outdated or not is_touched):
            unworked.append(output)
    return unworked


def due_items(holdings: Holdings, name: str, blank: Collection[str]) -> Items:
    """The items whose outputs are missing, `blank` or out of date."""
    items = items_of(holdings, name)
    if not items or is_all_due(holdings, name):
        return items
    due = {*unworked_outputs(holdings, name), *blank} - excused_outputs(holdings, name)
    for output, files in output_files(holdings, name).items():
        if not files:
            due.add(output)
    return {item: outputs for item, outputs in items.items() if not due.isdisjoint(outputs)}


def excused_outputs(holdings: Holdings, name: str) -> set[str]:
    """A batch's outputs that are as they were last delivered, and whose item has not changed since."""
    deliveries = holdings.job.progress[name].deliveries
    if not deliveries or not holdings.graph.branches[name].each:
        return set()
    delivered, outdated = deliveries[-1].files, outdated_outputs(holdings, name)
    excused = set()
    for output, files in output_files(holdings, name).items():
        if all(delivered.get(path) == holdings.entry(path) and path not in outdated for path in files):
            excused.add(output)
    return excused


def _entry_then(holdings: Holdings, name: str, path: str) -> str:
    progress = holdings.job.progress[name]
    if not progress.is_handed_in:
        return holdings.entry(path)
    return progress.deliveries[-1].files.get(path, entry_in(holdings.job.start, path))


def _at_or_under(paths: list[str], output: str) -> list[str]:
    """The sorted `paths` that are the output or lie under it. "0" is the character after "/"."""
    position = bisect_left(paths, output)
    if paths[position : position + 1] == [output]:
        return [output]
    return paths[bisect_left(paths, f"{output}/") : bisect_left(paths, f"{output}0")]
