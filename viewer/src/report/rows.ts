// What a line of the list says.
import { el } from "../dom";
import { counted, decimal, length, volume } from "../numbers";
import { historyOf } from "./history";
import { type Fix, type Group, type Item, keyOf } from "./report";
import { capitalised, distanceOf, harmOf, nameOf, placeOf } from "./words";

export function tag(term: string, text = capitalised(term)): HTMLElement {
  return el("span", `tag ${term}`, text);
}

function remarkable({ clash: { decision }, state, unsaved }: Item): string[] {
  const terms = [state, decision?.reopened ? "reopened" : decision?.status, unsaved && "unsaved"];
  return terms.flatMap((term) => (term && term !== "active" && term !== "open" ? term : []));
}

/** What is remarkable about the clashes' histories, with a count where it holds for only some of them. */
export function historyTags(items: Item[]): HTMLElement[] {
  const all = items.flatMap(remarkable);
  return [...new Set(all)].map((term) => {
    const count = all.filter((other) => other === term).length;
    return count < items.length ? tag(term, `${decimal(count)} ${term}`) : tag(term);
  });
}

export function totalVolume(items: Item[]): number {
  return items.reduce((sum, { clash }) => sum + (clash.overlap?.volume ?? 0), 0);
}

function cut(className: string, text: string): HTMLElement {
  return el("span", { className, title: text }, text);
}

function advice({ words }: Fix): HTMLElement {
  return cut("figure advice", capitalised(words));
}

/** Who is to act, and whether anybody has said anything. */
function marks(items: Item[]): (HTMLElement | false)[] {
  const assignees = [...new Set(items.map(({ clash }) => clash.decision?.assignee ?? ""))].filter(Boolean);
  const said = new Set(items.flatMap(({ clash }) => historyOf(clash).flatMap(({ comment = "" }) => comment || [])));
  const title = counted(said.size, "comment");
  return [
    assignees.length > 0 && cut("assignee", assignees.join(", ")),
    said.size > 0 && el("span", { className: "comments", title }, decimal(said.size)),
  ];
}

function issueTag([{ clash }]: Item[]): HTMLElement | false {
  return clash.issue !== "move" && tag(`issue-${clash.issue}`, capitalised(clash.issue));
}

export function clashContent(item: Item): HTMLElement[] {
  const { clash } = item;
  const alone = item.group?.clashes.length === 1 ? item.group : undefined;
  const thickness = clash.overlap && clash.overlap.thickness > 0 && `${length(clash.overlap.thickness)} thick`;
  const figure = [distanceOf(clash), harmOf(clash) || (clash.distance_kind !== "crossed" && thickness)];
  const measured = cut(`figure ${clash.distance_kind}`, figure.filter(Boolean).join(" · "));
  const place = [alone?.fix && harmOf(clash), placeOf(clash)].filter(Boolean).join(" · ");
  const mover = alone?.fix?.elements?.some((one) => keyOf(one) === keyOf(clash.a)) ? "a" : "b";
  const names = alone?.named
    ? [cut("name given", alone.title), cut("figure", `${nameOf(clash.a)} and ${nameOf(clash.b)}`)]
    : [cut("name a", nameOf(clash.a)), cut("name b", nameOf(clash.b))];
  return [
    el("div", "line", names[0], ...historyTags([item])),
    el("div", "line", names[1], issueTag([item]) || tag(clash.status)),
    el("div", "line", ...(alone?.fix ? [el("i", `swatch ${mover}`), advice(alone.fix)] : [measured])),
    el("div", "line", cut("figure", place), ...marks([item])),
  ];
}

export function groupContent({ title, fix }: Group, items: Item[]): HTMLElement[] {
  const overlap = totalVolume(items) > 0 ? `${volume(totalVolume(items))} of overlap` : "";
  const places = new Set(items.map(({ clash }) => clash.location.storey));
  const facts = [counted(items.length, "result"), places.size > 1 ? `${places.size} storeys` : placeOf(items[0].clash)];
  return [
    el("div", "line", el("div", { className: "title", title }, title), ...historyTags(items), issueTag(items)),
    el("div", "line", fix ? advice(fix) : cut("figure", overlap)),
    el("div", "line", cut("figure", facts.filter(Boolean).join(" · ")), ...marks(items)),
  ];
}
