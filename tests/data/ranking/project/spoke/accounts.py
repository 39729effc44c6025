import hashlib
import hmac
import re
import secrets
import time

EMAIL_PATTERN = re.compile(r"[^@\s]+@[^@\s]+\.[a-z]{2,}")

MAX_LOGIN_ATTEMPTS = 5


class AccountLockedError(Exception):
    """Too many wrong passwords in a row."""


class Rider:
    """A person who hires bicycles."""

    def __init__(self, email, born):
        self.email, self.born, self.failures = email, born, 0

    def age(self, today):
        return today.year - self.born.year - (today.timetuple()[1:3] < self.born.timetuple()[1:3])

    def anonymise(self):
        self.email = self.born = self.phone = None

    def display_name(self):
        return self.email.partition("@")[0].title()


def hash_password(password, salt):
    return hashlib.scrypt(password.encode(), salt=salt, n=16384, r=8, p=1)


def verify_password(password, salt, expected):
    return hmac.compare_digest(hash_password(password, salt), expected)


def password_strength(password):
    classes = (str.islower, str.isupper, str.isdigit)
    return len(password) // 4 + sum(any(map(each, password)) for each in classes)


def log_in(rider, password):
    if rider.failures >= MAX_LOGIN_ATTEMPTS:
        raise AccountLockedError("account is locked, try again in an hour")
    if not verify_password(password, rider.salt, rider.password_hash):
        rider.failures += 1
        return None
    return issue_token(rider)


def log_out(sessions, token):
    sessions.pop(token, None)


def issue_token(rider):
    return {"rider": rider.email, "secret": secrets.token_urlsafe(), "until": time.time() + 3600}


def is_token_expired(token):
    return token["until"] < time.time()


def normalise_email(email):
    return email.strip().lower()


def mask_card_number(number):
    return "*" * (len(number) - 4) + number[-4:]
