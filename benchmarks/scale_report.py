"""The targets and the plot of `scale.py`."""

import math
from collections import defaultdict
from pathlib import Path

import matplotlib.pyplot as plt

Figures = dict[str, float]

_LINES = (
    {
        "cold s": "first index",
        "semble cold s": "semble",
        "floor s": "floor",
        "warm s": "warm start",
    },
    {"peak MB": "findfn and its workers", "semble peak MB": "semble"},
)


def check_targets(results: dict[str, Figures]) -> bool:
    """`speed.py` has the targets for Django's first index, warm start and median search."""
    # A figure that an earlier version did not measure is missing, and misses its target.
    django, linux = (
        defaultdict(lambda: math.nan, results.get(name, {})) for name in ("django", "linux")
    )
    rows = []
    if django:
        shell = django["shell search s"]
        rows += [
            ("first index / semble's", django["cold s"] / django["semble cold s"], 0.5),
            ("semantic search / semble's", django["semantic ms"] / django["semble search ms"], 0.5),
            ("shell search, floors", shell / django["floor s"], 0.2),
            ("shell search / semble's", shell / django["semble shell search s"], 0.5),
            ("idle memory / semble's", _idle_memory(django) / django["semble idle PSS MB"], 0.5),
            ("save, ms", django["save ms"], 100),
            (
                "search while crawling / before the idle work",
                django["search ms, crawling"] / django["search ms, graph filling"],
                3,
            ),
            ("idle processor, %", django["idle cpu %"], 0.1),
        ]
    if linux:
        rows += [
            ("Linux: first results, s", linux["first results s"], 5),
            ("Linux: first index, floors", linux["cold s"] / linux["floor s"], 2),
            ("Linux: peak memory, MB", linux["peak MB"], 2500),
            ("Linux: idle memory, MB", _idle_memory(linux), 800),
            ("Linux: warm start, s", linux["warm s"], 5),
            ("Linux: first answer, s", linux["first answer s"], 1),
            ("Linux: shell search, s", linux["shell search s"], 1),
            ("Linux: a second process, MB", linux["second process MB"], 300),
            ("Linux: cache, MB", linux["cache MB"], 1500),
            ("Linux: units / methods", linux["units"] / linux["methods"], 2),
            ("Linux: p95 search / Django's", linux["p95 ms"] / django["p95 ms"], 1.5),
            ("Linux: save / Django's", linux["save ms"] / django["save ms"], 1.5),
            ("Linux: 1 - recall@10", 1 - linux["recall@10"], 0.05),
        ]
    for name, value, limit in rows:
        print(f"{'ok    ' if value <= limit else 'MISSED'} {name}: {value:.4g} (at most {limit})")
    return all(value <= limit for _, value, limit in rows)


def _idle_memory(figures: Figures) -> float:
    return max(figures["idle PSS MB"], figures["idle PSS MB, after a first index"])


def plot(results: dict[str, Figures], file: Path) -> None:
    rows = sorted(results.items(), key=lambda row: row[1]["units"])
    figure, panels = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
    for panel, lines, unit in zip(panels, _LINES, ("Seconds", "Peak memory, MB"), strict=True):
        for key, label in lines.items():
            points = [(each["units"], each[key]) for _, each in rows if key in each]
            if points:
                panel.loglog(*zip(*points, strict=True), marker="o", label=label)
        panel.set(xlabel="Units", ylabel=unit)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter("{x:,.0f}")
        panel.yaxis.set_minor_formatter("{x:,.0f}" if "MB" in unit else "")
        panel.grid(alpha=0.3)
        panel.legend()
        names = panel.secondary_xaxis("top")
        names.set_xticks(
            [each["units"] for _, each in rows], [name.rpartition("/")[2] for name, _ in rows]
        )
        names.tick_params(labelrotation=90, labelsize=8)
        names.minorticks_off()
    figure.savefig(file, dpi=90)
