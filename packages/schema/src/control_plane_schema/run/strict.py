"""Makes a shell script fail at the first of its lines that fails.

`set -e` is not enough: it lets `a && b` and `! a` fail unnoticed, and is off within `(a; b) && c`. So a guard goes in
after each statement, except where the script decides for itself: in a condition, before `||`, under `!`, after
`set +e`, or by testing `$?`. A script that is spelt out after `bash -c` or `sh -c` is guarded too.
"""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from control_plane_schema.run.shell import (
    SHELLS,
    every_command,
    inline_script,
    is_literal,
    parse,
    program,
    unquoted,
    unwrap,
    words_of,
)

_SEQUENCES = frozenset(
    {"program", "compound_statement", "subshell", "do_group", "if_statement", "elif_clause", "else_clause", "case_item"}
)
_HOLDING_SEQUENCES = frozenset(
    {"pipeline", "redirected_statement", "for_statement", "c_style_for_statement", "case_statement"}
)
_CLAUSES = ("elif_clause", "else_clause")
_BODY_FOLLOWS = {"if_statement": "then", "elif_clause": "then", "case_item": ")"}
_STATUS = re.compile(rb"\$\{?(?:\?|PIPESTATUS)")
_KEEPS_STATUS = re.compile(rb"(?:local |export )?(\w+)=\S+")
_NOTE_JOB = '_check_jobs="${_check_jobs-} $!";'
# Bash's own `wait` drops the statuses of the jobs. One that was ended by a signal, as a server is, has not failed.
_WAIT = (
    b'wait() { if [ $# != 0 ]; then builtin wait "$@"; return; fi; local IFS=" " job status jobs="${_check_jobs-}"; '
    b"_check_jobs=; for job in $jobs; do builtin wait $job 2>/dev/null && continue; status=$?; "
    b"[ $status -gt 128 ] || return $status; done; builtin wait; }; "
)
# Of the jobs that a script neither waits for nor ends, those that stop with it must have passed.
_ENDED_JOBS = (
    b'\n_check_status=$?; unset IFS; [ -z "$(jobs -r)" ] || sleep 0.3; for _check_job in ${_check_jobs-}; '
    b"do kill -0 $_check_job 2>/dev/null || builtin wait $_check_job || exit; done; exit $_check_status"
)
_TENDING_JOBS = frozenset({"wait", "kill", "pkill", "killall", "disown"})
_PIPEFAIL = "(set -o pipefail) 2>/dev/null && set -o pipefail; "  # Not every `sh` has it.
_ONLY_PRINTS = re.compile(rb"(?:echo|printf) [^&|]*")


class _Guard(NamedTuple):
    offset: int
    code: str
    replaces: int = 0  # So many bytes.


def failing_with_any_line(script: str, shell: str = "bash") -> str:
    """The script with its guards. Its lines keep their numbers."""
    source = script.encode(errors="surrogateescape")
    tree = parse(script)
    is_misread = _is_misread(tree)
    try:
        guards = [] if is_misread else list(_guards(tree, "exit"))
    except RecursionError:
        guards = []
    if shell != "bash":  # The code that follows jobs is written for bash.
        guards = [guard for guard in guards if guard.code != _NOTE_JOB]
    has_jobs = any(guard.code == _NOTE_JOB for guard in guards)
    pieces, end = [], 0
    # `set -e` catches what the grammar misreads, but would stop a script before it could test a status.
    if is_misread or not _STATUS.search(source):
        pieces.append(b"set -e; ")
    if has_jobs:
        pieces.append(_WAIT)
    for guard in sorted(guards):
        pieces += [source[end : guard.offset], f" {guard.code} ".encode()]
        end = guard.offset + guard.replaces
    pieces.append(source[end:])
    if has_jobs and _TENDING_JOBS.isdisjoint(program(unwrap(words)) for words in every_command(script)):
        pieces.append(_ENDED_JOBS)
    return b"".join(pieces).decode(errors="surrogateescape")


