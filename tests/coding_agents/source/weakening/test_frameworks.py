"""The test frameworks of Java, Ruby, C# and PHP."""

from typing import NamedTuple

import pytest


class Sample(NamedTuple):
    path: str
    frame: str  # The file around its TESTS.
    test: str  # With a NAME, and a BODY.
    assertion: str  # About the value N.

    def one(self, name, n):
        return self.test.replace("NAME", name).replace("BODY", self.assertion.replace("(N", f"({n}"))

    def file(self, *tests):
        return self.frame.replace("TESTS", "\n".join(tests))


JAVA, SHARP, PHP = "class PriceTest {\nTESTS\n}", "public class PriceTests {\nTESTS\n}", "<?php\nTESTS\n"
PHP_CLASS = "<?php\nclass PriceTest extends TestCase {\nTESTS\n}"
SAMPLES = {
    "junit": Sample("src/test/java/PriceTest.java", JAVA, "@Test void NAME() { BODY }", "assertEquals(9, fee(N));"),
    "xunit": Sample("Tests/Price.cs", SHARP, "[Fact] public void NAME() { BODY }", "Assert.Equal(9, Fee(N));"),
    "nunit": Sample("PriceTests.cs", SHARP, "[Test] public void NAME() { BODY }", "Assert.That(Fee(N), Is.Zero);"),
    "mstest": Sample("PriceTest.cs", SHARP, "[TestMethod] public void NAME() { BODY }", "Fee(N).Should().Be(9);"),
    "rspec": Sample("spec/a_spec.rb", "describe A do\nTESTS\nend", "it 'NAME' do\nBODY\nend", "expect(fee(N)).to eq 9"),
    "minitest": Sample("test/a_test.rb", "class A < T\nTESTS\nend", "def test_NAME\nBODY\nend", "assert_nil fee(N)"),
    "phpunit": Sample("tests/ATest.php", PHP_CLASS, "public function test_NAME() { BODY }", "$this->assertNull(f(N));"),
    "annotated": Sample("ATest.php", PHP_CLASS, "/** @test */ function NAME() { BODY }", "self::assertNull(fee(N));"),
    "pest": Sample("tests/ATest.php", PHP, "it('NAME', function () { BODY });", "expect(fee(N))->toBe(9);"),
}
each_framework = pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)


def replace_beta(change, sample, new):
    alpha = sample.one("alpha", 1)
    return change({sample.path: sample.file(alpha, sample.one("beta", 2))}, {sample.path: sample.file(alpha, new)})


@each_framework
def test_a_lost_test_is_named(change, sample):
    for new in ("", sample.test.replace("NAME", "beta").replace("BODY", "")):
        ((subject, _),) = replace_beta(change, sample, new).weakened
        assert subject.endswith("beta")


@each_framework
def test_renaming_and_adding_are_fine(change, sample):
    found = replace_beta(change, sample, sample.one("gamma", 2) + "\n" + sample.one("delta", 3))
    assert (found.weakened, found.remarks) == ([], [])


@each_framework
def test_an_edited_value_loses_no_test(change, sample):
    found = replace_beta(change, sample, sample.one("beta", 5))
    assert (found.weakened, found.remarks) == ([], [])


