"""What kind of program a command runs. Every function takes the words that `shell.unwrap` gives."""

import re
from typing import NamedTuple

from control_plane_schema.run.idle import runs_idle_code
from control_plane_schema.run.shell import Words, program

PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun"})

_RUNNERS = re.compile(r"pytest|unittest|nose2|jest|vitest|mocha|ava|tape?|jasmine|uvu|rspec|phpunit|pest|ctest")
_RUNNER_ALIASES = {"py.test": "pytest", "_mocha": "mocha", "gotestsum": "go"}
_RUN_BY_TEST_VERB = re.compile(r"go|cargo|deno|bun|playwright|react-scripts|dotnet|manage\.py|mvnw?|gradlew?|rails")
_LINTER = re.compile(
    r"ruff|mypy|flake8|pylint|pyright|black|eslint|tsc|tsd|xo|biome|oxlint|standard|golangci-lint|shellcheck|rubocop"
    r"|phpstan"
)
_INERT = re.compile(r"(?:/bin/)?true|:|echo|printf|exit|return|cd|pushd|popd|set|export|unset|sleep|trap|wait")
_HOUSEKEEPING = re.compile(r"rm|rimraf|mkdir|cp|mv|touch|cat|ls|pwd|tee|chmod|source|\.|local|shift|kill|deactivate")


class RunnerCall(NamedTuple):
    runner: str
    arguments: Words


def runner_call(words: Words) -> RunnerCall | None:
    """The test runner that the command starts, and its arguments."""
    name = _RUNNER_ALIASES.get(program(words), program(words))
    arguments = words[1:]
    if _RUNNERS.fullmatch(name):
        return RunnerCall(name, _without_verb(arguments))
    if name in ("node", "tsx") and "--test" in arguments:
        return RunnerCall("node", tuple(word for word in arguments if word != "--test"))
    if _RUN_BY_TEST_VERB.fullmatch(name):
        for index, word in enumerate(arguments[:3]):
            if word in ("test", "nextest"):
                return RunnerCall(name, _without_verb(arguments[index + 1 :]))
    if (name == "node" or name in PACKAGE_MANAGERS) and "install" not in arguments:
        for index in range(len(arguments)):
            if _RUNNERS.fullmatch(program(arguments[index:])):
                return runner_call(arguments[index:])
    return None


def _without_verb(arguments: Words) -> Words:
    return arguments[1:] if arguments[:1] in (("run",), ("discover",)) else arguments


def is_linter(words: Words) -> bool:
    return bool(_LINTER.fullmatch(program(words))) or words[:2] in (("go", "vet"), ("cargo", "clippy"))


def is_inert(words: Words) -> bool:
    """Whether the command verifies nothing, as `true`, `echo`, `mkdir` and `node -e 0` do."""
    if not words or words[1:] == ("--version",):
        return True
    return runs_idle_code(words) or bool(_INERT.fullmatch(words[0]) or _HOUSEKEEPING.fullmatch(words[0]))
