// How a history of changes gives a decision. The rules are those of src/clash/review/history.cpp.
import type { Triple } from "../payload";
import type { Basis, Box, Clash, Decision, Entry, Fields } from "./report";

export const fieldNames = ["status", "assignee", "due", "comment"] as const;
export const undecided: Required<Fields> = { status: "open", assignee: "", due: "", comment: "" };

export function basisOf({ status, distance, overlap, point, box }: Clash): Basis {
  return { status, distance, volume: overlap?.volume ?? 0, thickness: overlap?.thickness ?? 0, point, box };
}

function hasGrown(then: Basis, now: Basis): boolean {
  if ((then.status === "hard") !== (now.status === "hard")) return now.status === "hard";
  if (then.volume === 0 && now.volume === 0) return now.distance < then.distance - 1e-4;
  return now.volume > then.volume * 1.01 || now.thickness > then.thickness * 1.25 + 1e-4;
}

function hasMovedAway(then: Basis, now: Basis): boolean {
  const [least, most] = [0.05, 0.25];
  const holds = ([low, high]: Box, room: (side: number) => number, points: Triple[]) =>
    points.flat().every((value, i) => {
      const margin = room(high[i % 3] - low[i % 3]);
      return low[i % 3] - margin <= value && value <= high[i % 3] + margin;
    });
  if (!then.box && !now.box) return Math.hypot(...now.point.map((value, k) => value - then.point[k])) > most;
  if (!then.box || (then.status === "hard" && now.status !== "hard")) {
    return now.box !== undefined && !holds(now.box, () => least, [then.point]);
  }
  return !holds(then.box, (side) => Math.min(Math.max(side / 2, least), most), now.box ?? [now.point]);
}

/** The second by which an entry is ordered. */
function secondOf({ after, time }: Entry): string {
  const date = new Date(after ?? time);
  return Number.isNaN(date.getTime()) ? "" : utcText(date);
}

export function utcText(date: Date): string {
  return date.toISOString().replace(/\.\d+/, "");
}

/** Of two verdicts that nothing else orders, the approval comes first, and so loses. */
export function inOrder(history: Entry[]): Entry[] {
  const rank = (entry: Entry) => 2 * (entry.turn ?? 0) + Number(entry.status !== "approved");
  return [...history].sort((p, q) => secondOf(p).localeCompare(secondOf(q)) || rank(p) - rank(q));
}

/** What an entry made at `time` needs to follow all of `history`, whatever the clocks say. */
export function placeAfter(history: Entry[], time: string): Pick<Entry, "after" | "turn"> {
  const last = history.at(-1);
  if (!last || secondOf(last) < time) return {};
  return { after: secondOf(last) > time ? secondOf(last) : undefined, turn: (last.turn ?? 0) + 1 };
}

export function isSame(p: Entry, q: Entry): boolean {
  const keys = [...fieldNames, "group", "title", "time", "author"] as const;
  return keys.every((key) => p[key] === q[key]) && (p.turn ?? 0) === (q.turn ?? 0);
}

/** A decision that a program set directly has no history, and becomes its own first entry. */
export function historyOf({ decision }: Clash): Entry[] {
  if (!decision || decision.history.length > 0) return decision?.history ?? [];
  const { comment, assignee, due, group, basis, time = "" } = decision;
  const status = decision.reopened ? "approved" : decision.status;
  const fields = { comment: comment || undefined, assignee: assignee || undefined, due, group };
  return [{ ...fields, status: status === "open" ? undefined : status, basis, time, author: "", whole: true }];
}

/** Each field as the last entry leaves it. An approval stands only while it covers the clash. */
export function settled(clash: Clash, history: Entry[]): Decision {
  const now = basisOf(clash);
  let { status, assignee, due, comment } = undecided;
  let basis = now;
  let group: string | undefined;
  for (const entry of history) {
    if (entry.whole && !entry.status && entry.comment === comment) status = "open";
    if (entry.status) [status, basis] = [entry.status, entry.basis ?? now];
    ({ assignee = assignee, due = due, comment = comment, group = group } = entry);
  }
  if (status !== "approved") basis = now;
  const reopened = status === "approved" && (hasGrown(basis, now) || hasMovedAway(basis, now));
  const { time } = history[history.length - 1];
  return { status: reopened ? "open" : status, comment, assignee, due, group, time, reopened, basis, history };
}
