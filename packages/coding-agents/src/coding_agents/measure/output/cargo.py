"""The output of `cargo test`: one run for each test binary."""

import re

from coding_agents.measure.output.tally import Tally, lines_matching, numbers, total

_EVENT = lines_matching(
    r"running (?P<running>\d{1,9}) tests?$"
    r"|failures:\n(?P<names>(?:    .+\n)++)(?=\ntest result)"
    r"|test result: (?:ok|FAILED)\. (?P<summary>\d+ passed; \d+ failed.{0,200})"
)
_DOCTEST_LINE = re.compile(r" ?\(line \d+\)")


def read(text: str) -> list[Tally]:
    if "\ntest result: " not in text:
        return []
    tallies = []
    started: list[re.Match[str]] = []
    names: list[str] = []
    for event in _EVENT.finditer(text):
        counted = numbers(event["summary"] or "")
        if event["running"]:
            started.append(event)
        elif event["names"]:
            names = [_DOCTEST_LINE.sub("", line.strip()) for line in event["names"].splitlines()]
        # A result that does not add up to the run that is open was printed by a test.
        elif not started or total(counted, "passed", "failed", "ignored", "measured") == int(started[-1]["running"]):
            start = (started.pop() if started else event).start()
            passed, failed, ignored, filtered = (total(counted, w) for w in ("passed", "failed", "ignored", "filtered"))
            tallies.append(Tally(start, event.end(), passed, failed, ignored, filtered, names, len(names) == failed))
            names = []
    if tallies and (started or _stopped_early(text)):
        tallies[-1].complete = False
    return tallies


def _stopped_early(text: str) -> bool:
    """Without --no-fail-fast, cargo leaves out every binary after the first that fails. Doc-tests come last."""
    return "\nerror: test failed, to rerun" in text and not re.search(r"\nerror: \d+ targets? failed", text)
