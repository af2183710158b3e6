// What the list can be filtered by.
import { type Item, issueKinds, severities, type Side } from "./report";
import { capitalised, issueWords, storeyOf } from "./words";

export interface Facet {
  name: string;
  values: (item: Item) => (string | undefined)[];
  /** Our own terms, in their order. Without them the values are the user's text. */
  terms?: readonly string[];
}

const ofSides = (field: keyof Side) => ({ clash }: Item) => [clash.a[field], clash.b[field]];
const methods = { mesh: "measured", crossed: "crossed", estimate: "estimated" };

function typePair({ clash }: Item): string[] {
  return [[clash.a, clash.b].map(({ type }) => type.replace(/^Ifc|StandardCase$/g, "")).sort().join(" × ")];
}

/** The state comes first, since it also chooses between this report's clashes and the earlier one's. */
export const facets: Facet[] = [
  { name: "State", values: ({ state }) => [state], terms: ["new", "active", "resolved", "not_retested"] },
  { name: "Issue", values: ({ clash }) => [clash.issue], terms: issueKinds },
  { name: "Status", values: ({ clash }) => [clash.status], terms: ["hard", "clearance", "touch"] },
  { name: "Severity", values: ({ clash }) => [clash.severity], terms: severities },
  {
    name: "Decision",
    values: ({ clash: { decision }, unsaved }) => [
      decision?.status ?? "open",
      decision?.reopened ? "reopened" : undefined,
      unsaved ? "unsaved" : undefined,
    ],
    terms: ["open", "reopened", "reviewed", "approved", "unsaved"],
  },
  { name: "Assignee", values: ({ clash }) => [(clash.decision?.assignee.trim() ?? "") || "(nobody)"] },
  { name: "Storey", values: ({ clash }) => [storeyOf(clash)] },
  { name: "Discipline", values: ofSides("discipline") },
  { name: "Type pair", values: typePair },
  { name: "Type", values: ofSides("type") },
  { name: "File", values: ofSides("file") },
  { name: "Rule", values: ({ clash }) => [clash.rule] },
  { name: "Distance", values: ({ clash }) => [methods[clash.distance_kind]], terms: Object.values(methods) },
];

export function wordingOf(facet: string, value: string): string {
  if (facet === "Issue") return capitalised(issueWords[value as keyof typeof issueWords]);
  return facet === "Discipline" || facets.find(({ name }) => name === facet)?.terms ? capitalised(value) : value;
}
