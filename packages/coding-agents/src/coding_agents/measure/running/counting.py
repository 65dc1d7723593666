"""Runs a check so that its log shows its tests, also where the runner is quiet or its output goes elsewhere."""

import json
import os
import threading
from collections.abc import Mapping
from importlib import resources
from pathlib import Path

from coding_agents.measure.output.counts import read_counts
from coding_agents.measure.output.summaries import read_summaries
from coding_agents.measure.output.tally import read_log
from coding_agents.measure.output.trouble import in_sandbox
from coding_agents.measure.run_files import is_from
from coding_agents.measure.runners import files_named_by, runners_in
from coding_agents.source.scripts.invocations import Invocation
from coding_agents.source.scripts.redirections import with_output_kept
from coding_agents.source.scripts.selection import values_of
from control_plane_schema.documents.contract import Run
from control_plane_schema.run.process import LOG_TAIL, execute, log_end, verbose_go
from control_plane_schema.secrets.known import known_secrets

_READABLE_REPORTERS = {"spec", "tap"}


def execute_counted(
    command: str,
    root: Path,
    log: Path,
    timeout: float,
    stop: threading.Event | None = None,
    variables: Mapping[str, str] = os.environ,
) -> Run:
    """As the schema's `execute`. The outcome still goes by exit status alone."""
    runners = runners_in(root, command)
    start_up, second_report, piped = map(log.with_suffix, (".cjs", ".tap", ".piped"))
    node_options = _second_reporter(runners, second_report)
    if in_sandbox(os.environ):
        start_up.write_bytes((resources.files(__package__) / "streams.cjs").read_bytes())
        node_options.append(_node_option("--require", start_up))
    if node_options:
        node_options.append(variables.get("NODE_OPTIONS", ""))
        variables = {**variables, "NODE_OPTIONS": " ".join(node_options)}
    if any(call.runner == "go" and call.trail for call in runners):  # `execute` does not look behind the command.
        variables = {**variables, **verbose_go(variables)}
    # A script that looks at the status of each part of a pipeline must keep its parts.
    script = with_output_kept(command, str(piped)) if runners and "PIPESTATUS" not in command else command
    try:
        run = execute(script, root, log, timeout, stop, variables)
        _add_to_log(root, log, run, [*files_named_by(root, runners), second_report, piped])
    finally:
        for file in start_up, second_report, piped:
            file.unlink(missing_ok=True)
    run.command = command
    return run


def _second_reporter(runners: list[Invocation], report: Path) -> list[str]:
    """The options that make Node write TAP to that file, beside a reporter of its own that gives no counts."""
    calls = [call for call in runners if call.runner == "node"]
    if len(calls) != 1:  # Each would write over the last one's report.
        return []
    reporters = values_of(["--test-reporter"], calls[0].words)
    if not reporters or _READABLE_REPORTERS.intersection(reporters):
        return []
    options = ["--test-reporter=tap", _node_option("--test-reporter-destination", report)]
    if not values_of(["--test-reporter-destination"], calls[0].words):  # Of two reporters, each needs one.
        options.append("--test-reporter-destination=stdout")
    return options


def _node_option(name: str, file: Path) -> str:
    return f"{name}={json.dumps(str(file), ensure_ascii=False)}"


def _add_to_log(root: Path, log: Path, run: Run, files: list[Path]) -> None:
    """A log with no counts gains the end of each of these files that the run wrote, until it has some."""
    for file in files:
        if file.suffix == ".xml" or not is_from(run, file):
            continue
        printed = read_log(log)
        if read_counts(printed) or read_summaries(printed):
            return
        text = f"\n{log_end(file, LOG_TAIL)}"
        if file.stat().st_size > LOG_TAIL:
            text = f"\n[output cut here]{text}"
        with log.open("ab") as stream:
            stream.write(known_secrets(root).mask_bytes(text.encode()))
