// Runs the engine off the page's thread. The build puts Emscripten's loader, `createEngine`, in front of this.
import type { Answer, Question } from "./protocol";

interface Loaded {
  _answer(): number;
  FS: {
    mkdir(path: string): void;
    chdir(path: string): void;
    unlink(path: string): void;
    analyzePath(path: string): { exists: boolean };
    readFile(path: string): Uint8Array<ArrayBuffer>;
    writeFile(path: string, content: string | Uint8Array, options?: { canOwn: boolean }): void;
  };
}

type Imports = WebAssembly.Imports & { env: { emscripten_resize_heap: (bytes: number) => boolean } };
declare function createEngine(options: {
  instantiateWasm(imports: Imports, done: (instance: WebAssembly.Instance) => void): void;
}): Promise<Loaded>;

async function load(module: WebAssembly.Module): Promise<Loaded> {
  const engine = await createEngine({
    instantiateWasm(imports, done) {
      // A C library that gets no memory may carry on without a part of its result, so the first refusal ends the task.
      const resize = imports.env.emscripten_resize_heap;
      imports.env.emscripten_resize_heap = (bytes) => {
        if (!resize(bytes)) throw new RangeError("out of memory");
        return true;
      };
      done(new WebAssembly.Instance(module, imports));
    },
  });
  engine.FS.mkdir("/files");
  engine.FS.chdir("/files");
  return engine;
}

let loading: Promise<Loaded> | undefined;

async function answer({ module, request, files }: Question): Promise<Answer> {
  const engine = await (loading ??= load(module));
  const { FS } = engine;
  for (const [name, blob] of files) FS.writeFile(name, new Uint8Array(await blob.arrayBuffer()), { canOwn: true });
  FS.writeFile("/request.json", JSON.stringify(request));
  if (!engine._answer()) throw new RangeError("out of memory");
  const result = JSON.parse(new TextDecoder().decode(FS.readFile("/answer.json"))) as Answer;
  const output = request.task === "write" && "value" in result ? request.file : undefined;
  const written = output === undefined ? undefined : new Blob([FS.readFile(output)]);
  for (const name of [...files.keys(), output]) if (name && FS.analyzePath(name).exists) FS.unlink(name);
  return { ...result, written };
}

onmessage = ({ data }: MessageEvent<Question>) => {
  answer(data).then(
    (result) => postMessage(result),
    (error: unknown) => {
      const breakdown = String(error);
      postMessage({ breakdown, memory: /memory|allocation|array buffer|array length/i.test(breakdown) });
    },
  );
};
