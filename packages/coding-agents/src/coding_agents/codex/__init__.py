"""The host that runs the workers: its settings, models and roles, with `init`, `doctor` and `codex-v1`."""
