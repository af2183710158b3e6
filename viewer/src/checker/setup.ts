// The screen on which a check is put together.
import { button, download, el, fill } from "../dom";
import { counted } from "../numbers";
import { showFailure } from "./busy";
import { Check, decisionsFile } from "./check";
import { modelRow, replyRow, reportRow, showReading } from "./file_rows";
import { copyOf, Inputs, kindOf, type Ready } from "./inputs";
import { pickButton } from "./picking";
import type { Files } from "./protocol";
import { editRules, ruleForm } from "./rule_form";
import { type Mode, Rules } from "./rules";
import { exampleFiles, welcome } from "./welcome";

const keptReport = "Check before this one.json";
const fabric = ["structure", "architecture"];

function card(step: number, title: string, tools: HTMLElement[], ...content: (Node | false)[]): HTMLElement {
  const head = el("header", {}, el("span", "step", String(step)), el("h2", {}, title), ...tools);
  return el("section", { className: "card", ariaLabel: title }, head, ...content);
}

export class Setup {
  readonly element = el("form", "setup");
  private readonly inputs = new Inputs(() => this.draw(), showReading);
  private readonly rules = new Rules();
  private readonly starter = el("button", { className: "primary start", id: "start" });
  private readonly remark = el("p", { role: "status" });
  /** What the open report was made from. */
  private checked: { models: Ready<"model">[]; reports: Ready<"report">[] } | undefined;
  /** What the user has chosen to compare with: a file's name, or `decisionsFile` for the open report. */
  private baseline: string | undefined;
  /** What the open report was compared with. */
  private lastPrevious: string | undefined;

  constructor(start: () => void) {
    this.element.onsubmit = (event) => {
      event.preventDefault();
      start();
    };
    this.draw();
  }

  readonly take = (files: File[], example = false): void => {
    for (const file of files) {
      const kind = kindOf(file);
      if (kind === "buffer") this.inputs.addBuffer(file);
      else if (kind !== "rules") void this.inputs.add(file, kind, example);
      else {
        copyOf(file)
          .then((content) => this.loadRules(file.name, content))
          .catch((error: unknown) => showFailure("The rules cannot be used", error));
      }
    }
  };

  /** `open` is the report that is open, with its decisions. */
  prepare(open: string | undefined): Check {
    const { inputs } = this;
    const [models, previous] = [inputs.ready("model"), this.previous];
    // The open report has all that the kept one has, and hands it on only within its project.
    const reports = inputs.ready("report").filter(({ name }) => name !== keptReport || name === previous);
    const earlier = [...reports, ...inputs.ready("reply")];
    const [rules, content] = this.ruleFile;
    const files: Files = new Map([...inputs.buffers, [rules, content]]);
    for (const input of [...models, ...earlier]) files.set(input.name, input.content);
    if (open !== undefined) files.set(decisionsFile, new Blob([open]));
    const replies = earlier.map(({ name }) => name).filter((name) => name !== previous);
    const replaces = open === undefined ? undefined : decisionsFile;
    const elements = models.reduce((sum, { facts }) => sum + facts.elements, 0);
    return new Check({ models: this.modelNames, rules, previous, replies, replaces }, files, elements);
  }

  /**
   * A report that served for comparison stays in the list, so that a check with other limits compares with it too.
   * `continues` says whether the check is of the same project as the one before it.
   */
  async finish(check: Check, continues: boolean): Promise<void> {
    const compared = continues && this.previous === decisionsFile && check.files.get(decisionsFile);
    const name = compared ? keptReport : this.previous;
    if (!continues) this.dropKeptReport();
    this.checked = { models: this.inputs.ready("model"), reports: [] };
    if (compared) await this.inputs.add(new File([compared], keptReport), "report");
    this.checked.reports = this.inputs.ready("report");
    this.baseline = undefined;
    this.lastPrevious = name;
    this.draw();
  }

  /** Names the files that a check goes without, if there are any. */
  get leftOut(): string {
    const unreadable = this.inputs.unreadable.map(({ name }) => name);
    const missing = this.rules.named.filter((name) => !this.inputs.all("model").some((one) => one.name === name));
    const sentence = (lead: string, names: string[]) => (names.length > 0 ? [`${lead}: ${names.join(", ")}.`] : []);
    const parts = [sentence("Left out, as unreadable", unreadable), sentence("In the rules, but not loaded", missing)];
    return parts.flat().join(" ");
  }

  private get modelNames(): string[] {
    return this.rules.inOrder(this.inputs.ready("model")).map(({ name }) => name);
  }

  /** The matrix of disciplines would find nothing in models that have no services. */
  private get mode(): Mode {
    const trades = this.inputs.ready("model").flatMap(({ name, facts }) => {
      const own = this.rules.settingsOf(name).discipline;
      return facts.disciplines.map((one) => (one.name === "unknown" ? (own ?? one.name) : one.name));
    });
    const hasServices = trades.some((trade) => trade !== "unknown" && !fabric.includes(trade));
    return this.rules.mode ?? (hasServices ? "disciplines" : "all");
  }

  private get ruleFile(): [name: string, content: Blob] {
    const { file } = this.rules;
    if (this.mode === "file" && file) return [file.name, file.content];
    return ["rules.toml", new Blob([this.rules.toml(this.mode, this.modelNames)])];
  }

