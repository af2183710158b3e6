// What the page keeps in the browser. Each action has a key of its own, so two tabs never write over each other.
import { host } from "../host";
import type { Clash, Entry } from "./report";

/** One change, made to one clash or to several at once. */
export interface Action {
  change: Entry;
  /** By clash id: what its entry has beyond `change`. */
  clashes: Record<string, Partial<Entry> | undefined>;
  /** It was made on a group. */
  shared?: boolean;
  /** When it was made, in milliseconds. */
  made: number;
  /** Whether a download has it, or even a later report. */
  filed?: "download" | "report";
  /** Something to know about it, for the history. */
  remark?: string;
}

// Users' browsers hold these, so they can never change.
const actionKeys = "impinge-action-1/";
const clashKeys = "impinge-clash-1/";
const authorKey = "impinge-author";

/** The keys that begin so. There are none where storage is forbidden. */
export function storedKeys(start: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(start));
  } catch {
    return [];
  }
}

export function storedValue(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Sets a key, or with no value removes it. Returns whether the browser allowed that. */
function write(key: string, value?: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function storedAction(key: string): Action | undefined {
  const value = storedValue(key) as Partial<Action> | undefined;
  return typeof value?.change?.time === "string" && value.clashes ? (value as Action) : undefined;
}

/** The keys of the actions that a report has. */
function reportedKeys(): string[] {
  return storedKeys(actionKeys).filter((key) => storedAction(key)?.filed === "report");
}

/** The actions on one project's clashes, from every report and every tab that shares the browser's storage. */
export class Store {
  readonly actions = new Map<string, Action>();
  /** The ids of the clashes whose copy found no room, or had to give it up. */
  readonly uncopied = new Set<string>();
  private readonly start: string;
  private readonly copyStart: string;
  private readonly unstored = new Set<string>();
  private forbidden: boolean;

  constructor(project: string, changedElsewhere: () => void) {
    this.start = `${actionKeys}${project}/`;
    this.copyStart = `${clashKeys}${project}/`;
    this.forbidden = !this.keep("impinge-probe", " ".repeat(1000));
    write("impinge-probe");
    this.read();
    addEventListener("storage", ({ key, newValue }) => {
      if (key !== null && !key.startsWith(this.start)) return;
      // With no key, something has cleared the storage, and this tab may hold the only copy.
      if (key === null) this.actions.forEach((action, name) => this.put(name, action));
      else if (newValue === null) this.actions.delete(key.slice(this.start.length));
      else this.read([key]);
      changedElsewhere();
    });
  }

  /** Whether what is decided now would be lost on closing the page. */
  get refused(): boolean {
    return this.forbidden || [...this.unstored].some((name) => !this.actions.get(name)?.filed);
  }

  read(keys = storedKeys(this.start)): void {
    for (const key of keys) {
      const [name, action] = [key.slice(this.start.length), storedAction(key)];
      const known = this.actions.get(name);
      // An HTML report that the checker has handed out is not the JSON file that it must still save.
      const isHandedOut = host && action?.filed === "report" && known && !known.filed;
      if (action && !isHandedOut && !this.unstored.has(name)) this.actions.set(name, action);
    }
  }

  put(name: string, action: Action): void {
    this.actions.set(name, action);
    this.forbidden = !this.keep(this.start + name, action);
    if (this.forbidden) this.unstored.add(name);
    else this.unstored.delete(name);
  }

  remove(name: string): void {
    this.actions.delete(name);
    this.unstored.delete(name);
    write(this.start + name);
  }

  /** A copy of a clash lets a later page that does not list it hand its decision on. */
  keepCopies(clashes: Clash[]): void {
    let isTidy = false;
    let isFull = false;
    for (const clash of clashes) {
      const [key, copy] = [this.copyStart + clash.id, { ...clash, decision: undefined, state: undefined }];
      isFull ||= !write(key, copy);
      if (isFull && !isTidy) {
        isTidy = true;
        for (const other of this.spareCopies()) write(other);
        isFull = !write(key, copy);
      }
      if (isFull && !this.copyOf(clash.id)) this.uncopied.add(clash.id);
      else this.uncopied.delete(clash.id);
    }
  }

  copyOf(id: string): Clash | undefined {
    return storedValue(this.copyStart + id) as Clash | undefined;
  }

  get author(): string {
    const name = storedValue(authorKey);
    return typeof name === "string" ? name : "";
  }

  set author(name: string) {
    write(authorKey, name);
  }

  /** The keys of the copies, in any project, of clashes whose decisions are all in a file. */
  private spareCopies(): string[] {
    const needed = new Set<string>();
    const note = (start: string, action?: Action) => {
      if (action && !action.filed) for (const id of Object.keys(action.clashes)) needed.add(start + id);
    };
    for (const action of this.actions.values()) note(this.copyStart, action);
    for (const key of storedKeys(actionKeys)) {
      note(clashKeys + key.slice(actionKeys.length, key.lastIndexOf("/") + 1), storedAction(key));
    }
    return storedKeys(clashKeys).filter((key) => !needed.has(key));
  }

  /** Where there is no room, it frees what files hold already, and then a few copies at a time, its own first. */
  private keep(key: string, value: unknown): boolean {
    if (write(key, value)) return true;
    for (const keys of [() => this.spareCopies(), reportedKeys]) {
      for (const other of keys()) write(other);
      if (write(key, value)) return true;
    }
    const isOwn = (copy: string) => copy.startsWith(this.copyStart);
    const copies = storedKeys(clashKeys).sort((p, q) => Number(isOwn(q)) - Number(isOwn(p)));
    for (let count = 1; copies.length > 0; count *= 2) {
      for (const copy of copies.splice(0, count)) {
        write(copy);
        if (isOwn(copy)) this.uncopied.add(copy.slice(this.copyStart.length));
      }
      if (write(key, value)) return true;
    }
    return false;
  }
}
