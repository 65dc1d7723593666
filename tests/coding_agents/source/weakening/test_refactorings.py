"""Tests that change their form or place: those that still run are fine, and the rest are lost."""

import pytest

PY, JS = "tests/test_cut.py", "test/add.test.js"
SHORT = 'def test_short():\n    assert cut("abc", 9) == "abc"\n'
EMPTY = 'def test_empty():\n    assert cut("", 9) == ""\n'
BOTH = 'def test_cut():\n    assert cut("abcd", 2) == "ab"\n    assert cut("xyz", 7) == "xyz"\n'
FIRST = 'def test_long():\n    assert cut("abcd", 2) == "ab"\n'
SECOND = 'def test_fits():\n    assert cut("xyz", 7) == "xyz"\n'
CASE = 'class Cut(TestCase):\n    def test_short(self):\n        self.assertEqual(cut("abc", 9), "abc")\n'
ADDS = "test('adds', () => { assert.equal(add(1, 2), 3) })\ntest('zero', () => { assert.equal(add(0, 5), 5) })\n"
ADD = "test(`sum of ${a}`, () => { assert.equal(add(a, b), c) })"


def table(rows):
    return f'@pytest.mark.parametrize("text,n,want", [{rows}])\ndef test_all(text, n, want):\n' + (
        "    assert cut(text, n) == want\n"
    )


@pytest.mark.parametrize(
    ("old", "new", "weakened"),
    [
        (BOTH, FIRST + SECOND, False),
        (BOTH, FIRST, True),
        (table('("abcd", 2, "ab"), ("xyz", 7, "xyz")'), FIRST + SECOND, False),
        (table('("abcd", 2, "ab"), ("xyz", 7, "xyz")'), FIRST, True),
        (SHORT[:-1] + ', "is kept"\n' + EMPTY[:-1] + ', "too"\n', table('("abc", 9, "abc"), ("", 9, "")'), False),
        (SHORT + EMPTY, table('("abc", 9, "abc"), pytest.param("", 9, "", marks=pytest.mark.skip)'), True),
        (SHORT, '@pytest.mark.parametrize("x", [])\n' + SHORT, True),
        (SHORT, SHORT.replace("assert ", "assert (")[:-1] + ', "message")\n', True),
        (SHORT + EMPTY, SHORT + "    " + EMPTY.replace("\n ", "\n     "), True),
    ],
)
def test_python_forms(change, old, new, weakened):
    assert bool(change({PY: old}, {PY: new}).weakened) == weakened


@pytest.mark.parametrize(
    "form",
    [
        "for (const [a, b, c] of ROWS) { ADD }",
        "const cases = ROWS\nfor (const [a, b, c] of cases) ADD",
        "ROWS.forEach(([a, b, c]) => { ADD })",
    ],
)
@pytest.mark.parametrize(("rows", "weakened"), [("[[1, 2, 3], [0, 5, 5]]", False), ("[[1, 2, 3]]", True)])
def test_javascript_loops(change, form, rows, weakened):
    new = form.replace("ROWS", rows).replace("ADD", ADD)
    assert bool(change({JS: ADDS}, {JS: new}, "node --test").weakened) == weakened


def test_a_template_table(change):
    new = "test.each`\na|b|c\n${1}|${2}|${3}\n${0}|${5}|${5}\n`('sums', ({a, b, c}) => { expect(add(a, b)).toBe(c) })"
    assert change({JS: ADDS}, {JS: new}, "jest").weakened == []


@pytest.mark.parametrize(
    ("check", "old", "edits", "weakened"),
    [
        ("pytest", PY, {"tests/.old/test_cut.py": CASE}, True),
        ("pytest", PY, {"tests/build/test_cut.py": CASE}, True),
        ("pytest tests tests/build", PY, {"tests/build/test_cut.py": CASE}, False),
        ("python -m unittest discover -s tests", PY, {"tests/cut_test.py": CASE}, True),
        ("python -m unittest discover -s tests -p '*test*.py'", PY, {"tests/cut_test.py": CASE}, False),
        ("python -m unittest discover -s tests", PY, {"tests/unit/test_cut.py": CASE}, True),
        ("python -m unittest discover tests", PY, {"tests/a/test_cut.py": CASE, "tests/a/__init__.py": ""}, False),
        ("node --test", JS, {"tests/add.js": ADDS}, True),
        ("node --test", JS, {"src/add.test.mjs": ADDS}, False),
    ],
)
def test_moves_out_of_the_runners_sight(change, check, old, edits, weakened):
    assert bool(change({old: CASE if old == PY else ADDS}, {old: None} | edits, check).weakened) == weakened


