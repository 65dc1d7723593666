"""Telling a command from other code, and a check from other commands."""

import re
import textwrap

_PROGRAMS = """
    ansible-lint bash bats bazel behave biome black bun bundle bunx cabal cargo cd claude cmake codex composer coverage
    ctest curl cypress dart deno diff docker docker-compose dotnet eslint flake8 flutter gh git go gofmt golangci-lint
    gradle grep hatch helm isort java jest just kubectl make markdownlint meson mix mkdocs mocha mvn mypy ninja node nox
    npm npx nx pdm php phpunit pip pip3 pipenv pixi playwright pnpm poetry pre-commit prettier pwsh py pylint pyright
    pytest rake rg rspec rubocop ruby ruff sbt sh shellcheck stack swift task terraform test tox tsc tsx turbo uv uvx
    vitest xcodebuild yarn zig
"""
PROGRAMS = frozenset(_PROGRAMS.split())
_NEED_ARGUMENTS = frozenset({"bash", "cargo", "git", "go", "node", "npm", "pnpm", "python", "sh", "task", "test", "uv"})
_SETTINGS = re.compile(r"""(?:[!(] ?|(?:env|time|timeout \w+) |\w+=(?:"[^"]*"|'[^']*'|\S*) +)*+""")
_CHECK_WORD = re.compile(
    r"test|lint|check|build|verif|validat|\b(?:mypy|ruff|tsc|vet|clippy|fmt|pyright|jest|mocha|rspec|phpunit|flake8"
    r"|tox|nox|ci|smoke|analy[sz]e|pre-commit)\b"
)
_QUOTED = re.compile(r"""'[^']*+'|"[^"]*+\"""")
_RUNNER = r"(?:(?:uv|poetry|pipenv|pdm) run |npx |bunx |bundle exec |python[\d.]* -m )?"
_NO_CHECK = {
    "server": rf"""(?:npm|pnpm|yarn|bun|deno|make|just|task|turbo|nx)\ (?:\S+\ ){{0,4}}(?:dev|start|serve|preview|watch
        |storybook)(?::\S+)?(?:\ |$) | {_RUNNER.replace(" ", "[ ]")}(?:uvicorn|gunicorn|nodemon|http\.server|http-server|serve
        |jupyter|(?:flask|streamlit)\ (?:\S+\ ){{0,3}}run|(?:next|vite|astro|wrangler|mkdocs|hugo|rails|ng)\ (?:dev|serve|server|start|s)
        |vite$)(?:\ |$) | .*(?:\ runserver|\ --watch(?:All)?(?![=\w])|\ --ui\b|:watch\b|[ ]&$) | tail\ -f
        | docker[ -]compose\ (?:\S+\ ){{0,4}}(?:up|down|logs)\b(?!.*--exit-code-from)""",
    "changes things": r"""git\ (?!diff\b|grep\b|ls-files\b|fsck\b) | (?:sudo|rm|mv|cp|mkdir|touch|chmod|kill|pkill|ssh|scp
        |psql|mysql|createdb|dropdb|apt|apt-get|brew|gh|kubectl)\  | terraform\ (?:apply|destroy) | docker\ push
        | (?:npm|pnpm|yarn|bun|pip3?|uv|uv\ pip|poetry|bundle|composer|cargo|go|npx\ playwright|python[\d.]*\ -m\ pip)
          \ (?:install|i|ci|add|sync|get)(?:\ |$)
        | (?!.*(?:test|--check|--dry-run))(?:\S+\ ){1,3}(?:\S+:)?(?:deploy|publish|release|migrate|seed|upgrade|db:\w+)(?:[ :]|$)""",
    "manual": r"(?:open|xdg-open|code|vim?|nano|less)\ | (?:curl|wget|http)\ (?!.*(?:\ -\w*f|--fail))",
}
_NO_CHECK_PATTERNS = {reason: re.compile(pattern, re.VERBOSE) for reason, pattern in _NO_CHECK.items()}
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
    return name.endswith(".sh") or bool(re.match(r"(?:\.ci|bin|scripts?|tools|vendor/bin)/[\w-]+$", name))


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
    for part in re.split(r"&&|\|\||;|\n", bare):
        part = _SETTINGS.sub("", part.strip(), count=1)
        for reason, pattern in _NO_CHECK_PATTERNS.items():
            if pattern.match(part):
                return reason
    return ""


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
        elif could_be_command(line) if is_shell or prompted else is_known(line):
            commands.append(setup + line)
    return commands


def _joint(found: re.Match[str]) -> str:
    return "" if found[1] == "\\" else f"{found[1]} "


def _without_comment(line: str) -> str:
    masked = _QUOTED.sub(lambda found: "_" * len(found[0]), line)
    comment = re.search(r"(?:^|\s)#", masked)
    return line[: comment.start()].strip() if comment else line
