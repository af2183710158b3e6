// One check, and the files that can be written from it.
import { Engine } from "./engine";
import type { CheckRequest, Files, Progress, Tasks, WriteRequest } from "./protocol";

/** Where the open report goes, with its decisions. No file of the user's can have such a name. */
export const decisionsFile = "/tmp/decisions.json";

/** It keeps all that it was given. If its engine is stopped or breaks down, the next one repeats the work. */
export class Check {
  onprogress: (progress: Progress) => void = () => undefined;
  private engine: Engine | undefined;
  private readonly merged: Files[] = [];
  /** That of the openings which the engine holds. */
  private margin: string | undefined;

  constructor(
    private readonly request: CheckRequest,
    readonly files: Files,
    readonly elements: number,
  ) {}

  get resting(): boolean {
    return this.engine?.stopped ?? true;
  }

  /** Ends what is under way, and gives the memory back. */
  rest(): void {
    this.engine?.stop();
  }

  async run(): Promise<Tasks["check"][1]> {
    const engine = (this.engine = new Engine());
    engine.onprogress = (progress) => this.onprogress(progress);
    this.margin = undefined;
    try {
      const outcome = await engine.ask("check", this.request, this.files);
      for (const files of this.merged) await engine.ask("merge", { files: [...files.keys()] }, files);
      return outcome;
    } catch (error) {
      engine.stop();
      throw error;
    }
  }

  /** Returns a sentence on each file. If `show` fails, the merge is taken back, to match the page that stays open. */
  async merge(files: Files, show: () => Promise<void>): Promise<string[]> {
    const { notes } = await (await this.awake()).ask("merge", { files: [...files.keys()] }, files);
    this.merged.push(files);
    try {
      await show();
    } catch (error) {
      this.merged.pop();
      this.rest();
      throw error;
    }
    return notes;
  }

  writeClashes(request: Omit<WriteRequest, "of">, decisions?: string): Promise<Blob> {
    const files: Files = new Map(decisions === undefined ? [] : [[decisionsFile, new Blob([decisions])]]);
    return this.write({ ...request, of: "clashes", decisions: [...files.keys()] }, files);
  }

  async writeOpenings(request: Omit<WriteRequest, "of">, margin: string): Promise<Blob> {
    const engine = await this.awake();
    if (this.margin !== margin) await engine.ask("openings", { margin });
    this.margin = margin;
    return this.write({ ...request, of: "openings" });
  }

  private async write(request: WriteRequest, files?: Files): Promise<Blob> {
    const { written } = await (await this.awake()).ask("write", request, files);
    if (!written) throw new Error(`${request.file} was not written`);
    return written;
  }

  private async awake(): Promise<Engine> {
    if (this.resting) await this.run();
    return this.engine as Engine;
  }
}
