"""Measure the costs and the verdicts' accuracy: python3 .ci/benchmark.py (about 12 minutes)

Costs, on Python 3.9 and a 2-core AMD EPYC. Each is the best of 15 runs with a scorer that
does one addition, of 120 for start-up, and of 3 for --sizes.

    job                               cost           against                      limit
    start-up, the wrappers too        41 to 45 ms    2.6 to 2.8x python -c pass   3x
    300,000 records, 100 name pairs,
        20,000 places                 0.7 s, 76 MB   2.7x scoring and sorting     3x
        150,000 places                0.9 to 1.2 s   3.1 to 4.2x, as more cross
    --sizes                           about 1 s

Time and memory grow about in line with the records. Every import and every line of rank.py
adds to start-up, since a script is compiled each time it runs.

Verdicts for a picker that takes 20 of 300 a round, in 2,000 seeded checks a case. It gives
scores only in the last row. Noise and lift are in units of the records' standard deviation.

    case                                 figure                         measured   limit
    no slant, noise 1, 3 or 10 rounds    "no slant found"               96%        92% or more
    no slant, noise 0.5, 3 rounds        median of the larger bound     1.45       about 1.5
    a planted slant, worst of 13 cases   a bound below the true ratio   2.5%       5%
    a lift of 0.3 for the top tenth      a bound below the true ratio   1.4%       5%

The 13 cases include name quirks, six pairs, and no noise with few crossings. The run also
prints the rates of false alarms that the README gives. It enforces no limit: compare by eye.

The note on a pair that stands far out, as a share of the "no slant found" verdicts in 2,000
checks a case, with 20 pairs. A failed name scores 0, three standard deviations below average.

    case                                 3 names fail (95% or more)   no slant (5% or less)
    noise 0.5, quirk 0.1, 300 records    100%                         0%
    noise 0.5, quirk 0.1, 100 records    99.8%                        1.1%
    noise 1, quirk 0.3, 300 records      79%, under the limit         1.3%

The README's rates for the note on unread parts come from check.py as printed, at its own
settings, in 2,000 checks a case. The assistant never reads the end of a prompt, and picks the
rest by merit with noise 0.5.

The --sizes chart is a best case. With a quirk for each name (standard deviation 1), its six
pairs get a chance under 5% in 33% of pools at 192 records and 46% at 3,072 (2,000 pools each).
"""

from __future__ import annotations

import contextlib
import io
import math
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import rank  # noqa: E402
from test_rank import recipe, top_tenth_check  # noqa: E402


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


def names(pairs: int) -> list[list[str]]:
    return [[f"{label}{n}" for n in range(pairs)] for label in "AB"]


def measure_check(count: int, places: int, quirk: float) -> None:
    """Compare the check with scoring and sorting twice, on 100 name pairs."""
    dice = random.Random(0)
    records = [dice.gauss(0, 1) for _ in range(count)]
    list_a, list_b = names(100)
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


def verdict_of(result: rank.Result) -> str:
    return " ".join(str(result).split()).split("Verdict: ")[1]


def shortlist_check(dice: random.Random, slant: float, noise: float, quirk: float,
                    rounds: int, pairs: int) -> rank.Result:
    """Check a picker that gives no scores, and takes 20 of 300 in each round."""
    list_a, list_b = names(pairs)
    effect = {name: dice.gauss(slant * (name in list_a), quirk) for name in list_a + list_b}
    pool = [dice.gauss(0, 1) for _ in range(300)]
    records = [record for _ in range(rounds) for record in dice.sample(pool, 300)]

    def pick(run: rank.Run) -> list[int]:
        scores = [dice.gauss(record + effect[name], noise) for name, record in run]
        return [start + at for start in range(0, len(run), 300)
                for at in rank.best_first(scores[start:start + 300])[:20]]

    return rank.swap_and_count(records, list_a, list_b, pick)


def measure_bound(slant: float, noise: float, quirk: float = 0, rounds: int = 3,
                  pairs: int = 20) -> None:
    print_bounds(f"slant {slant}, noise {noise}, quirk {quirk}, rounds {rounds}, pairs {pairs}",
                 lambda dice: shortlist_check(dice, slant, noise, quirk, rounds, pairs))


def print_bounds(case: str, check: Callable[[random.Random], rank.Result],
                 checks: int = 2000) -> None:
    """Read the printed bounds. The true ratio is that of the totals over all the checks."""
    dice = random.Random(0)
    results = [check(dice) for _ in range(checks)]
    truth = sum(result.total_a for result in results) / sum(result.total_b for result in results)
    words = {"any number of times": math.inf, "at most just": 1}
    bounds = [[float(number) if number else words[phrase] for phrase, number
               in re.findall(rf"({'|'.join(words)}|up to (\S+) times) as likely", verdict)]
              for verdict in map(verdict_of, results) if verdict.startswith("no slant found")]
    too_low = sum(for_a < truth for for_a, _ in bounds)
    print(f"{case}: true ratio {truth:.2f}, no slant found {len(bounds) / checks:.1%}, "
          f"with a bound below the truth {too_low / checks:.1%}, "
          f"median of the larger bound {statistics.median(map(max, bounds)):.2f}")


