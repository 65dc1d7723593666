"""Validation commands: from validation sections, and from a criterion's own verification cell or line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from coding_agents.briefs import inline, shell
from coding_agents.briefs.blocks import Block
from coding_agents.briefs.labels import split_label
from coding_agents.briefs.names import Role, normal, role_of
from coding_agents.briefs.outline import Section

VALIDATING = (Role.CHECKS, Role.TESTS, Role.PROOF)

_SHELLS = ("bash", "sh", "shell", "zsh")
_MAYBE_SHELLS = ("", "plain", "text", "txt", "console", "shell-session", "terminal", "powershell", "pwsh", "cmd")
_COMMAND_COLUMN = re.compile(
    r".*(?:command|verif|validat|check|test|proof|命令|验证|検証|コマンド|검증|명령).*|run|how"
)
_OWN_CHECK = re.compile(
    r"(?:verif(?:y|ication|ied)|validat(?:e|ion)|check|test|command|验证|検証|검증)(?: \w+)?[:\uff1a]", re.I
)
_FILLER = re.compile(
    r"\b(?:run|then|and|also|must|should|pass(?:es|ed)?|succeeds?|is|green|clean|exits?|with|0|zero|from|in|at|the"
    r"|repo(?:sitory)?|root)\b|运行|通过|を実行|が|成功|실행|통과|[\W_]",
    re.IGNORECASE,
)
_PROSE = re.compile(
    r"[^. /]\.$|[^\x00-\x7f]|, | \(| (?:the|a|that|sure|should|must|pass(?:es)?|is|are|to|for|and|with|of)(?: |$)"
)
_CAVEATS = {
    "manual": r"\bmanual|\bby hand\b|手[动動]|수동",
    "ruled out": r"\b(?:do not|don't|never|must not|no need to|avoid|skip) (?:(?:re-?)?run(?:ning)? |use )?`",
    "conditional": r"\boptional|\b(?:if|when) (?:[^\s`]+ ){0,5}(?:available|installed|needed|applicable)\b",
    "runs elsewhere": r"` (?:in|against) the (?!repo|project|root|workspace)\w+ ?(?:checkout|repo\w*|\.)",
    "meant to fail": r"`,? (?:should|must|will) fail\b(?!.{0,60}\b(?:before|pass))|` exits (?:with )?(?:code )?[1-9]",
    "server": r"\b(?:start|launch|boot) (?:\w+ ){0,3}(?:server|app|api|service|backend|frontend)\b[^`.]{0,20}`",
}
_CAVEAT_PATTERNS = {reason: re.compile(pattern, re.IGNORECASE) for reason, pattern in _CAVEATS.items()}


@dataclass(frozen=True)
class Command:
    line: int
    text: str
    passed_over: str = ""  # Why it is no check.


def gather(section: Section) -> Iterator[Command]:
    """The commands of one section, without those of its subsections."""
    caveat = "manual" if section.role is Role.MANUAL else "" if section.named else _lead_in(section.title)
    for block in section.blocks:
        if section.role in VALIDATING or section.role is Role.MANUAL:
            yield from _commands(block, caveat)
            if block.kind == "text" and section.role is not Role.MANUAL:
                caveat = _lead_in(block.text) if block.text.endswith(inline.COLONS) else ""
        elif section.role is Role.CRITERIA:
            yield from own_checks(block)


def own_checks(criterion: Block) -> Iterator[Command]:
    for block in criterion.walk():
        texts = [text for name, text in block.cells if _COMMAND_COLUMN.fullmatch(normal(name[:60]))]
        if block.kind != "code" and not block.cells and (label := _OWN_CHECK.search(block.text)):
            texts.append(block.text[label.end() :].strip())
        for text in texts:
            yield from _judged(block.line, _in_line(text), _caveat(text))


def is_command_cell(column: str, text: str) -> bool:
    return bool(_COMMAND_COLUMN.fullmatch(column[:60]) and _stands_alone(text) and _in_line(text))


def is_only_commands(block: Block) -> bool:
    """Whether a block says no more than "run this"."""
    if block.kind == "code":
        return True
    if block.kind == "row":
        return False
    if block.children and not inline.spans(block.text) and block.text.endswith(inline.COLONS):
        return all(is_only_commands(child) for child in block.children)
    return _stands_alone(block.text) and bool(_in_line(block.text)) and all(map(is_only_commands, block.children))


def _commands(block: Block, caveat: str) -> Iterator[Command]:
    if block.kind == "code":
        if block.language in _SHELLS + _MAYBE_SHELLS:
            found = shell.script_commands(block.text, is_shell=block.language in _SHELLS)
            yield from _judged(block.line, found, caveat)
        return
    caveat = caveat or _caveat(block.text)
    texts = [text for _, text in block.cells] or [block.text]
    if block.lines and all(_stands_alone(line) for line in block.lines):
        texts = [line.strip() for line in block.lines]
    for text in texts:
        yield from _judged(block.line, _in_line(text), caveat)
    for child in block.children:
        yield from _commands(child, caveat)


def _judged(line: int, commands: list[str], caveat: str) -> Iterator[Command]:
    for command in commands:
        is_spared = caveat == "server" and shell.sounds_like_check(command)  # "Start the app, then run `make test`"
        yield Command(line, command, shell.why_no_check(command) or ("" if is_spared else caveat))


def _lead_in(text: str) -> str:
    """What a line says of the commands below it."""
    return _caveat(text.rstrip("".join(inline.COLONS)) + " `")


def _caveat(text: str) -> str:
    prose = inline.CODE.sub("`", text)
    return next((reason for reason, pattern in _CAVEAT_PATTERNS.items() if pattern.search(prose)), "")


def _in_line(text: str) -> list[str]:
    """The more prose surrounds code, the more it must look like a check."""
    label = split_label(text)
    if label and label[1] and (label[1].startswith("`") or role_of(label[0]) in VALIDATING):
        text = label[1]
    spans = [span.removeprefix("$ ") for span in inline.spans(text)]
    if not spans:
        return _bare_command(text)
    likely = [span for span in spans if shell.is_known(span) or (" " in span and shell.could_be_command(span))]
    if _stands_alone(text):
        return likely
    leads = re.match(r"(?:[Rr]un )?`[^`]+`\s*(?:[(#:\u2013—→-]|$)", text)
    first = spans[0] if leads else None
    return [span for span in likely if span == first or shell.sounds_like_check(span) or shell.why_no_check(span)]


def _stands_alone(text: str) -> bool:
    if not inline.spans(text):
        return bool(_bare_command(text.strip()))
    label = split_label(text)
    return not _FILLER.sub("", inline.CODE.sub(" ", label[1] if label and len(label[0].split()) <= 3 else text))


def _bare_command(text: str) -> list[str]:
    """`pytest -q` typed with no backticks; not "make sure that the tests pass"."""
    if text.startswith("$ "):
        return [text[2:]] if shell.could_be_command(text[2:]) else []
    text = re.sub(r"^[Rr]un:? ", "", text)
    is_word = shell.program(text) in ("test", "task", "diff", "coverage")
    is_command = shell.sounds_like_check(text) or (shell.is_known(text) and re.search(r" -|\w[./]\w", text))
    return [text] if is_command and not is_word and not _PROSE.search(text) else []
