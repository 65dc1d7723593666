"""A Rust file of tests that no `mod` line names any more is never compiled."""

import re
from posixpath import basename, dirname, join

from coding_agents.source.texts import Read
from coding_agents.source.weakening.findings import Inspection

_MODULE = re.compile(r"^[ \t]*(?:#\[.*\] *)?(?:pub(?:\(\w+\))? )?mod (\w+);", re.MULTILINE)


def inspect_modules(changed: list[str], before: Read, now: Read, found: Inspection) -> None:
    lost, added = [], set()
    for path in changed:
        if path.endswith(".rs"):
            old, new = set(_MODULE.findall(before(path) or "")), set(_MODULE.findall(now(path) or ""))
            added |= new - old
            if now(path) is not None:
                lost += [(path, name) for name in sorted(old - new)]
    for path, name in lost:
        folder = dirname(path) if basename(path) in ("lib.rs", "main.rs", "mod.rs") else path.removesuffix(".rs")
        for file in (join(folder, f"{name}.rs"), join(folder, name, "mod.rs")):
            if name not in added and "#[test]" in (now(file) or ""):
                found.weaken(file, f"is no longer compiled: {path} lost `mod {name};`")
