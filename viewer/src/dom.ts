type Child = Node | string | false | undefined;

/** Makes an element. Strings become text nodes, so no name from a model is ever parsed as markup. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

export function button(label: string, title: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", title, onclick, className }, label);
}

/** A button that stays pressed. */
export function toggle(label: string, title: string, on: boolean, change: (on: boolean) => void): HTMLButtonElement {
  const made = button(label, title, () => {
    on = !on;
    made.ariaPressed = String(on);
    change(on);
  });
  made.ariaPressed = String(on);
  return made;
}

export type Choice = readonly [value: string, label: string];

export function choose(name: string, choices: Choice[], change: (value: string) => void): HTMLSelectElement {
  const select = el("select", { ariaLabel: name, title: name, onchange: () => change(select.value) });
  for (const [value, label] of choices) select.append(el("option", { value }, label));
  return select;
}

/** Whether a key belongs to the control that has the focus. A closed menu has only Enter, Space and Alt+↓. */
function isMeantFor(target: Element, key: string): boolean {
  // The focus falls out of a dialog when its control is redrawn, and a key must not then decide behind it.
  if (document.querySelector("dialog[open]") || target.matches("option")) return true;
  if (target.matches("select")) return CSS.supports("selector(:open)") && target.matches(":open");
  if (target.matches("input[type=range]")) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches("input, textarea");
}

/** Runs the action named by a key, in either case. Esc leaves a field. The focus then goes to `home`. */
export function onKeys(actions: Record<string, (() => void) | undefined>, home?: HTMLElement): void {
  addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, isComposing } = event;
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    const leaves = key === "Escape" && target.matches(":is(input, textarea):not(dialog *)");
    const action = isMeantFor(target, key) ? undefined : actions[/^[A-Z]$/.test(key) ? key.toLowerCase() : key];
    if (!(action ?? leaves) || ctrlKey || metaKey || altKey || isComposing) return;
    event.preventDefault();
    if (leaves || target.matches("select")) {
      target.blur();
      home?.focus({ preventScroll: true });
    }
    action?.();
  });
}

/** Sets the address's fragment, as a new step of the browser's history or in place of the present one. */
export function setFragment(fragment: string, how: "pushState" | "replaceState"): void {
  try {
    if (location.hash.slice(1) !== fragment) history[how](null, "", `#${fragment}`);
  } catch {
    // A browser refuses changes that come too fast, and the next one mends that.
  }
}

export function prefersStillness(): boolean {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** The bar at the top of every page. */
export function masthead(title: string, subtitle: string, ...tools: Child[]): HTMLElement {
  const heading = el("div", "heading", el("h1", { title }, title), el("p", { title: subtitle }, subtitle));
  return el("header", "masthead", el("span", { className: "logo", title: "Impinge" }), heading, ...tools);
}

export function showDialog(title: string, ...content: Child[]): HTMLDialogElement {
  const close = button("Close", "Close (Esc)", () => dialog.close());
  const head = el("header", {}, el("h2", {}, title), close);
  const dialog = el("dialog", { onclose: () => dialog.remove() }, head, el("div", "content", ...content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function table(headings: string[], rows: string[][]): HTMLTableElement {
  const body = el("tbody");
  for (const row of rows) body.append(el("tr", {}, ...row.map((cell) => el("td", {}, cell))));
  const head = el("thead", {}, el("tr", {}, ...headings.map((heading) => el("th", {}, heading))));
  return el("table", {}, head, body);
}

export function section(heading: string, ...content: Child[]): HTMLElement {
  return el("section", {}, el("h3", {}, heading), ...content);
}

/** A list of terms and their values, without those that have none. */
export function facts(pairs: [string, string | undefined | false][]): HTMLElement {
  const shown = pairs.flatMap(([term, text]) => (text ? [el("dt", {}, term), el("dd", {}, text)] : []));
  return el("dl", {}, ...shown);
}

export function download(name: string, content: string | Blob): void {
  const blob = typeof content === "string" ? new Blob([content], { type: "application/json" }) : content;
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
