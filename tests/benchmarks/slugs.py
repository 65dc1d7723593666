"""The project of the standard job: four criteria, two parallel assignments, one finding and one repair."""

BRIEF = """\
# Addresses for blog posts

## Goal

Make URL slugs from headlines.

## Non-goals

- A console script

## Accepted decisions

- No third-party packages

## In scope

- `slugify/`
- `tests/`

## Out of scope

- `slugify/compat.py`

## Acceptance criteria

- [ ] AC1: slugify gives lower-case words, one hyphen apart.
- [ ] AC2: slugify drops the marks from accented letters.
- [ ] AC3: shorten(slug, n) is no longer than n characters.
- [ ] AC4: shorten leaves no hyphen at the end.

## Validation

- `python -B -m pytest -q`

## Commit policy

Do not commit.
"""


def a_test(name, function, module, claim):
    return f"from slugify.{module} import {function}\n\n\ndef test_{name}():\n    assert {claim}\n"


def shortening(expression):
    return {"slugify/short.py": f"def shorten(slug, n):\n    return {expression}\n"}


START = shortening("slug") | {
    "README.md": "# Slugs for blog psots\n",
    "docs/brief.md": BRIEF,
    "slugify/__init__.py": "",
    "slugify/compat.py": "JOINER = '+'\n",
    "slugify/text.py": "def slugify(headline):\n    return headline\n",
    "tests/test_fits.py": a_test("fits", "shorten", "short", "shorten('news', 8) == 'news'"),
}
TEXT = {
    "slugify/text.py": (
        "from unicodedata import combining, normalize\n\n\ndef slugify(headline):\n"
        "    letters = (each for each in normalize('NFD', headline.lower()) if not combining(each))\n"
        "    return '-'.join(''.join(each if each.isalnum() else ' ' for each in letters).split())\n"
    ),
    "tests/test_text.py": a_test("words", "slugify", "text", "slugify('Año  nuevo!') == 'ano-nuevo'"),
}
SHORT = shortening("slug[:n]") | {
    "tests/test_short.py": a_test("cut", "shorten", "short", "shorten('good-news', 6) == 'good-n'")
}
REPAIR = shortening("slug[:n].removesuffix('-')") | {
    "tests/test_end.py": a_test("end", "shorten", "short", "shorten('good-news', 5) == 'good'")
}

# Who acts, and what they run or write. A new thread's `status` is the cost to resume, and no part of the job.
STEPS = [
    ("lead", "intake docs/brief.md"),
    ("lead", "assign text --goal 'Write slugify' --scope slugify/text.py --scope tests/test_text.py --covers AC1,AC2"),
    (
        "lead",
        "assign short --goal 'Write shorten' --scope slugify/short.py --scope tests/test_short.py --covers AC3,AC4",
    ),
    ("text", "take text"),
    ("short", "take short"),
    ("text", TEXT),
    ("short", SHORT),
    ("text", "collect text --summary 'slugify is in place'"),
    ("short", "collect short --summary 'shorten is in place'"),
    ("lead", "check"),
    ("reviewer", "take review"),
    ("reviewer", "review --pass all --fail 'AC4: shorten may leave a last hyphen'"),
    ("newcomer", "status"),
    ("lead", "status"),
    ("repairer", "take repair"),
    ("repairer", REPAIR),
    ("repairer", "collect repair --summary 'The cut fell just after a hyphen'"),
    ("lead", "check"),
    ("next-reviewer", "take review"),
    ("next-reviewer", "review --pass all"),
    ("lead", "finalize"),
    ("lead", "handoff"),
]
ONE_LINE_FIX = [
    ("lead", "intake --solo --goal 'Fix the typo' --scope README.md --check 'python -B -m pytest -q'"),
    ("lead", {"README.md": "# Slugs for blog posts\n"}),
    ("lead", "check"),
    ("lead", "finalize"),
]
