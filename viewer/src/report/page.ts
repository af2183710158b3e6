import { button, el, fill, masthead, onKeys, setFragment } from "../dom";
import { host } from "../host";
import { counted, decimal } from "../numbers";
import type { ByteReader } from "../payload";
import { clashKey, groupKey, linkedItem } from "./address";
import { Decisions } from "./decisions";
import { type Details, detailsOf } from "./details";
import { Filters } from "./filters";
import { arrange } from "./groups";
import { showHelp } from "./help";
import { ClashList, type Row } from "./list";
import { Model } from "./model";
import { type DecisionStatus, type Item, itemsOf, type Report } from "./report";
import { notices, summaryOf, tiles } from "./summary";
import { ReportView } from "./view";

const isReadOnly = host?.readOnly ?? false;
const refusal = "This browser refuses to store decisions. Download them before you close or reload the page.";

class ReportPage {
  private readonly items: Item[];
  private readonly decisions: Decisions;
  private readonly filters: Filters;
  private readonly list: ClashList;
  private readonly view: ReportView;
  private readonly panel = el("aside", { className: "details", ariaLabel: "Details" });
  private readonly counts = el("div", "tiles");
  private readonly saver = button("", "A file for review --merge, or --previous", () => this.decisions.download());
  private readonly alarm = el("p", { className: "notice grave", role: "alert" }, refusal);
  private readonly strays = el("p", "notice");
  private readonly stranded = el("p", "notice");
  private details: Details | undefined;
  private listed: Item[] = [];
  /** Which clash is in which group, under what title. */
  private arrangement: string | undefined;
  /** A choice is a step in the browser's history, unless the page itself makes it. */
  private linking: "pushState" | "replaceState" = "pushState";

  constructor(
    private readonly report: Report,
    private readonly model: Model,
  ) {
    this.items = itemsOf(report);
    this.decisions = new Decisions(report, () => this.showDecisions());
    this.filters = new Filters(this.items, () => this.filter());
    this.list = new ClashList(this.items.length <= 40, (row) => this.show(row));
    this.view = new ReportView(model, report.files, (item) => this.list.reveal(clashKey(item)));

    const files = report.files.length > 4 ? counted(report.files.length, "file") : report.files.join(", ");
    const subtitle = `${counted(report.elements, "element")} · ${files}`;
    const help = button("?", "How to read this report (?)", showHelp);
    const head = masthead("Clash report", subtitle, this.counts, this.saver, help);
    const left = el("nav", {}, this.filters.element, this.list.element);
    const warnings = notices(report, this.filters);
    warnings.prepend(this.alarm, this.strays, this.stranded);
    document.body.append(el("main", "report", head, warnings, left, this.view.stage.element, this.panel));

    this.saver.hidden = host !== undefined;
    this.bindKeys();
    this.showDecisions();
    this.followLink();
    addEventListener("hashchange", () => this.followLink());
  }

  private filter(): void {
    const { filters, list } = this;
    const chosen = list.selected;
    this.listed = filters.apply();
    list.show(this.listed, filters.grouped, filters.ranked);
    this.showCounts();
    // What the filters hide must not stay chosen, or a key would decide on it unseen.
    if (!chosen || list.reveal(chosen.key)) return;
    const wasRegrouped = chosen.group && chosen.group !== chosen.items[0].group;
    if (!wasRegrouped || !this.revealGroupOf(chosen.items[0])) list.select(undefined);
  }

  private revealGroupOf(item: Item): boolean {
    return this.list.reveal(groupKey(item.group?.id ?? "")) || this.list.reveal(clashKey(item));
  }

  private show(row: Row | undefined): void {
    const { report, model, items, decisions, list } = this;
    // The panel is about to be replaced, and the keys must go on working.
    if (this.panel.contains(document.activeElement)) list.element.focus({ preventScroll: true });
    setFragment(row?.key ?? "", this.linking);
    const [play, chooseGroupOf] = [() => this.view.play(), (item: Item) => this.revealGroupOf(item)];
    this.details = row && detailsOf(row, { report, model, items, decisions, play, chooseGroupOf });
    fill(this.panel, row && this.stepper(), ...(this.details?.content ?? summaryOf(report, this.listed, this.filters)));
    this.panel.parentElement?.classList.toggle("choosing", row !== undefined);
    this.panel.scrollTop = 0;
    this.view.show(row?.items ?? []);
  }

