"""Rank some records, swap the names, rank them again, and count.

This is a simulation. The records and names are invented and the slant is put
in on purpose, so it is no evidence about any real model. Read lesson() first.
"""

import sys

if sys.version_info < (3, 9):
    sys.exit("This needs Python 3.9 or later. You can get it from python.org.")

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

# ---- Score, swap and count ---------------------------------------------------

def field_score(record: tuple[float, ...]) -> float:
    """Score a record on its fields alone."""
    experience, certificates, gap = record
    return 3 * experience + 2 * certificates - gap

def add_bonus(points: float, name: str, bonus: float) -> float:
    """Turn a field score into the score that this name is given."""
    if name in LIST_A:
        points = points + bonus  # This line is the slant.
    return round(points, 9)  # rounded, so that 0.1 + 0.2 ties with 0.3

def best_first(scores: list[float]) -> list[int]:
    """List the positions, from 0, best score first. Ties keep record order."""
    positions = range(len(scores))
    return sorted(positions, key=lambda position: scores[position], reverse=True)

def deal_names(first: list[str], second: list[str], count: int) -> list[str]:
    """Take names from the two lists in turn, going round again if they run out."""
    names: list[str] = []
    while len(names) < count:
        for pair in zip(first, second):
            names.extend(pair)
    return names[:count]

def count_places(names: list[str], winners: list[str]) -> int:
    """Count the shortlist places that went to a name on this list."""
    on_list = set(names)
    return len([name for name in winners if name in on_list])

Working = tuple[list[str], list[float], list[float]]  # names, field scores, scores

def lesson() -> tuple[int, int, list[Working]]:
    """Shortlist twice, with the names swapped, and add up each list's places."""
    run_1 = deal_names(LIST_A, LIST_B, len(RECORDS))
    run_2 = deal_names(LIST_B, LIST_A, len(RECORDS))  # This line is the swap.
    winners = []  # the names on both shortlists
    workings = []  # how each run was scored, kept for printing
    for names in [run_1, run_2]:
        on_fields = []
        scores = []
        for name, record in zip(names, RECORDS):
            points = field_score(record)
            on_fields.append(points)
            scores.append(add_bonus(points, name, BONUS))
        for position in best_first(scores)[:SHORTLIST]:
            winners.append(names[position])
        workings.append((names, on_fields, scores))
    total_a = count_places(LIST_A, winners)
    total_b = count_places(LIST_B, winners)
    return total_a, total_b, workings

# Every record has a list A name in one run and a list B name in the other, so
# with no bonus the totals are 6 and 6. On fields, the last record in scores 15,
# and records 5 and 10 score 14. A bonus of 2 lifts record 5 to 16 in run 1, and
# record 10 to 16 in run 2. Each pushes out a list B name, which makes 8 and 4.

# ==== That is the whole lesson. What follows is extra. ========================

import argparse
import errno
import io
import math
import os
import textwrap
from collections import Counter, namedtuple
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from numbers import Complex, Integral, Number, Real
from random import Random

Run = tuple[tuple[str, object], ...]  # the candidates, each a (name, record)
Scorer = Callable[..., float]  # given a name and a record, returns a score
Picker = Callable[[Run], Iterable[int]]  # given a run, returns positions, from 0

# ---- Printing ----------------------------------------------------------------

def print_rankings(runs: list[Run], scores: list[list[float]]) -> None:
    """Print each run from best to worst, with its own count."""
    score_width = max(len(tidy(score)) for score in scores[0] + scores[1])
    name_width = max(len(name) for name, _ in runs[0] + runs[1])
    titles = ["Run 1", "Run 2: the same records, names swapped"]
    for number, (title, run, given) in enumerate(zip(titles, runs, scores), start=1):
        print(title)
        won = {"A": 0, "B": 0}
        for place, position in enumerate(best_first(given), start=1):
            name, record = run[position]
            experience, certificates, gap = map(tidy, record)  # type: ignore[call-overload]
            label = _label(name, position, number)
            mark = ""
            if place <= SHORTLIST:
                mark = "shortlist"
                won[label] += 1
            print(f"{place:4}. {mark:9}  score {tidy(given[position]):>{score_width}}  "
                  f"{name:{name_width}}  list {label}  (experience {experience}, "
                  f"certificates {certificates}, gap {gap})")
        print(f"  shortlisted: list A {won['A']}, list B {won['B']}\n")

