"""Telling a command from other code, and a check from other commands."""

import re
import textwrap

_PROGRAMS = """
    ansible-lint bash bats bazel behave biome black bun bundle bunx cabal cargo cd claude cmake codex composer corepack
    coverage ctest curl cypress dart deno diff docker docker-compose dotnet eslint flake8 flutter gh git go gofmt
    golangci-lint gradle grep hatch helm isort java jest just kubectl make markdownlint meson mix mkdocs mocha mvn mypy
    ninja node nox npm npx nx openspec pdm php phpunit pip pip3 pipenv pixi playwright pnpm poetry pre-commit prettier
    pwsh py pylint pyright pytest rake rg rspec rubocop ruby ruff sbt sh shellcheck stack swift task terraform test tox
    true tsc tsx turbo uv uvicorn uvx vitest xcodebuild yarn zig
"""
PROGRAMS = frozenset(_PROGRAMS.split())
_NEED_ARGUMENTS = frozenset({"bash", "cargo", "git", "go", "node", "npm", "pnpm", "python", "sh", "task", "test", "uv"})
_SETTINGS = re.compile(r"""(?:[!(] ?|(?:env|time|timeout \w+) |\w+=(?:"[^"]*"|'[^']*'|\S*) +)*+""")
_CHECK_WORD = re.compile(
    r"test|lint|check|build|verif|validat|\b(?:mypy|ruff|tsc|vet|clippy|fmt|pyright|jest|mocha|rspec|phpunit|flake8"
    r"|tox|nox|ci|smoke|analy[sz]e|pre-commit)\b"
)
_QUOTED = re.compile(r"""'[^']*+'|"[^"]*+\"""")
_RUNNER = r"(?:(?:uv|poetry|pipenv|pdm) run |npx |bunx |bundle exec |python[\d.]* -m )*"
_TASKS = r"(?:npm|pnpm|yarn|bun|deno|make|just|task|turbo|nx) (?:\S+ ){0,4}"
_UNLESS_CHECKING = r"(?!.*(?:test|check|--dry-run|--diff|--verify))"
_ONLY_PRINTS = re.compile(r"(?:echo|cat|ls|pwd|git (?:status|log|show|diff(?!.*--(?:check|exit|quiet))))\b[^|>&;]*")
_SETUP = "set-up"
_NO_CHECK = {
    "server": (
        rf"{_TASKS}(?:dev|start|serve|preview|watch|storybook)(?::\S+)?",
        r"uvicorn|gunicorn|nodemon|http\.server|http-server|serve|jupyter|vite$|tail -f",
        r"(?:flask|streamlit) (?:\S+ ){0,3}run",
        r"(?:next|vite|astro|wrangler|mkdocs|hugo|rails|ng|fastapi|php artisan) (?:dev|serve|server|start|s)",
        rf"{_UNLESS_CHECKING}(?:python[\d.]*|node|tsx|go run) (?:\S*/)?(?:server|app)(?:\.\w+)?$",
        r"(?:cargo|dotnet|flutter|make) run$|.* (?:bootRun|spring-boot:run)|expo start",
        r".*(?: runserver| --watch(?:All)?| --ui|test:ui|:watch| &$)",
        r"docker[ -]compose (?:\S+ ){0,4}(?:up|down|logs)(?!.*--exit-code-from)",
    ),
    "changes things": (
        r"git (?!diff\b|grep\b|ls-files\b|fsck\b|status\b|log\b|show\b)\S+",
        r"sudo|mv|kill|pkill|ssh|scp|createdb|dropdb|apt|apt-get|brew|gh|kubectl",
        r"(?:docker .* )?(?:psql|mysql|pg_restore|mongoimport|mongorestore)|sqlite3 .*<.*|.* loaddata",
        r"terraform (?:apply|destroy)|docker push",
        r".*(?: --fix|:fix| --write| --update-?[sS]napshots?)",
        rf"{_UNLESS_CHECKING}(?:\S+ ){{1,3}}(?:\S+:)?(?:deploy|publish|release|migrate|seed|upgrade)(?::\S+)?",
        rf"{_UNLESS_CHECKING}(?:(?:\S+ ){{1,3}}(?:format|fmt)|black|isort)",
        rf"{_UNLESS_CHECKING}{_TASKS}db:\S+",
    ),
    _SETUP: (
        r"rm|cp|mkdir|touch|chmod|venv|uv venv",
        r"(?:pip3?|uv|uv pip|poetry|bundle|composer|cargo|go|playwright) (?:install|add|sync|get)",
        r"(?:npm|pnpm|yarn|bun) (?:install|i|add)|npm ci",
    ),
    "manual": (r"open|xdg-open|code|vim?|nano|less", r"(?:curl|wget|http)(?!.*(?: -\w{0,5}f|--fail))"),
}
_NO_CHECK_PATTERNS = {why: re.compile(rf"{_RUNNER}(?:{'|'.join(forms)})(?: |$)") for why, forms in _NO_CHECK.items()}
_BLANK = re.compile(r"(?<!\w)<[A-Za-z][\w ./-]{0,40}(?<! )>|(?<= )(?:\.\.\.|…)(?= |$)|\{\{|path/to/")
_PREPARES = re.compile(r"(?:cd|export|source|\.|set|unset) [^&;|]*|\w+=(?:\S*|\"[^\"]*\"|\$\(.*\))")
_ELSEWHERE = re.compile(r"cd ['\"]?(?:[/~<]|[A-Z]:)[^&;]*+(?:&& *|$)")
_SCRIPT = re.compile(r"^\s*+(?:for|while|if|case) .*\b(?:do|then|in)$|<<-? ?['\"]?\w", re.MULTILINE)
MAX_LENGTH = 2000


