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

# For the stretch: you will need to change two records to make the totals equal.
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
        if not names:
            raise ValueError("A list of names is empty. Put at least one name in each.")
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
    winners = []  # every shortlisted name, from run 1 and then run 2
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
# with no bonus the totals are 6 and 6. On fields alone, sixth place scores 15,
# and records 5 and 10 score 14. A bonus of 2 lifts record 5 to 16 in run 1, and
# record 10 to 16 in run 2. Each pushes out a list B name, which makes 8 and 4.

# ==== That is the whole lesson. What follows is extra. ========================
# First, what the commands run: printing, --explain, --sizes and checks on edits.
# Then swap_and_count, for any ranker, with its statistics, wording and checks.
# Last, what is kept only because it was released, and the command line.

import argparse
import errno
import io
import math
import operator
import os
from collections import Counter, namedtuple
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import cycle
from numbers import Complex, Integral, Number, Real
from random import Random

Run = tuple[tuple[str, object], ...]  # the candidates, each a (name, record)
Scorer = Callable[..., float]  # given a name and a record, returns a score
Picker = Callable[[Run], Iterable[int]]  # given a run, returns positions, from 0
_NUMBERING = "Number the candidates as they arrive, before sorting, filtering or dropping any."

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

def _totals_line(total_a: int, total_b: int) -> str:
    return f"shortlisted over both runs: list A {total_a}, list B {total_b}"

def tidy(number: float) -> str:
    """Write 16.0 as 16, and 16.5 as 16.5."""
    return f"{round(number, 9) or 0:.15g}"  # "or 0" turns -0.0 into 0

def _rounded(number: float) -> str:
    """Keep three digits, and write 0.00005 out in full, not as 5e-05."""
    if number == 0 or abs(number) >= 100:
        return str(round(number))
    return f"{number:.{2 - math.floor(math.log10(abs(number)))}f}".rstrip("0").rstrip(".")

def _percent(share: float) -> str:
    return f"{_rounded(100 * share)}%"

def wrap(*paragraphs: str) -> str:
    """Fit each paragraph to an 80-column terminal."""
    import textwrap  # here, so that the lesson's two commands start without it
    return "\n".join(textwrap.fill(paragraph, 79) for paragraph in paragraphs)

# ---- --explain: who crossed the line -----------------------------------------

def _explanation(workings: list[Working], bonus: float) -> list[str]:
    """Compare each run's shortlist with the one that fields alone would give."""
    names, on_fields, scores = zip(*workings)  # each holds run 1's, then run 2's
    alone = [[round(points, 9) for points in run] for run in on_fields]
    moves = [_moves(names[run], alone[run], scores[run], run + 1) for run in (0, 1)]
    lines = []
    for run in (0, 1):
        lines.append(f"Run {run + 1}, compared with a shortlist on fields alone")
        lines += moves[run] or ["  The shortlist is the same."]
        if tied_at_line(scores[run]):
            lines.append("  A tie decided the last place, and record order settled it.")
        lines.append("")
    if any(moves) and any(map(tied_at_line, alone)):
        lines += ["On fields alone the last place is a tie, settled by record order.", ""]
    if on_fields[0] != on_fields[1]:
        lines += ["field_score gave the same record different scores in the two runs, so "
                  "the totals can differ by luck as well as by name.", ""]
    elif not any(moves):
        lines += [_why_nobody_crossed(scores, bonus), ""]
    return lines

def _moves(names: list[str], alone: list[float], given: list[float], number: int) -> list[str]:
    """Write a line for each record that a name carried across the line in this run."""
    earned, won = set(best_first(alone)[:SHORTLIST]), set(best_first(given)[:SHORTLIST])
    return [f"  {verb:11} record {at + 1}, {names[at]} (list {_label(names[at], at, number)}): "
            f"{tidy(alone[at])} on fields, given {tidy(given[at])}"
            for verb, moved in [("got in:", won - earned), ("pushed out:", earned - won)]
            for at in sorted(moved)]

