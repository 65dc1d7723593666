"""`codex-v1`: the user's own Codex on the V1 subagent runtime. `coding-agents` only reads its `traces`."""

from control_plane_schema import posix  # noqa: F401 - on Windows it says so, and exits.
