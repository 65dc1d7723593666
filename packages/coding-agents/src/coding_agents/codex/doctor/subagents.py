"""The models, the runtime and the thread limit that a session gets."""

from coding_agents.codex import runtime
from coding_agents.codex.doctor.diagnosis import Diagnosis
from coding_agents.codex.doctor.host import CodexHost
from coding_agents.codex.settings import CodexSetting


def models(host: CodexHost, diagnosis: Diagnosis) -> None:
    settings = host.settings
    model = runtime.session_model(settings, host.catalog)
    effort = settings.value(runtime.EFFORT)
    where = settings.find("model") or "Codex's default"
    diagnosis.lines.append(f"Model: {model or 'unknown'} ({where}), effort {effort or 'default'}")
    objection = host.model_objection(model, effort)
    if objection:
        diagnosis.add_gap("model-unknown", objection, "coding-agents init --model MODEL --effort EFFORT")

    default = settings.find(runtime.SUBAGENT_MODEL)
    if default:
        objection = host.model_objection(default.value, settings.value(runtime.SUBAGENT_EFFORT))
        if objection:
            diagnosis.add_gap("model-unknown", f"{default}: {objection}", "coding-agents init --subagent-model MODEL")


def runtime_and_limit(host: CodexHost, diagnosis: Diagnosis) -> None:
    diagnosis.lines.append(f"Subagents: {host.runtime.name} ({host.runtime.reason})")
    if host.runtime.name == "unknown":
        _limits_as_set(host, diagnosis)
    elif host.runtime.name in runtime.DEFAULT_CHILDREN and not host.settings.fatal:
        limit = runtime.limit_setting(host.settings, host.runtime, has_agent_settings=not host.is_older)
        if limit and not (isinstance(limit.value, int) and limit.value > 0):
            diagnosis.add_gap("setting-fatal", f"{limit} is not a whole number above 0.", "Correct it, with no quotes.")
            return
        diagnosis.lines.append(_limit_line(host.runtime.name, limit))
        _for_the_other_runtime(host, limit, diagnosis)
        _idle_switches(host, diagnosis)


def _limits_as_set(host: CodexHost, diagnosis: Diagnosis) -> None:
    limits = filter(None, map(host.settings.find, runtime.LIMITS))
    told = "; ".join(f"{limit.value} ({limit})" for limit in limits)
    if told:
        diagnosis.lines.append(f"Thread limit as set: {told}. Whether it holds depends on the runtime.")


def _limit_line(runtime_name: str, limit: CodexSetting | None) -> str:
    if limit is None:
        children, where = runtime.DEFAULT_CHILDREN[runtime_name], "Codex's default"
    else:
        children, where = runtime.children_allowed(limit), str(limit)
        if limit.key == runtime.V2_LIMIT:
            where += ", which counts the root too"
    return f"Thread limit: {children} at once besides the root ({where})"


def _for_the_other_runtime(host: CodexHost, limit: CodexSetting | None, diagnosis: Diagnosis) -> None:
    """These settings apply there, so they are no fault."""
    settings, name = host.settings, host.runtime.name
    for setting in (settings.find(runtime.NEW_LIMIT, runtime.OLD_LIMIT), settings.find(runtime.V2_LIMIT)):
        if setting and setting != limit:
            advice = "`coding-agents init --threads N` sets the real limit."
            diagnosis.lines.append(f"Ignored on {name}: {setting}. {advice}")
    depth = settings.find("agents.max_depth")
    if depth and name == "V2":
        diagnosis.lines.append(f"Ignored on V2: {depth}. It holds under `codex-v1`.")


def _idle_switches(host: CodexHost, diagnosis: Diagnosis) -> None:
    """Switches that say that subagents are off, though they are on."""
    if host.is_older:
        fix = "Remove it: this Codex cannot turn them off for this model."
    else:
        fix = "Set agents.enabled = false, and leave features.multi_agent_v2 off."
    for key in ("agents.enabled", "features.multi_agent"):
        switch = host.settings.find(key)
        if switch and switch.value is False:
            diagnosis.add_gap("setting-ignored", f"{switch} does not turn subagents off here.", fix)