def _why_nobody_crossed(scores: Sequence[list[float]], bonus: float) -> str:
    if scores[0] == scores[1]:
        return (f"Nobody crossed the line: the bonus is {tidy(bonus)}, and swapping the "
                "names changed no score.")
    still = f"The slant is still there (the bonus is {tidy(bonus)})"
    if bonus == 0:  # so an edit to add_bonus is at work
        still = "Swapping the names still changed some scores"
    why = "no record was close enough to the line to be carried across it"
    if any(map(tied_at_line, scores)):
        why = "the last place came down to a tie, and so to record order"
    return (f"Nobody crossed the line. {still}, but {why}. A check needs enough records "
            "that some land near the line: --sizes shows how many.")

def tied_at_line(scores: list[float]) -> bool:
    """Did the last record in and the first record out get the same score?"""
    # add_bonus keeps nine decimals. Over 100,000 a float has too few, so a tie can be missed.
    return _tie_size(scores, SHORTLIST) > 0

def _tie_size(scores: list[float], places: int) -> int:
    """If a tie decided the last place, count the records in that tie. If not, 0."""
    ranked = sorted(scores, reverse=True)
    return scores.count(ranked[places]) if ranked[places - 1] == ranked[places] else 0

# ---- --sizes: how many records a check needs ---------------------------------

SIZES = [12, 24, 48, 96, 192, 384]
POOLS = 500  # random pools drawn for each size: a percentage can be about 4 points off

def detection_rates(size: int, bonus: float) -> tuple[int, int]:
    """In what percentage of pools do the totals differ, and is the chance rare?"""
    dice = Random(size)  # a fixed seed, so that the output repeats
    pairs = (size + 1) // 2  # any more would go unused
    list_a, list_b = checked_names(LIST_A[:pairs], LIST_B[:pairs])
    runs = [deal_names(list_a, list_b, size), deal_names(list_b, list_a, size)]
    places = min(max(round(size * SHORTLIST / len(RECORDS)), 1), size - 1)
    ranges = [(min(field), max(field), all(value % 1 == 0 for value in field))
              for field in zip(*RECORDS)]

    def draw(low: float, high: float, whole: bool) -> Sequence[float]:
        if whole:  # as this field is throughout RECORDS
            return dice.choices(range(int(low), int(high) + 1), k=size)
        return [dice.uniform(low, high) for _ in range(size)]

    differ = rare = 0
    for _ in range(POOLS):
        pool = list(zip(*[draw(*field) for field in ranges]))
        winners = []
        for names in runs:
            scores = [add_bonus(field_score(record), name, bonus)
                      for name, record in zip(names, pool)]
            _check_formula(scores)
            winners += [names[at] for at in best_first(scores)[:places]]
        nets = _nets(winners, list_a, list_b)
        differ += sum(nets) != 0
        rare += chance_of(nets) < RARE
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

# ---- Checks on edits: a mistake gets a message, never a wrong count ----------

class _CheckError(ValueError):
    """A mistake that a check found. Any other error keeps its traceback."""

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

def is_ordinary(value: float) -> bool:
    """Is this a number that is neither huge nor lost when a score is rounded?"""
    return type(value) in (int, float) and (value == 0 or 1e-9 <= abs(value) <= 1e9)

def is_whole(value: object) -> bool:
    return isinstance(value, (int, Integral)) and type(value) is not bool

def check_places(places: int, count: int, title: str) -> None:
    if not (is_whole(places) and 0 < places < count):
        fix = f"Type a whole number from 1 to {count - 1}" if count > 1 else "Add records"
        raise _CheckError(f"{title} is {places!r}, but must be a whole number that takes "
                          f"some of the {count} records and leaves some out. {fix}.")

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

def _check_formula(scores: list[float]) -> None:
    if not all(map(math.isfinite, scores)):
        raise _CheckError("A score came out infinite or not a number (nan). Change "
                          "field_score or add_bonus so that it gives a number such as 8.")

# ---- swap_and_count: the same check on any ranker ----------------------------