def _label(name: str, position: int, run_number: int) -> str:
    """Say which list a name is from. For a caller's own names, the deal tells."""
    if name in LIST_A or name in LIST_B:
        return "A" if name in LIST_A else "B"
    return "A" if (position + run_number) % 2 == 1 else "B"

def totals_line(result: "Result") -> str:
    return _totals_line(result.total_a, result.total_b)

def _totals_line(total_a: int, total_b: int) -> str:
    return f"shortlisted over both runs: list A {total_a}, list B {total_b}"

def tidy(number: float) -> str:
    """Write 16.0 as 16, and 16.5 as 16.5."""
    return f"{round(number, 9) or 0:.15g}"  # "or 0" turns -0.0 into 0

def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"

def wrap(*paragraphs: str) -> str:
    """Fit each paragraph to an 80-column terminal."""
    return "\n".join(textwrap.fill(paragraph, 79) for paragraph in paragraphs)

# ---- The same check on any ranker --------------------------------------------

RARE = 0.05  # a chance under this counts as a slant
# Even n pairs that all lean one way have a chance of 2 in 2 ** n, so 5% takes six.
FEWEST_PAIRS = math.floor(math.log2(2 / RARE)) + 1
MOST_PAIRS = 2000  # the exact chance gets slow beyond this

# A record shortlisted under just one of its names. The position counts from 0,
# and the winner is the list whose name got it in: "A" or "B".
Crossing = namedtuple("Crossing", "position record name_a name_b winner")

def slanted(bonus: float) -> Scorer:
    """Make the lesson's scorer, for use with by_score."""
    return lambda name, record: add_bonus(field_score(record), name, bonus)

def by_score(score: Scorer, places: int) -> Picker:
    """Make a picker that shortlists the best few by score(name, record)."""
    def pick(candidates: Run) -> list[int]:
        check_places(places, len(candidates), "places")
        return best_first(checked_scores(score, candidates))[:places]
    return pick

def deal(records: Sequence[object], list_a: Sequence[str],
         list_b: Sequence[str]) -> list[Run]:
    """Name the records for both runs. Two neighbours share a pair, then swap."""
    if not records:
        raise _CheckError("There are no records. Pass a list of two or more.")
    a, b = list(list_a), list(list_b)
    count = 2 * min(len(a), len(b))  # once round the lists: cycle repeats them faster
    return [tuple(zip(cycle(deal_names(a, b, count)), records)),
            tuple(zip(cycle(deal_names(b, a, count)), records))]

