import { button, el, fill, masthead, onKeys } from "../dom";
import { counted, decimal } from "../numbers";
import type { ByteReader } from "../payload";
import { Decisions } from "./decisions";
import { type Details, detailsOf } from "./details";
import { Filters } from "./filters";
import { ClashList, clashKey, groupKey, type Row } from "./list";
import { Model } from "./model";
import { type DecisionStatus, type Item, itemsOf, type Report } from "./report";
import { notices, showHelp, summaryOf, tiles } from "./summary";
import { ReportView } from "./view";

const refusal = "This browser refuses to store decisions. Download them before you close or reload the page.";

class ReportPage {
  private readonly items: Item[];
  private readonly ranks: Map<string, number>;
  private readonly decisions: Decisions;
  private readonly filters: Filters;
  private readonly list: ClashList;
  private readonly view: ReportView;
  private readonly panel = el("aside", { className: "details", ariaLabel: "Details" });
  private readonly counts = el("div", "tiles");
  private readonly saver = button("", "A file for review --merge, or --previous", () => this.decisions.download());
  private readonly alarm = el("p", { className: "notice grave", role: "alert" }, refusal);
  private readonly strays = el("p", "notice");
  private details: Details | undefined;
  private listed: Item[] = [];

  constructor(
    private readonly report: Report,
    model: Model,
  ) {
    this.items = itemsOf(report);
    this.ranks = new Map(report.groups.map(({ id }, rank) => [id, rank]));
    this.decisions = new Decisions(report, () => this.showDecisions());
    this.filters = new Filters(this.items, () => this.filter());
    this.list = new ClashList(this.items.length <= 40, (row) => this.show(row));
    this.view = new ReportView(model, report.files, (item) => this.list.reveal(clashKey(item)));

    const files = report.files.length > 4 ? counted(report.files.length, "file") : report.files.join(", ");
    const subtitle = `${counted(report.elements, "element")} · ${files}`;
    const help = button("?", "How to read this report (?)", showHelp);
    const head = masthead("Clash report", subtitle, this.counts, this.saver, help);
    const left = el("nav", {}, this.filters.element, this.list.element);
    const warnings = notices(report, (facet, value) => this.filters.only(facet, value));
    warnings.prepend(this.alarm, this.strays);
    document.body.append(el("main", "report", head, warnings, left, this.view.stage.element, this.panel));

    this.bindKeys();
    this.showDecisions();
    this.filter();
    this.followLink();
    addEventListener("hashchange", () => this.followLink());
  }

  private filter(): void {
    const { filters, list } = this;
    this.listed = filters.apply();
    list.show(this.listed, filters.grouped, filters.ranked ? this.ranks : undefined);
    this.view.list(this.listed);
    // What the filters hide must not stay chosen, or a key would decide on it unseen.
    if (list.selected && !list.reveal(list.selected.key)) list.select(undefined);
  }

  private show(row: Row | undefined): void {
    // The panel is about to be replaced, and the keys must go on working.
    if (document.activeElement instanceof HTMLElement && this.panel.contains(document.activeElement)) {
      this.list.element.focus();
    }
    history.replaceState(null, "", `#${row?.key ?? ""}`);
    this.details = row && detailsOf(row, this.report, this.decisions);
    const back = button("‹ Overview", "Back to the overview (Esc)", () => this.list.select(undefined), "link back");
    fill(this.panel, row && back, ...(this.details?.content ?? summaryOf(this.report, this.items)));
    this.panel.scrollTop = 0;
    this.view.show(row?.items ?? []);
  }

  /** The list keeps its rows, so that one does not vanish under the hand that decides on it. */
  private showDecisions(): void {
    const { decisions } = this;
    for (const item of this.items) item.unsaved = decisions.unsaved.has(item.clash.id);
    const unsaved = decisions.unsaved.size;
    const strays = decisions.strays.filter(({ id }) => decisions.unsaved.has(id)).length;
    this.strays.textContent = `The download also has ${counted(strays, "decision")} on clashes that are not listed`;
    this.strays.hidden = strays === 0;
    this.alarm.hidden = !decisions.refused;
    this.saver.textContent = `Download decisions${unsaved > 0 ? ` (${decimal(unsaved)})` : ""}`;
    this.saver.classList.toggle("primary", unsaved > 0);
    fill(this.counts, ...tiles(this.report, this.items, (facet, value) => this.filters.only(facet, value)));
    this.filters.recount();
    this.details?.update();
    if (!this.details && this.panel.hasChildNodes()) fill(this.panel, ...summaryOf(this.report, this.items));
    this.list.draw();
    this.view.list(this.listed);
  }

  private followLink(): void {
    const key = location.hash.slice(1);
    const item = this.items.find((one) => clashKey(one) === key || (one.group && groupKey(one.group) === key));
    if (!item) {
      this.list.select(undefined);
      if (key) this.panel.prepend(el("p", "caution", "The link names nothing that is in this report."));
    } else if (!this.list.reveal(key)) {
      this.filters.only(item.present ? undefined : "State", item.state);
      if (!this.list.reveal(key)) this.list.reveal(clashKey(item));
    }
  }

  private bindKeys(): void {
    const { list, view, filters } = this;
    const decide = (status: DecisionStatus) => () => this.details?.form.judge(status);
    const step = (by: number) => () => list.step(by);
    onKeys({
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
      u: () => this.details?.form.undo(),
      m: () => view.moved.click(),
      s: () => view.around.click(),
      w: () => view.whole.click(),
      f: () => view.fit(),
      g: () => filters.grouping.click(),
      "/": () => filters.search.focus(),
      "?": showHelp,
    });
    filters.search.onkeydown = ({ key }) => {
      if (key !== "Enter" && key !== "ArrowDown") return;
      list.element.focus();
      list.step(-Infinity);
    };
  }
}

export function showReport(report: Report, reader: ByteReader): void {
  new ReportPage(report, new Model(reader));
}
