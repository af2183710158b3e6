// The page gives the program's answers.
import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { test } from "node:test";
import { root } from "../support.js";
import { atDesk, built } from "./checker.js";

const models = join(env.SHARED ?? join(root, "../shared"), "ifc");

async function example(desk) {
  await desk.button("Try the example plant room").click();
  await desk.check();
  await desk.agreesWith("structure.ifc", "services.ifc", "--rules", "disciplines");
  // A revision of one of its models does not drive the other out, as a building of the user's own would.
  await desk.drop("services.ifc");
  await desk.page.locator("#start:enabled").waitFor();
  assert.equal(await desk.page.locator("#start").textContent(), "Check 2 models");
}

test("the page is under 6 MB", () => assert.ok(statSync(built).size < 6e6));

for (const browser of ["chromium", "firefox"]) {
  test(`in ${browser}`, (t) => atDesk(t, browser, { "the example": example }));
}

const building = (prefix) => async (desk) => {
  const files = readdirSync(models).filter((name) => name.startsWith(prefix)).map((name) => join(models, name));
  const [chooser] = await Promise.all([desk.page.waitForEvent("filechooser"), desk.button("Choose files…").click()]);
  await chooser.setFiles(files);
  await desk.page.getByLabel("All pairs").click();
  await desk.check();
  await desk.agreesWith(...files);
};

test("real buildings", { skip: !existsSync(models) && `there is no ${models}` }, (t) =>
  atDesk(t, "chromium", { Handbuch: building("handbuch_"), Schependomlaan: building("schep_") }),
);
