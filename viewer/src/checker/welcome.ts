// The first screen, and the help.
import { button, el, section, showDialog } from "../dom";
import { unpack } from "../packed";
import { pickButton, type Take } from "./picking";

export const capacity = "It takes about 500 MB of IFC in one check, for which it needs some 3 GB of free memory.";

export async function exampleFiles(): Promise<File[]> {
  const names = ["structure.ifc", "services.ifc"];
  return Promise.all(names.map(async (name) => new File([await unpack(name)], name)));
}

export function welcome(take: Take, showExample: () => void): HTMLElement {
  const point = (heading: string, text: string) => el("div", {}, el("h3", {}, heading), el("p", "quiet", text));
  const target = el(
    "div",
    "target",
    el("span", "logo"),
    el("h2", {}, "Drop your models here"),
    el("p", "quiet", "IFC, IFCZIP, OBJ, STL or GLB. Add last week's report, BCF replies and rules the same way."),
    el(
      "div",
      "actions",
      pickButton("Choose files…", "Choose models, reports, replies or rules", take, "", "primary"),
      button("Try the example plant room", "Two small models with a dozen clashes", showExample),
    ),
  );
  return el(
    "div",
    "welcome",
    el("h1", {}, "Find the clashes in your building models"),
    el("p", "lead", "Each one measured, grouped into things to do, and followed from week to week."),
    target,
    el(
      "div",
      "points",
      point("Your models stay here", "The check runs in this tab. Nothing is uploaded, and it works offline."),
      point("Fixes and openings", "See the move that clears a run, and the holes that services need."),
      point("Ready to hand out", "Download a 3D report, BCF topics, a workbook and provisions for voids."),
    ),
    el("p", "quiet", capacity),
  );
}

async function showLicences(): Promise<void> {
  showDialog("Licences", el("pre", {}, new TextDecoder().decode(await unpack("licences"))));
}

export function showHelp(): void {
  const steps = [
    "Add the models, choose what to check, and press Check.",
    "Go through the clashes. Approve or assign each, and comment on it.",
    "Download the report as JSON, and keep it: it holds every decision. Hand out the other files.",
    "Add the BCF replies that come back.",
    "Next week, add the new models and that JSON file. Each clash is then new, active or resolved.",
  ];
  const storage =
    "This browser remembers your decisions, but not the models or the report. Only the JSON file is sure to last.";
  const version = `Impinge ${document.body.dataset.version ?? ""} · `;
  showDialog(
    "A week with Impinge",
    el("ol", {}, ...steps.map((step) => el("li", {}, step))),
    section("Where things are kept", el("p", "quiet", storage)),
    section("How much it takes", el("p", "quiet", `${capacity} The impinge program takes more, and is faster.`)),
    el("p", "quiet", version, button("Licences", "Of Impinge and what it includes", () => void showLicences(), "link")),
  ).classList.add("narrow");
}
