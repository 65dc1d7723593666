"""Which functions a change altered, how to undo each, and how to alter it."""

import pytest

from coding_agents.source.alterations import alterations
from coding_agents.source.functions import changed_functions, changes_code
from coding_agents.source.inline_tests import with_tests_of
from coding_agents.source.syntax import parsed

# A function `fee` whose result was `a - b`, and one that stays as it is.
FEES = {
    "a.py": "class Cart:\n    def fee(self, a, b):\n        if a > 9:\n            return 0\n        return a - b\n"
    "def kept():\n    return 1\n",
    "a.js": "class Cart {\n  fee(a, b) {\n    if (a > 9) return 0;\n    return a - b;\n  }\n}\nconst kept = () => 1;\n",
    "a.ts": "class Cart {\n  fee = (a: number, b: number) => {\n    if (a > 9) return 0;\n    return a - b;\n  }\n}\n",
    "a.go": "package a\nfunc (c *Cart) fee(a, b int) int {\n\tif a > 9 {\n\t\treturn 0\n\t}\n\treturn a - b\n}\n",
    "a.rs": "impl Cart {\n    fn fee(a: u8, b: u8) -> u8 {\n        if a > 9 { return 0; }\n        a - b\n    }\n}\n",
    "A.java": "class Cart {\n  int fee(int a, int b) {\n    if (a > 9) return 0;\n    return a - b;\n  }\n}\n",
    "A.cs": "class Cart {\n  int fee(int a, int b) {\n    if (a > 9) return 0;\n    return a - b;\n  }\n}\n",
    "a.rb": "class Cart\n  def fee(a, b)\n    return 0 if a > 9\n    a - b\n  end\nend\n",
    "a.php": "<?php class Cart {\n  function fee() {\n    if (a > 9) return 0;\n    return a - b;\n  }\n}\n",
}


def altered(path, old, new):
    (function,) = changed_functions(path, old, new)
    return alterations(path, new, function)


@pytest.mark.parametrize("path", FEES)
def test_a_changed_function_and_its_undoing(path):
    old = FEES[path]
    new = old.replace("a - b", "a * b")
    (function,) = changed_functions(path, old, new)
    (line,) = function.changed_lines
    assert (function.name, function.is_new, function.is_test, function.is_harmful) == ("Cart.fee", False, False, False)
    assert "a * b" in new.splitlines()[line - 1]
    assert function.undone.startswith(old.rstrip())


@pytest.mark.parametrize("path", FEES)
def test_alterations_are_valid_code_on_changed_lines(path):
    old = FEES[path]
    new = old.replace("a - b", "a * b")
    result, operator = altered(path, old, new)
    assert (result.before, operator.after) == ("a * b", "a / b")
    condition, *numbers = altered(path, old, old.replace("9", "5"))
    assert (condition.before, condition.after.lower()) == ("a > 5", "false")
    assert ("5", "6") in [(number.before, number.after) for number in numbers]
    assert not any(parsed(path, each.text).root.has_error for each in (result, operator, condition, *numbers))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.py",
            "def f(a, b=1):\n    c = a + 'x'\n    return c\n",
            'import os\n\n\ndef f(\n    a: int,\n    b: int = 1,\n) -> str:\n    """Doc."""\n'
            '    c: str = (\n        a + "x"  # Why.\n    )\n    return c\n',
        ),
        ("a.py", "def f():\n    return g(1)\n", "def f():\n    return typing.cast('T', g(1))\n"),
        ("a.py", "def f():\n    return '''a\nb'''\n", "\ufeffdef f():\r\n    return '''a\r\nb'''\r\n"),
        (
            "a.ts",
            "export const f = a => g(a, 'x')",
            'import { g } from "g";\nexport type T = 1;\nexport const f = <U>(a: T): U => g(a! as U, "x",);',
        ),
        ("a.go", "package a\nfunc f() { g(1) }", 'package a\nimport "os"\n// Doc.\nfunc f() {\n\tg(\n1,\n)\n}'),
        ("a.rs", "fn f() { let a = 1; }", "use a::b;\n/// Doc.\n#[inline]\npub fn f() {\n    let a: u8 = 1;\n}"),
    ],
)
def test_what_is_no_change(path, old, new):
    assert not changes_code(path, old, new)
    assert changed_functions(path, old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("return (a + b) * c", "return a + b * c"),
        ("return a", "return a()"),
        ("return a[1:]", "return a[:1]"),
        ("if a:\n        b()\n        c()", "if a:\n        b()\n    c()"),
    ],
)
def test_small_changes_count(old, new):
    assert len(changed_functions("a.py", f"def f():\n    {old}\n", f"def f():\n    {new}\n")) == 1


@pytest.mark.parametrize(
    "new",
    [
        "def f(a):\n    log.info('at %d', 1 + a)\n    raise Bad('reworded')\n",
        "def renamed(a):\n    raise Bad('no')\n",
        "class A:\n    def __repr__(self):\n        return 'A'\n    def later(self): ...\n",
    ],
)
def test_messages_names_and_reprs_are_left(new):
    assert changed_functions("a.py", "def f(a):\n    raise Bad('no')\n", new) == []


def test_a_condition_that_only_logs_is_not_altered():
    assert altered("a.py", "", "def f(a):\n    if a:\n        warn('odd', 2)\n    g()\n") == []


def test_an_extracted_function_is_new_and_its_origin_only_reshaped():
    old, new = "def f(a):\n    return a * a + a\n", "def f(a):\n    return g(a)\ndef g(a):\n    return a * a + a\n"
    f, g = changed_functions("a.py", old, new)
    assert (f.adds_behaviour, f.is_new, g.is_new, g.undone) == (False, False, True, None)


def test_undoing_puts_back_the_imports_that_it_needs():
    old = "from __future__ import annotations\nimport math\nimport os\ndef f():\n    return math.floor(2.5)\n"
    (function,) = changed_functions("a.py", old, "from __future__ import annotations\ndef f():\n    return 3\n")
    names = {}
    exec(function.undone, names)
    assert (names["f"](), "os" in names) == (2, False)


def test_a_handler_with_no_name():
    (function,) = changed_functions("a.js", None, "app.get('/users', (request, reply) => { reply.send(1) })")
    assert function.name == "app.get('/users'"


def test_deleting_is_harmful_at_one_remove():
    text = "def place():\n    return 'a'\ndef wipe():\n    rmtree(place())\ndef reset(): wipe()\ndef add(): b()"
    assert [each.name for each in changed_functions("a.py", None, text) if not each.is_harmful] == ["add"]


def rust(code, test):
    return f"fn f() -> u8 {{ {code} }}\n#[cfg(test)]\nmod tests {{\n    #[test]\n    fn t() {{ {test} }}\n}}\n"


def test_tests_inside_a_rust_file():
    old, new = rust("1", "old()"), rust("2", "new()")
    assert [(each.name, each.is_test) for each in changed_functions("a.rs", old, new)] == [
        ("f", False),
        ("tests.t", True),
    ]
    assert with_tests_of("a.rs", old, new).split() == rust("1", "new()").split()
    assert not changes_code("a.rs", old, rust("1", "new()"))
    assert with_tests_of("a.rs", old, "").strip() == "fn f() -> u8 { 1 }"


def test_inline_tests_return_to_their_module():
    assert (
        with_tests_of("a.rs", "mod a { fn f() {} }", "mod a { #[test] fn t() {} }").split()
        == "mod a { fn f() {} #[test] fn t() {} }".split()  # noqa: SIM905
    )
