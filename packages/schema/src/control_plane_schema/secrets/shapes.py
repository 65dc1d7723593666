"""Finds the secrets that a text gives away by their form or their place. Every search is linear in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from control_plane_schema.secrets.names import is_secret_name, is_sure_name, words_in
from control_plane_schema.secrets.values import is_stand_in, looks_generated

LONGEST_KEY = 16_000
KEY_START, KEY_END = "-----BEGIN ", "-----END "
_TOKEN_AS_USER_FROM = 16
_LONG_VALUE = 200

# The patterns are compiled when first needed: most texts pass none of the quick tests before them.
_TOKENS = {
    "gh": r"gh[pousr]_[A-Za-z0-9]{20,}",
    "github_pat_": r"github_pat_\w{20,}",
    "glpat-": r"glpat-[\w-]{20,}",
    "sk-": r"sk-[\w-]{20,}",
    "k_live_": r"[sr]k_live_\w{16,}",
    "k_test_": r"[sr]k_test_\w{16,}",
    "whsec_": r"whsec_\w{20,}",
    "xox": r"xox[abeprs]-[\w-]{16,}",
    "xapp-": r"xapp-\d-[\w-]{16,}",
    "AKIA": r"AKIA[A-Z0-9]{16}",
    "ASIA": r"ASIA[A-Z0-9]{16}",
    "AIza": r"AIza[\w-]{30,}",
    "ya29.": r"ya29\.[\w-]{20,}",
    "npm_": r"npm_[A-Za-z0-9]{30,}",
    "pypi-AgE": r"pypi-AgE[\w-]{30,}",
    "hf_": r"hf_[A-Za-z0-9]{30,}",
    "dckr_pat_": r"dckr_pat_[\w-]{20,}",
    "SG.": r"SG\.[\w-]{16,64}\.[\w-]{16,}",
    "AGE-SECRET-KEY-": r"AGE-SECRET-KEY-\w{20,}",
    "eyJ": r"eyJ[\w-]{10,2000}+\.[\w-]{10,}+\.[\w-]*",
    "hooks.slack.com": r"hooks\.slack\.com/\w+/([\w/]{20,})",
    "/api/webhooks/": r"api/webhooks/\d+/([\w-]{20,})",
}
_HINTS = (
    "pass",
    "pwd",
    "secret",
    "token",
    "key",
    "cred",
    "auth",
    "cookie",
    "dsn",
    "webhook",
    "conn",
    "_pat",
    "jwt",
    "_pw",
)
_SETTING = (
    r"""(?<![\w.-])(?P<name>[\w.-]++)\\?["']?\]?(?P<sign>(?:: ?\w+)? *(?::=|=>|=(?!=)) *|:(?!:) *| )"""
    r"""(?=(?:[bru]?\\?(?P<quote>["'`]))?(?P<scheme>(?i:bearer|basic|token) )?"""
    r"""(?P<value>(?(quote)(?:(?!\\?(?P=quote))[^\n]){1,4000}+|[^\s"'`,;&=<>()\[\]{}\\|]++=*+(?![(\[]))))"""
)
# Such as db_password, but not show_password.
_PASSWORD_NAME = r"(?!(?:\w+_)?(?:show|has|is|use|requires?|hashed|label|reset|forgot)_)\w*pass(?:w(?:or)?d|phrase)"
# A generated password may hold a slash. What begins like a port does not count then.
_IN_ADDRESS = r"://([^\s/:@\"'<>]*+)(?::([^\s/\"'<>]*|(?!\d*/|\W)[^\s\"'<>@:]{1,100}))?@"
_LOGIN_FLAG = r"(?:curl|wget) [^\n]{0,500}?(?<= )(?:-u ?|--user[ =])[\"']?([^\s:\"']+):([^\s\"']+)"
# Places that hold a secret if the value looks generated, each by a word that shows it.
_PLACES = {
    "Bearer ": r"Bearer ([\w.~+/-]+=*)",
    "sig=": r"[?&;]sig=([\w%+/=-]+)",
    "ignature=": r"[?&;][\w-]{0,20}[sS]ignature=([\w%+/=-]+)",
    "ookie: ": r"(?i)[ ;][\w.-]{0,40}?(?:session|sessid|sid)[\w.-]{0,20}=([\w%+/.:=-]+)",
}
# Places that hold nothing but a password.
_PASSWORD_PLACES = {
    "</": r"(?i)<[\w:-]{0,40}(?:password|passphrase|secret|apikey)>([^<\s]+)</",
    " -p": r"\b(?:mysql\w*|mariadb[\w-]*) [^\n|;&]{0,300}?(?<= )-p[\"']?([^\s\"']+)",
    "login ": r"\bmachine \S+\s+login \S+\s+password (\S+)",
}
_KEY_BLOCK = rf"{KEY_START}[A-Z ]{{0,20}}PRIVATE KEY[A-Z ]*-*(?:[^-]|-(?!----)){{0,{LONGEST_KEY}}}+(?:-?{KEY_END})?"
_KEY_LINE = rf"(?<!\\)[A-Za-z0-9/](?:[A-Za-z0-9+/=]{{39,}}|[A-Za-z0-9+/=]*+(?=(?:\\n|\s)+[+-]?{KEY_END}))"


