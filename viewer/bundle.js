// Bundles src/ into a C++ source file that holds the page's style and script: node bundle.js OUTPUT.cpp
// The packages come from node_modules in the working directory, so that a build never writes among the sources.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { argv } from "node:process";
import { fileURLToPath, URL } from "node:url";

const require = createRequire(resolve("package.json"));
const esbuild = require("esbuild");
const three = resolve("node_modules/three");

function bundle(entry) {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [fileURLToPath(new URL(`src/${entry}`, import.meta.url))],
    alias: { three },
    bundle: true,
    minify: true,
    write: false,
    legalComments: "none",
    target: "es2022",
  });
  return outputFiles[0].text;
}

/** Compilers limit the length of one literal. */
function literals(text) {
  const end = ')impinge"';
  if (text.includes(end) || /<\/script|<\/style|<!--/i.test(text)) throw new Error("the bundle cannot be embedded");
  return text.match(/[^]{1,16000}/g).map((piece) => `R"impinge(${piece}${end}`);
}

function definition(name, text) {
  return `std::string ${name}() {
  std::string text;
  for (const char* piece : {${literals(text).join(",\n")}}) text += piece;
  return text;
}
`;
}

const licence = `/* This page includes three.js.\n\n${readFileSync(resolve(three, "LICENSE"), "utf8")}*/\n`;
writeFileSync(
  argv[2],
  `#include "page/bundle.h"

namespace impinge::detail {
${definition("viewer_style", bundle("style.css"))}
${definition("viewer_script", licence + bundle("main.ts"))}
}  // namespace impinge::detail
`,
);
