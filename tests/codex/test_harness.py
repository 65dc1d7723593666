"""What every other test here takes for granted."""

import socket
import sys

import pytest

from support.model import SUMMARY, fill_context, patch, say, script_call, shell


def test_the_sandbox_guards_the_home_folder_but_not_the_project(any_codex):
    def lead(thread):
        assert (yield from shell("touch made")).exit_code == 0
        assert (yield from shell("touch ~/made")).exit_code != 0
        yield from patch("*** Add File: patched", "+text")

    any_codex.exec("Write files", lead)
    assert (any_codex.project / "made").exists()
    assert (any_codex.project / "patched").read_text() == "text\n"


def test_codex_has_only_loopback(codex):
    listed = codex.run(sys.executable, "-c", "import socket; print(socket.if_nameindex())")
    assert "'lo'" in listed.stdout
    assert all(f"'{name}'" not in listed.stdout for _, name in socket.if_nameindex() if name.startswith("e"))


@pytest.mark.parametrize("v1", [False, True], ids=["v2", "v1"])
def test_a_child_is_a_thread_of_its_own(any_codex, v1):
    def lead(thread):
        assert thread.is_v1 == v1
        child = yield from thread.spawn("Sign the file", name="signer")
        yield from thread.wait(child)
        assert (yield from shell("cat signed")).exit_code == 0

    def signer(thread):
        assert "Sign the file" in thread.message
        yield from shell("echo $CODEX_THREAD_ID > signed")

    session = any_codex.exec("Delegate", lead, signer, v1=v1)
    assert (any_codex.project / "signed").read_text().strip() == session.threads[1].id


def test_a_full_context_is_compacted(any_codex):
    def lead(thread):
        yield fill_context(script_call("text('forgettable')"))
        yield say("Done.")

    lead_thread = any_codex.exec("Work for long", lead).lead
    assert lead_thread.compactions == 1
    assert SUMMARY in lead_thread.context
    assert "forgettable" not in lead_thread.context


def test_a_failed_script_fails_the_test(codex):
    def lead(thread):
        assert (yield from shell("false")).exit_code == 0, "expected failure"

    with pytest.raises(AssertionError, match="expected failure"):
        codex.exec("Fail", lead)
