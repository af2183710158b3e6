// What the run as a whole found, and what it did not check.
import { button, el, facts, section, showDialog, table } from "../dom";
import { counted, decimal, length } from "../numbers";
import { wordingOf } from "./facets";
import type { Filters } from "./filters";
import type { Item, Report, Run, Side } from "./report";
import { topicCard } from "./topics";
import { capitalised, limitOf } from "./words";

function showRemarks(title: string, lead: string, remarks: [Side, string][]): void {
  const rows = remarks.map(([{ name, type, file, id }, text]) => [name, type, file, id, text]);
  showDialog(title, el("p", "quiet", lead), table(["Element", "Type", "File", "Id", "Why"], rows));
}

/** Everything that could hide a clash. These stay in sight whatever is chosen. */
export function notices(report: Report, filters: Filters): HTMLElement {
  const { unchecked, warnings, notes, not_retested, too_coarse = 0, topics = [] } = report;
  const notice = (kind: string, text: string, open: () => void) => button(text, text, open, `notice ${kind}`);
  const hiding = "This report may lack results for these elements.";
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
        filters.only("State", "not_retested"),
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

/** A button that filters by one value, beside the other filters, and lists as many results as it says. */
function filterButton(filters: Filters, facet: string, value: string, className: string): HTMLButtonElement {
  const count = filters.countsOf(facet).get(value) ?? 0;
  const made = button("", wordingOf(facet, value), () => filters.flip(facet, value), className);
  made.ariaPressed = String(filters.chosen(facet) === value);
  made.disabled = count === 0 && filters.chosen(facet) !== value;
  made.append(el("b", {}, decimal(count)), el("span", {}, wordingOf(facet, value)));
  return made;
}

/** The counts at the top of the page. */
export function tiles(report: Report, filters: Filters): HTMLElement[] {
  const tile = (facet: string, term: string, always = false) =>
    always || filters.countsOf(facet).has(term) ? filterButton(filters, facet, term, `tile ${term}`) : [];
  return [
    ["hard", "clearance", "touch"].map((status) => tile("Status", status, status === "hard")),
    ["new", "resolved"].map((term) => tile("State", term, report.resolved !== undefined)),
    tile("Decision", "approved"),
  ].flat(2);
}

function bars(heading: string, filters: Filters, facet: string, fewest = 2): HTMLElement | false {
  const most = 7;
  const ranked = [...filters.countsOf(facet)].sort((p, q) => q[1] - p[1]);
  const lines = ranked.slice(0, most).map(([value, count]) => {
    const line = filterButton(filters, facet, value, "bar");
    line.style.setProperty("--share", `${(100 * count) / Math.max(ranked[0][1], 1)}%`);
    return line;
  });
  const rest = ranked.length > most && el("p", "quiet", `and ${decimal(ranked.length - most)} more, under ${facet}`);
  return (ranked.length >= fewest || filters.chosen(facet) !== "") && section(heading, ...lines, rest);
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

export function summaryOf(report: Report, listed: Item[], filters: Filters): HTMLElement[] {
  const estimates = report.clashes.filter((clash) => clash.distance_kind === "estimate").length;
  const hiding = report.exclusions.filter(({ hidden }) => hidden > 0);
  const groups = new Set(listed.map(({ group, index }) => group?.id ?? index)).size;
  const found = `${counted(listed.length, "result")} in ${counted(groups, "group")}`;
  const unfiltered = listed.length > 0 ? found : "No clashes among the elements checked";
  const headline = filters.narrows ? `Filtered: ${found}` : unfiltered;
  const doubt = report.too_coarse ? ", but coarse coordinates may hide some" : "";
  const ran = report.rules.filter(({ elements_a, elements_b }) => elements_a > 0 && elements_b > 0);
  const rules = ran.map((rule) => [rule.name, limitOf(rule), decimal(rule.results)]);
  const idle = report.rules.length - ran.length;
  const checked = facts([
    ["Elements checked", decimal(report.elements - report.unselected)],
    ["Selected by no rule", report.unselected > 0 && decimal(report.unselected)],
    ["Could not be built", decimal(report.unchecked.length)],
    ["Tight fits (skins), not listed", decimal(report.skins)],
    ["Estimated distances", decimal(estimates)],
    ["Precision", length(report.precision_floor)],
  ]);
  return [
    el("h2", {}, headline + doubt),
    listed.length > 0 && el("p", "quiet", "Choose one in the list or in the model, or press ↓."),
    report.runs !== undefined && section("Trend", trend(report)),
    bars("By kind of issue", filters, "Issue", 1),
    bars("By type", filters, "Type pair", 1),
    bars("By storey", filters, "Storey"),
    bars("By discipline", filters, "Discipline"),
    bars("By assignee", filters, "Assignee"),
    section("The check", checked, report.left_out !== undefined && el("p", "caution", report.left_out)),
    section(
      "Rules",
      table(["Name", "Lists", "In all"], rules),
      idle > 0 && el("p", "quiet", `${counted(idle, "other rule")} had no elements to check.`),
    ),
    hiding.length > 0 &&
      section("Excluded", table(["Pairs", "Hidden"], hiding.map((one) => [one.description, decimal(one.hidden)]))),
    section("Files", el("ul", {}, ...report.files.map((file) => el("li", {}, file)))),
  ].filter((part) => part !== false);
}
