// No decision that is made in the page is lost, and none lands on another clash.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { boxes, settled, Workshop } from "./support.js";

/** A wall with three beams in it, which make a group, and two posts in slabs of their own. */
function site({ depth = 0.04, posts = ["left", "right"] } = {}) {
  const beams = ["one", "two", "three"].map((name, i) => [name, [2 + 0.3 * i, 0.16, 2], [0.2, 2, 0.4]]);
  const post = (name, x) => [
    [`${name}-slab`, [x, 9, 0], [2, 2, 0.3]],
    [name, [x + 1, 10, 0.3 - (name === "left" ? depth : 0.04)], [0.2, 0.2, 2]],
  ];
  const standing = posts.flatMap((name) => post(name, name === "left" ? 0 : 10));
  return boxes([["wall", [0, 0, 0], [12, 0.2, 3]], ...beams, ...standing]);
}

function check(shop, changes, ...args) {
  shop.write("site.obj", site(changes));
  shop.impinge("clash", "site.obj", "-o", "site.html", ...args);
}

const clashOf = (list, name) => list.find(({ a, b }) => a.name === name || b.name === name);
const rowOf = (page, name) => page.locator(".row.clash", { has: page.getByText(name, { exact: true }) });
const field = (page, name) => page.getByRole("textbox", { name });
const saver = (page) => page.getByText("Download decisions");
const verdict = (page) => page.locator('.verdicts [aria-pressed="true"]').textContent();
const said = ({ decision }) => decision.history.flatMap(({ comment }) => comment ?? []);

async function reload(page) {
  await page.reload();
  await settled(page);
}

async function decide(page, name, key) {
  await rowOf(page, name).click();
  await page.keyboard.press(key);
}

async function verdictOn(page, name) {
  await rowOf(page, name).click();
  return verdict(page);
}

/** Downloads the decisions, merges them into a fresh report of the present model, and returns that. */
async function merged(shop, page) {
  const [file] = await Promise.all([page.waitForEvent("download"), saver(page).click()]);
  assert.match(file.suggestedFilename(), /^site-decisions-\d{4}-\d\d-\d\d\.json$/);
  await file.saveAs(join(shop.folder, "download.json"));
  shop.write("merged.json", "");
  shop.impinge("clash", "site.obj", "-o", "merged.json");
  shop.impinge("review", "merged.json", "--merge", "download.json");
  return shop.json("merged.json");
}

