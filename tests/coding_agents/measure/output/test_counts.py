"""pytest and unittest really run here. The samples are real output of the other runners, with shorter paths."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.trouble import failure_tail

SAMPLES = {
    path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).with_name("samples").iterdir())
}
JEST_FAILURE = "j/a.test.js > cut \u203a breaks"
GO_FAILURE = "demo/a.TestCut/breaks"
PYTEST_FAILURE = "test_a.py::test_breaks[a - b]"
PYTHON_FILES = {
    "test_a.py": """
import pytest
def test_keeps(): pass
@pytest.mark.parametrize("text", ["a - b"])
def test_breaks(text):
    print("9 passed in 0.01s")
    assert not text
@pytest.mark.skip
def test_later(): pass
@pytest.mark.xfail
def test_known(): assert 0
""",
    "test_broken.py": "import absent",
    "test_nested.py": """
def test_outer(pytester):
    pytester.makepyfile("def test_inner(): assert 0")
    pytester.runpytest()
    pytester.runpytest("-q")
    print("running 1 test\\ntest result: ok. 1 passed; 0 failed; 0 ignored")
    assert 0
""",
    "test_unit.py": """
import unittest
class Cut(unittest.TestCase):
    def test_keeps(self): pass
    def test_breaks(self): self.fail()
    @unittest.skip("")
    def test_later(self): pass
