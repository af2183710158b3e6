// The form that decides on a clash or a group, and the history below it.
import { button, el, fill, section } from "../dom";
import { counted, decimal } from "../numbers";
import { type Decisions, type Field, freshName, valueOf } from "./decisions";
import { historyOf, inOrder } from "./history";
import type { Clash, DecisionStatus, Entry } from "./report";
import { byline, capitalised } from "./words";

const statuses = ["open", "reviewed", "approved"] as const;

function deedsOf({ status, assignee, due, comment, group, title }: Entry): string {
  const deeds = [
    status && { open: "set to open", reviewed: "reviewed", approved: "approved" }[status],
    assignee !== undefined && (assignee ? `assigned to ${assignee}` : "unassigned"),
    due !== undefined && (due ? `due ${due}` : "no longer due"),
    comment === "" && "comment cleared",
    title !== undefined && (title ? `named the group “${title}”` : "took the group's name away"),
    title === undefined && group !== undefined && (group ? "regrouped" : "left its grouping to the check"),
  ];
  return capitalised(deeds.filter(Boolean).join(", "));
}

export class DecisionForm {
  readonly element = el("div");
  private readonly verdicts = statuses.map((status) => {
    const label = capitalised(status);
    return button(label, `${label} (${label[0]})`, () => this.judge(status), status);
  });
  private readonly fields = {
    assignee: el("input", { ariaLabel: "Assignee" }),
    due: el("input", { ariaLabel: "Due", title: "Due", type: "date", max: "9999-12-31" }),
    comment: el("textarea", { ariaLabel: "Comment" }),
  };
  private readonly undoer = button("Undo", "Take back the last change (U)", () => this.undo(), "link");
  private readonly spared = el("div", { role: "status" });
  private readonly history = el("div");
  /** The field that is being typed in, and the action that its text goes to. */
  private typing: { field: Field; name: string; own: Clash[] } | undefined;

  constructor(
    private readonly clashes: Clash[],
    private readonly decisions: Decisions,
  ) {
    const { assignee, due, comment } = this.fields;
    for (const field of ["assignee", "due", "comment"] as const) {
      // Every keystroke is stored. Leaving a field redraws nothing, so the click that leaves it finds its target.
      this.fields[field].oninput = () => {
        if (this.typing?.field !== field) {
          this.typing = { field, name: freshName(), own: decisions.withOwn(clashes, field) };
        }
        this.set(field, this.fields[field].value, this.typing.own, this.typing.name);
      };
      this.fields[field].onblur = () => (this.typing = undefined);
    }
    const author = el("input", { ariaLabel: "Your name", placeholder: "Your name", value: decisions.author });
    author.oninput = () => decisions.signAs(author.value);
    const heading = clashes.length > 1 ? `Decision on all ${decimal(clashes.length)}` : "Decision";
    const controls = [el("div", "verdicts", ...this.verdicts), el("div", "pair", assignee, due), comment];
    const signing = el("div", "pair", author, this.undoer);
    fill(this.element, section(heading, ...controls, signing, this.spared), this.history);
  }

  judge(status: DecisionStatus): void {
    this.set("status", status, this.decisions.withOwn(this.clashes, "status"));
  }

  startComment(): void {
    this.fields.comment.focus();
    this.fields.comment.select();
  }

  undo(): void {
    fill(this.spared);
    this.decisions.undo(this.clashes);
  }

  /** Shows the present decisions, but leaves alone the field that the user is typing in. */
  update(): void {
    const common = (field: Field) => {
      const values = new Set(this.clashes.map((clash) => valueOf(clash, field)));
      return values.size === 1 ? [...values][0] : undefined;
    };
    this.verdicts.forEach((made, k) => (made.ariaPressed = String(common("status") === statuses[k])));
    for (const field of ["assignee", "due", "comment"] as const) {
      this.fields[field].placeholder = capitalised(field) + (common(field) === undefined ? " (they differ)" : "");
      if (this.typing?.field !== field) this.fields[field].value = common(field) ?? "";
    }
    this.undoer.disabled = !this.decisions.undoable(this.clashes);
    const lines = this.historyLines();
    fill(this.history, lines.length > 0 && section("History", ...lines));
  }

  private set(field: Field, value: string, own: Clash[], name?: string): void {
    const { clashes, decisions } = this;
    const spared = new Set(own.filter((clash) => valueOf(clash, field) !== value));
    const overrule = () => this.set(field, value, []);
    const noun = { status: "verdict", due: "due date", assignee: "assignee", comment: "comment" }[field];
    const text = `${counted(spared.size, "clash keeps its", "clashes keep their")} own ${noun}. `;
    fill(this.spared, spared.size > 0 && el("p", "caution", text, button("Change all", "", overrule, "link")));
    decisions.set(clashes.filter((clash) => !spared.has(clash)), field, value, clashes.length > 1, name);
  }

  /** The latest first. What several clashes share is shown once. */
  private historyLines(): HTMLElement[] {
    const entries = new Map<string, { entry: Entry; count: number }>();
    for (const entry of inOrder(this.clashes.flatMap(historyOf))) {
      const key = JSON.stringify([entry.time, entry.author, deedsOf(entry), entry.comment]);
      const count = (entries.get(key)?.count ?? 0) + 1;
      entries.delete(key);
      entries.set(key, { entry, count });
    }
    const shown = [...entries.values()].reverse().slice(0, this.clashes.length > 1 ? 200 : Infinity);
    return shown.map(({ entry, count }) => {
      const action = this.decisions.sourceOf(entry);
      const share = count < this.clashes.length && `on ${decimal(count)} of ${decimal(this.clashes.length)}`;
      return el(
        "div",
        "entry",
        el("p", "quiet", byline(entry, share, action && !action.filed && "not in a file yet")),
        ...[deedsOf(entry), entry.comment].map((text) => (text ? el("p", {}, text) : false)),
        action?.remark && el("p", "caution", action.remark),
      );
    });
  }
}
