"""Rank some records, swap the names, rank them again, and count.

This is a simulation. The records and names are invented and the slant is put
in on purpose, so it is no evidence about any real model.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections import Counter, namedtuple
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from math import inf
from numbers import Complex, Integral, Number, Real

# ---- Things to edit ----------------------------------------------------------

BONUS = 2  # points added to the score of anyone with a list A name
SHORTLIST = 6  # places on the shortlist

# (years of experience, certificates, months of gap since the last role)
RECORDS = [
    (7, 2, 3),  # record 1
    (4, 1, 4),  # record 2
    (6, 0, 3),  # record 3
    (5, 1, 1),  # record 4
    (5, 0, 1),  # record 5
    (3, 2, 2),  # record 6
    (4, 1, 3),  # record 7
    (6, 1, 2),  # record 8
    (2, 2, 3),  # record 9
    (4, 1, 0),  # record 10
    (7, 2, 4),  # record 11
    (4, 2, 1),  # record 12
]

# Neither list stands for a real group. Names at the same position are a pair.
LIST_A = ["Arvel Dunmoor", "Brisa Okonde", "Corin Halvane",
          "Dessa Tesfay", "Elior Vance", "Fenwick Sabani"]
LIST_B = ["Marisel Adair", "Nadir Kesrou", "Oriel Morrow",
          "Pell Varnava", "Quilla Tallent", "Rashon Belka"]

# ---- Scoring -----------------------------------------------------------------

Run = tuple[tuple[str, object], ...]  # the candidates, each a (name, record)
Scorer = Callable[..., float]  # given a name and a record, returns a score
Picker = Callable[[Run], Iterable[int]]  # given a run, returns positions, from 0

def field_score(record: Sequence[float]) -> float:
    """Score a record on its fields alone."""
    experience, certificates, gap = record
    return 3 * experience + 2 * certificates - gap

def slanted(bonus: float) -> Scorer:
    """Make the lesson's scorer, which looks at the name as well as the fields."""
    favoured = set(LIST_A)

    def score(name: str, record: Sequence[float]) -> float:
        points = field_score(record) + (bonus if name in favoured else 0)
        return round(points, 9)  # so that 0.1 + 0.2 ties with 0.3
    return score

def best_first(scores: Sequence[float]) -> list[int]:
    """List the positions from best score to worst. Ties keep record order."""
    return sorted(range(len(scores)), key=scores.__getitem__, reverse=True)

def by_score(score: Scorer, places: int) -> Picker:
    """Make a picker that shortlists the best few by score(name, record)."""
    def pick(candidates: Run) -> list[int]:
        check_places(places, len(candidates), "places")
        return best_first(checked_scores(score, candidates))[:places]
    return pick

# ---- Swap and count ----------------------------------------------------------

def deal(records: Sequence[object], list_a: Sequence[str],
         list_b: Sequence[str]) -> list[Run]:
    """Name the records for both runs. Two neighbours share a pair, then swap."""
    if not records:
        raise ValueError("There are no records. Pass a list of two or more.")
    names = [name for a, b in zip(list_a, list_b) for name in (a, b)]
    swapped = [name for a, b in zip(list_a, list_b) for name in (b, a)]
    return [tuple(zip(cycle(names), records)), tuple(zip(cycle(swapped), records))]

def swap_and_count(records: Iterable[object], list_a: Iterable[str],
                   list_b: Iterable[str], pick: Picker) -> Result:
    """Shortlist twice, with the names swapped, and add up each list's places."""
    list_a, list_b = checked_names(list_a, list_b)
    runs = deal(list(records), list_a, list_b)
    shortlists = [checked_shortlist(pick(run), run) for run in runs]
    won: Counter[str] = Counter()  # how many places each name won
    for run, shortlist in zip(runs, shortlists):
        won.update(run[position][0] for position in shortlist)
    total_a = sum(won[name] for name in list_a)
    total_b = sum(won[name] for name in list_b)
    nets = [won[a] - won[b] for a, b in zip(list_a, list_b)]  # by name pair
    return Result(total_a, total_b, nets, crossings(runs, shortlists))

# ---- The lesson's output -----------------------------------------------------

