"""Read a shell line or script as the simple commands that it runs. Nothing is executed or expanded."""

import re
from dataclasses import dataclass, field, replace
from posixpath import basename

MAX_NESTING = 8
SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ksh"})

_TOKEN = re.compile(
    r"""(?P<space>[^\S\n]+|\\\r?\n)
      | (?P<substitution>[$<>]\()
      | (?P<redirection>&>>?|\d*(?:<<<|<<-?|>>|>&|<&|>\||[<>]))
      | (?P<operator>&&|\|\||\|&|[;|&\n()])
      | '(?P<single>[^']*)'?
      | "(?P<double>(?:[^"\\]|\\.)*+)"?
      | `(?P<backticks>[^`]*)`?
      | \\(?P<escaped>.?)
      | (?P<plain>\$\{[^}\n]*\}|[^\s;|&()<>'"`\\$]+|\$)""",
    re.VERBOSE | re.DOTALL,
)
_EXPANDED_IN_QUOTES = re.compile(r"\\.|\$\(|`([^`]*)`")
_ASSIGNMENT = re.compile(r"\w+\+?=")
_KEYWORDS = frozenset({"{", "}", "!", "then", "else", "do", "done", "fi", "esac"})
_CONDITIONS = frozenset({"if", "elif", "while", "until"})

# Programs that run the rest of their line, each with its options that take a value.
_WRAPPERS = {
    name: frozenset(options.split())
    for names, options in {
        "command,exec,nohup,setsid,time,cross-env,chronic,corepack,unbuffer,busybox": "",
        "env": "-u --unset -C --chdir",
        "sudo,doas": "-u --user -g --group -D",
        "timeout,gtimeout": "-k --kill-after -s --signal",
        "nice,ionice,stdbuf,watch": "-n -c -o -e -i",
        "xargs,parallel": "-n -I -P -L -d -a -j",
        "xvfb-run": "-s -n --server-args",
        "dotenv": "-e -f",
        "c8,nyc": "-r --reporter -x --exclude --include --lines --branches --functions --statements",
        "npx,bunx,pnpx,npm exec,npm x,pnpm exec,pnpm dlx,yarn exec,yarn dlx,bun x": "-p --package",
        "uvx,uv run,pipx run": "--with --from --spec -p --python --extra --group --project --directory --package",
        "poetry run,pipenv run,pdm run,hatch run,rye run,pixi run,bundle exec,mise exec": "-e",
        "conda run,micromamba run": "-n --name -p --prefix",
        "coverage run": "--source --rcfile --include --omit",
    }.items()
    for name in names.split(",")
}


@dataclass(frozen=True)
class Step:
    """One simple command, without its redirections, and the operators on either side of it."""

    words: tuple[str, ...]
    before: str = ""
    after: str = ""
    substituted: bool = False


@dataclass
class _Scanner:
    text: str
    position: int = 0
    steps: list[Step] = field(default_factory=list)
    substitutions: list[str] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    word: list[str] = field(default_factory=list)
    before: str = ""
    redirection: str = ""
    heredocs: list[str] = field(default_factory=list)

    def scan(self) -> None:
        while token := _TOKEN.match(self.text, self.position):
            self.position = token.end()
            self._take(token.lastgroup or "", token[token.lastgroup or 0])
        self._end_step("")

    def _take(self, kind: str, value: str) -> None:
        if kind == "space":
            self._end_word()
        elif kind == "operator":
            self._end_step(value)
        elif kind == "redirection":
            self._end_word()
            self.redirection = value
        elif kind == "plain" and value.startswith("#") and not self.word:
            self.position = self._line_end()
        elif kind == "substitution":
            end = _closing_parenthesis(self.text, self.position)
            self._substitute(self.text[self.position : end])
            self.position = end + 1
        elif kind == "backticks":
            self._substitute(value)
        elif kind == "double":
            self.substitutions += _quoted_substitutions(value)
            self.word.append(re.sub(r'\\(["\\$`])', r"\1", value))
        else:
            self.word.append(value)

    def _substitute(self, inner: str) -> None:
        self.substitutions.append(inner)
        self.word.append(f"$({inner})")

    def _line_end(self) -> int:
        end = self.text.find("\n", self.position)
        return len(self.text) if end < 0 else end

    def _end_word(self) -> None:
        if not self.word:
            return
        if self.redirection in ("<<", "<<-"):
            self.heredocs.append("".join(self.word))
        elif not self.redirection:
            self.words.append("".join(self.word))
        self.word, self.redirection = [], ""

    def _end_step(self, operator: str) -> None:
        self._end_word()
        while operator == "\n" and self.heredocs and self.position < len(self.text):
            end = self._line_end()
            if self.text[self.position : end].strip() == self.heredocs[0]:
                self.heredocs.pop(0)
            self.position = end + 1
        operator = {"\n": ";", "|&": "|"}.get(operator, operator)
        if self.words:
            self.steps.append(Step(tuple(self.words), self.before, operator))
            self.words, self.before = [], operator
        elif self.before == ")" and self.steps:
            self.steps[-1] = replace(self.steps[-1], after=operator)
            self.before = operator


