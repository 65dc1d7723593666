"""A check fails when any line of it fails. Each script really runs."""

import pytest

from control_plane_schema.run.process import execute

FAILING = [
    "fail\ntrue",
    "fail; true",
    "fail && true\ntrue",
    "true && fail && true # why\n\n# more\ntrue",
    "false || fail; true",
    "fail | cat; true",
    "fail && true > /dev/null\ntrue",
    "(fail; true) && true",
    "{ fail && true; true; } | cat",
    "for each in 1 2; do [ $each = 2 ] || { fail && true; }; done",
    "while read -r line; do fail && true\ndone <<< one; true",
    "if true; then fail && true; true; else true; fi",
    "if false; then true; elif true; then fail && true; true; fi",
    "if false; then true; else fail && true; fi; true",
    "case a in a) fail && true; true ;; b) true ;; esac",
    "step() { fail && true; true; }; step; true",
    "cat <<END && fail && true\na; b\nEND\ntrue",
    "echo é; value=$(fail); true",
    "fail & sleep 0.2 & wait",
    "for each in fail true; do $each & done; sleep 0.2; wait; true",
    "fail; echo $?",
    "fail; status=$?; echo $status",
    "fail; status=$?; touch cleaned; exit $status",
    "fail; true || exit $?",
    "set +e; false; set -e; fail && true; true",
    "fail \\\n  && true\ntrue",
    "echo a | cat | cat\nfail 2>&1 && true\ntrue",
    "fail & sleep 0.5",
    "sleep 9 & fail & sleep 0.5 # why",
    "sleep 9 & fail",
    "(sleep 0.01; fail) & echo 'no need to wait'",
    "bash -euo pipefail -c -- '(exit 3) && true; true'",
    "IFS=$'\\n'; true & fail & wait",
    "bash -c '(exit 3); true'",
    "bash -c '(exit 3) | cat'",
    'env A=1 sh -c "(exit 3) && true; true" > /dev/null',
    "bash -c 'echo '\\''a'\\''; (exit $1) && true; true' name 3",
    'status=3; bash -c "(exit $status); true"',
    """bash -c 'sh -c "(exit 3); true"; true'""",
    "bash -c '(exit 3) & wait'",
]
PASSING = [
    "fail || true\ntrue",
    "fail && false || true; true",
    "{ fail; false; } || true; true",
    "! fail\ntrue",
    "time for each in 1 2; do true; done; true",
    "! { true; fail; }; true",
    "if fail; then false; fi; true",
    "if fail; true; then true; else false; fi",
    "until true; false; do break; done; while fail; do false; done; true",
    "step() { fail; }; if step; then false; fi; step || true",
    "fail; [ $? = 3 ]",
    "fail\nif [ $? != 3 ]; then exit 1; fi",
    "fail; status=$?; true; test $status = 3",
    "fail | cat; test ${PIPESTATUS[0]} = 3",
    "set +e; fail; set -e; true",
    "sleep 9 & true; true",
    "sleep 9 & sleep 0.2; kill -9 $!; true & wait $!; wait; wait",
    "sleep 9 & true & sleep 0.2",
    "fail & wait $! || true",
    "(trap 'exit 1' TERM; sleep 9 & wait) & sleep 0.2; kill $!; sleep 0.2",
    "bash -c 'false || true; test $0$1 = ab' a b",
    "sh -c 'true & wait'",
    "bash +e -c 'false; true'",
    "IFS=$'\\n'; true & sleep 9 & true",
    "echo 'test \"$2\" = a.ini' > run.sh; bash run.sh -c a.ini",
    "if bash -c 'false; true'; then true; else false; fi",
    'value=a; sh -c "false; test \\$?$value = 1a"',
    "test \"$(bash -c 'echo é')\" = é; bash -c 'test é = é'",
    "(( 1 + 1, 2 )); true",
    "test \"$(cat <<END\na; b\nc\nEND\n)\" = 'a; b\nc'",
    "cat > file <<'END'\nfail; true\nEND\ngrep -qx 'fail; true' file",
    "find . -maxdepth 0 -exec true {} \\; ; true;",
    "cd /; test $PWD = /\ntest $LINENO -le 3",
]


def run(script, folder):
    return execute(f"fail() {{ return 3; }}\n{script}", folder, folder / "log", 60)


@pytest.mark.parametrize("script", FAILING)
def test_a_failed_line_gives_the_check_its_status(tmp_path, script):
    assert run(script, tmp_path).exit == 3, (tmp_path / "log").read_text()
    assert (tmp_path / "cleaned").exists() == ("cleaned" in script)


@pytest.mark.parametrize("script", PASSING)
def test_a_failure_that_the_script_handles_is_none(tmp_path, script):
    assert run(script, tmp_path).outcome == "passed", (tmp_path / "log").read_text()


@pytest.mark.parametrize("script", ["! true\ntrue", "[[ a = b ]]; true", "if true; then\ntrue"])
def test_a_negation_a_test_or_a_syntax_error_fails_too(tmp_path, script):
    assert run(script, tmp_path).outcome == "failed"


@pytest.mark.parametrize("script", ["false & sleep 0.5", "bash -c 'false | true'"])
def test_a_check_of_one_line_is_guarded_too(tmp_path, script):
    assert execute(script, tmp_path, tmp_path / "log", 60).outcome == "failed"
