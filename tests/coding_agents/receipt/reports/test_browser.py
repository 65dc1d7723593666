"""The page in headless Chromium, inside a frame of the width under test."""

import html
import json
import re
import shutil
import subprocess

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")

PROBE = """<iframe style="width: %dpx; border: 0" srcdoc="%s" onload="
  const page = contentDocument, style = (element) => contentWindow.getComputedStyle(element);
  const all = (selector) => [...page.querySelectorAll(selector)];
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0.05);
  const behind = (each) =>
    style(each).backgroundColor.startsWith('rgba') ? behind(each.parentElement) : style(each).backgroundColor;
  const contrast = (each) => Math.exp(Math.abs(Math.log(light(style(each).color) / light(behind(each)))));
  all('details').forEach((each) => { each.open = true; });
  document.body.textContent = JSON.stringify({
    width: page.documentElement.scrollWidth,
    dark: light(behind(page.body)) < 0.2,
    contrast: Math.min(...all('body *').filter((each) => each.textContent.trim()).map(contrast)),
    foreign: all('img, script').length + contentWindow.performance.getEntriesByType('resource').length,
    unreachable: all('a, summary, pre').filter((each) => (each.focus(), page.activeElement !== each)).length,
    deadLinks: all('a').filter((each) => !page.querySelector(each.getAttribute('href'))).length,
  });
"></iframe>"""


@pytest.mark.parametrize(("width", "dark"), [(320, True), (1100, False)])
def test_the_page_fits_is_legible_and_works_by_keyboard(hostile, tmp_path, width, dark):
    page = hostile("waived").agents("report --format html --logs").ok()["text"]
    probe = tmp_path / "probe.html"
    probe.write_text('<meta charset="utf-8"><body>' + PROBE % (width, html.escape(page)))
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={tmp_path}/profile", *offline]
    scheme = f"--blink-settings=preferredColorScheme={int(not dark)}"
    command = [CHROMIUM, *options, scheme, "--dump-dom", probe.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    found = json.loads(re.search(r"<body>(\{.*\})", shown)[1])
    assert found.pop("width") <= width
    assert found.pop("contrast") >= 4.5
    assert found == {"dark": dark, "foreign": 0, "unreachable": 0, "deadLinks": 0}
