import { button, choose, type Choice, el, toggle } from "../dom";
import { decimal } from "../numbers";
import { type Clash, type Item, severities, type Side } from "./report";
import { capitalised, nameOf, storeyOf } from "./words";

interface Facet {
  name: string;
  values: (item: Item) => (string | undefined)[];
  /** Our own terms, in their order. Without them the values are the user's text. */
  terms?: readonly string[];
}

const ofSides = (field: keyof Side) => ({ clash }: Item) => [clash.a[field], clash.b[field]];
const methods = { mesh: "measured", crossed: "crossed", estimate: "estimated" };

const facets: Facet[] = [
  { name: "State", values: ({ state }) => [state], terms: ["new", "active", "resolved", "not_retested"] },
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
  { name: "Distance", values: ({ clash }) => [methods[clash.distance_kind]], terms: Object.values(methods) },
  { name: "Rule", values: ({ clash }) => [clash.rule] },
  { name: "Discipline", values: ofSides("discipline") },
  { name: "Type", values: ofSides("type") },
  { name: "File", values: ofSides("file") },
  { name: "Storey", values: ofSides("storey") },
  { name: "Assignee", values: ({ clash }) => [clash.decision?.assignee] },
];

const collator = new Intl.Collator(undefined, { numeric: true });
const largest = (size: (clash: Clash) => number) => (p: Clash, q: Clash) => size(q) - size(p);
const alphabetical = (text: (clash: Clash) => string) => (p: Clash, q: Clash) => collator.compare(text(p), text(q));

const orders: Record<string, (p: Clash, q: Clash) => number> = {
  "Worst first": () => 0,
  "Largest overlap": largest(({ overlap }) => overlap?.volume ?? 0),
  "Thickest overlap": largest(({ overlap }) => overlap?.thickness ?? 0),
  "By distance": largest(({ distance }) => -distance),
  "By name": alphabetical(({ a }) => nameOf(a)),
  "By storey": alphabetical(storeyOf),
};

const searched = ["id", "name", "type", "type_name", "file", "storey"] as const;

function searchText({ clash, group }: Item): string {
  const sides = [clash.a, clash.b].flatMap((side) => searched.map((field) => side[field]));
  const { comment, assignee, history = [] } = clash.decision ?? {};
  const own = [clash.id, clash.rule, clash.relation, clash.note, group?.id, comment, assignee];
  return [...sides, ...own, ...history.flatMap((entry) => [entry.comment, entry.author])].join("\n").toLowerCase();
}

/** The controls above the list, and which clashes they let through in what order. */
export class Filters {
  readonly element: HTMLElement;
  readonly search = el("input", { type: "search", placeholder: "Search names, ids, comments", ariaLabel: "Search" });
  readonly grouping = toggle("Group", "Gather clashes with one cause (G)", true, () => this.changed());

  private readonly menus: HTMLSelectElement[];
  private readonly order: HTMLSelectElement;
  private readonly clearer: HTMLButtonElement;
  private readonly tally = el("output", "tally");
  private texts: string[] | undefined;

  constructor(
    private readonly items: Item[],
    private readonly changed: () => void,
  ) {
    this.search.oninput = changed;
    this.menus = facets.map(({ name }) => choose(name, [], changed));
    this.order = choose("Order", Object.keys(orders).map((name) => [name, name]), changed);
    this.clearer = button("Clear", "Clear the filters", () => this.only(), "link");
    const arranging = el("div", "arranging", this.tally, this.clearer, this.order, this.grouping);
    this.element = el("div", "filters", this.search, el("div", "facets", ...this.menus), arranging);
    this.recount();
  }

  /** Clears every filter, and sets the one that is named. */
  only(name?: string, value = ""): void {
    this.search.value = "";
    this.menus.forEach((menu, k) => (menu.value = facets[k].name === name ? value : ""));
    this.changed();
  }

  /** Brings the menus up to date with the decisions. A menu that could tell no two clashes apart is hidden. */
  recount(): void {
    this.texts = undefined;
    facets.forEach((facet, k) => {
      const menu = this.menus[k];
      const chosen = menu.value;
      const counted = facet.name === "State" ? this.items : this.items.filter(({ present }) => present);
      const counts = new Map<string, number>(chosen ? [[chosen, 0]] : []);
      for (const item of counted) {
        for (const value of new Set(facet.values(item))) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
      }
      const values = facet.terms?.filter((term) => counts.has(term)) ?? [...counts.keys()].sort(collator.compare);
      const wording = (value: string) => (facet.terms ? capitalised(value) : value);
      const label = (value: string) => `${wording(value)} (${decimal(counts.get(value) ?? 0)})`;
      const choices: Choice[] = [["", facet.name], ...values.map((value): Choice => [value, label(value)])];
      menu.replaceChildren(...choices.map(([value, text]) => el("option", { value }, text)));
      menu.value = chosen;
      const always = chosen !== "" || facet.name === "Decision" || (facet.name === "State" && counts.size > 0);
      menu.hidden = !always && [...counts.values()].every((count) => count === counted.length);
    });
  }

  apply(): Item[] {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const texts = words.length > 0 ? (this.texts ??= this.items.map(searchText)) : [];
    const chosen = facets.map((facet, k) => ({ facet, value: this.menus[k].value })).filter(({ value }) => value);
    // Clashes of an earlier report are listed only when their state is asked for.
    const pool = this.items.filter((item) => item.present || item.state === this.menus[0].value);
    const passed = pool.filter(
      (item) =>
        chosen.every(({ facet, value }) => facet.values(item).includes(value)) &&
        words.every((word) => texts[item.index].includes(word)),
    );
    for (const menu of this.menus) menu.classList.toggle("set", menu.value !== "");
    this.clearer.hidden = words.length + chosen.length === 0;
    const noun = passed.length === 1 ? "result" : "results";
    this.tally.value = `${decimal(passed.length)} ${this.clearer.hidden ? noun : `of ${decimal(pool.length)}`}`;
    const order = orders[this.order.value];
    return passed.sort((p, q) => order(p.clash, q.clash));
  }

  get grouped(): boolean {
    return this.grouping.ariaPressed === "true";
  }

  /** Whether groups should keep the report's own order, which ranks them by all their members. */
  get ranked(): boolean {
    return this.order.selectedIndex === 0;
  }
}
