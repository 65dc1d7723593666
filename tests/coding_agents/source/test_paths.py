import pytest

from coding_agents.source.paths import belongs_to_tests, is_source, is_test


@pytest.mark.parametrize(
    ("path", "source", "test", "for_tests"),
    [
        ("src/click/testing.py", True, False, False),
        ("src/latest.js", True, False, False),
        ("src/lib.rs", True, False, False),
        ("native/parse.cpp", True, False, False),
        ("conftest.py", True, True, True),
        ("tests/helpers.py", True, True, True),
        ("src/cut.test.tsx", True, True, True),
        ("cut_test.go", True, True, True),
        ("Shop.Tests/Prices.cs", True, True, True),
        ("app/PriceTest.kt", True, True, True),
        ("tests/golden/price.txt", False, False, True),
        ("src/__snapshots__/cut.test.tsx.snap", False, False, True),
        ("junit.xml", False, False, False),
        ("test-results.json", False, False, False),
    ],
)
def test_what_a_file_is(path, source, test, for_tests):
    assert (is_source(path), is_test(path), belongs_to_tests(path)) == (source, test, for_tests)