const storageTests = {
  async "two tabs keep each other's decisions"(shop, page, tab) {
    const other = await tab("site.html");
    await decide(other, "right", "r");
    await page.bringToFront();
    await decide(page, "left", "a");
    await page.getByText("Download decisions (2)").waitFor();
    await other.bringToFront();
    await reload(other);
    assert.deepEqual([await verdictOn(other, "left"), await verdictOn(other, "right")], ["Approved", "Reviewed"]);
  },

  async "typed text survives a reload"(shop, page) {
    await rowOf(page, "left").click();
    for (const name of ["Assignee", "Comment"]) {
      await field(page, name).pressSequentially("Heat");
      await reload(page);
      assert.equal(await field(page, name).inputValue(), "Heat");
    }
    assert.equal(await page.locator(".entry").count(), 2);
  },

  async "next week's page has what was not downloaded"(shop, page) {
    await decide(page, "right", "a");
    await decide(page, "left", "a");
    check(shop, { depth: 0.1 });
    await reload(page);
    assert.equal(await saver(page).textContent(), "Download decisions (2)");
    assert.deepEqual(await rowOf(page, "right").locator(".tag").allTextContents(), ["Approved", "Unsaved", "Hard"]);
    assert.deepEqual(await rowOf(page, "left").locator(".tag").allTextContents(), ["Reopened", "Unsaved", "Hard"]);
  },

  async "what the first release's page stored is taken over"(shop, page) {
    const time = "2026-03-01T09:30:00Z";
    const { id } = clashOf(shop.json("first.json").clashes, "left");
    const decisions = { [id]: { status: "approved", comment: "old", assignee: "Heat", time } };
    const draft = JSON.stringify({ decisions, unsaved: [id] });
    await page.evaluate((text) => globalThis.localStorage.setItem("impinge-decisions-1-9-9", text), draft);
    await reload(page);
    await reload(page);
    assert.equal(await verdictOn(page, "left"), "Approved");
    assert.equal(await field(page, "Comment").inputValue(), "old");
    assert.equal(await page.locator(".entry").count(), 1);
    assert.equal(await saver(page).textContent(), "Download decisions (1)");
  },

  async "a full storage is announced at once"(shop, page) {
    assert.equal(await page.getByRole("alert").count(), 0);
    await page.evaluate(() => {
      for (let [size, n] = [1 << 22, 0]; size >= 1; n++) {
        try {
          globalThis.localStorage.setItem(`${n}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
      }
    });
    await decide(page, "left", "a");
    assert.match(await page.getByRole("alert").textContent(), /refuses to store/);
    assert.equal(await verdict(page), "Approved");
  },
};

const pageTests = {
  async "the first click after typing chooses its row"(shop, page) {
    await rowOf(page, "left").click();
    await field(page, "Comment").pressSequentially("sleeve");
    await rowOf(page, "right").click({ delay: 100 });
    await page.keyboard.press("a");
    const { clashes } = await merged(shop, page);
    assert.deepEqual(["left", "right"].map((name) => clashOf(clashes, name).decision.status), ["open", "approved"]);
    assert.deepEqual(said(clashOf(clashes, "left")), ["sleeve"]);
  },

  async "a group's decision spares its members' own, and can be undone"(shop, page) {
    const verdicts = async () => [await verdictOn(page, "one"), await verdictOn(page, "two")];
    await decide(page, "one", "r");
    await field(page, "Comment").fill("own");
    const chooseGroup = () => page.locator(".row.group").click();
    await chooseGroup();
    await field(page, "Comment").fill("shared");
    await page.locator(".verdicts .approved").click();
    assert.deepEqual(await verdicts(), ["Reviewed", "Approved"]);
    await chooseGroup();
    await page.keyboard.press("a");
    await page.getByText("Change all").click();
    assert.deepEqual(await verdicts(), ["Approved", "Approved"]);
    await chooseGroup();
    await page.keyboard.press("u");
    await page.getByRole("button", { name: "Undo" }).click();
    assert.deepEqual(await verdicts(), ["Reviewed", "Open"]);
    const { clashes } = await merged(shop, page);
    assert.deepEqual(["one", "two"].map((name) => said(clashOf(clashes, name))), [["own", "shared"], ["shared"]]);
  },

  async "undo on one member leaves the others their group's decision"(shop, page) {
    await page.locator(".row.group").click();
    await page.keyboard.press("a");
    await decide(page, "one", "u");
    await reload(page);
    assert.deepEqual([await verdictOn(page, "one"), await verdictOn(page, "two")], ["Open", "Approved"]);
  },

  async "the program reads a download as the page shows it"(shop, page) {
    await rowOf(page, "right").click();
    await field(page, "Your name").fill("Ana");
    await page.getByLabel("Due").fill("2026-03-20");
    await decide(page, "left", "a");
    for (const [depth, shown] of [[0.0401, "Approved"], [0.05, "Open"], [0.03, "Approved"]]) {
      check(shop, { depth });
      await reload(page);
      assert.equal(await verdict(page), shown);
      const { clashes } = await merged(shop, page);
      const [left, right] = ["left", "right"].map((name) => clashOf(clashes, name).decision);
      assert.deepEqual([left.status, left.history.length], [shown.toLowerCase(), 1]);
      assert.deepEqual([right.due, right.history.map(({ author }) => author)], ["2026-03-20", ["Ana"]]);
    }
    check(shop, {}, "--previous", "merged.json");
    await reload(page);
    assert.equal(await page.locator(".entry").count(), 1);
    assert.equal(await saver(page).textContent(), "Download decisions");
  },

  async "half a character does not spoil the download"(shop, page) {
    await rowOf(page, "left").click();
    await field(page, "Comment").evaluate((box) => {
      box.value = "\u{1f44d}\ud83d";
      box.dispatchEvent(new globalThis.Event("input"));
    });
    assert.deepEqual(said(clashOf((await merged(shop, page)).clashes, "left")), ["\u{1f44d}\ufffd"]);
  },

  async "a decision on a clash that the next page lacks is handed on"(shop, page) {
    await rowOf(page, "left").click();
    await field(page, "Comment").fill("sleeve");
    check(shop, { posts: ["right"] });
    await reload(page);
    await page.getByText("1 decision on clashes that are not listed").waitFor();
    assert.deepEqual((await merged(shop, page)).archived.map(said), [["sleeve"]]);
  },

  async "a decision on more than a thousand clashes is handed on whole"(shop, page) {
    const studs = Array.from({ length: 1010 }, (_, i) => [`stud${i}`, [0.1 * i, 0.16, 1], [0.05, 1, 0.05]]);
    shop.write("site.obj", boxes([["wall", [-1, 0, 0], [110, 0.2, 3]], ...studs]));
    shop.impinge("clash", "site.obj", "-o", "site.html");
    await reload(page);
    await page.locator(".row.group").click();
    await page.keyboard.press("r");
    check(shop, {});
    await reload(page);
    assert.equal((await merged(shop, page)).archived.length, studs.length);
  },

  async "a decision that cannot be handed on is counted"(shop, page) {
    await decide(page, "left", "a");
    await page.evaluate(() => {
      const { localStorage } = globalThis;
      for (const key of Object.keys(localStorage)) if (key.startsWith("impinge-clash-")) localStorage.removeItem(key);
    });
    check(shop, { posts: ["right"] });
    await reload(page);
    assert.ok(await page.getByText("The download lacks 1 decision").isVisible());
  },

  async "the trend, replies and other topics show"(shop, page) {
    const report = shop.json("first.json");
    const left = clashOf(report.clashes, "left");
    const history = [{ time: "2026-03-01T09:30:00Z", author: "Ben", comment: "<b>moved</b>" }];
    left.decision = { status: "open", comment: "<b>moved</b>", history };
    report.replies = [{ guid: "a", title: "Post", status: "Closed", clashes: [left.id] }];
    report.topics = [{ guid: "b", title: "<img src=x>", comments: [{ author: "Cai", text: "Paint it" }] }];
    shop.write("earlier.json", JSON.stringify(report));
    check(shop, { depth: -0.1 }, "--previous", "earlier.json");
    await reload(page);
    assert.deepEqual(await page.locator(".trend td").allTextContents(), "Run 1,5,0,0,0,Run 2,0,4,1,0".split(","));
    await page.getByText("1 other BCF topic").click();
    assert.match(await page.locator("dialog").textContent(), /<img src=x>.*Cai.*Paint it/);
    await page.keyboard.press("Escape");
    await page.locator(".tile.resolved").click();
    await rowOf(page, "left").click();
    assert.match(await page.locator(".details").textContent(), /Ben · .*2026.*<b>moved<\/b>.*Post.*Closed/);
    assert.equal(await page.locator("img, .entry b").count(), 0);
  },
};

function forbidStorage() {
  const get = () => {
    throw new globalThis.DOMException("denied", "SecurityError");
  };
  Object.defineProperty(globalThis, "localStorage", { get });
}

for (const [browser, tests] of [["chromium", { ...storageTests, ...pageTests }], ["firefox", storageTests]]) {
  test(`decisions in ${browser}`, async (t) => {
    const shop = new Workshop(browser);
    try {
      for (const [name, run] of Object.entries(tests)) {
        check(shop, {}, "-o", "first.json");
        await t.test(name, () => shop.open("site.html", (page, tab) => run(shop, page, tab)));
      }
      const warns = async (page) => {
        assert.match(await page.getByRole("alert").textContent(), /refuses to store/);
        await decide(page, "right", "r");
        assert.equal(await verdict(page), "Reviewed");
      };
      await t.test("forbidden storage is announced", () => shop.open("site.html", warns, { before: forbidStorage }));
    } finally {
      await shop.close();
    }
  });
}
