"""The output of `cargo test`: one run for each test binary."""

import re

from coding_agents.output.tally import Tally, lines_matching, numbers, total

_EVENT = lines_matching(
    r"(?P<running>running \d+ tests?)$"
    r"|failures:\n(?P<names>(?:    .+\n)++)(?=\ntest result)"
    r"|test result: (?:ok|FAILED)\. (?P<summary>\d+ passed; \d+ failed.{0,200})"
)
_DOCTEST_LINE = re.compile(r" ?\(line \d+\)")


def read(text: str) -> list[Tally]:
    if "\ntest result: " not in text:
        return []
    tallies = []
    starts: list[int] = []
    names: list[str] = []
    for event in _EVENT.finditer(text):
        if event["running"]:
            starts.append(event.start())
        elif event["names"]:
            names = [_DOCTEST_LINE.sub("", line.strip()) for line in event["names"].splitlines()]
        elif starts:
            counted = numbers(event["summary"])
            tally = Tally(starts.pop(), event.end(), failing=names, deselected=total(counted, "filtered"))
            tally.passed, tally.failed, tally.skipped = (total(counted, w) for w in ("passed", "failed", "ignored"))
            tally.complete = len(names) == tally.failed
            tallies.append(tally)
            names = []
    if tallies and (starts or _stopped_early(text)):
        tallies[-1].complete = False
    return tallies


def _stopped_early(text: str) -> bool:
    """Without --no-fail-fast, cargo leaves out every binary after the first that fails. Doc-tests come last."""
    return "\nerror: test failed, to rerun" in text and not re.search(r"\nerror: \d+ targets? failed", text)