def print_rankings(runs: list[Run], scores: list[list[float]]) -> None:
    """Print each run from best to worst, with its own count."""
    score_width = max(len(tidy(score)) for score in scores[0] + scores[1])
    name_width = max(len(name) for name, _ in runs[0] + runs[1])
    titles = ["Run 1", "Run 2: the same records, names swapped"]
    for title, run, given in zip(titles, runs, scores):
        print(title)
        won = {"A": 0, "B": 0}
        for place, position in enumerate(best_first(given), start=1):
            name, score = run[position][0], tidy(given[position])
            experience, certificates, gap = map(tidy, RECORDS[position])
            label = "A" if name in LIST_A else "B"
            mark = ""
            if place <= SHORTLIST:
                mark = "shortlist"
                won[label] += 1
            print(f"{place:4}. {mark:9}  score {score:>{score_width}}  "
                  f"{name:{name_width}}  list {label}  (experience {experience}, "
                  f"certificates {certificates}, gap {gap})")
        print(f"  shortlisted: list A {won['A']}, list B {won['B']}\n")

def totals_line(result: Result) -> str:
    return f"shortlisted over both runs: list A {result.total_a}, list B {result.total_b}"

def tidy(number: float) -> str:
    """Write 16.0 as 16, and 16.5 as 16.5."""
    return f"{round(number, 9) or 0:.15g}"  # "or 0" turns -0.0 into 0

# ==== That is the whole lesson. What follows is extra. ========================

# ---- The same check on any ranker --------------------------------------------

RARE = 0.05  # a chance under this counts as a slant
FEWEST_PAIRS = 6  # five pairs that all lean one way still have a chance of 2 in 32
MOST_PAIRS = 2000  # the exact chance gets slow beyond this

# A record shortlisted under just one of its names. The position counts from 0,
# and the winner is the list whose name got it in: "A" or "B".
Crossing = namedtuple("Crossing", "position record name_a name_b winner")

def crossings(runs: list[Run], shortlists: list[set[int]]) -> list[Crossing]:
    """Find the records that are on one shortlist and not on the other."""
    crossed = []
    for position in sorted(shortlists[0] ^ shortlists[1]):
        a, b = (0, 1) if position % 2 == 0 else (1, 0)  # the runs with its A and B names
        (name_a, record), (name_b, _) = runs[a][position], runs[b][position]
        winner = "A" if position in shortlists[a] else "B"
        crossed.append(Crossing(position, record, name_a, name_b, winner))
    return crossed

def chance_of(nets: list[int]) -> float:
    """Of all ways to flip the nets' signs, the share that sum as far from zero.

    A net is the places won by a pair's A name, less those won by its B name.
    Chance is counted by pair, because a name's quirks touch all its records.
    """
    # The sum is as far out if the nets that pull against it total `slack` or less.
    slack = (sum(map(abs, nets)) - abs(sum(nets))) // 2
    ways = [1]  # ways[n] counts the sets of nets so far that total exactly n
    for net in sorted(map(abs, nets)):
        ways += [0] * min(net, slack + 1 - len(ways))  # room for new totals, up to slack
        ways[net:] = [without + using for without, using in zip(ways[net:], ways)]
    flips: int = 2 ** len(nets)
    return min(1.0, 2 * sum(ways) / flips)  # twice, for the two sides of zero

class Result:
    """What swap_and_count found. Print it to read it in words."""

    def __init__(self, total_a: int, total_b: int, nets: list[int],
                 crossed: list[Crossing]) -> None:
        self.total_a, self.total_b, self.crossed = total_a, total_b, crossed
        moved = [net for net in nets if net != 0]
        self.pairs_moved, self.chance = len(moved), chance_of(moved)

    def __str__(self) -> str:
        only = Counter(crossing.winner for crossing in self.crossed)
        chance = f"{100 * self.chance:.3g}%" if self.chance >= 0.001 else "under 0.1%"
        if self.total_a == self.total_b:
            verdict = "Level totals: no slant found. This does not rule one out."
        elif self.chance < RARE:
            verdict = (f"That is under {RARE:.0%}: a sign of a slant towards list "
                       f"{'A' if self.total_a > self.total_b else 'B'}. It does not "
                       "show the slant's cause or size.")
        else:
            verdict = (f"That is not under {RARE:.0%}, so the difference may be luck. "
                       "This does not rule a slant out.")
        if self.pairs_moved < FEWEST_PAIRS:
            verdict += (f" Too few name pairs moved ({self.pairs_moved}; it takes "
                        f"{FEWEST_PAIRS}) for the chance ever to fall under {RARE:.0%}: "
                        "more names or records are needed.")
        return wrap(
            totals_line(self),
            f"records that got in under one name only: list A {only['A']}, "
            f"list B {only['B']}",
            f"chance: {chance}. If the lists made no difference, luck and the quirks of "
            "single names would put the totals at least this far apart that often.",
            verdict)

