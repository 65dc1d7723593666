"""Whether a check's runner is told to stop at a failure. Not every runner says in its output that it did."""

import os
import posixpath
import re

from coding_agents.source.scripts.invocations import Invocation, invocations_of
from coding_agents.source.texts import Read, UnreadableError

_TURNED_OFF = r"(?!=(?:0|false)\b)"
_OPTION = re.compile(
    rf"(?<![\w-])--?(?:bail|(?:test\.)?fail-?fast|stop-on-(?:failure|error|defect)|max-fail(?:ures)?|gtest_fail_fast"
    rf"|Dsurefire\.skipAfterFailureCount)(?![\w-]){_TURNED_OFF}"
)
_SHORT_OPTIONS = {"mocha": r"-b", "unittest": r"-[vqbc]*f[vqbc]*", "playwright": r"-x"}
_VITEST_FILES = [f"{tool}.config.{ending}" for tool in ("vitest", "vite") for ending in ("ts", "mts", "js", "mjs")]
_SETTINGS_FILES = {
    "mocha": [*(f".mocharc.{ending}" for ending in ("js", "cjs", "json", "jsonc", "yaml", "yml")), "package.json"],
    "jest": [*(f"jest.config.{ending}" for ending in ("js", "ts", "cjs", "mjs", "json")), "package.json"],
    "vitest": _VITEST_FILES,
    "rspec": [".rspec", "spec/spec_helper.rb"],
    "phpunit": ["phpunit.xml", "phpunit.xml.dist"],
}
_SETTING = re.compile(
    r"""^(?!\s*(?://|#)).*?(?:\b(?:bail|fail_fast|stopOnFailure)["']?\s*[:=](?!\s*["']?(?:0|false)\b)|^--fail-fast)""",
    re.MULTILINE,
)


def stops_at_a_failure(command: str, read: Read) -> bool:
    """By its options, also in the scripts behind it, or by the runner's settings."""
    if _OPTION.search(command):
        return True
    try:
        return any(_stops(invocation, read) for invocation in invocations_of(command, read))
    except (UnreadableError, RecursionError):
        return False


def _stops(invocation: Invocation, read: Read) -> bool:
    runner, words = invocation.runner, invocation.words
    if runner == "go":
        words += (os.environ.get("GOFLAGS", ""),)
    if any(map(_OPTION.search, words)):
        return True
    if runner in _SHORT_OPTIONS and any(re.fullmatch(_SHORT_OPTIONS[runner], word) for word in words):
        return True
    files = list(_SETTINGS_FILES.get(runner, []))
    named = re.search(r" (?:-c|--config)[ =](\S+)", " ".join(words))
    if files and named:
        files.append(named[1])
    texts = (read(posixpath.normpath(posixpath.join(invocation.folder, name))) for name in files)
    return any(_SETTING.search(text or "") for text in texts)