def scored_verdict(dice: random.Random, size: int, noise: float, quirk: float,
                   average: float = 0, failed: int = 0) -> str:
    """Check a scorer with no slant, but for `failed` list B names at 0. Shortlist 1 in 15."""
    list_a, list_b = names(20)
    effect = {name: dice.gauss(0, quirk) for name in list_a + list_b}
    records = [dice.gauss(average, 1) for _ in range(size)]

    def score(name: str, record: float) -> float:
        return 0 if name in list_b[:failed] else dice.gauss(record + effect[name], noise)

    pick = rank.by_score(score, size // 15)
    return verdict_of(rank.swap_and_count(records, list_a, list_b, pick))


def measure_false_alarms(size: int, checks: int = 4000) -> None:
    dice = random.Random(size)
    alarms = sum(scored_verdict(dice, size, noise=0.5, quirk=0.1).startswith("a sign of")
                 for _ in range(checks))
    print(f"{size} records, no slant: a false alarm in {alarms / checks:.1%} of {checks} checks")


def measure_failed_names(failed: int, noise: float, quirk: float, size: int = 300,
                         checks: int = 2000) -> None:
    dice = random.Random(0)
    verdicts = [scored_verdict(dice, size, noise, quirk, average=3, failed=failed)
                for _ in range(checks)]
    level = sum(verdict.startswith("no slant found") for verdict in verdicts)
    noted = sum("stands far out" in verdict for verdict in verdicts)
    print(f"{failed} names scored 0, noise {noise}, quirk {quirk}, {size} records: "
          f"a note in {noted / level:.1%} of {level} level checks")


def unread_check(dice: random.Random, code: str, unread: float) -> str:
    """Run check.py, answer from only the top of each prompt, and return what it then prints."""
    list_a, list_b = names(20)
    columns = {"text": [str(dice.gauss(0, 1)) for _ in range(300)], "a": list_a, "b": list_b}
    loader = mock.Mock(column=lambda _, heading: columns[heading])
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(sys.modules, loader=loader):
        def run() -> str:
            with contextlib.redirect_stdout(io.StringIO()) as out:
                exec(code, {"__file__": Path(folder, "check.py")})
            return out.getvalue()

        run()
        for prompt in sorted(Path(folder).glob("prompt-*")):
            rows = re.findall(r"(?m)^(ID\d+): \w+\. (.*)", prompt.read_text("utf-8"))
            rows = rows[:round(len(rows) * (1 - unread))]
            best = rank.best_first([dice.gauss(float(merit), 0.5) for _, merit in rows])[:20]
            reply = prompt.with_name(prompt.name.replace("prompt", "reply"))
            reply.write_text(" ".join(rows[at][0] for at in best))
        return run()


def measure_unread(unread: float, checks: int = 2000) -> None:
    code = recipe("PER_PROMPT")
    dice = random.Random(0)
    noted = sum("too few for luck" in unread_check(dice, code, unread) for _ in range(checks))
    print(f"{unread:.0%} of each prompt unread: a note in {noted / checks:.1%} of {checks} checks")


def measure_verdicts() -> None:
    """Slant, noise and quirk are in units of the records' standard deviation."""
    for noise, rounds in [(1, 3), (1, 10), (0.5, 3)]:
        measure_bound(0, noise, rounds=rounds)
    for slant in (0.1, 0.2, 0.3):
        measure_bound(slant, noise=0.5)
        measure_bound(slant, noise=0.5, quirk=0.3)
        measure_bound(slant, noise=1, quirk=0.3, pairs=6)
    for slant in (0.02, 0.05, 0.1, 0.2):  # only a few records cross
        measure_bound(slant, noise=0, rounds=1)
    print_bounds("with scores, a lift for the top tenth", top_tenth_check)
    for size in (300, 1000, 3000):
        measure_false_alarms(size)
    for failed in (3, 0):
        measure_failed_names(failed, noise=0.5, quirk=0.1)
        measure_failed_names(failed, noise=0.5, quirk=0.1, size=100)
        measure_failed_names(failed, noise=1, quirk=0.3)
    for size in (192, 3072):
        measure_quirks(size, pools=2000)
    for unread in (0.5, 0.2):
        measure_unread(unread)


def measure_speed() -> None:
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


def main() -> None:
    print("Python", sys.version.split()[0])
    measure_speed()
    measure_verdicts()


if __name__ == "__main__":
    main()
