import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from control_plane_schema.run.agent_commands import launched_agent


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
        "case $CI in 1) codex exec hi;; esac",
        "cat <<END | codex exec -\nhi\nEND",
        "env >log codex exec hi",
        "co'd'ex exec hi",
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
        "case $1 in codex) pytest;; esac",
        "pytest > codex  # codex exec",
        "cat <<END\ncodex exec hi\nEND",
        "python -m codex.selftest",
        "node scripts/codex.js",
        "",
    ],
)
def test_no_agent_is_launched(command):
    assert launched_agent(command) is None


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"'\"`\\$(){}<>|&;#\n ", "env ", "timeout ", "bash -c ", "eval ", "python -m ", "a"])))
def test_any_line_can_be_read(pieces):
    line = "".join(pieces)
    assert launched_agent(line) is None
    assert launched_agent(f"codex exec hi; {line}") == "codex"
