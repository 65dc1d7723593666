"""The goal, and all that binds a worker besides the criteria and checks."""

import re
from dataclasses import dataclass

from coding_agents.briefs import checks, criteria, inline, paths, topics, words
from coding_agents.briefs.account import Account
from coding_agents.briefs.brief import Brief
from coding_agents.briefs.milestones.titles import Rank, split_title
from coding_agents.briefs.node import Node
from coding_agents.briefs.topics import Topic

_UNCLEAR = re.compile(r"\[NEEDS CLARIFICATION:? ?([^\[\]]+)\]")
_MARKDOWN_FILE = re.compile(r"(?<![\w/:.*-])[\w./-]{1,200}\.md\b")
_REQUIRING = (Topic.REQUIREMENTS, Topic.EXPECTED, Topic.TESTS)
_COPIED = (Topic.QUESTIONS, Topic.PERMISSIONS, Topic.STOP_CONDITIONS)


def _statements(section: Node) -> list[Node]:
    """Its blocks, and its unknown labels: "Never:" is part of what the items below it say."""
    found = []
    for node in section.children:
        is_group = node.kind == "label" and node.lines and not node.is_named and node.topic is section.topic
        if (is_group or not node.is_section()) and not inline.is_placeholder(node.whole()):
            found.append(node)
    return found


def take_goal(section: Node, account: Account) -> str:
    return inline.joined("", [account.take(node, "goal") for node in _statements(section)])


def read_goal(root: Node, account: Account) -> str:
    """A goal section in full; else the title with a summary's first paragraph; else the names of the requirements."""
    titles, summaries, openings, requirements = [], [], [], []
    for section in root.sections():
        if section.level <= 1 and section.topic is Topic.UNKNOWN and section.kind == "heading":
            openings += [node for node in section.blocks() if _is_paragraph(node)]
            if not words.is_named(section.text, "goal.generic_titles"):
                titles.append(section.alone(section.text))
        elif section.topic is Topic.TITLE:
            titles += _statements(section)
        elif section.topic is Topic.SUMMARY:
            summaries += [node for node in _statements(section) if any(map(str.isalpha, node.text))]  # "Story: 1.2"
        elif section.topic is Topic.GOAL and _statements(section):
            holder = section.above()[0]
            is_of_a_detail = summaries and holder.level > 1 and holder.topic is not Topic.SUMMARY
            if not is_of_a_detail and not any(map(_is_part, section.above())):
                return take_goal(section, account)
        elif section.topic is Topic.REQUIREMENTS and section.text.startswith("Requirement:"):  # As in OpenSpec.
            requirements.append(section.alone(inline.split_label(section.text).value))
    title = "".join(account.take(node, "goal") for node in titles[:1])
    first = (summaries + openings)[:1]
    if first and first[0].text.startswith("As a"):  # A story may go on in "I want" and "so that".
        first += [node for node in summaries[1:3] if re.match(r"(?i)I want|so that", node.text)]
    goal = inline.joined(title, [account.take(node, "goal") for node in first])
    return goal or inline.joined("", [account.take(node, "goal") for node in requirements])


def _is_paragraph(block: Node) -> bool:
    """Not a field such as "Created: 2026-01-16"."""
    return block.kind == "text" and not (inline.split_short_label(block.text).name or inline.is_placeholder(block.text))


def _is_part(section: Node) -> bool:
    return section.level > 1 and split_title(section.text).rank <= Rank.CODE


