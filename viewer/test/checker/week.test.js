// A coordinator's weeks, from an empty tab.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { env } from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { boxes, root } from "../support.js";
import { atDesk } from "./checker.js";

const schemas = join(env.SHARED ?? join(root, "../shared"), "bcf");
const example = ["structure.ifc", "services.ifc"];
const clashOf = (list, name) => list.find(({ a, b }) => a.name === name || b.name === name);
const said = ({ decision }) => decision.history.flatMap(({ comment }) => comment ?? []);
const run = ({ shop }, program, ...args) => execFileSync(program, args, { cwd: shop.folder, stdio: "pipe" });

async function decide(desk, name, verdict, fields = {}) {
  const view = desk.view();
  await view.locator(".row.clash", { hasText: name }).first().click();
  await view.getByRole("button", { name: verdict, exact: true }).click();
  for (const [field, text] of Object.entries(fields)) await view.getByRole("textbox", { name: field }).fill(text);
}

/** Unpacks it, holds each part to its schema, and returns the topics' folders. */
function validTopics(desk, name, version) {
  const folder = `${name}-parts`;
  run(desk, "python3", "-m", "zipfile", "-e", name, folder);
  const topics = readdirSync(join(desk.shop.folder, folder)).filter((entry) => !entry.includes("."));
  const each = (file) => topics.map((topic) => join(folder, topic, file));
  const parts = { version: [join(folder, "bcf.version")], markup: each("markup.bcf"), visinfo: each("viewpoint.bcfv") };
  for (const [schema, files] of Object.entries(parts)) {
    const against = existsSync(schemas) ? ["--schema", join(schemas, version, `${schema}.xsd`)] : [];
    run(desk, "xmllint", "--noout", ...against, ...files);
  }
  for (const picture of each("snapshot.png")) assert.match(desk.text(picture), /^.PNG[^]{1500}/);
  return each("");
}

function reply(desk, topic, text) {
  const comment =
    '<Comment Guid="11111111-2222-4333-8444-555555555555"><Date>2030-01-01T00:00:00Z</Date>' +
    `<Author>Hanna</Author><Comment>${text}</Comment></Comment>`;
  const markup = join(topic, "markup.bcf");
  desk.shop.write(markup, desk.text(markup).replace("</Topic>", `</Topic>${comment}`));
  run(desk, "python3", "-m", "zipfile", "-c", "reply.bcf", join(topic, "../bcf.version"), topic.replace(/\/$/, ""));
}

/** Exports the example again, with the pump that was pasted twice moved clear. */
function moveCopy({ shop }) {
  const script = `
import sys
sys.path.insert(0, sys.argv[1])
import make
add_pump = make.add_pump
make.add_pump = lambda model, name, x: add_pump(model, name, x - 2500 if "copy" in name else x)
sys.argv[1:] = ["."]
make.main()`;
  run({ shop }, "python3", "-B", "-c", script, join(root, "examples/plant_room"));
}

function assertSecondWeek(report) {
  assert.ok(clashOf(report.resolved, "Flow pump (copy)"));
  assert.equal(report.runs.length, 1);
  const box = clashOf(report.clashes, "Junction box");
  assert.deepEqual([box.state, box.decision.status, said(box)], ["active", "approved", ["It is <recessed>"]]);
  assert.deepEqual(said(clashOf(report.clashes, "Switchboard")), ["We will move it"]);
}

/** Two boxes that overlap, `x` metres along. */
function pair(first, second, x = 0) {
  return boxes([[first, [x, 0, 0], [1, 1, 1]], [second, [x + 0.5, 0, 0], [1, 1, 1]]]);
}

async function approveInPair(desk) {
  desk.shop.write("site.obj", pair("pump", "tank"));
  await desk.drop("site.obj");
  await desk.check();
  await decide(desk, "pump", "Approved");
}

