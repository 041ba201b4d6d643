"""Measure the figures in the README: python3 .ci/benchmark.py"""

from __future__ import annotations

import random
import subprocess
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import rank  # noqa: E402


def fastest(jobs: list[Callable[[], object]], repeats: int) -> list[float]:
    """Time the jobs in turn, so that a busy moment slows them all alike."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for at, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            best[at] = min(best[at], time.perf_counter() - start)
    return best


def python(*arguments: str) -> Callable[[], object]:
    return partial(subprocess.run, [sys.executable, *arguments], cwd=ROOT,
                   stdout=subprocess.DEVNULL, check=True)


def measure_check(count: int, places: int, quirk: float) -> None:
    """Compare the check with scoring and sorting twice, on 100 name pairs."""
    dice = random.Random(0)
    records = [dice.gauss(0, 1) for _ in range(count)]
    list_a, list_b = ([f"{label}{n}" for n in range(100)] for label in "AB")
    effect = {name: dice.gauss(0, quirk) for name in list_a + list_b}
    runs = rank.deal(records, list_a, list_b)

    def score(name: str, record: float) -> float:
        return record + effect[name]

    def score_and_sort() -> None:
        for run in runs:
            scores = [score(name, record) for name, record in run]
            sorted(range(count), key=scores.__getitem__, reverse=True)

    def check() -> rank.Result:
        return rank.swap_and_count(records, list_a, list_b, rank.by_score(score, places))

    plain, checked = fastest([score_and_sort, check], 15)
    tracemalloc.start()
    crossed = len(check().crossed)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{count:7} records, {places:6} places, quirk {quirk}: {checked:.2f} s, "
          f"{checked / plain:.1f}x, {peak / 1e6:.0f} MB, {crossed} crossed")


def measure_quirks(size: int, pools: int) -> None:
    """Draw pools as --sizes does, but give each name a quirk of its own."""
    dice = random.Random(size)
    lesson_score = rank.slanted(rank.BONUS)
    ranges = [range(min(field), max(field) + 1) for field in zip(*rank.RECORDS)]
    quirk: dict[str, float] = {}
    pick = rank.by_score(lambda name, record: lesson_score(name, record) + quirk[name], size // 2)
    found = 0
    for _ in range(pools):
        quirk.update({name: dice.gauss(0, 1) for name in rank.LIST_A + rank.LIST_B})
        pool = zip(*[dice.choices(values, k=size) for values in ranges])
        found += rank.swap_and_count(pool, rank.LIST_A, rank.LIST_B, pick).chance < rank.RARE
    print(f"{size} records, a quirk for each name: found in {found / pools:.0%} of {pools} pools")


def main() -> None:
    print("Python", sys.version.split()[0])
    scripts = ["rank.py", "totals.py", "both_runs.py"]
    bare, *starts = fastest([python("-c", "pass"), *map(python, scripts)], 120)
    for script, start in zip(scripts, starts):
        print(f"{script}: {1000 * start:.0f} ms, {start / bare:.1f}x python -c pass")
    for bonus in ("2", "2.5"):
        [seconds] = fastest([python("rank.py", "--sizes", "--bonus", bonus)], 3)
        print(f"--sizes --bonus {bonus}: {seconds:.1f} s")
    for count in (30_000, 300_000, 600_000):
        measure_check(count, count // 15, quirk=0.1)
    measure_check(300_000, 150_000, quirk=0.1)
    measure_check(300_000, 150_000, quirk=1.0)  # the name weighs as much as the record
    for size in (192, 3072):
        measure_quirks(size, pools=2000)


if __name__ == "__main__":
    main()
