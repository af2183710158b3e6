// The card of an element, and the dialog with its properties.
import { button, el, facts, section, showDialog } from "../dom";
import { decimal } from "../numbers";
import type { Model, Properties } from "./model";
import { keyOf, type Named, type Report, type Side } from "./report";
import { nameOf } from "./words";

function showProperties(element: Named, { sets, omitted }: Properties): void {
  showDialog(
    nameOf(element),
    el(
      "div",
      "properties",
      facts([["Class", element.type], ["Id", element.id], ...(sets.get("") ?? [])]),
      ...[...sets].map(([name, pairs]) => name !== "" && section(name, facts(pairs))),
      omitted > 0 && el("p", "quiet", `The model has ${decimal(omitted)} more.`),
      el("p", "quiet", "Numbers are in the units of the element's file."),
    ),
  );
}

/** There is none for an element that the page does not hold whole. */
export function propertiesButton(element: Named, model: Model, label = "Properties"): HTMLElement | undefined {
  const named = model.named.get(keyOf(element));
  return named && button(label, "Show its properties", () => showProperties(element, named.properties()), "link");
}

export function sideCard(which: string, side: Side, report: Report, model: Model): HTMLElement {
  const notes = report.notes.filter(({ id, file }) => id === side.id && file === side.file);
  return el(
    "div",
    `side ${which}`,
    el("strong", {}, nameOf(side)),
    side.type_name !== nameOf(side) && side.type_name && el("p", {}, side.type_name),
    el("p", {}, [side.type, side.discipline, side.file].filter(Boolean).join(" · ")),
    el("p", "spread", el("code", {}, side.id), propertiesButton(side, model)),
    ...notes.map(({ note }) => el("p", "caution", note)),
  );
}
