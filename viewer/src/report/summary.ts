// What the run as a whole found, and what it did not check.
import { button, el, facts, section, showDialog, table } from "../dom";
import { counted, decimal, length } from "../numbers";
import type { Item, Report, Rule, Run, Side } from "./report";
import { topicCard } from "./topics";
import { capitalised, storeyOf } from "./words";

type Filter = (facet: string, value: string) => void;

function showRemarks(title: string, lead: string, remarks: [Side, string][]): void {
  const rows = remarks.map(([{ name, type, file, id }, text]) => [name, type, file, id, text]);
  showDialog(title, el("p", "quiet", lead), table(["Element", "Type", "File", "Id", "Why"], rows));
}

/** Everything that could hide a clash. These stay in sight whatever is chosen. */
export function notices(report: Report, filter: Filter): HTMLElement {
  const { unchecked, warnings, notes, not_retested, too_coarse = 0, topics = [] } = report;
  const notice = (kind: string, text: string, open: () => void) => button(text, text, open, `notice ${kind}`);
  const hiding = "These could not be built, so clashes with them are not in this report.";
  const reserved = "These were checked, but their shape departs from the file.";
  const notChecked = `${counted(unchecked.length, "element was", "elements were")} not checked`;
  const coarse = `${counted(too_coarse, "element is", "elements are")} too coarse for the tolerance`;
  const rounding =
    `Their files round coordinates by up to ${length(report.precision_floor)}, which may hide a smaller overlap. ` +
    "Export them nearer to the origin, or in a format with double precision.";
  const warning = `${warnings.length > 1 ? `${warnings.length} warnings` : "Warning"}: ${warnings.at(0) ?? ""}`;
  const skipped = not_retested?.length ?? 0;
  return el(
    "div",
    { className: "notices", role: "status" },
    unchecked.length > 0 &&
      notice("grave", notChecked, () => showRemarks(notChecked, hiding, unchecked.map((one) => [one, one.reason]))),
    too_coarse > 0 && notice("grave", coarse, () => showDialog(coarse, el("p", {}, rounding))),
    skipped > 0 &&
      notice("", `${counted(skipped, "earlier clash", "earlier clashes")} not retested`, () =>
        filter("State", "not_retested"),
      ),
    notes.length > 0 &&
      notice("", `${counted(notes.length, "note")} on elements`, () =>
        showRemarks("Notes on elements", reserved, notes.map((one) => [one, one.note])),
      ),
    topics.length > 0 &&
      notice("", counted(topics.length, "other BCF topic"), () =>
        showDialog("BCF topics that are about no clash", ...topics.map((topic) => topicCard(topic, true))),
      ),
    warnings.length > 0 &&
      notice("long", warning, () =>
        showDialog("Warnings", el("ul", {}, ...warnings.map((text) => el("li", {}, text)))),
      ),
  );
}

/** The counts at the top of the page. Each is also a filter. */
export function tiles(report: Report, items: Item[], filter: Filter): HTMLElement[] {
  const tile = (facet: string, term: string, count: number, always = false) => {
    if (count === 0 && !always) return [];
    const made = button("", "List only these", () => filter(facet, term), `tile ${count > 0 ? term : ""}`);
    made.disabled = count === 0;
    made.append(el("b", {}, decimal(count)), capitalised(term));
    return made;
  };
  const count = (test: (item: Item) => boolean) => items.filter(test).length;
  const withStatus = (status: string) => count(({ clash, present }) => present && clash.status === status);
  const compared = report.resolved !== undefined;
  return [
    ["hard", "clearance", "touch"].map((status) => tile("Status", status, withStatus(status), status === "hard")),
    ["new", "resolved"].map((term) => tile("State", term, count(({ state }) => state === term), compared)),
    tile("Decision", "approved", count(({ clash, present }) => present && clash.decision?.status === "approved")),
  ].flat(2);
}