@pytest.mark.parametrize(
    ("framework", "old", "new"),
    [
        ("junit", "@Test", '@Disabled("later") @Test'),
        ("junit", "@Test", "@Test @org.junit.Ignore"),
        ("junit", "@Test", "@Test(enabled = false)"),
        ("junit", "@Test", "@DisabledOnOs(LINUX) @Test"),
        ("junit", "@Test", ""),
        ("junit", "void", "private void"),
        ("junit", "{", "{ assumeTrue(false);"),
        ("junit", "{", "{ if (true) return;"),
        ("junit", "assertEquals(9, fee(2))", "fee(2); assertTrue(true)"),
        ("junit", "assertEquals(9, fee(2));", "try { assertEquals(9, fee(2)); } catch (AssertionError e) {}"),
        ("xunit", "[Fact]", '[Fact(Skip = "later")]'),
        ("xunit", "[Fact]", "//"),
        ("xunit", "Assert.Equal(9, Fee(2))", "Assert.Equal(Fee(2), Fee(2))"),
        ("nunit", "[Test]", '[Test, Ignore("later")]'),
        ("nunit", "[Test]", "[Test] [Explicit]"),
        ("nunit", "{", "{ Assert.Ignore();"),
        ("nunit", "{", "{ Assert.Pass();"),
        ("mstest", "[TestMethod]", "[Ignore] [TestMethod]"),
        ("mstest", "{", "{ Assert.Inconclusive();"),
        ("rspec", "it '", "xit '"),
        ("rspec", "it '", "skip '"),
        ("rspec", "it '", "fit '"),
        ("rspec", " do", ", :skip do"),
        ("rspec", " do", ", skip: 'later' do"),
        ("rspec", " do", " do\npending 'later'"),
        ("rspec", " do", " do\nskip"),
        ("minitest", "beta", "beta\nskip 'later'"),
        ("minitest", "beta", "beta\nskip if ENV['CI']"),
        ("minitest", "test_", "x_test_"),
        ("phpunit", "{", "{ $this->markTestSkipped('later');"),
        ("phpunit", "{", "{ self::markTestIncomplete();"),
        ("phpunit", "public", "private"),
        ("annotated", "@test", "Later."),
        ("pest", "});", "})->skip();"),
        ("pest", "});", "})->todo();"),
        ("pest", "});", "})->only();"),
    ],
)
def test_switching_off(change, framework, old, new):
    sample = SAMPLES[framework]
    assert len(replace_beta(change, sample, sample.one("beta", 2).replace(old, new)).weakened) == 1


@pytest.mark.parametrize(
    ("framework", "old", "new"),
    [
        ("junit", "class", "@Disabled class"),
        ("junit", "PriceTest {", "PriceTest { @BeforeEach void setUp() { assumeTrue(false); }"),
        ("nunit", "public class", '[Ignore("later")] public class'),
        ("rspec", "describe", "xdescribe"),
        ("rspec", "A do", "A do\nbefore { skip }"),
        ("minitest", "< T", "< T\ndef setup\nskip\nend"),
    ],
)
def test_switching_off_a_whole_group(change, framework, old, new):
    sample = SAMPLES[framework]
    text = sample.file(sample.one("alpha", 1), sample.one("beta", 2))
    assert len(change({sample.path: text}, {sample.path: text.replace(old, new)}).weakened) == 2


@pytest.mark.parametrize(
    ("framework", "table", "row"),
    [
        ("junit", "@ValueSource(ints = {ROWS}) TEST", "N,"),
        ("junit", "@CsvSource({ROWS}) TEST", '"N, 1",'),
        ("junit", 'static S rows() { return Stream.of(ROWS x()); } @MethodSource("rows") TEST', "arguments(N),"),
        ("xunit", "ROWS TEST", "[InlineData(N)]"),
        ("xunit", "public static T Rows => new() { ROWS }; [MemberData(nameof(Rows))] TEST", "{ N, 1 },"),
        ("nunit", "static I Rows() { ROWS } [TestCaseSource(nameof(Rows))] TEST", "yield return N;"),
        ("mstest", "ROWS TEST", "[DataRow(N)]"),
        ("rspec", "[ROWS].each do |n|\nTEST\nend", "N,"),
        ("phpunit", "function rows() { return [ROWS]; } #[DataProvider('rows')] TEST", "[N],"),
        ("phpunit", "function rows() { ROWS } /** @dataProvider rows */ TEST", "yield [N];"),
        ("pest", "it('is', fn($n) => expect(fee($n))->toBe(9))->with([ROWS]);", "N,"),
    ],
)
def test_lost_cases(change, framework, table, row):
    sample = SAMPLES[framework]

    def with_rows(*values):
        rows = " ".join(row.replace("N", str(value)) for value in values)
        return {sample.path: sample.file(table.replace("ROWS", rows).replace("TEST", sample.one("beta", 2)))}

    assert change(with_rows(4, 5, 6), with_rows(4, 6)).weakened
    assert change(with_rows(4, 6), with_rows(4, 5, 6)).weakened == []
