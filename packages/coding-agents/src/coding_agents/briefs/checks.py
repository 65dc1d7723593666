"""Which commands a brief gives as checks, and which it only mentions."""

import re
from collections.abc import Container
from typing import NamedTuple

from coding_agents.briefs import commands, inline, words
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.paths import Exists
from coding_agents.briefs.topics import TESTING, VALIDATING, Topic, topic_of

MENTIONED = "only mentioned"
HEDGED = "manual or conditional"

_SERIES = re.compile(r"`[^`]++`(?:[,;、/ ]*+(?:and )?(?:then )?`[^`]++`)*+")  # Of code spans: `a`, `b` and `c`
_SENTENCE = re.compile(r"(?:`[^`]*+`|[^.。]|\.(?! ))++")
_PROSE = re.compile(  # It tells "make sure that the tests pass" from "make test".
    r"^(?:test|task|coverage) |\w\.$|[^ -~]|[,(]| (?:the|a|that|sure|should|must|pass\w*|is|are|to|for)\b"
)
_RUN = re.compile(r"(?:(?:then|re-?) ?)?run\b|verify(?::| [\u2013—-]) |运行", re.IGNORECASE)
_FOLDER = re.compile(rf"(?i)\b{words.pattern('checks.folder').pattern}(?:`(?:\./)?(\w[\w/-]*)`|(?:\w+ )?root\b)")
_FILLER = re.compile(rf"(?:[\W_]|{words.pattern('checks.fillers').pattern}\b)*+", re.IGNORECASE)


class Command(NamedTuple):
    text: str
    node: Node
    why_not: str  # Why it is not taken as a check, if it is not.
    is_validation: bool  # A section or a label calls it so, and not only a passing sentence.
    folder: str  # Where the brief says to run it.

    def from_root(self, exists: Exists) -> str:
        """As it must be typed at the root of the repository."""
        is_elsewhere = self.folder and self.folder not in self.text and exists(f"{self.folder}/")
        return f"cd {self.folder} && {self.text}" if is_elsewhere else self.text


def commands_in(parent: Node, steps: Container[int], is_hedged: bool = False, folder: str = "") -> list[Command]:
    """The commands below a node: in validation sections, criteria and "Steps", and on the lines `steps`."""
    if parent.level != 1:
        is_output = not parent.is_named and words.is_named(parent.text, "checks.output")
        is_hedged = is_hedged or is_output or is_step_to_fail(parent) or _is_hedged(parent.text)
    found = []
    siblings = [None, *parent.children, None]
    for before, node, after in zip(siblings, parent.children, siblings[2:], strict=False):
        is_doubted = is_hedged or bool(after and _expects(after) in ("fail", "error"))
        own_folder = _folder_named_in(node, default=folder)
        own = []
        if _may_hold_checks(node, steps):
            is_warned = bool(before and (before.kind, node.kind) == ("text", "code") and _is_hedged(before.text))
            own = _commands_of(node, parent, is_doubted or is_warned, own_folder)
        found += own
        if node.children:
            found += commands_in(node, steps, is_doubted, own_folder)
        if node.kind == "text" and not own:  # As "Working directory: `web`", which speaks for what follows.
            folder = own_folder
    return found


def _may_hold_checks(node: Node, steps: Container[int]) -> bool:
    is_step = node.topic is Topic.STEPS or (node.topic is Topic.UNKNOWN and node.line in steps)
    return (is_step or node.topic in (*VALIDATING, Topic.CRITERIA)) and node.kind not in ("heading", "row", "cell")


def _folder_named_in(node: Node, default: str) -> str:
    """That of "From `web`". For "from the root" it is empty."""
    named = _FOLDER.search(node.text[: commands.MAX_LENGTH]) if node.kind != "code" else None
    return (named[1] or "") if named else default


def is_step_to_fail(step: Node) -> bool:
    """By what a step expects, as in "Expected: FAIL"; or else by a title such as "Run it and see it fail"."""
    title = split_title(step.text)
    if title.rank is not Rank.STEP:
        return False
    expected = set(map(_expects, step.walk()))
    return "pass" not in expected and ("fail" in expected or words.is_named(title.rest, "steps.see_it_fail"))


