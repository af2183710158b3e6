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

/** Whether the fix's run takes part in the clash. */
export function isAbout(fix: Fix | undefined, { a, b }: Clash): boolean {
  return fix?.elements?.some((one) => keyOf(one) === keyOf(a) || keyOf(one) === keyOf(b)) ?? false;
}

/** The name that somebody gave the group last. It is empty if they took it away. */
function givenTitle(id: string, clashes: Clash[]): string | undefined {
  const namings = clashes.flatMap(historyOf).filter(({ group, title }) => group === id && title !== undefined);
  return inOrder(namings).at(-1)?.title;
}

/** Puts each present item in its group. A fix holds for its run in whatever group that is. */
export function arrange(report: Report, items: Item[]): void {
  const reported = new Map(report.groups.map((group, rank) => [group.id, { ...group, rank }]));
  const fixOf = (clash: Clash) => {
    const fix = reported.get(clash.group)?.fix;
    return isAbout(fix, clash) ? fix : undefined;
  };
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
      // A schedule of openings begins each title with its verdict, which stands in for a rule.
      named: Boolean(given) || (isUnchanged && was.title.startsWith(`${clashes[0].rule}, `)),
      severity: severities.find((one) => clashes.some(({ severity }) => severity === one)) ?? "medium",
      clashes: clashes.map((clash) => clash.id),
      fix: isUnchanged ? was.fix : clashes.map(fixOf).find(Boolean),
      rank: reported.get(clashes[0].group)?.rank ?? 0,
    };
    for (const item of own) item.group = group;
  }
}

/** The fix of the items' group, if it moves an element of theirs. */
export function fixFor(items: Item[]): Fix | undefined {
  const fix = items.at(0)?.group?.fix;
  return items.some(({ clash }) => isAbout(fix, clash)) ? fix : undefined;
}
