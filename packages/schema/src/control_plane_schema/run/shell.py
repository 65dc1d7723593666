"""Reads a shell line as the simple commands in it. Nothing is executed or expanded."""

import re
from collections.abc import Iterator
from posixpath import basename

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

Words = tuple[str, ...]

# Cut: Levels of scripts and shells that are followed behind a check.
MAX_NESTING = 8
SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ksh"})

# Programs that run the rest of their line, with their options that take a value.
_WRAPPERS = {
    "command,exec,nohup,setsid,time,cross-env,chronic,corepack,unbuffer,busybox": "",
    "env": "-u --unset -C --chdir",
    "sudo,doas": "-u --user -g --group -D",
    "timeout,gtimeout": "-k --kill-after -s --signal",
    "nice,ionice,stdbuf,watch": "-n -c -o -e -i",
    "xargs,parallel": "-n -I -P -L -d -a -j",
    "xvfb-run": "-s -n --server-args",
    "dotenv": "-e -f",
    "c8,nyc": "-r --reporter -x --exclude --include --lines --branches --functions --statements",
    "npx,bunx,pnpx,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x": "-p --package",
    "uvx,uv run,pipx run": "--with --from --spec -p --python --extra --group --project --directory --package",
    "poetry run,pipenv run,pdm run,hatch run,rye run,pixi run,bundle exec,mise exec": "-e",
    "conda run,micromamba run": "-n --name -p --prefix",
    "coverage run": "--source --rcfile --include --omit",
}


def parse(script: str) -> Node:
    """The script's syntax tree. Around a syntax error, it holds what could still be read."""
    parser = Parser(Language(tree_sitter_bash.language()))
    return parser.parse(script.encode(errors="replace") + b"\n").root_node


def every_command(script: str, nesting: int = 0) -> Iterator[Words]:
    """Each simple command, also those in substitutions, `bash -c` and `eval`."""
    pending = [parse(script)]
    while pending:
        node = pending.pop()
        pending += reversed(node.named_children)
        if node.type != "command":
            continue
        words = words_of(node)
        yield words
        inner = inline_script(unwrap(words))
        if inner and nesting < MAX_NESTING:
            yield from every_command(inner, nesting + 1)


def words_of(command: Node) -> Words:
    """A simple command's words, without their quotes and its redirections."""
    parts = [part for part in command.children if not part.type.endswith("_redirect")]
    if command.parent and command.parent.type == "redirected_statement":
        # The grammar takes the words after a redirection for more of its destination.
        for redirection in command.parent.children_by_field_name("redirect"):
            parts += redirection.children_by_field_name("destination")[1:]
    return tuple(unquoted(part) for part in parts)


def unquoted(node: Node) -> str:
    text = (node.text or b"").decode(errors="replace")
    if node.type in ("command_name", "concatenation", "variable_assignment"):
        return "".join(unquoted(part) for part in node.children)
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    if node.type == "string":
        return re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
    if node.type == "word":
        return re.sub(r"\\(.)", r"\1", text)
    return text


def is_literal(word: Node) -> bool:
    """Whether it is quoted so that the shell passes on just what `unquoted` gives."""
    if word.type == "concatenation":
        return all(map(is_literal, word.children))
    if word.type == "string":
        return not re.search(rb"[$`\n]", word.text or b"")
    return word.type == "raw_string" or word.text == rb"\'"


def inline_script(words: Words) -> str:
    """The script that `eval` or `bash -c` is given, if this is such a command."""
    if program(words) == "eval":
        return " ".join(words[1:])
    is_inline, arguments = False, iter(words[1:] if program(words) in SHELLS else ())
    for word in arguments:
        if not word.startswith(("-", "+")):  # Any later option belongs to the script.
            return word if is_inline else ""
        is_inline = is_inline or bool(re.fullmatch(r"-[a-z]*c[a-z]*", word))
        if re.fullmatch(r"[-+][a-z]*[oO]|--rcfile|--init-file", word):
            next(arguments, "")
    return ""


def program(words: Words) -> str:
    """The program's name without its folder, version or script ending."""
    if not words:
        return ""
    return re.sub(r"^\$\{\w+\}(?=\w)|(?<=.)@.*|\.(?:[cm]?js|exe|cmd)$", "", basename(words[0]))


def is_python(name: str) -> bool:
    return bool(re.fullmatch(r"(?:python|pypy)[\d.]*|py|\$[{(]?PY(?:THON)?\w*[})]?", name))


def unwrap(words: Words) -> Words:
    """The command that really runs: without variables, and wrappers such as `env` or `python -m`."""
    while words:
        wrapped = _wrapped(words)
        if wrapped is None:
            break
        words = wrapped
    return words


def _wrapped(words: Words) -> Words | None:
    name = basename(words[0])
    with_verb = " ".join((name, *words[1:2]))
    if re.match(r"\w+\+?=", words[0]):
        return words[1:]
    if with_verb in ("command -v", "command -V"):
        return None
    if is_python(name) and "-m" in words:
        module_at = words.index("-m") + 1
        runs_script = _after_options(words[1:module_at], "-W -X")
        return None if runs_script else words[module_at:]
    for names, options in _WRAPPERS.items():
        if " " in with_verb and with_verb in names.split(","):
            return _after_options(words[2:], options)
        if name in names.split(","):
            rest = _after_options(words[1:], options)
            return rest[1:] if name.endswith("timeout") else rest
    return None


def _after_options(words: Words, with_value: str) -> Words:
    index = 0
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in with_value.split() else 1
    return words[index:]
