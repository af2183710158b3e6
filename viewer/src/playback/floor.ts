import { GridHelper, Group, Mesh, MeshLambertMaterial, PlaneGeometry, Vector3 } from "three";
import { up } from "./shapes";

/** The face of a half-space, ruled so that motion over it shows. It cannot be seen from inside the solid. */
export class Floor extends Group {
  private readonly cell: number;

  constructor(size: number) {
    super();
    const decade = 10 ** Math.floor(Math.log10(size / 3));
    this.cell = decade * ([5, 2].find((step) => step * decade <= size / 3) ?? 1);
    const cells = 2 * Math.ceil((6 * size) / this.cell);
    const side = cells * this.cell;
    const material = new MeshLambertMaterial({ color: 0xe8edf3, polygonOffset: true, polygonOffsetFactor: 1 });
    const sheet = new Mesh(new PlaneGeometry(side, side, 8, 8), material);
    sheet.receiveShadow = true;
    this.add(sheet, new GridHelper(side, cells, 0xc3ccd8, 0xc3ccd8).rotateX(Math.PI / 2));
  }

  /** Lays it through `point`, and slides it by whole cells to lie under `target`. */
  lay(point: Vector3, normal: Vector3, target: Vector3, eye: Vector3): void {
    this.quaternion.setFromUnitVectors(up, normal);
    const slide = target.clone().sub(point).applyQuaternion(this.quaternion.clone().invert()).setZ(0);
    this.position.copy(slide.divideScalar(this.cell).round().multiplyScalar(this.cell));
    this.position.applyQuaternion(this.quaternion).add(point);
    this.visible = eye.clone().sub(point).dot(normal) > 0;
  }
}
