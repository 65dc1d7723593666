"""The entry point. It tunes start-up before anything heavy is imported."""

import atexit
import gc
import os


def main(spelling: dict[str, str] | None = None) -> None:
    gc.disable()
    atexit.register(gc.freeze)  # Or Python collects once more as it exits.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    from coding_agents.app import run

    run(spelling or {})
