import { Line3, Triangle, Vector3 } from "three";
import type { CentredMesh } from "../payload";

interface Edge {
  from: number;
  to: number;
  normal: Vector3;
}

const smooth = Math.cos((28 * Math.PI) / 180);
const mostLooseEdges = 1500;
const known = new WeakMap<CentredMesh, Uint32Array>();

function isCrease(a: Edge, b: Edge): boolean {
  return Math.abs(a.normal.dot(b.normal)) < smooth;
}

/** Cut solids are full of edges that end in the middle of another. Those within one flat face are not to be drawn. */
function visibleLooseEdges(edges: Edge[], { positions, box }: CentredMesh): Edge[] {
  if (edges.length > mostLooseEdges) return [];
  const point = (index: number) => new Vector3().fromArray(positions, 3 * index);
  const lines = edges.map(({ from, to }) => new Line3(point(from), point(to)));
  const slack = Math.min(3e-5, box.min.distanceTo(box.max) / 4000) ** 2;
  const [middle, nearest] = [new Vector3(), new Vector3()];
  return edges.filter((edge, i) => {
    lines[i].getCenter(middle);
    const meets = (line: Line3) => line.closestPointToPoint(middle, true, nearest).distanceToSquared(middle) < slack;
    return !edges.some((other, k) => k !== i && !isCrease(edge, other) && meets(lines[k]));
  });
}

/** The edges at which a mesh bends sharply or ends, as pairs of vertices. */
export function creasesOf(mesh: CentredMesh): Uint32Array {
  const cached = known.get(mesh);
  if (cached) return cached;
  const { positions, corners } = mesh;
  const loose = new Map<number, Edge>();
  const creases: Edge[] = [];
  const triangle = new Triangle();
  for (let i = 0; i < corners.length; i += 3) {
    [triangle.a, triangle.b, triangle.c].forEach((corner, k) => corner.fromArray(positions, 3 * corners[i + k]));
    const normal = triangle.getNormal(new Vector3());
    if (normal.lengthSq() === 0) continue;
    for (let k = 0; k < 3; k++) {
      const edge = { from: corners[i + k], to: corners[i + ((k + 1) % 3)], normal };
      const key = Math.min(edge.from, edge.to) * (positions.length / 3) + Math.max(edge.from, edge.to);
      const twin = loose.get(key);
      if (!loose.delete(key)) loose.set(key, edge);
      if (twin && isCrease(edge, twin)) creases.push(edge);
    }
  }
  const edges = creases.concat(visibleLooseEdges([...loose.values()], mesh));
  const ends = new Uint32Array(edges.flatMap(({ from, to }) => [from, to]));
  known.set(mesh, ends);
  return ends;
}
