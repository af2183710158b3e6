// The packages come from node_modules in the working directory, so that a build never writes among the sources.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, URL } from "node:url";

const esbuild = createRequire(resolve("package.json"))("esbuild");
const three = resolve("node_modules/three");

export const threeLicence = readFileSync(resolve(three, "LICENSE"), "utf8");

/** One script or style sheet, from a file in src/, that can stand inside a page. */
export function bundle(entry) {
  const { outputFiles } = esbuild.buildSync({
    entryPoints: [fileURLToPath(new URL(`src/${entry}`, import.meta.url))],
    alias: { three },
    bundle: true,
    minify: true,
    write: false,
    legalComments: "none",
    target: "es2022",
  });
  const { text } = outputFiles[0];
  if (/<\/script|<\/style|<!--/i.test(text)) throw new Error(`${entry} cannot be embedded`);
  return text;
}