def _expects(node: Node) -> str:
    """What a line such as "Expected: FAIL" says of the run above it: "pass", "fail", "error" or nothing."""
    return words.key_of(words.normal(node.whole()[:60]), "expected") if node.text[:6].lower() == "expect" else ""


def _commands_of(node: Node, parent: Node, is_hedged: bool, folder: str) -> list[Command]:
    label, text = inline.split_short_label(inline.split_id(node.text).text)
    says_run = _is_check_label(label) or (parent.kind == "cell" and _is_check_label(parent.text))
    is_labelled = says_run or _is_check_label(parent.text)
    is_validation = is_labelled or node.topic in VALIDATING
    if node.kind == "code":
        remarks, mentioned = commands.script_commands(node.text, node.language), []
    else:
        may_give = (is_labelled or parent.kind != "item") and ("`" in text or len(node.lines) == 1)
        remarks = dict.fromkeys(_given(text, says_run) if may_give else [], node.text)
        mentioned = list(filter(commands.is_known, inline.spans(text)))
        if node.kind == "text" and parent.kind == "item" and text[:1].islower():  # Indented too little to be code.
            mentioned += commands.script_commands("\n".join(node.lines.values()), "")
    found = []
    for command in dict.fromkeys([*remarks, *mentioned]):
        if command.strip("./") == folder.strip("/"):  # `./web` looks like a script.
            continue
        why_not = commands.why_no_check(command)
        # Steps hold commands of every kind, and criteria speak of the product's own.
        is_test = node.topic is not Topic.CRITERIA and commands.is_testing(command)
        if command not in remarks or not (is_validation or is_test):
            why_not = why_not or MENTIONED
        elif is_hedged or _is_hedged(remarks[command], "" if node.kind == "code" else command):
            why_not = why_not or HEDGED
        found.append(Command(command, node, why_not, is_validation or node.kind == "code", folder))
    return found


def _is_check_label(text: str) -> bool:
    return bool(text) and (words.is_named(text, "checks.labels") or topic_of(text) in TESTING)


def _is_hedged(text: str, command: str = "") -> bool:
    """A step by hand speaks only for its own sentence, but "This is optional" may well speak of the one before."""
    for sentence in _SENTENCE.findall(text[: commands.MAX_LENGTH]):
        prose = inline.CODE.sub(" ", sentence)
        if words.is_named(prose, "checks.hedges") or (command in sentence and words.is_named(prose, "checks.manual")):
            return True
    return False


def _given(text: str, says_run: bool = False) -> list[str]:
    """The commands that a statement is, tells to run, or says must pass."""
    if "`" not in text:
        bare = re.sub(r"^(?:[Rr]un:?|\$) ", "", text)
        return [bare] if bare[:1].islower() and not _PROSE.search(bare) and commands.is_testing(bare) else []
    says_run = says_run or bool(_RUN.match(text))
    given: list[str] = []
    for series in _SERIES.finditer(text[: commands.MAX_LENGTH]):
        before, after = text[: series.start()], text[series.end() :].strip()
        spans = [span.removeprefix("$ ") for span in inline.spans(series[0])]
        is_item = not before and (says_run or not after[:1].isalnum())
        is_told = says_run and before.casefold().endswith(("run ", "run: "))
        if is_item or is_told or words.is_named(after, "checks.passes"):
            given += filter(commands.may_be_command, spans)
        elif says_run and "`" not in before:  # "Run the tests with `pytest`"
            given += filter(commands.is_testing, spans)
    return given


def is_only_commands(node: Node) -> bool:
    """Whether a block says no more than "run this"."""
    text = inline.split_short_label(inline.split_id(node.whole()).text).value
    return node.kind != "row" and _says_only(text, _given(text))


def lines_held_by(checks: list[str], node: Node) -> list[int]:
    """The lines of a node of which nothing is lost if these checks stand for them."""
    if node.kind == "code":
        script = "\n".join(checks)
        return [number for number, line in node.lines.items() if line.strip(" \\").removeprefix("$ ") in script]
    is_in_cell = node.parent and node.parent.kind == "cell"
    return list(node.lines) if _says_only(node.text, checks) and not is_in_cell else []


def _says_only(text: str, checks: list[str]) -> bool:
    for check in checks:
        text = text.replace(check, " ")
    return bool(_FILLER.fullmatch(text))
