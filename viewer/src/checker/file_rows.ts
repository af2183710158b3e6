// A row for each file that has been added.
import { button, type Choice, choose, el, showDialog, table } from "../dom";
import { counted, decimal } from "../numbers";
import { capitalised } from "../report/words";
import type { Input, Inputs } from "./inputs";
import type { ModelFacts } from "./protocol";
import { type ModelSettings, units } from "./rules";

type Part = HTMLElement | false;

const bars = new WeakMap<Input, HTMLProgressElement>();
const disciplines = ["structure", "architecture", "ventilation", "piping", "electrical", "other services"];

export function showReading(input: Input): void {
  const bar = bars.get(input);
  if (bar && input.share > 0) bar.value = input.share;
}

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${decimal(Math.ceil(bytes / 1e3))} kB` : `${decimal(bytes / 1e6, 1)} MB`;
}

export function fileRow(input: Input, inputs: Inputs, badge: string, about: string[], ...parts: Part[]): HTMLElement {
  const { name, error, facts } = input;
  const remove = button("×", `Remove ${name}`, () => inputs.remove(input), "remove");
  remove.ariaLabel = remove.title;
  const bar = !facts && error === undefined && el("progress", { ariaLabel: `Reading ${name}` });
  if (bar) bars.set(input, bar);
  showReading(input);
  const body = el(
    "div",
    "about",
    el("b", {}, name),
    el("p", "quiet", [...about, sizeOf(input.bytes)].filter(Boolean).join(" · ")),
    bar,
    error !== undefined && el("p", { className: "fault", role: "alert" }, error),
    ...parts,
  );
  const mark = el("span", "badge", error === undefined ? badge : "!");
  return el("li", error === undefined ? "file" : "file unreadable", mark, body, remove);
}

function reservations(name: string, { unchecked, warnings, elements }: ModelFacts): Part[] {
  const title = `${counted(unchecked.length, "element")} could not be built`;
  const showUnchecked = () =>
    showDialog(
      `${name}: ${title}`,
      el("p", "quiet", "Clashes with these will not be found. The report lists them too."),
      table(["Element", "Type", "Id", "Why"], unchecked.map((one) => [one.name, one.type, one.id, one.reason])),
    );
  const shown = elements === 0 && warnings.length === 0 ? ["It has no element with a shape."] : warnings;
  return [
    unchecked.length > 0 && button(`${title} ›`, "List them", showUnchecked, "caution"),
    ...shown.map((warning) => el("p", "caution", warning)),
  ];
}

/** Without `settings`, a rule file says what the model is. */
export function modelRow(input: Input<"model">, inputs: Inputs, settings?: ModelSettings): HTMLElement {
  const { name, facts } = input;
  const badge = name.split(".").at(-1)?.slice(0, 3).toUpperCase() ?? "";
  if (!facts) return fileRow(input, inputs, badge, []);
  const isMesh = !facts.format.startsWith("IFC");
  const found = [...facts.disciplines].sort((p, q) => q.elements - p.elements);
  const tags = found.map((one) =>
    el("span", `trade ${one.name.replace(" ", "-")}`, `${capitalised(one.name)} `, el("b", {}, decimal(one.elements))),
  );
  const extent = el("span", "quiet");
  const update = () => {
    const metres = units.get(settings?.units ?? "m") ?? 1;
    extent.textContent = `${facts.size.map((side) => decimal(side * metres, 2)).join(" × ")} m`;
  };
  const setting = (label: string, key: keyof ModelSettings, choices: Choice[]) => {
    if (!settings) return false;
    const select = choose(`${label} of ${name}`, choices, (value) => {
      settings[key] = value || undefined;
      update();
    });
    select.value = settings[key] ?? choices[0][0];
    return el("label", {}, label, select);
  };
  update();
  const trades = disciplines.map((word): Choice => [word, capitalised(word)]);
  const own = el(
    "div",
    "settings",
    setting("Discipline", "discipline", [["", isMesh ? "Unknown" : "As found"], ...trades]),
    (isMesh || settings?.units !== undefined) && setting("Unit", "units", [...units.keys()].map((u) => [u, u])),
    isMesh && settings !== undefined && extent,
  );
  const about = [counted(facts.elements, "element"), facts.format, facts.exported.slice(0, 10)];
  const mix = !isMesh && el("div", "trades", ...tags);
  return fileRow(input, inputs, badge, about, mix, own, ...reservations(name, facts));
}

export function reportRow(input: Input<"report">, inputs: Inputs, role: Part): HTMLElement {
  const { facts } = input;
  const about = facts && [
    facts.project,
    facts.date.slice(0, 10),
    counted(facts.clashes, "clash", "clashes"),
    counted(facts.decisions, "decision"),
  ];
  return fileRow(input, inputs, "JSON", about ?? [], facts !== undefined && role);
}

export function replyRow(input: Input<"reply">, inputs: Inputs): HTMLElement {
  const { facts } = input;
  const about = facts ? [counted(facts.topics, "topic"), counted(facts.comments, "comment")] : [];
  return fileRow(input, inputs, "BCF", about);
}
