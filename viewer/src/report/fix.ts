// What to do about a group, in the panel.
import { button, el } from "../dom";
import { counted, decimal } from "../numbers";
import { fixFor, isAbout } from "./groups";
import type { Model } from "./model";
import { propertiesButton } from "./properties";
import type { Item, Named } from "./report";
import { capitalised, nameOf } from "./words";

export function fixCard(items: Item[], model: Model, play: () => void): HTMLElement | false {
  const fix = fixFor(items);
  if (!fix) return false;
  const line = (one: Named) => el("li", { title: one.id }, propertiesButton(one, model, nameOf(one)) ?? nameOf(one));
  const list = (heading: string, elements: Named[] = [], open = true) => {
    const lines = elements.map(line);
    const summary = el("summary", {}, `${heading} (${decimal(lines.length)})`);
    return lines.length > 0 && el("details", { open: open && lines.length < 5 }, summary, el("ul", {}, ...lines));
  };
  const [subject, more] = [fix.elements?.at(0), (fix.elements?.length ?? 0) - 1];
  const left = items.filter(({ clash }) => !isAbout(fix, clash)).length;
  const checked = fix.kind === "move" && "Checked against every element of the models. ";
  return el(
    "div",
    `fix fix-${fix.kind}`,
    subject && el("p", "quiet", nameOf(subject), more > 0 && ` and ${decimal(more)} more`),
    el("strong", {}, `${capitalised(fix.words)}.`),
    fix.move && el("p", "quiet", checked, button("Play the move", "Play the move (M)", play, "link")),
    left > 0 && el("p", "caution", `It leaves ${counted(left, "result")} of this group, between other elements.`),
    more > 0 && list("The run", fix.elements, false),
    list("Must follow", fix.follows),
    list("Needs an opening in", fix.hosts, false),
    list("Blocked by", fix.blocked_by),
  );
}
