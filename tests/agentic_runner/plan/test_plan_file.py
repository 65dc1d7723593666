"""Plans as people type them."""

import contextlib

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_runner.plan.file import MAX_BRANCHES, MAX_BYTES, read_plan
from agentic_runner.plan.form import Branch, Plan
from control_plane_schema.documents.reply import Refusal

PLAN = """\
goal = "Ship it"
checks = ["make links"]

[branch.article]
owner = "writer"
goal = '''An article
in two lines'''
outputs = ["docs/article.md"]

[branch.video]
owner = "video-maker"
goal = "A video"
needs = ["article"]
scope = ["media"]
due = "30m"
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    root = tmp_path_factory.mktemp("plans").resolve()
    (root / "elsewhere").symlink_to(root.parent)

    def read(content):
        (root / "plan.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_plan(root / "plan.toml", root)

    return read


def gaps_of(read, content):
    with pytest.raises(Refusal) as refused:
        read(content)
    assert all(gap.fix for gap in refused.value.gaps)
    return refused.value.gaps


@pytest.mark.parametrize(
    "typed",
    [
        "\ufeff" + PLAN,
        PLAN.replace("\n", "\r\n"),
        "# The plan\n" + PLAN.replace('"30m"', '"30m"  # or so').rstrip(),
        PLAN.replace('["article"]', '"article"').replace('["make links"]', '" make links "'),
        PLAN.replace('["make links"]', '[{ command = "make links" }]'),
        PLAN.replace('["media"]', '["./media/"]').replace('"docs/article.md"', "'docs\\article.md'"),
    ],
    ids=["bom", "crlf", "comments", "one for a list", "check as a table", "paths"],
)
def test_how_it_was_typed_makes_no_difference(read, typed):
    assert read(typed) == read(PLAN)


def test_a_check_may_name_its_paths_and_run_beside_others(read):
    plan = read(PLAN + '[[branch.video.checks]]\ncommand = "ls"\npaths = "./media/"\nparallel = true\n')
    assert plan.branch["video"].checks[0].model_dump() == {"command": "ls", "paths": ["media"], "parallel": True}


@pytest.mark.parametrize(
    "spelt",
    ["Coding Agents", "coding_agents", "\uff43\uff4f\uff44\uff49\uff4e\uff47-agents", "$coding-agents:coding-agents"],
)
def test_coding_agents_is_known_however_it_is_spelt(read, spelt):
    assert read(PLAN.replace('"writer"', f'"{spelt}"')).branch["article"].owner == "coding-agents"


@pytest.mark.parametrize(
    ("old", "new", "place", "said"),
    [
        ("needs =", "neds =", ":13 branch.video.neds", "Did you mean needs?"),
        ("needs =", "depends_on =", ":13 branch.video.depends_on", "Did you mean needs?"),
        ('owner = "writer"', 'ownr = "writer"', ":5 branch.article.ownr", "Did you mean owner?"),
        ('owner = "writer"\n', "", ":4 branch.article", "has no owner"),
        ('"writer"', '"coding-agent"', ":5 branch.article.owner", "Did you mean coding-agents?"),
        ('["article"]', '["artcle"]', ":13 branch.video.needs", "Did you mean article?"),
        ('["article"]', '["video"]', ":13 branch.video.needs", "video needs video"),
        ("outputs =", 'needs = ["video"]\noutputs =', "needs", "is a cycle"),
        ('["media"]', '["../media"]', ":14 branch.video.scope", "inside the repository"),
        ('["media"]', '["/etc"]', ":14 branch.video.scope", "inside the repository"),
        ('["media"]', '["elsewhere/x"]', ":14 branch.video.scope", "inside the repository"),
        ('["media"]', '[".agentic-runner/x"]', ":14 branch.video.scope", "inside the repository"),
        ('["media"]', '["media\\new"]', ":14 branch.video.scope", "backslash"),
        ('["media"]', '["media\\x"]', ":14", "backslash"),
        ('["media"]', "[1]", ":14 branch.video.scope", "in quotes"),
        ('scope = ["media"]\n', "", ":10 branch.video", "has no files"),
        ('["media"]', '["https://example.invalid/v"]', ":14 branch.video.scope", "deliver --summary"),
        ('["docs/article.md"]', '["docs/{name}"]', ":8 branch.article.outputs", "Add each"),
        ("due =", 'each = "*.toml"\ndue =', ":15 branch.video.each", "{name} or {stem}"),
        ("due =", 'inputs = "gone/*.md"\ndue =', ":15 branch.video.inputs", "matches no file"),
        ("due =", 'inputs = "article"\ndue =', ":15 branch.video.inputs", "Did you mean needs?"),
        (
            'needs = ["article"]',
            'inputs = "docs/article.md"',
            ":13 branch.video.inputs",
            "Add article to video's needs",
        ),
        ('"30m"', '"soon"', ":15 branch.video.due", "not a duration"),
        ('"30m"', "30", ":15 branch.video.due", '"30m"'),
        ("due =", 'constraints = ["x"]\ndue =', ":15 branch.video.constraints", "above the first table"),
        ("due =", 'approver = "Video-Maker"\ndue =', ":15 branch.video.approver", "own owner"),
        ("due =", 'brief = "gone.md"\ndue =', ":15 branch.video.brief", "is no file"),
        ("[branch.video]", '[branch."my video"]', ":10 branch.my video", "is not a name"),
        ('"A video"', "\u201cA video\u201d", ":12", "straight quotes"),
        ('["make links"]', '[{ cmd = "ls" }]', ":2 checks.cmd", "Did you mean command?"),
        ('["make links"]', '[""]', ":2 checks", "no command"),
        ("checks =", 'commits = "no"\nchecks =', ":2 commits", "true or false"),
    ],
)
def test_one_mistake_is_one_fault_with_its_place_and_fix(read, old, new, place, said):
    (gap,) = gaps_of(read, PLAN.replace(old, new))
    assert gap.code == "plan-invalid"
    assert gap.subject.endswith(place)
    assert said in f"{gap.message} {gap.fix}"


def test_every_fault_is_listed_at_once(read):
    typed = PLAN.replace("due", "dew").replace('["article"]', '["artcle"]').replace('["media"]', '["docs", "../x"]')
    found = [(gap.code, gap.subject.rpartition(".")[2]) for gap in gaps_of(read, typed)]
    assert found == [("plan-invalid", key) for key in ("dew", "scope", "needs")] + [("scope-overlap", "outputs")]


@pytest.mark.parametrize("scope", [".", "docs", "docs/*.md", "**/*.md", "docs/article.md"])
def test_scopes_overlap_only_along_needs(read, scope):
    ordered = PLAN.replace('"media"', f'"{scope}"')
    assert read(ordered).branch["video"].scope == [scope]
    unordered = ordered.replace('needs = ["article"]\n', "")
    assert {gap.code for gap in gaps_of(read, unordered)} == {"scope-overlap", "plan-invalid"}
    assert read(unordered + 'forbid = ["docs/article.md"]\n')


@pytest.mark.parametrize(
    "command", ["gemini -p x", "codex exec hi", "make && CI=1 claude -p hi", "npx @openai/codex -m x exec hi"]
)
def test_a_check_may_not_start_an_agent(read, command):
    assert gaps_of(read, PLAN.replace("make links", command))[0].code == "worker-launch"


@pytest.mark.parametrize("command", ["codex --version", "grep -q 'codex exec' README.md", "ls claude -p"])
def test_a_check_may_mention_an_agent(read, command):
    assert read(PLAN.replace("make links", command)).checks[0].command == command


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (PLAN.encode("utf-16"), "not UTF-8"),
        (PLAN.replace("Ship", "Expédie").encode("latin-1"), "not UTF-8"),
        ("", "names no branch"),
        (PLAN.replace("[branch.", "[branches."), "Did you mean branch?"),
        (PLAN.replace("[branch.video]", "[branch.article]"), "once"),
        (PLAN.replace("[branch.video]", "[branch.v1.2]"), 'branch."v1.2"'),
        ('goal = "x"\n[[branch]]\nowner = "y"\n', "single brackets"),
        ("goal = " + "[" * 5000, "not TOML"),
    ],
    ids=["utf-16", "latin-1", "empty", "branches", "twice", "dotted name", "array of tables", "deep"],
)
def test_a_file_that_is_no_plan_is_told_why(read, content, said):
    assert any(said in f"{gap.message} {gap.fix}" for gap in gaps_of(read, content))


def test_limits_are_refused_by_name(read):
    assert gaps_of(read, PLAN + "#" * MAX_BYTES)[0].code == "too-large"
    many = "".join(f"[branch.b{number}]\n" for number in range(MAX_BRANCHES + 1))
    assert gaps_of(read, 'goal = "x"\n' + many)[0].code == "too-large"
    assert len(gaps_of(read, 'goal = "x"\n' + many[: many.index("[branch.b99]")])) == 41


WORDS = st.sampled_from(["a", "b", "docs", "docs/a", ".", "*", "", "?", "{a,b}", "..", "\0", "30m", "coding-agents"])
KEYS = st.sampled_from([*Plan.model_fields, *Branch.model_fields, "command", "paths", "parallel", "a"])
VALUES = st.recursive(
    WORDS | st.text(max_size=5) | st.integers(-1, 9) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)
TABLES = st.dictionaries(KEYS, VALUES, max_size=4)


@settings(max_examples=150)
@given(TABLES, st.dictionaries(WORDS, TABLES, max_size=3))
def test_any_toml_is_read_or_refused(read, top, branches):
    sound = {"owner": "o", "goal": "g", "scope": "docs"}
    text = tomlkit.dumps({"goal": "g", "branch": {name: sound | each for name, each in branches.items()}} | top)
    with contextlib.suppress(Refusal):
        plan = read(text)
        assert all(each.writes and set(each.needs) <= set(plan.branch) for each in plan.branch.values())


@settings(max_examples=150)
@given(st.integers(0, len(PLAN)), st.integers(0, 9), st.text("[]{}=.,\"'\\#\n\r\0 a1é", max_size=4))
def test_any_slip_of_the_hand_is_read_or_refused(read, position, cut, typed):
    with contextlib.suppress(Refusal):
        assert read(PLAN[:position] + typed + PLAN[position + cut :]).branch
