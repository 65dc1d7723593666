"""What kind of program a command runs. Every function takes the words that `shell_syntax.unwrap` gives."""

import re
from posixpath import basename

PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})

_RUNNERS = frozenset({"pytest", "unittest", "nose2", "jest", "vitest", "mocha", "ava", "tap", "tape", "jasmine", "uvu"})
_RUNNER_ALIASES = {"py.test": "pytest", "_mocha": "mocha", "gotestsum": "go"}
_RUN_BY_TEST_VERB = frozenset({"go", "cargo", "deno", "bun", "playwright", "react-scripts", "dotnet", "manage.py"})
_LINTER = re.compile(r"ruff|mypy|flake8|pylint|pyright|black|eslint|tsc|tsd|xo|biome|standard|golangci-lint|shellcheck")
_INERT = re.compile(r"(?:/bin/)?true|:|echo|printf|exit|return|cd|pushd|popd|set|export|unset|sleep|for|case|trap|wait")
_HOUSEKEEPING = re.compile(r"rm|rimraf|mkdir|cp|mv|touch|cat|ls|pwd|tee|chmod|source|\.|local|shift|kill|deactivate")
_IDLE_CODE = re.compile(r"0?|pass|(?:process\.)?exit\(0?\);?|(?:print|console\.log)\([^()]*\);?")


def program(words: tuple[str, ...]) -> str:
    """The program's name without its folder, version or script ending."""
    return re.sub(r"^\$\{\w+\}(?=\w)|(?<=.)@.*|\.(?:[cm]?js|exe|cmd)$", "", basename(words[0])) if words else ""


def runner_call(words: tuple[str, ...]) -> tuple[str, tuple[str, ...]] | None:
    """The test runner that the command starts, and its arguments."""
    name = _RUNNER_ALIASES.get(program(words), program(words))
    arguments = words[1:]
    if name in _RUNNERS:
        return name, arguments[arguments[:1] in (("run",), ("discover",)) :]
    if name in ("node", "tsx") and "--test" in arguments:
        return "node", tuple(word for word in arguments if word != "--test")
    if name in _RUN_BY_TEST_VERB and (verb := next((w for w in arguments[:3] if w in ("test", "nextest")), None)):
        arguments = arguments[arguments.index(verb) + 1 :]
        return name, arguments[arguments[:1] == ("run",) :]
    if name == "node" or name in PACKAGE_MANAGERS:
        inner = next((index for index, word in enumerate(arguments) if program((word,)) in _RUNNERS), None)
        return runner_call(arguments[inner:]) if inner is not None and "install" not in arguments else None
    return None


def is_linter(words: tuple[str, ...]) -> bool:
    return bool(_LINTER.fullmatch(program(words))) or words[:2] in (("go", "vet"), ("cargo", "clippy"))


def is_inert(words: tuple[str, ...]) -> bool:
    """Whether the command verifies nothing, as `true`, `echo`, `mkdir` and `node -e 0` do."""
    if words[1:] == ("--version",):
        return True
    if words[1:2] in (("-e",), ("-c",)) and _IDLE_CODE.fullmatch(" ".join(words[2:])):
        return True
    return not words or bool(_INERT.fullmatch(words[0]) or _HOUSEKEEPING.fullmatch(words[0]))