@dataclass
class TermsReader:
    """Fills a brief's fields from the blocks that nothing has claimed yet."""

    brief: Brief
    account: Account
    exists: paths.Exists
    has_scope: bool = False  # A milestone has given one, so the plan's is only context.

    def read(self, part: Node) -> None:
        self.has_scope = bool(self.brief.scope)
        self._read_section(part)
        for node in part.walk():  # Questions, specs and "Do not touch" may stand on any line.
            if node.kind != "code" and node.topic not in topics.SEALED:
                self.brief.questions += map(str.strip, _UNCLEAR.findall(node.text))
                self.brief.specs += _specs(node)
                barred = paths.not_to_touch(node.text, self.exists)
                # One step may bar a file that another is to write.
                self.brief.forbid += [path for path in barred if path not in self.brief.scope]

    def _read_section(self, section: Node, is_one_of_several: bool = False) -> None:
        parts = set(filter(_is_part, section.children))
        for node in section.children:
            if is_one_of_several and node.is_named and node.topic in topics.EXCLUDING:
                continue  # What one task leaves out, the next may do. So it is only context.
            is_group = node.kind == "label" and node.lines and not node.is_named
            if node.is_section() and not (is_group and node.topic in (*_REQUIRING, *_COPIED)):
                self._read_section(node, is_one_of_several or (node in parts and len(parts) > 1))
            elif not node.is_listing() and (section.kind == "cell" or self.account.uses.keys().isdisjoint(node.lines)):
                self._read_statement(node)

    def _read_statement(self, node: Node) -> None:
        brief, take = self.brief, self.account.take
        if node.topic in (Topic.SCOPE, *topics.EXCLUDING):
            self._read_paths(node)
        elif node.topic in _COPIED:
            getattr(brief, node.topic).append(take(node, node.topic.value))
        elif node.topic is Topic.COMMIT_POLICY:
            brief.commit_policy = inline.joined("", [brief.commit_policy, take(node, "commit_policy")])
        elif node.topic is Topic.DECISIONS and take(node, "decisions"):
            own, decision = criteria.entry_of(node)
            if not own and decision.endswith(("?", "\uff1f")):
                brief.questions.append(decision)
            else:
                brief.decisions.append((own, decision.removeprefix("Decision: ")))
        elif node.topic in _REQUIRING and not checks.is_only_commands(node):
            brief.requirements.append(take(node, "requirements"))

    def _read_paths(self, node: Node) -> None:
        """Paths go to the scope or are forbidden. A line that says more binds as it stands, too."""
        brief, line = self.brief, paths.listed(node.text, self.exists)
        is_group = node.kind == "item" and any(paths.listed(child.text, self.exists).paths for child in node.children)
        says_more = line.says_more or bool(node.children)
        if is_group and not line.paths:
            self._read_section(node)
        elif node.topic in topics.EXCLUDING or line.is_barred:
            if line.is_whole:
                brief.forbid += line.paths
            if says_more or not line.is_whole:
                brief.non_goals.append(self.account.take(node, "non_goals"))
            self.account.take(node, "forbid")
        else:
            brief.forbid += line.excepted
            if says_more:
                brief.requirements.append(self.account.take(node, "requirements"))
            if not self.has_scope:
                brief.scope += line.paths
                self.account.take(node, "scope")

    def finish(self) -> None:
        """Commits are allowed if a sentence of the policy or the permissions says just that, and none says no."""
        brief = self.brief
        permissions = [text for text in brief.permissions if "commit" in text.lower()]
        sentences = re.split(r"[.;。]", ";".join([brief.commit_policy, *permissions]))
        is_allowed = any(words.is_named(each, "commits.allowed") for each in sentences)
        is_denied = any("commit" in each.lower() and words.is_named(each, "commits.denied") for each in sentences)
        brief.commits = is_allowed and not is_denied
        if brief.commit_policy and not brief.commits and not words.is_named(brief.commit_policy, "commits.denied"):
            brief.notes.append('Commits stay forbidden: the policy does not say "Commits are allowed" (see --commits).')
        if any(inline.REFERENCE.match(line.strip(" -")) for line in self.account.document.lines):
            brief.specs += ["requirements.md", "design.md"]  # Kiro keeps them beside its tasks.


def _specs(node: Node) -> list[str]:
    if ".md" not in node.text or node.topic in (Topic.SCOPE, *topics.EXCLUDING):
        return []
    section_name = node.parent.text[:30] if node.parent and node.parent.level > 1 else ""
    name = inline.split_label(node.text).name or section_name
    found = []
    for path in _MARKDOWN_FILE.finditer(node.text):
        with_lead = node.text[max(0, path.start() - 20) : path.end()]
        if words.is_listed(f"{name} {with_lead}", "specs.names"):
            found.append(path[0])
    return found
