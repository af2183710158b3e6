import { el, section, showDialog, table } from "../dom";

export function showHelp(): void {
  const keys = [
    ["↓ ↑ or J K", "Next and previous row"],
    ["→ ←", "Open and close a group"],
    ["A, R, O", "Approve, mark as reviewed, open again"],
    ["C", "Write a comment"],
    ["U", "Undo the last change to what is chosen"],
    ["M", "Play the move"],
    ["S, W, F", "Surroundings, whole model, frame again"],
    ["B, P", "Section box, storey plan"],
    ["G", "Group or ungroup the list"],
    ["/", "Search"],
    ["Esc", "Leave a field, and then back to the overview"],
  ];
  const distances = [
    ["measured", "The exact gap, or the shortest move that separates the two meshes, proven to 0.1 mm."],
    ["crosses", "One element passes through the other; this is the thickness of the material crossed, and the width."],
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
