// The checker's three screens, and what leads from one to the next.
import { button, download, el, fill } from "../dom";
import { counted } from "../numbers";
import { showFailure, whileBusy } from "./busy";
import { type Check, decisionsFile } from "./check";
import { type Order, showDownloads } from "./downloads";
import { type Frame, openFrame } from "./frame";
import { copyOf, kindOf } from "./inputs";
import { acceptDrops, pickButton } from "./picking";
import type { Files } from "./protocol";
import { millimetreField } from "./rule_form";
import { Setup } from "./setup";
import { showHelp } from "./welcome";

const titles = { setup: "Set up", clashes: "Clashes", openings: "Openings" };
type Screen = keyof typeof titles;
const screens = Object.keys(titles) as Screen[];
/** In millimetres, as in the program. */
const usualMargin = "25";

/** On the user's own screen nothing is given away, so a model that is quick to draw is shown whole. */
function pageFor({ elements }: Check): { file: string; stage: string; whole: boolean } {
  return { file: "/tmp/page.html", stage: "Drawing the report", whole: elements <= 3000 };
}

export class App {
  private readonly setup = new Setup(() => void this.runCheck());
  private readonly tabs = screens.map((screen) => button(titles[screen], "", () => void this.go(screen)));
  private readonly holders = { clashes: el("div", "frames"), openings: el("div", "frames") };
  private readonly notes = el("div", { className: "notes", role: "status" });
  private readonly margin = el("input", { value: usualMargin, max: "1000", required: true });
  private readonly panes: HTMLElement[];
  private readonly unsaved = el("span", "unsaved");
  private readonly replier: HTMLElement;
  private readonly saver = button("Download…", "Reports, topics and openings", () => this.offerDownloads(), "primary");
  private screen: Screen = "setup";
  private open: { check: Check; frame: Frame } | undefined;
  /** In millimetres: that of the openings on show, if there are any. */
  private shownMargin: string | undefined;
  /** What the open report has that no JSON file has, beyond the decisions that its page counts. */
  private unfiled: "Replies" | "Decisions" | undefined;

  constructor() {
    const field = millimetreField("Margin", "all round the services and their insulation", this.margin);
    const margins = el("form", "margins", field, el("button", {}, "Apply"));
    margins.onsubmit = (event) => {
      event.preventDefault();
      void this.showOpenings();
    };
    this.panes = [
      this.setup.element,
      el("div", {}, this.notes, this.holders.clashes),
      el("div", {}, margins, this.holders.openings),
    ];
    for (const pane of this.panes) pane.classList.add("pane");
    const take = (files: File[]) => this.take(files);
    this.replier = pickButton("Add replies…", "BCF replies, or decisions as JSON", take, ".bcf,.bcfzip,.json");
    const bar = el(
      "header",
      "bar",
      el("span", "logo"),
      el("b", "brand", "Impinge"),
      el("nav", { ariaLabel: "Screens" }, ...this.tabs),
      this.unsaved,
      this.replier,
      this.saver,
      button("Help", "A week with Impinge", showHelp),
    );
    document.body.append(el("main", "checker", bar, ...this.panes));
    acceptDrops(document, take);
    addEventListener("beforeunload", (event) => {
      if (this.unfiled ?? this.open?.frame.decisions.unsaved.size) event.preventDefault();
    });
    this.show("setup");
  }

  private take(files: File[]): void {
    const areReplies = files.every((file) => ["reply", "report"].includes(kindOf(file)));
    if (files.length === 0) return;
    if (areReplies && this.screen === "clashes") {
      void this.merge(files);
    } else {
      this.setup.take(files);
      this.show("setup");
    }
  }

  private async go(screen: Screen): Promise<void> {
    if (screen === "openings" && this.shownMargin === undefined && !(await this.showOpenings())) return;
    this.show(screen);
  }

  /** The other panes keep their size, so that their lists and cameras stay where they are. */
  private show(screen: Screen): void {
    this.screen = screen;
    screens.forEach((one, k) => {
      this.tabs[k].ariaCurrent = one === screen ? "page" : null;
      this.tabs[k].disabled = one !== "setup" && !this.open;
      this.panes[k].inert = one !== screen;
    });
    this.saver.hidden = !this.open;
    this.replier.hidden = screen !== "clashes";
    this.showUnsaved();
    if (screen !== "setup") this.holders[screen].querySelector("iframe")?.contentWindow?.focus();
  }

  private showUnsaved(): void {
    const count = this.open?.frame.decisions.unsaved.size ?? 0;
    this.unsaved.textContent = `${count > 0 ? counted(count, "decision") : (this.unfiled ?? "")} not downloaded`;
    this.unsaved.hidden = count === 0 && !this.unfiled;
  }

