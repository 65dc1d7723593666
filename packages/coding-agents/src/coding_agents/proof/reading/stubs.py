"""Functions that do nothing yet."""

import re
from collections.abc import Iterator

from coding_agents.proof.reading.edits import Edits, quoted
from coding_agents.source.outline import Function
from coding_agents.source.syntax import Syntax, decoded, names_in
from coding_agents.task.proof import Doubt

_LEFT_FOR_LATER = re.compile(r"\b(?:TODO|FIXME|XXX)\b")
_ADMISSION = re.compile(
    r"(?i)\W*(?:(?:todo|note)\W+)?(?:in a real (?:implementation|app|application|system)\b"
    r"|(?:placeholder|dummy|mock|fake|stub) implementation\b|hard-?coded for now\b)"
)


def stubs(edits: Edits) -> Iterator[Doubt]:
    for file in edits.product_files:
        for former, function in file.changed_functions:
            if not _is_constant(file.after, function) or (former and _is_constant(file.before, former)):
                continue
            if _LEFT_FOR_LATER.search(_with_last_comment(file.after, function)):
                seen = "has only a TODO and a fixed result"
            elif _ignores_parameters(file.after, function):
                seen = "ignores its arguments"
            else:
                continue
            text = f"`{function.name}` {seen}; write its code."
            yield file.doubt_at(function.node, "unfinished", text)


def admitted_placeholders(edits: Edits) -> Iterator[Doubt]:
    """New comments, in changed functions, that say the code is not the real thing."""
    for file in edits.product_files:
        known = set(map(file.before.text, file.before.nodes("comment")))
        for _, function in file.changed_functions:
            for comment in file.after.nodes("comment", function.node):
                words = file.after.text(comment)
                if words not in known and _ADMISSION.match(words):
                    text = f"{quoted(words)} says that `{function.name}` is not finished; write its real code."
                    yield file.doubt_at(comment, "unfinished", text)


def _is_constant(syntax: Syntax, function: Function) -> bool:
    """Whether the body is empty, or only returns a fixed value."""
    tokens = syntax.tokens(function.body)
    return not names_in(tokens) - {"Ok", "None", "Some"} and not any("{" in token.text[1:] for token in tokens)


def _with_last_comment(syntax: Syntax, function: Function) -> str:
    end_of_line = syntax.source.find(b"\n", function.node.end_byte)
    if end_of_line < 0:
        end_of_line = len(syntax.source)
    return decoded(syntax.source[function.node.start_byte : end_of_line])


def _ignores_parameters(syntax: Syntax, function: Function) -> bool:
    plain = syntax.match(function.node, "plain-function")
    if plain is None or function.title.startswith(("noop", "no_op", "default", "_")):
        return False
    parameters = map(syntax.text, plain.parts["parameters"].named_children)
    return any(not parameter.startswith(("_", "*", ".")) for parameter in parameters)
