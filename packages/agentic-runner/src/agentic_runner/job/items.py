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
    """Each output that must exist, with its files. A batch that has no item owes its templates."""
    branch = holdings.graph.branches[name]
    templates = branch.templates
    owed = {output: holdings.found(output) for output in branch.outputs if output not in templates}
    if not templates:
        return owed
    present = sorted({path for pattern in branch.output_patterns for path in holdings.found(pattern)})
    items = items_of(holdings, name)
    for outputs in items.values():
        owed |= {output: _at_or_under(present, output) for output in outputs}
    return owed if items else owed | {template: [] for template in templates}


def outdated_outputs(holdings: Holdings, name: str) -> dict[str, str]:
    """The files that were made from an item which has changed since, each with the entry that it had then."""
    progress = holdings.job.progress[name]
    if progress.ticket is None or not holdings.graph.branches[name].each:
        return {}
    outdated = {} if progress.is_handed_in else dict(progress.ticket.outdated)
    items, files = items_of(holdings, name), output_files(holdings, name)
    for item in items.keys() & changed_inputs(holdings, name, progress.ticket):
        for output in items[item]:
            outdated |= {path: _entry_then(holdings, name, path) for path in files[output]}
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
    """Those that exist, but that the branch has not changed: at all, or since their item changed."""
    touched, outdated = holdings.touched(name), outdated_outputs(holdings, name)
    unworked = []
    for output, files in output_files(holdings, name).items():
        is_touched = not touched.isdisjoint(files) or any(map(Scope([output]).covers, touched))
        is_outdated = all(outdated.get(path) == holdings.entry(path) for path in files)
        if files and (is_outdated or not is_touched):
            unworked.append(output)
    return unworked


def due_items(holdings: Holdings, name: str, blank: Collection[str]) -> Items:
    """`blank` are the files that have no content."""
    items = items_of(holdings, name)
    if not items or is_all_due(holdings, name):
        return items
    due = {*unworked_outputs(holdings, name), *blank} - excused_outputs(holdings, name)
    due.update(output for output, files in output_files(holdings, name).items() if not files)
    return {item: outputs for item, outputs in items.items() if not due.isdisjoint(outputs)}


def excused_outputs(holdings: Holdings, name: str) -> set[str]:
    """Those that the last delivery said were right as they were, while neither they nor their item have changed."""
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
    """`paths` are sorted. "0" is the character after "/"."""
    position = bisect_left(paths, output)
    if paths[position : position + 1] == [output]:
        return [output]
    return paths[bisect_left(paths, f"{output}/") : bisect_left(paths, f"{output}0")]
