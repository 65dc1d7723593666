import pytest
from hypothesis import given
from hypothesis import strategies as st

from control_plane_schema.documents.scope import Scope, normalise, overlaps


@pytest.mark.parametrize(
    ("entry", "inside", "outside"),
    [
        ("src", ["src", "src/a/b.py"], ["src2/a.py", "lib/src/a.py"]),
        ("app/[id]/page.tsx", ["app/[id]/page.tsx"], ["app/i/page.tsx"]),
        ("app/[id]/*.tsx", ["app/[id]/x.tsx"], ["app/d/x.tsx"]),
        ("*.py", ["a.py"], ["src/a.py", "a.pyc"]),
        ("src/**/*.py", ["src/a.py", "src/b/c/a.py"], ["a.py", "src/a.js"]),
        ("packages/*", ["packages/a/b.py"], ["packages2/a"]),
        (".", ["a", ".hidden/b", "line\nbreak"], []),
    ],
)
def test_what_an_entry_covers(entry, inside, outside):
    assert [path for path in inside + outside if Scope([entry]).covers(path)] == inside


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("./src/", ["src"]), ("src\\a.py", ["src/a.py"]), ("/repo/src", ["src"]), ("a.{js, ts}", ["a.js", "a.ts"])],
)
def test_entries_as_people_type_them(typed, expected):
    assert normalise(typed, "/repo") == expected


@pytest.mark.parametrize("typed", ["..", "src/../../x", "/etc", "~/x", ".git/hooks", "C:\\x", " "])
def test_an_entry_may_not_leave_the_repository(typed):
    with pytest.raises(ValueError, match="inside the repository"):
        normalise(typed, "/repo")


@pytest.mark.parametrize(
    ("first", "second"), [("src/*.py", "src/*.js"), ("**/*.py", "README.md"), ("src", "src2"), ("a/**", "b/**")]
)
def test_plainly_disjoint_entries_do_not_overlap(first, second):
    assert not overlaps(first, second)


def joined(names):
    return st.lists(st.sampled_from(names), min_size=1, max_size=3).map("/".join)


ENTRIES = joined(["a", "b", "ab", "*", "a*", "?", "**"])
PATHS = joined(["a", "b", "ab"])


@given(ENTRIES, ENTRIES, PATHS)
def test_entries_that_share_a_path_overlap(first, second, path):
    assert overlaps(first, second) == overlaps(second, first)
    assert overlaps(first, second) or not (Scope([first]).covers(path) and Scope([second]).covers(path))


@given(st.lists(ENTRIES, max_size=3), st.lists(ENTRIES, max_size=3), PATHS)
def test_a_forbidden_path_wins(include, forbid, path):
    assert Scope(include, forbid).covers(path) == (Scope(include).covers(path) and not Scope(forbid).covers(path))


@given(ENTRIES, ENTRIES, PATHS)
def test_a_covered_glob_matches_nothing_outside(outer, inner, path):
    if Scope([outer]).covers(inner) and Scope([inner]).covers(path):
        assert Scope([outer]).covers(path)
