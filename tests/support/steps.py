"""For a worker to run: statements, each under a short time limit."""

import time

from findfn.base import worker


def run(steps):
    worker.FILE_SECONDS = 1
    for step in steps:
        with worker.time_limit():
            exec(step, {"time": time})
    return steps
