// Makes pages with the real program, and opens them in a headless browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { env } from "node:process";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import playwright, { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
const program = resolve(root, env.IMPINGE ?? "build/release/bin/impinge");
const onPath = (name) => env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);

function launch(name, args = []) {
  // Playwright's `firefox` is a patched build. This one drives the system's own, by WebDriver BiDi.
  const firefox = env.FIREFOX ?? onPath("firefox-esr");
  if (name === "firefox") return playwright._bidiFirefox.launch({ executablePath: firefox });
  const drawing = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"];
  const executablePath = env.CHROMIUM ?? onPath("chromium");
  return chromium.launch({ executablePath, args: [...drawing, "--disable-quic", ...args] });
}

export class Workshop {
  folder = mkdtempSync(join(tmpdir(), "impinge-viewer-"));

  constructor(browserName = "chromium") {
    this.browserName = browserName;
  }

  impinge(...args) {
    execFileSync(program, args, { cwd: this.folder, stdio: "pipe" });
  }

  writePlantRoom() {
    execFileSync("python3", [join(root, "examples/plant_room/make.py"), this.folder]);
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  json(name) {
    return JSON.parse(readFileSync(join(this.folder, name), "utf8"));
  }

  /**
   * Runs `use` on the page in a fresh profile, and fails on any console error and any request. Its second argument
   * opens a page in another tab. `before` runs in each page before the page's own script, and `ready` waits for that.
   */
  async open(name, use, options = {}) {
    const { fragment = "", args = [], before, viewport = { width: 1100, height: 700 }, ready = settled } = options;
    const { browserName } = this;
    const browser = args.length > 0 ? await launch(browserName, args) : (this.browser ??= await launch(browserName));
    const context = await browser.newContext({ viewport, reducedMotion: "reduce" });
    const faults = [];
    // Firefox has no WebGL without a display, and the page says so.
    const draws = args.length === 0 && browserName === "chromium";
    const tab = async (file, hash = "") => {
      const page = await context.newPage();
      const address = pathToFileURL(join(this.folder, file)).href;
      page.setDefaultTimeout(Number(env.PAGE_TIMEOUT ?? 120_000));
      page.on("console", (message) => message.type() === "error" && draws && faults.push(message.text()));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => dialog.accept());
      page.on("request", (request) => {
        if (request.url().split("#")[0] !== address && !/^(data|blob):/.test(request.url())) faults.push(request.url());
      });
      await page.goto(address + hash);
      await ready(page);
      return page;
    };
    try {
      if (before) await context.addInitScript(before);
      await use(await tab(name, fragment), tab);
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

export const chosenId = (page) => page.locator(".identity code").textContent();
export const listed = async (page) => parseInt((await page.locator(".tally").textContent()).replaceAll(",", ""));
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const phone = { width: 390, height: 760 };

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
