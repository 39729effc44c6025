"""Kill findfn's processes and damage its cache at random, then check the results."""

import json
import os
import random
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from client import Client
from support.files import FINDFN, eventually, function, run_findfn, write

QUERY = "handle the value"


def children(pid):
    with suppress(OSError):
        return [
            int(child)
            for f in Path(f"/proc/{pid}/task").glob("*/children")
            for child in f.read_text().split()
        ]
    return []


def is_running(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


class Stress:
    """Two servers and the CLI on one root."""

    def __init__(self, root, cache, seed):
        self.root, self.cache, self.chance = root, cache, random.Random(seed)
        self.names = {}
        self.change_files()
        self.editors = [Client(root, cache), Client(root, cache)]

    def close(self):
        for editor in self.editors:
            editor.__exit__()

    def change_files(self):
        for file in self.chance.sample(range(60), 40):
            self.names[file] = f"step_{self.chance.randrange(10_000)}"
            write(self.root, {f"m{file}.py": function(self.names[file])})

    def kill_something(self):
        self.change_files()
        command = subprocess.Popen([FINDFN, "index"], cwd=self.root, stdout=subprocess.DEVNULL)
        time.sleep(self.chance.choice([0.15, 1.2]) * self.chance.random())
        mains = [*(editor.process for editor in self.editors), command]
        workers = [pid for process in mains for pid in children(process.pid)]
        victim = self.chance.choice([process.pid for process in mains] + workers[:2])
        orphans = children(victim)
        with suppress(ProcessLookupError):
            os.kill(victim, signal.SIGKILL)
        eventually(lambda: list(filter(is_running, orphans)), [])
        assert command.wait(120) == 0 or victim == command.pid
        for index, editor in enumerate(self.editors):
            if editor.process.pid == victim:
                editor.process.wait()
                self.editors[index] = Client(self.root, self.cache)
        self.check()

    def damage_the_cache(self):
        files = sorted(file for file in self.cache.rglob("*") if file.is_file())
        with suppress(FileNotFoundError), self.chance.choice(files).open("r+b") as file:
            size = max(1, file.seek(0, os.SEEK_END))
            kind = self.chance.choice(["truncate", "zero", "scramble", "header"])
            if kind == "truncate":
                file.truncate(self.chance.randrange(size))
            elif kind == "zero":
                file.seek(start := self.chance.choice([0, self.chance.randrange(size)]))
                file.write(bytes(size - start))
            else:
                for _ in range(self.chance.choice([1, 20, 500])):
                    file.seek(self.chance.randrange(size if kind == "scramble" else min(size, 120)))
                    file.write(self.chance.randbytes(1))
        # One editor meets the damage at its start, and the other while it runs.
        self.editors[0].__exit__()
        self.editors[0] = Client(self.root, self.cache)
        self.editors.reverse()
        self.check()
        self.change_files()
        self.check()

    def check(self):
        expected = sorted((f"m{file}.py", name) for file, name in self.names.items())

        def listed(hits):
            return sorted((hit["uri"].rpartition("/")[2], hit["name"]) for hit in hits)

        result = run_findfn(self.root, "search", QUERY, "-n", 200, "--json")
        assert result.returncode == 0, result.stderr
        assert listed(json.loads(result.stdout)) == expected
        for editor in self.editors:
            eventually(lambda e=editor: listed(e.search(QUERY, limit=200)), expected)
            eventually(lambda e=editor: e.status()["graphPending"], 0)
            assert editor.wait_until_ready()["skipped"] == {}
