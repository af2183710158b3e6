// What the report's terms and numbers mean, in plain words.
import { inMillimetres, length } from "../numbers";
import type { Clash, Named } from "./report";

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1).replace(/^(\w+)_(\w+)$/, "$1 $2");
}

export function nameOf({ name, type_name = "", type, id }: Named): string {
  return name.trim() || type_name.trim() || `${type} ${id}`;
}

export function storeyOf({ location, a, b }: Clash): string {
  return location.storey ?? a.storey ?? b.storey ?? "";
}

export function placeOf(clash: Clash): string {
  return [storeyOf(clash), clash.location.grid, clash.location.space].filter(Boolean).join(", ");
}

export const issueWords = { move: "must move", opening: "needs an opening", usual: "usual" };

export function harmOf({ section_taken = 0 }: Clash): string {
  const percent = Math.round(100 * section_taken);
  return percent > 0 ? `cuts ${percent}% of the section` : "";
}

export const relations: Record<Clash["relation"], string> = {
  duplicate: "The two are duplicates",
  flush: "The two are flush",
  gap: "The two are apart",
  contained: "One lies wholly inside the other",
  through: "One passes through the other",
  skin: "They overlap only at the skin",
  partial: "The two overlap",
  enclosed: "One lies in the bore of the other",
  zone: "One stands in a zone that must be kept free",
};

function between({ lower, upper }: { lower: number; upper: number }): string {
  return `between ${inMillimetres(lower, Math.floor)} and ${inMillimetres(upper, Math.ceil)} mm`;
}

/** The distance, and how it was obtained. */
export function distanceOf(clash: Clash): string {
  const { distance, relation, depth } = clash;
  const doubt = clash.distance_kind === "estimate" ? "estimated, up to " : "";
  if (relation === "zone") return `${doubt}${length(Math.abs(distance))} into the zone`;
  // A pipe through a thin web crosses little, and still makes a large hole.
  const width = length(clash.overlap?.extents[1] ?? 0);
  if (clash.distance_kind === "crossed") return `crosses ${length(-distance)}, ${width} wide`;
  if (clash.distance_kind === "estimate") {
    return depth ? `estimated, ${between(depth)}` : `estimated, about ${length(Math.abs(distance))}`;
  }
  // Their zero is a classification, and no measured gap.
  if (relation === "flush") return "flush";
  if (relation === "skin") return "skin overlap";
  if (relation === "enclosed") return `enclosed, ${length(-distance)} deep`;
  return distance < 0 ? `${length(-distance)} deep, measured` : `${length(distance)} apart, measured`;
}

export function meaningOf(clash: Clash): string {
  if (clash.distance_kind === "crossed") return "That is the thickness of the material crossed, and the hole's width.";
  if (clash.distance_kind === "estimate") return `Not proven: ${clash.note ?? "it shows the scale only"}.`;
  if (clash.relation === "enclosed") return "The figures are those of the hollow one taken as full.";
  if (clash.relation === "zone") return "The figures are those of the zone taken as solid.";
  if (clash.relation === "flush") return "Any gap or overlap is finer than the files can store.";
  if (clash.relation === "skin") return "It is nowhere thicker than the tolerance.";
  return clash.distance < 0 ? "No shorter move separates them." : "That is the exact gap between the meshes.";
}

export function depthOf({ depth }: Clash): string | undefined {
  if (!depth) return undefined;
  return length(depth.lower) === length(depth.upper) ? length(depth.upper) : between(depth);
}

/** Who said something and when, in the reader's time zone, and then any further remarks. */
export function byline(said: { author?: string; time?: string }, ...more: (string | false | undefined)[]): string {
  const date = new Date(said.time ?? "");
  const when = date.getTime() > 0 && date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [said.author, when, ...more].filter(Boolean).join(" · ");
}

/** What a rule lists. */
export function limitOf(rule: { mode: string; tolerance: number; clearance?: number }): string {
  const { mode, tolerance, clearance } = rule;
  if (mode === "duplicate") return "duplicates";
  if (mode === "zone") return "in a zone";
  return clearance ? `gap < ${length(clearance)}` : `depth > ${length(tolerance)}`;
}