""",
}


def summary(output):
    counts = read_counts(output)
    return counts.passed, counts.failed, counts.skipped, counts.failing, counts.complete


@pytest.fixture
def python(tmp_path):
    for name, text in PYTHON_FILES.items():
        (tmp_path / name).write_text(text)
    env = {"PATH": os.defpath, "CI": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}

    def run(line):
        command = [sys.executable, "-m", *line.split()]
        return subprocess.run(
            command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ).stdout.decode()

    return run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *((f"pytest test_a.py {flag}", (1, 1, 2, [PYTEST_FAILURE], True)) for flag in ("-v", "-qq", "-qrA", "-s")),
        ("pytest test_a.py -q --color=yes", (1, 1, 2, [PYTEST_FAILURE], True)),
        ("pytest test_a.py -x", (1, 1, 0, [PYTEST_FAILURE], False)),
        ("pytest test_a.py -q -rN", (1, 1, 2, [], False)),
        ("pytest test_a.py -q --collect-only", (0, 0, 0, [], True)),
        ("pytest test_a.py -qq --collect-only", (0, 0, 0, [], True)),
        ("pytest test_a.py -q -k absent", (0, 0, 0, [], True)),
        ("pytest test_broken.py", (0, 1, 0, ["test_broken.py"], False)),
        *(
            (f"pytest -p pytester test_nested.py {flag}", (0, 1, 0, ["test_nested.py::test_outer"], True))
            for flag in ("", "-q", "-qq", "-s", "-qs")
        ),
        ("unittest test_unit", (1, 1, 1, ["test_unit.Cut.test_breaks"], True)),
        ("unittest test_unit -k absent", (0, 0, 0, [], True)),
        ("unittest test_broken", (0, 1, 0, ["unittest.loader._FailedTest.test_broken"], False)),
    ],
)
def test_python_runners(python, line, expected):
    assert summary(python(line)) == expected


def test_pytest_runs_in_a_row_are_summed(python):
    quiet, usual = python("pytest -q test_a.py"), python("pytest test_unit.py")
    assert summary(quiet + usual + quiet)[:3] == (3, 3, 5)
    assert len(set(read_counts(quiet + quiet).failing)) == 2


def test_a_missed_coverage_threshold_is_not_explained_by_names(python):
    assert not read_counts("FAIL Required test coverage of 90% not reached.\n" + python("pytest -q test_a.py")).complete


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "cargo": (1, 1, 1, ["breaks"], False),
        "cargo-all": (2, 1, 1, ["breaks"], True),
        "ctest": (1, 2, 2, ["crash", "rounds up"], True),
        "ctest-stopped": (1, 1, 0, ["rounds up"], False),
        "ctest-skipped": (0, 0, 1, [], True),
        "node20-files": (4, 0, 0, [], True),
        "node24-files": (4, 0, 0, [], True),
        "node24-tap-files": (4, 0, 0, [], True),
        "go": (1, 1, 0, [GO_FAILURE], True),
        "go-build": (0, 2, 0, [GO_FAILURE], False),
        "go-cached": (1, 0, 0, [], True),
        "go-json": (2, 1, 1, [GO_FAILURE], True),
        "go-v": (3, 1, 1, [GO_FAILURE], True),
        "jest": (1, 1, 2, [JEST_FAILURE], True),
        "jest-bail": (1, 1, 2, [JEST_FAILURE], False),
        "jest-colour": (1, 1, 2, [JEST_FAILURE], True),
        "jest-load": (1, 2, 2, [JEST_FAILURE, "j/b.test.js > Test suite failed to run"], False),
        "mocha": (1, 1, 2, ["cut breaks"], True),
        "node-spec": (1, 3, 2, ["n/a.test.js > breaks", "n/c.test.js > inner"], True),
        "node-tap": (1, 3, 2, ["cut > breaks", "outer > inner"], True),
        "node-tap-load": (0, 1, 0, ["/demo/n/b.test.js"], False),
        "tape": (1, 1, 0, ["breaks"], True),
        "vitest": (1, 1, 2, ["a.test.js > cut > breaks"], True),
        "vitest-load": (1, 2, 2, ["a.test.js > cut > breaks", "b.test.js [ b.test.js ]"], False),
        **{f"{runner}-none": (0, 0, 0, [], True) for runner in ("cargo", "ctest", "go", "jest", "node24", "vitest")},
    }.items(),
)
def test_other_runners(name, expected):
    assert summary(SAMPLES[name]) == expected
    assert summary(SAMPLES[name].replace("\n", "\r\n")) == expected


@pytest.mark.parametrize("labels", [("packages/a test: ", "packages/b test: "), ("a:test: ", "b:test: ")])
def test_a_workspace_with_interleaved_labels(labels):
    lines = [label + line for line in SAMPLES["jest"].splitlines() for label in labels]
    assert summary("\n".join(lines)) == (2, 2, 4, [JEST_FAILURE, f"{JEST_FAILURE} (2)"], True)


@pytest.mark.parametrize(
    "output",
    ["", "PASS", "All 3 passed", "INFO 2 failed in 0.1s", "Tests: 3 failed", "ok 1", "FAILED to connect", "# tests 3"],
)
def test_ordinary_lines_are_not_counted(output):
    assert read_counts(output) is None


@pytest.mark.parametrize("name", ["cargo", "go-v", "jest", "mocha", "node-spec", "node-tap", "tape", "vitest"])
def test_the_tail_names_a_failure(name):
    tail = failure_tail(SAMPLES[name])
    assert "breaks" in tail
    assert "\x1b" not in tail


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(sorted(SAMPLES)), min_size=1, max_size=4))
def test_runs_of_any_runners_add_up(names):
    whole = read_counts("".join(SAMPLES[name] for name in names))
    parts = [read_counts(SAMPLES[name]) for name in names]
    assert (whole.passed, whole.failed) == (sum(p.passed for p in parts), sum(p.failed for p in parts))


PYTEST_LINES = [
    "=== test session starts ===",
    "=== FAILURES ===",
    "--- Captured stdout call ---",
    "=== short test summary info ===",
    ".F [100%]",
    "FAILED a.py::b - c",
    "1 failed in 0.1s",
    "=== 1 passed in 0.1s ===",
    "=" * 70 + "\nFAIL: a (b.c)",
    "Ran 1 test in 0.1s\n\nFAILED (failures=1)",
]
LINES = sorted({line for text in SAMPLES.values() for line in text.splitlines()})


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PYTEST_LINES) | st.sampled_from(LINES) | st.text(), max_size=30), st.integers(0, 99))
def test_jumbled_output_is_never_waivable_without_names(lines, limit):
    output = "\n".join(lines)
    if counts := read_counts(output):
        assert len(set(counts.failing)) == len(counts.failing)
        assert counts.failing or not (counts.failed and counts.complete)
    assert len(failure_tail(output, limit).encode()) <= limit


@pytest.mark.parametrize(("name", "failed"), [("absent.test_a", 0), ("broken", 1), ("empty.Absent", 0)])
def test_a_name_that_unittest_cannot_find_is_no_failed_test(tmp_path, name, failed):
    (tmp_path / "broken.py").write_text("import absent")
    (tmp_path / "empty.py").touch()
    done = subprocess.run([sys.executable, "-m", "unittest", name], cwd=tmp_path, capture_output=True, text=True)
    counts = read_counts(done.stderr)
    assert (counts.passed, counts.failed) == (0, failed)


def test_a_make_target_that_a_folder_hides_ran_no_test():
    counts = read_counts("make: 'test' is up to date.\n")
    assert (counts.passed, counts.failed) == (0, 0)
    assert read_counts("make: 'build' is up to date.\n") is None
