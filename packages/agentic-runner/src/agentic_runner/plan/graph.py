"""A plan's branches as a graph: what comes before what, and whose each path is."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from graphlib import TopologicalSorter

from agentic_runner.plan.form import Branch
from agentic_runner.plan.overlaps import ScopeEntry, possible_pairs
from control_plane_schema.documents.scope import Scope, anchor, overlaps, with_parents


class Graph:
    def __init__(self, branches: dict[str, Branch]) -> None:
        self.branches = branches
        self._owners: dict[str, list[str]] = {}
        self._scopes: dict[str, Scope] = {}

    @cached_property
    def ordered(self) -> list[str]:
        """Each branch after all that it needs. CycleError if there is no such order."""
        return list(TopologicalSorter({name: each.needs for name, each in self.branches.items()}).static_order())

    def precedes(self, earlier: str, later: str) -> bool:
        return bool(self._ancestors[later] & self._bits[earlier])

    def ancestors(self, name: str) -> list[str]:
        return [each for each in self.branches if self.precedes(each, name)]

    def prerequisites(self, name: str) -> list[str]:
        """All that it needs, however indirectly, and the branches beside it that write those branches' files."""
        found = dict.fromkeys(self.ancestors(name))
        for earlier, later in self._sharing:
            if self.precedes(earlier, name) and not self.precedes(name, later):
                found[later] = None
        return list(found)

    def scope(self, name: str) -> Scope:
        if name not in self._scopes:
            self._scopes[name] = Scope(self.branches[name].writes, self.branches[name].forbid)
        return self._scopes[name]

    def owners(self, path: str) -> list[str]:
        if path not in self._owners:
            near = []
            for folder in with_parents(path):
                near += self._by_anchor.get(folder, [])
            self._owners[path] = [name for name in dict.fromkeys(near) if self.scope(name).covers(path)]
        return self._owners[path]

    def by_owner(self, paths: Iterable[str]) -> dict[str, list[str]]:
        owned: dict[str, list[str]] = {name: [] for name in self.branches}
        for path in paths:
            for name in self.owners(path):
                owned[name].append(path)
        return owned

    def maker_of_brief(self, name: str) -> str:
        """The earlier branch that has this one's brief among its outputs, if any."""
        brief = self.branches[name].brief
        for owner in self.owners(brief):
            if self.precedes(owner, name) and Scope(self.branches[owner].output_patterns).covers(brief):
                return owner
        return ""

    def shared_entries(self, ordered: bool) -> Iterator[tuple[ScopeEntry, ScopeEntry]]:
        """Two branches' entries that could name one file, where one branch needs the other, or where neither does."""
        entries = []
        for name, branch in self.branches.items():
            entries += [ScopeEntry(name, entry) for entry in branch.writes]
        for first, second in possible_pairs(entries):
            is_ordered = self.precedes(first.branch, second.branch) or self.precedes(second.branch, first.branch)
            if first.branch == second.branch or is_ordered != ordered:
                continue
            if overlaps(first.pattern, second.pattern) and not self._barred(first, second):
                yield first, second

    def _barred(self, first: ScopeEntry, second: ScopeEntry) -> bool:
        forbidden = self.branches[first.branch].forbid + self.branches[second.branch].forbid
        return bool(forbidden) and any(map(Scope(forbidden).covers, (first.pattern, second.pattern)))

    @cached_property
    def _sharing(self) -> list[tuple[str, str]]:
        """Each (earlier, later) pair of branches whose scopes overlap."""
        pairs = []
        for first, second in self.shared_entries(ordered=True):
            if self.precedes(first.branch, second.branch):
                pairs.append((first.branch, second.branch))
            else:
                pairs.append((second.branch, first.branch))
        return pairs

    @cached_property
    def _bits(self) -> dict[str, int]:
        return {name: 1 << position for position, name in enumerate(self.branches)}

    @cached_property
    def _ancestors(self) -> dict[str, int]:
        """Each branch's ancestors as a set of bits, since a long chain has a great many."""
        found = dict.fromkeys(self.branches, 0)
        for name in self.ordered:
            for need in self.branches[name].needs:
                found[name] |= found[need] | self._bits[need]
        return found

    @cached_property
    def _by_anchor(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for name, branch in self.branches.items():
            for entry in branch.writes:
                index.setdefault(anchor(entry), []).append(name)
        return index