class Found(NamedTuple):
    """Where a secret stands in a text, and the variable that holds it or could."""

    start: int
    end: int
    variable: str


def by_shape(text: str) -> Iterator[Found]:
    yield from _settings(text)
    yield from in_addresses(text)
    yield from _logins(text)
    yield from _tokens(text)
    yield from _private_keys(text)


def in_addresses(text: str) -> Iterator[Found]:
    """The password of a URL, or the token that stands as its user."""
    if "://" not in text:
        return
    for address in re.finditer(_IN_ADDRESS, text):
        user, password = address[1], address[2] or ""
        if not is_stand_in(password, user):
            yield Found(*address.span(2), "PASSWORD")
        is_alone = password in ("", "x", "x-oauth-basic") and len(user) >= _TOKEN_AS_USER_FROM
        if (is_alone or looks_generated(user)) and not is_stand_in(user, ""):
            yield Found(*address.span(1), "TOKEN")


def _settings(text: str) -> Iterator[Found]:
    """NAME=value, "name": "value", --name value and their like."""
    lowered = text.lower()
    if not any(hint in lowered for hint in _HINTS):
        return
    offset = 0
    for line, lowered_line in zip(text.split("\n"), lowered.split("\n"), strict=True):
        if _may_hold_setting(lowered_line):
            yield from _settings_in_line(line, offset)
        offset += len(line) + 1


def _settings_in_line(line: str, offset: int) -> Iterator[Found]:
    pattern = re.compile(_SETTING)
    setting = pattern.search(line)
    while setting:
        if _sets_a_secret(setting):
            start = offset + setting.start("value")
            yield Found(start, start + len(_value_of(setting)), _variable_for(setting["name"]))
        # A value may be a setting itself, as in env=TOKEN=x. A long one is passed over, or it would be read many times.
        is_long = not setting["quote"] and len(setting["value"]) > _LONG_VALUE
        setting = pattern.search(line, setting.end("value") if is_long else setting.end())


def _may_hold_setting(lowered_line: str) -> bool:
    return bool(re.search(rf"(?:{'|'.join(_HINTS)})[\w.-]{{0,60}}+[\"'\]\\ ]*+[=:]|--\w", lowered_line))


def _sets_a_secret(setting: re.Match[str]) -> bool:
    name, sign, value = setting["name"], setting["sign"], _value_of(setting)
    is_flag = name.startswith("--")
    if (sign == " " and not is_flag) or not is_secret_name(name) or is_stand_in(value, name):
        return False
    if name == "PASS" and sign.startswith(":"):  # A test runner's verdict, before the test's name.
        return False
    if value.startswith("-") or ("://" in value and "webhook" not in name.lower()):
        return False
    if not setting["quote"] and _is_code(value):
        return False
    if looks_generated(value):
        return True
    is_variable = name.isupper() and sign == "="
    if not is_sure_name(name):
        return is_variable and _is_mixed(value)
    if " " in value:
        return is_variable
    if is_variable or setting["quote"]:
        return not _is_file_or_constant(value)
    return _is_mixed(value) or (is_flag and sign == "=") or _is_password_in_words(setting)


