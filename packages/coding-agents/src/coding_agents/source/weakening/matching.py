"""Find what became of each test that existed at intake."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from itertools import islice
from operator import attrgetter

from coding_agents.source.cases.case import Case

# These keep the search linear in the number of tests.
_MAX_CANDIDATES = 20
_MAX_SIBLINGS = 300
_DISTINCTIVE_WORDS = 8  # Shorter tests look alike by chance.
_DISTINCTIVE_VALUE = 8  # Characters.
_ASSERTS = re.compile(
    r"[aA]ssert|expect$|to$|eq$|Should|to(?:Be|Equal|StrictEqual|Have|Contain|Match|Throw)|\w*[eE]qual$"
)
_FILLER = frozenset({"test", "should", "a", "an", "the", "is", "it", "of", "to", "in", "when", "with"})


class _Index:
    """Tests by key. A test may have many keys."""

    def __init__(self) -> None:
        self._cases: defaultdict[Hashable, dict[str, Case]] = defaultdict(dict)
        self._keys: dict[str, list[Hashable]] = {}

    def add(self, case: Case, keys: Iterable[Hashable]) -> None:
        self._keys[case.subject] = list(keys)
        for key in self._keys[case.subject]:
            self._cases[key][case.subject] = case

    def get(self, key: Hashable, limit: int = _MAX_CANDIDATES) -> list[Case]:
        return list(islice(self._cases[key].values(), limit))

    def remove(self, case: Case) -> None:
        for key in self._keys.pop(case.subject):
            del self._cases[key][case.subject]


class Successors:
    """The present tests, searched for the one that carries on an old test. A new test carries on only one."""

    def __init__(self, old: list[Case], new: list[Case]) -> None:
        before = {(case.subject, case.body, case.rows) for case in old}
        old_subjects = {case.subject for case in old if not case.off}
        self._by_subject = {case.subject: case for case in new}
        on_both_sides = old_subjects & self._by_subject.keys()
        self._old_places, self._new_places = _places(old, on_both_sides), _places(new, on_both_sides)
        self._changed, self._asserting, self._added, self._kept = _Index(), _Index(), _Index(), _Index()
        for case in self._by_subject.values():
            if (case.subject, case.body, case.rows) not in before and not case.off:
                self._changed.add(case, case.literals | case.names)
                self._asserting.add(case, case.assertions)
            if case.subject not in old_subjects:
                self._added.add(case, _likenesses(case))
            elif not case.off:
                self._kept.add(case, [case.path, (case.path, case.body, case.rows)])

    def in_place(self, old: Case) -> Case | None:
        """The test of the same name, unless that is off while the old one runs on under another."""
        case = self._by_subject.get(old.subject)
        if case and case.off:
            return self._take(old, [twin for twin in self._added.get(("body", old.body)) if not twin.off]) or case
        return case

    def moved(self, old: Case) -> Case | None:
        """The same test in another place."""
        return self._take(old, self._added.get((old.title, old.body, old.rows)))

    def renamed(self, old: Case) -> Case | None:
        """The same body under another name, or the same name on much the same body."""
        namesakes = []
        for case in self._added.get(("title", old.title)):
            if _alike(old, case) >= 0.4 or not case.names or not old.names:
                namesakes.append(case)
        return self._take(old, self._added.get(("body", old.body))) or self._take(old, namesakes)

    def retabled(self, old: Case) -> Case | None:
        """A new test over the same values, as when `test.each` becomes a loop."""
        if not old.rows:
            return None
        same_values = self._added.get(("rows", _row_values(old)))
        return self._take(old, [case for case in same_values if _exercised(old) & case.calls])

    def reworded(self, old: Case) -> Case | None:
        """A new test that differs only in its identifiers, or a much alike one in the same file."""
        same_shape = self._added.get(_shape(old)) if old.literals else []
        if same_shape:
            return self._take(old, same_shape)
        words = _words(old.title)
        # The tests of one file resemble each other, so the new one must be closer than any other old one.
        siblings = self._kept.get(old.path, _MAX_SIBLINGS)
        usual_name = max([0.5, *(_overlap(words, _words(case.title)) for case in siblings)])
        usual_body = max([0.6, *(_alike(old, case) for case in siblings)])
        is_distinctive = len(old.literals | old.names) >= _DISTINCTIVE_WORDS

        def carries_on(case: Case) -> bool:
            if words <= _words(case.title) or _overlap(words, _words(case.title)) > usual_name:
                return _alike(old, case) >= 0.5 or _share(old.names, case.names) >= 0.7
            return is_distinctive and _alike(old, case) > usual_body

        added = self._added.get(("path", old.path), _MAX_SIBLINGS)
        return self._take(old, [case for case in added if not case.off and carries_on(case)])

    def absorbing(self, old: Case) -> Case | None:
        """A test that uses the same values and names, as when several are folded into one, or its duplicate."""
        duplicates = self._kept.get((old.path, old.body, old.rows))
        if duplicates:
            return duplicates[0]
        calls_needed = 0.5 if old.literals else 0.9
        for case in self._sharing(old.literals or old.names):
            covers = _share(old.literals, case.literals) >= 0.8 and _share(_exercised(old), case.names) >= calls_needed
            if covers and (case.assertions or not old.assertions):
                return case
        return None

    def replacing(self, old: Case) -> Case | None:
        """A new test of the same code that stands where the old one stood, with a like name or a value of its own."""
        own_values = {value for value in old.literals if len(value) >= _DISTINCTIVE_VALUE}
        for sibling in self._kept.get(old.path, _MAX_SIBLINGS):
            own_values -= sibling.literals
        candidates = []
        for case in self._added.get(("path", old.path), _MAX_SIBLINGS):
            stands_there = self._new_places[case.subject] == self._old_places[old.subject]
            tests_the_same = case.assertions and not case.off and _exercised(old) & case.calls
            has_like_name = _overlap(_words(old.title), _words(case.title)) >= 0.5
            if stands_there and tests_the_same and (has_like_name or own_values & case.literals):
                candidates.append(case)
        return self._take(old, candidates)

    def is_split(self, old: Case) -> bool:
        """Whether each of its cases, or else each of its assertions, lives on in a new or edited test."""
        if old.rows:
            return all(self._tries(row.literals, old) for row in old.rows)
        return len(set(old.assertions)) > 1 and all(self.asserts(assertion, old) for assertion in old.assertions)

    def _tries(self, values: frozenset[str], old: Case) -> bool:
        return any(
            values <= case.literals and case.assertions and _exercised(old) & case.calls
            for case in self._sharing(values)
        )

    def asserts(self, assertion: str, old: Case) -> bool:
        """Whether a new or edited test of the same code makes this assertion."""
        return any(_exercised(old) & case.calls for case in self._asserting.get(assertion))

    def holds(self, literals: frozenset[str], besides: Case) -> bool:
        """Whether another new or edited test uses all of these values."""
        return any(case is not besides and literals <= case.literals for case in self._sharing(literals))

    def _sharing(self, words: frozenset[str]) -> list[Case]:
        """The five new or edited tests that use most of these words, among those that use the rarest."""
        users = [self._changed.get(word) for word in sorted(words)]
        shared: Counter[str] = Counter()
        for cases in sorted(filter(None, users), key=len)[:5]:
            for case in cases:
                shared[case.subject] = len(words & (case.literals | case.names))
        return [self._by_subject[subject] for subject, _ in shared.most_common(5)]

    def _take(self, old: Case, candidates: list[Case]) -> Case | None:
        """The likeliest of the candidates, which no other old test can then have."""

        def likelihood(case: Case) -> tuple[bool, bool, float]:
            return not case.off, case.title == old.title, _alike(old, case)

        best = max(candidates, key=likelihood, default=None)
        if best:
            self._added.remove(best)
        return best


def _places(cases: list[Case], landmarks: set[str]) -> dict[str, str]:
    """For each test, the last landmark before it in its file."""
    last: dict[str, str] = {}
    places = {}
    for case in sorted(cases, key=attrgetter("line")):
        places[case.subject] = last.get(case.path, "")
        if case.subject in landmarks:
            last[case.path] = case.subject
    return places


def _likenesses(case: Case) -> list[Hashable]:
    whole = (case.title, case.body, case.rows)
    parts = [("body", case.body), ("title", case.title), ("path", case.path), ("rows", _row_values(case))]
    return [whole, *parts, _shape(case)]


def _row_values(case: Case) -> frozenset[frozenset[str]]:
    return frozenset(row.literals for row in case.rows or ())


def _exercised(case: Case) -> frozenset[str]:
    """What a test calls, apart from its way of asserting."""
    return frozenset(name for name in case.calls if not _ASSERTS.match(name)) or case.calls


def _shape(case: Case) -> Hashable:
    return re.sub(r"\w+", "", case.body), case.literals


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
