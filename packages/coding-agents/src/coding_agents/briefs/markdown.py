"""Markdown as a list of nodes. Labels such as `**Scope**` and `Done when:` count as structure too."""

import re
import textwrap
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from coding_agents.briefs import inline
from coding_agents.briefs.milestones.titles import PART_RANK, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.roles import Role, role_of
from control_plane_schema.documents.reply import refusal

# Limit: Levels of nesting in a brief.
MAX_NESTING = 60
# Cut: Columns of a table in a brief.
MAX_COLUMNS = 40  # Further cells join the last one: such a table is data, and each cell costs time.

_FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(?:[\w-]+ ?[:=]|#).*?\n(?:\1|\.\.\.) *(?=\n|$)", re.DOTALL)
_LIST_START = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_BOLD_LABEL = re.compile(r"\*\*[^*]{1,200}\*\*[:\uff1a]?$|\*\*[^*]{1,60}(?:\*\*[:\uff1a]|[:\uff1a]\*\*)")


def parse(lines: list[str]) -> list[Node]:
    source = textwrap.dedent("\n".join(lines).replace("\xa0", " "))
    header = _FRONT_MATTER.match(source)
    nodes = _read(source[header.end() :], header[0].count("\n")) if header else _read(source, 0)
    if len(nodes) == 1 and nodes[0].language in ("md", "markdown"):  # A plan pasted with its fence.
        return _read(nodes[0].text, nodes[0].line + 1)
    return nodes


def _read(source: str, offset: int) -> list[Node]:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table").disable(["inline", "reference"])
    parser.block.ruler.before("paragraph", "label", _label_rule, {"alt": ["paragraph", "blockquote"]})
    tokens = parser.parse(source)
    for token in tokens:
        line, end = token.map = [number + offset for number in token.map or (0, 0)]
        # In these cases the parser would drop the rest of the brief in silence.
        where = f"Line {line + 1} of the brief"
        if token.level >= MAX_NESTING - 1:
            raise refusal("brief-unreadable", f"{where} nests lists or quotes too deeply.", "Flatten them.")
        is_open_fence = token.type == "fence" and len(token.content.splitlines()) >= end - line - 1
        is_open_comment = token.type == "html_block" and token.content.count("<!--") > token.content.count("-->")
        if (is_open_fence or is_open_comment) and token is tokens[-1] and "\n## " in token.content:
            raise refusal("brief-unreadable", f"{where} opens a fence or comment that never ends.", "Close it.")
    return _nodes(iter(tokens))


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
            case _:
                nodes += _leaf(token, line, end)
    return nodes


def _leaf(token: Token, line: int, end: int) -> list[Node]:
    first = line + 1 if token.type == "fence" else line
    lines = dict(enumerate(token.content.removesuffix("\n").split("\n"), first))
    if token.type == "code_block" and _LIST_START.match(token.content) and not token.level:  # An indented list.
        return _read(textwrap.dedent(token.content), line)
    if token.type in ("fence", "code_block"):
        return [Node("code", token.content, line, end, lines, language=token.info.lower().strip().partition(" ")[0])]
    if token.type in ("inline", "label") and not inline.REFERENCE.match(token.content):
        return [Node("text" if token.type == "inline" else "label", inline.plain(token.content), line, end, lines)]
    return []


def _item(item: Node, children: list[Node]) -> list[Node]:
    if children and children[0].kind in ("text", "label", "heading"):
        first = children.pop(0)
        item.box, item.text = inline.split_box(first.text)
        item.lines = first.lines
    item.children = children
    return [item] if item.lines or children else []


def _rows(tokens: Iterator[Token], table: range) -> list[Node]:
    texts: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            texts.append([])
        elif token.type == "inline" and len(texts[-1]) < MAX_COLUMNS:
            texts[-1].append(inline.plain(token.content))
        elif token.type == "inline" and token.content:
            texts[-1][-1] += f" | {inline.plain(token.content)}"
    rows = []
    for line, cells in enumerate(texts[1:], table.start + 2):
        row = Node("row", " | ".join(filter(None, cells)), line, line + 1, {line: ""}, outer=table)
        for column, cell in zip(texts[0], cells, strict=False):
            pieces = [Node("item", each.strip(), line, line + 1, {line: each}) for each in re.split("<br ?/?>", cell)]
            row.children.append(Node("cell", column, line, line + 1, children=pieces))
        rows.append(row)
    return rows


def _label_rule(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """A rule for markdown-it, which sets `silent` to ask whether the line ends the paragraph before it."""
    text = state.src[state.bMarks[line] : state.eMarks[line]].strip()
    is_at_margin = state.sCount[line] <= (0 if state.level else 3)
    is_set_off = not silent or bool(_LIST_START.match(state.src, state.eMarks[line], state.eMarks[line] + 12))
    is_label = bool(inline.REFERENCE.match(text)) or (is_at_margin and _is_label(text, is_set_off))
    if is_label and not silent:
        end = line + 1
        runs_on = inline.split_label(text).value or split_title(text).rank < PART_RANK
        while runs_on and _continues(state, end):
            end += 1
        token = state.push("label", "", 0)
        token.content, token.map = state.getLines(line, end, 0, False).strip(), [line, end]
        state.line = end
    return is_label


def _is_label(text: str, is_set_off: bool) -> bool:
    """`is_set_off`: it starts a paragraph or a list follows. Otherwise a bare word is only a wrapped line."""
    is_milestone = split_title(text).rank < PART_RANK and not re.match(r"M-?\d+[ -]\w", text)  # Not "M5 is built".
    if _BOLD_LABEL.match(text) or (is_set_off and is_milestone):
        return True
    name, value = inline.split_label(text)
    is_short = 0 < len(name.split()) <= 4
    is_name = role_of(name) is not Role.UNKNOWN
    if text == name:
        return is_set_off and is_short and is_name and not text.endswith((".", "。"))
    if value:
        return is_short and (is_name or name.casefold() in ("in", "out"))  # Those are the halves of a scope.
    return is_name or (is_short and not name[0].islower())


def _continues(state: StateBlock, line: int) -> bool:
    if line >= state.lineMax or state.isEmpty(line):
        return False
    return not any(rule(state, line, state.lineMax, True) for rule in state.md.block.ruler.getRules("paragraph"))
