// The lines and faces that a plan draws of the model.
import { Vector3 } from "three";
import { creasesOf } from "./creases";
import type { Placed } from "./model";

function verticesOf({ mesh: { positions }, matrix }: Placed): Vector3[] {
  const vertex = (i: number) => new Vector3().fromArray(positions, 3 * i).applyMatrix4(matrix);
  return Array.from({ length: positions.length / 3 }, (_, i) => vertex(i));
}

function trianglesOf(thing: Placed): Vector3[][] {
  const [vertices, { corners }] = [verticesOf(thing), thing.mesh];
  return Array.from({ length: corners.length / 3 }, (_, i) => [0, 1, 2].map((k) => vertices[corners[3 * i + k]]));
}

/** Where a level plane cuts the things. */
export function cutAt(things: Placed[], height: number): Vector3[][] {
  const crossing = (p: Vector3, q: Vector3) =>
    p.z < height === q.z < height ? [] : p.clone().lerp(q, (height - p.z) / (q.z - p.z));
  return things
    .filter(({ box }) => box.min.z < height && height <= box.max.z)
    .flatMap(trianglesOf)
    .map((corners) => corners.flatMap((corner, k) => crossing(corner, corners[(k + 1) % 3])))
    .filter((ends) => ends.length > 0);
}

/** The faces that look up, from above `height`. They all wind one way, so one path fills them. */
export function roofsAbove(thing: Placed, height: number): Vector3[][] {
  return trianglesOf(thing).filter(([p, q, r]) => p.z > height && q.clone().sub(p).cross(r.clone().sub(p)).z > 0);
}

export function creaseLines(thing: Placed): Vector3[][] {
  const [vertices, ends] = [verticesOf(thing), creasesOf(thing.mesh)];
  return Array.from({ length: ends.length / 2 }, (_, i) => [vertices[ends[2 * i]], vertices[ends[2 * i + 1]]]);
}
