import { button, choose, el, fill, toggle } from "../dom";
import { counted, decimal } from "../numbers";
import { facets, wordingOf } from "./facets";
import type { Clash, Item } from "./report";
import { Search } from "./search";
import { nameOf, storeyOf } from "./words";

const collator = new Intl.Collator(undefined, { numeric: true });
const largest = (size: (clash: Clash) => number) => (p: Clash, q: Clash) => size(q) - size(p);
const alphabetical = (text: (clash: Clash) => string) => (p: Clash, q: Clash) => collator.compare(text(p), text(q));
const usualLast = largest(({ issue }) => Number(issue !== "usual"));

const orders: Record<string, (p: Clash, q: Clash) => number> = {
  "Worst first": () => 0,
  "Largest overlap": largest(({ overlap }) => overlap?.volume ?? 0),
  "Thickest overlap": largest(({ overlap }) => overlap?.thickness ?? 0),
  "By distance": largest(({ distance }) => -distance),
  "By name": alphabetical(({ a }) => nameOf(a)),
  "By storey": alphabetical(storeyOf),
};

function placeOfFacet(name: string): number {
  return facets.findIndex((facet) => facet.name === name);
}

/** The controls above the list, and which clashes they let through in what order. */
export class Filters {
  readonly element: HTMLElement;
  readonly search = el("input", { type: "search", placeholder: "Search names, places, comments", ariaLabel: "Search" });
  readonly grouping = toggle("Group", "Gather clashes with one cause (G)", true, () => this.changed());

  private readonly menus: HTMLSelectElement[];
  private readonly order: HTMLSelectElement;
  private readonly clearer: HTMLButtonElement;
  private readonly tally = el("output", "tally");
  private index: Search;
  /** For each item and facet, its values. */
  private values: string[][][] = [];
  private counts: Map<string, number>[] = [];

  constructor(
    private readonly items: Item[],
    private readonly changed: () => void,
  ) {
    this.index = new Search(items);
    this.search.oninput = changed;
    this.menus = facets.map(({ name }) => choose(name, [], changed));
    this.order = choose("Order", Object.keys(orders).map((name) => [name, name]), changed);
    this.clearer = button("Clear", "Clear the filters", () => this.only(), "link");
    const menus = el("div", "facets", ...this.menus);
    const opener = toggle("Filters", "Show the filters", false, (on) => menus.classList.toggle("opened", on));
    const arranging = el("div", "arranging", this.tally, this.clearer, this.order, this.grouping);
    this.element = el("div", "filters", el("div", "searching", this.search, opener), menus, arranging);
  }

  /** Clears every filter, and sets the one that is named. */
  only(name = "", value = ""): void {
    this.search.value = "";
    for (const menu of this.menus) menu.value = "";
    if (name) this.flip(name, value);
    else this.changed();
  }

  /** Sets one filter beside the others, or clears it if it has that value. */
  flip(name: string, value: string): void {
    const menu = this.menus[placeOfFacet(name)];
    menu.append(el("option", { value }));
    menu.value = menu.value === value ? "" : value;
    this.changed();
  }

  chosen(name: string): string {
    return this.menus[placeOfFacet(name)].value;
  }

  /** How many results each value of a facet would list, with the other filters as they are. */
  countsOf(name: string): Map<string, number> {
    return this.counts[placeOfFacet(name)];
  }

  /** Brings the menus up to date with the decisions. A menu that could tell no two clashes apart is hidden. */
  recount(): void {
    this.index = new Search(this.items);
    const distinct = (all: (string | undefined)[]) => all.filter((one, i) => one && all.indexOf(one) === i) as string[];
    this.values = this.items.map((item) => facets.map((facet) => distinct(facet.values(item))));
    facets.forEach(({ name }, k) => {
      const first = this.values.at(0)?.[k] ?? [];
      const isLikeFirst = (own: string[]) => own.length === first.length && own.every((one) => first.includes(one));
      const always = this.menus[k].value !== "" || name === "Decision" || (name === "State" && first.length > 0);
      this.menus[k].hidden = !always && this.values.every((own) => isLikeFirst(own[k]));
    });
    this.sift();
  }

  apply(): Item[] {
    const passed = this.sift();
    const groups = new Set(passed.map(({ group, index }) => group?.id ?? index)).size;
    const folded = this.grouped && groups < passed.length ? ` in ${counted(groups, "group")}` : "";
    this.tally.value = counted(passed.length, "result") + folded;
    const order = orders[this.order.value];
    return passed.sort((p, q) => usualLast(p.clash, q.clash) || order(p.clash, q.clash));
  }

  get narrows(): boolean {
    return this.search.value.trim() !== "" || this.menus.some(({ value }) => value);
  }

  get grouped(): boolean {
    return this.grouping.ariaPressed === "true";
  }

  /** Whether groups should keep the report's own order, which ranks them by all their members. */
  get ranked(): boolean {
    return this.order.selectedIndex === 0;
  }

  /** The items that pass. Each also counts for its values, and one that fails a single facet counts for that one. */
  private sift(): Item[] {
    const chosen = this.menus.map(({ value }) => value);
    this.counts = chosen.map((value) => new Map(value ? [[value, 0]] : []));
    const passed = this.items.filter(this.index.matcher(this.search.value)).filter((item) => {
      const own = this.values[item.index];
      // Clashes of an earlier report are listed only when their state is asked for.
      const failed = chosen.map((value, k) => (value ? !own[k].includes(value) : k === 0 && !item.present));
      const failures = failed.filter(Boolean).length;
      this.counts.forEach((counts, k) => {
        if (failures === Number(failed[k])) for (const value of own[k]) counts.set(value, (counts.get(value) ?? 0) + 1);
      });
      return failures === 0;
    });
    facets.forEach(({ name, terms }, k) => {
      const [menu, counts] = [this.menus[k], this.counts[k]];
      const values = terms?.filter((term) => counts.has(term)) ?? [...counts.keys()].sort(collator.compare);
      const label = (value: string) => `${wordingOf(name, value)} (${decimal(counts.get(value) ?? 0)})`;
      fill(menu, el("option", { value: "" }, name), ...values.map((value) => el("option", { value }, label(value))));
      menu.value = chosen[k];
      menu.classList.toggle("set", chosen[k] !== "");
    });
    this.clearer.hidden = !this.narrows;
    return passed;
  }
}
