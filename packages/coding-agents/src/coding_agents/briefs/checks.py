"""Which commands a brief gives as checks, and which it only mentions."""

import re
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import NamedTuple

from coding_agents.briefs import commands, inline, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import HEDGED, MENTIONED, Brief
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.paths import Exists
from coding_agents.briefs.topics import SEALED, TESTING, VALIDATING, Topic, topic_of

_SERIES = re.compile(r"`[^`]++`(?:[,;、/ ]*+(?:and )?(?:then )?`[^`]++`)*+")  # Of code spans: `a`, `b` and `c`
_SENTENCE = re.compile(r"(?:`[^`]*+`|[^.。]|\.(?! ))++")
_PROSE = re.compile(  # It tells "make sure that the tests pass" from "make test".
    r"^(?:test|task|coverage) |\w\.$|[^ -~]|[,(]| (?:the|a|that|sure|should|must|pass\w*|is|are|to|for)\b"
)
_RUN = re.compile(r"(?:(?:then|re-?) ?)?run\b|verify(?::| [\u2013—-]) |运行", re.IGNORECASE)
_FOLDER = re.compile(  # At the start, right after a command, or in a sentence about running.
    r"(?i)(?:^|` \(?|\b(?:run|commands?)\b(?:[^.]|\.\S){0,200}?\b)"
    rf"{words.pattern('checks.folder').pattern}(?:`(?:\./)?(\w[\w/-]*?)/?`|(?:\w+ )?root\b)"
)
_UNKNOWN_TOOL = re.compile(r" --?[a-z]|^\S*(?:check|lint|test)\S* \S*[/.]\w")  # It shows by an option, or by its name.
_FILLER = re.compile(rf"(?:[\W_]|{words.pattern('checks.fillers').pattern}\b)*+", re.IGNORECASE)


class Command(NamedTuple):
    text: str
    node: Node
    why_not: str  # Why it is not taken as a check, if it is not.
    is_validation: bool  # A section or a label calls it so, and not only a passing sentence.
    folder: str = ""  # Where the brief says to run it.

    def from_root(self, exists: Exists) -> str:
        """As it must be typed at the root of the repository."""
        if not self.folder or not exists(f"{self.folder}/"):
            return self.text
        names_folder = re.search(rf"[ =](?:\./)?{re.escape(self.folder)}(?![\w.-])", f" {self.text}")
        return self.text if names_folder else f"cd {self.folder} && {self.text}"


def take_checks(found: list[Command], brief: Brief, account: Account, exists: Exists) -> None:
    taken = [command for command in found if not command.why_not]
    brief.checks = [command.from_root(exists) for command in taken]
    for node, own in groupby(taken, key=attrgetter("node")):
        account.mark(_lines_held_by([command.text for command in own], node), "checks")
    texts = {command.text for command in taken}
    others = [each._replace(text=each.from_root(exists)) for each in found if each.text not in texts]
    others.sort(key=lambda command: not commands.is_testing(command.text))  # The reply has room for only a few.
    brief.passed_over = {command.text: command.why_not for command in others if command.text not in brief.checks}


def commands_in(parent: Node, is_step: bool = False, is_hedged: bool = False, folder: str = "") -> list[Command]:
    """The commands below a node: in validation sections, criteria and "Steps", and within a milestone or task."""
    rank = split_title(parent.text).rank
    is_verifying_task = rank is Rank.TASK and words.is_listed(parent.text, "steps.verifying")
    is_step = is_step or is_verifying_task or parent.lists_own_files()
    if parent.level != 1 and rank > Rank.TASK:  # The others' titles only name their work.
        is_hedged = is_hedged or is_step_to_fail(parent) or _hedges(parent.text)
    holding = (*VALIDATING, Topic.CRITERIA, Topic.STEPS, *([Topic.UNKNOWN] if is_step else []))
    found, is_after_hedge = [], False
    for node, after in zip_longest(parent.children, parent.children[1:]):
        if node.kind == "text" or node.is_section():
            is_after_hedge = False
        only_offers = is_hedged or is_after_hedge or bool(after and _expects(after) in ("fail", "doubtful"))
        own_folder, own = _folder_named_in(node, default=folder), []
        if node.topic in holding and node.kind not in ("heading", "row", "cell"):
            own = _commands_of(node, parent, only_offers, own_folder)
        elif node.topic not in SEALED and node.kind != "row":
            own = _tests_named_in(node)
        found += own
        if node.children:
            found += commands_in(node, is_step, only_offers, own_folder)
        if node.kind == "text":  # A paragraph speaks for the lists and code below it.
            is_after_hedge = _hedges(node.text)
            folder = folder if own else own_folder
    return found


