import pytest

from support.prices import BRIEF, DISPLAY, ODD_FIX, ODD_TEST, SMALL_TASK
from support.project import finished

ASSIGN_DISPLAY = (
    "assign display --goal 'Write show' --scope prices/display.py --scope tests/test_display.py --covers AC1"
)


@pytest.fixture
def taken(opened):
    opened.agents(ASSIGN_DISPLAY).ok()
    opened.agents("take display", "worker").ok()
    return opened


def test_whatever_binds_a_worker_reaches_its_packet(prices):
    sections = {
        "Functional requirements": "Round half up",
        "Nonfunctional requirements": "No allocation per call",
        "Unresolved questions": "Which thousands separator?",
        "Permissions": "May read the staging logs",
        "Stop conditions": "A public signature must change",
    }
    prices.write({"brief.md": BRIEF + "".join(f"\n## {name}\n\n- {text}\n" for name, text in sections.items())})
    prices.agents("decide 'A comma is never used'").ok()
    prices.agents("intake brief.md").ok()
    prices.agents(ASSIGN_DISPLAY).ok()
    packet = prices.agents("take display", "worker", as_json=False).ok().text
    binding = ["A comma is never", "Whole cents", "other than euros", "two decimals", "prices/tax.py", "production"]
    assert [packet.count(words) for words in [*sections.values(), *binding]] == [1] * 11
    assert "loses no cent" not in packet


def test_the_diff_is_measured_and_an_empty_one_refused(taken):
    taken.write(ODD_FIX)
    taken.agents("collect display --summary Done", "worker").refused("no-change")
    taken.write(DISPLAY)
    collected = taken.agents("collect display --summary Done", "worker").ok()
    assert collected["files"] == list(DISPLAY)
    assert "prices/shares.py" in collected["text"]


def test_an_empty_diff_can_be_waived(taken):
    taken.agents("waive no-change --why 'It was right already'").ok()
    assert taken.agents("collect display", "worker").ok()["files"] == []


def test_two_writers_of_one_file_must_be_ordered(taken):
    taken.agents("assign tests --goal Tests --scope 'tests/*.py'").refused("scope-overlap")
    taken.agents("assign tests --goal Tests --scope 'tests/*.py' --after display").ok()
    taken.agents("assign last --goal Last --after tests").ok()
    taken.agents("assign look --goal Look --role explorer --scope tests").ok()
    taken.agents("take tests", "second").refused("not-ready")
    taken.agents("cancel tests --reason stale_premise").ok()
    taken.agents("take last", "second").refused("not-ready")


@pytest.mark.parametrize("scope", ["README.md", "prices/tax.py", ".", "../elsewhere", "**/*.py"])
def test_an_assignment_stays_inside_the_task(opened, scope):
    opened.agents(f"assign x --goal X --scope '{scope}'").refused("out-of-scope")


@pytest.mark.parametrize(
    "line", ["assign x --goal X --covers AC9", "assign x --goal X --after y", "take y", "collect y", "status --task T9"]
)
def test_an_unknown_id_is_named(opened, line):
    assert opened.agents(line).refused("unknown-id").gap("unknown-id")["subject"] in line


@pytest.mark.parametrize(
    "line",
    [
        SMALL_TASK,
        "amend --why x",
        "waive no-change --why x",
        "finalize --blocked x",
        "cancel --reason user_stop",
        "assign x --goal X",
        "decide x",
    ],
)
def test_a_worker_is_pointed_to_its_own_assignment(taken, line):
    assert "take display" in taken.agents(line, "worker").refused("not-yours").gap("not-yours")["fix"]


def test_a_parent_that_does_an_assignment_itself_may_still_finalize(opened):
    opened.agents(ASSIGN_DISPLAY).ok()
    opened.thread("resumed")
    opened.agents("take display", "resumed").ok()
    opened.write(DISPLAY)
    opened.agents("collect display", "resumed").ok()
    opened.prove()
    opened.agents("finalize", "resumed").ok()


def test_a_vanished_worker_is_replaced_and_its_late_result_superseded(taken):
    taken.write(DISPLAY)
    taken.agents("take display", "second").refused("already-taken")
    taken.agents("take display --over", "second").ok()
    taken.agents("collect display --summary Late", "worker").refused("superseded")
    assert taken.agents("collect display --summary Done", "second").ok()["files"] == list(DISPLAY)


