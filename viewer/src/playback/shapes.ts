import {
  BoxGeometry, type BufferGeometry, CylinderGeometry, ExtrudeGeometry, Matrix4, Quaternion, Shape, Vector3,
} from "three";
import { toCreasedNormals } from "three/examples/jsm/utils/BufferGeometryUtils.js";
import { type CentredMesh, toGeometry, type Triple } from "../payload";
import type { Body, PlacedPart } from "./recording";

/** One thing to draw for a body. Pieces with one geometry are drawn together. */
export interface Piece {
  geometry: BufferGeometry;
  inBody: Matrix4;
  colour?: number;
}

/** The name of a geometry that is shaded face by face. */
export const faceted = "faceted";

export const up = new Vector3(0, 0, 1);
const thinnest = 0.004; // so that segments can be seen
const crease = 0.5; // radians; a round shape stays sharp where its faces turn by more

function scaled(size: Triple): Matrix4 {
  const [x, y, z] = size.map((half) => half || thinnest);
  return new Matrix4().makeScale(x, y, z);
}

/** The outline around a vehicle's two discs, raised into a body. */
function hull(radius: number, halfLength: number): BufferGeometry {
  const plan = new Shape()
    .absarc(halfLength, 0, radius, -Math.PI / 2, Math.PI / 2)
    .absarc(-halfLength, 0, radius, Math.PI / 2, -Math.PI / 2);
  return new ExtrudeGeometry(plan, { depth: 0.5 * radius, bevelEnabled: false }).translate(0, 0, 0.2 * radius);
}

const unitShapes = {
  box: () => new BoxGeometry(2, 2, 2),
  cylinder: () => new CylinderGeometry(1, 1, 2, 32).rotateX(Math.PI / 2),
};

export class ShapeLibrary {
  private readonly geometries = new Map<string, BufferGeometry>();

  constructor(private readonly meshes: CentredMesh[]) {}

  /** Half-spaces give none: they have no size, and are drawn as floors. */
  pieces(body: Body): Piece[] {
    return body.parts.flatMap((part) => {
      if (part.type === "car") return this.car(part.radius, part.halfLength);
      const piece = this.piece(part);
      const turn = new Matrix4().makeRotationFromQuaternion(new Quaternion(...part.rotation));
      piece?.inBody.premultiply(turn.setPosition(...part.position));
      return piece ?? [];
    });
  }

  private shared(key: string, make: () => BufferGeometry): BufferGeometry {
    const geometry = this.geometries.get(key) ?? make();
    this.geometries.set(key, geometry);
    return geometry;
  }

  private unit(name: keyof typeof unitShapes, size: Triple): Piece {
    return { geometry: this.shared(name, unitShapes[name]), inBody: scaled(size) };
  }

  private piece(part: PlacedPart): Piece | undefined {
    switch (part.type) {
      case "halfspace":
        return undefined;
      case "mesh": {
        const { positions, corners, centre } = this.meshes[part.mesh];
        const geometry = this.shared(`mesh ${part.mesh}`, () => {
          const plain = toGeometry(positions, corners);
          if (part.smooth) return toCreasedNormals(plain, crease);
          // It is shaded by its faces, but without normals it would cast stripes of shadow on itself.
          plain.computeVertexNormals();
          return Object.assign(plain, { name: faceted });
        });
        return { geometry, inBody: scaled(part.size).multiply(new Matrix4().setPosition(centre)) };
      }
      case "segment": {
        const [from, to] = [new Vector3(...part.from), new Vector3(...part.to)];
        const piece = this.unit("cylinder", [thinnest, thinnest, from.distanceTo(to) / 2]);
        const turn = new Quaternion().setFromUnitVectors(up, from.equals(to) ? up : to.clone().sub(from).normalize());
        piece.inBody.premultiply(new Matrix4().makeRotationFromQuaternion(turn).setPosition(from.lerp(to, 0.5)));
        return piece;
      }
    }
  }

  private car(radius: number, halfLength: number): Piece[] {
    const geometry = this.shared(`car ${radius} ${halfLength}`, () => hull(radius, halfLength));
    const reach = radius + halfLength;
    const cabin = this.unit("box", [0.36 * reach, 0.68 * radius, 0.2 * radius]);
    cabin.inBody.setPosition(-0.14 * reach, 0, 0.9 * radius);
    const roof = this.unit("box", [0.33 * reach, 0.7 * radius, 0.025 * radius]);
    roof.inBody.setPosition(-0.18 * reach, 0, 1.12 * radius);
    const wheels = [-1, 1].flatMap((along) =>
      [-1, 1].map((across) => {
        const wheel = this.unit("cylinder", [0.3 * radius, 0.3 * radius, 0.11 * radius]);
        wheel.inBody.premultiply(new Matrix4().makeRotationX(Math.PI / 2));
        wheel.inBody.setPosition(along * 0.9 * halfLength, across * 0.9 * radius, 0.3 * radius);
        return { ...wheel, colour: 0x1e293b };
      }),
    );
    return [{ geometry, inBody: new Matrix4() }, { ...cabin, colour: 0x334155 }, roof, ...wheels];
  }
}
