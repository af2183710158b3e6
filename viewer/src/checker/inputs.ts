// The files that the user has given, and what the engine says of each.
import { Cancelled, Engine, messageOf } from "./engine";
import type { Files, Tasks } from "./protocol";

type Kind = "model" | "report" | "reply";

export interface Input<Of extends Kind = Kind> {
  kind: Of;
  name: string;
  bytes: number;
  /** A copy, so that exporting over the file changes nothing here. */
  content?: Blob;
  facts?: Tasks[Of][1];
  error?: string;
  share: number;
  example: boolean;
  engine: Engine;
}

export type Ready<Of extends Kind> = Input<Of> & Required<Pick<Input<Of>, "content" | "facts">>;

/** The engine's memory could not hold it twice. */
const largestFile = 2e9;

/** Whatever is nothing else counts as a model, so that the engine says what is wrong with it. */
export function kindOf({ name }: File): Kind | "rules" | "buffer" {
  const kinds = { toml: "rules", json: "report", bcf: "reply", bcfzip: "reply", bin: "buffer" } as const;
  return Object.entries(kinds).find(([extension]) => name.toLowerCase().endsWith(`.${extension}`))?.[1] ?? "model";
}

export async function copyOf(file: File): Promise<Blob> {
  if (file.size > largestFile) throw new Error(`${file.name}: it is larger than the 2 GB that a browser can take`);
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Error(`${file.name}: it cannot be read; if it is a folder, add the files in it`);
  }
}

export class Inputs {
  private list: Input[] = [];
  /** The files that glTF models refer to. */
  readonly buffers: Files = new Map();
  private readonly exampleProjects = new Set<string>();
  /** Files are read one after another, so that they do not compete for memory. */
  private queue = Promise.resolve();

  constructor(
    private readonly changed: () => void,
    private readonly progressed: (input: Input) => void,
  ) {}

  all<Of extends Kind>(kind: Of): Input<Of>[] {
    return this.list.filter((input) => input.kind === kind) as Input<Of>[];
  }

  ready<Of extends Kind>(kind: Of): Ready<Of>[] {
    return this.all(kind).filter((input) => input.facts) as Ready<Of>[];
  }

  get empty(): boolean {
    return this.list.length === 0;
  }

  get reading(): boolean {
    return this.list.some(({ facts, error }) => !facts && error === undefined);
  }

  get unreadable(): Input[] {
    return this.list.filter(({ error }) => error !== undefined);
  }

  /** A file takes the place of one with the same name. Resolves once it is read, well or not. */
  add(file: File, kind: Kind, example = false): Promise<void> {
    const input: Input = { kind, name: file.name, bytes: file.size, share: 0, example, engine: new Engine() };
    const place = this.list.findIndex(({ name }) => name === file.name);
    if (place < 0) this.list.push(input);
    else this.list.splice(place, 1, input)[0].engine.stop();
    this.changed();
    return (this.queue = this.queue.then(() => this.read(input, file)));
  }

  addBuffer(file: File): void {
    this.buffers.set(file.name, file);
  }

  remove(input: Input): void {
    input.engine.stop();
    this.list = this.list.filter((other) => other !== input);
    this.changed();
  }

  private async read(input: Input, file: File): Promise<void> {
    input.engine.onprogress = ({ share }) => {
      input.share = share;
      this.progressed(input);
    };
    try {
      input.content = await copyOf(file);
      const files = new Map([...this.buffers, [input.name, input.content]]);
      input.facts = await input.engine.askOnce(input.kind, { file: input.name }, files);
    } catch (error) {
      if (error instanceof Cancelled) return;
      input.content = undefined;
      input.error = messageOf(error);
    }
    this.dropExample();
    this.changed();
  }

  /** The example makes way for the first building of the user's own. */
  private dropExample(): void {
    const models = this.ready("model");
    for (const { example, facts } of models) if (example) this.exampleProjects.add(facts.project);
    if (models.some(({ facts }) => facts.project !== "" && !this.exampleProjects.has(facts.project))) {
      this.list = this.list.filter(({ example, facts }) => !example || !facts);
    }
  }
}
