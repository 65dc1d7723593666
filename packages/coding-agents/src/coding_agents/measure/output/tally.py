"""What every runner's reader shares."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# pnpm, turbo and concurrently label each line with its package, and interleave them.
LABEL = r"(?:[\w@./-]{1,100}[ :]test[\w:-]{0,40}:|\[\d\])"
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\(B)?")


@dataclass
class Tally:
    """One run of one runner, and where in the output it stands."""

    start: int
    end: int
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    deselected: int = 0
    failing: list[str] = field(default_factory=list)
    complete: bool = True


def plain(output: str) -> str:
    """The output without terminal codes, with every line ending in a line feed."""
    return _TERMINAL_CODE.sub("", output).replace("\r\n", "\n").replace("\r", "\n")


def read_log(log: Path) -> str:
    """Plain text that begins and ends with a line feed. It is cleaned in pieces, which takes far less memory."""
    with log.open(encoding="utf-8", errors="replace") as file:
        pieces = (plain("".join(lines)) for lines in iter(lambda: file.readlines(1 << 16), []))
        return "".join(["\n", *pieces, "\n"])


def lines_matching(pattern: str) -> re.Pattern[str]:
    """Match from the line feed before a line: searching for it is several times faster than trying `^` everywhere."""
    return re.compile(rf"\n(?:{pattern})", re.MULTILINE)


def with_surroundings(text: str, summaries: list[re.Match[str]]) -> Iterator[tuple[re.Match[str], slice, slice]]:
    """Each summary, with the parts of the text that lie between it and the one before, and the one after."""
    ends = [0, *(summary.end() for summary in summaries)]
    starts = [*(summary.start() for summary in summaries), len(text)]
    for index, summary in enumerate(summaries):
        yield summary, slice(ends[index], summary.start()), slice(summary.end(), starts[index + 1])


def numbers(summary: str) -> dict[str, int]:
    """`2 passed, 1 failed` as a mapping from each word to its number."""
    return {word: int(number) for number, word in re.findall(r"\b(\d{1,9}) ([a-z]+(?: [a-z]{4,})?)", summary)}


def total(counted: dict[str, int], *words: str) -> int:
    return sum(counted.get(word, 0) for word in words)
