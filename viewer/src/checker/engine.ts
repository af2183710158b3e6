// The page's end of a worker that runs the C++ engine.
import { unpack } from "../packed";
import type { Answer, Files, Progress, Question, Tasks } from "./protocol";

export class Cancelled extends Error {}

const outOfMemory =
  "There is not enough memory. A browser gives a page 4 GB at most, and less if the computer is short of it. " +
  "Close other tabs, check fewer models at a time, or use the impinge program, which has no such limit.";

let compiled: Promise<[WebAssembly.Module, string]> | undefined;

/** The engine's code and the address of the worker's, which all workers share. */
export function compile(): Promise<[WebAssembly.Module, string]> {
  return (compiled ??= Promise.all([
    unpack("engine").then((bytes) => WebAssembly.compile(bytes)),
    unpack("worker").then((bytes) => URL.createObjectURL(new Blob([bytes], { type: "text/javascript" }))),
  ]));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** It answers one question at a time, and remembers its last check. Only stopping it gives its memory back. */
export class Engine {
  stopped = false;
  onprogress: (progress: Progress) => void = () => undefined;
  private worker: Worker | undefined;
  private fail: ((error: Error) => void) | undefined;

  async ask<Task extends keyof Tasks>(
    task: Task,
    request: Tasks[Task][0],
    files: Files = new Map(),
  ): Promise<Tasks[Task][1] & { written?: Blob }> {
    const [module, script] = await compile();
    if (this.stopped) throw new Cancelled();
    const worker = (this.worker ??= new Worker(script));
    return new Promise((resolve, reject) => {
      this.fail = reject;
      worker.onerror = (event) => {
        event.preventDefault();
        this.stop(new Error(`The checker stopped: ${event.message || "the browser ended it"}`));
      };
      worker.onmessage = ({ data }: MessageEvent<Answer | Progress>) => {
        if ("stage" in data) this.onprogress(data);
        else if ("value" in data) resolve({ ...(data.value as Tasks[Task][1]), written: data.written });
        else if ("error" in data) reject(new Error(data.error));
        else this.stop(new Error(data.memory ? outOfMemory : `The checker stopped: ${data.breakdown}`));
      };
      worker.postMessage({ module, request: { task, ...request }, files } satisfies Question);
    });
  }

  stop(reason: Error = new Cancelled()): void {
    this.stopped = true;
    this.worker?.terminate();
    this.fail?.(reason);
  }

  /** Asks, and then stops. */
  askOnce<Task extends keyof Tasks>(task: Task, request: Tasks[Task][0], files: Files): Promise<Tasks[Task][1]> {
    return this.ask(task, request, files).finally(() => this.stop());
  }
}
