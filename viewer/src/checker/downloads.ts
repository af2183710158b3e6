// The dialog that offers every file.
import { button, type Choice, choose, el, section, showDialog } from "../dom";
import type { WriteRequest } from "./protocol";

export interface Order extends Pick<WriteRequest, "of" | "only" | "whole" | "bcf"> {
  /** For the file's name. */
  subject: string;
  extension: string;
}

export function showDownloads(assignees: string[], margin: string, save: (order: Order) => Promise<boolean>): void {
  const unused = () => undefined;
  const readers = assignees.map((name): Choice => [name, `Only those of ${name}`]);
  const reader = choose("Which clashes", [["", "All clashes"], ...readers], unused);
  const version = choose("BCF version", [["2.1", "BCF 2.1"], ["3.0", "BCF 3.0"]], unused);
  const whole = el("input", { type: "checkbox" });
  const row = (of: Order["of"], extension: string, title: string, text: string, option?: HTMLElement) => {
    const isRecord = of === "clashes" && extension === "json";
    const start = async () => {
      const assignee = of === "clashes" && !isRecord ? reader.value : "";
      const subject = extension === "ifc" ? "provisions" : `${of} ${assignee}`;
      const only = assignee ? [`assignee=${assignee}`] : [];
      const saved = await save({ of, subject, extension, only, whole: whole.checked, bcf: version.value });
      item.classList.toggle("got", saved);
    };
    const get = button("Download", "", () => void start(), isRecord ? "primary" : "");
    get.ariaLabel = `Download ${title}`;
    const about = el("div", "about", el("b", {}, title), el("p", "quiet", text));
    const item = el("li", "file", el("span", "badge", extension.toUpperCase()), about, option, get);
    return item;
  };
  const list = (...rows: HTMLElement[]) => el("ul", "files", ...rows);
  const handOut = section(
    "To hand out",
    list(
      row("clashes", "html", "3D report", "Opens offline in any browser.", el("label", {}, whole, "Whole model")),
      row("clashes", "bcf", "BCF topics", "One for each group, with a viewpoint.", version),
      row("clashes", "xlsx", "Workbook", "Clashes, groups and the trend."),
      row("clashes", "csv", "Table", "A row for each clash."),
    ),
  );
  if (assignees.length > 0) handOut.firstElementChild?.append(reader);
  showDialog(
    "Download",
    section("To keep", list(row("clashes", "json", "Report with decisions", "Next week's check needs this file."))),
    handOut,
    section(
      `Openings, with a margin of ${margin} mm`,
      list(
        row("openings", "ifc", "Provisions for voids", "One for each opening that is missing or too small."),
        row("openings", "xlsx", "Schedule of openings", "A row for each, with its size and place."),
        row("openings", "bcf", "Openings as BCF topics", "One for each opening."),
      ),
    ),
  ).classList.add("downloads");
}