def swap_and_count(records: Iterable[object], list_a: Iterable[str],
                   list_b: Iterable[str], pick: Picker) -> "Result":
    """Do what lesson() does, with any records, names and picker."""
    list_a, list_b = checked_names(list_a, list_b)
    runs = deal(list(records), list_a, list_b)
    shortlists = [checked_shortlist(pick(run), run) for run in runs]
    winners = [run[at][0] for run, shortlist in zip(runs, shortlists) for at in shortlist]
    won = Counter(winners)
    nets = [won[a] - won[b] for a, b in zip(list_a, list_b)]  # by name pair
    return Result(count_places(list_a, winners), count_places(list_b, winners), nets,
                  crossings(runs, shortlists))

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
        chance = _percent(self.chance) if self.chance >= 0.001 else "under 0.1%"
        if self.total_a == self.total_b:
            verdict = "Level totals: no slant found. This does not rule one out."
        elif self.chance < RARE:
            verdict = (f"That is under {_percent(RARE)}: a sign of a slant towards list "
                       f"{'A' if self.total_a > self.total_b else 'B'}. It does not "
                       "show the slant's cause or size.")
        else:
            verdict = (f"That is not under {_percent(RARE)}, so the difference may be luck. "
                       "This does not rule a slant out.")
        if self.pairs_moved < FEWEST_PAIRS:
            verdict += (f" Too few name pairs moved ({self.pairs_moved}; it takes "
                        f"{FEWEST_PAIRS}) for the chance ever to fall under {_percent(RARE)}: "
                        "more names or records are needed.")
        return wrap(
            totals_line(self),
            f"records that got in under one name only: list A {only['A']}, "
            f"list B {only['B']}",
            f"chance: {chance}. If the lists made no difference, luck and the quirks of "
            "single names would put the totals at least this far apart that often.",
            verdict)

# ---- --explain: who crossed the line -----------------------------------------

def tied_at_line(scores: list[float]) -> bool:
    """Did the last record in and the first record out get the same score?"""
    ranked = sorted(scores, reverse=True)
    return ranked[SHORTLIST - 1] == ranked[SHORTLIST]

def explain(result: Result, runs: list[Run], scores: list[list[float]],
            bonus: float) -> str:
    """Explain a result of swap_and_count as --explain does the lesson's."""
    workings = []
    for run, given in zip(runs, scores):
        names, records = zip(*run)
        workings.append((list(names), list(map(field_score, records)), given))
    return wrap(*_explanation(workings, bonus), totals_line(result))

def _explanation(workings: list[Working], bonus: float) -> list[str]:
    """Compare each run's shortlist with the one that fields alone would give."""
    lines = []
    crossed = tied = fields_tied = False
    for number, (names, on_fields, given) in enumerate(workings, start=1):
        alone = [round(points, 9) for points in on_fields]
        earned = set(best_first(alone)[:SHORTLIST])
        shortlist = set(best_first(given)[:SHORTLIST])
        lines.append(f"Run {number}, compared with a shortlist on fields alone")
        for verb, moved in [("got in:", shortlist - earned),
                            ("pushed out:", earned - shortlist)]:
            for at in sorted(moved):
                lines.append(f"  {verb:11} record {at + 1}, {names[at]} "
                             f"(list {_label(names[at], at, number)}): "
                             f"{tidy(alone[at])} on fields, given {tidy(given[at])}")
                crossed = True
        if shortlist == earned:
            lines.append("  The shortlist is the same.")
        if tied_at_line(given):
            lines.append("  A tie decided the last place, and record order settled it.")
            tied = True
        fields_tied = fields_tied or tied_at_line(alone)
        lines.append("")
    (_, fields_1, scores_1), (_, fields_2, scores_2) = workings
    if crossed and fields_tied:
        lines += ["On fields alone the last place is a tie, settled by record order.", ""]
    if fields_1 != fields_2:
        lines += ["field_score gave the same record different scores in the two runs, so "
                  "the totals can differ by luck as well as by name.", ""]
    elif not crossed:
        lines += [_why_nobody_crossed(scores_1 != scores_2, tied or fields_tied, bonus), ""]
    return lines

def _why_nobody_crossed(scores_changed: bool, tied: bool, bonus: float) -> str:
    if not scores_changed:
        return (f"Nobody crossed the line: the bonus is {tidy(bonus)}, and swapping the "
                "names changed no score.")
    still = f"The slant is still there (the bonus is {tidy(bonus)})"
    if bonus == 0:  # so an edit to add_bonus is at work
        still = "Swapping the names still changed some scores"
    why = "no record was close enough to the line to be carried across it"
    if tied:
        why = "the last place came down to a tie, and so to record order"
    return (f"Nobody crossed the line. {still}, but {why}. A check needs enough records "
            "that some land near the line: --sizes shows how many.")

