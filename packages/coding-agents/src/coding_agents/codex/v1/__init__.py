"""`codex-v1`: the user's own Codex on the V1 subagent runtime. `coding-agents` only reads its `traces`."""
