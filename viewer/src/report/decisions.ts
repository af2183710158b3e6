import { download } from "../dom";
import { host } from "../host";
import { takeOverFirstFormat } from "./first_format";
import { basisOf, historyOf, inOrder, isSame, placeAfter, settled, undecided, utcText } from "./history";
import type { Clash, Decision, Entry, Fields, Report } from "./report";
import { type Action, Store } from "./store";

export type Field = keyof Fields;

export function valueOf({ decision }: Clash, field: Field): string {
  return decision?.[field] ?? undecided[field];
}

/** A name for a new action. */
export function freshName(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
}

/** The decisions made in the page. They are added to the report's own, and the browser keeps them. */
export class Decisions {
  /** Who decides, as they gave their name. */
  author: string;
  /** The ids of the clashes with a change that no file has yet. */
  readonly unsaved = new Set<string>();
  /** The clashes that an earlier page decided on, and this report does not list. */
  readonly strays: Clash[] = [];
  /** The ids of other such clashes, whose decisions no file has and this page cannot hand on. */
  readonly stranded = new Set<string>();

  private readonly store: Store;
  private readonly clashes = new Map<string, Clash>();
  /** The decision in the report itself, of each clash that an action has touched. */
  private readonly reported = new Map<Clash, Decision | undefined>();
  /** The actions that the checker has carried into this report, though no file has them. */
  private readonly carried = new Set<string>();
  private readonly sources = new WeakMap<Entry, Action>();

