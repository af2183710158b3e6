// Dialogs for work that is under way, and for work that failed.
import { button, el, showDialog } from "../dom";
import type { Check } from "./check";
import { Cancelled, messageOf } from "./engine";

export function showFailure(title: string, error: unknown, ...more: HTMLElement[]): void {
  showDialog(title, el("p", { className: "fault", role: "alert" }, messageOf(error)), ...more).classList.add("narrow");
}

/** Shows the progress of `work` with a way to cancel, and holds the page still meanwhile. Says whether it was done. */
export async function whileBusy(
  title: string,
  check: Check,
  work: () => Promise<void>,
  failed: (error: unknown) => void,
): Promise<boolean> {
  const stage = el("p", { className: "quiet", role: "status" }, "Starting");
  const bar = el("progress", { ariaLabel: "Progress" });
  const cancel = button("Cancel", "Cancel (Esc)", () => check.rest());
  const dialog = el("dialog", { className: "busy", ariaLabel: title }, el("h2", {}, title), stage, bar, cancel);
  dialog.oncancel = () => check.rest();
  check.onprogress = (progress) => {
    stage.textContent = progress.stage;
    if (progress.share > 0) bar.value = progress.share;
    else bar.removeAttribute("value");
  };
  const close = () => {
    dialog.close();
    dialog.remove();
  };
  document.body.append(dialog);
  dialog.showModal();
  try {
    await work();
    close();
    return true;
  } catch (error) {
    close();
    if (!(error instanceof Cancelled)) failed(error);
    return false;
  }
}
