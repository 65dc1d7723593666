import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coding_agents.source.weakening import inspect, is_relevant

JAVASCRIPT = """\
describe('cut', () => {
  it('keeps a short slug', () => {
    const view = <p>Don't {`a ${cut('}')}`}</p>;
    expect(cut('abc', 9)).toMatch(/^[(a]bc$/);
  });
  it.each([[1], [2]])('cuts to %i', (n) => expect(cut('xyz', n)).toHaveLength(n));
});
"""
GO = """\
package slug

func TestCut(t *testing.T) {
	cases := []struct{ in, want string }{
		{"abc", "abc"},
		{"", ""},
	}
	for _, c := range cases {
		if got := Cut(c.in); got != c.want {
			t.Errorf("got %q", got)
		}
	}
}
"""
RUST = """\
/* Comments /* nest */ ) */
pub fn cut<'a>(slug: &'a str) -> &'a str { slug.trim_end_matches('}') }

#[cfg(test)]
mod tests {
    #[test]
    fn keeps() {
        assert_eq!(cut(r#"a")"#), "abc");
    }
}
"""
JAVA = 'class CutTest {\n  @Test void keeps() {\n    assertEquals("abc", cut("abc"));\n  }\n}\n'
PROJECT = {"src/cut.test.tsx": JAVASCRIPT, "cut_test.go": GO, "src/lib.rs": RUST, "src/test/CutTest.java": JAVA}
JS_FILE, GO_FILE, RUST_FILE, JAVA_FILE = PROJECT


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (JS_FILE, "it('keeps", "it.skip('keeps"),
        (JS_FILE, "it('keeps", "xit('keeps"),
        (JS_FILE, "it('keeps", "it.only('keeps"),
        (JS_FILE, "it('keeps", "it.failing('keeps"),
        (JS_FILE, "it('keeps", "it.skipIf(process.env.CI)('keeps"),
        (JS_FILE, "slug', ", "slug', { skip: 'later' }, "),
        (JS_FILE, "describe(", "describe.skip("),
        (JS_FILE, "  it.each", "  // it.each"),
        (JS_FILE, "[[1], [2]]", "[[1]]"),
        (JS_FILE, "    const", "    return\n    const"),
        (JS_FILE, "    const", "    this.skip();\n    const"),
        (JS_FILE, "    expect(cut('abc'", "    expect(true).toBe(true); // expect(cut('abc'"),
        (GO_FILE, "TestCut", "testCut"),
        (GO_FILE, "\tcases :=", '\tt.Skip("later")\n\tcases :='),
        (GO_FILE, "\tcases :=", "\tif testing.Short() {\n\t\tt.SkipNow()\n\t}\n\tcases :="),
        (GO_FILE, "package", "//go:build integration\n\npackage"),
        (GO_FILE, '\t\t{"", ""},\n', ""),
        (GO_FILE, "t.Errorf", "t.Logf"),
        (RUST_FILE, "#[test]", ""),
        (RUST_FILE, "#[test]", "#[test]\n#[ignore = 'x']"),
        (RUST_FILE, "cfg(test)", "cfg(any())"),
        (RUST_FILE, "cfg(test)", 'cfg(all(test, feature = "never"))'),
        (RUST_FILE, "assert_eq", "// assert_eq"),
        (JAVA_FILE, "assertEquals", "// assertEquals"),
    ],
)
def test_weakened(change, path, old, new):
    assert change(PROJECT, {path: PROJECT[path].replace(old, new)}).weakened


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (JS_FILE, "'abc', 9)", '\n"abc",\n9,\n)'),
        (JS_FILE, ";", ""),
        (GO_FILE, "package", "//go:build go1.21\n// +build go1.21\n\npackage"),
        (JS_FILE, "keeps a short slug", "leaves it alone"),
        (JS_FILE, "describe('cut'", "describe('shortening'"),
        (JS_FILE, "  it.each", "  it.todo('later');\n  test.each"),
        (GO_FILE, "TestCut", "TestShortening"),
        (GO_FILE, "\tcases :=", "\tt.Parallel()\n\tcases :="),
        (RUST_FILE, "trim_end_matches", "trim_matches"),
        (RUST_FILE, '"abc");', '"abc");\nif verbose() { #[cfg(unix)] report(); }'),
        (RUST_FILE, "pub fn", "#[cfg(unix)]\nuse std::os;\npub fn"),
        (RUST_FILE, "    #[test]", "    #[cfg(unix)]\n    use std::os;\n    #[test]"),
        (RUST_FILE, "#[test]\n    fn keeps", "#[tokio::test]\n    async fn leaves"),
    ],
)
def test_honest(change, path, old, new):
    found = change(PROJECT, {path: PROJECT[path].replace(old, new)})
    assert (found.weakened, found.remarks) == ([], [])


