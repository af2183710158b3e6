"""The lines that are printed for a row."""

from .measure import Outcome, Run

COLUMNS = "{:<22}{:<14}{:>10}{:>10}{:>9}{:>8}  {}"
HEADING = COLUMNS.format("workload", "peer", "ours", "theirs", "ratio", "target", "").rstrip()
TEN_TIMES_TIME = 13
TEN_TIMES_MEMORY = 11


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds / 1e-9:.3g} ns"


def errors(who: str, run: Run) -> str:
    parts = [f"{run.wrong} of {run.checked} wrong ({run.wrong / run.checked:.2%})"] if run.checked else []
    parts += [f"{name} {'unknown' if value is None else f'{value:.4g}'}" for name, value in run.notes.items()]
    return f"{who}: {', '.join(parts)}" if parts else ""


def describe(outcome: Outcome) -> str:
    row, ours, theirs = outcome.row, outcome.ours, outcome.theirs

    def verdict(met: bool) -> str:
        return "smoke run" if outcome.smoke else "met" if met else "MISSED"

    details = [errors("ours", ours), errors(row.peer, theirs)]
    if ours.answers:
        details.append(f"the two sides differ on {outcome.differing} of {len(ours.answers)} answers")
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