  constructor(
    private readonly report: Report,
    private readonly changed: () => void,
  ) {
    const lists = [report.clashes, report.resolved, report.not_retested, report.archived];
    for (const clash of lists.flatMap((list) => list ?? [])) this.clashes.set(clash.id, clash);
    this.store = new Store(report.project?.id ?? "", () => this.update());
    this.author = this.store.author;
    takeOverFirstFormat(this.store, report, this.clashes);
    for (const [name, action] of this.store.actions) {
      const isReported = (id: string) => this.clashes.get(id)?.decision?.history.some(isEntryOf(action, id));
      if (action.filed !== "report" && Object.keys(action.clashes).every(isReported)) {
        if (host && !action.filed) this.carried.add(name);
        else this.store.put(name, { ...action, filed: "report" });
      }
    }
    this.replay();
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.size > 0) event.preventDefault();
    });
  }

  get refused(): boolean {
    return this.store.refused || [...this.store.uncopied].some((id) => this.unsaved.has(id));
  }

  signAs(author: string): void {
    this.store.author = this.author = author;
  }

  /** The action that an entry of a history stands for, unless the report itself has it. */
  sourceOf(entry: Entry): Action | undefined {
    return this.sources.get(entry);
  }

  /** Sets a field, for a group if `shared`. It replaces the action `name`, if any, so that typing makes one entry. */
  set(clashes: Clash[], field: Field, value: string, shared: boolean, name = freshName()): void {
    while (this.store.actions.get(name)?.filed) name += "+";
    const amended = this.store.actions.get(name);
    if (this.store.actions.delete(name)) this.replay();
    const change = this.signed({ [field]: value });
    const action: Action = { change, clashes: {}, shared, made: Date.now() };
    for (const clash of clashes) {
      const isLapsed = field === "status" && clash.decision?.reopened;
      if (valueOf(clash, field) === value && !isLapsed) continue;
      const basis = change.status === "approved" ? basisOf(clash) : undefined;
      action.clashes[clash.id] = { ...placeAfter(historyOf(clash), change.time), basis };
    }
    if (Object.keys(action.clashes).length > 0) this.store.put(name, action);
    else this.store.remove(name);
    this.store.keepCopies(clashes.filter(({ id }) => action.clashes[id] && !amended?.clashes[id]));
    this.update();
  }

  /** Puts the clashes in the group with the id `group`, which `title` names if it is given. */
  regroup(clashes: Clash[], group: string, title?: string): void {
    const change = this.signed({ group, title });
    const places = clashes.map((clash) => [clash.id, placeAfter(historyOf(clash), change.time)] as const);
    this.store.put(freshName(), { change, clashes: Object.fromEntries(places), shared: true, made: Date.now() });
    this.store.keepCopies(clashes);
    this.update();
  }

  /** Those of a group's clashes whose field was set for them alone, which a decision on the group leaves as it is. */
  withOwn(clashes: Clash[], field: Field): Clash[] {
    if (field === "comment" || new Set(clashes.map((clash) => valueOf(clash, field))).size === 1) return [];
    const setters = clashes.map((clash) => historyOf(clash).filter((entry) => entry[field] !== undefined).at(-1));
    const keys = setters.map((entry) => entry && JSON.stringify([entry.time, entry.author, entry[field]]));
    const counts = new Map<string | undefined, number>();
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return clashes.filter((clash, i) => {
      const action = setters[i] && this.sourceOf(setters[i]);
      const isShared = action ? action.shared : (counts.get(keys[i]) ?? 0) > 1;
      return valueOf(clash, field) !== undecided[field] && !isShared;
    });
  }

  /** The name of the last action on any of the clashes, unless a file has it: what has been handed on stays. */
  undoable(clashes: Clash[]): string | undefined {
    const actions = [...this.store.actions].filter(([, action]) => clashes.some(({ id }) => action.clashes[id]));
    const last = actions.sort(([, p], [, q]) => p.made - q.made).at(-1);
    // One that was taken over would only be taken over again.
    return last && !last[1].filed && !last[0].startsWith("first-") && !this.carried.has(last[0]) ? last[0] : undefined;
  }

  /** Other clashes keep what the action gave them, unless it arranged a group, which goes back as a whole. */
  undo(clashes: Clash[]): void {
    const name = this.undoable(clashes);
    const action = name && this.store.actions.get(name);
    if (!action) return;
    const chosen = new Set(clashes.map(({ id }) => id));
    const rest = Object.entries(action.clashes).filter(([id]) => !chosen.has(id));
    if (rest.length === 0 || action.change.group !== undefined) this.store.remove(name);
    else this.store.put(name, { ...action, clashes: Object.fromEntries(rest) });
    this.update();
  }

  /** The whole report with its decisions, which is what `--previous` and `review --merge` take. */
  json(): string {
    this.store.read();
    this.replay();
    const archived = [...(this.report.archived ?? []), ...this.strays.filter(({ decision }) => decision)];
    return JSON.stringify({ ...this.report, archived });
  }

  /** A name for a file about the project, with today's date. */
  fileName(subject: string, extension: string): string {
    const today = utcText(new Date(Date.now() - 60_000 * new Date().getTimezoneOffset())).slice(0, 10);
    const words = (text: string) => text.match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 80);
    return `${words(this.report.project?.name ?? "") ?? "clashes"}-${words(subject) ?? ""}-${today}.${extension}`;
  }

  download(): void {
    download(this.fileName("decisions", "json"), this.json());
    this.markFiled();
  }

  /** Notes that a file now has what was decided up to `time`. */
  markFiled(time = Infinity): void {
    for (const [name, action] of [...this.store.actions].filter(([, { filed, made }]) => !filed && made <= time)) {
      const all = Object.entries(action.clashes);
      const [held, rest] = [true, false].map((side) => all.filter(([id]) => this.clashes.has(id) === side));
      if (held.length === 0) continue;
      if (rest.length > 0) this.store.put(freshName(), { ...action, clashes: Object.fromEntries(rest) });
      this.store.put(name, { ...action, clashes: Object.fromEntries(held), filed: "download" });
    }
    this.update();
  }

  /** Half of a surrogate pair, as in a pasted text that was cut, would make the program refuse the whole download. */
  private signed(fields: Record<string, string | undefined>): Entry {
    const mended = (text: string) => text.replace(/\p{Cs}/gu, "\ufffd");
    const texts = Object.entries(fields).map(([key, text]) => [key, text && mended(text)] as const);
    return { time: utcText(new Date()), author: mended(this.author.trim()), ...Object.fromEntries(texts) };
  }

  private update(): void {
    this.replay();
    this.changed();
  }

  /** Projects from one template share an id, so a copy must also name one of this report's files. */
  private adopt(id: string): Clash | undefined {
    const copy = this.store.copyOf(id);
    if (!copy || ![copy.a, copy.b].some(({ file }) => this.report.files.includes(file))) return undefined;
    this.clashes.set(id, copy);
    this.strays.push(copy);
    return copy;
  }

  /** Gives each clash the report's decision, with the stored actions added to its history. */
  private replay(): void {
    for (const [clash, decision] of this.reported) clash.decision = decision;
    this.unsaved.clear();
    this.stranded.clear();
    const added = new Map<Clash, Entry[]>();
    for (const [name, action] of this.store.actions) {
      for (const [id, own] of Object.entries(action.clashes)) {
        const clash = this.clashes.get(id) ?? (action.filed ? undefined : this.adopt(id));
        if (this.carried.has(name) && !action.filed) this.unsaved.add(id);
        if (!clash && !action.filed) this.stranded.add(id);
        if (!clash || historyOf(clash).some(isEntryOf(action, id))) continue;
        const entry = { ...action.change, ...own };
        this.sources.set(entry, action);
        added.set(clash, [...(added.get(clash) ?? []), entry]);
        if (!action.filed) this.unsaved.add(id);
      }
    }
    for (const [clash, entries] of added) {
      this.reported.set(clash, clash.decision);
      clash.decision = { ...clash.decision, ...settled(clash, inOrder([...historyOf(clash), ...entries])) };
    }
  }
}

function isEntryOf({ change, clashes }: Action, id: string): (entry: Entry) => boolean {
  return (entry) => isSame(entry, { ...change, ...clashes[id] });
}
