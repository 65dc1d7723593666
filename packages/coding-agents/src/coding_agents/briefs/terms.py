"""All that binds a worker besides the goal, the criteria and the checks."""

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


@dataclass
class TermsReader:
    """Fills a brief's fields from the blocks that nothing has claimed yet."""

    brief: Brief
    account: Account
    exists: paths.Exists
    takes_scope: bool = False

    def read(self, work: Node, plan: Node) -> None:
        """`plan` is what stands around the work, if that is a milestone."""
        for part in work, plan:
            files = [node for node in part.walk() if node.topic is Topic.SCOPE]
            # The files of only a part of the work are no scope. But superpowers lists them all, task by task.
            is_whole = any(map(Node.lists_own_files, part.sections())) or self.account.is_for_all(files)
            self.takes_scope = is_whole and not self.brief.scope
            self._read_section(part)
        for node in *work.walk(), *plan.walk():  # Questions, specs and "Do not touch" may stand on any line.
            if node.kind != "code" and node.topic not in topics.SEALED:
                self.brief.questions += map(str.strip, _UNCLEAR.findall(node.text))
                self.brief.specs += _specs(node)
                barred = paths.not_to_touch(node.text, self.exists)
                # One step may bar a file that another is to write.
                self.brief.forbid += [path for path in barred if path not in self.brief.scope]
        if any(inline.REFERENCE.match(line.strip(" -")) for line in self.account.document.lines):
            self.brief.specs += ["requirements.md", "design.md"]  # Kiro keeps them beside its tasks.
        _read_commit_policy(self.brief)

    def _read_section(self, section: Node, is_one_of_several: bool = False) -> None:
        parts = {node for node in section.children if node.level > 1 and split_title(node.text).rank <= Rank.CODE}
        for node in section.children:
            if is_one_of_several and node.is_named and node.topic in topics.EXCLUDING:
                continue  # What one task leaves out, the next may do. So it is only context.
            if node.is_section() and not (node.is_group() and node.topic in (*_REQUIRING, *_COPIED)):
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
        brief, take, line = self.brief, self.account.take, paths.listed(node.text, self.exists)
        says_more = line.says_more or bool(node.children)
        has_paths_below = any(paths.listed(child.text, self.exists).paths for child in node.children)
        if node.kind == "item" and has_paths_below and not line.paths:
            self._read_section(node)
        elif node.topic in topics.EXCLUDING or line.is_barred:
            brief.forbid += line.paths if line.is_whole else []
            if says_more or not line.is_whole:
                brief.non_goals.append(take(node, "non_goals"))
            take(node, "forbid")
        else:
            brief.forbid += line.excepted
            if says_more:
                brief.requirements.append(take(node, "requirements"))
            if self.takes_scope:
                brief.scope += line.paths
                take(node, "scope")


def _read_commit_policy(brief: Brief) -> None:
    """Commits are allowed if a sentence of the policy or the permissions says just that, and none says no."""
    permissions = [text for text in brief.permissions if "commit" in text.lower()]
    sentences = re.split(r"[.;。]", ";".join([brief.commit_policy, *permissions]))
    is_allowed = any(words.is_named(each, "commits.allowed") for each in sentences)
    is_denied = any("commit" in each.lower() and words.is_named(each, "commits.denied") for each in sentences)
    brief.commits = is_allowed and not is_denied
    if brief.commit_policy and not brief.commits and not words.is_named(brief.commit_policy, "commits.denied"):
        brief.notes.append('Commits stay forbidden: the policy does not say "Commits are allowed" (see --commits).')


def _specs(node: Node) -> list[str]:
    """The Markdown files that it names, if it, their path or its section speaks of a spec."""
    if ".md" not in node.text or node.topic in (Topic.SCOPE, *topics.EXCLUDING):
        return []
    section = node.parent.text[:30] if node.parent and node.parent.level > 1 else ""
    lead = f"{section} {node.text[:40]}"
    return [path for path in _MARKDOWN_FILE.findall(node.text) if words.is_listed(f"{lead} {path}", "specs.names")]
