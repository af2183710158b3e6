// The peer's side of ours.cpp. It keeps its default of 12 sides to a circle, which is less work than our 24 or more.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { parseArgs } = require("node:util");
const { IfcAPI, LogLevel } = require("web-ifc");

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Each element as its parts, and each part as its vertices, its indices and its matrix. */
function readMeshes(api, file) {
  const model = api.OpenModel(fs.readFileSync(file));
  const elements = [];
  api.StreamAllMeshes(model, (mesh) => {
    const parts = [];
    for (let i = 0; i < mesh.geometries.size(); ++i) {
      const placed = mesh.geometries.get(i);
      const geometry = api.GetGeometry(model, placed.geometryExpressID);
      const vertices = api.GetVertexArray(geometry.GetVertexData(), geometry.GetVertexDataSize());
      const indices = api.GetIndexArray(geometry.GetIndexData(), geometry.GetIndexDataSize());
      if (indices.length > 0) parts.push({ vertices, indices, matrix: placed.flatTransformation });
      geometry.delete();
    }
    if (parts.length > 0) elements.push(parts);
  });
  api.CloseModel(model);
  return elements;
}

/** The low corner and then the high one, with z up. The peer has y up, and a normal after each position. */
function boxOf(parts) {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (const { vertices: v, indices, matrix: m } of parts) {
    for (const index of indices) {
      const row = (r) => m[r] * v[6 * index] + m[4 + r] * v[6 * index + 1] + m[8 + r] * v[6 * index + 2] + m[12 + r];
      [row(0), -row(2), row(1)].forEach((coordinate, axis) => {
        box[axis] = Math.min(box[axis], coordinate);
        box[3 + axis] = Math.max(box[3 + axis], coordinate);
      });
    }
  }
  return box;
}

function answersOf(elements) {
  const boxes = elements.map(boxOf);
  const mean = (side) => boxes.reduce((sum, box) => sum + box[side], 0) / boxes.length;
  return [boxes.length, ...[0, 1, 2, 3, 4, 5].map(mean)];
}

async function main() {
  const options = { models: { type: "string" }, smoke: { type: "boolean" } };
  const { models, smoke } = parseArgs({ options, allowPositionals: true }).values;
  const names = fs.readdirSync(models).filter((name) => /^schep_.*\.ifc$/.test(name));
  const api = new IfcAPI();
  await api.Init();
  api.SetLogLevel(LogLevel.LOG_LEVEL_OFF);

  const start = cpuSeconds();
  const files = names
    .sort()
    .slice(0, smoke ? 1 : names.length)
    .map((name) => readMeshes(api, path.join(models, name)));
  const seconds = cpuSeconds() - start;

  const triangles = files.flat(2).reduce((sum, part) => sum + part.indices.length / 3, 0);
  const notes = { elements: files.flat().length, triangles };
  console.log(JSON.stringify({ seconds, answers: files.flatMap(answersOf), notes }));
}

main();
