"""Which commands a brief gives as checks, and which it only mentions."""

import re
from collections.abc import Container
from itertools import islice
from typing import NamedTuple

from coding_agents.briefs import commands, inline, words
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import TESTING, VALIDATING, Topic, topic_of
from coding_agents.briefs.tree import LABEL

MENTIONED = "only mentioned"
HEDGED = "manual or conditional"

_SERIES = re.compile(r"`(?:[,;、/ ]*+(?:and |then |and then )?`)*")  # Of code spans, each cut down to one backtick.
_MOST_SERIES = 50  # In one statement. Further commands are only offered.
_RUN = re.compile(r"(?:(?:then|re-?) ?)?run\b|运行", re.IGNORECASE)
_FILLER = re.compile(rf"(?:[\W_]|{words.pattern('checks.fillers').pattern}\b)*+", re.IGNORECASE)


class Command(NamedTuple):
    text: str
    node: Node
    why_not: str  # Why it is not taken as a check, if it is not.
    is_validation: bool = False  # A section or a label calls it so, and not only a passing sentence.


def commands_in(parent: Node, steps: Container[int], is_hedged: bool = False) -> list[Command]:
    """The commands below a node: in validation sections, in criteria, under "Steps", and on the lines `steps`."""
    found = []
    is_hedged = is_hedged or (parent.level != 1 and _is_hedged(parent.text))
    for node in parent.children:
        if node.topic in (*VALIDATING, Topic.CRITERIA, Topic.STEPS) or (
            node.topic is Topic.UNKNOWN and node.line in steps
        ):
            found += _commands_of(node, parent, is_hedged)
        if node.children:
            found += commands_in(node, steps, is_hedged or is_step_to_fail(node))
    return found


def is_step_to_fail(step: Node) -> bool:
    """Whether it is one such as "Step 2: Run it and see it fail", with no "Expected: PASS" below it."""
    title = split_title(step.text)
    if title.rank is not Rank.STEP or not words.is_named(title.rest, "steps.see_it_fail"):
        return False
    return not any(words.is_named(node.whole(), "steps.must_pass") for node in step.walk())


def _commands_of(node: Node, parent: Node, is_hedged: bool) -> list[Command]:
    if node.kind in ("heading", "row", "cell"):
        return []
    label, text = inline.split_short_label(inline.split_id(node.text).text)
    says_run = _is_check_label(label) or (parent.kind == "cell" and words.is_named(parent.text, "checks.columns"))
    is_labelled = says_run or _is_check_label(parent.text) or (parent.level >= LABEL and _RUN.match(parent.text))
    given, mentioned = _in_code(node, parent), []
    if node.kind != "code":
        # Code that is indented by four spaces below "1." is a paragraph to Markdown.
        if is_labelled or parent.kind != "item" or (node.kind == "text" and commands.is_bare(text)):
            given = _given(text, says_run)
        mentioned = [span for span in inline.spans(text) if span not in given and commands.is_known(span)]
        is_hedged = is_hedged or (bool(given) and _is_hedged(node.text))
    found = []
    for command in given:
        # Steps hold commands of every kind, and criteria speak of the product's own.
        is_test = node.topic in VALIDATING or (node.topic is not Topic.CRITERIA and commands.is_testing(command))
        if not (is_labelled or is_test):
            mentioned.append(command)
        else:
            why_not = commands.why_no_check(command) or (HEDGED if is_hedged else "")
            is_validation = bool(is_labelled) or node.topic in VALIDATING or node.kind == "code"
            found.append(Command(command, node, why_not, is_validation))
    return found + [Command(command, node, commands.why_no_check(command) or MENTIONED) for command in mentioned]


def _in_code(node: Node, parent: Node) -> list[str]:
    if node.kind != "code":
        return []
    is_shell = words.is_listed(node.language, "checks.shells")
    may_be_shell = words.is_listed(node.language, "checks.maybe_shells")
    if is_shell or (may_be_shell and not words.is_named(parent.text, "checks.output")):
        return commands.script_commands(node.text, is_shell=is_shell)
    return []


def _is_check_label(text: str) -> bool:
    return bool(text) and (words.is_named(text, "checks.labels") or topic_of(text) in TESTING)


def _is_hedged(text: str) -> bool:
    return words.is_named(inline.CODE.sub(" ", text), "checks.hedges")


def _given(text: str, says_run: bool = False) -> list[str]:
    """The commands that a statement is, tells to run, or says must pass."""
    spans = [span.removeprefix("$ ") for span in inline.spans(text)]
    if not spans:
        bare = re.sub(r"^(?:[Rr]un:?|\$) ", "", text)
        return [bare] if commands.is_bare(bare) else []
    prose = inline.CODE.sub("`", text)
    says_run = says_run or bool(_RUN.match(prose))
    given: list[str] = []
    for series in islice(_SERIES.finditer(prose), _MOST_SERIES):
        before, after = prose[: series.start()], prose[series.end() :].strip()
        members = spans[before.count("`") :][: series[0].count("`")]
        is_item = not before and (says_run or not after[:1].isalnum())
        if is_item or (says_run and before.casefold().endswith(("run ", "run: "))):
            given += filter(commands.may_be_command, members)
        elif words.is_named(after, "checks.passes"):
            given += filter(commands.is_likely, members)
        elif says_run and "`" not in before:  # "Run the tests with `pytest`"
            given += filter(commands.is_testing, members)
    return given


def is_only_commands(node: Node) -> bool:
    """Whether a block says no more than "run this"."""
    text = inline.split_short_label(inline.split_id(node.whole()).text).value
    is_all_code = not inline.spans(text) or _FILLER.fullmatch(inline.CODE.sub(" ", text))
    return node.kind != "row" and bool(is_all_code and (_given(text) or _FILLER.fullmatch(text)))


def lines_held_by(checks: list[str], node: Node) -> list[int]:
    """The lines of a node of which nothing is lost if these checks stand for them."""
    if node.kind == "code":
        script = "\n".join(checks)
        return [number for number, line in node.lines.items() if line.strip(" \\").removeprefix("$ ") in script]
    rest = node.text
    for check in checks:
        rest = rest.replace(check, " ")
    is_in_cell = node.parent and node.parent.kind == "cell"
    return list(node.lines) if _FILLER.fullmatch(rest) and not is_in_cell else []
