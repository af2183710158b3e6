// The JSON report, as far as the page reads it. docs/reports.md describes the format.
import type { Triple } from "../payload";

export const severities = ["critical", "high", "medium", "low"] as const;
export type Severity = (typeof severities)[number];
export type Status = "hard" | "clearance" | "touch";
export type DecisionStatus = "open" | "reviewed" | "approved";

export const issueKinds = ["move", "opening", "usual"] as const;

export interface Named {
  id: string;
  type: string;
  name: string;
  key?: string;
  type_name?: string;
}

export function keyOf({ key, id }: Named): string {
  return key ?? id;
}

export interface Side extends Named {
  file: string;
  storey?: string;
  discipline?: string;
}

export type Box = [low: Triple, high: Triple];

/** What a clash measured when it was approved. */
export interface Basis {
  status: Status;
  distance: number;
  volume: number;
  thickness: number;
  point: Triple;
  box?: Box;
}

export interface Fields {
  status: DecisionStatus;
  comment: string;
  assignee: string;
  due?: string;
}

/** A change to a decision, in its history. */
export interface Entry extends Partial<Fields> {
  time: string;
  author: string;
  group?: string;
  title?: string;
  basis?: Basis;
  after?: string;
  turn?: number;
  whole?: boolean;
}

export interface Decision extends Fields {
  time?: string;
  group?: string;
  reopened?: boolean;
  basis?: Basis;
  history: Entry[];
}

type Texts<Key extends string> = Partial<Record<Key, string>>;

export interface Topic extends Texts<"status" | "priority" | "assignee" | "due" | "created" | "author"> {
  title: string;
  description?: string;
  labels?: string[];
  links?: string[];
  comments?: Texts<"time" | "author" | "text">[];
  viewpoints?: Texts<"snapshot">[];
  documents?: Texts<"file" | "url">[];
  files?: { name: string; content: string }[];
  clashes?: string[];
}

export interface Run {
  date?: string;
  new: number;
  active: number;
  resolved: number;
  approved: number;
}

export interface Clash {
  id: string;
  rule: string;
  severity: Severity;
  group: string;
  a: Side;
  b: Side;
  status: Status;
  relation: "duplicate" | "flush" | "gap" | "contained" | "through" | "skin" | "partial" | "enclosed" | "zone";
  issue: (typeof issueKinds)[number];
  section_taken?: number;
  location: Texts<"storey" | "grid" | "space">;
  distance: number;
  distance_kind: "mesh" | "crossed" | "estimate";
  point: Triple;
  box?: Box;
  depth?: { lower: number; upper: number };
  separation?: Triple;
  overlap?: { volume: number; thickness: number; extents: Triple };
  point_a?: Triple;
  point_b?: Triple;
  note?: string;
  state?: "new" | "active";
  previous_status?: Status;
  decision?: Decision;
  reason?: string;
}

export interface Fix extends Partial<Record<"elements" | "follows" | "hosts" | "blocked_by", Named[]>> {
  kind: "move" | "opening" | "none" | "unknown";
  words: string;
  move?: Triple;
}

interface ReportedGroup {
  id: string;
  title: string;
  severity: Severity;
  clashes: string[];
  fix?: Fix;
}

/** A group as it stands in the page. */
export interface Group extends ReportedGroup {
  rank: number;
  /** Its title says more than its elements' names do. */
  named: boolean;
}

export interface Rule {
  name: string;
  mode: "hard" | "clearance" | "duplicate" | "zone";
  tolerance: number;
  clearance?: number;
  elements_a: number;
  elements_b: number;
  results: number;
}

export interface Report {
  project?: { id: string; name: string };
  date?: string;
  files: string[];
  elements: number;
  unselected: number;
  precision_floor: number;
  too_coarse?: number;
  skins: number;
  left_out?: string;
  warnings: string[];
  unchecked: (Side & { reason: string })[];
  notes: (Side & { note: string })[];
  rules: Rule[];
  exclusions: { description: string; hidden: number }[];
  groups: ReportedGroup[];
  joined?: { id: string; clashes: string[] }[];
  clashes: Clash[];
  resolved?: Clash[];
  not_retested?: Clash[];
  archived?: Clash[];
  runs?: Run[];
  topics?: Topic[];
  replies?: Topic[];
}

/** A clash that the page can show: a present one, or one of an earlier report. */
export interface Item {
  clash: Clash;
  /** Its place among all items, which is also its rank and its place in the model's data. */
  index: number;
  state: "new" | "active" | "resolved" | "not_retested" | undefined;
  present: boolean;
  group?: Group;
  /** Its decision has a change that no file has yet. */
  unsaved?: boolean;
}

export function itemsOf(report: Report): Item[] {
  const earlier = (state: "resolved" | "not_retested") =>
    (report[state] ?? []).map((clash) => ({ clash, state, present: false }));
  return [
    ...report.clashes.map((clash) => ({ clash, state: clash.state, present: true })),
    ...earlier("resolved"),
    ...earlier("not_retested"),
  ].map((item, index) => ({ ...item, index }));
}
