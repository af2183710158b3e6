// The panel beside the view, for a clash or a group.
import { button, el, facts, fill, section } from "../dom";
import { decimal, inMillimetres, length, volume } from "../numbers";
import type { Decisions } from "./decisions";
import { DecisionForm } from "./form";
import { historyTags, type Row, tag, totalVolume } from "./list";
import type { Item, Report, Side } from "./report";
import { topicCard } from "./topics";
import { capitalised, depthOf, distanceOf, meaningOf, nameOf, relations, storeyOf } from "./words";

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
    decision?.reopened === true && "It was approved, and is open again because it has grown or moved.",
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

/** The topics that came in about any of the row's clashes. Their comments are in the history. */
function replies({ items }: Row, report: Report): HTMLElement | false {
  const ids = new Set(items.map(({ clash }) => clash.id));
  const cards = (report.replies ?? [])
    .filter(({ clashes }) => clashes?.some((id) => ids.has(id)))
    .map((topic) => (topic.description?.includes("Impinge group ") ? { ...topic, description: undefined } : topic))
    .map((topic) => topicCard(topic, false));
  const note = el("p", "quiet", "A reply never approves a clash. Whether it is closed is for the next check to find.");
  return cards.length > 0 && section("Replies by BCF", ...cards, note);
}

export interface Details {
  content: (HTMLElement | false)[];
  form: DecisionForm;
  /** Redraws what a decision changes. */
  update: () => void;
}

export function detailsOf(row: Row, report: Report, decisions: Decisions): Details {
  const form = new DecisionForm(row.items.map(({ clash }) => clash), decisions);
  const description = el("div");
  const update = () => {
    fill(description, ...(row.group ? groupDetails(row, report) : clashDetails(row.items[0], report)));
    form.update();
  };
  update();
  return { content: [description, form.element, replies(row, report), linkLine(row)], form, update };
}
