"""Which names of variables and files say that they hold a secret."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These also end compounds such as PGPASSWORD.
_SURE_ENDING = re.compile(
    r"(passw(or)?d|passphrase|passcode|secret|credential|authorization|webhook|connectionstring|connstr"
    r"|mnemonic|(seed|recovery)phrase"
    r"|(api|access|secret|private|signing|encryption|master|license|account)key"
    r"|(api|access|auth|refresh|bearer|session|bot|github|npm)token)s?$"
)
# In code these are everyday words.
_LIKELY_WORD = re.compile(
    r"\w*tokens?|(?!mon|hot|tur|don)\w*keys?|(ssh)?pass|pwd?|pat|auth|creds|dsn|cookies?|jwt|salt|pepper|kubeconfig"
)
# Whoever has such an id can use it.
_SECRET_ID = re.compile(r"(VAULT_|ROLE_)SECRET_ID$|ACCESS_KEY_ID$")
_NOT_SECRET_KEY = re.compile(r"(public|pub|publishable|cache|sort|primary|foreign|partition|idempotency|config)key")
# A name that ends so says where or how a secret is kept.
_ABOUT_A_SECRET = re.compile(
    r"(file(name)?|path|dir|folder|home|sock(et)?|name|user(name)?|email|id|arn|type|kind|mode|method|provider|backend"
    r"|helper|store|command|cmd|env|var|field|label|prefix|format|algorithm|length|size|limit|count|ttl|timeout"
    r"|expiry|enabled|host|domain|port|endpoint|region|version|issuer|audience|scope)s?|py|[jt]sx?|go|rs|rb"
)
_ADDRESS = ("url", "uri")
_ENV_FILE = re.compile(r"(?i)\.env(rc|[-_.].*)?|.*\.env|\.dev\.vars|\.flaskenv")
_TEMPLATE = re.compile(r"(?i)example|sample|template|\.dist$")
# Few commands need the rest, so they are not compiled at import.
_COPY_ENDING = r"(?i)(\.(bak|backup|old|orig|save|copy|\d+)|~){1,4}$"
_DATA = r"json|ya?ml|toml|ini|txt|xml|cfg|conf|csv|properties"
_SECRET_FILE = (
    r"\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|my\.cnf|terraformrc)|_netrc"
    r"|\.?vault[-_.]?pass(word)?(\.txt)?|local\.settings\.json|wp-config\.php|(.*\.)?env\.(json|ya?ml)"
    r"|id_(rsa|dsa|ecdsa|ed25519)[^.]*|(.*[-_.])?kubeconfig([-_][^.]*)?(\.(ya?ml|json))?"
    r"|\.?(secrets?|credentials?)(\.(?!(py|[cm]?[jt]sx?|go|rs|rb|java|cs|php|md)$).*)?"
    r"|.*\.(pem|key|asc|gpg|p8|p12|pfx|jks|keystore|keytab|kdbx|ppk|ovpn|tfvars|tfvars\.json|tfstate)"
)
# Data files, and files with no extension, that have such a word in their name. Source files stay readable.
_SECRET_DATA = (
    r"(.*[-_.])?(secrets?|credentials?|creds|passw(or)?ds?|(api)?keys?|token|auth|service[-_]?account|adminsdk)"
    rf"(([-_.].*)?\.({_DATA}))?"
)
_IN_SECRET_FOLDER = (
    rf"(^|/)(\.?(secrets?|credentials)/(.*/)?[^/.]*(\.({_DATA}))?|\.(ssh|gnupg|aws|kube)/.*|\.docker/config\.json)$"
)


def words_in(name: str) -> list[str]:
    """In lower case, without digits: apiKey2 gives api and key."""
    return [word.lower() for word in _WORD.findall(name)]


def is_secret_name(name: str) -> bool:
    """Whether a variable, key or flag of this name may hold a secret."""
    words = words_in(name)
    if _SECRET_ID.search(name):
        return True
    if not words or name in ("PWD", "OLDPWD") or _ABOUT_A_SECRET.fullmatch(words[-1]):
        return False
    if words[-1] in _ADDRESS:
        return "webhook" in words
    for position, word in enumerate(words):
        with_previous = "".join(words[max(position - 1, 0) : position + 1])
        if _SURE_ENDING.search(with_previous):
            return True
        if _LIKELY_WORD.fullmatch(word) and not _NOT_SECRET_KEY.match(with_previous):
            return True
    return False


def is_sure_name(name: str) -> bool:
    """Whether the name means a secret even in code, as `password` does and `token` does not."""
    return bool(_SURE_ENDING.search("".join(words_in(name))))


def is_env_file(name: str) -> bool:
    """A file of NAME=value lines, and not a template for one."""
    return bool(_ENV_FILE.fullmatch(name)) and not _TEMPLATE.search(name)


def is_secret_file(path: str) -> bool:
    """Such a file is never copied or shown."""
    original = re.sub(_COPY_ENDING, "", path)
    name = original.rpartition("/")[2]
    if _ENV_FILE.fullmatch(name) or re.fullmatch(_SECRET_FILE, name.lower()):
        return True
    hyphenated = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower()
    return bool(re.fullmatch(_SECRET_DATA, hyphenated) or re.search(_IN_SECRET_FOLDER, original.lower()))
