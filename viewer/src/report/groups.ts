// The groups as people have arranged them. The rules are those of src/clash/resolve/groups.cpp.
import { counted } from "../numbers";
import { historyOf, inOrder } from "./history";
import { type Clash, type Fix, type Group, type Item, keyOf, type Report, severities } from "./report";
import { nameOf } from "./words";

function madeTitle(clashes: Clash[]): string {
  const [{ a, b }] = clashes;
  if (clashes.length === 1) return `${nameOf(a)} and ${nameOf(b)}`;
  const shared = [a, b].find((side) => clashes.every((one) => [one.a, one.b].map(keyOf).includes(keyOf(side))));
  if (shared) return `${nameOf(shared)} and ${counted(clashes.length, "element")}`;
  return `${counted(clashes.length, "clash", "clashes")} around ${nameOf(a)}`;
}

/** The name that somebody gave the group last. It is empty if they took it away. */
export function givenTitle(id: string, clashes: Clash[]): string | undefined {
  const namings = clashes.flatMap(historyOf).filter(({ group, title }) => group === id && title !== undefined);
  return inOrder(namings).at(-1)?.title;
}

/** Puts each present item in its group. A group whose members have changed has no fix until the next check. */
export function arrange(report: Report, items: Item[]): void {
  const reported = new Map(report.groups.map((group, rank) => [group.id, { ...group, rank }]));
  const members = new Map<string, Item[]>();
  for (const item of items.filter(({ present }) => present)) {
    const id = (item.clash.decision?.group ?? "") || item.clash.group;
    if (!members.get(id)?.push(item)) members.set(id, [item]);
  }
  for (const [id, own] of members) {
    const clashes = own.map(({ clash }) => clash);
    const was = reported.get(id);
    const isUnchanged = was?.clashes.length === clashes.length && clashes.every(({ group }) => group === id);
    const given = givenTitle(id, clashes);
    const group: Group = {
      id,
      title: (given ?? (isUnchanged ? was.title : "")) || madeTitle(clashes),
      named: Boolean(given),
      severity: severities.find((one) => clashes.some(({ severity }) => severity === one)) ?? "medium",
      clashes: clashes.map((clash) => clash.id),
      fix: isUnchanged ? was.fix : undefined,
      regrouped: !isUnchanged,
      rank: reported.get(clashes[0].group)?.rank ?? 0,
    };
    for (const item of own) item.group = group;
  }
}

/** The fix of the items' group, if it moves an element of theirs. */
export function fixFor(items: Item[]): Fix | undefined {
  const fix = items.at(0)?.group?.fix;
  const run = new Set(fix?.elements?.map(keyOf));
  return items.some(({ clash }) => run.has(keyOf(clash.a)) || run.has(keyOf(clash.b))) ? fix : undefined;
}
