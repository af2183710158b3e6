import { el, fill } from "./dom";
import { host } from "./host";
import { unpack } from "./packed";
import { ByteReader } from "./payload";
import { showPlayback } from "./playback/page";
import type { Run } from "./playback/recording";
import { showReport } from "./report/page";
import type { Report } from "./report/report";

async function start(): Promise<void> {
  const [json, bytes] = await Promise.all([unpack("json"), unpack("bytes")]);
  const content: unknown = JSON.parse(new TextDecoder().decode(json));
  if (document.body.dataset.kind === "playback") showPlayback(content as Run, new ByteReader(bytes));
  else showReport(content as Report, new ByteReader(bytes));
}

// The page keeps its data, so that a copy saved from the browser opens too.
document.querySelector("main")?.remove();
start().then(
  () => document.querySelector("body > .opening")?.remove(),
  (error: unknown) => {
    const cause = error instanceof Error ? error.message : "its data are damaged";
    fill(document.body, el("p", { className: "opening", role: "alert" }, `This page cannot be shown: ${cause}`));
    console.error(error);
    host?.failed(cause);
  },
);
