"""A job sees that no test ran wherever Coding Agents, which counts them, would count none."""

import pytest

from agentic_runner.measure.empty_runs import executed_no_test, read_output
from coding_agents.measure.output.counts import read_counts
from support.wheels import CHECKOUT

SAMPLES = sorted((CHECKOUT / "tests/coding_agents/measure/output/samples").iterdir())
GO_SKIP = "=== RUN   TestA\n--- SKIP: TestA (0.00s)\nPASS\nok  \tdemo/a\t0.005s\n"
NONE = [
    GO_SKIP,
    "-----\nRan 0 tests in 0.000s\n\nOK\n",
    "-----\nRan 2 tests in 0.000s\n\nOK (skipped=2)\n",
    "ss   [100%]\n2 skipped, 1 deselected in 0.01s\n",
    "===== 2 skipped in 0.01s =====\n",
    "Test Suites: 1 passed, 1 total\nTests:       2 skipped, 2 total\n",
    " Test Files  1 skipped (1)\n      Tests  2 skipped (2)\n",
    "\n  0 passing (1ms)\n",
    "0 examples, 0 failures\n",
    "No tests executed!\n",
    "TAP version 13\nok 1 - cuts # SKIP test name does not match pattern\n# tests 1\n# pass 0\n",
]
SOME = [
    "",
    "All checks passed!\n",
    "3 skipped by the link checker\n",
    GO_SKIP + "=== RUN   TestB\n--- PASS: TestB (0.00s)\nPASS\nok  \tdemo/b\t0.005s\n",
    "ok  \tdemo/a\t0.005s\n?   \tdemo/c\t[no test files]\n",
    "Ran 0 tests in 0.000s\n\nOK\nRan 12 tests in 0.000s\n\nOK (skipped=2)\n",
    "Tests:       2 skipped, 1 passed, 3 total\n",
    "test result: ok. 3 passed; 0 failed\ntest result: ok. 0 passed; 0 failed\n",
    "✔ cuts (0.3ms)\n\u2139 tests 1\n\u2139 pass 1\n",
    "# tests 4\n# pass  4\n",
    "0 examples, 0 failures\n3 examples, 0 failures\n",
]


def test_it_agrees_with_the_counts_of_real_runs():
    for sample in SAMPLES:
        output = f"> node --test --test-name-pattern x\n{read_output(sample)}"
        counts = read_counts(output)
        if counts.passed or not counts.failed:
            assert executed_no_test(output) == (not counts.passed), sample.name


@pytest.mark.parametrize("output", NONE + SOME)
def test_only_a_runner_that_says_none_is_believed(output):
    assert executed_no_test(output) == (output in NONE)
