"""Makes the uncommitted edits in a task's scope part of it, since they will be committed with it."""

from collections.abc import Callable, Mapping

from control_plane_schema.documents.tree import Settled, Tree

# Path → the entry that it had before an edit which the task did not make, but answers for.
EarlierEntries = dict[str, str]


def before_edits(tree: Tree, is_taken_in: Callable[[str], bool], settled: Mapping[str, Settled]) -> EarlierEntries:
    """Each such file's entry in the commit, or as a done receipt covers it. A file that is still so is left out."""
    entries = {}
    for path, change in tree.files.items():
        noted = settled.get(path)
        is_covered = noted is not None and noted.is_done and noted.at_base == change.before
        before = noted.entry if noted and is_covered else change.before
        if before != change.after and is_taken_in(path):
            entries[path] = before
    return entries