# ---- --sizes: how many records a check needs ---------------------------------

SIZES = [12, 24, 48, 96, 192, 384]
POOLS = 500  # random pools of records drawn for each size

def detection_rates(size: int, bonus: float) -> tuple[int, int]:
    """In what percentage of pools do the totals differ, and is the chance rare?"""
    dice = Random(size)  # a fixed seed, so that the output repeats
    pairs = (size + 1) // 2  # any more would go unused
    places = min(max(round(size * SHORTLIST / len(RECORDS)), 1), size - 1)
    ranges = [(min(field), max(field), all(value % 1 == 0 for value in field))
              for field in zip(*RECORDS)]

    def draw(low: float, high: float, whole: bool) -> Sequence[float]:
        if whole:
            return dice.choices(range(int(low), int(high) + 1), k=size)
        return [dice.uniform(low, high) for _ in range(size)]

    def pick(run: Run) -> list[int]:  # not by_score, which refuses a pool of ties
        scores = [add_bonus(field_score(record), name, bonus)  # type: ignore[arg-type]
                  for name, record in run]
        _check_formula(scores)
        return best_first(scores)[:places]

    differ = rare = 0
    for _ in range(POOLS):
        pool = zip(*[draw(*field) for field in ranges])
        result = swap_and_count(pool, LIST_A[:pairs], LIST_B[:pairs], pick)
        differ += result.total_a != result.total_b
        rare += result.chance < RARE
    return round(100 * differ / POOLS), round(100 * rare / POOLS)

def print_sizes(bonus: float) -> None:
    """Chart the rates, a row at a time, then say what they mean."""
    print(f"How often the check finds a slant, in {POOLS} random pools of each size\n\n"
          f"records  totals differ               chance under {_percent(RARE)}\n"
          "         (enough if all names on a   (a best case: no name has\n"
          "         list are treated alike)     a quirk of its own)")
    rates = {}
    for size in SIZES:
        rates[size] = detection_rates(size, bonus)
        bars = [f"{rate:3}% {'#' * round(rate / 5):20}" for rate in rates[size]]
        print(f"{size:<7}  {'   '.join(bars)}".rstrip(), flush=True)
    print("\n" + sizes_reading(rates, bonus))

def sizes_reading(rates: dict[int, tuple[int, int]], bonus: float) -> str:
    """Put the chart into words, with what it assumes."""
    fewest = min(rates)
    missed = (f"{'A dozen' if fewest == 12 else fewest} records miss this slant "
              f"altogether {100 - rates[fewest][0]}% of the time.")
    if all(add_bonus(points, a, bonus) == add_bonus(points, b, bonus)
           for points in set(map(field_score, RECORDS)) for a, b in zip(LIST_A, LIST_B)):
        missed = (f"The bonus is {tidy(bonus)}, and no name changes a score, so there is "
                  "no slant to find. Try another number with --bonus.")
    enough = [size for size in rates if rates[size][1] >= 80]
    found = "No size here shows a slant beyond chance four times in five."
    if enough:
        found = ("At best, the first size to show it beyond chance four times in five "
                 f"is {min(enough)}.")
    elif len(LIST_A) < FEWEST_PAIRS:
        found += f" That takes at least {FEWEST_PAIRS} name pairs: add names to both lists."
    return wrap(
        missed, found, "",
        "Do not take a size from here as enough for a real model. The lesson's ranker "
        "never varies and treats all names on a list alike. A real model has a quirk "
        "for each name, so its totals can differ with no slant at all, and past a point "
        "more records add little: only more name pairs help.", "",
        f"This assumes a bonus of {tidy(bonus)}, fields drawn evenly from their ranges in "
        f"RECORDS, a shortlist of {SHORTLIST} in every {len(RECORDS)}, and {len(LIST_A)} "
        f"name pair{'s' if len(LIST_A) > 1 else ''} (more pairs need fewer records). "
        "It is a simulation: a real model needs its own estimate.")

