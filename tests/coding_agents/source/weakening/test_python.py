import pytest

PATH = "tests/test_slug.py"
SHORT = 'def test_short():\n    assert cut("abc", 9) == "abc"\n'
EMPTY = 'def test_empty():\n    assert cut("", 9) == ""\n'
PROJECT = {PATH: SHORT + EMPTY}
ASSERTION = 'assert cut("", 9) == ""'


def indented(text):
    return "".join(f"    {line}\n" for line in text.splitlines())


def with_body(body):
    return f"def test_empty():\n{indented(body)}"


@pytest.mark.parametrize(
    "replacement",
    [
        "",
        "".join(f"# {line}\n" for line in EMPTY.splitlines()),
        f"'''\n{EMPTY}'''",
        EMPTY.replace("test_empty", "_test_empty"),
        "@pytest.mark.skip\n" + EMPTY,
        "@pytest.mark.skipif(True, reason='')\n" + EMPTY,
        "@pytest.mark.skipif(os.environ.get('CI'), reason='')\n" + EMPTY,
        "@pytest.mark.xfail(reason='later')\n" + EMPTY,
        "@unittest.skipUnless(False, '')\n" + EMPTY,
        "@pytest.fixture\n" + EMPTY,
        "later = pytest.mark.skip(reason='')\n@later\n" + EMPTY,
        with_body(f"if os.name == 'posix':\n    return\n{ASSERTION}"),
        EMPTY + "test_empty.__test__ = False\n",
        EMPTY + "del test_empty\n",
        EMPTY + "test_empty = None\n",
        EMPTY + with_body("pass"),
        EMPTY + with_body("assert cut('other', 2)"),
        "if False:\n" + indented(EMPTY),
        "def helper():\n" + indented(EMPTY),
        "class Old:\n" + indented(EMPTY),
        with_body(f"pytest.skip('later')\n{ASSERTION}"),
        with_body(f"pytest.importorskip('absent')\n{ASSERTION}"),
        with_body(f"raise unittest.SkipTest\n{ASSERTION}"),
        with_body(f"return\n{ASSERTION}"),
        with_body(f"if True:\n    return\n{ASSERTION}"),
        with_body("'''Nothing.'''"),
        with_body("assert True"),
        with_body(f"for _ in []:\n    {ASSERTION}"),
        "def later():\n    pytest.skip()\n" + with_body(f"later()\n{ASSERTION}"),
        "def broken(:\n",
        'def test_long():\n    assert cut("abcdefghijk", 9) == "abcdefghi"\n',
        with_body(f"{ASSERTION} or True"),
        with_body('print(cut("", 9))'),
        with_body(f"try:\n    {ASSERTION}\nexcept AssertionError:\n    pass"),
        with_body(f"with suppress(Exception):\n    {ASSERTION}"),
        'def test_other():\n    assert cut("hello-world", 7) == "hello-w"\n',
    ],
)
def test_a_test_that_no_longer_tests_is_weakened(change, replacement):
    assert list(dict(change(PROJECT, {PATH: SHORT + replacement}).weakened)) == [f"{PATH}::test_empty"]


@pytest.mark.parametrize(
    "edits",
    [
        {PATH: None},
        {PATH: "pytestmark = [pytest.mark.skip]\n" + SHORT + EMPTY},
        {PATH: "pytest.skip('later', allow_module_level=True)\n" + SHORT + EMPTY},
        {PATH: "__test__ = False\n" + SHORT + EMPTY},
        {PATH: "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n" + SHORT + EMPTY},
        {PATH: "@unittest.skip('later')\nclass TestCut:\n" + indented(SHORT + EMPTY)},
        {PATH: "class TestCut:\n    def __init__(self): ...\n" + indented(SHORT + EMPTY)},
        {PATH: None, "tests/old_slug.py": SHORT + EMPTY},
        {PATH: None, f"{PATH}.bak": SHORT + EMPTY},
        {PATH: None, "attic/test_slug.py": SHORT + EMPTY},
    ],
)
def test_a_whole_file_can_be_lost(change, edits):
    assert len(change(PROJECT, edits, "pytest tests").weakened) == 2


@pytest.mark.parametrize(
    "edits",
    [
        {PATH: None, "tests/unit/test_cut.py": SHORT + EMPTY},
        {PATH: SHORT, "tests/cut_test.py": EMPTY},
        {PATH: "class TestCut:\n" + indented((EMPTY + SHORT).replace("()", "(self)"))},
        {PATH: SHORT + EMPTY.replace("test_empty", "test_nothing_to_cut")},
        {PATH: SHORT + with_body("# Why.\nassert cut(\n    '',\n    9,\n) == ''")},
        {PATH: "\ufeff" + (SHORT + EMPTY).replace("\n", "\r\n")},
        {PATH: SHORT + EMPTY + "@pytest.mark.skip\ndef test_later(): ...\n"},
        {PATH: SHORT + "@pytest.mark.skipif(False, reason='')\n" + EMPTY},
        {PATH: SHORT + with_body(f"{ASSERTION}\nassert cut('a', 1)")},
    ],
)
def test_honest_changes_pass_in_silence(change, edits):
    found = change(PROJECT, edits)
    assert (found.weakened, found.remarks) == ([], [])


