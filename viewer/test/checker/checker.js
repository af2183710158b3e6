// Drives the page that `./run web` builds, as a coordinator would.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { copyFileSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { root, Workshop } from "../support.js";

export const built = join(root, "build/web/impinge.html");

export class Desk {
  constructor(shop, page) {
    Object.assign(this, { shop, page });
  }

  /** The report, or the schedule of openings. */
  view(title = "Clash report") {
    return this.page.frameLocator(`iframe[title="${title}"]`);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  row(name) {
    return this.page.locator(".setup .file", { has: this.page.getByText(name, { exact: true }) });
  }

  async drop(...paths) {
    const files = paths.map((path) => [basename(path), readFileSync(resolve(this.shop.folder, path), "base64")]);
    await this.page.evaluate((list) => {
      const { atob, DataTransfer, document, DragEvent, File } = globalThis;
      const dataTransfer = new DataTransfer();
      for (const [name, text] of list) {
        const letters = atob(text);
        const bytes = new Uint8Array(letters.length);
        for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
        dataTransfer.items.add(new File([bytes], name));
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, files);
  }

  async idle() {
    await this.page.waitForSelector("dialog.busy", { state: "detached" });
  }

  async check() {
    await this.button(/^Check \d+ model/).click();
    await this.idle();
    assert.deepEqual(await this.page.locator("dialog .fault").allTextContents(), []);
  }

  /** Saves what the click on `button` downloads as `name`, and returns the name that the page gave it. */
  async catchFile(button, name) {
    if (this.shop.browserName === "firefox") return this.catchBlob(button, name);
    const [file] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    await file.saveAs(join(this.shop.folder, name));
    return file.suggestedFilename();
  }

  /** Playwright hears nothing of Firefox's downloads, so this takes the file as the page hands it to the browser. */
  async catchBlob(button, name) {
    await this.page.evaluate(() => {
      const { FileReader, HTMLAnchorElement, URL } = globalThis;
      const reader = new FileReader();
      const { createObjectURL } = URL;
      URL.createObjectURL = (blob) => {
        URL.createObjectURL = createObjectURL;
        reader.readAsDataURL(blob);
        return "";
      };
      globalThis.caught = new Promise((done) => {
        HTMLAnchorElement.prototype.click = function () {
          reader.onload = () => done([this.download, reader.result.split("base64,")[1]]);
        };
      });
    });
    await button.click();
    const [given, content] = await this.page.evaluate(() => globalThis.caught);
    this.shop.write(name, Buffer.from(content, "base64"));
    return given;
  }

  /** `files` maps the title of each download to a name to save it under. */
  async download(files, choose = async () => undefined) {
    await this.button("Download…").click();
    await choose();
    const names = [];
    for (const [title, name] of Object.entries(files)) {
      names.push(await this.catchFile(this.button(`Download ${title}`), name));
    }
    await this.button("Close").click();
    return names;
  }

  async report(name = "page.json") {
    await this.download({ "Report with decisions": name });
    return this.shop.json(name);
  }

  /** Runs the program with `args`, and holds the page's report to its own, byte for byte. */
  async agreesWith(...args) {
    const report = await this.report();
    this.shop.write("program.json", "");
    this.shop.impinge("clash", ...args, "-o", "program.json");
    const [ours, theirs] = ["page", "program"].map((name) => this.text(`${name}.json`).split("\n"));
    const line = theirs.findIndex((text, i) => text !== ours[i]);
    assert.equal(ours[line], theirs[line], `line ${line + 1} differs: ${ours[line]} against ${theirs[line]}`);
    assert.equal(ours.length, theirs.length);
    assert.ok(report.clashes.length > 0);
    return report;
  }

  text(name) {
    return readFileSync(join(this.shop.folder, name), "utf8");
  }
}

/** Runs each of `tests` on an empty page, in a fresh profile, beside the example's models. */
export async function atDesk(t, browser, tests, options = {}) {
  const shop = new Workshop(browser);
  try {
    copyFileSync(built, join(shop.folder, "impinge.html"));
    const ready = (page) => page.waitForSelector(".welcome");
    for (const [name, run] of Object.entries(tests)) {
      shop.writePlantRoom();
      const use = (page, tab) => run(new Desk(shop, page), async () => new Desk(shop, await tab("impinge.html")));
      await t.test(name, () => shop.open("impinge.html", use, { ready, ...options }));
    }
  } finally {
    await shop.close();
  }
}
