import pytest

from control_plane_schema.documents.text import portable


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("/home/u/bin/tool /home/u/repo/src", "~/bin/tool ./src"),
        ("cc -I/home/u/inc -L/home/u/repo/lib", "cc -I$HOME/inc -L./lib"),
        ('tool --cache="/home/u/x"', 'tool --cache="$HOME/x"'),
        ("/home/user2 /srv/home/u", "/home/user2 /srv/home/u"),
    ],
)
def test_a_shared_command_names_no_folder_of_this_machine_and_still_runs(text, shared):
    assert portable(text, "/home/u/repo", "/home/u") == shared
