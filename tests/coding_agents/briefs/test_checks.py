"""Which commands of a brief become checks."""

import pytest

from coding_agents.briefs.reader import read_brief


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("- `pytest -q`\n- `ruff check .`\n- `pytest -q`", ["pytest -q", "ruff check ."]),
        ("Run `npm test` and `npm run lint`; both must pass.", ["npm test", "npm run lint"]),
        ("- Unit: `tox`\n- Import pattern: `import a from b`", ["tox"]),
        ("- Verify: `mytool selftest`", ["mytool selftest"]),
        ("- `ruff` passes", []),
        ("- `mytool selftest` (takes a minute)", ["mytool selftest"]),
        ("- `python selfcheck.py`", ["python selfcheck.py"]),
        ("- `true`", ["true"]),
        ("    npx tsc\n    npx prisma validate", ["npx tsc", "npx prisma validate"]),
        ('```sh\npython -c "\nimport shop\n"\n```', ['set -e\npython -c "\nimport shop\n"']),
        ("- `bin/dev`\n- `du -sh target`", []),
        ("```text\nTest suite shop: PASS\n```", []),
        ("Run: `tsc`\nExpected: it ends with no type errors", ["tsc"]),
        ("- `node --check server.js`", ["node --check server.js"]),
        ("- `pytest>=7.4`", []),
        ("- Run pytest -q", ["pytest -q"]),
        ("pytest -q\n\nmake lint\n\nNote what fails.", ["pytest -q", "make lint"]),
        ("pytest -q\nmake lint", []),
        ("    cargo test\n    ok: 3 passed", ["cargo test"]),
        ("```sh\n# all\nmytool selftest  # quick\npytest -k 'a # b'\n```", ["mytool selftest", "pytest -k 'a # b'"]),
        ("```\nidf.py build\n```", ["idf.py build"]),
        ("Run `tox` and `make lint`. Then open the page manually.", ["tox", "make lint"]),
        ("Run `tox`. Then manually run `make test-ui`.", ["tox"]),
        ("- Run `tox`. Then look at `/login` manually.", ["tox"]),
        ("No manual testing is needed.\n- `tox`", ["tox"]),
        ("- `tox` (covers the JSON output format)", ["tox"]),
        ("Run these and see that it works. The output is clean:\n```sh\ntox\n```", ["tox"]),
        ("Run: `tox`\nExpected: Build succeeds with no TypeScript errors", ["tox"]),
        ("Run: `tox`\nExpected: all 12 tests pass, none fail", ["tox"]),
        ("Run: `tox`\nExpected: 12 passed, with the error handling cases", ["tox"]),
        ("- `tox`\n- It should not fail on empty input", ["tox"]),
        ("- `tox`\n- Expect the new test to fail before the change and pass after.", ["tox"]),
        ("Run `tox`. This is optional.", []),
        ("```console\n$ go test ./...\nok example 0.1s\n```", ["go test ./..."]),
        ("```bash\npytest \\\n  -q &&\n  mypy\n```", ["pytest -q && mypy"]),
        ("```bash\ncd web\nexport A=1\nnpm test\n```", ["cd web && export A=1 && npm test"]),
        ("```bash\ncd /home/me/project\nmake test\n```", ["make test"]),
        ("```bash\nfor d in a b; do\n  make -C $d\ndone\n```", ["set -e\nfor d in a b; do\n  make -C $d\ndone"]),
        ("1. Test:\n\n   ```sh\n   tox\n   ```", ["tox"]),
        ("| What | Command |\n|-|-|\n| Unit | `pytest \\| tail` |", ["pytest | tail"]),
        ("- `codex exec 'look'`", ["codex exec 'look'"]),
        ("- `pytest -k 'deploy or serve'`\n- `npm run test:dev`", ["pytest -k 'deploy or serve'", "npm run test:dev"]),
        ("- `pytest tests/new.py` should fail before the fix", []),
        ("- Make sure that `tox` and `mytool run selftest` pass", ["tox", "mytool run selftest"]),
        ("- Run the suite with `tox`, and see that `docker build` is not called", ["tox"]),
        ("- Run:\n  - `tox`\n- Add tests for:\n  - `make test`", ["tox"]),
        ("- Skip the upload when `docker build` fails", []),
        ("- `grep -q x a.md`\n- `! grep y a.md`\n- `rg z`", ["grep -q x a.md", "! grep y a.md"]),
        ("Optional:\n```sh\nmake test-gpu\n```\nAlways:\n```sh\ntox\n```", ["tox"]),
        ("### Manual\n- `make try`\n### Unit\n- `tox`", ["tox"]),
        ("- `ruff format --check`\n- `git diff --check`", ["ruff format --check", "git diff --check"]),
        ("- `rm -rf build && make test`", ["rm -rf build && make test"]),
        ("- `npm ci && npm test`", ["npm ci && npm test"]),
        ("- Manual:\n- `make try`\n- Unit:\n- `make test`", ["make test"]),
        ("- Confirm that `status` shows `PASS` in `out.json`\n- `tests/test_a.py`\n- make sure tests pass", []),
        ("- With a bad name, `python -m tool x` prints an error", []),
        ("```python\nimport pytest\n```\n```text\nall 3 tests passed\n```", []),
        ("Expected output:\n\n```\npytest 8.0\n```", []),
        ("```sh\ntox\n```\nExpected output:\n\n```sh\nmake test-one\n```", ["tox"]),
    ],
)
def test_commands_of_a_validation_section(body, expected):
    assert read_brief(f"## Validation\n\n{body}\n").checks == expected


