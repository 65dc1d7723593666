"""The host that runs the workers: its settings, models and roles."""
