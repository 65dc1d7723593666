"""A report tells what was so at closing, and gives away nothing of the machine."""

import pytest

from support.hostile import Page
from support.machines import needs_any_bytes_in_names
from support.prices import CHECK, DISPLAY, SMALL_TASK

KEY = "one-line-of-a-long-signing-key"
FORMATS = ("markdown", "html", "proof-loop")


def written(task, folder, form, flags=""):
    task.agents(f"report --format {form} --out {folder}/out {flags}").ok()
    return "".join(path.read_text() for path in folder.rglob("*") if path.is_file())


def test_a_closed_task_shows_its_own_diff_and_says_that_it_is_stale(done):
    assert done.agents("report").ok()["fresh"] is True
    done.write({"prices/display.py": "TODAY = 1\n", "prices/later.py": "", "tests/test_odd.py": None})
    answer = done.agents("report --format html").ok()
    text = Page(answer["text"]).text
    assert answer["fresh"] is False and "Done, but stale" in text
    assert "Changed since: prices/display.py, prices/later.py, tests/test_odd.py" in text
    assert "cents // 100" in text and "def test_odd" in text and "TODAY" not in text
    assert "3 passed" in text
    done.agents("report --format proof-loop").ok()
    assert "Stale" in done.read(".agent/tasks/T1/problems.md")


def test_any_past_task_can_be_reported(done):
    done.commit()
    done.agents(SMALL_TASK).ok()
    assert done.agents("report").ok()["state"] == "open"
    assert "Show and split prices" in done.agents("report --task T1").ok()["text"]


def test_an_edited_or_lost_receipt_is_not_reported(solved):
    solved.agents("finalize --blocked 'No time'").ok()
    receipt = ".coding-agents/T1/receipt.json"
    solved.write({receipt: solved.read(receipt).replace("blocked", "done")})
    solved.agents("report").refused("receipt-mismatch")
    solved.write({receipt: None})
    solved.agents("report").refused("receipt-missing")
    solved.agents("handoff").ok()


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("closed", [False, True])
def test_no_secret_or_home_path_is_shared_and_logs_only_on_request(prices, tmp_path_factory, form, closed):
    home = str(prices.root.parent)
    prices.env |= {"HOME": home, "API_TOKEN": "tok-5f3a9c", "SIGNING_KEY": f"{KEY}\n{KEY}"}
    check = f"echo LOG$((6*7)) $API_TOKEN $HOME/x $PWD && {CHECK}"
    prices.agents(f"intake --solo --goal 'Use tok-5f3a9c in {home}/notes' --scope . --check '{check}'").ok()
    prices.write(DISPLAY | {"settings.py": f"KEY = 'tok-5f3a9c'  # {home}/keys\n", ".env": "OTHER=hunter22\n"})
    prices.write({"signing.txt": f"{KEY}\n{KEY}\n"})
    prices.agents(f"check --as {home}/me").ok()
    if closed:
        prices.finalize()
    for flags in "", "--logs":
        text = written(prices, tmp_path_factory.mktemp("shared"), form, flags)
        assert "tok-5f3a9c" not in text and home not in text and "hunter22" not in text and KEY not in text
        assert ("LOG42 *** ~/x ." in text) == bool(flags)


@needs_any_bytes_in_names
def test_files_that_have_no_diff_are_still_named(prices):
    prices.agents(SMALL_TASK).ok()
    prices.write({"prices/logo.png": b"\x89PNG\0", "prices/caf\udce9.py": b"caf\xe9\n", "prices/tax.py": None})
    prices.write({"prices/long.txt": "line\n" * 2100})
    (prices.root / "prices/shares.py").chmod(0o755)
    text = Page(prices.agents("report --format html", as_json=False).ok().stdout).text
    for told in "logo.png added; not shown", "tax.py deleted +0", "shares.py mode changed", "101 more lines left out":
        assert told in text
    assert "caf\\udce9.py added +1" in text
    for form in FORMATS:
        prices.agents(f"report --format {form} --out {form}").ok()


def test_printing_a_report_writes_nothing(done):
    def state():
        return {path: path.stat().st_mtime_ns for path in done.root.rglob("*") if path.is_file()}

    before = state()
    for form in "markdown", "html":
        assert "Done" in done.agents(f"report --format {form}").ok()["text"]
    assert state() == before


def test_the_timeline_tells_who_did_what_in_order(opened):
    thread = "019f3c2a-7b1e-7c30-9d44-0a1b2c3d4e5f"
    steps = [
        ("lead", "assign first --goal G --scope prices", "lead assigned first"),
        (thread, "take first", "thread …2c3d4e5f first: taken again"),
        ("second", "take first --over", "second first: cancelled"),
        ("lead", "cancel first --reason stale_premise", ""),
        ("lead", "decide 'No rounding'", "lead recorded D2"),
        ("lead", "amend --why '{more} time' --timeout 60", "lead amended it: {more} time"),
        ("lead", "assign last --goal G --scope tests", "lead assigned last"),
        ("third", "take last", "third last: no result"),
        ("lead", "cancel --reason user_stop", "lead closed it: cancelled"),
    ]
    for who, line, _ in steps:
        opened.agents(line, who).ok()
    text = Page(opened.agents("report --format html").ok()["text"]).text
    assert "Cancelled, not done" in text
    places = [text.index(told) for _, _, told in steps if told]
    assert places == sorted(places)


def test_an_audit_of_a_branch_shows_the_diff_that_was_reviewed(prices):
    prices.git("checkout -q -b feature")
    prices.write(DISPLAY)
    prices.commit()
    prices.agents("intake --kind audit --base main --goal 'Is it sound?'").ok()
    assert all(words in prices.agents("report").ok()["text"] for words in ("Files reviewed", "display.py` modified"))
    prices.review()
    prices.finalize()
    prices.write({"prices/display.py": "TODAY = 1\n"})
    text = Page(prices.agents("report --format html").ok()["text"]).text
    assert "Files reviewed" in text and "cents // 100" in text and "TODAY" not in text
    alone = prices.agents("report --receipt .coding-agents/T1/receipt.json").ok()
    assert alone["fresh"] is False and "differ here: prices/display.py" in alone["text"]


@pytest.mark.parametrize("form", FORMATS)
def test_attached_files_are_named(solved, tmp_path_factory, form):
    solved.write({"../shot.png": b"\x89PNG"})
    solved.agents("take evidence", "builder").ok()
    solved.agents("collect evidence --summary Seen --attach ../shot.png", "builder").ok()
    assert "-shot.png" in written(solved, tmp_path_factory.mktemp("shared"), form)
