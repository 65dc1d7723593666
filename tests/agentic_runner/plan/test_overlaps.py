from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from agentic_runner.plan.overlaps import ScopeEntry, possible_pairs
from control_plane_schema.documents.scope import Scope

FOLDERS = st.lists(st.sampled_from(["a", "ab", "b", "*", "a*", "*b", "**", "?"]), max_size=3)
NAMES = st.sampled_from(["a", "*", "**", "x.py", "ax.py", "*.py", "*x.py", "x.md"])
ENTRIES = st.builds(lambda folders, name: "/".join([*folders, name]), FOLDERS, NAMES)
PATHS = st.from_regex(r"((a|ab|b)/){0,3}(a|x\.py|ax\.py|x\.md)", fullmatch=True)


@given(st.lists(ENTRIES, max_size=20, unique=True), PATHS)
def test_no_pair_that_names_one_file_is_passed_over(entries, path):
    pairs = possible_pairs([ScopeEntry("", entry) for entry in entries])
    found = {frozenset([first.pattern, second.pattern]) for first, second in pairs}
    covering = [entry for entry in entries if Scope([entry]).covers(path)]
    assert [pair for pair in combinations(covering, 2) if frozenset(pair) not in found] == []


def test_globs_with_one_start_are_not_all_compared():
    for pattern in "o/**/m{}.py", "o/*/m{}/x", "o/*-{}.md":
        assert list(possible_pairs([ScopeEntry(str(n), pattern.format(n)) for n in range(1000)])) == []