function bars(items: Item[], labelOf: (item: Item) => string): HTMLElement {
  const counts = new Map<string, number>();
  for (const label of items.map(labelOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const ranked = [...counts].sort((p, q) => q[1] - p[1]);
  const lines = ranked.slice(0, 7).map(([label, count]) => {
    const line = el("div", "bar", el("span", { title: label }, label), el("b", {}, decimal(count)));
    line.style.setProperty("--share", `${(100 * count) / ranked[0][1]}%`);
    return line;
  });
  return el("div", {}, ...lines, ranked.length > 7 && el("p", "quiet", `and ${decimal(ranked.length - 7)} more`));
}

/** The counts of the last runs, each with a bar as tall as its new, active and resolved clashes together. */
function trend({ runs = [], date, resolved = [], clashes }: Report): HTMLElement {
  const active = clashes.filter(({ state }) => state === "active").length;
  const approved = clashes.filter(({ decision }) => decision?.status === "approved").length;
  const all = [...runs, { date, new: clashes.length - active, active, resolved: resolved.length, approved }];
  const shown = all.slice(-26);
  const parts = ["active", "new", "resolved"] as const;
  const most = Math.max(1, ...shown.map((run) => run.active + run.new + run.resolved));
  const label = (run: Run) => run.date?.slice(0, 10) ?? `Run ${all.indexOf(run) + 1}`;
  const columns = shown.map((run) => {
    const blocks = parts.map((part) => el("i", { className: part, title: `${label(run)}: ${run[part]} ${part}` }));
    blocks.forEach((block, k) => (block.style.height = `${(100 * run[parts[k]]) / most}%`));
    return el("div", {}, ...blocks);
  });
  const terms = ["new", "active", "resolved", "approved"] as const;
  const rows = shown.slice(-8).map((run) => [label(run), ...terms.map((term) => decimal(run[term]))]);
  const counts = table(["", ...terms.map(capitalised)], rows);
  counts.querySelectorAll("th + th").forEach((heading, k) => (heading.className = terms[k]));
  return el("div", "trend", el("div", "chart", ...columns), counts);
}

function typePair({ clash }: Item): string {
  return [clash.a, clash.b].map(({ type }) => type.replace(/^Ifc|StandardCase$/g, "")).sort().join(" × ");
}

function limitOf({ mode, tolerance, clearance }: Rule): string {
  if (mode === "duplicate") return "duplicates";
  return clearance ? `gap < ${length(clearance)}` : `depth > ${length(tolerance)}`;
}

export function summaryOf(report: Report, items: Item[]): HTMLElement[] {
  const present = items.filter((item) => item.present);
  const estimates = present.filter(({ clash }) => clash.distance_kind === "estimate").length;
  const hiding = report.exclusions.filter(({ hidden }) => hidden > 0);
  const found = `${counted(present.length, "result")} in ${counted(report.groups.length, "group")}`;
  const doubt = report.too_coarse ? ", but coarse coordinates may hide some" : "";
  const ran = report.rules.filter(({ elements_a, elements_b }) => elements_a > 0 && elements_b > 0);
  const rules = ran.map((rule) => [rule.name, limitOf(rule), decimal(rule.results)]);
  const idle = report.rules.length - ran.length;
  const byStorey = present.filter(({ clash }) => storeyOf(clash));
  const storeys = new Set(byStorey.map(({ clash }) => storeyOf(clash)));
  const checked = facts([
    ["Elements checked", decimal(report.elements - report.unselected)],
    ["Selected by no rule", report.unselected > 0 && decimal(report.unselected)],
    ["Could not be built", decimal(report.unchecked.length)],
    ["Tight fits (skins), not listed", decimal(report.skins)],
    ["Estimated distances", decimal(estimates)],
    ["Precision", length(report.precision_floor)],
  ]);
  return [
    el("h2", {}, (present.length > 0 ? found : "No clashes among the elements checked") + doubt),
    present.length > 0 && el("p", "quiet", "Choose one in the list or in the model, or press ↓."),
    report.runs !== undefined && section("Trend", trend(report)),
    present.length > 0 && section("By type", bars(present, typePair)),
    storeys.size > 1 && section("By storey", bars(byStorey, ({ clash }) => storeyOf(clash))),
    section("The check", checked, report.left_out !== undefined && el("p", "caution", report.left_out)),
    section(
      "Rules",
      table(["Name", "Lists", "Results"], rules),
      idle > 0 && el("p", "quiet", `${counted(idle, "other rule")} had no elements to check.`),
    ),
    hiding.length > 0 &&
      section("Excluded", table(["Pairs", "Hidden"], hiding.map((one) => [one.description, decimal(one.hidden)]))),
    section("Files", el("ul", {}, ...report.files.map((file) => el("li", {}, file)))),
  ].filter((part) => part !== false);
}

export function showHelp(): void {
  const keys = [
    ["↓ ↑ or J K", "Next and previous row"],
    ["→ ←", "Open and close a group"],
    ["A, R, O", "Approve, mark as reviewed, open again"],
    ["U", "Undo the last change to what is chosen"],
    ["M", "Apply the move that clears the clash"],
    ["S, W, F", "Surroundings, whole model, frame again"],
    ["G", "Group or ungroup the list"],
    ["/", "Search"],
    ["Esc", "Back to the overview"],
  ];
  const distances = [
    ["measured", "The exact gap, or the shortest move that separates the two meshes, proven to 0.1 mm."],
    ["crosses", "One element passes through the other; this is the thickness of the material crossed."],
    ["estimated", "Not proven to 0.1 mm. The true depth lies between the two figures."],
  ];
  const handBack =
    "The browser keeps them, but only a file hands them on. Download them, then run " +
    "impinge review REPORT.json --merge FILE, or give the file to the next check with --previous.";
  showDialog(
    "How to read this report",
    section("Distances", table(["Word", "Meaning"], distances)),
    section("Decisions", el("p", {}, handBack)),
    section("Keys", table(["Key", "Action"], keys)),
  );
}
