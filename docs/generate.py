"""Writes all that the manual takes from the product: the reference, the JSON Schemas and the tutorial's replies."""

from pathlib import Path

from generators import commands, documents, files, gaps, limits, recognised, transcript

CHECKOUT = Path(__file__).resolve().parents[1]
NOTICE = "<!-- Generated from the product's code by docs/generate.py. Edit the code, not this page. -->"
PAGES = {
    "commands": commands.page,
    "gaps": gaps.page,
    "limits": limits.page,
    "project-file": files.project_page,
    "plan-file": files.plan_page,
    "documents": documents.page,
    "brief-words": recognised.brief_page,
    "languages": recognised.tools_page,
}


def reference() -> dict[str, str]:
    """The text of each generated file, by its path in the checkout."""
    texts = {}
    for name, page in PAGES.items():
        title, *blocks = page()
        texts[f"docs/reference/{name}.md"] = "\n\n".join([title, NOTICE, *blocks]) + "\n"
    for name, schema in documents.schemas().items():
        texts[f"docs/schemas/{name}.json"] = schema + "\n"
    return texts


def with_real_replies() -> dict[str, str]:
    """The tutorial as it really goes, and the README with the replies that it quotes from there."""
    tutorial = transcript.played((CHECKOUT / "docs/tutorial.md").read_text("utf-8"), CHECKOUT)
    readme = transcript.quoting((CHECKOUT / "README.md").read_text("utf-8"), tutorial)
    return {"docs/tutorial.md": tutorial, "README.md": readme}


if __name__ == "__main__":
    for path, text in (reference() | with_real_replies()).items():
        (CHECKOUT / path).write_text(text, encoding="utf-8")