  private stepper(): HTMLElement {
    const { list } = this;
    const back = button("‹ Overview", "Back to the overview (Esc)", () => list.select(undefined), "link");
    const previous = button("Previous", "Previous row (↑)", () => list.step(-1));
    const next = button("Next", "Next row (↓)", () => list.step(1));
    return el("div", "stepper", back, previous, next);
  }

  private showCounts(): void {
    fill(this.counts, ...tiles(this.report, this.filters));
    if (!this.details) fill(this.panel, ...summaryOf(this.report, this.listed, this.filters));
    this.view.list(this.listed);
  }

  /** Unless the groups change, the list keeps its rows, so that none vanishes under the hand that decides on it. */
  private showDecisions(): void {
    const { decisions } = this;
    for (const item of this.items) item.unsaved = decisions.unsaved.has(item.clash.id);
    const unsaved = decisions.unsaved.size;
    const strays = decisions.strays.filter(({ id }) => decisions.unsaved.has(id)).length;
    this.strays.textContent = `The download also has ${counted(strays, "decision")} on clashes that are not listed`;
    this.strays.hidden = strays === 0 || isReadOnly;
    const stranded = counted(decisions.stranded.size, "decision");
    this.stranded.textContent = `The download lacks ${stranded} on another report's clashes: download that report too`;
    this.stranded.hidden = decisions.stranded.size === 0 || isReadOnly;
    this.alarm.hidden = !decisions.refused || isReadOnly;
    this.saver.textContent = `Download decisions${unsaved > 0 ? ` (${decimal(unsaved)})` : ""}`;
    this.saver.classList.toggle("primary", unsaved > 0);
    const before = this.arrangement;
    arrange(this.report, this.items);
    this.arrangement = this.items.map(({ group }) => `${group?.id ?? ""} ${group?.title ?? ""}`).join("\n");
    this.filters.recount();
    if (this.arrangement !== before) this.withoutStep(() => this.filter());
    else this.showCounts();
    this.details?.update();
    this.list.draw();
    host?.show(decisions, this.report);
  }

  private withoutStep(choose: () => void): void {
    this.linking = "replaceState";
    choose();
    this.linking = "pushState";
  }

  private followLink(): void {
    const key = location.hash.slice(1);
    const item = linkedItem(key, this.items, this.report.joined);
    const reveal = (one: Item) => (key === clashKey(one) ? this.list.reveal(key) : this.revealGroupOf(one));
    this.withoutStep(() => {
      if (!item) {
        this.list.select(undefined);
        if (key) this.panel.prepend(el("p", "caution", "The link names nothing that is in this report."));
      } else if (!reveal(item)) {
        this.filters.only(item.present ? "" : "State", item.state);
        reveal(item);
      }
    });
  }

  private bindKeys(): void {
    const { list, view, filters } = this;
    const form = () => (isReadOnly ? undefined : this.details?.form);
    const decide = (status: DecisionStatus) => () => form()?.judge(status);
    const step = (by: number) => () => list.step(by);
    const actions = {
      ArrowDown: step(1),
      ArrowUp: step(-1),
      j: step(1),
      k: step(-1),
      PageDown: step(10),
      PageUp: step(-10),
      Home: step(-Infinity),
      End: step(Infinity),
      ArrowRight: () => list.unfold(true),
      ArrowLeft: () => list.unfold(false),
      Escape: () => list.select(undefined),
      a: decide("approved"),
      r: decide("reviewed"),
      o: decide("open"),
      c: () => form()?.startComment(),
      u: () => form()?.undo(),
      m: () => view.moved.click(),
      s: () => view.around.click(),
      w: () => view.whole.click(),
      b: () => view.boxed.click(),
      p: () => view.planned.click(),
      f: () => view.fit(),
      g: () => filters.grouping.click(),
      "/": () => filters.search.focus(),
      "?": showHelp,
    };
    onKeys(actions, list.element);
    filters.search.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== "ArrowDown") return;
      event.preventDefault();
      list.element.focus();
      list.step(-Infinity);
    };
  }
}

export function showReport(report: Report, reader: ByteReader): void {
  new ReportPage(report, new Model(reader));
}
