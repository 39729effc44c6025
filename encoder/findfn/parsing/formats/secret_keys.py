"""Which keys of a config file have a secret for their value."""

import re

from findfn.base.memo import memoised
from findfn.parsing.words import split_words

# Every such key has one of these in it, in some letter case.
HINT = re.compile(r"pass|pw|secret|token|key|cred|auth|salt|dsn|webhook")
_SECRET_WORDS = (
    r"\w*(?:pass(?:word|wd|phrase|code)|secret|token|credential|apikey)s?|creds|(?:require|db)pass"
    r"|(?:api|private|priv|access|secret|signing|encryption|master|license|licence|account|app|auth"
    r"|client|ssh|deploy|session|shared|subscription|hmac|jwt|aes|gpg|admin|service) ?keys?"
)
# These mean a secret only as a key's last word, and only for a plain value.
_WEAK_WORDS = r"pass|pwd?|\w*auth|authorization|salt|dsn|webhook(?: url)?|key data"
_HOLDS_SECRETS = re.compile(rf"(?:^| )(?:{_SECRET_WORDS})$")
_IS_SECRET = re.compile(rf"(?:^| )(?:(?:{_SECRET_WORDS})(?: |$)|(?:{_WEAK_WORDS})$)")
# A key that ends in one of these says something about a secret, and is none.
_ABOUT = frozenset(
    """
    url uri endpoint file filename path dir name type kind ref length size count limit ttl age
    expiry expiration lifetime timeout seconds minutes days policy enabled required header field
    label class provider encoder algorithm version description title format
    """.split()
)

# `stripe_key` is a secret, and so is any other key but these.
_PLAIN_KEYS = frozenset(
    """
    primary foreign unique natural partition sort range hash cache routing public pub parameter
    translation message label topology project hot shortcut
    """.split()
)


def is_secret(key: str) -> bool:
    words = _words(key).split()
    is_named_key = len(words) > 1 and words[-1] == "key" and words[-2] not in _PLAIN_KEYS
    return is_named_key or bool(_IS_SECRET.search(_words(key)))


def holds_secrets(key: str) -> bool:
    """Whether the values nested in it are secret too, as in `tokens` but not in `auth`."""
    return bool(_HOLDS_SECRETS.search(_words(key)))


def describes_secret(key: str) -> bool:
    return not _words(key)


@memoised
def _words(key: str) -> str:
    """The words of a key, or "" if it only describes a secret."""
    words = [word for word in split_words(key) if not word.isdigit()]
    is_about = words and words[-1] in _ABOUT and "webhook" not in words
    return "" if is_about else " ".join(words)