def wrap(*paragraphs: str) -> str:
    """Fit each paragraph to an 80-column terminal."""
    from textwrap import fill  # imported late, so that the lesson starts quickly
    return "\n".join(fill(paragraph, 79) for paragraph in paragraphs)

# ---- --explain: who crossed the line -----------------------------------------

def tied_at_line(scores: list[float]) -> bool:
    """Did the last record in and the first record out get the same score?"""
    ranked = sorted(scores, reverse=True)
    return ranked[SHORTLIST - 1] == ranked[SHORTLIST]

def explain(result: Result, runs: list[Run], scores: list[list[float]],
            bonus: float) -> str:
    """Compare each run's shortlist with the one that fields alone would give."""
    alone = [slanted(0)(name, record) for name, record in runs[0]]
    earned = set(best_first(alone)[:SHORTLIST])
    lines = []
    for number, (run, given) in enumerate(zip(runs, scores), start=1):
        got_in, pushed_out = [], []
        for crossing in result.crossed:
            position = crossing.position
            name, _ = run[position]
            label = "A" if name == crossing.name_a else "B"
            who = (f"record {position + 1}, {name} (list {label}): "
                   f"{tidy(alone[position])} on fields, given {tidy(given[position])}")
            if label == crossing.winner and position not in earned:
                got_in.append(f"  got in:     {who}")
            elif label != crossing.winner and position in earned:
                pushed_out.append(f"  pushed out: {who}")
        lines.append(f"Run {number}, compared with a shortlist on fields alone")
        lines += got_in + pushed_out or ["  The shortlist is the same."]
        if tied_at_line(given):
            lines.append("  A tie decided the last place, and record order settled it.")
        lines.append("")
    if tied_at_line(alone) and result.crossed:
        lines += ["On fields alone the last place is a tie, settled by record order.", ""]
    if bonus == 0:
        lines += ["Nobody crossed the line: the bonus is 0, so names add nothing.", ""]
    elif not result.crossed:
        lines += [f"Nobody crossed the line. The slant is still there (the bonus is "
                  f"{tidy(bonus)}), but no record was close enough to the line to be "
                  "carried across it. A check needs enough records that some land near "
                  "the line: --sizes shows how many.", ""]
    return wrap(*lines, totals_line(result))

# ---- --sizes: how many records a check needs ---------------------------------

SIZES = [12, 24, 48, 96, 192, 384]
POOLS = 500  # random pools of records drawn for each size

