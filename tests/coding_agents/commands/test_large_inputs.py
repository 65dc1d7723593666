"""What is remembered or cut short to keep large inputs cheap never changes a result."""

import os

import pytest

from support.prices import CHECK, PLAN, START

EVEN = "tests/test_even.py"


def test_a_remembered_inspection_is_believed_only_for_its_own_content(solved):
    solved.write({EVEN: START[EVEN] + "\n"})
    solved.agents("check").ok()
    memory = solved.root / ".coding-agents/T1/inspection"
    remembered = memory.read_bytes()
    solved.write({EVEN: START[EVEN].replace("    def", "    @unittest.skip('later')\n    def")})
    solved.agents("audit").refused("tests-weakened")
    assert memory.read_bytes() == remembered
    for _ in "fresh", "remembered":
        solved.agents("finalize").refused("tests-weakened")
    memory.write_bytes(memory.read_bytes()[:20])
    solved.agents("audit").refused("tests-weakened")


def test_a_remembered_inspection_also_rests_on_the_unchanged_files_that_it_read(prices):
    prices.write({".gitignore": "pytest.ini\n", "pytest.ini": "[pytest]\npython_functions = test spec\n"})
    prices.write({"tests/test_plain.py": "def test_sum():\n    assert 1 + 1 == 2\n"})
    prices.commit()
    prices.agents("intake brief.md --check 'pytest -q'").ok()
    prices.write({"tests/test_plain.py": "def spec_sum():\n    assert 1 + 1 == 2\n"})
    assert "tests-weakened" not in prices.agents("finalize").refused().codes
    prices.write({"pytest.ini": "[pytest]\n"})
    prices.agents("finalize").refused("tests-weakened")


def test_a_test_file_too_large_to_compare_is_pointed_out(solved):
    solved.write({EVEN: "#" * (5 << 20)})
    solved.agents("check").ok()
    assert f"{EVEN}: is too large" in solved.agents("take review", "reviewer").ok().text


def test_failures_in_a_log_that_was_cut_cannot_be_waived(prices):
    prices.agents(f"intake brief.md --check 'seq 3000000; {CHECK}'").ok()
    prices.write({EVEN: START[EVEN].replace("[2, 2]", "[3, 1]")})
    counts = prices.agents("check").refused("check-failed")["runs"]["C1"]["counts"]
    assert counts["failed"] == 1 and not counts["complete"]


@pytest.mark.parametrize("entry", ["{a,b}" * 40, "a/" * 600], ids=["alternatives", "length"])
def test_a_scope_entry_past_its_limits_is_refused(prices, entry):
    assert "is over 1,000" in prices.agents(f"intake brief.md --scope {entry}").refused().text
    prices.write({"plan.toml": PLAN.replace('"tests"', f'"{entry}"')})
    assert "is over 1,000" in prices.runner("plan plan.toml").refused("plan-invalid").text


def test_a_refusal_past_a_limit_says_what_would_do(prices):
    assert "name a folder" in prices.agents(f"intake brief.md --scope {'a/' * 600}").refused().text
    assert "up to 64" in prices.agents(f"intake brief.md --id {'x' * 65}").refused("bad-id").text
    prices.agents(f"intake brief.md --scope a --id {'x' * 64}").ok()


def test_a_huge_file_is_neither_an_order_nor_a_branchs_brief(prices):
    prices.write({"dump": "", "plan.toml": PLAN + 'brief = "dump"\n'})
    os.truncate(prices.root / "dump", 100 << 20)
    assert "over 64 MB" in prices.agents("intake --order dump").refused("order-invalid").text
    prices.runner("plan plan.toml").refused("too-large")


def test_a_refusal_shows_a_dozen_ways_out_of_one_gap(opened):
    for n in range(15):
        opened.agents(f"assign part{n} --goal 'One part' --scope prices/part{n}.py").ok()
    text = opened.agents("assign whole --goal All", as_json=False).text
    assert text.count("Fix:") == 12 and "scope-overlap: 3 more" in text
    assert len(opened.agents("assign whole --goal All").refused("scope-overlap")["gaps"]) == 15


def test_long_lists_point_to_the_report(solved):
    solved.agents("check").ok()
    solved.review("--pass all " + " ".join(f"--minor 'Remark {n}.'" for n in range(1, 301)))
    for verb in "handoff", "audit":
        text = solved.agents(verb).ok()["text"]
        assert text.count("Remark") == 100 and "+200 more: `coding-agents report`" in text
    assert "Remark 300." in solved.agents("report").ok().text
