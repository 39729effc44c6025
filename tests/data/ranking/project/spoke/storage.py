import json
import os
import sqlite3
from collections import OrderedDict


class LruCache:
    """Keeps the entries that were used last."""

    def __init__(self, capacity):
        self.capacity, self.entries = capacity, OrderedDict()

    def get(self, key):
        self.entries.move_to_end(key)
        return self.entries[key]

    def put(self, key, value):
        self.entries[key] = value
        self.evict()

    def evict(self):
        while len(self.entries) > self.capacity:
            self.entries.popitem(last=False)


def connect(path="spoke.db"):
    return sqlite3.connect(path, timeout=10)


def migrate(database, steps):
    (version,) = database.execute("pragma user_version").fetchone()
    for number, step in enumerate(steps[version:], version + 1):
        database.executescript(f"{step}; pragma user_version = {number}")


def write_atomically(path, data):
    with open(f"{path}.draft", "wb") as file:
        file.write(data)
        os.fsync(file.fileno())
    os.replace(f"{path}.draft", path)


def read_json(path):
    with open(path) as file:
        return json.load(file)


def write_json(path, value):
    write_atomically(path, json.dumps(value).encode())


def in_batches(rows, size):
    return [rows[start : start + size] for start in range(0, len(rows), size)]
