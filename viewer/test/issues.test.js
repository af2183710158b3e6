// What the page shows of an issue: its fix, its place, and its elements.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apart, boxes, chosenId, colours, press, settled, Workshop } from "./support.js";

const shop = new Workshop();
const panel = (page) => page.locator(".details").textContent();
const groupOf = (report, run) => report.groups.find(({ fix }) => fix?.elements[0].name === run);

async function choose(page, name) {
  await page.getByLabel("Search").fill(name);
  await page.keyboard.press("Enter");
}

const tests = {
  async "a fix is put in words, and played"(page) {
    await choose(page, "Supply duct");
    assert.match(await page.locator(".fix").textContent(), /Lower it 50 mm.*Must follow \(2\).*Supply bend/);
    assert.match(await page.locator(".place").textContent(), /^Ground floor, B\/4, Plant room$/);
    assert.ok((await colours(page)).red > 50);
    await press(page, "Play the move");
    assert.equal((await colours(page)).red, 0);
  },

  async "an opening has no move, and a blocked run says by what"(page, report) {
    await choose(page, "Return main");
    assert.match(await panel(page), /Needs an opening.*Crosses 200 mm, 114(\.\d)? mm wide.*opening in East wall/);
    assert.ok(await page.getByRole("button", { name: "Play move" }).isHidden());
    await choose(page, "Cold water");
    const blockers = groupOf(report, "Cold water pipe").fix.blocked_by.map(({ name }) => name);
    assert.deepEqual(await page.locator(".fix li").allTextContents(), blockers);
    assert.match(await panel(page), /mm wide; cuts 14% of the section/);
  },

  async "only an element that the page holds and names has properties"(page) {
    await choose(page, "Buffer tank");
    await press(page.locator(".side", { hasText: "East wall" }), "Properties");
    assert.match(await page.locator("dialog").textContent(), /MaterialsConcrete.*Pset_WallCommon.*LoadBearingYes/);
    await page.keyboard.press("Escape");
    await choose(page, "Supply duct");
    assert.deepEqual([await page.locator(".fix li").count(), await page.locator(".fix li button").count()], [2, 0]);
  },

  async "the whole model frames the building, and the section box cuts it"(page) {
    const overview = await settled(page);
    await choose(page, "Buffer tank");
    await press(page, "Whole model");
    assert.ok(apart((await settled(page)).target, overview.target) < 1e-6);
    assert.match(await page.locator(".measure").textContent(), /^Ground floor, C\/3/);
    assert.ok((await colours(page)).red > 50);
    await press(page, "Section box");
    await page.getByLabel("Right of the box").fill("0.5");
    const { red, amber } = await colours(page);
    assert.ok(red === 0 && amber < 20, `${red} red and ${amber} amber pixels`);
  },

  async "the plan has the grid, and a dot chooses its clash"(page, { clashes }) {
    await press(page, "Plan");
    assert.deepEqual((await page.locator(".plan text").allTextContents()).sort(), [..."1234ABC"]);
    assert.equal(await page.locator(".plan .dot").count(), clashes.length);
    // The tags are drawn anew once the plan has its size, so they are measured after that, and all at once.
    const middles = await page.evaluate(async () => {
      await new Promise((done) => globalThis.requestAnimationFrame(() => globalThis.requestAnimationFrame(done)));
      return [...globalThis.document.querySelectorAll(".plan g[transform]")].map((tag) => {
        const { x, y, width, height } = tag.getBoundingClientRect();
        return [tag.textContent, [x + width / 2, y + height / 2]];
      });
    });
    const [[a], [c], [, one], [, four]] = [..."AC14"].map((tag) => new Map(middles).get(tag));
    const { id, point } = clashes.find(({ b }) => b.name === "Junction box");
    await page.mouse.click(a + ((c - a) * point[0]) / 8, one + ((four - one) * point[1]) / 6);
    assert.equal(await chosenId(page), id);
    assert.equal(await page.locator(".plan .ring").count(), 1);
  },
};

async function whatWasLeftOutShows() {
  shop.impinge("clash", "structure.ifc", "services.ifc", "--rules", "disciplines", "-o", "t.html", "-o", "t.json");
  const { left_out, clashes } = shop.json("t.json");
  await shop.open("t.html", async (page) => {
    assert.ok(left_out && (await panel(page)).includes(left_out));
    await page.getByLabel("Discipline").selectOption("ventilation");
    const count = clashes.filter(({ a, b }) => [a, b].some(({ discipline }) => discipline === "ventilation")).length;
    assert.match(await page.locator(".tally").textContent(), new RegExp(`^${count} results`));
    await page.locator(".row.clash").first().click();
    assert.match(await panel(page), /IfcDuctSegment · ventilation/);
  });
}

/** The page shows whatever a report says, so the earlier report can supply a result that boxes do not give. */
async function anEnclosedServiceShows() {
  shop.write("site.obj", boxes([["duct", [0, 0, 0], [1, 1, 1]], ["pipe", [0.96, 0.4, 0.4], [1, 0.2, 0.2]]]));
  shop.impinge("clash", "site.obj", "-o", "site.json");
  const report = shop.json("site.json");
  report.clashes[0].relation = "enclosed";
  shop.write("site.json", JSON.stringify(report));
  shop.write("site.obj", boxes([["duct", [0, 0, 0], [1, 1, 1]], ["pipe", [2, 0.4, 0.4], [1, 0.2, 0.2]]]));
  shop.impinge("clash", "site.obj", "--previous", "site.json", "-o", "site.html");
  const says = async (page) => assert.match(await panel(page), /Enclosed, 40 mm deep.*in the bore.*taken as full/);
  await shop.open("site.html", says, { fragment: `#group=${report.groups[0].id}` });
}

async function aZoneIsDrawn() {
  const rule = ['name = "Headroom"', 'mode = "zone"', 'a = "IfcSpace"', 'b = "IfcValve"', 'height = "1.3m"'];
  shop.write("zone.toml", ["version = 1", "[[rule]]", ...rule].join("\n"));
  shop.impinge("clash", "structure.ifc", "services.ifc", "--rules", "zone.toml", "-o", "zone.html");
  await shop.open("zone.html", async (page) => {
    await page.locator(".row.clash").first().click();
    assert.match(await panel(page), /into the zone.*Plant room.*IfcSpace/);
    assert.ok((await colours(page)).red > 200);
  });
}

async function openingsHaveAPage() {
  shop.impinge("openings", "structure.ifc", "services.ifc", "-o", "holes.html");
  await shop.open("holes.html", async (page) => {
    await choose(page, "Return main");
    assert.match(await page.locator('.row[aria-selected="true"]').textContent(), /^Missing opening.*opening of/);
  });
}

test("issues in the page", async (t) => {
  try {
    shop.writePlantRoom();
    shop.impinge("clash", "structure.ifc", "services.ifc", "-o", "room.html", "-o", "room.json");
    for (const [name, run] of Object.entries(tests)) {
      await t.test(name, () => shop.open("room.html", (page) => run(page, shop.json("room.json"))));
    }
    await t.test("disciplines, and what their matrix left out", whatWasLeftOutShows);
    await t.test("an enclosed service, by a link to its resolved group", anEnclosedServiceShows);
    await t.test("a room's zone is drawn", aZoneIsDrawn);
    await t.test("a schedule of openings shows its verdicts", openingsHaveAPage);
  } finally {
    await shop.close();
  }
});
