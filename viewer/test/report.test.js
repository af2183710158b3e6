import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { test } from "node:test";
import { apart, boxes, chosenId, colours, listed, settled, Workshop } from "./support.js";

const shop = new Workshop();
const example = ["structure.ifc", "services.ifc", "--clearance", "50mm"];
const cube = [1, 1, 1];

async function aClickFramesTheClash(page, report) {
  const overview = await settled(page);
  await page.getByLabel("Search").fill("Junction box");
  await page.locator(".row.clash").first().click();
  const id = await chosenId(page);
  const clash = report.clashes.find((one) => one.id === id);
  const { target, distance } = await settled(page);
  assert.ok(distance < overview.distance && apart(target, clash.point) < distance / 3);
  assert.ok(page.url().endsWith(`#clash=${id}`));
  const { red, blue, amber } = await colours(page);
  assert.ok(red > 200 && blue > 200 && amber > 200, `${red} red, ${blue} blue and ${amber} amber pixels`);
  await page.keyboard.press("m");
  assert.equal((await colours(page)).red, 0);
}

async function theFiltersWork(page, { clashes }) {
  assert.equal(await listed(page), clashes.length);
  await page.getByLabel("Status").selectOption("clearance");
  const near = clashes.filter(({ status }) => status === "clearance").length;
  assert.ok(near > 0 && near < clashes.length);
  assert.equal(await listed(page), near);
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  const { id } = clashes[0].a;
  await page.getByLabel("Search").fill(id);
  assert.equal(await listed(page), clashes.filter(({ a, b }) => a.id === id || b.id === id).length);
  await page.getByLabel("Search").fill("no such thing");
  assert.equal(await page.locator(".row").count(), 0);
}

async function theKeysWalkASortedList(page, { clashes }) {
  await page.keyboard.press("g");
  await page.getByLabel("Order").selectOption("By distance");
  const usual = ({ issue }) => Number(issue === "usual");
  const expected = [...clashes].sort((p, q) => usual(p) - usual(q) || p.distance - q.distance).map(({ id }) => id);
  for (const [key, place] of [["ArrowDown", 0], ["j", 1], ["ArrowUp", 0], ["End", -1]]) {
    await page.keyboard.press(key);
    assert.equal(await chosenId(page), expected.at(place));
  }
  await page.keyboard.press("Escape");
  assert.match(await page.locator(".details h2").textContent(), /results in/);
}

async function aDecisionSurvives({ clashes }) {
  const { id } = clashes.find(({ distance_kind }) => distance_kind === "crossed");
  const fragment = `#clash=${id}`;
  const comment = 'Sleeve & "seal" </textarea>';
  const decide = async (page) => {
    assert.match(await page.locator(".details h2").textContent(), /^Crosses [\d.,]+ mm, [\d.,]+ mm wide/);
    await page.keyboard.press("a");
    await page.getByRole("textbox", { name: "Assignee" }).fill("Services");
    await page.getByLabel("Comment").fill(comment);
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByText("Download decisions").click()]);
    await file.saveAs(join(shop.folder, "decisions.json"));
    await page.reload();
    assert.equal(await page.getByLabel("Comment").inputValue(), comment);
  };
  await shop.open("example.html", decide, { fragment });

  shop.impinge("clash", ...example, "--previous", "decisions.json", "-o", "next.json", "-o", "next.html");
  const decided = shop.json("next.json").clashes.filter(({ decision }) => decision);
  assert.deepEqual(
    decided.map((clash) => [clash.id, clash.decision.status, clash.decision.assignee, clash.decision.comment]),
    [[id, "approved", "Services", comment]],
  );
  const shown = async (page) => {
    assert.equal(await page.locator('.verdicts [aria-pressed="true"]').textContent(), "Approved");
  };
  await shop.open("next.html", shown, { fragment });
}

async function farModelsAreDrawnAlike() {
  const seen = [];
  for (const far of [0, 5e6]) {
    shop.write("far.obj", boxes([["a", [far, far, 0], cube], ["b", [far + 0.96, far + 0.4, 0.4], [1, 0.2, 0.2]]]));
    shop.impinge("clash", "far.obj", "-o", "far.html");
    await shop.open("far.html", async (page) => {
      await page.keyboard.press("ArrowDown");
      assert.equal(await page.locator(".details h2").textContent(), "40 mm deep, measured");
      seen.push((await colours(page)).red);
    });
  }
  assert.ok(seen[0] > 500 && Math.abs(seen[1] / seen[0] - 1) < 0.02, `${seen.join(" and ")} red pixels`);
}