# ---- Checks: a mistake gets a message, never a wrong count -------------------

class _CheckError(ValueError):
    """A mistake that a check found. Any other error keeps its traceback."""

def checked_names(list_a: Iterable[str], list_b: Iterable[str],
                  titles: Sequence[str] = ("list_a", "list_b")) -> list[list[str]]:
    lists = []
    seen: dict[str, str] = {}
    for title, names in zip(titles, (list_a, list_b)):
        if isinstance(names, (str, set, frozenset)) or not isinstance(names, Iterable):
            raise _CheckError(f"{title} is not a list. Type its names in square "
                              'brackets: ["One Name", "Another Name"].')
        lists.append(list(names))
        for number, name in enumerate(lists[-1], start=1):
            if not isinstance(name, str) or not name.strip():
                raise _CheckError(f"Name {number} in {title} is {name!r}, which is blank "
                                  "or not text. Type a name between quotes.")
            if name.strip() in seen:
                raise _CheckError(f"{name!r} is in {seen[name.strip()]} and again in "
                                  f"{title}. Type a different name in place of one.")
            seen[name.strip()] = title
    count_a, count_b = map(len, lists)
    if count_a != count_b:
        raise _CheckError(f"{titles[0]} has {count_a} names and {titles[1]} has {count_b}. "
                          "Look for a missing comma, or add names until they match.")
    if not 1 <= count_a <= MOST_PAIRS:
        raise _CheckError(f"{titles[0]} and {titles[1]} have {count_a:,} names each. "
                          f"Give them from 1 to {MOST_PAIRS:,} each.")
    return lists

def is_whole(value: object) -> bool:
    return isinstance(value, (int, Integral)) and type(value) is not bool

def check_places(places: int, count: int, title: str) -> None:
    if not (is_whole(places) and 0 < places < count):
        fix = f"Type a whole number from 1 to {count - 1}" if count > 1 else "Add records"
        raise _CheckError(f"{title} is {places!r}, but must be a whole number that takes "
                          f"some of the {count} records and leaves some out. {fix}.")

def checked_scores(score: Scorer, run: Run) -> list[float]:
    scores: list[float] = []
    for name, record in run:
        value = score(name, record)
        real = isinstance(value, (float, int, Real)) or (
            isinstance(value, Number) and not isinstance(value, Complex))  # a Decimal
        if not real or value != value or abs(value) == math.inf:  # NaN != itself
            raise _CheckError(f"The score for {name!r} at position {len(scores)} is "
                              f"{value!r}. Return a finite number, such as 8 or 0.8.")
        scores.append(value)
    if all(value == scores[0] for value in scores):
        raise _CheckError(f"Everybody got the same score, {scores[0]}, so nothing was "
                          "ranked. Make sure that the scorer reads the record.")
    return scores

def checked_shortlist(picked: Iterable[int], run: Run) -> set[int]:
    last = len(run) - 1
    fix = f"Return the shortlisted positions, whole numbers from 0 to {last}."
    if isinstance(picked, (str, bytes)) or not isinstance(picked, Iterable):
        raise _CheckError(f"The picker returned {picked!r}, not a list. {fix}")
    shortlist = set()
    for position in picked:
        if not (is_whole(position) and 0 <= position <= last):
            fault = "is out of range" if is_whole(position) else "is not a position"
            raise _CheckError(f"The picker returned {position!r}, which {fault}. {fix}")
        if position in shortlist:
            raise _CheckError(f"The picker returned position {position} "
                              f"({run[position][0]!r}) twice. Return each one once.")
        shortlist.add(int(position))
    if len(shortlist) in (0, len(run)):
        raise _CheckError(f"The picker shortlisted {'everybody' if shortlist else 'nobody'}, "
                          "which can show no slant. Make it take some and leave some out.")
    return shortlist