def _is_misread(tree: Node) -> bool:
    """The grammar does not know a block after `time` or `!`, and then takes the block's end for a command."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if node.type == "command_name" and node.text in (b"}", b"done", b"fi", b"esac"):
            return True
        pending += node.named_children
    return tree.has_error


def _guards(node: Node, leave: str) -> Iterator[_Guard]:
    """`leave` is `exit`, or in a function `return`."""
    if node.type in _SEQUENCES:
        yield from _guards_of_sequence(node, leave)
        return
    if node.type == "command":
        yield from _guards_of_inner_script(node)
    if node.type == "function_definition":
        leave = "return"
    for part in _parts_that_must_pass(node):
        yield from _guards(part, leave)


def _guards_of_inner_script(command: Node) -> Iterator[_Guard]:
    """Where the outer shell fills in a part of the script, it can only be told to stop at a failure."""
    words = unwrap(words_of(command))
    script = inline_script(words) if program(words) in SHELLS and "+e" not in words else ""
    if not script:
        return
    word = next((each for each in command.children_by_field_name("argument") if unquoted(each) == script), None)
    if word is None:
        return
    if is_literal(word):
        guarded = shlex.quote(_PIPEFAIL + failing_with_any_line(script, program(words)))
    elif _STATUS.search(script.encode()):
        return
    else:
        guarded = shlex.quote(f"{_PIPEFAIL}set -e; ") + (word.text or b"").decode()
    yield _Guard(word.start_byte, guarded, replaces=word.end_byte - word.start_byte)


def _parts_that_must_pass(node: Node) -> list[Node]:
    if node.type in ("function_definition", "while_statement"):
        return node.children_by_field_name("body")
    if node.type == "list":
        has_fallback = any(child.type == "||" for child in node.children)
        return node.named_children[-1:] if has_fallback else node.named_children
    return node.named_children if node.type in _HOLDING_SEQUENCES else []


def _guards_of_sequence(sequence: Node, leave: str) -> Iterator[_Guard]:
    statements = _statements(sequence)
    is_strict = True
    for index, statement in enumerate(statements):
        is_strict = _is_strict_after(statement, is_strict)
        later = statements[index + 1 :]
        if not is_strict or _is_status_tested(later):
            continue
        yield from _guards(statement, leave)
        is_job = statement.next_sibling is not None and statement.next_sibling.type == "&"
        code = _NOTE_JOB if is_job else f"case $? in 0) ;; *) {leave} $? ;; esac;"
        # It goes before what follows, since a statement may end in a comment or a here-document.
        if later and later[0].type not in _CLAUSES:
            yield _Guard(later[0].start_byte, code)
        elif sequence.type == "do_group":  # Any other last statement gives its status to what encloses it.
            yield _Guard(sequence.children[-1].start_byte, code)


def _statements(sequence: Node) -> list[Node]:
    """Without the condition of an `if`, or the pattern of a `case`."""
    children = sequence.children
    kinds = [child.type for child in children]
    if kinds[:1] == ["(("]:  # The grammar takes arithmetic for a block.
        return []
    if sequence.type in _BODY_FOLLOWS:
        children = children[kinds.index(_BODY_FOLLOWS[sequence.type]) :]
    return [child for child in children if child.is_named and child.type != "comment"]


def _is_strict_after(statement: Node, was_strict: bool) -> bool:
    line = " ".join(words_of(statement)) if statement.type == "command" else ""
    switch = re.match(r"set (?:\S+ )*?([+-])(?:[a-z]*e|o errexit)", line)
    return switch[1] == "-" if switch else was_strict


def _is_status_tested(later: list[Node]) -> bool:
    """Whether the next statement acts on `$?`, or keeps it for one that does. To print it is not to act on it."""
    if not later or later[0].type in _CLAUSES:
        return False
    following = later[0].text or b""
    if not _STATUS.search(re.split(rb"[;\n]|&&|\|\|", following)[0]):
        return False
    kept = _KEEPS_STATUS.fullmatch(following)
    if not kept:
        return not _ONLY_PRINTS.fullmatch(following)
    use = re.compile(rb"\b" + kept[1] + rb"\b")
    texts = [statement.text or b"" for statement in later[1:]]
    return any(use.search(text) and not _ONLY_PRINTS.fullmatch(text) for text in texts)
