// The form that chooses what to check.
import { button, el, showDialog, table } from "../dom";
import { limitOf } from "../report/words";
import { messageOf } from "./engine";
import type { RuleFacts } from "./protocol";
import type { Mode, Rules } from "./rules";

export function millimetreField(label: string, hint: string, input: HTMLInputElement): HTMLElement {
  Object.assign(input, { type: "number", min: "0", step: "any", ariaLabel: label });
  return el("label", "field", el("b", {}, label), el("span", "unit", input, "mm"), el("span", "quiet", hint));
}

function matrix(rules: Rules, models: string[], ticked: () => void): HTMLElement {
  const cell = (a: string, b: string) => {
    const title = `${a} against ${a === b ? "itself" : b}`;
    const box = el("input", { type: "checkbox", checked: rules.isTicked(a, b), title, ariaLabel: title });
    box.onchange = () => {
      rules.tick(a, b, box.checked);
      ticked();
    };
    return el("td", a === b ? "itself" : "", box);
  };
  const head = el("tr", {}, el("th"), ...models.map((title, k) => el("th", { title, scope: "col" }, String(k + 1))));
  const rows = models.map((a, i) => {
    const name = el("th", { title: a, scope: "row" }, el("b", {}, String(i + 1)), a);
    return el("tr", {}, name, ...models.map((b, k) => (k < i ? el("td") : cell(a, b))));
  });
  return el("div", "matrix", el("table", {}, head, ...rows));
}

function ruleTable({ rules }: RuleFacts): HTMLElement {
  const rows = rules.map((rule) => [rule.name, `${rule.a} against ${rule.b}`, limitOf(rule)]);
  return el("div", "listing", table(["Rule", "Checks", "Lists"], rows));
}

/** `redraw` is called when the form must be made anew, and `changed` after any other change. */
export function ruleForm(rules: Rules, mode: Mode, models: string[], redraw: () => void, changed: () => void): Node[] {
  const option = (value: Mode, title: string, text: string, detail?: () => HTMLElement) => {
    const radio = el("input", { type: "radio", name: "mode", id: `mode-${value}`, checked: value === mode });
    // A click on the one that is chosen already also keeps it from following the models.
    radio.onclick = () => {
      rules.mode = value;
      redraw();
    };
    const label = el("label", {}, radio, el("b", {}, title), el("span", "quiet", text));
    return el("div", "option", label, value === mode && detail?.());
  };
  const field = (key: "tolerance" | "clearance", label: string, hint: string) => {
    const input = el("input", { id: key, value: rules[key], required: key === "tolerance" });
    if (key === "clearance") input.placeholder = "None";
    input.oninput = () => (rules[key] = input.value);
    return millimetreField(label, hint, input);
  };
  const { file } = rules;
  const options = el(
    "div",
    { className: "options", role: "radiogroup", ariaLabel: "What to check" },
    option("disciplines", "Disciplines", "Services against the building, and against each other."),
    option("all", "All pairs", "Every element against every other, walls against slabs too."),
    option("matrix", "Matrix of models", "Choose which model meets which.", () => matrix(rules, models, changed)),
    file && option("file", file.name, "Your rules, with their own limits and units.", () => ruleTable(file.facts)),
  );
  if (mode === "file") return [options];
  const tolerance = field("tolerance", "Tolerance", "Overlaps up to this are not listed.");
  return [options, el("div", "fields", tolerance, field("clearance", "Clearance", "Gaps below this are listed too."))];
}

/** For what the form cannot say, such as selectors and exclusions. */
export async function editRules(name: string, content: Blob, load: (content: Blob) => Promise<void>): Promise<void> {
  const bytes = new Uint8Array(await content.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  const value = new TextDecoder(encoding).decode(bytes);
  const text = el("textarea", { className: "source", ariaLabel: "Rules", spellcheck: false, value });
  const fault = el("p", { className: "fault", role: "alert", hidden: true });
  const use = () => {
    load(new Blob([text.value])).then(
      () => dialog.close(),
      (error: unknown) => Object.assign(fault, { hidden: false, textContent: messageOf(error) }),
    );
  };
  const dialog = showDialog(name, text, fault, el("div", "actions", button("Use these rules", "", use, "primary")));
}
