"""Markdown as a list of nodes. A line such as `**Scope**`, `Run: …` or `AC1: …` starts a paragraph of its own."""

import re
import textwrap
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from coding_agents.briefs import inline
from coding_agents.briefs.milestones.titles import names_milestone
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic, topic_of
from control_plane_schema.documents.reply import refusal

# Limit: Levels of nesting in a brief.
MAX_NESTING = 60

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?:[\w-]+ ?[:=]|#).*?\n(?:\1|\.\.\.) *(?=\n|$)", re.DOTALL)
_LIST_START = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


def parse(lines: list[str], offset: int = 0) -> list[Node]:
    """`offset` is the number of the first line."""
    source = textwrap.dedent("\n".join(lines).replace("\xa0", " "))
    header = _FRONT_MATTER.match(source)
    if header:
        source = "\n" * header[0].count("\n") + source[header.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["inline", "reference"])
    parser.block.ruler.before("paragraph", "statement", _ends_paragraph, {"alt": ["paragraph", "blockquote"]})
    tokens = parser.parse(source)
    for token in tokens:
        line, end = token.map or (0, 0)
        token.map = [line + offset, end + offset]
        # In these cases the parser would drop the rest of the brief in silence.
        if token.level >= MAX_NESTING - 1:
            message = f"Line {line + offset + 1} of the brief nests lists or quotes too deeply."
            raise refusal("brief-unreadable", message, "Flatten them.")
        if token is tokens[-1] and "\n## " in token.content and _is_left_open(token, end - line):
            message = f"Line {line + offset + 1} of the brief opens a fence or comment that never ends."
            raise refusal("brief-unreadable", message, "Close it.")
    nodes = _nodes(iter(tokens))
    if len(nodes) == 1 and nodes[0].language in ("md", "markdown") and not offset:  # A plan pasted with its fence.
        return parse(nodes[0].text.split("\n"), nodes[0].line + 1)
    return nodes


def _is_left_open(token: Token, length: int) -> bool:
    if token.type == "fence":
        return len(token.content.splitlines()) >= length - 1
    return token.type == "html_block" and token.content.count("<!--") > token.content.count("-->")


def _nodes(tokens: Iterator[Token]) -> list[Node]:
    """The nodes up to the end of the present list item."""
    nodes: list[Node] = []
    outer = range(0)
    for token in tokens:
        line, end = token.map or (0, 0)
        match token.type:
            case "list_item_close":
                break
            case "bullet_list_open" | "ordered_list_open":
                outer = range(line, end)
            case "list_item_open":
                nodes += _item(Node("item", "", line, end, is_numbered=bool(token.info), outer=outer), _nodes(tokens))
            case "table_open":
                nodes += _rows(tokens, range(line, end))
            case "heading_open":
                typed = next(tokens).content
                box, text = inline.split_box(inline.plain(re.sub(r"<!--[^<]*?-->", "", typed)))
                nodes.append(Node("heading", text, line, end, {line: typed}, level=int(token.tag[1]), box=box))
            case "inline" | "fence" | "code_block":
                nodes += _leaf(token, line, end)
    return nodes


def _leaf(token: Token, line: int, end: int) -> list[Node]:
    typed = token.content.removesuffix("\n").split("\n")
    if token.type == "fence":
        language = token.info.lower().strip().partition(" ")[0]
        return [Node("code", token.content, line, end, dict(enumerate(typed, line + 1)), language=language)]
    if token.type == "code_block" and _LIST_START.match(token.content) and not token.level:  # An indented list.
        return parse(typed, line)
    if token.type == "code_block":
        return [Node("code", token.content, line, end, dict(enumerate(typed, line)))]
    if inline.REFERENCE.match(token.content):
        return []
    return [Node("text", inline.plain(token.content), line, end, dict(enumerate(typed, line)))]


def _item(item: Node, children: list[Node]) -> list[Node]:
    if not children:
        return []
    if children[0].kind in ("text", "heading"):
        first = children.pop(0)
        item.box, item.text = inline.split_box(first.text)
        item.lines = first.lines
    item.children = children
    return [item]


def _rows(tokens: Iterator[Token], table: range) -> list[Node]:
    texts: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            texts.append([])
        elif token.type == "inline":
            texts[-1].append(inline.plain(token.content))
    rows = []
    for line, cells in enumerate(texts[1:], table.start + 2):
        row = Node("row", " | ".join(filter(None, cells)), line, line + 1, {line: ""}, outer=table)
        for column, cell in zip(texts[0], cells, strict=False):
            pieces = [Node("item", each.strip(), line, line + 1, {line: each}) for each in re.split("<br ?/?>", cell)]
            row.children.append(Node("cell", column, line, line + 1, children=pieces))
        rows.append(row)
    return rows


def _ends_paragraph(state: StateBlock, line: int, _end: int, is_asking: bool) -> bool:
    """A rule for markdown-it, which asks whether a line ends the paragraph above it."""
    if not is_asking:
        return False
    above, text, below = _text_at(state, line - 1), _text_at(state, line), _text_at(state, line + 1)
    if is_label(text) or (is_label(above) and not inline.split_label(above).value):
        return True
    if _LIST_START.match(below) and names_milestone(text):
        return True
    return bool(inline.GIVEN.match(text) or inline.REFERENCE.match(text) or inline.OTHER_BULLET.match(text))


def _text_at(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def is_label(line: str) -> bool:
    """Whether a line is a bold title, a section's name, or starts with a short name and a colon."""
    name, value = inline.split_label(line)
    is_short = 0 < len(name.split()) <= 4
    if inline.BOLD_LABEL.match(line) or inline.split_id(inline.plain(line)).id:
        return True
    if line == name:
        return is_short and not name[0].islower() and name[-1] not in ".。" and topic_of(name) is not Topic.UNKNOWN
    if is_short and not name[0].islower():
        return True
    return (is_short or not value) and topic_of(name) is not Topic.UNKNOWN