@pytest.mark.parametrize(
    ("item", "reason"),
    [
        ("`pnpm dev`", "server"),
        ("`cd web && npm run start`", "server"),
        ("`uv run uvicorn app:app`", "server"),
        ("`jest --watch`", "server"),
        ("`docker compose up -d`", "server"),
        ("`git mv a b`", "changes things"),
        ("`dotnet new xunit -o tests`", "changes things"),
        ("`make test && git push`", "changes things"),
        ("`npm install`", "set-up"),
        ("`pnpm --filter web add vitest`", "set-up"),
        ("`yarn workspace web remove jest`", "changes things"),
        ("`ruff check --fix`", "changes things"),
        ("`npm run db:import`", "may change things"),
        ("`psql app < dump.sql`", "changes things"),
        ("`pnpm drizzle-kit push`", "may change things"),
        ("`aws s3 sync site s3://site`", "changes things"),
        ("`rm -rf data && make test`", "changes things"),
        ("`./scripts/deploy.sh`", "may change things"),
        ("`python tools/rollback_users.py`", "may change things"),
        ("`alembic downgrade -1`", "may change things"),
        ("`docker run -p 80:80 shop`", "server"),
        ("`python -m shop serve`", "may not end"),
        ("`pytest <the test file that you added for this part of the change>`", "has a blank to fill"),
        ("`git status`", "only prints"),
        ("`git grep -n old src`", "only prints"),
        ("`mypy src` (currently fails on main, ignore)", "manual or conditional"),
        ("Run `pytest tests/x.py` before the fix and confirm it fails", "manual or conditional"),
        ("`pytest <file>`", "has a blank to fill"),
        ("`curl localhost:8000`", "manual"),
        ("Manually run `make test-ui`", "only mentioned"),
        ("Do not run `make test-all`", "only mentioned"),
        ("Run `make test-gpu` if a card is available", "manual or conditional"),
    ],
)
def test_other_commands_are_passed_over_aloud(item, reason):
    brief = read_brief(f"## Validation\n- {item}\n- `pytest`")
    assert brief.checks == ["pytest"]
    assert reason in brief.passed_over.values()


def test_tests_elsewhere_are_only_offered():
    brief = read_brief(
        "## Usage\n```sh\nmake test\n```\n## Acceptance\n- `npm test` passes\n## Stories & testing\n- `tox`"
    )
    assert (brief.checks, brief.offered_checks) == ([], ["make test", "npm test", "tox"])


def test_of_the_commands_in_steps_only_tests_and_labelled_ones_are_checks():
    brief = read_brief("## Steps\n```sh\npython fill.py\nmake test\n```\nVerify: `python probe.py`")
    assert (brief.checks, brief.offered_checks) == (["make test", "python probe.py"], ["python fill.py"])


def test_a_criterion_may_name_its_own_check():
    brief = read_brief(
        "## Acceptance\n| ID | Result | Verification |\n|-|-|-|\n| A1 | `make` builds | `pytest a` |\n"
        "| A2 | Looks right | By eye |\n\n- Fast\n  - Verify: `pytest b`"
    )
    assert brief.checks == ["pytest a", "pytest b"]
    assert brief.criteria[:2] == [("A1", "`make` builds; `pytest a`"), ("A2", "Looks right; By eye")]


def test_a_joint_section_gives_both():
    brief = read_brief("## Validation and Acceptance\nRun:\n\n- `tox`\n\nIt is done when:\n\n- One\n- Two")
    assert (brief.checks, len(brief.criteria)) == (["tox"], 2)


def test_required_tests_bind():
    brief = read_brief("## Required tests\n- A test of blank names\n- `pytest`")
    assert (brief.checks, brief.requirements) == (["pytest"], ["A test of blank names"])


@pytest.mark.parametrize(
    "step",
    [
        "Start the API: `python -m shop`",
        "`node server.js`",
        "`go run ./cmd/server`",
        "`docker exec db psql -f dump.sql`",
        "`sqlite3 shop.db < dump.sql`",
    ],
)
def test_starting_the_product_or_loading_data_is_no_check(step):
    brief = read_brief(f"## Build and test\n1. {step}\n2. Run `make test`")
    assert brief.checks == ["make test"]


def test_a_step_about_failure_that_must_pass_is_a_check_and_a_criterion():
    step = "**Step 1: Verify that an old coupon fails**\n\nRun: `pytest tests/test_api.py`\nExpected: {}\n"
    plan = "### Task 1: Coupons\n\n" + step + "\n### Task 2: Docs\n"
    brief = read_brief(plan.format("PASS"), milestone="next")
    assert (brief.checks, brief.criteria) == (["pytest tests/test_api.py"], [("", "Verify that an old coupon fails")])
    brief = read_brief(plan.format("FAIL"), milestone="next")
    assert (brief.checks, brief.offered_checks) == ([], ["pytest tests/test_api.py"])


