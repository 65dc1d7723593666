"""Markdown as a list of blocks that remember their lines. Labels and typed bullets count as structure too."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from coding_agents.briefs import inline
from coding_agents.briefs.labels import LIST_START, bare_label, label_rule
from coding_agents.briefs.typed import as_markdown, with_numbered_headings, with_sub_bullets
from control_plane_schema.documents.brief_digest import LINE_END
from control_plane_schema.documents.reply import refusal

MAX_NESTING = 60
MAX_COLUMNS = 40  # Further cells join the last one: such a table is data, and each cell costs time.

_FRONT_MATTER = re.compile(r"[\w-]+\s?[:=]|#")


@dataclass
class Block:
    kind: Literal["heading", "label", "text", "item", "row", "code"]
    text: str
    line: int
    end: int
    level: int = 0
    language: str = ""
    box: str | None = None
    outer_end: int = 0  # Where the list or table around it ends.
    lines: list[str] = field(default_factory=list)
    cells: list[tuple[str, str]] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    def walk(self) -> Iterator["Block"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def whole(self) -> str:
        """Its text and all that is nested in it, on one line."""
        text = f"`{inline.plain(self.text)}`" if self.kind == "code" else self.text
        return joined(text, [child.whole() for child in self.children])


def joined(head: str, parts: list[str]) -> str:
    pieces = [head]
    for part in filter(None, parts):
        ends_well = pieces[-1].endswith((*inline.COLONS, ".", ";", ",", "。")) or not pieces[-1]
        pieces += [" " if ends_well else ": " if len(pieces) == 1 else "; ", part]
    return "".join(pieces).strip()


def source_lines(text: str) -> list[str]:
    return LINE_END.split(text.removeprefix("\ufeff"))


def parse(lines: list[str], is_name: Callable[[str], bool]) -> list[Block]:
    """`is_name` says whether a word or phrase names a section, and so can be a label with no bold or colon."""
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["inline", "reference"])
    parser.block.ruler.before("paragraph", "label", label_rule(is_name), {"alt": ["paragraph", "blockquote"]})

    def read(source: str, offset: int) -> list[Block]:
        tokens = parser.parse(source)
        _refuse_swallowed_text(tokens, offset)
        return _blocks(iter(tokens), offset, read)

    header, body = _front_matter(textwrap.dedent("\n".join(lines)).split("\n"))
    blocks = read("\n".join(body), 0)
    if len(blocks) == 1 and blocks[0].language in ("md", "markdown"):  # A plan pasted with its fence.
        blocks = read(blocks[0].text, blocks[0].line + 1)
    elif (tidy := _tidy(body, blocks, is_name)) != body:
        blocks = read("\n".join(tidy), 0)
    return header + _with_missing_level(blocks)


def _with_missing_level(blocks: list[Block]) -> list[Block]:
    """With `###` but no `##`, a label right above a heading stands for that level, as do others typed like it."""
    if any(block.level == 2 for block in blocks):
        return blocks
    labels = [(block, *bare) for block in blocks if block.kind == "label" and (bare := bare_label(block.text))]
    above_headings = {block.line for block, following in pairwise(blocks) if following.level > 2}
    styles = {style for block, _, style in labels if block.line in above_headings}
    uses = Counter(name for _, name, _ in labels)
    for block, name, style in labels:
        if block.line in above_headings or (style in styles and uses[name] == 1):
            block.kind, block.text, block.level = "heading", name, 2
    return blocks


def _refuse_swallowed_text(tokens: list[Token], offset: int) -> None:
    """In these cases the parser would drop the rest of the brief in silence."""
    for token in tokens:
        start, end = token.map or (0, 0)
        where = f"Line {start + offset + 1} of the brief"
        if token.level >= MAX_NESTING - 1:
            raise refusal("brief-unreadable", f"{where} nests lists or quotes too deeply.", "Flatten them.")
        is_open_fence = token.type == "fence" and len(token.content.splitlines()) >= end - start - 1
        is_open_comment = token.type == "html_block" and token.content.count("<!--") > token.content.count("-->")
        if (is_open_fence or is_open_comment) and token is tokens[-1] and "\n## " in token.content:
            raise refusal("brief-unreadable", f"{where} opens a fence or comment that never ends.", "Close it.")


def _front_matter(lines: list[str]) -> tuple[list[Block], list[str]]:
    mark = lines[0].rstrip()
    if mark in ("---", "+++") and len(lines) > 1 and _FRONT_MATTER.match(lines[1]):
        for end, line in enumerate(lines[1:], 1):
            if line.rstrip() in (mark, "..."):
                titles = [found[1] for line in lines[:end] if (found := re.match(r"title\s?[:=](.*)", line))]
                header = [Block("label", "Title: " + title.strip(" \"'"), 0, 0) for title in titles[:1]]
                return header, [""] * (end + 1) + lines[end + 1 :]
    return [], lines


def _tidy(lines: list[str], blocks: list[Block], is_name: Callable[[str], bool]) -> list[str]:
    fences = [block for top in blocks for block in top.walk() if block.language]
    fenced = {number for block in fences for number in range(block.line, block.end)}
    if not any(block.level > 1 for block in blocks):
        lines = with_numbered_headings(lines, is_name, fenced)
    return with_sub_bullets([line if number in fenced else as_markdown(line) for number, line in enumerate(lines)])


def _blocks(tokens: Iterator[Token], offset: int, read: Callable[[str, int], list[Block]]) -> list[Block]:
    """The blocks up to the end of the present list item."""
    blocks: list[Block] = []
    header: list[str] = []
    outer_end = 0
    for token in tokens:
        line, end = (number + offset for number in token.map or (0, 0))
        match token.type:
            case "list_item_close":
                break
            case "bullet_list_open" | "ordered_list_open" | "table_open":
                outer_end, header = end, []
            case "list_item_open":
                children = _blocks(tokens, offset, read)
                own = children.pop(0).text if children and children[0].kind in ("text", "label", "heading") else ""
                box, text = inline.split_box(inline.plain(own))
                blocks.append(Block("item", text, line, end, box=box, outer_end=outer_end, children=children))
            case "heading_open":
                box, text = inline.split_box(inline.plain(next(tokens).content))
                blocks.append(Block("heading", text, line, end, level=int(token.tag[1]), box=box))
            case "label":
                blocks.append(Block("label", re.sub(r"\n\s*", " ", token.content), line, end))
            case "inline":
                blocks.append(Block("text", inline.plain(token.content), line, end, lines=token.content.split("\n")))
            case "tr_open":
                cells = []
                while (cell := next(tokens)).type != "tr_close":
                    cells += [inline.plain(cell.content)] if cell.type == "inline" else []
                if cells[MAX_COLUMNS:]:
                    cells[MAX_COLUMNS - 1 :] = [" | ".join(filter(None, cells[MAX_COLUMNS - 1 :]))]
                if header:
                    text, named = " | ".join(filter(None, cells)), list(zip(header, cells, strict=True))
                    blocks.append(Block("row", text, line, end, cells=named, outer_end=outer_end))
                header = header or cells
            case "code_block" if LIST_START.match(token.content) and not offset:  # An indented list is a list.
                blocks += read(textwrap.dedent(token.content), line)
            case "fence" | "code_block":
                language = (token.info.lower().split() or ["plain" if token.markup else ""])[0]
                blocks.append(Block("code", token.content, line, end, language=language))
    return blocks