def _closing_parenthesis(text: str, start: int) -> int:
    depth = 1
    for parenthesis in re.compile(r"[()]").finditer(text, start):
        depth += 1 if parenthesis[0] == "(" else -1
        if depth == 0:
            return parenthesis.start()
    return len(text)


def _quoted_substitutions(text: str) -> list[str]:
    found, position = [], 0
    while match := _EXPANDED_IN_QUOTES.search(text, position):
        position = match.end()
        if match[0] == "$(":
            position = _closing_parenthesis(text, position)
            found.append(text[match.end() : position])
        elif match[1]:
            found.append(match[1])
    return found


def parse(text: str, nesting: int = 0) -> list[Step]:
    """The commands of `text` in order, looking into `bash -c` and `eval`; substituted ones come first."""
    if nesting > MAX_NESTING:
        return []
    scanner = _Scanner(text)
    scanner.scan()
    steps = [replace(step, substituted=True) for inner in scanner.substitutions for step in parse(inner, nesting + 1)]
    for step in scanner.steps:
        if inner_steps := parse(_inline_script(unwrap(step.words)), nesting + 1) if step.words else []:
            inner_steps[0] = replace(inner_steps[0], before=step.before)
            inner_steps[-1] = replace(inner_steps[-1], after=step.after)
        steps += inner_steps or [step]
    return steps


def _inline_script(words: tuple[str, ...]) -> str:
    if words[:1] == ("eval",):
        return " ".join(words[1:])
    if words and basename(words[0]) in SHELLS:
        for index, word in enumerate(words[1:-1], 1):
            if re.fullmatch(r"-[a-z]*c[a-z]*", word):
                return words[index + 1]
    return ""


def is_condition(step: Step) -> bool:
    return step.words[0] in _CONDITIONS


def unwrap(words: tuple[str, ...]) -> tuple[str, ...]:
    """The command that really runs: without keywords, variables and wrappers such as `env` or `python -m`."""
    index = 0
    while index < len(words):
        name = basename(words[index])
        pair = " ".join((name, *words[index + 1 : index + 2]))
        if name in _KEYWORDS or name in _CONDITIONS or _ASSIGNMENT.match(words[index]):
            index += 1
        elif pair in ("command -v", "command -V"):
            break
        elif wrapper := next((known for known in (pair, name) if known in _WRAPPERS), None):
            index = _after_options(words, index + len(wrapper.split()), _WRAPPERS[wrapper])
            index += wrapper.endswith("timeout")
        elif is_python(name) and words[(end := _after_options(words, index + 1, frozenset({"-W", "-X"}))) - 1] == "-m":
            index = end
        else:
            break
    return words[index:]


def is_python(program: str) -> bool:
    return bool(re.fullmatch(r"(?:python|pypy)[\d.]*|py|\$[{(]?PY(?:THON)?\w*[})]?", program))


def _after_options(words: tuple[str, ...], index: int, with_value: frozenset[str]) -> int:
    while index < len(words) and words[index].startswith("-"):
        index += 2 if words[index] in with_value else 1
    return min(index, len(words))
