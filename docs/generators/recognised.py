"""The words, languages and programs that the product knows, from its own tables."""

import re
import sys
from collections.abc import Iterator
from importlib import resources

from generators.markdown import as_code, table
from generators.source import defining_module, find

_FIRST_ALTERNATIVE = re.compile(r"\{([^,}]*)[^}]*\}")
_MOST_EXAMPLES = 5


def brief_page() -> Iterator[str]:
    words = find("coding_agents.briefs", "WORDS")
    yield "# Words in briefs"
    yield (
        "[Briefs and plans](../plans.md) says what each section becomes. Letter case, numbering, punctuation and "
        "emoji do not matter. Below, `*` stands for anything, and `{a,b}` for a or b."
    )
    yield "## Names of sections"
    yield _words("Section", words["sections"])
    yield "## Commands that are offered, and not taken as checks"
    yield _words("Reason", words["no_checks"])
    yield "## Words before a milestone's number"
    yield "Where a plan has words of two of these ranks, the lower ones are parts of the higher."
    yield "\n".join(f"1. {as_code(rank)}" for rank in words["ranks"].values())
    yield "## States of a milestone"
    yield _words("State", words["states"])


def _words(column: str, lists: dict[str, list[str]]) -> str:
    rows = [(name.replace("_", " "), _examples(entries), as_code(entries)) for name, entries in lists.items()]
    return table([column, "For example", "Every form"], rows)


def _examples(entries: list[str]) -> str:
    """The first few entries, each with the first of its alternatives."""
    first_choices = [_FIRST_ALTERNATIVE.sub(r"\1", entry) for entry in entries]
    whole = [text for text in first_choices if "*" not in text]
    return ", ".join(whole[:_MOST_EXAMPLES])


def tools_page() -> Iterator[str]:
    yield "# Languages, runners and roles"
    yield from _languages()
    yield from _runners()
    yield "## Agents that no check may start"
    yield as_code(find("control_plane_schema.run", "_AGENTS"))
    yield from _roles()


def _languages() -> Iterator[str]:
    package = defining_module("coding_agents.source", "language_of").__package__
    rows = []
    for file in sorted(resources.files(package).iterdir(), key=str):
        if not file.name.endswith(".scm"):
            continue
        queries = file.read_text("utf-8")
        endings = " ".join(re.findall(r"(?m)^; grammar: \S+ (.+)", queries))
        (frameworks,) = re.findall(r"(?m)^; frameworks: (.+)", queries)
        rows.append((file.name.removesuffix(".scm"), as_code(endings.split()), frameworks))
    yield "## Languages"
    yield "In these, tests are compared one by one and functions are altered. In others, a file counts as one test."
    yield table(["Language", "Files", "Test frameworks"], rows)


def _runners() -> Iterator[str]:
    readers = find("coding_agents.measure.output.counts", "_READERS")
    descriptions = dict.fromkeys(sys.modules[reader.__module__].__doc__ for reader in readers)
    yield "## Test runners"
    yield "Tests are counted from these kinds of output, or from the JUnit XML that `--junit` names."
    yield "\n".join(f"- {description}" for description in descriptions)
    summaries = find("coding_agents.measure.output", "_SUMMARIES")
    yield f"These are counted by their closing line alone, which names no test: {', '.join(summaries)}."
    yield "## Usual test commands"
    yield (
        "With no check named, `verify` runs pytest, unittest or Django's tests, the `test` script of `package.json`, "
        "and each of these. If none applies, it runs `make test`."
    )
    commands = find("coding_agents.measure", "_BY_FILE")
    yield table(["The root has", "Command"], [(f"`{file}`", f"`{command}`") for file, command in commands.items()])


def _roles() -> Iterator[str]:
    roles, concerns = find("coding_agents", "ROLES"), find("coding_agents", "CONCERNS")
    yield "## Roles"
    yield table(["Role", "Does", "Is told"], [(f"`{name}`", it.description, it.rules) for name, it in roles.items()])
    yield "## Review concerns"
    yield "`--concern all` means these. Any other name works too."
    yield table(["Concern", "Looks at"], [(f"`{name}`", focus) for name, focus in concerns.items()])
