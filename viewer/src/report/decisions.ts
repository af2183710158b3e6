import { download } from "../dom";
import type { Decision, Item, Report } from "./report";

export type Change = Partial<Pick<Decision, "status" | "comment" | "assignee">>;

interface Draft {
  decisions: Record<string, Decision | undefined>;
  unsaved: string[];
}

function reportFingerprint(): string {
  const text = document.getElementById("json")?.textContent ?? "";
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}

/** The decisions made in the page. They are written into the report, and the browser keeps them across a reload. */
export class Decisions {
  private readonly storageKey = `impinge-decisions-1-${reportFingerprint()}`;
  private readonly decisions: Draft["decisions"];
  private readonly unsaved: Set<string>;

  constructor(
    private readonly report: Report,
    items: Item[],
    private readonly changed: () => void,
  ) {
    const draft = this.recall();
    this.decisions = draft.decisions;
    this.unsaved = new Set(draft.unsaved);
    for (const { clash } of items) clash.decision = this.decisions[clash.id] ?? clash.decision;
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.size > 0) event.preventDefault();
    });
  }

  get unsavedCount(): number {
    return this.unsaved.size;
  }

  apply(items: Item[], change: Change): void {
    const time = new Date().toISOString().replace(/\.\d+/, "");
    for (const { clash } of items) {
      const before = clash.decision ?? { status: "open", comment: "", assignee: "" };
      const after: Decision = { ...before, ...change, time };
      if (after.status !== before.status) {
        // A new verdict is on the clash as it is now, which is what a decision with no basis means.
        delete after.basis;
        delete after.reopened;
      } else if (after.comment === before.comment && after.assignee === before.assignee) {
        continue;
      }
      clash.decision = this.decisions[clash.id] = after;
      this.unsaved.add(clash.id);
    }
    this.remember();
  }

  /** The whole report with its decisions, which is what `--previous` takes. */
  download(): void {
    download("decisions.json", JSON.stringify(this.report));
    this.unsaved.clear();
    this.remember();
  }

  private recall(): Draft {
    try {
      const stored = localStorage.getItem(this.storageKey);
      if (stored) return JSON.parse(stored) as Draft;
    } catch {
      // Storage is often forbidden to local files. The warning on leaving then guards the work.
    }
    return { decisions: {}, unsaved: [] };
  }

  private remember(): void {
    try {
      localStorage.setItem(this.storageKey, JSON.stringify({ decisions: this.decisions, unsaved: [...this.unsaved] }));
    } catch {
      // As in `recall`.
    }
    this.changed();
  }
}
