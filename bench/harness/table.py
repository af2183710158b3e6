"""The lines that are printed for a row."""

from .measure import Outcome, Run

COLUMNS = "{:<22}{:<14}{:>10}{:>10}{:>9}{:>8}  {}"
HEADING = COLUMNS.format("workload", "peer", "ours", "theirs", "ratio", "target", "").rstrip()
TEN_TIMES_TIME = 13
TEN_TIMES_MEMORY = 11


def in_units(value: float, unit: str) -> str:
    prefix, size = next((step for step in (("", 1), ("m", 1e-3), ("µ", 1e-6)) if value >= step[1]), ("n", 1e-9))
    return f"{value / size:.3g} {prefix}{unit}"


def duration(seconds: float) -> str:
    return in_units(seconds, "s")


def length(metres: float) -> str:
    return in_units(metres, "m") if metres >= 1e-9 else "under 1 nm"


def errors(who: str, run: Run) -> str:
    parts = [f"worst error {length(run.worst_error)}"] if run.worst_error is not None else []
    parts += [f"{run.wrong} of {run.checked} checks failed"] if run.checked else []
    parts += [f"{name} {'unknown' if value is None else f'{value:.4g}'}" for name, value in run.notes.items()]
    return f"{who}: {', '.join(parts)}" if parts else ""


def describe(outcome: Outcome) -> str:
    row, ours, theirs = outcome.row, outcome.ours, outcome.theirs

    def verdict(met: bool) -> str:
        return "smoke run" if outcome.smoke else "met" if met else "MISSED"

    details = [errors("ours", ours), errors(row.peer, theirs)]
    if ours.answers:
        details.append(
            f"the two sides differ on {outcome.differing} of {len(ours.answers)} answers, "
            f"and on none by more than {outcome.widest_difference:.3g}"
        )
    if (gain := outcome.two_threads) and row.two_threads:
        details.append(
            f"two threads: {gain:.2f}x as fast, target {row.two_threads}x: {verdict(gain >= row.two_threads)}"
        )
    for what, factor, limit in (
        ("time", outcome.ten_times_time, TEN_TIMES_TIME),
        ("memory", outcome.ten_times_memory, TEN_TIMES_MEMORY),
    ):
        if factor:
            details.append(f"ten times the size: {factor:.1f}x the {what}, limit {limit}x: {verdict(factor <= limit)}")
    if row.peak_mb:
        details.append(
            f"peak memory: {ours.peak_mb:.0f} MB, limit {row.peak_mb}: {verdict(ours.peak_mb < row.peak_mb)}"
        )
    details += [f"{name}: {value:.3g}" for name, value in outcome.beside.items()]
    times = duration(ours.seconds), duration(theirs.seconds)
    result = "WRONG ANSWERS" if ours.wrong else verdict(outcome.ratio >= row.target)
    line = COLUMNS.format(row.workload, row.peer, *times, f"{outcome.ratio:.2f}x", f"{row.target}x", result)
    return "\n    ".join([line, *filter(None, details)])