def test_of_ten_claims_at_once_one_wins(opened):
    opened.agents(ASSIGN_DISPLAY).ok()
    claims = [opened.start("coding-agents", "take display", f"twin-{number}") for number in range(10)]
    assert sorted(finished(claim).status for claim in claims) == [0] + [1] * 9


def test_only_an_amendment_that_touches_a_worker_supersedes_it(taken):
    taken.write(DISPLAY | {"brief.md": BRIEF.replace("loses no cent", "is fair")})
    taken.agents("amend --why 'Another criterion' --scope-add docs").ok()
    taken.agents("decide 'A comma is never used'").ok()
    taken.agents("collect display", "worker").refused("superseded")
    taken.agents("take display", "worker").ok()
    taken.write({"brief.md": BRIEF})
    taken.agents("amend --why 'Not its criterion'").ok()
    assert taken.agents("collect display", "worker").ok()["files"] == list(DISPLAY)


def test_a_blocked_assignment_stays_visible_until_it_is_settled(taken):
    taken.agents("collect display --blocked 'Needs a decision'", "worker").ok()
    assert "Needs a decision" in taken.agents("status", as_json=False).text
    taken.write(ODD_FIX | ODD_TEST)
    taken.prove()
    assert taken.agents("finalize").refused().codes == {"assignment-open"}
    assert "No thread was stopped" in taken.agents("cancel display --reason blocker_or_failure").ok().text
    taken.finalize()


def test_an_overdue_worker_is_reported_and_not_cancelled(opened):
    opened.agents(f"{ASSIGN_DISPLAY} --due 1s").ok()
    opened.agents("take display", "worker").ok()
    while "display overdue" not in (text := opened.agents("status").text):
        assert "display running" in text
    opened.write(DISPLAY)
    opened.agents("collect display", "worker").ok()


def test_an_explorer_changes_nothing_but_is_not_blamed_for_a_writer(taken):
    taken.agents("assign look --goal Look --role explorer").ok()
    taken.agents("take look", "explorer").ok()
    taken.write(DISPLAY | ODD_TEST)
    taken.agents("collect display", "worker").ok()
    taken.agents("collect look --summary Seen", "explorer").refused("out-of-scope")
    taken.write(dict.fromkeys(ODD_TEST))
    taken.agents("collect look --summary 'Rounding is in tax.py'", "explorer").ok()
    assert "Rounding is in tax.py" in taken.agents("handoff").text


def test_gathering_evidence_changes_no_code(solved):
    solved.agents("take evidence", "builder").ok()
    solved.agents("check", "builder").ok()
    solved.write({"shot.png": b"\x89PNG", "prices/extra.py": ""})
    solved.agents("collect evidence --attach shot.png", "builder").refused("out-of-scope")
    solved.write({"prices/extra.py": None})
    solved.agents("collect evidence --attach shot.png", "builder").ok()
    assert "shot.png" in solved.agents("take review", "reviewer").ok().text
    assert solved.finish()["assignments"][0]["attachments"][0].endswith("shot.png")


def test_cost_does_not_grow_and_a_new_thread_hears_only_what_is_left(opened):
    sizes = []
    for number in range(50):
        opened.agents(f"assign part{number:02} --goal Part --scope prices/p{number:02}.py").ok()
        if number < 49:
            sizes.append(len(opened.agents(f"take part{number:02}", f"w{number}", as_json=False).ok().text))
    assert len(set(sizes[1:])) == 1  # The first was the only writer, and is told to run the checks.
    assert len(opened.agents("status", "new", as_json=False).text.encode()) <= 1200
    for number in range(49):
        opened.write({f"prices/p{number:02}.py": ""})
        opened.agents(f"collect part{number:02}", f"w{number}").ok()
    status = opened.agents("status", "new", as_json=False).ok().text
    assert "take part49" in status and "part48" not in status


def test_a_huge_contract_gives_a_bounded_packet_that_points_to_the_rest(prices):
    prices.write(
        {"brief.md": BRIEF.replace("- [ ] AC2", "".join(f"- [ ] X{n}: Item {n} holds\n" for n in range(500)) + "- AC2")}
    )
    prices.agents("intake brief.md").ok()
    prices.agents("assign all --goal All").ok()
    packet = prices.agents("take all", "worker").ok()
    assert len(packet["text"]) < 3000 and packet["packet"] in packet["text"]
    assert "Item 499 holds" in prices.read(packet["packet"])
