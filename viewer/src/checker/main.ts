import { el, fill } from "../dom";
import { App } from "./app";
import { compile, messageOf } from "./engine";

async function start(): Promise<void> {
  await compile();
  new App();
}

// The page keeps its data, so that a copy saved from the browser opens too.
for (const stale of document.querySelectorAll("main, dialog")) stale.remove();
start().then(
  () => document.querySelector("body > .opening")?.remove(),
  (error: unknown) => {
    const advice = "The checker needs a current Edge, Chrome or Firefox, with WebAssembly allowed.";
    fill(document.body, el("p", { className: "opening", role: "alert" }, `${advice} (${messageOf(error)})`));
  },
);