async function whatWasNotCheckedShows() {
  const name = "</script><img/src=x/onerror=alert(1)>";
  const week = (shift) => [[name, [0, 0, 0], cube], ["stays", [0.5, 0, 0], cube], ["mended", [shift, 0, 0], cube]];
  shop.write("weeks.obj", boxes([...week(-0.5), ["dropped", [0, 0, 0.5], [0.4, 1, 1]]]));
  shop.impinge("clash", "weeks.obj", "-o", "week1.json");
  shop.write("weeks.obj", `${boxes(week(-2))}o wire\nv 0 0 0\nv 1 1 1\nl -1 -2\n`);
  shop.impinge("clash", "weeks.obj", "--previous", "week1.json", "-o", "week2.html");
  await shop.open("week2.html", async (page) => {
    assert.equal(await page.locator(".row .name").filter({ hasText: name }).count(), 1);
    await page.getByText("1 element was not checked").click();
    assert.match(await page.locator("dialog tbody").textContent(), /wire/);
    await page.keyboard.press("Escape");
    for (const [opener, element] of [[".tile.resolved", "mended"], ["text=not retested >> nth=0", "dropped"]]) {
      await page.locator(opener).click();
      await page.locator(".row").first().click();
      assert.match(await page.locator(".details").textContent(), new RegExp(element));
    }
    assert.equal(await page.locator("img").count(), 0);
  });
}

async function whatQualifiesAResultShows() {
  // Binary STL keeps single precision, which rounds to half a metre this far out.
  const corners = [[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9]].map(([x, y, z]) => [x + 5e6, y + 5e6, z]);
  const faces = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
  const stl = Buffer.alloc(84 + 50 * faces.length);
  stl.writeUInt32LE(faces.length, 80);
  const numbers = faces.map((face) => face.flatMap((k) => corners[k]));
  numbers.forEach((nine, i) => nine.forEach((x, k) => stl.writeFloatLE(x, 96 + 50 * i + 4 * k)));
  shop.write("coarse.stl", stl);
  const lidless = boxes([["open", [0, 0, 0], cube]]).replace("f -4 -3 -1 -2\n", "");
  shop.write("capped.obj", lidless + boxes([["inside", [0.4, 0.4, 0.4], [0.2, 0.2, 0.2]]]));
  shop.impinge("clash", "capped.obj", "coarse.stl", "-o", "capped.html", "-o", "capped.json");
  const [{ note }] = shop.json("capped.json").clashes;
  await shop.open("capped.html", async (page) => {
    assert.match(await page.locator(".details h2").textContent(), /coarse coordinates may hide/);
    assert.match(await page.locator(".details").textContent(), /skins/);
    await page.keyboard.press("ArrowDown");
    assert.ok(note && (await page.locator(".details").textContent()).includes(note));
  });
}

async function aLongListStaysSmall() {
  // 142 bars across 142 others.
  const bars = Array.from({ length: 142 }, (_, i) => [
    [`x${i}`, [0, i, 0], [142, 0.2, 0.2]],
    [`y${i}`, [i, 0, 0.15], [0.2, 142, 0.2]],
  ]);
  shop.write("grid.obj", boxes(bars.flat()));
  shop.impinge("clash", "grid.obj", "-o", "grid.html", "-o", "grid.json");
  await shop.open("grid.html", async (page) => {
    assert.equal(await listed(page), 142 * 142);
    await page.keyboard.press("g");
    await page.keyboard.press("End");
    assert.equal(await chosenId(page), shop.json("grid.json").clashes.at(-1).id);
    assert.equal(await page.locator('.row[aria-selected="true"]').count(), 1);
    assert.ok((await page.locator(".row").count()) < 30);
  });
}

async function theListNeedsNoWebGL(page) {
  await page.locator(".row.clash").first().click();
  assert.match(await page.locator(".stage").textContent(), /no WebGL/);
  assert.ok(await chosenId(page));
}

test("the report page", async (t) => {
  try {
    shop.writePlantRoom();
    shop.impinge("clash", ...example, "-o", "example.html", "-o", "example.json");
    const report = shop.json("example.json");
    const onExample = (use, options) => () => shop.open("example.html", (page) => use(page, report), options);
    await t.test("a click frames the clash", onExample(aClickFramesTheClash));
    await t.test("the filters work", onExample(theFiltersWork));
    await t.test("the keys walk a sorted list", onExample(theKeysWalkASortedList));
    await t.test("a decision survives the round trip", () => aDecisionSurvives(report));
    await t.test("5,000 km out is drawn as at zero", farModelsAreDrawnAlike);
    await t.test("what was not checked shows, and names stay text", whatWasNotCheckedShows);
    await t.test("coarse files and capped meshes are owned up to", whatQualifiesAResultShows);
    await t.test("20,000 clashes make few rows", aLongListStaysSmall);
    await t.test("the list needs no WebGL", onExample(theListNeedsNoWebGL, { args: ["--disable-3d-apis"] }));
  } finally {
    await shop.close();
  }
});
