"""The proof with node's runner, cargo and go."""

import json
import shutil

import pytest

from support.proofs import kinds


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def node_test(title, holds, module="../cart"):
    top = f"const {{ discount }} = require('{module}');\nconst test = require('node:test');\n"
    return f"{top}test('{title}', () => require('assert').ok({holds}));\n"


JAVASCRIPT = "function discount(price, percent) {\n  return price - percent;\n}\nmodule.exports = { discount };\n"
FIX = ("price - percent", "price * (100 - percent) / 100")


@needs("node")
def test_a_workspace_link_leads_into_the_copy_and_a_build_is_run_again(start):
    app = start(
        {
            ".gitignore": "node_modules/\ndist/\n",
            "packages/cart/src/cart.js": JAVASCRIPT,
            "packages/cart/package.json": json.dumps({"main": "dist/cart.js"}),
            "src/none.test.js": node_test("none", "discount(5, 0) === 5", "@shop/cart"),
            "node_modules/other/index.js": "",
            "node_modules/@shop/.keep": "",
        }
    )
    (app.root / "node_modules/@shop/cart").symlink_to("../../packages/cart")
    app.edit("packages/cart/src/cart.js", *FIX)
    app.write({"src/off.test.js": node_test("off", "discount(200, 10) === 180", "@shop/cart")})
    build = "mkdir -p {,packages/cart/}dist node_modules/.cache && cp src/* dist && cp packages/cart/{src/*,dist}"
    run = app.check(f"{build} && date > node_modules/.cache/built && node --test dist/*.js")
    before = app.stamps()
    proof = app.prove(run)
    assert (proof.state, len(proof.red), proof.doubts) == ("measured", 1, [])
    assert (proof.baselines[0].outcome, proof.baselines[0].counts.passed) == ("passed", 1)
    assert app.stamps() == before


@needs("node")
def test_tests_that_nothing_loads_any_more(start):
    suite = {f"suite/{title}.js": node_test(title, "discount") for title in ("one", "two")}
    app = start(suite | {"cart.js": JAVASCRIPT, "all.js": "require('./suite/one');\nrequire('./suite/two');\n"})
    app.write({"all.js": "require('./suite/one');\n"})
    assert app.prove("node --test all.js").no_longer_run == ["two"]


RUST = """\
pub fn discount(price: i32, percent: i32) -> i32 {
    price - percent
}

#[cfg(test)]
mod tests {
    #[test]
    fn none() {
        assert_eq!(super::discount(5, 0), 5);
    }
}
"""


@needs("cargo")
def test_cargo_with_tests_inside_the_source_file(start):
    manifest = '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n'
    crate = start({".gitignore": "target/\nCargo.lock\n", "Cargo.toml": manifest, "src/lib.rs": RUST})
    crate.edit("src/lib.rs", *FIX)
    crate.edit(
        "src/lib.rs", "tests {\n", "tests {\n    #[test]\n    fn off() { assert_eq!(super::discount(200, 10), 180) }\n"
    )
    run = crate.check("cargo test --offline --lib")
    before = crate.stamps()
    proof = crate.prove(run, is_fix=True)
    assert (proof.state, proof.fix.tests, proof.doubts) == ("measured", ["tests::off"], [])
    assert crate.stamps() == before


@needs("go")
def test_go(start):
    code = "package cart\n\nfunc Discount(price, percent int) int {\n\treturn price - percent\n}\n"
    case = "\nfunc Test%s(t *testing.T) {\n\tif Discount(%s {\n\t\tt.Fail()\n\t}\n}\n"
    tests = 'package cart\n\nimport "testing"\n' + case % ("None", "5, 0) != 5")
    module = start({"go.mod": "module cart\n\ngo 1.19\n", "cart.go": code, "cart_test.go": tests})
    module.edit("cart.go", *FIX)
    module.write({"cart_test.go": tests + case % ("Same", "100, 10) != 90")})
    proof = module.prove("go test -vet=off ./...")
    assert (proof.state, kinds(proof)) == ("measured", ["never-red", "untested"])
    assert (proof.baselines[0].counts.passed, proof.baselines[0].counts_now.passed) == (1, 2)