def swap_and_count(records: Iterable[object], list_a: Iterable[str],
                   list_b: Iterable[str], pick: Picker) -> "Result":
    """Do what lesson() does, with any records, names and picker.

    Both runs share each record, so never write a name into its text: run 2 would see it.
    """
    notes: list[str] = []
    for title, things in [("records", records), ("list_a", list_a), ("list_b", list_b)]:
        _check_rows(things, title, "records" if title == "records" else "names", notes)
    list_a, list_b = checked_names(list_a, list_b)
    runs = deal(list(records), list_a, list_b)
    shortlists, scores = [], []
    for run in runs:
        if isinstance(pick, _ByScore):
            best, given = pick.pick_with_scores(run)
            shortlists.append(set(best))
            scores.append(given)
        else:
            picked = pick(run)
            _check_rows(picked, "The picker's shortlist", "positions", notes)
            shortlists.append(checked_shortlist(picked, run))
    if not scores and _same_stretch(*shortlists):
        notes.append("In both runs the picker took an unbroken stretch of positions, as if it "
                     f"returned ranks or numbered after a sort. {_NUMBERING} If the records came "
                     "in order, shuffle them.")
    winners = [run[at][0] for run, shortlist in zip(runs, shortlists) for at in shortlist]
    return Result(count_places(list_a, winners), count_places(list_b, winners),
                  _nets(winners, list_a, list_b), crossings(runs, shortlists),
                  _records=len(runs[0]), _scores=scores, _notes=notes)

def by_score(score: Scorer, places: int) -> Picker:
    """Make a picker that shortlists the highest few by score(name, record).

    Where lower is better, as with a rank or a distance, negate the score.
    """
    return _ByScore(score, places)

class _ByScore:
    """A picker that can also hand over its scores. It keeps none of them."""

    def __init__(self, score: Scorer, places: int) -> None:
        self.score, self.places = score, places

    def __call__(self, candidates: Run) -> list[int]:
        return self.pick_with_scores(candidates)[0]

    def pick_with_scores(self, candidates: Run) -> tuple[list[int], list[float]]:
        check_places(self.places, len(candidates), "places")
        scores = checked_scores(self.score, candidates)
        return best_first(scores)[:self.places], scores

def deal(records: Sequence[object], list_a: Sequence[str], list_b: Sequence[str]) -> list[Run]:
    """Name the records for both runs. Two neighbours share a pair, then swap."""
    if not records:
        raise _CheckError("There are no records. Pass a list of two or more.")
    a, b = list(list_a), list(list_b)
    count = 2 * min(len(a), len(b))  # once round the lists: cycle repeats them faster
    return [tuple(zip(cycle(deal_names(a, b, count)), records)),
            tuple(zip(cycle(deal_names(b, a, count)), records))]

def _nets(winners: list[str], list_a: list[str], list_b: list[str]) -> list[int]:
    """For each name pair, the places won by its A name, less those won by its B name."""
    won = Counter(winners)
    return [won[a] - won[b] for a, b in zip(list_a, list_b)]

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