  private showNotes(notes: string[], ...tools: HTMLElement[]): void {
    const dismiss = button("Dismiss", "", () => fill(this.notes), "link");
    fill(this.notes, ...(notes.length > 0 ? [el("p", {}, notes.join(" ")), ...tools, dismiss] : []));
  }

  /** Whatever has failed, the decisions can be saved: that needs no engine. */
  private failure(title: string): (error: unknown) => void {
    return (error) => {
      const save = button("Download the report with decisions", "", () => this.saveWithoutEngine());
      const safe = el("p", "quiet", "The open report and its decisions are as they were.");
      showFailure(title, error, ...(this.open ? [safe, el("div", "actions", save)] : []));
    };
  }

  private async showClashes(check: Check): Promise<void> {
    const options = { take: (files: File[]) => this.take(files), changed: () => this.showUnsaved() };
    const page = await check.writeClashes(pageFor(check));
    const frame = await openFrame(this.holders.clashes, page, { ...options, title: "Clash report", readOnly: false });
    this.open = { check, frame };
    document.title = `${frame.report.project?.name ?? "Clashes"} · Impinge`;
  }

  private async runCheck(): Promise<void> {
    const before = this.open?.frame.decisions;
    const decided = before?.json();
    const check = this.setup.prepare(decided);
    this.open?.check.rest();
    const work = async () => {
      const { notes, continues } = await check.run();
      const unsaved = before?.unsaved.size ?? 0;
      const isLeftBehind = !continues && (this.unfiled !== undefined || unsaved > 0);
      const name = before?.fileName("clashes", "json") ?? "";
      await this.showClashes(check);
      // The new page counts only what the browser has stored under its project's id, which a comparison may change.
      if (!continues) this.unfiled = undefined;
      else if ((this.open?.frame.decisions.unsaved.size ?? 0) < unsaved) this.unfiled = "Decisions";
      if (notes.length > 0) this.unfiled ??= "Replies";
      this.shownMargin = undefined;
      fill(this.holders.openings);
      await this.setup.finish(check, continues);
      if (this.setup.leftOut) notes.push(this.setup.leftOut);
      if (isLeftBehind) notes.push("The report of the other project has decisions that are in no file.");
      const rescue = button("Download it", "", () => download(name, decided ?? ""), "link");
      this.showNotes(notes, ...(isLeftBehind ? [rescue] : []));
    };
    if (await whileBusy("Checking the models", check, work, this.failure("The check failed"))) this.show("clashes");
    else check.rest();
  }

  private async merge(replies: File[]): Promise<void> {
    if (!this.open) return;
    const { check, frame } = this.open;
    const work = async () => {
      const files: Files = new Map([[decisionsFile, new Blob([frame.decisions.json()])]]);
      for (const reply of replies) files.set(reply.name, await copyOf(reply));
      const notes = await check.merge(files, () => this.showClashes(check));
      this.unfiled ??= "Replies";
      this.showNotes(notes.slice(1));
    };
    await whileBusy("Taking in the replies", check, work, this.failure("The replies were not taken in"));
    this.show("clashes");
  }

  private async showOpenings(): Promise<boolean> {
    const check = this.open?.check;
    if (!check) return false;
    if (!this.margin.checkValidity()) this.margin.value = usualMargin;
    const margin = this.margin.value;
    const work = async () => {
      const page = await check.writeOpenings(pageFor(check), `${margin}mm`);
      const options = { title: "Openings", readOnly: true, take: (files: File[]) => this.take(files) };
      await openFrame(this.holders.openings, page, { ...options, changed: () => undefined });
      this.shownMargin = margin;
    };
    return whileBusy("Scheduling the openings", check, work, this.failure("The openings could not be scheduled"));
  }

  private offerDownloads(): void {
    const assignees = new Set(this.open?.frame.report.clashes.flatMap(({ decision }) => decision?.assignee || []));
    showDownloads([...assignees].sort(), this.shownMargin ?? usualMargin, (order) => this.save(order));
  }

  private saveWithoutEngine(): void {
    this.unfiled = undefined;
    this.open?.frame.decisions.download();
  }

  private async save({ subject, extension, of, ...options }: Order): Promise<boolean> {
    if (!this.open) return false;
    const { check, frame } = this.open;
    const isRecord = of === "clashes" && extension === "json";
    if (isRecord && check.resting) {
      this.saveWithoutEngine();
      return true;
    }
    const name = frame.decisions.fileName(subject, extension);
    const request = { ...options, file: name, stage: `Writing ${name}` };
    const work = async () => {
      const time = Date.now();
      const file = await (of === "clashes"
        ? check.writeClashes(request, frame.decisions.json())
        : check.writeOpenings(request, `${this.shownMargin ?? usualMargin}mm`));
      download(name, file);
      if (!isRecord) return;
      this.unfiled = undefined;
      frame.decisions.markFiled(time);
    };
    return whileBusy("Preparing the download", check, work, this.failure("The file could not be written"));
  }
}
