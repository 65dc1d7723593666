"""The checks that a project's own files suggest."""

import pytest

from coding_agents.measure.usual_commands import usual_checks

SCRIPTS = '{"scripts": {"test": "a", "lint": "b", "dev": "c"}}'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"pyproject.toml": "\ufeff[tool.pytest]\n[tool.ruff]\n# 'mypy'"}, ["python3 -m pytest", "ruff check"]),
        (
            {"pyproject.toml": "a = ['pytest', 'mypy']", "uv.lock": ""},
            ["uv run python3 -m pytest", "uv run mypy ."],
        ),
        ({"package.json": SCRIPTS}, ["npm test", "npm run lint"]),
        ({"package.json": SCRIPTS, "pnpm-lock.yaml": ""}, ["pnpm test", "pnpm run lint"]),
        ({"package.json": SCRIPTS, "yarn.lock": ""}, ["npm test", "npm run lint"]),
        ({"package.json": '{"scripts": {"test": "echo Error: no test specified"}}'}, []),
        ({"Makefile": "lint := x\ntest: all\n\ttrue\n"}, ["make test"]),
        ({"Cargo.toml": "", "go.mod": ""}, ["cargo test --workspace", "go test ./..."]),
        ({"pyproject.toml": "[broken", "package.json": "[]"}, []),
    ],
)
def test_suggestions_where_only_pnpm_is_installed(tmp_path, monkeypatch, files, expected):
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    (tmp_path / "pnpm").touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert usual_checks(tmp_path) == expected