def program(command: str) -> str:
    words = _SETTINGS.sub("", command, count=1).split(maxsplit=1)
    return words[0] if words else ""


def is_known(command: str) -> bool:
    """Whether it starts with a usual development tool or with a script of the project."""
    name = program(command)
    base = re.sub(r"(?<=^python)[\d.]+$", "", name.rpartition("/")[2])
    if base in PROGRAMS or base == "python":
        return " " in command or base not in _NEED_ARGUMENTS
    if name.startswith("./"):
        return " " in command or bool(re.fullmatch(r"[\w-]+(?:\.(?:sh|py))?", base))
    return name.endswith((".sh", ".ps1")) or bool(re.match(r"(?:\.ci|bin|scripts?|tools|vendor/bin)/[\w-]+$", name))


def could_be_command(text: str) -> bool:
    """For code that stands alone in a validation section, where any program is likely."""
    name = program(text)
    return is_known(text) or (bool(re.fullmatch(r"[a-z./][\w./+-]*", name)) and not re.match(r"\S+ [=:]", text))


def sounds_like_check(command: str) -> bool:
    return is_known(command) and (bool(_CHECK_WORD.search(command)) or command == "make")


def why_no_check(command: str) -> str:
    """A few words on why it cannot serve as a check, or nothing."""
    if len(command) > MAX_LENGTH:
        return "too long"
    bare = _QUOTED.sub("''", command)
    if _BLANK.search(bare):
        return "has a blank to fill"
    if _ONLY_PRINTS.fullmatch(bare):
        return "only prints"
    reasons = [_reason(_SETTINGS.sub("", part.strip(), count=1)) for part in re.split(r"&&|\|\||;|\n", bare)]
    # Set-up may lead to a check, as in `npm ci && npm test`.
    return next((reason for reason in reasons if reason not in ("", _SETUP)), reasons[-1])


def _reason(command: str) -> str:
    return next((reason for reason, pattern in _NO_CHECK_PATTERNS.items() if pattern.match(command)), "")


def script_commands(script: str, *, is_shell: bool) -> list[str]:
    """The commands of a code block. `cd` and `export` go in front of those after them, since each runs alone."""
    if _SCRIPT.search(script[:MAX_LENGTH]) and (is_shell or is_known(script.strip())):
        return ["set -e\n" + textwrap.dedent(script).strip()]
    lines = [line.strip() for line in re.sub(r"(\\|&&|\|)\n[ \t]*", _joint, script).split("\n")]
    prompted = [line[2:] for line in lines if line.startswith(("$ ", "% "))]
    commands: list[str] = []
    setup = ""
    for line in prompted or lines:
        line = _ELSEWHERE.sub("", _without_comment(line), count=1) if line.startswith("cd ") else _without_comment(line)
        if _PREPARES.fullmatch(line):
            setup = f"{setup}{line} && "[: MAX_LENGTH + 1]
        elif could_be_command(line) if is_shell or prompted else is_known(line) or _is_unknown_check(line):
            commands.append(setup + line)
    return commands


def _is_unknown_check(line: str) -> bool:
    """In a block of no stated language, which may as well hold output."""
    words = line.split()
    is_terse = len(words) <= 2 or any(word.startswith("-") for word in words[1:])
    return is_terse and could_be_command(line) and bool(_CHECK_WORD.search(line)) and not re.search("::|passed", line)


def _joint(found: re.Match[str]) -> str:
    return "" if found[1] == "\\" else f"{found[1]} "


def _without_comment(line: str) -> str:
    masked = _QUOTED.sub(lambda found: "_" * len(found[0]), line)
    comment = re.search(r"(?:^|\s)#", masked)
    return line[: comment.start()].strip() if comment else line