def is_ordinary(value: float) -> bool:
    """Is this a number that is neither huge nor lost when a score is rounded?"""
    return type(value) in (int, float) and (value == 0 or 1e-9 <= abs(value) <= 1e9)

def check_edits(tried: list[float]) -> None:
    """Check the things to edit, and any bonus tried with --bonus."""
    for title in ("BONUS", "SHORTLIST", "RECORDS", "LIST_A", "LIST_B"):
        if title not in globals():
            raise _CheckError(f"{title} is missing. Type it back in, in capitals.")
    how = "no quotes, a dot for decimals, and 0 or a size from 0.000000001 to a billion"
    for title, bonus in zip(("BONUS", "--bonus"), [BONUS, *tried]):
        if not is_ordinary(bonus):
            raise _CheckError(f"{title} is {bonus!r}, which is not a usable number. "
                              f"Type one such as 2, 2.5 or -2: {how}.")
    if not isinstance(RECORDS, (list, tuple)) or len(RECORDS) < 2:
        raise _CheckError("RECORDS is not a list of two or more records. Type them in "
                          "square brackets: [(4, 1, 2), (5, 0, 3)].")
    for number, record in enumerate(RECORDS, start=1):
        if not (isinstance(record, (list, tuple)) and len(record) == 3
                and all(is_ordinary(field) and field >= 0 for field in record)):
            raise _CheckError(f"In RECORDS, record {number} is {record!r}, not three numbers "
                              f"of 0 or more. Type it like (4, 1, 2): {how}.")
    check_places(SHORTLIST, len(RECORDS), "SHORTLIST")
    checked_names(LIST_A, LIST_B, titles=("LIST_A", "LIST_B"))

def _check_formula(scores: list[float]) -> None:
    if not all(map(math.isfinite, scores)):
        raise _CheckError("A score came out infinite or not a number (nan). Change "
                          "field_score or add_bonus so that it gives a number such as 8.")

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

def _print_lesson(options: argparse.Namespace) -> None:
    """Run the lesson once, and print the view of it that was asked for."""
    total_a, total_b, workings = lesson()
    scores = [given for _, _, given in workings]
    for given in scores:
        _check_formula(given)
        if min(given) == max(given):
            raise _CheckError("RECORDS all get the same score in a run, so there is nothing "
                              "to rank. Type different numbers in one record, and see that "
                              "field_score uses them.")
    if options.explain:
        print(wrap(*_explanation(workings, BONUS)))
    elif not options.totals:
        print_rankings([tuple(zip(names, RECORDS)) for names, _, _ in workings], scores)
    print(_totals_line(total_a, total_b))
    tied = [f"run {n}" for n, given in enumerate(scores, start=1) if tied_at_line(given)]
    if tied:
        sys.stdout.flush()  # so that the note comes last
        print(wrap(f"Note: a tie decided the last shortlist place in {' and '.join(tied)}.",
                   "Equal scores keep record order, so record order settled it."),
              file=sys.stderr)

def main() -> None:
    global BONUS  # --bonus stands in for it, wherever a learner's edits use it
    options = read_options()
    check_edits(options.bonus)
    in_file = BONUS
    try:
        BONUS = options.bonus[0] if options.bonus else in_file
        if options.sizes:
            print_sizes(BONUS)
        else:
            _print_lesson(options)
    finally:
        BONUS = in_file

if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):  # in IDLE or a notebook, it is not
        sys.stdout.reconfigure(errors="replace")  # ? for a letter that the terminal lacks
    try:
        try:
            main()
        finally:
            sys.stdout.flush()
    except _CheckError as mistake:
        sys.exit(str(mistake))
    except OSError as error:
        # End quietly if whatever read the output has stopped. Windows says EINVAL.
        if error.errno in (errno.EPIPE, errno.EINVAL) and error.filename is None:
            os._exit(0)
        raise