@pytest.mark.parametrize("expected", ["FAIL with a missing name", "still FAIL"])
def test_a_step_that_expects_failure_is_no_check_whatever_its_title(expected):
    step = f"**Step 1: Run the tests**\n\nRun: `pytest a.py`\nExpected: {expected}\n\n**Step 2: Add coupons**\n"
    brief = read_brief(f"### Task 1: Coupons\n\n{step}\n### Task 2: Docs\n", milestone="next")
    assert (brief.checks, brief.criteria) == ([], [("", "Add coupons")])


def test_a_milestones_passing_remark_does_not_replace_the_plans_checks():
    plan = "## Milestone 1: Cart\n\nThen `pytest a.py` passes.\n\n## Milestone 2: Tax\n\n## Validation\n\n`tox`\n"
    assert read_brief(plan, milestone="next").checks == ["pytest a.py", "tox"]


@pytest.mark.parametrize(
    "body",
    [
        "If you have a card, also run this.\n\n```sh\nmake test-gpu\n```",
        "```sh\n# Optional\nmake test-gpu\n```",
        "```sh\nmake test-gpu  # should fail for now\n```",
        "- `make test-gpu` (not required)",
        "To roll back:\n\n```sh\nmake test-gpu\n```",
        "```sh\nmake test-gpu\n```\n\nExpected: FAIL",
        "```sh\nmake test-gpu\n```\n\nExpected (before removal): the old file is found",
        "```sh\nmake test-gpu\n```\n\nExpected: the new cases fail with a missing name",
        "```sh\nmake test-gpu\n```\n\nExpected: exit code 2",
        "Run: `make test-gpu`\n\nExpected: the file loads. Tests may still fail.",
        "Run: `make test-gpu`\n\nIt will show errors for now.",
        "These are optional.\n\n- `make test-gpu`",
    ],
)
def test_a_warning_before_within_or_after_a_code_block_counts(body):
    brief = read_brief(f"## Validation\n\n{body}\n\n### Always\n```sh\ntox\n```")
    assert (brief.checks, brief.offered_checks) == (["tox"], ["make test-gpu"])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("From `web`:\n\n```sh\nnpm run test:web\n```", ["cd web && npm run test:web"]),
        ("Working directory: `./web`\n\nRun the tests:\n\n- `npm test`", ["cd web && npm test"]),
        ("- Run `npm test` in `web`\n- `tox`", ["cd web && npm test", "tox"]),
        ("- `npm test` (from `web/`)", ["cd web && npm test"]),
        ("From `web`:\n- `npm test`\n\nFrom the repository root:\n- `tox`", ["cd web && npm test", "tox"]),
        ("From `web`:\n- `cd web && npm test`\n- From the root: `tox`", ["cd web && npm test", "tox"]),
        ("- Run `pytest web/a.py` and see the cases in `web/` pass", ["pytest web/a.py"]),
        ("Put the schemas in `web`.\n\n- `npm test`", ["npm test"]),
        ("All commands are run from `web`:\n\n- `npm test`", ["cd web && npm test"]),
        ("- Run `npm test` in `strict`", ["npm test"]),
    ],
)
def test_a_check_runs_in_the_folder_that_the_brief_names(body, expected):
    assert read_brief(f"## Validation\n\n{body}\n", exists=lambda path: path == "web/").checks == expected


def test_a_milestones_title_does_not_hedge_its_checks():
    assert read_brief("## Milestone 1: Skip if empty\nRun: `tox`\n", milestone="next").checks == ["tox"]


def test_tests_are_offered_before_other_commands():
    brief = read_brief("## Steps\n- Fill it with `python fill.py`, and see what `make test` says")
    assert brief.offered_checks == ["make test", "python fill.py"]


def test_a_step_may_hold_its_check_in_its_title():
    assert read_brief("### Task 1: Tax\n- [ ] **Step 1: Verify** — `tox`", milestone="next").checks == ["tox"]


def test_a_command_that_is_indented_too_little_for_code_is_offered():
    assert read_brief("## Steps\n1. Run the suite:\n\n    make test\n").offered_checks == ["make test"]


def test_the_first_line_of_a_command_that_goes_on_is_no_check():
    assert read_brief("## Validation\n- make test \\\n- lint\n").checks == []


@pytest.mark.parametrize(
    ("body", "offered"),
    [
        ("    html-check src/app.py", "html-check src/app.py"),
        ("    mytool Shop.sln -t:Rebuild", "mytool Shop.sln -t:Rebuild"),
        ("1. Run:\n\n    . ./env\n    tox", ". ./env && tox"),
    ],
)
def test_what_only_looks_like_a_command_is_offered(body, offered):
    brief = read_brief(f"## Validation\n\n{body}\n")
    assert (brief.checks, brief.offered_checks) == ([], [offered])
