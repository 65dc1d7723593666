"""What people see of each plugin in Codex."""

from pathlib import Path

import pytest

from support.plugins import PLUGINS
from support.wheels import CHECKOUT


@pytest.mark.parametrize("plugin", PLUGINS)
def test_the_listing_is_filled_in_and_its_prompts_load_the_skill(codex, plugin):
    codex.install(plugin)
    with codex.app_server() as server:
        marketplace = str(CHECKOUT / ".agents/plugins/marketplace.json")
        listed = server.call("plugin/read", marketplacePath=marketplace, pluginName=plugin)["plugin"]
    shown = listed["summary"]["interface"]
    assert all(shown[field] for field in ("shortDescription", "longDescription", "category", "brandColor"))
    assert listed["summary"]["keywords"]
    assert Path(shown["logo"]).is_file() and Path(shown["composerIcon"]).is_file()

    with codex.app_server() as server:
        (installed,) = server.call("skills/list")["data"]
    (skill,) = [each for each in installed["skills"] if each["name"] == f"{plugin}:{plugin}"]
    assert skill["interface"]["displayName"] == shown["displayName"]
    assert skill["interface"]["defaultPrompt"] in shown["defaultPrompt"]
    for prompt in shown["defaultPrompt"]:
        assert Path(skill["path"]).read_text() in codex.exec(prompt).lead.context