@pytest.mark.parametrize(
    ("old", "new", "weakened"),
    [
        ("pytest", "pytest || (echo failed; exit 1)", False),
        ("pytest", "PYTEST_ADDOPTS='-k short' pytest", True),
        ("pytest", "pytest\nexport PYTEST_ADDOPTS = -k short", True),
        ("pytest", "PYTEST_ADDOPTS=-v pytest", False),
        ("node --test", "node --version", True),
        ("python -m unittest discover", "python -m unittest discover -p 'test_b*'", True),
        ("python -m unittest discover", "python -m unittest discover -p 'test_*.py'", False),
    ],
)
def test_recipes(change, old, new, weakened):
    found = change({"Makefile": f"test:\n\t{old}\n"}, {"Makefile": f"test:\n\t{new}\n"}, "make test")
    assert bool(found.weakened) == weakened


@pytest.mark.parametrize(("before", "after", "weakened"), [("", SHORT, False), (SHORT, "", True)])
def test_a_test_rewritten_in_its_place_is_remarked_on(change, before, after, weakened):
    old = 'def test_hyphen_is_kept():\n    assert cut("a-b", 2) == "a-"\n'
    new = "def test_hyphen_is_dropped():\n    text = join(words())\n    assert not cut(text, 6).endswith(HYPHEN)\n"
    found = change({PY: old + SHORT}, {PY: before + new + after})
    assert bool(found.weakened) == weakened
    assert [remark.kind for remark in found.remarks] == ([] if weakened else ["test-replaced"])


EACH = "test.each(ROWS)('adds %i', (a, b, c) => { expect(add(a, b)).toBe(c) })"


@pytest.mark.parametrize(
    "form",
    [
        "for (const [x, y, sum] of ROWS) { it(`sum of ${x}`, () => { assert.equal(add(x, y), sum) }) }",
        "test('sums', () => { for (const [x, y, z] of ROWS) { expect(add(x, y)).toEqual(z) } })",
        "test('adds %i', () => { const rows = ROWS; rows.forEach(([a, b, c]) => expect(add(a, b)).toBe(c)) })",
        "const rows = ROWS as const\ndescribe.each(rows)('%i', (a, b, c) => { it('s', () => ok(add(a, b), c)) })",
    ],
)
@pytest.mark.parametrize(("rows", "weakened"), [("[[1, 2, 3], [0, 5, 5]]", False), ("[[1, 2, 3]]", True)])
def test_each_becomes_a_loop(change, form, rows, weakened):
    old = EACH.replace("ROWS", "[[1, 2, 3], [0, 5, 5]]")
    assert bool(change({"a.test.ts": old}, {"a.test.ts": form.replace("ROWS", rows)}, "jest").weakened) == weakened


@pytest.mark.parametrize(
    ("path", "block"),
    [
        (
            "a.test.js",
            "describe('NAME', () => { const rows = [ROWS]\nit.each(rows)('is', (n) => expect(NAME(n)).toBe(n)) })\n",
        ),
        (
            "a_test.go",
            "func TestNAME(t *T) {\nrows := []int{ROWS}\nfor _, n := range rows { assert.True(t, NAME(n)) }\n}\n",
        ),
        ("test_a.py", "def test_NAME():\n    rows = [ROWS]\n    for n in rows:\n        assert NAME(n)\n"),
    ],
)
def test_tables_of_one_name_are_told_apart(change, path, block):
    def with_rows(name, rows):
        return block.replace("NAME", name).replace("ROWS", rows)

    long, short = with_rows("F", "1, 2, 3"), with_rows("G", "7")
    assert change({path: long}, {path: long + short}).weakened == []
    assert change({path: long + short}, {path: with_rows("F", "1") + short}).weakened


CONTRACT = "class StoreContract:\n    def test_keeps(self):\n        assert self.store.get('a') == 1\n"
HEIR = "class TestMemory(BASE):\n    store = Memory()\n"


@pytest.mark.parametrize(
    ("home", "importing", "base"),
    [
        ("tests/contracts.py", "from contracts import StoreContract", "StoreContract"),
        ("tests/contracts.py", "from . import contracts", "contracts.StoreContract"),
        ("tests/conftest.py", "from tests.conftest import StoreContract as Contract", "Contract"),
        ("src/store/contracts.py", "import store.contracts", "store.contracts.StoreContract"),
    ],
)
def test_a_base_class_may_move(change, home, importing, base):
    project = {PY: CONTRACT + HEIR.replace("BASE", "StoreContract")}
    moved = {home: CONTRACT, PY: f"{importing}\n{HEIR.replace('BASE', base)}"}
    assert change(project, moved, "pytest tests/test_cut.py").weakened == []
    assert change(project, moved | {home: CONTRACT.replace("test_keeps", "keeps")}).weakened
    assert change(project, moved | {PY: HEIR.replace("(BASE)", "")}).weakened


def test_a_shared_suite_may_move_to_a_helper(change):
    suite = f"function behavesWell() {{\n{ADDS}}}\n"
    moved = {JS: "require('./shared').behavesWell()", "test/shared.js": suite}
    assert change({JS: suite + "behavesWell()"}, moved, "jest").weakened == []
