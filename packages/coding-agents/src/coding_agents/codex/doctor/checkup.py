"""`doctor` from start to end: what will really happen on this host. It starts no model turn, and changes no setting."""

from pathlib import Path

from coding_agents.codex import catalog, settings
from coding_agents.codex.binary import Codex
from coding_agents.codex.catalog import Catalog
from coding_agents.codex.doctor import configuration, installation, roles, subagents
from coding_agents.codex.doctor.diagnosis import Diagnosis
from coding_agents.codex.doctor.host import CodexHost
from coding_agents.codex.runtime import Runtime, runtime_of
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.documents.reply import Refusal, Reply

SECTIONS = (
    installation.plugin,
    configuration.trust,
    subagents.models,
    subagents.runtime_and_limit,
    configuration.hold_left,
    configuration.faults,
    roles.loaded,
    roles.awaiting_trust,
    roles.templates,
)


def diagnose(root: Path) -> Reply:
    diagnosis = Diagnosis()
    host = _gather(root, diagnosis)
    for section in SECTIONS:
        try:
            section(host, diagnosis)
        except Refusal as refused:
            diagnosis.gaps += refused.gaps
        except OSError as error:
            diagnosis.lines.append(f"Not checked: {error}")

    def short(text: str) -> str:
        return text.replace(f"{root}/.codex/", ".codex/")

    for gap in diagnosis.gaps:
        gap.subject, gap.message, gap.fix = short(gap.subject), short(gap.message), short(gap.fix)
    return Reply(lines=[short(line) for line in diagnosis.lines], gaps=diagnosis.gaps)


def _gather(root: Path, diagnosis: Diagnosis) -> CodexHost:
    codex = _working_codex(root, diagnosis)
    merged = settings.load(root, codex)
    if merged.unasked:
        diagnosis.lines.append(f"Read from the files alone; Codex was not asked, since {merged.unasked}.")
    models = None
    if codex and not merged.fatal:
        models = _catalog(codex, diagnosis)
    is_older = codex is not None and models is not None and not codex.has_agent_settings
    runtime = runtime_of(merged, models, has_agent_settings=not is_older)
    in_session = host_of_caller(root).runtime.upper()
    if in_session and in_session != runtime.name:
        # Flags, such as those of `codex-v1`, show in no file.
        runtime = Runtime(in_session, f"this session; a plain `codex` gets {runtime.name}")
    return CodexHost(root, codex, merged, models, runtime, is_older)


def _working_codex(root: Path, diagnosis: Diagnosis) -> Codex | None:
    codex = Codex.find(root)
    try:
        installation.programs(codex, diagnosis)
    except Refusal as broken:
        diagnosis.gaps += broken.gaps
        installation.programs(None, diagnosis)
        return None
    return codex


def _catalog(codex: Codex, diagnosis: Diagnosis) -> Catalog | None:
    try:
        return catalog.load(codex)
    except Refusal as refused:
        diagnosis.gaps += refused.gaps
        return None
