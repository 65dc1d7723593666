"""The names of the tests that ran."""

from pathlib import Path

import pytest

from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.names import failed_tests, read_names
from coding_agents.measure.output.tally import read_log

SAMPLES = Path(__file__).with_name("samples")


def titles(text):
    return {ran.title for ran in read_names(text)}


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("cargo-all", {"keeps", "breaks", "src/lib.rs - cut"}),
        ("go-v", {"TestKeeps", "TestCut", "TestB"}),
        ("jest-colour", {"keeps", "breaks"}),
        ("vitest", {"keeps", "breaks"}),
        ("node-tap", {"keeps", "breaks", "inner", "outer"}),
        ("node-spec", {"keeps", "breaks", "cut", "inner", "outer"}),
        ("node-tap-load", set()),
    ],
)
def test_titles_leave_out_skipped_tests_files_and_parameters(sample, expected):
    assert titles(read_log(SAMPLES / f"{sample}.txt")) == expected


def test_python_runners():
    by_pytest = "\nPASSED t.py::A::test_a[x - y]\nFAILED t.py::test_b - no\nXFAIL t.py::test_c\nERROR u.py\n"
    by_unittest = "\ntest_a (t.A.test_a)\nWhat it shows. ... ok\ntest_b (t.A) ... FAIL\ntest_c (t.A) ... skipped 'x'\n"
    assert titles(by_pytest) == titles(by_unittest) == {"test_a", "test_b"}


def test_lines_that_a_workspace_labels():
    assert titles("\napp test:   ✓ keeps (2 ms)\ncart test:  ✓ a.test.ts > cut > trims 1ms\n") == {"keeps", "trims"}


@pytest.mark.parametrize("sample", ["jest-load", "vitest-load", "go-build"])
def test_a_file_that_fails_to_load_is_no_failed_test(sample):
    counts = read_counts(read_log(SAMPLES / f"{sample}.txt"))
    assert counts.failed == 2
    assert [name.endswith("breaks") for name in failed_tests(counts)] == [True]
