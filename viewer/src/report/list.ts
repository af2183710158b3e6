import { el, fill } from "../dom";
import { clashKey, groupKey } from "./address";
import type { Group, Item } from "./report";
import { clashContent, groupContent } from "./rows";
import { capitalised } from "./words";

/** A line of the list: one clash, or a group with those of its clashes that pass the filters. */
export interface Row {
  /** Also the fragment that links to it. */
  key: string;
  items: Item[];
  group?: Group;
  parent?: Row;
}

const rowHeight = 86; // as in report.css

/** The list of clashes. Only the rows in sight exist, so its length costs nothing. */
export class ClashList {
  readonly element = el("div", { className: "list", role: "tree", tabIndex: 0, ariaLabel: "Clashes" });
  selected: Row | undefined;

  private readonly sheet = el("div", "sheet");
  private readonly opened = new Map<string, boolean>();
  private heads: Row[] = [];
  private rows: Row[] = [];

  constructor(
    private readonly openAtFirst: boolean,
    private readonly chosen: (row: Row | undefined) => void,
  ) {
    this.element.append(this.sheet);
    this.element.onscroll = () => this.draw();
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  /** Groups come in the report's order if `ranked`, and else where their first clash does. */
  show(items: Item[], grouped: boolean, ranked: boolean): void {
    const heads = new Map<string, Row>();
    for (const item of items) {
      const group = grouped && item.group && item.group.clashes.length > 1 ? item.group : undefined;
      const key = group ? groupKey(group.id) : clashKey(item);
      const head = heads.get(key) ?? { key, items: [], group };
      heads.set(key, head);
      head.items.push(item);
    }
    this.heads = [...heads.values()];
    const rank = ({ items: [{ group }] }: Row) => group?.rank ?? 0;
    if (grouped && ranked) this.heads.sort((p, q) => rank(p) - rank(q));
    this.element.scrollTop = 0;
    this.layOut();
  }

  /** Chooses the row with this key, opening its group. Returns whether the list has it. */
  reveal(key: string): boolean {
    const head = this.heads.find((row) => row.key === key || row.items.some((item) => clashKey(item) === key));
    if (!head) return false;
    if (head.key !== key) this.setOpen(head, true);
    this.select(this.rows.find((row) => row.key === key));
    return true;
  }

  select(row: Row | undefined): void {
    this.selected = row;
    if (row) {
      const top = this.place() * rowHeight;
      const { scrollTop, clientHeight } = this.element;
      this.element.scrollTop = Math.min(top, Math.max(scrollTop, top + rowHeight - clientHeight));
    }
    this.draw();
    this.chosen(row);
  }

  step(by: number): void {
    const from = this.place();
    const row = this.rows.at(Math.max(0, Math.min(from + by, this.rows.length - 1)));
    if (row && row !== this.rows[from]) this.select(row);
  }

  /** Opens or closes the chosen group, or the group of the chosen clash. */
  unfold(open: boolean): void {
    const head = this.selected?.parent ?? this.selected;
    if (!head?.group) return;
    this.setOpen(head, open);
    if (!open && this.selected !== head) this.select(head);
  }

  draw(): void {
    const first = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - 4);
    const inSight = this.rows.slice(first, first + Math.ceil(this.element.clientHeight / rowHeight) + 8);
    const lines = inSight.map((row, i) => this.line(row, first + i));
    fill(this.sheet, ...lines, this.rows.length === 0 && el("p", "opening", "Nothing to list."));
    this.element.setAttribute("aria-activedescendant", lines.find((line) => line.ariaSelected === "true")?.id ?? "");
  }

  private place(): number {
    return this.rows.findIndex(({ key }) => key === this.selected?.key);
  }

  private isOpen({ key, items }: Row): boolean {
    return this.opened.get(key) ?? (this.openAtFirst && items[0].clash.issue !== "usual");
  }

  private setOpen(head: Row, open: boolean): void {
    this.opened.set(head.key, open);
    this.layOut();
  }

  private layOut(): void {
    this.rows = this.heads.flatMap((head) => {
      const members = head.group && this.isOpen(head) ? head.items : [];
      return [head, ...members.map((item) => ({ key: clashKey(item), items: [item], parent: head }))];
    });
    this.sheet.style.height = `${this.rows.length * rowHeight}px`;
    this.draw();
  }

  private line(row: Row, place: number): HTMLElement {
    const { group, items, parent } = row;
    const { severity } = group ?? items[0].clash;
    const line = el("div", {
      id: `row-${place}`,
      className: `row ${group ? "group" : "clash"} ${parent ? "member" : ""} ${severity}`,
      role: "treeitem",
      title: `${capitalised(severity)} severity`,
      ariaLevel: parent ? "2" : "1",
      ariaSelected: String(row.key === this.selected?.key),
      ariaExpanded: group ? String(this.isOpen(row)) : null,
      onclick: () => {
        if (group) this.setOpen(row, row.key !== this.selected?.key || !this.isOpen(row));
        this.select(row);
      },
    });
    line.style.top = `${place * rowHeight}px`;
    fill(line, ...(group ? groupContent(group, items) : clashContent(items[0])));
    return line;
  }
}