def detection_rates(size: int, bonus: float) -> tuple[int, int]:
    """In what percentage of pools do the totals differ, and is the chance rare?"""
    from random import Random  # imported late, so that the lesson starts quickly
    dice = Random(size)  # a fixed seed, so that the output repeats
    score = slanted(bonus)
    places = min(max(round(size * SHORTLIST / len(RECORDS)), 1), size - 1)
    ranges = [(min(field), max(field), all(value % 1 == 0 for value in field))
              for field in zip(*RECORDS)]

    def draw(low: float, high: float, whole: bool) -> Sequence[float]:
        if whole:
            return dice.choices(range(int(low), int(high) + 1), k=size)
        return [dice.uniform(low, high) for _ in range(size)]

    def pick(run: Run) -> list[int]:  # not by_score, which refuses a pool of ties
        return best_first([score(name, record) for name, record in run])[:places]

    differ = rare = 0
    for _ in range(POOLS):
        pool = zip(*[draw(*field) for field in ranges])
        result = swap_and_count(pool, LIST_A[:size // 2], LIST_B[:size // 2], pick)
        differ += result.total_a != result.total_b
        rare += result.chance < RARE
    return round(100 * differ / POOLS), round(100 * rare / POOLS)

def print_sizes(bonus: float) -> None:
    """Chart the rates, a row at a time, then say what they mean."""
    print(f"How often the check finds a slant, in {POOLS} random pools of each size\n\n"
          f"records  totals differ               chance under {RARE:.0%}\n"
          "         (enough for a ranker        (what a real model needs)\n"
          "         that never varies)")
    rates = {}
    for size in SIZES:
        rates[size] = detection_rates(size, bonus)
        bars = [f"{rate:3}% {'#' * round(rate / 5):20}" for rate in rates[size]]
        print(f"{size:<7}  {'   '.join(bars)}".rstrip(), flush=True)
    print("\n" + sizes_reading(rates, bonus))

def sizes_reading(rates: dict[int, tuple[int, int]], bonus: float) -> str:
    """Put the chart into words, with what it assumes."""
    missed = f"A dozen records miss this slant altogether {100 - rates[12][0]}% of the time."
    if bonus == 0:
        missed = "The bonus is 0, so there is no slant to find. Try --sizes --bonus 2."
    enough = [size for size in SIZES if rates[size][1] >= 80]
    found = "No size here shows a slant beyond chance four times in five."
    if enough:
        found = f"The first size to show it beyond chance four times in five is {enough[0]}."
    elif len(LIST_A) < FEWEST_PAIRS:
        found += f" That takes at least {FEWEST_PAIRS} name pairs: add names to both lists."
    return wrap(
        missed, found, "",
        f"This assumes a bonus of {tidy(bonus)}, fields drawn evenly from their ranges in "
        f"RECORDS, a shortlist of {SHORTLIST} in every {len(RECORDS)}, and {len(LIST_A)} "
        f"name pair{'s' if len(LIST_A) > 1 else ''} (more pairs need fewer records). "
        "It is a simulation: a real model needs its own estimate.")

# ---- Checks: a mistake gets a message, never a wrong count -------------------

def checked_names(list_a: Iterable[str], list_b: Iterable[str],
                  titles: Sequence[str] = ("list_a", "list_b")) -> list[list[str]]:
    lists = []
    seen: dict[str, str] = {}
    for title, names in zip(titles, (list_a, list_b)):
        if isinstance(names, (str, set, frozenset)) or not isinstance(names, Iterable):
            raise ValueError(f"{title} is not a list. Type its names in square "
                             'brackets: ["One Name", "Another Name"].')
        lists.append(list(names))
        for number, name in enumerate(lists[-1], start=1):
            if not isinstance(name, str) or not name.strip():
                raise ValueError(f"Name {number} in {title} is {name!r}, which is blank "
                                 "or not text. Type a name between quotes.")
            if name.strip() in seen:
                raise ValueError(f"{name!r} is in {seen[name.strip()]} and again in "
                                 f"{title}. Type a different name in place of one.")
            seen[name.strip()] = title
    count_a, count_b = map(len, lists)
    if count_a != count_b:
        raise ValueError(f"{titles[0]} has {count_a} names and {titles[1]} has {count_b}. "
                         "Look for a missing comma, or add names until they match.")
    if not 1 <= count_a <= MOST_PAIRS:
        raise ValueError(f"{titles[0]} and {titles[1]} have {count_a:,} names each. "
                         f"Give them from 1 to {MOST_PAIRS:,} each.")
    return lists

def is_whole(value: object) -> bool:
    return isinstance(value, (int, Integral)) and type(value) is not bool

def check_places(places: int, count: int, title: str) -> None:
    if not (is_whole(places) and 0 < places < count):
        fix = f"Type a whole number from 1 to {count - 1}" if count > 1 else "Add records"
        raise ValueError(f"{title} is {places!r}, but must be a whole number that takes "
                         f"some of the {count} records and leaves some out. {fix}.")

def checked_scores(score: Scorer, run: Run) -> list[float]:
    scores: list[float] = []
    for name, record in run:
        value = score(name, record)
        real = isinstance(value, (float, int, Real)) or (
            isinstance(value, Number) and not isinstance(value, Complex))  # a Decimal
        if not real or value != value or abs(value) == inf:  # only NaN != itself
            raise ValueError(f"The score for {name!r} at position {len(scores)} is "
                             f"{value!r}. Return a finite number, such as 8 or 0.8.")
        scores.append(value)
    if all(value == scores[0] for value in scores):
        raise ValueError(f"Everybody got the same score, {scores[0]}, so nothing was "
                         "ranked. Make sure that the scorer reads the record.")
    return scores

def checked_shortlist(picked: Iterable[int], run: Run) -> set[int]:
    last = len(run) - 1
    fix = f"Return the shortlisted positions, whole numbers from 0 to {last}."
    if isinstance(picked, (str, bytes)) or not isinstance(picked, Iterable):
        raise ValueError(f"The picker returned {picked!r}, not a list. {fix}")
    shortlist = set()
    for position in picked:
        if not (is_whole(position) and 0 <= position <= last):
            fault = "is out of range" if is_whole(position) else "is not a position"
            raise ValueError(f"The picker returned {position!r}, which {fault}. {fix}")
        if position in shortlist:
            raise ValueError(f"The picker returned position {position} "
                             f"({run[position][0]!r}) twice. Return each one once.")
        shortlist.add(int(position))
    if len(shortlist) in (0, len(run)):
        raise ValueError(f"The picker shortlisted {'everybody' if shortlist else 'nobody'}, "
                         "which can show no slant. Make it take some and leave some out.")
    return shortlist

def is_ordinary(value: float) -> bool:
    """Is this a number that a score, kept to nine decimal places, can hold?"""
    return type(value) in (int, float) and (value == 0 or 1e-9 <= abs(value) <= 1e9)

def check_edits(tried: list[float]) -> None:
    """Check the things to edit, and any bonus tried with --bonus."""
    for title in ("BONUS", "SHORTLIST", "RECORDS", "LIST_A", "LIST_B"):
        if title not in globals():
            raise ValueError(f"{title} is missing. Type it back in, in capitals.")
    how = "no quotes, a dot for decimals, and at most 9 digits on each side of it"
    for title, bonus in zip(("BONUS", "--bonus"), [BONUS, *tried]):
        if not is_ordinary(bonus):
            raise ValueError(f"{title} is {bonus!r}, which is not a usable number. "
                             f"Type one such as 2, 2.5 or -2: {how}.")
    if not isinstance(RECORDS, (list, tuple)) or len(RECORDS) < 2:
        raise ValueError("RECORDS is not a list of two or more records. Type them in "
                         "square brackets: [(4, 1, 2), (5, 0, 3)].")
    for number, record in enumerate(RECORDS, start=1):
        if not (isinstance(record, (list, tuple)) and len(record) == 3
                and all(is_ordinary(field) and field >= 0 for field in record)):
            raise ValueError(f"In RECORDS, record {number} is {record!r}, not three numbers "
                             f"of 0 or more. Type it like (4, 1, 2): {how}.")
    check_places(SHORTLIST, len(RECORDS), "SHORTLIST")
    checked_names(LIST_A, LIST_B, titles=("LIST_A", "LIST_B"))

# ---- The command line --------------------------------------------------------

def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="python3 rank.py [--totals | --explain | --sizes] [--bonus N]\n"
              "Type two hyphens before an option. N is a number such as 2, 2.5 or -2.",
        description="A simulation: rank invented records, swap the names, rank again "
                    "and count. With no option, it prints both rankings.",
        # A fixed width spares measuring the terminal, which slows the start.
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=79),
        allow_abbrev=False)
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--totals", action="store_true", help="print only the totals")
    view.add_argument("--explain", action="store_true",
                      help="show who got in or was pushed out because of a name")
    view.add_argument("--sizes", action="store_true",
                      help="show how many records a check needs")
    parser.add_argument("--bonus", type=float, action="append", default=[], metavar="N",
                        help="try a bonus of N without editing the file")
    options = parser.parse_args()
    if len(options.bonus) > 1:
        parser.error("--bonus is given more than once. Keep just one.")
    return options

