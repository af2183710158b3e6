// Makes pages with the real program, and opens them in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { env } from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const program = resolve(root, env.IMPINGE ?? "build/release/bin/impinge");
const onPath = env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const executablePath = env.CHROMIUM ?? onPath.find(existsSync);

export class Workshop {
  folder = mkdtempSync(join(tmpdir(), "impinge-viewer-"));

  impinge(...args) {
    execFileSync(program, args, { cwd: this.folder, stdio: "pipe" });
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  json(name) {
    return JSON.parse(readFileSync(join(this.folder, name), "utf8"));
  }

  /** Runs `use` on the page in a fresh profile, and fails on any console error and any request. */
  async open(name, use, { fragment = "", args = [] } = {}) {
    const drawing = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
    const launch = (more) => chromium.launch({ executablePath, args: [...drawing, "--disable-quic", ...more] });
    const browser = args.length > 0 ? await launch(args) : (this.browser ??= await launch([]));
    const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, reducedMotion: "reduce" });
    try {
      const page = await context.newPage();
      const address = pathToFileURL(join(this.folder, name)).href;
      const faults = [];
      page.setDefaultTimeout(120_000);
      page.on("console", (message) => message.type() === "error" && args.length === 0 && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("request", (request) => request.url().split("#")[0] === address || faults.push(request.url()));
      await page.goto(address + fragment);
      await settled(page);
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await (args.length > 0 ? browser : context).close();
    }
  }

  async close() {
    await this.browser?.close();
    rmSync(this.folder, { recursive: true });
  }
}

/** Waits until the view is drawn, and gives what the camera looks at and from how far. */
export async function settled(page) {
  const stage = await page.waitForSelector('.stage[aria-busy="false"]');
  const target = (await stage.getAttribute("data-target")).split(" ").map(Number);
  return { target, distance: Number(await stage.getAttribute("data-distance")) };
}

export function apart(p, q) {
  return Math.hypot(...p.map((value, k) => value - q[k]));
}

/** How many pixels of the 3D view, without its overlays, are of a strong red, blue and amber. */
export async function colours(page) {
  await settled(page);
  const picture = await page.locator(".stage").screenshot({ style: ".overlay, .measure { display: none }" });
  return page.evaluate(async (bytes) => {
    const image = await globalThis.createImageBitmap(new globalThis.Blob([new Uint8Array(bytes)]));
    const paper = new globalThis.OffscreenCanvas(image.width, image.height).getContext("2d");
    paper.drawImage(image, 0, 0);
    const { data } = paper.getImageData(0, 0, image.width, image.height);
    const counts = { red: 0, blue: 0, amber: 0 };
    for (let i = 0; i < data.length; i += 4) {
      const [r, g, b] = data.subarray(i, i + 3);
      if (r > g + 90) counts.red++;
      else if (b > r + 35) counts.blue++;
      else if (r > b + 35) counts.amber++;
    }
    return counts;
  }, [...picture]);
}

/** An OBJ file of boxes, each [name, lowest corner, size]. */
export function boxes(list) {
  const faces = "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
  const corner = (low, size, i) => `v ${low.map((value, k) => value + ((i >> k) & 1) * size[k]).join(" ")}\n`;
  const corners = (low, size) => Array.from({ length: 8 }, (_, i) => corner(low, size, i)).join("");
  return list.map(([name, low, size]) => `o ${name}\n${corners(low, size)}${faces}`).join("");
}
