"""The output of CMake's ctest."""

from coding_agents.measure.output.tally import Tally, lines_matching

_EVENT = lines_matching(
    r"(?P<start>Test project ).+"
    r"| *(?:\d+/(?P<planned>\d{1,9}) )?Test +#\d+: (?P<name>.{1,500}?) \.*+(?:   |\*\*\*)"
    r"(?P<result>.+?) +[\d.]+ sec$"
    r"|(?P<end>\d+% tests passed(?:, \d+ tests failed)? out of \d+|No tests were found!!!|Total Tests: \d+)$"
)
_UNCONFIGURED = "\nNo test configuration file found!\n"
_SKIPPED = ("Skipped", "Not Run (Disabled)")


def read(text: str) -> list[Tally]:
    if _UNCONFIGURED in text:
        start = text.index(_UNCONFIGURED)
        return [Tally(start, start + len(_UNCONFIGURED)), *_runs(text)]
    return _runs(text) if "\nTest project " in text else []


def _runs(text: str) -> list[Tally]:
    tallies = []
    start, planned = None, 0
    results: dict[str, str] = {}  # With --repeat, the last try counts.
    for event in _EVENT.finditer(text):
        if event["start"]:
            start, planned, results = event.start(), 0, {}
        elif event["name"]:
            planned = int(event["planned"] or planned)
            results[event["name"]] = event["result"]
        elif start is not None:
            tallies.append(_tally(start, event.end(), results, planned))
            start = None
    return tallies


def _tally(start: int, end: int, results: dict[str, str], planned: int) -> Tally:
    tally = Tally(start, end)
    for name, result in results.items():
        if result == "Passed":
            tally.passed += 1
        elif result in _SKIPPED:
            tally.skipped += 1
        else:
            tally.failed += 1
            tally.failing.append(name)
    # "Not Run" is a program that was not built, or a test whose fixture failed.
    tally.complete = len(results) >= planned and "Not Run" not in results.values()
    return tally
