// The panel beside the view, for a clash or a group.
import { button, el, facts, fill, section } from "../dom";
import { host } from "../host";
import { decimal, inMillimetres, length, volume } from "../numbers";
import type { Decisions } from "./decisions";
import { fixCard } from "./fix";
import { DecisionForm } from "./form";
import type { Row } from "./list";
import type { Model } from "./model";
import { sideCard } from "./properties";
import { regrouping } from "./regrouping";
import { type Clash, type Item, keyOf, type Report } from "./report";
import { historyTags, tag, totalVolume } from "./rows";
import { topicCard } from "./topics";
import { capitalised, depthOf, distanceOf, harmOf, issueWords, meaningOf, placeOf, relations, storeyOf } from "./words";

/** What the panel draws on, and what it can ask of the page. */
export interface Context {
  report: Report;
  model: Model;
  items: Item[];
  decisions: Decisions;
  play: () => void;
  chooseGroupOf: (item: Item) => void;
}

function headlineOf(clash: Clash): string {
  return capitalised([distanceOf(clash), harmOf(clash)].filter(Boolean).join("; "));
}

function issueOf({ issue }: Clash): HTMLElement {
  return tag(`issue-${issue}`, capitalised(issueWords[issue]));
}

function whereIs(clash: Clash): HTMLElement | false {
  return placeOf(clash) !== "" && el("p", "place", placeOf(clash));
}

function clashDetails(item: Item, { report, model, play }: Context): (HTMLElement | false)[] {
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
    ["Parts the pair", separation && `${separation.map((part) => inMillimetres(part)).join("; ")} mm`],
    ["At x, y, z", `${clash.point.map((part) => decimal(part, 3)).join("; ")} m`],
    ["Rule", report.rules.length > 1 && clash.rule],
  ]);
  return [
    el("div", "tags", issueOf(clash), tag(clash.status), tag(clash.severity), ...historyTags([item])),
    item.group?.named === true && el("p", "given", item.group.title),
    el("h2", clash.distance_kind, headlineOf(clash)),
    whereIs(clash),
    el("p", "quiet", `${relations[clash.relation]}. ${meaningOf(clash)}`),
    fixCard([item], model, play),
    ...cautions.map((text) => text !== false && el("p", "caution", text)),
    section("Elements", sideCard("a", clash.a, report, model), sideCard("b", clash.b, report, model)),
    section("Measurements", measures),
  ];
}

function groupDetails({ group, items }: Row, { report, model, play }: Context): (HTMLElement | false)[] {
  if (!group) return [];
  const elements = new Set(items.flatMap(({ clash }) => [clash.a, clash.b].map(keyOf)));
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
  const sides = [sideCard("", first.a, report, model), sideCard("", first.b, report, model)];
  return [
    el("div", "tags", issueOf(first), tag("group"), tag(group.severity), ...historyTags(items)),
    el("h2", {}, group.title),
    whereIs(first),
    fixCard(items, model, play),
    hidden > 0 && el("p", "caution", `The filters hide ${decimal(hidden)} more, which a decision leaves out.`),
    section("Measurements", measures),
    section("First clash", ...sides, el("p", first.distance_kind, headlineOf(first))),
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
  return el("p", "identity", el("code", {}, (group ?? items[0].clash).id), !host && copy);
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

export function detailsOf(row: Row, context: Context): Details {
  const { report, items, decisions } = context;
  const regroupers = regrouping(row, items, decisions, context.chooseGroupOf);
  const grouping = regroupers.length > 0 && section("Group", el("div", "regroupers", ...regroupers));
  const form = new DecisionForm(row.items.map(({ clash }) => clash), decisions);
  const description = el("div");
  const update = () => {
    fill(description, ...(row.group ? groupDetails(row, context) : clashDetails(row.items[0], context)));
    form.update();
  };
  update();
  const deciding = host?.readOnly ? [] : [form.element, grouping];
  return { content: [description, ...deciding, replies(row, report), linkLine(row)], form, update };
}
