"""Markdown as a list of blocks that remember their lines. Labels and typed bullets count as structure too."""

import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from coding_agents.briefs import inline
from coding_agents.briefs.file import LINE_END
from control_plane_schema.reply import refusal

MAX_NESTING = 60

_LABEL = re.compile(
    r"(?P<bold>\*\*|__|[*_【]|)(?P<name>[^\s*_`|#>:\uff1a-][^*_`|:\uff1a】]{0,100}+)"
    r"(?:(?P<colon>[:\uff1a])(?P=bold)|(?:(?P=bold)|】)(?: ?\([^()]{0,60}\))?(?:\s?(?P<late>[:\uff1a])|$))\s*+(?P<value>.*)"
)
_BOLD_LINE = re.compile(r"\*\*[^*]{1,200}\*\*[:\uff1a]?")
_TYPED_BULLET = re.compile(
    r"^(\s*+)(?:[•◦▪●○‣・·]\s*+|[\u2013—]\s+|[(\uff08]?\d{1,3}[\uff09\u3001\uff0e]\s*+|\(\d{1,3}\)\s+|[①-⑳]\s*+"
    r"|[a-z]\)\s+|-?(?=\[[ xX]?\]\s|[☐☑☒□])|(?:-|\d{1,3}\.)(?=[^\x00-\x7f]|[A-Z][a-z]))"
)
_TIGHT_HEADING = re.compile(r"^(#{2,6}+|#(?=[^\x00-\x7f]|[A-Z]))(?=\S)")
_WIDE_SPACE = re.compile(r"^[\s#*+\d.)\[\]x-]+")
_LIST_START = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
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


def split_label(line: str) -> tuple[str, str] | None:
    """The name and value of `Name: value`, `**Name**` and the like."""
    found = _LABEL.fullmatch(line.strip())
    return (found["name"].strip(), found["value"]) if found else None


def source_lines(text: str) -> list[str]:
    return LINE_END.split(text.removeprefix("\ufeff"))


def parse(lines: list[str], is_name: Callable[[str], bool]) -> list[Block]:
    """`is_name` says whether a word or phrase names a section, and so can be a label with no bold or colon."""
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["inline", "reference"])
    parser.block.ruler.before("paragraph", "label", _label_rule(is_name), {"alt": ["paragraph", "blockquote"]})

    def read(source: str, offset: int) -> list[Block]:
        tokens = parser.parse(source)
        if any(token.level >= MAX_NESTING - 1 for token in tokens):  # The parser would drop the rest in silence.
            raise refusal("brief-unreadable", "The brief nests lists or quotes about 30 deep.", "Flatten them.")
        return _blocks(iter(tokens), offset, read)

    header, body = _front_matter(lines)
    blocks = read("\n".join(body), 0)
    if len(blocks) == 1 and blocks[0].language in ("md", "markdown"):  # A plan pasted with its fence.
        blocks = read(blocks[0].text, blocks[0].line + 1)
    elif (tidy := _tidy(body, blocks)) != body:
        blocks = read("\n".join(tidy), 0)
    return header + blocks


def _front_matter(lines: list[str]) -> tuple[list[Block], list[str]]:
    mark = lines[0].rstrip()
    if mark in ("---", "+++") and len(lines) > 1 and _FRONT_MATTER.match(lines[1]):
        for end, line in enumerate(lines[1:], 1):
            if line.rstrip() in (mark, "..."):
                titles = [found[1] for line in lines[:end] if (found := re.match(r"title\s?[:=](.*)", line))]
                header = [Block("label", "Title: " + title.strip(" \"'"), 0, 0) for title in titles[:1]]
                return header, [""] * (end + 1) + lines[end + 1 :]
    return [], lines


def _tidy(lines: list[str], blocks: list[Block]) -> list[str]:
    """Markdown's own marks for typed ones (`•`, `##Goal`, wide spaces), outside fences."""
    fences = [block for top in blocks for block in top.walk() if block.language]
    fenced = {number for block in fences for number in range(block.line, block.end)}

    def tidy(line: str) -> str:
        line = _WIDE_SPACE.sub(lambda found: found[0].replace("\xa0", " ").replace("\u3000", "  "), line)
        return _TIGHT_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", line))

    return [line if number in fenced else tidy(line) for number, line in enumerate(lines)]


def _label_rule(is_name: Callable[[str], bool]) -> Callable[[StateBlock, int, int, bool], bool]:
    def rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
        if state.sCount[line] > (0 if state.level else 3):
            return False
        text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
        name, value = split_label(text) or ("", "")
        has_colon = any(colon in text for colon in inline.COLONS)
        if name and is_name(name):
            # A bare word in the midst of a paragraph is a wrapped line, unless a list follows it.
            follows = state.src[state.eMarks[line] + 1 : state.eMarks[line] + 12]
            stands_out = text != name or not silent or bool(_LIST_START.match(follows))
            found = has_colon or (stands_out and not text.endswith((".", "。")))
        else:
            is_short = bool(name) and has_colon and not value and len(name.split()) <= 4
            found = bool(_BOLD_LINE.fullmatch(text)) or (is_short and not name[0].islower())
        if found and not silent:
            end = line + 1
            while value and _continues(state, end):
                end += 1
            token = state.push("label", "", 0)
            token.content, token.map = state.getLines(line, end, 0, False).strip(), [line, end]
            state.line = end
        return found

    return rule


def _continues(state: StateBlock, line: int) -> bool:
    if line >= state.lineMax or state.isEmpty(line):
        return False
    return not any(rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph"))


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
                blocks.append(Block("label", token.content.replace("\n", " "), line, end))
            case "inline":
                blocks.append(Block("text", inline.plain(token.content), line, end, lines=token.content.split("\n")))
            case "tr_open":
                cells = []
                while (cell := next(tokens)).type != "tr_close":
                    cells += [inline.plain(cell.content)] if cell.type == "inline" else []
                if header:
                    text, named = " | ".join(filter(None, cells)), list(zip(header, cells, strict=True))
                    blocks.append(Block("row", text, line, end, cells=named, outer_end=outer_end))
                header = header or cells
            case "code_block" if _LIST_START.match(token.content) and not offset:  # An indented list is a list.
                blocks += read(textwrap.dedent(token.content), line)
            case "fence" | "code_block":
                language = (token.info.lower().split() or ["plain" if token.markup else ""])[0]
                blocks.append(Block("code", token.content, line, end, language=language))
    return blocks
