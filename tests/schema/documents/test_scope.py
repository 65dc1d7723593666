import re

import pytest
from hypothesis import assume, given, settings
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


GLOBS = st.lists(st.sampled_from(["a", "b", "/a", "*", "?", "/**/b", "**b"]), min_size=1, max_size=6).map("".join)
LONGER_PATHS = st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=4).map("/".join)


@settings(max_examples=500)
@given(GLOBS, GLOBS, LONGER_PATHS)
def test_matching_agrees_with_a_plain_regular_expression(glob, other, path):
    plain = {"/**/": "/(.*/)?", "*": "[^/]*", "?": "[^/]"}
    pattern = re.sub(r"/\*\*/|\*+|\?", lambda found: plain.get(found[0], ".*"), glob)
    assume("***" not in glob and not glob.startswith("**/"))
    assert Scope([glob]).covers(path) == bool(re.fullmatch(f"{pattern}(/.*)?", path))
    assert overlaps(glob, path) or not Scope([glob]).covers(path)
    assert bool(Scope([glob, other]).overlap([path])) == (overlaps(glob, path) or overlaps(other, path))


def test_long_and_starry_globs_are_answered():
    assert not Scope(["*a" * 400 + "*b", "**a" * 300 + "b", "**/a/" * 150 + "b"]).covers("a" * 255 + "/a" * 500)
    assert not overlaps("b" * 900 + "*c", "b" * 900 + "*d")
    assert not overlaps("*/" * 490 + "a", "*/" * 490 + "b")


def test_thousands_of_globs():
    scope = Scope(f"o/**/m{number}.py" for number in range(5000))
    assert scope.uncovered(f"o/x/m{number}.py" for number in range(5001)) == ["o/x/m5000.py"]
    assert scope.overlap(f"o/**/m{number}.py" for number in range(4999, 10_000)) == ["o/**/m4999.py"]
