"""What a value looks like: generated, or a stand-in that hides nothing."""

import re

from control_plane_schema.secrets.names import words_in

# Fixed (characters): The shortest value that is masked as a secret.
SHORTEST = 6
_GENERATED_FROM = 16
# A variable, a template's slot, a path, an address, or a mask.
_REFERENCE = r"^(?:[$%<{\[(*`]|~?/[\w.-]+/[\w./-]*$|\.\.?/)|\$[{(]|\$[A-Z_]{3}|\{\w*\}|\{\{|\*\*\*|\.\.\."
_STAND_IN_WORD = (
    r"a|my|your|the|some|not|no|non|for|in|only|here|goes|me|is|it|real|new|old|valid|invalid|wrong|bad|x+|foo|bar|abc"
    r"|test(ing)?|dummy|fake|mock|example|sample|placeholder|redacted|change(me|it)?|replace|todo|unused|insecure"
    r"|dev(elopment)?|local(host)?|prod(uction)?|ci|default|none|null|undefined|true|false|required|optional|string"
    r"|boolean|varchar|unknown|incorrect|compat"
    r"|(test)?pass(word|wd)?|secrets?|tokens?|keys?|api|access|auth|value|bearer|basic|include|omit|same|origin|oauth"
    r"|admin|root|user(name)?|guest|db|postgres(ql)?|mysql|mariadb|redis|mongo(db)?|rabbitmq|minio(admin)?|django|sk"
)


def looks_generated(value: str) -> bool:
    """Long, and with digits among its letters as no name in code has them."""
    if len(value) < _GENERATED_FROM or " " in value or not re.search("[A-Za-z]", value):
        return False
    digits_before_letters = re.findall(r"\d[A-Za-z]", value)
    return len(digits_before_letters) >= 2 or bool(re.search(r"\d{6}", value))


def is_stand_in(value: str, name: str) -> bool:
    """Too short to tell from other text, a reference to the secret, or a dummy such as postgres or test-key-123."""
    if len(value) < SHORTEST or re.search(_REFERENCE, value):
        return True
    if looks_generated(value):
        return False
    words = words_in(value)
    if not words:
        return len(value) < 8 and value.isascii()
    own_words = words_in(name)
    return all(word in own_words or re.fullmatch(_STAND_IN_WORD, word) for word in words)
