// The panel beside the view, for a clash or a group.
import { button, el } from "../dom";
import { decimal, inMillimetres, length, volume } from "../numbers";
import type { Change } from "./decisions";
import { historyTags, type Row, tag, totalVolume } from "./list";
import type { Decision, Item, Report, Side } from "./report";
import { capitalised, depthOf, distanceOf, meaningOf, nameOf, relations, storeyOf } from "./words";

export function facts(pairs: [string, string | undefined | false][]): HTMLElement {
  const shown = pairs.flatMap(([term, text]) => (text ? [el("dt", {}, term), el("dd", {}, text)] : []));
  return el("dl", {}, ...shown);
}

export function section(heading: string, ...content: (Node | false)[]): HTMLElement {
  return el("section", {}, el("h3", {}, heading), ...content);
}

function sideCard(which: string, side: Side, report: Report): HTMLElement {
  const notes = report.notes.filter(({ id, file }) => id === side.id && file === side.file);
  return el(
    "div",
    `side ${which}`,
    el("strong", {}, nameOf(side)),
    side.type_name !== nameOf(side) && side.type_name && el("p", {}, side.type_name),
    el("p", {}, [side.type, side.discipline, side.storey, side.file].filter(Boolean).join(" · ")),
    el("code", {}, side.id),
    ...notes.map(({ note }) => el("p", "caution", note)),
  );
}

function clashDetails(item: Item, report: Report): (HTMLElement | false)[] {
  const { clash } = item;
  const { overlap, separation, decision } = clash;
  const cautions = [
    // An estimate's note is its meaning.
    clash.distance_kind !== "estimate" && clash.note !== undefined && `Note: ${clash.note}.`,
    item.state === "resolved" && "It is gone. These figures are from the earlier report.",
    item.state === "not_retested" && `Not checked this time: ${clash.reason ?? "no reason is known"}.`,
    decision?.reopened === true && "It was approved, and is open again because it has become worse.",
    clash.previous_status !== undefined && `In the earlier report its status was ${clash.previous_status}.`,
  ];
  const measures = facts([
    ["Depth", depthOf(clash)],
    ["Thickness", overlap && length(overlap.thickness)],
    ["Volume", overlap && volume(overlap.volume)],
    ["Size", overlap && `${overlap.extents.map((side) => inMillimetres(side)).join(" × ")} mm`],
    ["Move x, y, z", separation && `${separation.map((part) => inMillimetres(part)).join("; ")} mm`],
    ["At x, y, z", `${clash.point.map((part) => decimal(part, 3)).join("; ")} m`],
    ["Rule", report.rules.length > 1 && clash.rule],
  ]);
  return [
    el("div", "tags", tag(clash.status), tag(clash.severity), ...historyTags(item)),
    el("h2", clash.distance_kind, capitalised(distanceOf(clash))),
    el("p", "quiet", `${relations[clash.relation]}. ${meaningOf(clash)}`),
    ...cautions.map((text) => text !== false && el("p", "caution", text)),
    section("Elements", sideCard("a", clash.a, report), sideCard("b", clash.b, report)),
    section("Measurements", measures),
  ];
}

function groupDetails({ group, items }: Row, report: Report): (HTMLElement | false)[] {
  if (!group) return [];
  const elements = new Set(items.flatMap(({ clash }) => [clash.a, clash.b].map(({ id, file }) => `${id} ${file}`)));
  const hidden = group.clashes.length - items.length;
  const thickest = items.reduce((most, { clash }) => Math.max(most, clash.overlap?.thickness ?? 0), 0);
  const measures = facts([
    ["Results", decimal(items.length)],
    ["Elements", decimal(elements.size)],
    ["Overlap", totalVolume(items) > 0 && volume(totalVolume(items))],
    ["Thickest", thickest > 0 && length(thickest)],
    ["Storey", [...new Set(items.map(({ clash }) => storeyOf(clash)))].filter(Boolean).join(", ")],
  ]);
  const [{ clash: first }] = items;
  const sides = [sideCard("", first.a, report), sideCard("", first.b, report)];
  return [
    el("div", "tags", tag("group"), tag(group.severity)),
    el("h2", {}, group.title),
    hidden > 0 && el("p", "caution", `The filters hide ${decimal(hidden)} more, which a decision leaves out.`),
    section("Measurements", measures),
    section("First clash", ...sides, el("p", first.distance_kind, capitalised(distanceOf(first)))),
  ];
}

/** Returns the form, and a function that shows the present verdict in it. */
function decisionForm(items: Item[], decide: (change: Change) => void): [HTMLElement, () => void] {
  /** What all the clashes have in this field, if they agree. */
  const common = (field: keyof Change & keyof Decision) => {
    const values = new Set(items.map(({ clash }) => clash.decision?.[field] ?? (field === "status" ? "open" : "")));
    return values.size === 1 ? [...values][0] : undefined;
  };
  const statuses = ["open", "reviewed", "approved"] as const;
  const buttons = statuses.map((status) => {
    const label = capitalised(status);
    return button(label, `${label} (${label[0]})`, () => decide({ status }), status);
  });
  const fields = (["assignee", "comment"] as const).map((name) => {
    const placeholder = capitalised(name) + (common(name) === undefined ? " (they differ)" : "");
    const properties = { value: common(name) ?? "", placeholder, ariaLabel: capitalised(name) };
    const field = name === "comment" ? el("textarea", properties) : el("input", properties);
    field.onchange = () => decide({ [name]: field.value });
    return field;
  });
  const heading = items.length > 1 ? `Decision on all ${decimal(items.length)}` : "Decision";
  const update = () => buttons.forEach((made, k) => (made.ariaPressed = String(common("status") === statuses[k])));
  return [section(heading, el("div", "verdicts", ...buttons), ...fields), update];
}

function linkLine({ group, items }: Row): HTMLElement {
  const copy = button("Copy link", "Copy a link to this view", () => void copyLink(), "link");
  async function copyLink(): Promise<void> {
    try {
      await navigator.clipboard.writeText(location.href);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Copy the address bar";
    }
  }
  return el("p", "identity", el("code", {}, (group ?? items[0].clash).id), copy);
}

export interface Details {
  content: HTMLElement[];
  /** Redraws what a decision changes, and leaves the fields alone, since the user may be in one. */
  update: () => void;
}

export function detailsOf(row: Row, report: Report, decide: (change: Change) => void): Details {
  const [form, updateForm] = decisionForm(row.items, decide);
  const description = el("div");
  const update = () => {
    const parts = row.group ? groupDetails(row, report) : clashDetails(row.items[0], report);
    description.replaceChildren(...parts.filter((part) => part !== false));
    updateForm();
  };
  update();
  return { content: [description, form, linkLine(row)], update };
}
