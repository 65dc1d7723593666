"""What a file is, going by its name alone."""

import re
from posixpath import splitext

# Every command imports this and few need them all, so they are compiled when first used.
_SOURCE = (
    r"\.(?:py[ix]?|[cm]?[jt]s|[jt]sx|go|rs|java|rb|cs|php|c|h|cc|cpp|cxx|hh|hpp|m|mm|cu|swift|kts?|scala|groovy"
    r"|clj[sc]?|fs|vb|exs?|erl|hs|ml|elm|dart|lua|pl|pm|t|[rR]|jl|zig|nim|sol|f90|vue|svelte|astro|sh|bash|zsh|bats"
    r"|ps1|sql|proto|tf)"
)
TEST_FOLDER = r"(?:^|/)(?:[Tt]ests?|specs?|__tests__|e2e)/|^testing/"
_TEST_DATA = r"(?:^|/)(?:testdata|__fixtures__|__mocks__|__snapshots__)/|\.(?:snap|ambr|golden)$"
_OUTPUT = (
    r"(?i)(?:^|[/._-])(?:junit|reports?|results?|cover(?:age)?|lcov|out(?:puts?)?|logs?|te?mp|cache|prof|db|sqlite3?)"
    r"(?:$|[/._-])"
)


def has_source_extension(path: str) -> bool:
    """Whether this is a program's source file in any usual language. Tests are source files too."""
    return bool(re.fullmatch(_SOURCE, splitext(path)[1]))


def is_named_like_output(path: str) -> bool:
    """Whether the name says that a program writes this file, so that no check is likely to need it."""
    return bool(re.search(_OUTPUT, path))


def is_in_test_folder(path: str) -> bool:
    """Whether it lies with the tests, or with their data, mocks or snapshots."""
    return bool(re.search(TEST_FOLDER, path) or re.search(_TEST_DATA, path))