def _is_password_in_words(setting: re.Match[str]) -> bool:
    """As a file of settings or a connection string has it, and not as code passes on a variable or names a type."""
    value, sign = _value_of(setting), setting["sign"]
    before, after = setting.string[: setting.start()], setting.string[setting.end("value") :]
    if not re.fullmatch(_PASSWORD_NAME, "_".join(words_in(setting["name"]))) or _is_file_or_constant(value):
        return False
    starts_line = not before.strip(" \t+-")
    if sign == "=":
        is_in_code = before.endswith(("(", ", ")) or (starts_line and before.endswith((" ", "\t")))
        return after[:1] in ("", " ", "\r", ";", "&") and not is_in_code
    is_whole_line = starts_line and not after.partition(" #")[0].strip()
    is_name_in_code = value.isidentifier() and (sign.strip() != ":" or not value[1:].islower())
    return is_whole_line and not is_name_in_code


def _value_of(setting: re.Match[str]) -> str:
    """Without the full stop of a sentence that it ends."""
    return setting["value"] if setting["quote"] else setting["value"].rstrip(".:")


def _is_code(value: str) -> bool:
    """An attribute, or a name such as Ed25519PrivateKey."""
    if looks_generated(value):
        return False
    is_name = value.isidentifier() and is_secret_name("".join(words_in(value)[-1:]))
    return is_name or bool(re.fullmatch(r"[A-Za-z_]\w*(\??\.[A-Za-z_]\w*)+!?", value))


def _is_mixed(value: str) -> bool:
    return bool(re.search(r"\d", value) and re.search("[A-Za-z]", value)) and not _is_file_or_constant(value)


def _is_file_or_constant(value: str) -> bool:
    return bool(re.fullmatch(r"[\w./-]+\.[a-z]{2,4}|[A-Z]+(_[A-Z]+)+", value))


def _variable_for(name: str) -> str:
    return name if re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) else "_".join(words_in(name)).upper()


def _logins(text: str) -> Iterator[Found]:
    for place in _matches(_PLACES, text):
        if looks_generated(place[1]):
            yield Found(*place.span(1), "TOKEN")
    for place in _matches(_PASSWORD_PLACES, text):
        if not is_stand_in(place[1], ""):
            yield Found(*place.span(1), "PASSWORD")
    if " -u" in text or " --user" in text:
        for login in re.finditer(_LOGIN_FLAG, text):
            if not is_stand_in(login[2], login[1]):
                yield Found(*login.span(2), "PASSWORD")


def _tokens(text: str) -> Iterator[Found]:
    for token in _matches(_TOKENS, text):
        before = text[max(token.start() - 2, 0) : token.start()]
        is_inside_word = before[-1:].isalnum() and before != "\\n"
        is_words = re.fullmatch(r"[a-z]+([-_][a-z]{1,15}\d?)+", token[0])  # As in sk-learn-compatible-estimator.
        if not is_inside_word and not is_words:
            yield Found(*token.span(token.lastindex or 0), "TOKEN")


def _matches(patterns: dict[str, str], text: str) -> Iterator[re.Match[str]]:
    """Each pattern is tried only on a text that holds its key."""
    for hint, pattern in patterns.items():
        if hint in text:
            yield from re.finditer(pattern, text)


def _private_keys(text: str) -> Iterator[Found]:
    """Line by line, so that a diff keeps its shape."""
    if KEY_START not in text:
        return
    for block in re.finditer(_KEY_BLOCK, text):
        for line in re.compile(_KEY_LINE).finditer(text, *block.span()):
            yield Found(*line.span(), "PRIVATE_KEY")
