//! How tests are written, skipped and left out. Patterns are those of output, and match a whole trimmed line.

/// How the tests of some languages are written.
pub struct Style {
    pub endings: &'static str,
    /// What starts a comment that runs to the end of its line.
    pub comment: &'static str,
    /// The first lines of tests.
    pub opens: &'static str,
    /// Attributes that make a test of the function after them.
    pub marks: &'static str,
}

const fn style(endings: &'static str, comment: &'static str, opens: &'static str, marks: &'static str) -> Style {
    Style { endings, comment, opens, marks }
}

pub const STYLES: &[Style] = &[
    style("py", "#", "def test*|async def test*", ""),
    style(
        "js jsx mjs cjs ts tsx mts dart",
        "//",
        "it(*|it.{w}*(*|xit(*|fit(*|test(*|xtest(*|specify(*|testWidgets(*|Deno.test*|test.skip*|test.only*|test.todo*|\
            test.each*|test.fixme(*|test.fail*|test.concurrent*|test.serial*",
        "",
    ),
    style("go", "//", "func Test*|func (*) Test*|t.Run(\"*|It(*|XIt(*|name: \"*|*name: \"*\", *},", ""),
    style("rs", "//", "", "#[test]*|#[*::test*|#[rstest*|#[test_case*"),
    style("java kt scala groovy", "//", "test(\"*|it(\"*", "@Test|@Test *|@Test(*|@ParameterizedTest*"),
    style("cs fs", "//", "", "[Fact*|[Theory*|[Test]*|[Test,*|[TestMethod*|[TestCase*"),
    style("rb", "#", "it *|it(*|xit *|specify *|xspecify *|scenario *|xscenario *|test \"*|test '*|def test_*", ""),
    style("php", "//", "*function test*|it(*|test(*", "#[Test]"),
    style("exs", "#", "test \"*", ""),
    style("swift", "//", "func test*", "@Test*"),
    style("c cc cpp cxx", "//", "TEST(*|TEST_F(*|TEST_P(*|TEST_CASE(*|void test_*", ""),
    style("bats", "#", "@test *", ""),
];

/// Words in the first line or the attributes of a test, or of a group around it, that keep it from counting.
pub const SKIP_WORDS: &str = "skip skipif skipunless xfail expectedfailure ignore disabled explicit todo fixme pending \
    failing fails should_panic xit xtest xspecify xscenario xdescribe xcontext";
/// Words there that keep all other tests from running.
pub const FOCUS_WORDS: &str = "only fit fdescribe";
/// Lines of a test's body that skip it, or swallow its failure.
pub const SKIP_LINES: &str = "t.Skip*|*.T().Skip*|pytest.skip(*|pytest.xfail(*|self.skipTest(*|raise *SkipTest*|skip|skip \"*|\
    skip '*|skip(*|pending|pending \"*|pending '*|pending(*|this.skip(*|t.skip(*|ctx.skip(*|*)->skip(*|}, skip: *|\
    *->markTestSkipped(*|*->markTestIncomplete(*|GTEST_SKIP*|SKIP(*|*XCTSkip*|Assert.Ignore(*|Assert.Inconclusive(*|\
    *assumeTrue(false*|except AssertionError*|except Exception:|except:|*suppress(AssertionError*|if False:|\
    if (false)*|if false*";
/// Lines that do so for a whole file.
pub const SKIP_FILE: &str = "pytestmark = *skip*|pytestmark = *xfail*|*allow_module_level=True*|__test__ = False|\
    //go:build *|// +build *|@moduletag :skip|#[cfg(any())]|#![cfg(any())]";

/// Words of a line that asserts something, and of one that fails the test outright.
pub const ASSERTS: &str = "assert asserts xctassert expect should refute require raises";
pub const FAILS: &str = "fatal fatalf errorf error fail xctfail throw raise panic";
/// What is left of an assertion's own vocabulary once those are set aside.
pub const MATCHERS: &str = "self this t to be eq equal equals are is that ok strict deep same true truthy not false";
/// Assertions that nearly any result meets.
pub const LAX: &[&str] = &[
    "or True", "|| true", "is not None", "IsNotNone(", "toBeDefined(", "expect.anything(", "NotNull(", "NotNil(",
    "not_to be_nil",
];
/// Calls that assert nothing.
pub const PRINTS: &str = "print println printf eprintln dbg log logf warn info debug puts writeline if catch";

/// Options with which a runner leaves tests out. Any that picks tests does so too, if its value is a negation.
pub const EXCLUDING: &str = "--deselect --ignore --ignore-glob --skip -skip --exclude --exclude-pattern --exclude-group \
    --exclude-tag --exclude-filter --exclude-regex --testPathIgnorePatterns --test-skip-pattern --grep-invert -E";
pub const NEGATIONS: &[&str] = &["not ", "not(", "!", "-"];

/// Words in the names of files that tell a runner what to run, and the words in them that leave something out.
pub const CONFIGS: &str = "pytest pyproject setup tox conftest package jest vitest vite mocharc playwright phpunit pom \
    build rspec nextest cargo makefile justfile";
pub const CONFIG_WORDS: &str = "ignore deselect exclude excludes excluded skip norecursedirs not";
