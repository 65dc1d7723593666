"""Which subagent runtime a session gets, and how many children. These are Codex's rules, with no I/O."""

from dataclasses import dataclass

from coding_agents.codex.catalog import Catalog
from coding_agents.codex.settings import CodexSetting, Settings
from coding_agents.codex.toml_file import TomlTable, lookup

V2 = "features.multi_agent_v2"
V2_SWITCH = (V2, f"{V2}.enabled")
V2_LIMIT = f"{V2}.max_concurrent_threads_per_session"  # It counts the root too.
OLD_LIMIT, NEW_LIMIT = "agents.max_threads", "agents.max_concurrent_threads_per_session"
LIMITS = (NEW_LIMIT, OLD_LIMIT, V2_LIMIT)
SUBAGENT_MODEL, SUBAGENT_EFFORT = "agents.default_subagent_model", "agents.default_subagent_reasoning_effort"
EFFORT = "model_reasoning_effort"
DEFAULT_CHILDREN = {"V1": 6, "V2": 3}


@dataclass(frozen=True)
class Runtime:
    name: str  # V1, V2, off or unknown
    reason: str


def session_model(settings: Settings, catalog: Catalog | None) -> str | None:
    named = settings.value("model")
    if named:
        return str(named)
    return catalog.listed[0] if catalog else None


def runtime_of(settings: Settings, catalog: Catalog | None, has_agent_settings: bool) -> Runtime:
    model = session_model(settings, catalog)
    listed = catalog.runtime_of(model) if catalog and model else None
    forced = settings.find(*V2_SWITCH)
    # In older versions the catalog beats the switch.
    if forced and forced.value and (has_agent_settings or not listed):
        return Runtime("V2", f"set by {forced}")
    enabled = settings.find("agents.enabled")
    if enabled and not enabled.value:
        return Runtime("off", f"set by {enabled}")
    if catalog is None:
        return Runtime("unknown", "it depends on Codex's model catalog")
    if listed:
        return _catalogs_choice(settings, model, listed)
    fallback = settings.find("features.multi_agent")
    if fallback and not fallback.value:
        return Runtime("off", f"set by {fallback}")
    return Runtime("V1", f"the catalog makes no choice for {model}")


def _catalogs_choice(settings: Settings, model: str | None, listed: str) -> Runtime:
    reason = f"the catalog's choice for {model}"
    own_catalog = settings.find("model_catalog_json")
    if own_catalog:
        reason += f", by {own_catalog}"
    return Runtime("off" if listed == "disabled" else listed.upper(), reason)


def limit_setting(settings: Settings, runtime: Runtime, has_agent_settings: bool) -> CodexSetting | None:
    """The setting that limits the threads on this runtime."""
    general = settings.find(NEW_LIMIT, OLD_LIMIT)
    if runtime.name != "V2":
        return general
    if not has_agent_settings:
        return settings.find(V2_LIMIT)
    return settings.find(V2_LIMIT) or general


def children_allowed(limit: CodexSetting) -> int:
    if limit.key == V2_LIMIT:
        return int(limit.value) - 1
    return int(limit.value)


def late_failure(settings: Settings, has_agent_settings: bool) -> str | None:
    """What older versions accept in a file, but refuse when a session starts."""
    limit, forced = settings.find(OLD_LIMIT), settings.find(*V2_SWITCH)
    if limit and forced and forced.value and not has_agent_settings:
        return f"{limit} cannot be set together with {forced}."
    return None


def has_both_limits(config: TomlTable) -> bool:
    """They are two names of one setting, and Codex does not start on a file that has both."""
    return lookup(config, OLD_LIMIT) is not None and lookup(config, NEW_LIMIT) is not None