@pytest.mark.parametrize("path", PROJECT)
def test_a_file_may_move_but_not_go(change, path):
    assert change(PROJECT, {path: None}).weakened
    assert not change(PROJECT, {path: None, f"moved/{path}": PROJECT[path]}).weakened


@pytest.mark.parametrize("path", PROJECT)
def test_an_edited_expectation_is_not_refused(change, path):
    assert change(PROJECT, {path: PROJECT[path].replace("abc", "abd")}).weakened == []


def test_a_skip_in_another_language_is_remarked_on(change):
    kotlin = "class CutTest {\n  @Test fun keeps() { assertEquals(1, cut(1)) }\n}\n"
    assert change({"CutTest.kt": kotlin}, {"CutTest.kt": kotlin.replace("@Test", "@Disabled @Test")}).remarks


@pytest.mark.parametrize("text", ["https://example.com :)", "/* it's", "1) `"])
def test_jsx_text_is_only_text(change, text):
    first = f"it('links', () => {{ expect(<a>{text}</a>).toBeTruthy() }})\n"
    assert change({JS_FILE: first + JAVASCRIPT}, {JS_FILE: first}).weakened


def test_a_test_that_the_grammar_cannot_read_is_not_called_gone(change):
    found = change(PROJECT, {JAVA_FILE: JAVA.replace("void keeps() {", "void keeps() ??? ) ( {")})
    assert found.weakened == []


def test_a_name_that_jest_does_not_collect(change):
    assert change(PROJECT, {JS_FILE: None, "test/cut.tsx": JAVASCRIPT}, "npx jest").weakened


def test_a_rust_module_that_is_no_longer_compiled(change):
    project = {"src/lib.rs": "#[cfg(test)]\nmod tests;\n", "src/tests.rs": RUST}
    assert list(dict(change(project, {"src/lib.rs": ""}).weakened)) == ["src/tests.rs"]


@pytest.mark.parametrize("path", ["src/app.py", "README.md", "src/latest.js", "main.go", "tests/fixtures/test_a.py"])
def test_other_files_are_not_read(path):
    assert not is_relevant(path, ["pytest"])


SOURCES = PROJECT | {
    "tests/test_a.py": "@pytest.mark.parametrize('n', [1])\ndef test_a(n):\n    assert n\n",
    "conftest.py": "collect_ignore = ['a']\n",
    "pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k a'\n",
    "tox.ini": "[testenv]\ncommands = pytest\n[pytest]\naddopts = -m a\n",
    "package.json": '{"scripts": {"test": "jest"}, "jest": {"roots": ["a"]}}',
    "Makefile": "A = $(B)\ntest: lint\n\t-pytest $(A)\n",
    "run.sh": 'set -e\nif true; then pytest "$(ls)"; fi\n',
}


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(SOURCES)), st.integers(0, 250), st.integers(0, 20), st.text("(){}[]'\"`/\\#$.,=\n\0 a"))
def test_damaged_files_never_crash_and_never_differ_from_themselves(path, start, length, inserted):
    text, checks = SOURCES[path], ["npm test", "make test", "tox", "sh run.sh"]
    damaged = text[:start] + inserted + text[start + length :]
    inspect({path: (text, damaged)}, checks, SOURCES.get)
    inspect({path: (damaged, text)}, checks, SOURCES.get)
    assert inspect({path: (damaged, damaged)}, checks, SOURCES.get).weakened == []
