"""Measurements of one running server: its memory, its processor time and its delays."""

import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from client import Client
from speed import timed

MB = 1e6
_SAVES = 21
_IDLE_SECONDS = 10
_NEW_METHOD = {
    ".py": "\n\ndef {name}(order):\n    return order.total * {number}\n",
    ".c": "\nint {name}(struct order *order)\n{{\n\treturn order->total * {number};\n}}\n",
}


def _each_process(pid: int, measure: Any) -> float:
    total = 0.0
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += measure(process)
    return total


def _processor_seconds(process: psutil.Process) -> float:
    """From Linux's scheduler, as the usual counters tick only every 10 ms."""
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def memory(pid: int) -> float:
    """Resident megabytes of a process and its workers, less the files that they have mapped."""

    def own(process: psutil.Process) -> float:
        sizes = process.memory_info()
        return sizes.rss - sizes.shared

    return _each_process(pid, own) / MB


def pss(pid: int) -> float:
    """Proportional set size, in megabytes: a page that n processes have mapped counts 1/n."""
    return _each_process(pid, lambda process: process.memory_full_info().pss) / MB


@contextmanager
def memory_samples(pid: int) -> Iterator[list[float]]:
    samples, stop = [0.0], threading.Event()

    def sample() -> None:
        while not stop.wait(0.1):
            samples.append(memory(pid))

    threading.Thread(target=sample, daemon=True).start()
    try:
        yield samples
    finally:
        stop.set()


def idle(pid: int) -> dict[str, float]:
    def busy_seconds() -> float:
        return _each_process(pid, _processor_seconds)

    # Spare workers end after five idle seconds, and the cache is tidied after twenty.
    time.sleep(25)
    before = busy_seconds()
    time.sleep(_IDLE_SECONDS)
    busy = 100 * (busy_seconds() - before) / _IDLE_SECONDS
    return {"idle cpu %": busy, "idle PSS MB": pss(pid)}


def wait_for_none(client: Client, count: str, pause: float = 0.2) -> None:
    while client.status()[count]:
        time.sleep(pause)


def search_times(client: Client, queries: list[str], **options: str) -> list[float]:
    """In milliseconds."""
    return [1000 * timed(lambda query=query: client.search(query, **options)) for query in queries]


def p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def save_time(client: Client, file: Path, **options: str) -> float:
    """Median milliseconds from writing a new method into `file` to a search that gives it first."""
    original, times = file.read_bytes(), []
    try:
        for number in range(_SAVES):
            name = f"scale_order_total_{time.time_ns()}"
            method = _NEW_METHOD[file.suffix].format(name=name, number=number)
            started = time.perf_counter()
            file.write_bytes(original + method.encode())
            client.notify("textDocument/didSave", {"textDocument": {"uri": file.as_uri()}})
            while [hit["name"] for hit in client.search(name, limit=1, **options)] != [name]:
                if time.perf_counter() > started + 30:
                    raise SystemExit(f"{name} was never found")
            times.append(1000 * (time.perf_counter() - started))
            time.sleep(0.5)
    finally:
        file.write_bytes(original)
    return statistics.median(times)
