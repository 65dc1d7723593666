import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.source.launches import launched_agent, steps_after_tests


@pytest.mark.parametrize(
    "command",
    [
        "codex exec 'fix it'",
        "codex 'fix it'",
        "codex -c model=x review",
        "codex-v1 exec hi",
        "/usr/local/bin/codex e hi",
        "A=1 env -u B C=2 sudo -u me timeout -k 1 60 nice -n 5 codex exec hi",
        "npx -y @openai/codex@latest exec hi",
        "pnpm dlx @openai/codex exec hi",
        "uv run --with x codex exec hi",
        "bash -lc \"cd x && sh -c 'codex exec hi'\"",
        "pytest || codex exec 'fix it'",
        "git diff | codex exec -",
        'test -z "$(codex exec hi)"',
        "echo `codex exec hi`",
        "diff <(codex exec hi) expected",
        "if codex exec hi; then echo ok; fi",
        "(cd x; >log 2>&1 codex exec hi) &",
        "ls | xargs -I {} codex exec {}",
        "find . -exec codex exec {} +",
        "$(which codex) exec hi",
        "codex sandbox -- codex exec hi",
        "true\ncodex \\\n exec hi",
    ],
)
def test_codex_is_launched(command):
    assert launched_agent(command) == "codex"


@pytest.mark.parametrize("command", ["claude -p hi", "npx @anthropic-ai/claude-code --print hi", "claude -p update"])
def test_claude_is_launched(command):
    assert launched_agent(command) == "claude"


@pytest.mark.parametrize(
    "command",
    [
        "grep codex README.md",
        "grep -q 'codex exec' README.md",
        "echo '$(codex exec hi)'",
        "pytest tests/codex -k claude",
        "codex --version",
        "codex exec --help",
        "codex plugin list",
        "codex sandbox -- pytest",
        "claude plugin validate .",
        "command -v codex",
        "cd codex && make",
        "pytest > codex  # codex exec",
        "cat <<END\ncodex exec hi\nEND",
        "python -m codex.selftest",
        "node scripts/codex.js",
        "",
    ],
)
def test_no_agent_is_launched(command):
    assert launched_agent(command) is None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("pytest && ruff check", True),
        ("pytest; mypy", True),
        ("pytest a | tee log && pytest b", True),
        ("bash -c 'npm test && npm run lint'", True),
        ("./suite && ./lint", True),
        ("pytest && test -f report.xml", True),
        ("pytest", False),
        ("cd x && pytest", False),
        ("pytest 2>&1 | tee log", False),
        ("ruff check && python -m pytest -k 'a; b'", False),
        ("npm run build && npm test && echo done", False),
        ("pytest $(git ls-files tests) || exit 1", False),
    ],
)
def test_steps_after_tests(command, expected):
    assert steps_after_tests(command) == expected


@pytest.mark.parametrize(("script", "expected"), [("jest && eslint .", True), ("eslint . && jest", False)])
def test_steps_inside_a_script(script, expected):
    assert steps_after_tests("npm test", {"package.json": f'{{"scripts": {{"test": "{script}"}}}}'}.get) == expected


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"'\"`\\$(){}<>|&;#\n ", "env ", "timeout ", "bash -c ", "eval ", "python -m ", "a"])))
def test_any_line_can_be_read(pieces):
    line = "".join(pieces)
    assert launched_agent(line) is None
    assert launched_agent(f"codex exec hi; {line}") == "codex"
    assert steps_after_tests(f"pytest; mypy; {line}")
