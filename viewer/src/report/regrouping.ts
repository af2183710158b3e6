// The controls that merge, split and name groups.
import { button, el, fill, showDialog } from "../dom";
import { counted, decimal } from "../numbers";
import { type Decisions, freshName } from "./decisions";
import type { Row } from "./list";
import type { Group, Item } from "./report";
import { Search } from "./search";
import { nameOf, placeOf } from "./words";

interface Option {
  text: string;
  remark: string;
  items: Item[];
}

/** A dialog whose Enter and main button both do `done`. */
function ask(title: string, verb: string, done: () => void, ...content: HTMLElement[]): HTMLButtonElement {
  const confirm = el("button", "primary", verb);
  const form = el("form", "asking", ...content, confirm);
  const dialog = showDialog(title, form);
  form.querySelector("input")?.focus();
  form.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    done();
  };
  return confirm;
}

function askWhich(title: string, verb: string, options: Option[], done: (items: Item[]) => void): void {
  const most = 100;
  const search = new Search(options.flatMap(({ items }) => items));
  const ticked = new Set<Option>();
  const query = el("input", { type: "search", placeholder: "Search", ariaLabel: "Find", oninput: draw });
  const lines = el("div", "options");
  const confirm = ask(title, verb, () => done([...ticked].flatMap(({ items }) => items)), query, lines);
  function draw(): void {
    const passes = search.matcher(query.value);
    const found = options.filter(({ items }) => items.some(passes));
    const line = (option: Option) => {
      const box = el("input", { type: "checkbox", checked: ticked.has(option) });
      box.onchange = () => {
        if (!ticked.delete(option)) ticked.add(option);
        confirm.disabled = ticked.size === 0;
      };
      return el("label", {}, box, el("span", {}, option.text, el("small", {}, option.remark)));
    };
    const tickAll = () => {
      for (const option of found) ticked.add(option);
      draw();
    };
    const rest = found.length > most && el("p", "quiet", `and ${decimal(found.length - most)} more`);
    const all = query.value !== "" && button(`Tick all ${decimal(found.length)}`, "", tickAll, "link");
    fill(lines, all, ...found.slice(0, most).map(line), rest);
    confirm.disabled = ticked.size === 0;
  }
  draw();
}

/** `choose` is called with an item of the group that a change has made. */
export function regrouping(row: Row, all: Item[], decisions: Decisions, choose: (item: Item) => void): HTMLElement[] {
  const [first] = row.items;
  if (!first.group) return [];
  const group = first.group;
  const members = () => all.filter((item) => item.group?.id === group.id);
  const put = (items: Item[], id: string, title?: string) => {
    decisions.regroup(items.map(({ clash }) => clash), id, title);
    choose(items.includes(first) ? first : items[0]);
  };
  const splitOff = (items: Item[]) => put(items, `g${freshName()}`);

  function name(): void {
    const value = group.named ? group.title : "";
    const field = el("input", { ariaLabel: "Name of the group", placeholder: group.title, value });
    ask("Name this group", "Save", () => put(members(), group.id, field.value.trim()), field);
  }

  function merge(): void {
    const others = new Map<Group, Item[]>();
    for (const item of all) {
      if (!item.group || item.group.id === group.id) continue;
      if (!others.get(item.group)?.push(item)) others.set(item.group, [item]);
    }
    const options = [...others].map(([{ title }, items]) => {
      const away = Math.hypot(...items[0].clash.point.map((value, k) => value - first.clash.point[k]));
      const facts = [`${decimal(away, 1)} m away`, counted(items.length, "result"), placeOf(items[0].clash)];
      return { text: title, remark: facts.filter(Boolean).join(" · "), items, away };
    });
    options.sort((p, q) => p.away - q.away);
    askWhich("Merge into this group", "Merge", options, (items) => put([...members(), ...items], group.id));
  }

  function split(): void {
    const options = row.items.map((item) => {
      const { clash } = item;
      return { text: `${nameOf(clash.a)} and ${nameOf(clash.b)}`, remark: placeOf(clash), items: [item] };
    });
    askWhich("Split off into a new group", "Split off", options, splitOff);
  }

  if (!row.group && group.clashes.length > 1) {
    return [button("Split off", "Make this clash a group of its own", () => splitOff(row.items))];
  }
  return [
    button("Name…", "Name this group", name),
    button("Merge…", "Merge other groups into this one", merge),
    ...(row.group ? [button("Split…", "Make a new group of some of its clashes", split)] : []),
  ];
}
