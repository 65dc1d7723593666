"""The shell text behind a command: an npm script, a make or just recipe, a shell script, or tox and nox commands."""

import ast
import configparser
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from itertools import pairwise
from posixpath import basename, dirname

from coding_agents.source.programs import PACKAGE_MANAGERS, program
from coding_agents.source.shell_syntax import SHELLS
from coding_agents.source.weakening.cases import UnreadableError
from coding_agents.source.weakening.findings import Read
from coding_agents.source.weakening.paths import is_script
from coding_agents.source.weakening.python_syntax import called, definitions, parse, reachable
from coding_agents.source.weakening.selection import target

_FOLDER_OPTIONS = frozenset({"-C", "--prefix", "--dir", "--cwd", "--directory"})
_OTHER_OPTIONS = frozenset({"-f", "--file", "--filter", "-F", "--workspace", "-w", "workspace"})
_EVERY_PACKAGE = frozenset(
    {"-r", "--recursive", "--workspaces", "-ws", "workspaces", "--filter", "-F", "-w", "workspace"}
)
_MAKE_RULE = re.compile(
    r"^@?([^\s:=#][^:=#\n]*)::?(?!=)([^;\n]*);?(.*(?:\n(?:[\t ].*|#.*|if.*|else.*|endif.*)?)*+)", re.M
)
_MAKE_VARIABLE = re.compile(r"^(?:export )?(\w+) *[:?+]*= *(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    subject: str
    folder: str
    text: str


@dataclass(frozen=True)
class Project:
    read: Read
    packages: Sequence[str] = ()  # The folders of changed package.json files, which a workspace command may reach.


def recipes(words: tuple[str, ...], folder: str, project: Project) -> list[Recipe]:
    name = program(words)
    if name in PACKAGE_MANAGERS or name in ("turbo", "lerna", "run-s", "run-p", "npm-run-all"):
        return list(_package_scripts(words, folder, project))
    if name in ("make", "gmake", "just") or words[0] in ("$(MAKE)", "${MAKE}"):
        return list(_make_recipes(words, folder, project.read))
    if name == "tox":
        return _tox_commands(_option(words, frozenset({"-e"})), target(folder, "tox.ini"), project.read)
    if name == "nox":
        return _nox_sessions(words, target(folder, "noxfile.py"), project.read)
    script = next((word for word in words[1:] if word[:1] != "-"), "") if name in (*SHELLS, "source", ".") else words[0]
    path = target(folder, script)
    text = project.read(path) if ("/" in script or is_script(script)) and not path.startswith(("/", "../")) else None
    if text is not None and (re.match(r"#!.*sh\b", text) or not (text.startswith("#!") or path.endswith(".py"))):
        return [Recipe(path, folder, text)]
    return []


def _option(words: tuple[str, ...], options: frozenset[str]) -> str:
    spread = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    return next((value for option, value in pairwise(spread) if option in options), "")


def _operands(words: tuple[str, ...]) -> list[str]:
    return [
        word
        for previous, word in pairwise(words)
        if not word.startswith("-") and previous not in _FOLDER_OPTIONS | _OTHER_OPTIONS and "=" not in word
    ]


def _package_scripts(words: tuple[str, ...], folder: str, project: Project) -> Iterator[Recipe]:
    own, extra = (words[: words.index("--")], words[words.index("--") + 1 :]) if "--" in words else (words, ())
    wanted = [
        word for word in _operands(own) if word not in ("run", "run-script", "workspace", "workspaces", "foreach")
    ]
    if program(words) in PACKAGE_MANAGERS:
        wanted = ["test" if word == "t" else word for word in wanted[:1]]
    everywhere = program(words) in ("turbo", "lerna") or any(word.split("=")[0] in _EVERY_PACKAGE for word in own)
    here = target(folder, _option(own, _FOLDER_OPTIONS))
    for package in [other for other in project.packages if other != here] if everywhere else [here]:
        path = target(package, "package.json")
        try:
            scripts = dict(json.loads(project.read(path) or "{}").get("scripts", {}))
        except (ValueError, TypeError, AttributeError) as error:
            raise UnreadableError from error
        for name in (name for pattern in wanted for name in scripts if fnmatch(name, pattern)):
            for stage in filter(scripts.__contains__, (f"pre{name}", name, f"post{name}")):
                yield Recipe(f"{path}::{stage}", package, f"{scripts[stage]} {shlex.join(extra * (stage == name))}")


def _make_recipes(words: tuple[str, ...], folder: str, read: Read) -> Iterator[Recipe]:
    folder = target(folder, _option(words, _FOLDER_OPTIONS))
    names = ("justfile", "Justfile") if program(words) == "just" else ("GNUmakefile", "makefile", "Makefile")
    given = _option(words, frozenset({"-f", "--file"}))
    path = next((path for name in ([given] if given else names) if read(path := target(folder, name))), "")
    text = (read(path) or "" if path else "").replace("\\\n", " ")
    for included in re.findall(r"^-?include +([\w./-]+)$", text, re.MULTILINE):
        text += "\n" + (read(target(folder, included)) or "").replace("\\\n", " ")
    variables = dict(_MAKE_VARIABLE.findall(text))
    for _ in range(2):  # Variables are often made of others.
        text = re.sub(r"\$[({](\w+)[)}]", lambda use: variables.get(use[1], use[0])[:1000], text)
    rules = [rule for rule in _MAKE_RULE.findall(text) if not rule[0].startswith(".")]
    exported = [f"export {name}={shlex.quote(variables[name])}" for name in ["PYTEST_ADDOPTS"] if name in variables]
    first = rules[0][0].split()[:1] if rules else []
    for name in [word for word in _operands(words) if not word.isdigit()] or first:
        for _, needs, commands in (rule for rule in rules if name in rule[0].split()):
            nested = [shlex.join([words[0], "-f", basename(path), need]) for need in needs.split("#")[0].split()]
            yield Recipe(f"{path}::{name}", folder, _each_line([*exported, *nested, *commands.splitlines()]))


def _each_line(lines: list[str]) -> str:
    """make and tox run each line by itself, and overlook the failure of one that begins with `-`."""
    commands = [
        re.sub(r"^[@+]*(?:- *@?(.*))?", lambda m: f"{m[1]} || true" if m[1] else "", line.strip()) for line in lines
    ]
    return "\n".join(commands)


def _tox_commands(environments: str, path: str, read: Read) -> list[Recipe]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(read(path) or "")
    except configparser.Error as error:
        raise UnreadableError from error
    found = []
    sections = [name for name in parser.sections() if name.startswith("testenv") and "commands" in parser[name]]
    chosen = {name if name in sections else "testenv" for name in (f"testenv:{e}" for e in environments.split(","))}
    for name in (name for name in sections if name in chosen or not environments):
        lines = parser[name].get("commands", "").replace("\\\n", " ").splitlines()
        lines = [re.sub(r"^[\w!,{}-]+: +", "", line).replace("{envpython}", "python") for line in lines]
        overlooked = parser[name].get("ignore_outcome", "").lower() == "true"
        found.append(
            Recipe(f"{path}::{name}", dirname(path), _each_line(["-" * overlooked + line for line in lines if line]))
        )
    return found


def _nox_sessions(words: tuple[str, ...], path: str, read: Read) -> list[Recipe]:
    found = []
    for session in definitions(parse(read(path) or "").body):
        chosen = not _operands(words) or any(word.startswith(session.name) for word in _operands(words))
        if chosen or not session.decorator_list:
            body = reachable(session.body)
            skipped = any(isinstance(line, ast.Expr) and called(line.value) == "skip" for line in body)
            calls = [node for line in body for node in ast.walk(line) if isinstance(node, ast.Call)]
            lines = [_nox_command(call) for call in calls if called(call) == "run" and not skipped]
            found.append(Recipe(f"{path}::{session.name}", dirname(path), "\n".join(lines)))
    return found


def _nox_command(call: ast.Call) -> str:
    words = [str(part.value) if isinstance(part, ast.Constant) else "$VALUE" for part in call.args]
    tolerated = any(keyword.arg == "success_codes" and "1" in ast.unparse(keyword.value) for keyword in call.keywords)
    return shlex.join(words) + " || true" * tolerated
