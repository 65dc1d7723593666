"""The shell text behind a command: an npm script, a make recipe or a shell script."""

import json
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import pairwise
from posixpath import basename

from coding_agents.source.paths import is_script
from coding_agents.source.scripts.programs import PACKAGE_MANAGERS
from coding_agents.source.scripts.selection import target, values_of
from coding_agents.source.texts import Read, UnreadableError
from control_plane_schema.run.shell import SHELLS, Words, program

_SCRIPT_RUNNERS = frozenset({*PACKAGE_MANAGERS, "turbo", "lerna", "run-s", "run-p", "npm-run-all"})
_VERBS = frozenset({"run", "run-script", "workspace", "workspaces", "foreach"})
_FOLDER_OPTIONS = frozenset({"-C", "--prefix", "--dir", "--cwd", "--directory"})
_OTHER_OPTIONS = frozenset({"-f", "--file", "--filter", "-F", "--workspace", "-w", "workspace"})
_EVERY_PACKAGE = frozenset(
    {"-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter", "-F", "-w", "workspace"}
)
_MAKE_RULE = re.compile(
    r"^(?P<targets>[^\s:=#.][^:=#\n]*)::?(?!=)(?P<needs>[^;\n]*);?"
    r"(?P<lines>.*(?:\n(?:[\t ].*|#.*|if.*|else.*|endif.*)?)*+)",
    re.MULTILINE,
)
_MAKE_VARIABLE = re.compile(r"^(?:export )?(\w+) *[:?+]*= *(.*)", re.MULTILINE)
_MAKE_DIRECTIVE = re.compile(r"(?:ifn?eq|ifn?def|else|endif)\b")
_LONGEST_VALUE = 1000


@dataclass(frozen=True)
class Recipe:
    subject: str
    folder: str
    script: str
    stops_at_failure: bool = False


def recipes_behind(words: Words, folder: str, read: Read, packages: Sequence[str]) -> list[Recipe]:
    name = program(words)
    if name in _SCRIPT_RUNNERS:
        return list(_package_scripts(words, folder, read, packages))
    if name in ("make", "gmake") or words[0] in ("$(MAKE)", "${MAKE}"):
        return list(_make_recipes(words, folder, read))
    script = words[0]
    if name in (*SHELLS, "source", "."):
        script = next((word for word in words[1:] if not word.startswith("-")), "")
    path = target(folder, script)
    if not ("/" in script or is_script(script)) or path.startswith(("/", "../")):
        return []
    text = read(path)
    return [Recipe(path, folder, text)] if text is not None and _is_shell(path, text) else []


def _is_shell(path: str, text: str) -> bool:
    if text.startswith("#!"):
        return bool(re.match(r"#!.*sh\b", text))
    return not path.endswith(".py")


def _option(words: Words, options: Collection[str]) -> str:
    """The first value that any of the options is given."""
    values = values_of(options, words)
    return values[0] if values else ""


def _operands(words: Words) -> list[str]:
    operands = []
    for previous, word in pairwise(words):
        if not word.startswith("-") and "=" not in word and previous not in _FOLDER_OPTIONS | _OTHER_OPTIONS:
            operands.append(word)
    return operands


def _package_scripts(words: Words, folder: str, read: Read, packages: Sequence[str]) -> Iterator[Recipe]:
    end = words.index("--") if "--" in words else len(words)
    own, passed_on = words[:end], words[end + 1 :]
    wanted = [word for word in _operands(own) if word not in _VERBS]
    if program(words) in PACKAGE_MANAGERS:
        wanted = ["test"] if wanted[:1] == ["t"] else wanted[:1]
    here = target(folder, _option(own, _FOLDER_OPTIONS))
    options = {word.partition("=")[0] for word in own}
    if program(words) in ("turbo", "lerna") or options & _EVERY_PACKAGE:
        reached = [package for package in packages if package != here]
    else:
        reached = [here]
    for package in reached:
        yield from _scripts_of(package, wanted, passed_on, read)


def _scripts_of(package: str, patterns: list[str], passed_on: Words, read: Read) -> Iterator[Recipe]:
    path = target(package, "package.json")
    try:
        scripts = dict(json.loads(read(path) or "{}").get("scripts", {}))
    except (ValueError, TypeError, AttributeError) as error:
        raise UnreadableError from error
    for name in scripts:
        if not any(fnmatch(name, pattern) for pattern in patterns):
            continue
        for stage, arguments in ((f"pre{name}", ()), (name, passed_on), (f"post{name}", ())):
            if stage in scripts:
                yield Recipe(f"{path}::{stage}", package, f"{scripts[stage]} {shlex.join(arguments)}")


def _make_recipes(words: Words, folder: str, read: Read) -> Iterator[Recipe]:
    folder = target(folder, _option(words, _FOLDER_OPTIONS))
    given = _option(words, frozenset({"-f", "--file"}))
    names = [given] if given else ["GNUmakefile", "makefile", "Makefile"]
    path = next((target(folder, name) for name in names if read(target(folder, name))), None)
    if path is None:
        return
    text, variables = _expanded_makefile(path, folder, read)
    rules = list(_MAKE_RULE.finditer(text))
    wanted = [word for word in _operands(words) if not word.isdigit()]
    if rules and not wanted:
        wanted = rules[0]["targets"].split()[:1]
    for name in wanted:
        for rule in rules:
            if name in rule["targets"].split():
                script = _make_script(rule, [words[0], "-f", basename(path)], variables)
                yield Recipe(f"{path}::{name}", folder, script, stops_at_failure=True)


def _expanded_makefile(path: str, folder: str, read: Read) -> tuple[str, dict[str, str]]:
    """A Makefile with what it includes, its variables filled in; and those variables."""
    text = read(path) or ""
    for included in re.findall(r"^-?include +([\w./-]+)$", text, re.MULTILINE):
        text += "\n" + (read(target(folder, included)) or "")
    text = text.replace("\\\n", " ")
    variables = dict(_MAKE_VARIABLE.findall(text))

    def value_of(use: re.Match[str]) -> str:
        return str(variables.get(use[1], use[0]))[:_LONGEST_VALUE]

    for _ in range(2):  # Variables are often made of others.
        text = re.sub(r"\$[({](\w+)[)}]", value_of, text)
    return text, variables


def _make_script(rule: re.Match[str], make: list[str], variables: dict[str, str]) -> str:
    """A rule as a shell script: the rules that it needs, then its own lines."""
    lines = []
    if "PYTEST_ADDOPTS" in variables:
        lines.append(f"export PYTEST_ADDOPTS={shlex.quote(variables['PYTEST_ADDOPTS'])}")
    for need in rule["needs"].partition("#")[0].split():
        lines.append(shlex.join([*make, need]))
    for line in rule["lines"].splitlines():
        command = line.strip().lstrip("@+").replace("$$", "$")
        # make overlooks the failure of a line that begins with `-`, or that ends by succeeding.
        if command.startswith("-") or re.search(r"; *(?:true|:|exit 0)$", command):
            lines.append(f"{{ {command.lstrip('-@ ')}\n}} || true")
        elif not _MAKE_DIRECTIVE.match(line):
            lines.append(command)
    return "\n".join(lines)
