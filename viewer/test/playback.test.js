import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { apart, colours, phone, root, settled, Workshop } from "./support.js";

const shop = new Workshop();
const corners = [[0, 0, 0], [0.8, 0, 0], [0, 0.8, 0], [0, 0, 0.8]];
const round = { radius: 0.3, half_length: 0.3 };
const ball = { type: "sphere", radius: 0.3 };
const falling = [
  ball,
  { type: "box", half_extents: [0.3, 0.3, 0.3] },
  { type: "ellipsoid", radii: [0.4, 0.3, 0.2] },
  { type: "capsule", ...round },
  { type: "cylinder", ...round },
  { type: "cone", ...round },
  { type: "convex", points: corners },
  { type: "mesh", vertices: corners, triangles: [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] },
  { type: "compound", children: [-0.3, 0.3].map((y) => ({ shape: ball, position: [0, y, 0] })) },
];
const standing = [
  { type: "halfspace", normal: [0, 0, 1], offset: 0 },
  { type: "triangle", points: corners.slice(1) },
  { type: "convex", points: corners.slice(0, 2) },
  { type: "heightfield", heights: [[0, 0.3], [0.4, 0.1]], thickness: 0.1 },
  { type: "heightfield", heights: [[0, 0.3], [0.4, 0.1]], thickness: 0.1, scale: [2, -0.5, 1] },
  { type: "points", points: corners, radius: 0.1 },
];

function simulate(scene, steps) {
  shop.write("scene.json", JSON.stringify(scene));
  shop.impinge("simulate", "scene.json", "--steps", String(steps), "-o", "run.html", "-o", "end.json");
  return shop.json("end.json");
}

async function everyShapeFalls() {
  const placeOf = (i) => [1.2 * (i % 3), 1.4 * Math.floor(i / 3), 1];
  const bodies = [
    ...falling.map((shape, i) => ({ name: `falls ${i}`, shape, position: placeOf(i) })),
    ...standing.map((shape, i) => ({ name: `stands ${i}`, shape, motion: "static", position: [4, i, 0] })),
  ];
  const end = simulate({ bodies }, 60);
  await shop.open("run.html", async (page) => {
    assert.match(await page.locator(".legend").textContent(), /^0 contact points/);
    await page.getByRole("button", { name: "Play" }).click();
    await page.getByText("1.000 s · step 60").waitFor();
    assert.ok(parseInt(await page.locator(".legend").textContent()) >= falling.length);
    const marked = await colours(page);
    await page.getByRole("button", { name: "Contacts" }).click();
    assert.ok(marked.blue > 200 && marked.red > (await colours(page)).red + 100);
    await page.getByLabel("Camera").selectOption("Follow falls 0");
    assert.ok(apart((await settled(page)).target, end.bodies[0].position) < 1e-3);
  });
}

async function carsCollide() {
  const vehicles = [
    { name: "left", position: [0, 1.5], heading: -0.05, forward_speed: 30 },
    { name: "right", position: [0, -1.5], heading: 0.05, forward_speed: 30 },
  ];
  const end = simulate({ vehicles }, 90);
  const follow = async (page) => {
    assert.match(await page.locator(".clock").textContent(), /step 89$/);
    await page.keyboard.press("ArrowRight");
    const middle = [0, 1].map((k) => (end.vehicles[0].position[k] + end.vehicles[1].position[k]) / 2);
    assert.ok(apart((await settled(page)).target.slice(0, 2), middle) < 0.5);
    const { blue, amber } = await colours(page);
    assert.ok(blue > 200 && amber > 200);
  };
  await shop.open("run.html", follow, { fragment: "#step=89" });
}

async function aJointIsDrawnUntilItBreaks() {
  const rope = { name: "rope", type: "distance", b: "lamp", anchor: [0, 0, 0.5], anchor_b: [0, 0, 0], limits: [0, 1] };
  simulate({ bodies: [{ name: "lamp", shape: ball }], joints: [{ ...rope, break_force: 1 }] }, 25);
  await shop.open("run.html", async (page) => {
    const picture = async () => {
      await settled(page);
      return page.locator(".stage").screenshot({ style: ".overlay { display: none }" });
    };
    const isDrawn = async () => {
      const shown = await picture();
      await page.keyboard.press("j");
      const hidden = await picture();
      await page.keyboard.press("j");
      return !shown.equals(hidden);
    };
    assert.ok(await isDrawn());
    await page.keyboard.press("End");
    assert.ok(!(await isDrawn()));
  });
}

async function theControlsWorkOnAPhone() {
  const use = async (page) => {
    const slider = page.getByLabel("Time");
    const { width, height } = await slider.boundingBox();
    assert.ok(width > 300 && height >= 40);
    await slider.click();
    const step = /step (\d+)/.exec(await page.locator(".clock").textContent())[1];
    assert.ok(Math.abs(step - 45) < 2);
    await page.waitForURL(new RegExp(`#step=${step}$`));
    // Space must not press the button that has the focus.
    await page.getByRole("button", { name: "Contacts" }).click();
    await page.keyboard.press("Space");
    await page.waitForURL(/#step=90$/);
    assert.equal(await page.getByRole("button", { name: "Contacts" }).getAttribute("aria-pressed"), "false");
  };
  simulate({ bodies: [{ name: "ball", shape: ball }] }, 90);
  await shop.open("run.html", use, { viewport: phone });
}

async function aRobotStopsAtItsTouch() {
  const [arm, cell, path] = ["arm.urdf", "cell.json", "straight.csv"].map((name) => join(root, "examples/robot", name));
  shop.impinge("robot", arm, "--scene", cell, "--path", path, "-o", "path.html");
  await shop.open("path.html", async (page) => {
    assert.equal(await page.locator(".legend").textContent(), "Segment 1 is proven free");
    const before = await colours(page);
    await page.getByRole("button", { name: "Play" }).click();
    await page.locator(".legend").getByText(/^Segment 2, at .* and screen touch$/).waitFor();
    assert.ok((await colours(page)).red > before.red + 1000);
  });
}

test("the playback page", async (t) => {
  try {
    await t.test("every shape falls, with its contacts marked", everyShapeFalls);
    await t.test("the camera keeps up with cars", carsCollide);
    await t.test("a joint is drawn until it breaks", aJointIsDrawnUntilItBreaks);
    await t.test("a robot plays its path and stops at the touch", aRobotStopsAtItsTouch);
    await t.test("on a phone, Space plays and the address follows", theControlsWorkOnAPhone);
  } finally {
    await shop.close();
  }
});