def _tests_named_in(node: Node) -> list[Command]:
    """Where no check can stand, they are still worth an offer."""
    named = commands.script_commands(node.text, node.language) if node.kind == "code" else inline.spans(node.text)
    tests = filter(commands.is_testing, named)
    return [Command(text, node, commands.why_no_check(text) or MENTIONED, is_validation=False) for text in tests]


def _folder_named_in(node: Node, default: str) -> str:
    """That of "From `web`". For "from the root" it is empty."""
    named = _FOLDER.search(node.text[: commands.MAX_LENGTH]) if node.kind != "code" else None
    return (named[1] or "") if named else default


def is_step_to_fail(step: Node) -> bool:
    """By what a step expects, as in "Expected: FAIL"; or else by a title such as "Run it and see it fail"."""
    title = split_title(step.text)
    if title.rank is not Rank.STEP or words.is_named(title.rest, "steps.writing"):
        return False
    expected = set(map(_expects, step.walk()))
    return "pass" not in expected and ("fail" in expected or words.is_named(title.rest, "steps.see_it_fail"))


def _expects(node: Node) -> str:
    """What a line such as "Expected: FAIL" says of the run above it: the name of a list of words.toml."""
    text = node.whole() if node.is_group() else node.text  # The verdict may stand below "Expected:".
    return words.key_of(words.normal(text[:100]), "expected")


def _commands_of(node: Node, parent: Node, is_hedged: bool, folder: str) -> list[Command]:
    label, text = inline.split_short_label(inline.split_id(node.text).text)
    says_run = _is_check_label(label) or (parent.kind == "cell" and _is_check_label(parent.text))
    is_labelled = says_run or _is_check_label(parent.text)
    is_validation = is_labelled or node.topic in VALIDATING
    if node.kind == "code":
        remarks = commands.script_commands(node.text, node.language)
    else:
        may_give = (is_labelled or parent.kind != "item") and ("`" in text or len(node.lines) == 1)
        remarks = dict.fromkeys(_given(text, says_run) if may_give else [], node.text)
    found = []
    for command in dict.fromkeys([*remarks, *_mentioned(node, parent, text)]):
        if command.strip("./") == folder:  # `./web` looks like a script.
            continue
        why_not = commands.why_no_check(command)
        # Steps hold commands of every kind, and criteria speak of the product's own.
        is_test = node.topic is not Topic.CRITERIA and commands.is_testing(command)
        is_sample = label and not says_run and not commands.is_known(command)  # "Import pattern: `import a`"
        if command not in remarks or is_sample or not (is_validation or is_test):
            why_not = why_not or MENTIONED
        elif is_hedged or _hedges(remarks[command], "" if node.kind == "code" else command):
            why_not = why_not or HEDGED
        found.append(Command(command, node, why_not, is_validation or node.kind == "code", folder))
    return found


def _mentioned(node: Node, parent: Node, text: str) -> list[str]:
    """What looks like a command, though it is not given as a check. `text` is the node's, without id and label."""
    if node.kind == "code":
        lines = {} if node.language else commands.script_commands(node.text, "sh")
        return list(filter(_UNKNOWN_TOOL.search, lines))
    found = list(filter(commands.is_known, inline.spans(text)))
    is_underindented_code = node.kind == "text" and parent.kind == "item" and re.match("[a-z.]", text)
    if is_underindented_code:
        found += commands.script_commands("\n".join(node.lines.values()), "")
    return found


def _is_check_label(text: str) -> bool:
    return bool(text) and (words.is_named(text, "checks.labels") or topic_of(text) in TESTING)


def _hedges(text: str, command: str = "") -> bool:
    """A step by hand speaks only for its own sentence, but "This is optional" may well speak of the one before."""
    for sentence in _SENTENCE.findall(text[: commands.MAX_LENGTH]):
        prose = inline.CODE.sub(" ", sentence)
        is_manual = words.is_named(prose, "checks.manual") and not words.is_named(prose, "checks.not_manual")
        if words.is_named(prose, "checks.hedges") or (is_manual and command in sentence):
            return True
    return False


def _given(text: str, says_run: bool = False) -> list[str]:
    """The commands that a statement is, tells to run, or says must pass."""
    if "`" not in text:
        bare = re.sub(r"^(?:[Rr]un:?|\$) ", "", text)
        is_typed = bare[:1].islower() and not _PROSE.search(bare)
        return [bare] if is_typed and (commands.is_testing(bare) or commands.why_no_check(bare) == "server") else []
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


def _lines_held_by(checks: list[str], node: Node) -> list[int]:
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
