// Getting to a clash: by filters, search, links, keys, and on a phone.
import assert from "node:assert/strict";
import { test } from "node:test";
import { boxes, chosenId, listed, phone, press, Workshop } from "./support.js";

const shop = new Workshop();
const countIn = (text) => Number(/(\d+)\)?$/.exec(text)[1]);
const focused = (page) => page.evaluate(() => globalThis.document.activeElement.ariaLabel);

async function everyCountIsWhatItLists(page, { clashes }) {
  await page.locator(".bar", { hasText: "Structure" }).click();
  const structural = clashes.filter(({ a, b }) => [a, b].some(({ discipline }) => discipline === "structure"));
  assert.ok(structural.length < clashes.length);
  assert.equal(await listed(page), structural.length);
  assert.equal(await page.locator(".tile.hard b").textContent(), String(structural.length));
  await press(page, "Group");
  for (const name of ["Issue", "Type pair", "Type"]) {
    const menu = page.getByLabel(name, { exact: true });
    for (const label of (await menu.locator("option").allTextContents()).slice(1, 3)) {
      await menu.selectOption({ label });
      assert.deepEqual([await listed(page), await page.locator(".row").count()], [countIn(label), countIn(label)]);
    }
    await menu.selectOption("");
  }
}

async function linksAndBackWork(page, { groups }) {
  const [first, second] = groups.filter(({ clashes }) => clashes.length === 1);
  const isAt = (id) => page.locator(".identity code", { hasText: id }).waitFor();
  for (const { id, clashes } of [first, second]) {
    await page.evaluate((hash) => (globalThis.location.hash = hash), `group=${id}`);
    await isAt(clashes[0]);
  }
  await page.keyboard.press("ArrowDown");
  for (const { clashes } of [second, first]) {
    await page.goBack();
    await isAt(clashes[0]);
  }
}

async function theKeysNeedNoMouse(page, { clashes }) {
  await page.getByLabel("Issue", { exact: true }).focus();
  await page.getByLabel("Issue", { exact: true }).selectOption("opening");
  await page.keyboard.press("ArrowDown");
  assert.equal(await chosenId(page), clashes.find(({ issue }) => issue === "opening").id);
  await page.keyboard.press("R");
  await page.keyboard.press("c");
  await page.keyboard.type("Core it");
  assert.equal(await page.getByLabel("Comment").inputValue(), "Core it");
  await page.getByRole("textbox", { name: "Assignee" }).fill("Ana");
  await page.keyboard.press("Escape");
  assert.equal(await focused(page), "Clashes");
  const marks = page.locator('.row[aria-selected="true"] :is(.reviewed, .assignee, .comments)');
  assert.deepEqual(await marks.allTextContents(), ["Reviewed", "Ana", "1"]);
  await page.getByRole("combobox", { name: "Assignee" }).selectOption({ label: "Ana (1)" });
  assert.equal(await listed(page), 1);
}

async function aPhoneShowsTheChosenClash(page, { groups }) {
  await page.locator(".row").first().click();
  for (const part of [".stage", ".details h2", ".stepper"]) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    assert.ok(x >= 0 && x + width <= phone.width && y >= 0 && y + height <= phone.height, part);
  }
  await press(page, "Next");
  assert.ok([groups[1].id, groups[1].clashes[0], groups[0].clashes[0]].includes(await chosenId(page)));
  await press(page, "‹ Overview");
  await press(page, "Filters");
  assert.ok(await page.getByLabel("Type pair").isVisible());
}

async function searchReadsNamesAsPeopleDo() {
  const pairs = [["Wand-035", "Rohr-1"], ["Wand-350", "Rohr-2"], ["Wand-3", "Rohr-35"], ["Außenwand-7", "Lüfter"]];
  const pair = ([wall, pipe], i) => [[wall, [9 * i, 0, 0], [1, 1, 1]], [pipe, [9 * i + 0.9, 0.4, 0.4], [1, 0.2, 0.2]]];
  shop.write("names.obj", boxes(pairs.flatMap(pair)));
  shop.impinge("clash", "names.obj", "-o", "names.html", "-o", "names.json");
  const { id } = shop.json("names.json").clashes[0];
  const counts = { "Wand 35": 1, "wand35": 1, "35": 2, "wand 3 rohr 35": 1, "wand 1": 0, wand: 4, "LUFTER aussen": 1 };
  await shop.open("names.html", async (page) => {
    for (const [query, count] of Object.entries({ ...counts, [id]: 1, [id.slice(0, 6)]: 1, [id.slice(2, 9)]: 0 })) {
      await page.getByLabel("Search").fill(query);
      assert.equal(await listed(page), count, query);
    }
  });
}

test("finding a clash", async (t) => {
  try {
    shop.writePlantRoom();
    shop.impinge("clash", "structure.ifc", "services.ifc", "-o", "room.html", "-o", "room.json");
    const inRoom = (use, options) => () => shop.open("room.html", (page) => use(page, shop.json("room.json")), options);
    await t.test("a bar is a filter, and every count is what it lists", inRoom(everyCountIsWhatItLists));
    await t.test("a group of one has a link, and Back retraces the choices", inRoom(linksAndBackWork));
    await t.test("the keys need no mouse, and the row shows the decision", inRoom(theKeysNeedNoMouse));
    await t.test("a phone shows the chosen clash", inRoom(aPhoneShowsTheChosenClash, { viewport: phone }));
    await t.test("search reads names as people do", searchReadsNamesAsPeopleDo);
  } finally {
    await shop.close();
  }
});