  /** Unless the user says: the newest report that was added, or the open one once its project has other models. */
  private get previous(): string | undefined {
    const { checked, baseline, lastPrevious } = this;
    const [models, reports] = [this.inputs.ready("model"), this.inputs.ready("report")];
    const isListed = (name?: string) => reports.some((report) => report.name === name);
    if (baseline === "") return undefined;
    if (baseline === decisionsFile || isListed(baseline)) return baseline;
    const newest = (list: Ready<"report">[]) =>
      [...list].sort((p, q) => q.facts.date.localeCompare(p.facts.date) || q.facts.runs - p.facts.runs).at(0)?.name;
    const added = reports.filter((report) => !checked?.reports.includes(report));
    if (!checked) return newest(added);
    if (added.length > 0) return newest(reports);
    if (models.some((model) => !checked.models.includes(model) && this.isOfOpenProject(model))) return decisionsFile;
    return isListed(lastPrevious) ? lastPrevious : undefined;
  }

  /** Some programs give the project a new GlobalId at each export, so the same name counts too. */
  private isOfOpenProject({ name, facts: { project } }: Ready<"model">): boolean {
    return (this.checked?.models ?? []).some(
      (old) => (project !== "" && old.facts.project === project) || (old.name === name && !old.example),
    );
  }

  /** The report that the page itself has kept must not carry its decisions into another project. */
  private dropForeignReport(): void {
    const models = this.inputs.ready("model");
    if (models.length > 0 && !models.some((model) => this.isOfOpenProject(model))) this.dropKeptReport();
  }

  private dropKeptReport(): void {
    const kept = this.inputs.ready("report").find(({ name }) => name === keptReport);
    if (kept) this.inputs.remove(kept);
  }

  private async loadRules(name: string, content: Blob): Promise<void> {
    await this.rules.load(name, content);
    this.draw();
  }

  private draw(): void {
    this.dropForeignReport();
    const focused = this.element.contains(document.activeElement) ? document.activeElement?.id : undefined;
    if (this.inputs.empty && !this.rules.mode) {
      const showExample = () => void exampleFiles().then((files) => this.take(files, true));
      fill(this.element, welcome(this.take, showExample));
      return;
    }
    const left = el("div", "column", this.modelCard(), this.earlierCard());
    fill(this.element, el("div", "cards", left, el("div", "column", this.ruleCard())));
    this.showReadiness();
    if (focused) document.getElementById(focused)?.focus();
  }

  private modelCard(): HTMLElement {
    const { inputs, rules, mode } = this;
    const rows = rules.inOrder(inputs.all("model")).map((input) => {
      return modelRow(input, inputs, mode === "file" ? undefined : rules.settingsOf(input.name));
    });
    const hint = "Drop more files anywhere. One with the same name replaces the old one.";
    const add = pickButton("Add models…", "IFC, IFCZIP, OBJ, STL or GLB", this.take);
    return card(1, "Models", [add], el("ul", "files", ...rows), el("p", "quiet hint", hint));
  }

  private earlierCard(): HTMLElement {
    const { inputs, previous } = this;
    const comparing = (name: string, label: string) => {
      const box = el("input", { type: "checkbox", id: `compare-${name}`, checked: previous === name });
      box.onchange = () => {
        this.baseline = box.checked ? name : "";
        this.draw();
      };
      return el("label", "comparing", box, label);
    };
    const rows = [
      ...inputs.all("report").map((one) => reportRow(one, inputs, comparing(one.name, "Compare with this report"))),
      ...inputs.all("reply").map((input) => replyRow(input, inputs)),
    ];
    const hint =
      rows.length > 0
        ? "The decisions and comments in all of these carry over."
        : "Add last week's JSON report to see what is new and what is resolved, and to keep your decisions. " +
          "Add BCF replies to take in their comments.";
    return card(
      2,
      "Last week",
      [pickButton("Add report or replies…", "JSON or BCF", this.take, ".json,.bcf,.bcfzip")],
      el("ul", "files", ...rows),
      this.checked !== undefined && comparing(decisionsFile, "Compare with the report that is open"),
      el("p", "quiet hint", hint),
    );
  }

  private ruleCard(): HTMLElement {
    const withFile = (use: (name: string, content: Blob) => void) => () => {
      if (this.element.reportValidity() && this.hasRules) use(...this.ruleFile);
    };
    const edit = (name: string, content: Blob) => void editRules(name, content, (text) => this.loadRules(name, text));
    const writers = [
      button("Save", "Save as a rule file, which the program reads too", withFile(download), "link"),
      button("Edit as text", "For selectors, zones and exclusions", withFile(edit), "link"),
    ];
    // The rules would leave out a model that is still being read.
    for (const writer of writers) writer.disabled = this.inputs.reading;
    const tools = [pickButton("Load", "Load a rule file (TOML)", this.take, ".toml", "link"), ...writers];
    const form = ruleForm(this.rules, this.mode, this.modelNames, () => this.draw(), () => this.showReadiness());
    return card(3, "What to check", tools, ...form, el("footer", {}, this.starter, this.remark));
  }

  /** A rule file with no rule would check every pair. */
  private get hasRules(): boolean {
    return this.mode !== "matrix" || this.rules.tickedPairs(this.modelNames).length > 0;
  }

  private showReadiness(): void {
    const [{ reading }, leftOut] = [this.inputs, this.leftOut];
    const count = this.modelNames.length;
    const obstacle = reading ? "Reading the files…" : count === 0 ? "Add a model." : !this.hasRules && "Tick a pair.";
    this.starter.textContent = count > 0 ? `Check ${counted(count, "model")}` : "Check";
    this.starter.disabled = obstacle !== false;
    this.remark.textContent = obstacle || leftOut;
    this.remark.className = obstacle || !leftOut ? "quiet" : "caution";
  }
}