const tests = {
  async "two weeks, with a reply between"(desk, newTab) {
    await desk.drop(...example);
    await desk.check();
    await decide(desk, "Junction box", "Approved", { Comment: "It is <recessed>" });
    await decide(desk, "Switchboard", "Reviewed", { Assignee: "Électricité" });
    assert.equal(await desk.page.locator(".bar .unsaved").textContent(), "2 decisions not downloaded");

    const all = { "BCF topics": "all.bcf", Workbook: "all.xlsx", Table: "all.csv", "3D report": "all.html" };
    const names = await desk.download(all, () => desk.page.getByLabel("BCF version").selectOption("3.0"));
    assert.match(names[0], /^Plant-room-clashes-\d{4}-\d\d-\d\d\.bcf$/);
    assert.ok(validTopics(desk, "all.bcf", "3.0").length > 5);
    assert.match(desk.text("all.csv"), /Junction box.*approved.*It is <recessed>/);
    const profile = `-env:UserInstallation=${pathToFileURL(join(desk.shop.folder, "office"))}`;
    run(desk, "soffice", profile, "--headless", "--convert-to", "fods", "all.xlsx");
    assert.match(desk.text("all.fods"), /Junction box[^]*It is &lt;recessed&gt;/);
    assert.match(desk.text("all.html"), /data-kind="report"/);
    assert.ok(await desk.page.locator(".bar .unsaved").isVisible(), "only the JSON file holds every decision");

    const pickTrade = () => desk.page.getByLabel("Which clashes").selectOption("Électricité");
    await desk.download({ "BCF topics": "trade.bcf" }, pickTrade);
    const topics = validTopics(desk, "trade.bcf", "2.1");
    assert.equal(topics.length, 1);
    reply(desk, topics[0], "We will move it");
    await desk.drop("reply.bcf");
    await desk.page.getByText("Took 1 decision from reply.bcf.").waitFor();
    await desk.idle();
    assert.equal(await desk.page.locator(".bar .unsaved").textContent(), "2 decisions not downloaded");
    await desk.report("week1.json");
    assert.ok(await desk.page.locator(".bar .unsaved").isHidden());

    moveCopy(desk);
    await desk.drop("services.ifc");
    await desk.check();
    assertSecondWeek(await desk.report());
    await desk.button("Set up").click();
    await desk.check();
    assertSecondWeek(await desk.report());

    desk.shop.write("other.obj", pair("one", "two"));
    await desk.drop("other.obj");
    for (const name of example) await desk.button(`Remove ${name}`).click();
    await desk.check();
    await desk.agreesWith("other.obj");

    await desk.page.evaluate(() => globalThis.localStorage.clear());
    await desk.page.close();
    const next = await newTab();
    await next.drop(...example, "week1.json", "reply.bcf");
    await next.check();
    assertSecondWeek(await next.agreesWith(...example, "--rules", "disciplines", "--previous", "week1.json"));
  },

  async "a decision stays due for download when an earlier report gives the project its id"(desk) {
    await approveInPair(desk);
    desk.shop.impinge("clash", "site.obj", "-o", "earlier.json");
    const earlier = desk.shop.json("earlier.json");
    desk.shop.write("earlier.json", JSON.stringify({ ...earlier, project: { ...earlier.project, id: "p0" } }));
    await desk.button("Set up").click();
    await desk.drop("earlier.json");
    await desk.check();
    assert.ok(await desk.page.getByText("Decisions not downloaded", { exact: true }).isVisible());
    assert.equal((await desk.report()).clashes[0].decision.status, "approved");
    assert.ok(await desk.page.locator(".bar .unsaved").isHidden());
  },

  async "a comparison with another project's open report offers its decisions"(desk) {
    await approveInPair(desk);
    await desk.drop("services.ifc");
    await desk.button("Remove site.obj").click();
    await desk.page.getByLabel("Compare with the report that is open").click();
    await desk.check();
    await desk.catchFile(desk.button("Download it"), "left.json");
    assert.equal(desk.shop.json("left.json").clashes[0].decision.status, "approved");
    await desk.button("Set up").click();
    assert.equal(await desk.row("Check before this one.json").count(), 0);
    await desk.drop("services.ifc");
    await desk.check();
    assert.deepEqual((await desk.report()).archived ?? [], []);
  },

  async "a project from the same template gets none of the open report's decisions"(desk) {
    await desk.drop(...example);
    await desk.check();
    await decide(desk, "Junction box", "Approved");
    const depot = desk.text("services.ifc").replaceAll("Plant room", "Depot");
    desk.shop.write("depot.ifc", depot.replace(/(=\s*IFC(?!PROJECT\()\w+\('[\w$]{18})[\w$]{4}'/g, "$1Twin'"));
    await desk.drop("depot.ifc");
    for (const name of example) await desk.button(`Remove ${name}`).click();
    await desk.row("depot.ifc").locator(".trades").waitFor();
    await desk.page.getByLabel("Compare with the report that is open").uncheck();
    await desk.check();
    assert.ok(await desk.button("Download it").isVisible());
    assert.deepEqual((await desk.report()).archived ?? [], []);
  },

  async "opening the HTML report is no download of its decisions"(desk) {
    await approveInPair(desk);
    await desk.download({ "3D report": "handout.html" });
    await desk.page.evaluate(() => {
      const frame = globalThis.document.querySelector("iframe").contentWindow;
      globalThis.heard = new Promise((done) => {
        frame.addEventListener("storage", ({ newValue }) => newValue?.includes('"filed"') && done());
        globalThis.setTimeout(done, 60_000);
      });
    });
    const other = await desk.page.context().newPage();
    await other.goto(pathToFileURL(join(desk.shop.folder, "handout.html")).href);
    await desk.page.evaluate(() => globalThis.heard);
    assert.ok(await desk.page.getByText("1 decision not downloaded").isVisible());
  },

  async "a merge that cannot be shown leaves nothing in the downloads"(desk) {
    await approveInPair(desk);
    desk.shop.impinge("clash", "site.obj", "-o", "reply.json");
    await desk.page.evaluate(() => {
      const { prototype } = globalThis.Blob;
      const { text } = prototype;
      prototype.text = () => {
        prototype.text = text;
        return Promise.reject(new Error("no room"));
      };
    });
    await desk.drop("reply.json");
    assert.equal(await desk.page.locator("dialog .fault").textContent(), "no room");
    await desk.button("Close").click();
    await desk.view().getByRole("button", { name: "Undo" }).click();
    await desk.download({ Table: "after.csv" });
    assert.doesNotMatch(desk.text("after.csv"), /pump.*approved/);
  },

  async "openings and their provisions"(desk) {
    await desk.drop(...example);
    await desk.check();
    await desk.button("Openings").click();
    await desk.idle();
    await desk.page.getByLabel("Margin").fill("40");
    await desk.button("Apply").click();
    await desk.idle();
    await desk.view("Openings").locator(".row").first().waitFor();
    await desk.download({ "Provisions for voids": "voids.ifc" });
    desk.shop.impinge("openings", ...example, "--margin", "40mm", "-o", "program.ifc");
    assert.match(desk.text("voids.ifc"), /PROVISIONFORVOID/);
    assert.equal(desk.text("voids.ifc").split("DATA;")[1], desk.text("program.ifc").split("DATA;")[1]);
  },

  async "the form is a rule file that the program reads, and that fills the form again"(desk, newTab) {
    desk.shop.write('tank "Ö".obj', boxes([["tank", [3900, 1000, 0], [600, 600, 3500]]]));
    const files = [...example, 'tank "Ö".obj'];
    await desk.drop(...files);
    await desk.page.getByLabel('Unit of tank "Ö".obj').selectOption("mm");
    await desk.page.getByLabel('Discipline of tank "Ö".obj').selectOption("piping");
    await desk.page.getByLabel("Matrix of models").check();
    await desk.page.getByLabel("structure.ifc against services.ifc").uncheck();
    await desk.page.getByLabel("services.ifc against itself").check();
    await desk.page.getByLabel("Tolerance").fill("0.7");
    await desk.page.getByLabel("Clearance").fill("50");
    await desk.catchFile(desk.button("Save"), "saved.toml");
    await desk.check();
    const { rules, clashes } = await desk.agreesWith("--rules", "saved.toml");
    const names = ['structure.ifc / tank "Ö".obj', "services.ifc", 'services.ifc / tank "Ö".obj'];
    assert.deepEqual(rules.map(({ name, clearance }) => [name, clearance]), names.map((name) => [name, 0.05]));
    assert.ok(clashOf(clashes, "tank"));

    const next = await newTab();
    await next.drop("saved.toml", ...[...files].reverse());
    await next.page.getByLabel("services.ifc against itself").waitFor();
    await next.page.getByLabel('Unit of tank "Ö".obj').waitFor();
    await next.catchFile(next.button("Save"), "again.toml");
    assert.equal(next.text("again.toml"), next.text("saved.toml"));
  },

  async "rules are not saved while a model is being read"(desk) {
    await desk.drop("structure.ifc");
    await desk.button("Check 1 model").waitFor();
    await desk.page.evaluate(() => {
      const { prototype } = globalThis.File;
      const { arrayBuffer } = prototype;
      const resumed = new Promise((resume) => (globalThis.resume = resume));
      prototype.arrayBuffer = function () {
        return resumed.then(() => arrayBuffer.call(this));
      };
    });
    await desk.drop("services.ifc");
    assert.ok(await desk.button("Save").isDisabled());
    assert.ok(await desk.button("Edit as text").isDisabled());
    await desk.page.evaluate(() => globalThis.resume());
    await desk.catchFile(desk.button("Save"), "saved.toml");
    assert.match(desk.text("saved.toml"), /structure\.ifc[^]*services\.ifc/);
  },

  async "a rule file of one's own finds its models without their folders"(desk) {
    const text = (folder) => `version = 1
      [models]
      frame = '${folder}structure.ifc'
      mep = '${folder}serv*.ifc'
      [[rule]]
      name = "Steel"
      a = { models = "mep", selector = 'Name=/(?i)SUPPLY|\\p{Lu}old/' }
      b = { models = "frame" }`;
    desk.shop.write("own.toml", text("..\\models\\"));
    desk.shop.write("plain.toml", text(""));
    await desk.drop("own.toml", "services.ifc");
    await desk.page.getByRole("cell", { name: "Steel" }).waitFor();
    await desk.button("Check 1 model").click();
    assert.match(await desk.page.locator("dialog .fault").textContent(), /structure\.ifc.*not loaded/);
    await desk.button("Close").click();
    await desk.drop("structure.ifc");
    await desk.button("Check 2 models").waitFor();
    await desk.check();
    await desk.agreesWith("--rules", "plain.toml");
  },

  async "a bad file gets the program's message, and the others stay"(desk) {
    desk.shop.write("cut.ifc", desk.text("services.ifc").slice(0, 9000));
    desk.shop.write("<img src=x>.ifczip", "PK\x03\x04 and no more");
    desk.shop.write("notes.txt", "Lunch at one");
    desk.shop.write("old.json", '{"format": "impinge-clash", "version": 1, "clashes": [');
    desk.shop.write("bad.toml", 'version = 1\ntolerence = "2mm"');
    run(desk, "python3", "-m", "zipfile", "-c", "services.ifczip", "services.ifc");
    const earlier = ["services.ifc", "--previous"];
    const bad = { "cut.ifc": [], "<img src=x>.ifczip": [], "notes.txt": [], "old.json": earlier };
    const refusal = (...args) => {
      try {
        return desk.shop.impinge("clash", ...args);
      } catch ({ stderr }) {
        return String(stderr).replace(/^\w+: (error: )?/, "").trim();
      }
    };
    await desk.drop("structure.ifc", ...Object.keys(bad), "services.ifczip", "bad.toml");
    assert.equal(await desk.page.locator("dialog .fault").textContent(), refusal("--rules", "bad.toml"));
    await desk.button("Close").click();
    for (const [name, flags] of Object.entries(bad)) {
      assert.equal(await desk.row(name).getByRole("alert").textContent(), refusal(...flags, name));
    }
    await desk.page.getByText("Left out, as unreadable: cut.ifc").waitFor();
    await desk.check();
    await desk.agreesWith("structure.ifc", "services.ifczip", "--rules", "disciplines");
  },
};

/** Heaps of 250 boxes, one in the other. Checking them takes far more time and memory than the tests give. */
function heaps(count) {
  const corner = (heap, i) => [20 + 10 * heap + i / 1e3, i / 2e3, i / 3e3];
  const box = (_, i) => [`box${i}`, corner(Math.floor(i / 250), i % 250), [5, 5, 5]];
  return boxes(Array.from({ length: 250 * count }, box));
}

async function losesNothing(desk, interrupt) {
  await desk.drop(...example);
  await desk.check();
  await decide(desk, "Junction box", "Approved");
  desk.shop.write("heap.obj", heaps(20));
  await desk.drop("heap.obj");
  await desk.button("Check 3 models").click();
  await interrupt();
  await desk.button("Clashes").click();
  await desk.download({ Table: "after.csv" });
  assert.match(desk.text("after.csv"), /Junction box.*approved/);
  await desk.button("Set up").click();
  await desk.button("Remove heap.obj").click();
  await desk.check();
  assert.equal(clashOf((await desk.report()).clashes, "Junction box").decision.status, "approved");
}

function forbidStorage() {
  globalThis.Storage.prototype.setItem = () => {
    throw new globalThis.DOMException("denied", "SecurityError");
  };
}

test("the week in Chromium", (t) => atDesk(t, "chromium", tests));

test("with no storage and 64 MB of memory", (t) => {
  const runsOut = (desk) =>
    losesNothing(desk, async () => {
      assert.match(await desk.page.locator("dialog .fault").textContent(), /not enough memory/);
      await desk.catchFile(desk.button("Download the report with decisions"), "rescued.json");
      assert.equal(clashOf(desk.shop.json("rescued.json").clashes, "Junction box").decision.status, "approved");
      await desk.button("Close").click();
    });
  const options = { args: ["--js-flags=--wasm-max-mem-pages=1024"], before: forbidStorage };
  return atDesk(t, "chromium", { "running out loses no decision": runsOut }, options);
});

test("cancelling", (t) => {
  const cancels = (desk) =>
    losesNothing(desk, async () => {
      await desk.page.locator("dialog.busy progress[value]").waitFor();
      await desk.button("Cancel").click();
      await desk.idle();
    });
  return atDesk(t, "chromium", { "loses no decision": cancels });
});
