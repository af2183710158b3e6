// Groups that are merged, split and named in the page stay so.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { boxes, press, settled, Workshop } from "./support.js";

const shop = new Workshop();
const heads = (page) => page.locator('.row[aria-level="1"]');

/** The beams of each group. */
function arrangementOf({ groups, clashes }) {
  const beamOf = (id) => clashes.find((clash) => clash.id === id).b.name;
  return groups.map((group) => group.clashes.map(beamOf).sort().join(" ")).sort();
}

async function tick(page, opener, name, verb) {
  await press(page, opener);
  await page.locator("dialog label", { hasText: name }).click();
  await press(page.locator("dialog"), verb);
}

async function arrangeAndDownload(page) {
  await page.locator(".row.group").click();
  await tick(page, "Split…", "three", "Split off");
  assert.equal(await heads(page).count(), 3);
  await tick(page, "Merge…", "wall", "Merge");
  assert.equal(await heads(page).count(), 2);
  await page.keyboard.press("u");
  assert.equal(await heads(page).count(), 3);
  await page.locator(".row.clash", { hasText: "three" }).click();
  await tick(page, "Merge…", "post", "Merge");
  await press(page, "Name…");
  await page.keyboard.type("East <end>");
  await page.keyboard.press("Enter");
  await page.reload();
  await settled(page);
  assert.equal(await page.locator(".details h2").textContent(), "East <end>");
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download decisions").click()]);
  await file.saveAs(join(shop.folder, "download.json"));
}

async function arrangementsLast(page) {
  await arrangeAndDownload(page);
  shop.impinge("review", "week1.json", "--merge", "download.json");
  shop.impinge("clash", "site.obj", "--previous", "week1.json", "-o", "week2.json", "-o", "site.html");
  for (const report of [shop.json("week1.json"), shop.json("week2.json")]) {
    assert.deepEqual(arrangementOf(report), ["one two", "post three"]);
    assert.equal(report.groups.filter(({ title }) => title === "East <end>").length, 1);
  }
  await page.reload();
  await settled(page);
  assert.equal(await page.locator(".details h2").textContent(), "East <end>");
  assert.equal(await page.getByText("Download decisions").textContent(), "Download decisions");
}

async function keysStayInDialog(page) {
  await page.locator(".row.group").first().click();
  await press(page, "Merge…");
  await page.getByLabel("Find").fill("site");
  await page.getByText("Tick all").click();
  await page.keyboard.press("a");
  assert.equal(await page.locator('.verdicts [aria-pressed="true"]').textContent(), "Open");
}

test("groups in the page", async (t) => {
  try {
    const beams = ["one", "two", "three"].map((name, i) => [name, [2 + 0.3 * i, 0.16, 2], [0.2, 2, 0.4]]);
    const apart = [["slab", [0, 9, 0], [2, 2, 0.3]], ["post", [1, 10, 0.26], [0.2, 0.2, 2]]];
    shop.write("site.obj", boxes([["wall", [0, 0, 0], [12, 0.2, 3]], ...beams, ...apart]));
    shop.impinge("clash", "site.obj", "-o", "week1.json", "-o", "site.html");
    await t.test("no key decides behind a dialog", () => shop.open("site.html", keysStayInDialog));
    await t.test("they last through storage, review and a check", () => shop.open("site.html", arrangementsLast));
  } finally {
    await shop.close();
  }
});
