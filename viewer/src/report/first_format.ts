// Takes over what the first release's page stored: whole decisions by clash id, under a hash of their report.
import { basisOf, fieldNames, historyOf, settled, undecided } from "./history";
import type { Basis, Clash, Entry, Fields, Report } from "./report";
import { type Action, type Store, storedKeys, storedValue } from "./store";

type Stored = Fields & { time: string; reopened?: boolean; basis?: Partial<Basis> };

interface Draft {
  decisions?: Record<string, Stored>;
  unsaved?: string[];
}

function actionFor(stored: Stored, clash: Clash, report: Report): Action | undefined {
  const { time } = stored;
  const earlier = historyOf(clash).filter((entry) => entry.time < time);
  const before = { ...undecided, ...(earlier.length > 0 && settled(clash, earlier)) };
  const fields = fieldNames.filter((name) => name !== "due" && stored[name] !== before[name]);
  const change: Entry = { time, author: "", ...Object.fromEntries(fields.map((name) => [name, stored[name]])) };
  if (stored.reopened) delete change.status;
  if (fieldNames.every((name) => change[name] === undefined)) return undefined;
  const action: Action = { change, clashes: { [clash.id]: {} }, made: Date.parse(time) };
  if (change.status !== "approved") return action;
  // That page did not record what a new approval was for, so it cannot hold for a model that was exported after it.
  if (!stored.basis && (clash.previous_status ?? (report.date ?? "") > time)) {
    const remark = "It was approved in an earlier page, for older models. Approve it again if that still holds.";
    return { ...action, change: { ...change, status: "reviewed" }, remark };
  }
  return { ...action, change: { ...change, basis: { ...basisOf(clash), ...stored.basis } } };
}

/** The old keys stay, since they may hold other projects' decisions too. */
export function takeOverFirstFormat(store: Store, report: Report, clashes: Map<string, Clash>): void {
  for (const key of storedKeys("impinge-decisions-1-")) {
    const draft = storedValue(key) as Draft | undefined;
    const unsaved = new Set(draft?.unsaved);
    for (const [id, stored] of Object.entries(draft?.decisions ?? {})) {
      const [clash, name] = [clashes.get(id), `first-${id}-${stored.time}`];
      // One that was downloaded may have come into the report, and been replaced there since.
      const isKnown = ({ time }: Entry) => (unsaved.has(id) ? time === stored.time : time >= stored.time);
      if (!clash || store.actions.has(name) || historyOf(clash).some(isKnown)) continue;
      const action = actionFor(stored, clash, report);
      if (action) store.put(name, { ...action, filed: unsaved.has(id) ? undefined : "download" });
      if (action && unsaved.has(id)) store.keepCopies([clash]);
    }
  }
}