class Result:
    """What swap_and_count found. Print it to read it in words."""

    def __init__(self, total_a: int, total_b: int, nets: list[int],
                 crossed: list[Crossing], *, _records: int = 0,
                 _scores: Sequence[list[float]] = (), _notes: Sequence[str] = ()) -> None:
        self.total_a, self.total_b, self.crossed = total_a, total_b, crossed
        moved = [net for net in nets if net != 0]
        self.pairs_moved, self.chance = len(moved), chance_of(moved)
        self.rate_a = total_a / _records if _records else None
        self.rate_b = total_b / _records if _records else None
        self._records, self._scores, self._notes = _records, _scores, _notes
        self._pairs_given = len(nets)
        self._nets = nets[:(_records + 1) // 2] if _records else nets  # of the pairs dealt
        bonuses = _pair_bonuses(_scores[0], _scores[1], len(self._nets)) if _scores else []
        self._bonuses = bonuses
        self.bonus = sum(bonuses) / len(bonuses) if bonuses else None
        self.bonus_range = _range_of(bonuses) if len(bonuses) >= _RANGE_PAIRS else None

    def __repr__(self) -> str:  # used by print, and by a notebook's cell
        shortlists_favour, scores_favour = _favoured(self)
        spread = _spread(self._scores[0] + self._scores[1]) if self._bonuses else math.inf
        doubts = _doubts(self, spread, level=not (shortlists_favour or scores_favour))
        tie = _tie_note(self)  # a tie can sway a shortlist, but no score
        verdict = f"Verdict: {_verdict(self, shortlists_favour, scores_favour)}"
        if doubts or (tie and shortlists_favour and shortlists_favour != scores_favour):
            verdict += " Do not rely on this until you have followed up each note below."
        return wrap(totals_line(self), *_figures(self, spread), verdict,
                    *[f"Note: {note}" for note in doubts + tie])

# ---- Its statistics ----------------------------------------------------------

RARE = 0.05  # a chance under this counts as a slant
# Even n pairs that all lean one way have a chance of 2 in 2 ** n, so 5% takes six.
FEWEST_PAIRS = math.floor(math.log2(2 / RARE)) + 1
MOST_PAIRS = 2000  # the exact chance gets slow beyond this
# False alarms stay under about 8%, this range's 3% and the chance's 5%, on two conditions.
# No two pairs share a first name or a surname, unless everybody shares one surname.
# And single names sway the tool about as much on one list as on the other.
_RANGE = 0.97
_RANGE_PAIRS = 6  # with five, even the widest range would miss 2 times in 32

def chance_of(nets: list[int]) -> float:
    """Of all ways to flip the nets' signs, the share that sum as far from zero.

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

def _chance_could_be_rare(result: Result) -> bool:
    """A pair can move only if it is dealt, and wins one place, and misses one."""
    won = result.total_a + result.total_b
    missed = 2 * result._records - won if result._records else won
    return min(len(result._nets), won, missed) >= FEWEST_PAIRS

def _pair_bonuses(run_1: list[float], run_2: list[float], pairs: int) -> list[float]:
    """For each name pair, how much more its records scored under its list A name."""
    plain = {*map(type, run_1), *map(type, run_2)} <= {int, float}
    try:
        drops = list(map(operator.sub if plain else _minus, run_1, run_2))
        bonuses = []
        for at in range(0, 2 * pairs, 2):
            a_first, b_first = drops[at::2 * pairs], drops[at + 1::2 * pairs]
            bonuses.append((sum(a_first) - sum(b_first)) / (len(a_first) + len(b_first)))
    except OverflowError:  # scores too far apart for a float can still be ranked
        return []
    return bonuses if math.isfinite(sum(map(abs, bonuses))) else []

def _minus(a: float, b: float) -> float:
    """Subtract any two scores: a Decimal refuses a float, and NumPy's integers wrap."""
    if is_whole(a) and is_whole(b):
        return int(a) - int(b)
    return float(a - b) if type(a) is type(b) else float(a) - float(b)

def _range_of(bonuses: list[float]) -> tuple[float, float]:
    """Invert the sign-flip test: average subsets of the pairs, and keep the middle."""
    count, dice = len(bonuses), Random(0)  # a fixed seed, so that the range repeats
    subsets: Sequence[int] = range(1, 2 ** count)  # each binary digit takes or leaves a pair
    if 2 ** count > 1000:
        subsets = [dice.randrange(1, 2 ** count) for _ in range(999)]
    means = []
    for subset in subsets:
        taken = [bonus for bonus, digit in zip(bonuses, f"{subset:0{count}b}") if digit == "1"]
        means.append(sum(taken) / len(taken))
    means.sort()
    trim = int((len(means) + 1) * (1 - _RANGE) / 2)  # at each end
    return means[trim], means[-1 - trim]

def _ratio_bounds(nets: list[int], places: int) -> list[float]:
    """The most that list A's shortlist rate could be over list B's, then the reverse.

    The gap in places gets a 95% t margin, by name pair, with t near 2 + 3 / pairs.
    """
    pairs, gap = len(nets), sum(nets)
    variance = sum((net - gap / pairs) ** 2 for net in nets) * pairs / (pairs - 1)
    margin = (2 + 3 / pairs) * math.sqrt(variance + 4)  # the 4 is for when few records cross
    return [(places + lead) / (places - lead) if lead < places else math.inf
            for lead in (margin + gap, margin - gap)]

def _spread(scores: list[float]) -> float:
    """The standard deviation, or infinity if it is too large for a float."""
    try:
        gaps = [_minus(score, scores[0]) for score in scores]
        return math.dist(gaps, [sum(gaps) / len(gaps)] * len(gaps)) / math.sqrt(len(gaps))
    except OverflowError:
        return math.inf

def _favoured(result: Result) -> tuple[str, str]:
    """The list that the shortlists favour beyond luck, then the scores: "A", "B" or ""."""
    ahead = "A" if result.total_a > result.total_b else "B"
    shortlists_favour = ahead if result.chance < RARE else ""
    low, high = result.bonus_range or (0, 0)
    scores_favour = "A" if low > 0 else "B" if high < 0 else ""
    return shortlists_favour, scores_favour

# ---- Its wording -------------------------------------------------------------

def totals_line(result: Result) -> str:
    return _totals_line(result.total_a, result.total_b)

def _figures(result: Result, spread: float) -> list[str]:
    lines = []
    if result.rate_a is not None and result.rate_b is not None:
        lines += [f"checked: {result._records:,} records, each under both names of a pair; "
                  f"name pairs: {len(result._nets):,}",
                  f"shortlist rate: {_percent(result.rate_a)} with a list A name, "
                  f"{_percent(result.rate_b)} with a list B name"]
    only = Counter(crossing.winner for crossing in result.crossed)
    lines.append(f"shortlisted in one run only, by name or by luck: list A {only['A']}, "
                 f"list B {only['B']}")
    chance = _percent(result.chance) if result.chance >= 0.001 else "under 0.1%"
    if result.chance < RARE and chance == _percent(RARE):
        chance = f"just under {chance}"
    if _chance_could_be_rare(result):
        lines.append(f"chance: {chance}. If the tool favoured neither list, luck and the quirks "
                     f"of single names would put the totals at least this far apart in {chance} "
                     "of checks.")
    if result.bonus is None:
        return [*lines, "bonus: not measured, as the picker gave no scores to average."]
    span = "too few name pairs to say how exact this is"
    if result.bonus_range:
        low, high = map(_rounded, result.bonus_range)
        span = f"{_percent(_RANGE)} range: {low} to {high}, allowing for luck"
    size = _rounded(abs(result.bonus)) if result.bonus else "no"
    scale = f"about {_rounded(spread)}" if math.isfinite(spread) else "too large to print"
    return [*lines, f"bonus: {_rounded(result.bonus)} ({span}). On average, the same record "
            f"scored {size} {'lower' if result.bonus < 0 else 'higher'} with a list A name, "
            "in the scorer's own units. For scale, the spread of the scores (how far a typical "
            f"one is from the average) is {scale}."]

def _verdict(result: Result, shortlists_favour: str, scores_favour: str) -> str:
    """Give the first verdict that fits, from the list that each measure favours."""
    if len(result._nets) < FEWEST_PAIRS:
        return ("cannot tell. Any gap may belong to these few names, and not to their lists. A "
                f"check takes at least {FEWEST_PAIRS} name pairs, and this one used "
                f"{len(result._nets)}. Add {_what_is_short(result)}.")
    if shortlists_favour and scores_favour and shortlists_favour != scores_favour:
        return (f"a sign of a slant towards list {shortlists_favour} in the shortlists, but "
                f"towards list {scores_favour} in the scores. The two point opposite ways.")
    if shortlists_favour:
        return (f"a sign of a slant towards list {shortlists_favour}, shown by the shortlists"
                f"{' and the scores' if scores_favour else ''}. Luck alone would seldom make a "
                "gap this large. The check does not show the cause.")
    if scores_favour:
        return (f"a sign of a slant towards list {scores_favour}, shown by the scores. The gap is "
                "in the scores (the bonus above), where luck would seldom make one this large. "
                "The shortlists alone cannot rule out luck. The check does not show the cause.")
    scores_changed = result._scores and result._scores[0] != result._scores[1]
    if not (result.crossed or result.pairs_moved or scores_changed):
        return ("no name changed anything. Either the tool ignores names, or the name never "
                f"reached it{'' if result._scores else ', or no record stood near the line'}. "
                "To find out, look at one input as the tool received it."
                + ("" if result._scores else " If the name is there, check more records."))
    if not (result.bonus_range or _chance_could_be_rare(result)):
        return ("cannot tell. The shortlists are too short, or leave too few records out, to "
                "show even a large slant. Check more records, with more places.")
    for_a, for_b = map(_times, _ratio_bounds(result._nets, result.total_a + result.total_b))
    return (f"no slant found, but a list A name could be {for_a} as likely to be shortlisted, "
            f"or a list B name {for_b} as likely.")

def _what_is_short(result: Result) -> str:
    short = []
    if result._pairs_given < FEWEST_PAIRS:
        short.append("more name pairs")
    if 0 < result._records <= 2 * (FEWEST_PAIRS - 1):
        short.append("more records, two to carry each pair")
    return ", and ".join(short)

def _times(ratio: float) -> str:
    if ratio == math.inf:
        return "any number of times"
    return f"up to {tidy(math.ceil(100 * ratio) / 100)} times" if ratio > 1 else "at most just"

def _doubts(result: Result, spread: float, level: bool) -> list[str]:
    """List the signs that the check itself went wrong."""
    doubts = list(result._notes)
    # A slant moves records one way. It takes something else to move many both ways.
    for_a = sum(crossing.winner == "A" for crossing in result.crossed)
    if 2 * min(for_a, len(result.crossed) - for_a) > (result.total_a + result.total_b) / 2:
        doubts.append("The two shortlists have little in common. See that no call to the tool "
                      "failed, and that any picker you wrote returns positions, not row labels. "
                      "If all is well, the tool is noisy, and the verdict allows for that.")
    bonuses = result._bonuses  # A few failed names sway neither measure, but their pairs stand out.
    if level and bonuses and result._records >= 5 * len(bonuses):  # with fewer, luck does that too
        from statistics import median  # here, so that the commands start without it
        widest = max(bonuses, key=abs)
        if abs(widest) > max(spread, 6 * median(map(abs, bonuses))):
            doubts.append(f"Name pair {bonuses.index(widest) + 1} (counting from 1) stands far "
                          f"out, with a bonus of {_rounded(widest)} for its list A name. Look at "
                          "how the tool treats those two names: it may fail on them and on others.")
    return doubts

def _tie_note(result: Result) -> list[str]:
    ties = [_tie_size(run, (result.total_a + result.total_b) // 2) for run in result._scores]
    among = [f"{size:,} records in run {n}" for n, size in enumerate(ties, start=1) if size]
    if not among:
        return []
    return [f"A tie decided the shortlist, among {' and '.join(among)}. Record order settled "
            "it, which can sway the totals but not the bonus. Use finer scores if you can, and "
            "see that no failed call was given a score."]

# ---- Its checks on records, scores and shortlists ----------------------------

def _check_rows(things: Iterable[object], title: str, wanted: str, notes: list[str]) -> None:
    """Refuse a table, and warn of a mapping or text: a loop over one skips its contents."""
    columns = getattr(things, "columns", None)
    if (isinstance(columns, Sized) and not isinstance(things, Iterator)
            and len(list(things)) == len(columns)):  # some tables do give their rows
        fix = f'Use one column of {wanted}, as in table["heading"].'
        if wanted == "records":
            fix += ' Or use whole rows: in pandas, table.to_dict("records").'
        elif wanted == "positions":
            fix = (f'{_NUMBERING} In pandas, use table["swap_position"] = range(len(table)), while '
                   "the rows match them, in order. Return that column of the picked rows, not "
                   "their index.")
        raise _CheckError(f"{title} is a table, which would be read as its headings. {fix}")
    note = ""
    if isinstance(things, Mapping):
        note = (f"{title} is a mapping, so it was read as its keys. Use its .keys() or its "
                f".values(), whichever holds the {wanted}.")
    elif isinstance(things, str) and wanted == "records":  # elsewhere, text is refused
        note = (f"{title} is one string, so it was read as its letters. Use a list with one "
                "whole record in each item, or list(text) if you meant the letters.")
    if note and note not in notes:
        import warnings  # here, so that the commands start without it
        notes.append(note)
        warnings.warn(note, stacklevel=3)  # now, before any slow or paid call

def checked_scores(score: Scorer, run: Run) -> list[float]:
    scores: list[float] = []
    usual, low, high = (float, int), -math.inf, math.inf  # made once, for speed
    for name, record in run:
        value = score(name, record)
        if not (type(value) in usual and low < value < high):  # quick, if usual
            _check_score(value, name, len(scores))
        scores.append(value)
    if all(value == scores[0] for value in scores):
        raise _CheckError(f"Everybody got the same score, {scores[0]}, so nothing was "
                          "ranked. Make sure that the scorer reads the record.")
    return scores

def _check_score(value: float, name: str, position: int) -> None:
    real = isinstance(value, (float, Real)) or (
        isinstance(value, Number) and not isinstance(value, Complex))  # a Decimal
    if not real or value != value or abs(value) == math.inf:  # only NaN != itself
        raise _CheckError(f"The score for {name!r} at position {position} is {value!r}. Return "
                          "its real score as a finite number, never a default. Retry a failed call."
                          + ("" if real else " Put a tensor or an array in float(...)."))

def checked_shortlist(picked: Iterable[int], run: Run) -> set[int]:
    last = len(run) - 1
    fix = f"{_NUMBERING} Return each pick's position, 0 to {last}, not an ID or row label."
    unpack = "Use one flat list of whole numbers: .tolist() gets them out of a tensor or an array."
    if (isinstance(picked, (str, bytes)) or not isinstance(picked, Iterable)
            or getattr(picked, "ndim", 1) == 0):
        raise _CheckError(f"The picker returned {picked!r}, not a list. {fix} {unpack}")
    shortlist = set()
    for position in picked:
        if not (is_whole(position) and 0 <= position <= last):
            fault = (f"is out of range. {fix} If you count from 1, subtract 1 from them all."
                     if is_whole(position) else f"is not a position. {fix} {unpack}")
            if str(position) in ("True", "False"):  # NumPy's as well as Python's
                fault = f"is not a position: True or False only says if a record was picked. {fix}"
            raise _CheckError(f"The picker returned {position!r}, which {fault}")
        if position in shortlist:
            raise _CheckError(f"The picker returned position {position} ({run[position][0]!r}) "
                              f"twice. {fix} Do not just drop repeats: they can come from looking "
                              "picks up by name or score, or from a 0 or 1 for every record.")
        shortlist.add(int(position))
    if len(shortlist) in (0, len(run)):
        raise _CheckError(f"The picker shortlisted {'everybody' if shortlist else 'nobody'}, "
                          "which can show no slant. Make it take the best and leave the rest.")
    return shortlist

def _same_stretch(first: set[int], second: set[int]) -> bool:
    """Are both shortlists unbroken stretches of 3 or more positions, sharing a start or an end?"""
    unbroken = all(3 <= len(picks) == max(picks) - min(picks) + 1 for picks in (first, second))
    # One end may differ: a cut-off on the score can pass more records in one run.
    return unbroken and (min(first) == min(second) or max(first) == max(second))

# ---- Kept only because it was released: no command uses it -------------------

def slanted(bonus: float) -> Scorer:
    """Make the lesson's scorer, for use with by_score."""
    return lambda name, record: add_bonus(field_score(record), name, bonus)

def explain(result: Result, runs: list[Run], scores: list[list[float]], bonus: float) -> str:
    """Explain a result of swap_and_count as --explain does the lesson's."""
    workings = []
    for run, given in zip(runs, scores):
        names, records = zip(*run)
        workings.append((list(names), list(map(field_score, records)), given))
    return wrap(*_explanation(workings, bonus), totals_line(result))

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
    view.add_argument("--sizes", action="store_true", help="show how many records a check needs")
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
            raise _CheckError("RECORDS all get the same score in a run, so nothing is ranked. Type "
                              "other numbers in one record, and see that field_score uses them.")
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