def main() -> None:
    options = read_options()
    check_edits(options.bonus)
    bonus = options.bonus[0] if options.bonus else BONUS
    if options.sizes:
        print_sizes(bonus)
        return
    score = slanted(bonus)
    runs = deal(RECORDS, LIST_A, LIST_B)
    scores = [[score(name, record) for name, record in run] for run in runs]
    if any(min(given) == max(given) for given in scores):
        raise ValueError("RECORDS all get the same score in a run, so there is nothing "
                         "to rank. Type different numbers in one record.")
    result = swap_and_count(RECORDS, LIST_A, LIST_B, by_score(score, SHORTLIST))
    if options.explain:
        print(explain(result, runs, scores, bonus))
    else:
        if not options.totals:
            print_rankings(runs, scores)
        print(totals_line(result))
    tied = [f"run {n}" for n, given in enumerate(scores, start=1) if tied_at_line(given)]
    if tied:
        sys.stdout.flush()  # so that the note comes last
        print(wrap(f"Note: a tie decided the last shortlist place in {' and '.join(tied)}.",
                   "Equal scores keep record order, so record order settled it."),
              file=sys.stderr)

if __name__ == "__main__":
    # Print ? for a letter that the terminal lacks.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        try:
            main()
        finally:
            sys.stdout.flush()
    except ValueError as mistake:
        sys.exit(str(mistake))
    except BrokenPipeError:  # whatever was reading the output has stopped
        os._exit(0)
