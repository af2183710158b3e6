// The two ways in which files come in.
import { button, el } from "../dom";

export type Take = (files: File[]) => void;

export function pickButton(label: string, title: string, take: Take, accept = "", className = ""): HTMLButtonElement {
  // The button holds on to it: an input that nothing refers to may be collected while the user chooses.
  const input = el("input", { type: "file", multiple: accept !== ".toml", accept });
  input.onchange = () => take([...(input.files ?? [])]);
  const pick = () => {
    input.value = "";
    input.click();
  };
  return button(label, title, pick, className);
}

/** Without this, a browser would leave the page for a file that is dropped on it. */
export function acceptDrops(target: Document, take: Take): void {
  let timer = 0;
  const highlight = (on: boolean) => document.body.classList.toggle("dropping", on);
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  target.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(true);
    clearTimeout(timer);
    timer = setTimeout(() => highlight(false), 400);
  });
  target.addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    highlight(false);
    if (!document.querySelector("dialog.busy")) take([...(event.dataTransfer?.files ?? [])]);
  });
}
