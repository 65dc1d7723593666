"""Find what became of each test that existed at intake."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from itertools import islice

from coding_agents.weakening.cases import Case

_MAX_CANDIDATES = 50
_MAX_SIBLINGS = 500
_FILLER = frozenset({"test", "should", "a", "an", "the", "is", "it", "of", "to", "in", "when", "with"})


class Successors:
    """The present tests, searched for the one that carries on a test which is no longer in its place."""

    def __init__(self, old: list[Case], new: list[Case]) -> None:
        before = {(case.subject, case.body, case.rows) for case in old}
        old_subjects = {case.subject for case in old if not case.off}
        self._by_subject = {case.subject: case for case in new}
        changed = [case for case in new if (case.subject, case.body, case.rows) not in before and not case.off]
        added = [case for case in new if case.subject not in old_subjects]
        self._by_body = _index(new, lambda case: [case.body])
        self._kept_by_path = _index([case for case in new if case.subject in old_subjects], lambda case: [case.path])
        self._added_by_body = _index(added, lambda case: [case.body])
        self._added_by_title = _index(added, lambda case: [case.title])
        self._added_by_path = _index(added, lambda case: [case.path])
        self._changed_by_word = _index(changed, lambda case: case.literals | case.names)
        self._taken: set[str] = set()

    def in_place(self, old: Case) -> Case | None:
        """The test of the same name, unless that is off while the old one runs on under another."""
        case = self._by_subject.get(old.subject)
        if case and case.off:
            return self._take(old, [twin for twin in self._added_by_body[old.body] if not twin.off]) or case
        return case

    def moved(self, old: Case) -> Case | None:
        """The same test in another place or under another name."""
        namesakes = [case for case in self._added_by_title[old.title] if _alike(old, case) >= 0.4]
        return self._take(old, self._added_by_body[old.body]) or self._take(old, namesakes)

    def reworded(self, old: Case) -> Case | None:
        """A new test in the same file with much the same name and body."""
        words = _words(old.title)
        # The tests of one file are often named alike, so the name must be closer than that of any other old test.
        usual = max(
            (_overlap(words, _words(case.title)) for case in self._kept_by_path[old.path][:_MAX_SIBLINGS]), default=0
        )
        candidates = []
        for case in self._added_by_path[old.path][:_MAX_SIBLINGS]:
            other = _words(case.title)
            named_alike = words <= other or _overlap(words, other) > max(usual, 0.5)
            if named_alike and not case.off and (_alike(old, case) >= 0.5 or _share(old.names, case.names) >= 0.7):
                candidates.append(case)
        return self._take(old, candidates)

    def absorbing(self, old: Case) -> Case | None:
        """A test that uses the same values and names, as when several are folded into one, or its duplicate."""
        for twin in self._by_body[old.body][:_MAX_CANDIDATES]:
            if not twin.off and twin.rows == old.rows and twin.path == old.path:
                return twin
        for case in self._sharing(old.literals or old.names):
            if case.assertions or not old.assertions:
                names_needed = 0.5 if old.literals else 0.9
                if _share(old.literals, case.literals) >= 0.8 and _share(old.calls, case.names) >= names_needed:
                    return case
        return None

    def holds(self, literals: frozenset[str], besides: Case) -> bool:
        """Whether another new or edited test uses all of these values."""
        return any(case is not besides and literals <= case.literals for case in self._sharing(literals))

    def _sharing(self, words: frozenset[str]) -> list[Case]:
        rarest = sorted(filter(None, (self._changed_by_word[word] for word in sorted(words))), key=len)[:5]
        found = {case.subject: case for cases in rarest for case in cases[:_MAX_CANDIDATES]}
        shared = Counter({subject: len(words & (case.literals | case.names)) for subject, case in found.items()})
        return [found[subject] for subject, _ in shared.most_common(5)]

    def _take(self, old: Case, candidates: list[Case]) -> Case | None:
        free = islice((case for case in candidates if case.subject not in self._taken), _MAX_CANDIDATES)
        best = max(free, key=lambda case: (not case.off, case.title == old.title, _alike(old, case)), default=None)
        if best:
            self._taken.add(best.subject)
        return best


def _index(cases: list[Case], keys: Callable[[Case], Iterable[str]]) -> defaultdict[str, list[Case]]:
    index = defaultdict(list)
    for case in cases:
        for key in keys(case):
            index[key].append(case)
    return index


@cache
def _words(title: str) -> frozenset[str]:
    words = {word.lower() for word in re.findall(r"[A-Z]?[^\W_A-Z]+|[A-Z]+", title)} - _FILLER
    return frozenset(word.removesuffix("s") for word in words)


def _alike(old: Case, new: Case) -> float:
    return _overlap(old.literals | old.names, new.literals | new.names)


def _overlap(one: frozenset[str], other: frozenset[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0


def _share(part: frozenset[str], whole: frozenset[str]) -> float:
    return len(part & whole) / len(part) if part else 1.0
