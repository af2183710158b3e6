// Bundles src/ into a C++ source file that holds the page's style and script: node bundle.js OUTPUT.cpp
import { writeFileSync } from "node:fs";
import { argv } from "node:process";
import { bundle, threeLicence } from "./bundling.js";

/** Compilers limit the length of one literal. */
function literals(text) {
  const end = ')impinge"';
  if (text.includes(end)) throw new Error("the bundle cannot be embedded");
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

const licence = `/* This page includes three.js.\n\n${threeLicence}*/\n`;
writeFileSync(
  argv[2],
  `#include "page/bundle.h"

namespace impinge::detail {
${definition("viewer_style", bundle("style.css"))}
${definition("viewer_script", licence + bundle("main.ts"))}
}  // namespace impinge::detail
`,
);
