// For the benchmarks: prints the seconds from choosing the given models to their report, with all pairs checked.
import { performance } from "node:perf_hooks";
import { argv, stdout } from "node:process";
import { atDesk } from "./checker.js";

async function timeCheck(desk) {
  const [chooser] = await Promise.all([desk.page.waitForEvent("filechooser"), desk.button("Choose files…").click()]);
  const start = performance.now();
  await chooser.setFiles(argv.slice(2));
  await desk.page.getByLabel("All pairs").click();
  await desk.check();
  stdout.write(`${(performance.now() - start) / 1000}\n`);
}

await atDesk({ test: (_, run) => run() }, "chromium", { timeCheck });
