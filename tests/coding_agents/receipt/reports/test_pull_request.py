"""The Markdown report, as the body of a pull request."""

from support.prices import CHECK, SMALL_TASK, START


def body(project):
    return project.agents("report", as_json=False).ok().text


def test_an_ordinary_change_is_told_with_no_warning_and_no_thread(solved):
    solved.agents("amend --why Pictures --scope-add docs --commits --check-add 'test -f README.md'").ok()
    solved.agents("amend --why Slip --check-drop C1").ok()
    solved.agents(f"amend --why Restored --check-add '{CHECK}'").ok()
    solved.write({"tests/test_even.py": None, "tests/test_halves.py": START["tests/test_even.py"] + "# Moved\n"})
    solved.commit()
    solved.agents("check").ok()
    solved.review("--pass all --minor Naming", who="thread-1")
    solved.finalize()
    text = body(solved)
    assert text.startswith("## ✅ Done\n") and "⚠" not in text and "dropped" not in text and "thread-1" not in text
    assert "- `tests/test_halves.py` renamed from `tests/test_even.py` (+1 -0)" in text and "deleted" not in text
    assert "5 files changed" in text
    assert "- `prices/shares.py` modified (+1 -1)" in text and "19 lines added and 2 removed." in text
    assert "2 tests added: `tests/test_display.py::Test::test_decimals`, " in text and "removed:" not in text
    assert "Amended (Pictures): widened the scope by docs; allowed commits" in text and "by the reviewer" in text
    solved.write({"prices/shares.py": ""})
    assert "⚠" not in body(solved) and "stale" in body(solved)


def test_only_what_stays_loosened_or_unproved_is_a_warning(prices):
    prices.write({"prices/logo.png": b"\0PNG"})
    prices.commit()
    prices.agents(f"{SMALL_TASK} --no-proof --check 'test -d prices' --check 'test -d tests'").ok()
    prices.agents("amend --why Slow --check-drop C2,C3").ok()
    prices.agents("amend --why Back --check-add 'test -d tests'").ok()
    prices.write({"prices/logo.png": None, "prices/icon.png": b"\0PNG", "prices/new.py": "NEW = 1\n"})
    prices.agents("check").ok()
    warnings = prices.finalize()["warnings"]
    assert warnings == ["Amended (Slow): dropped the check `test -d prices`", "Not proved: it was turned off"]
    text = body(prices)
    assert text.startswith("## ⚠️ Done, with 2 caveats") and "`prices/icon.png` renamed from `prices/logo.png`" in text


def test_a_flag_that_overrode_the_brief_counts_until_it_is_taken_back(prices):
    assert "overrode the brief: dropped the check" in prices.agents("intake brief.md --check 'test -d .'").ok().text
    assert "dropped the check" in body(prices)
    prices.agents(f"amend --why Back --check-add '{CHECK}'").ok()
    assert "dropped the check" not in body(prices)