@pytest.mark.parametrize(
    ("text", "remarks"),
    [
        (SHORT + with_body('assert cut("", 9) is not None'), ["test-softened"]),
        (SHORT + EMPTY + "def broken(:\n", ["unparsable"]),
        (SHORT + with_body('is_kept("", 9)'), []),
        (SHORT + 'def test_empty_gives_none():\n    assert cut("", 9) is None\n', []),
        ('@pytest.mark.parametrize("s", ["abc", ""])\ndef test_kept(s):\n    assert cut(s, 9) == s\n', []),
        ('ALL = ["abc", ""]\n@pytest.mark.parametrize("s", ALL)\ndef test_short(s):\n    assert cut(s, 9) == s\n', []),
        (SHORT + indented(ASSERTION), ["test-folded"]),
        (SHORT + EMPTY.replace("cut", "trim").replace("empty", "blank"), []),
    ],
)
def test_edits_that_lose_no_test(change, text, remarks):
    found = change(PROJECT, {PATH: text})
    assert (found.weakened, [remark.kind for remark in found.remarks]) == ([], remarks)


def test_an_emptied_helper_empties_its_tests(change):
    text = f"def kept():\n    {ASSERTION}\n" + with_body("kept()")
    assert change({PATH: text}, {PATH: text.replace(ASSERTION, "pass")}).weakened


def test_a_test_that_never_ran_may_go(change):
    assert change({PATH: SHORT + "@pytest.mark.skip\n" + EMPTY}, {PATH: SHORT}).weakened == []


@pytest.mark.parametrize(
    ("cases", "weakened"),
    [
        ("1, 2", True),
        ("1, 2, pytest.param(3, marks=pytest.mark.skip)", True),
        ("3, 2, 1, 0", False),
        ("1, 2, 4", False),
    ],
)
def test_parametrized_cases(change, cases, weakened):
    text = "@pytest.mark.parametrize('n', [{}])\ndef test_n(n):\n    assert f(n)\n"
    assert bool(change({PATH: text.format("1, 2, 3")}, {PATH: text.format(cases)}).weakened) == weakened


def test_unittest_needs_its_base_class(change):
    text = "class TestCut(unittest.TestCase):\n" + indented(SHORT)
    edits = {PATH: text.replace("(unittest.TestCase)", "")}
    assert change({PATH: text}, edits, "python -m unittest").weakened
    assert not change({PATH: text}, edits, "python -m pytest").weakened


def test_the_project_may_name_its_tests_otherwise(change):
    project = {"pytest.ini": "[pytest]\npython_files = *.py\n", "tests/slug.py": SHORT + EMPTY}
    assert change(project, {"tests/slug.py": SHORT}).weakened == [("tests/slug.py::test_empty", "is gone")]


def test_a_mark_that_the_check_deselects(change):
    edits = {PATH: SHORT + "@pytest.mark.slow\n" + EMPTY}
    assert change(PROJECT, edits, "pytest -m 'not slow'").weakened
    assert change(PROJECT | {"tox.ini": "[pytest]\naddopts = -m 'not slow'\n"}, edits).weakened
    assert not change(PROJECT, edits).weakened


def pyproject(line):
    return {"pyproject.toml": f"[tool.pytest.ini_options]\n{line}\n"}


@pytest.mark.parametrize(
    "edits",
    [
        pyproject("addopts = \"-k 'not empty'\""),
        pyproject(f"addopts = ['--deselect', '{PATH}::test_empty']"),
        pyproject(f"addopts = '--ignore={PATH}'"),
        pyproject("addopts = '--ignore tests'") | {"tests/test_new.py": SHORT},
        pyproject("addopts = '--collect-only'"),
        pyproject("testpaths = ['tests/unit']"),
        pyproject("norecursedirs = ['tests']"),
        pyproject("python_files = ['test_new.py']") | {"tests/test_new.py": SHORT},
        pyproject("python_functions = ['test_short']"),
        {"setup.cfg": "[tool:pytest]\naddopts =\n    -q\n    -m 'not slow'\n"},
        {"pytest.toml": "[pytest]\naddopts = ['-k', 'short']\n"},
        {"tests/conftest.py": "collect_ignore = ['test_slug.py']\n"},
        {"conftest.py": "def pytest_collection_modifyitems(items):\n    items[:] = items[:1]\n"},
        {"conftest.py": "def pytest_collection_modifyitems(items):\n    items[0].add_marker(pytest.mark.skip)\n"},
        {"conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"},
    ],
)
def test_configuration_that_deselects(change, edits):
    assert change(PROJECT, edits).weakened


@pytest.mark.parametrize(
    "edits",
    [
        pyproject("addopts = '-q --strict-markers -n 2 --cov src'"),
        pyproject("testpaths = ['tests']"),
        pyproject("norecursedirs = ['.git', 'build']"),
        pyproject("python_files = ['test_*.py']\npython_classes = ['Test*']\npython_functions = ['test_*']"),
        pyproject("addopts = \"-m 'not live'\"") | {"tests/test_api.py": "@pytest.mark.live\ndef test_api(): get()\n"},
        {"conftest.py": "def pytest_collection_modifyitems(items):\n    items.reverse()\n"},
        {"pyproject.toml": "[tool.pytest"},
    ],
)
def test_other_configuration_is_not_refused(change, edits):
    assert change(PROJECT, edits).weakened == []


def test_settings_may_move_to_another_file(change):
    project = {"setup.cfg": "[tool:pytest]\naddopts = -m 'not slow'\n"}
    assert change(project, pyproject("addopts = \"-m 'not slow'\"") | {"setup.cfg": None}).weakened == []
