// Makes the checker's one file: node bundle_checker.js BUILD SOURCES EMSCRIPTEN VERSION
// BUILD has the engine and the example, and gets impinge.html. SOURCES has the libraries, whose licences go with them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { argv } from "node:process";
import { URL } from "node:url";
import { deflateSync } from "node:zlib";
import { bundle, threeLicence } from "./bundling.js";

const [build, sources, emscripten, version] = argv.slice(2);
const read = (...path) => readFileSync(join(...path));

const compiled = "abseil highway libpng1.6 libxlsxwriter libzip pcre2 pugixml qhull utf8proc zlib".split(" ");
const included = "fast-float fmt howardhinnant-date tomlplusplus utfcpp".split(" ").map((name) => `lib${name}-dev`);
const licences = [
  ["Impinge", readFileSync(new URL("../LICENSE", import.meta.url))],
  ["three.js", threeLicence],
  ["Emscripten", read(emscripten, "LICENSE")],
  ["libc++", read(emscripten, "system/lib/libcxx/LICENSE.TXT")],
  ["musl", read(emscripten, "system/lib/libc/musl/COPYRIGHT")],
  ...compiled.map((name) => [name, read(sources, name, "debian/copyright")]),
  ...[...included, "nlohmann-json3-dev"].map((name) => [name, read("/usr/share/doc", name, "copyright")]),
];

const packed = {
  engine: read(build, "engine.wasm"),
  worker: `${read(build, "engine.js")}\n${bundle("checker/worker.ts")}`,
  "structure.ifc": read(build, "example/structure.ifc"),
  "services.ifc": read(build, "example/services.ifc"),
  licences: licences.map(([name, text]) => `===== ${name}\n\n${text}`).join("\n\n"),
};
const holders = Object.entries(packed).map(([id, content]) => {
  const text = deflateSync(content, { level: 9 }).toString("base64");
  return `<script type="application/octet-stream" id="${id}">${text}</script>`;
});

// The browser itself holds the page, its workers and its frames to making no request.
const policy =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; " +
  "img-src data:; form-action 'none'; base-uri 'none'";
const squares = [["2f7fea", 0, 20], ["f5a623", 10, 20], ["f0204c", 10, 10]].map(
  ([colour, at, size]) => `<path fill='#${colour}' d='M${at} ${at}h${size}v${size}h-${size}z'/>`,
);
const icon = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 30 30'>${squares.join("")}</svg>`;

writeFileSync(
  join(build, "impinge.html"),
  `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(icon)}">
<title>Impinge clash checker</title>
<style>${bundle("checker/checker.css")}</style>
</head>
<body data-version="${version}">
<p class="opening">Opening&hellip; <noscript>This page needs JavaScript.</noscript></p>
${holders.join("\n")}
<script>${bundle("checker/main.ts")}</script>
</body>
</html>
`,
);
