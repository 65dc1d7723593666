"""People's texts and the names of tests lose nothing that matters."""

from coding_agents.messages.lines import names_of_tests
from coding_agents.receipt.reports.prose import cell_prose


def test_a_text_keeps_its_line_breaks_in_a_table():
    assert cell_prose("Use `a|b`:\nif x:\n  # y") == "Use `a\\|b`:<br>if x:<br>&nbsp;&nbsp;\\# y"


def test_long_names_of_tests_are_cut_so_that_they_differ():
    names = [f"test_{'long_' * 30}[{case}]{'_tail' * 30}" for case in ("one", "two")]
    first, second = names_of_tests(names, 3, 80).split(", ")
    assert "[one]" in first and "[two]" in second and len(first.encode()) <= 80
