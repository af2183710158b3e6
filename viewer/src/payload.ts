// Reads what src/page/payload.cpp writes.
import { Box3, BufferAttribute, BufferGeometry, Matrix4, Quaternion, Vector3 } from "three";

export type Triple = [number, number, number];

/** Triangles around their own centre: single precision is enough for that, wherever they stand. */
export interface CentredMesh {
  centre: Vector3;
  box: Box3;
  positions: Float32Array;
  corners: Uint32Array;
}

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class ByteReader {
  private readonly view: DataView;

  constructor(
    buffer: ArrayBuffer,
    private place = 0,
  ) {
    this.view = new DataView(buffer);
  }

  count(): number {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.view.getUint8(this.place++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  }

  integer(): number {
    const folded = this.count();
    return folded % 2 === 0 ? folded / 2 : -(folded + 1) / 2;
  }

  double(): number {
    this.place += 8;
    return this.view.getFloat64(this.place - 8, true);
  }

  text(): string {
    const size = this.count();
    this.place += size;
    return decoder.decode(new Uint8Array(this.view.buffer, this.place - size, size));
  }

  point(): Vector3 {
    return new Vector3(this.double(), this.double(), this.double());
  }

  pose(): Matrix4 {
    const position = this.point();
    const rotation = new Quaternion(this.double(), this.double(), this.double(), this.double());
    return new Matrix4().makeRotationFromQuaternion(rotation).setPosition(position);
  }

  mesh(): CentredMesh {
    const corners = new Uint32Array(3 * this.count());
    if (corners.length === 0) return { centre: new Vector3(), box: new Box3(), positions: new Float32Array(), corners };
    const centre = this.point();
    const step = this.double();
    const coordinates: number[] = [];
    let [x, y, z] = [0, 0, 0];
    for (let i = 0; i < corners.length; i++) {
      const back = this.count();
      corners[i] = coordinates.length / 3 - back;
      if (back > 0) continue;
      coordinates.push((x += this.integer()) * step, (y += this.integer()) * step, (z += this.integer()) * step);
    }
    return { centre, box: new Box3().setFromArray(coordinates), positions: new Float32Array(coordinates), corners };
  }

  /** A reader for a part that is preceded by its size, to be read when it is needed. This one goes on after it. */
  defer(): () => ByteReader {
    const size = this.count();
    const start = this.place;
    this.place += size;
    return () => new ByteReader(this.view.buffer as ArrayBuffer, start);
  }
}

export function toGeometry(positions: Float32Array, indices?: Uint32Array): BufferGeometry {
  const geometry = new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
  return indices ? geometry.setIndex(new BufferAttribute(indices, 1)) : geometry;
}
