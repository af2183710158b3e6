import { Box3, Box3Helper, Plane, Vector3 } from "three";
import { el } from "../dom";
import type { Stage } from "../stage";

const sides = [["Left", "Right"], ["Front", "Back"], ["Bottom", "Top"]];

/** A box outside of which nothing is drawn, with a slider for each of its faces. */
export class SectionBox {
  readonly element = el("div", "overlay section");
  private readonly box = new Box3();
  private readonly limits = new Box3();
  private readonly edges = new Box3Helper(new Box3(), 0x1d5fd1);
  private readonly sliders = sides.map((names) =>
    names.map((name) => el("input", { type: "range", max: "1", step: "0.005", ariaLabel: `${name} of the box` })),
  );

  constructor(
    private readonly stage: Stage,
    private readonly changed: () => void,
  ) {
    this.sliders.forEach((pair, k) => this.element.append(el("span", {}, "xyz"[k]), ...pair));
    this.element.oninput = changed;
    stage.scene.add(this.edges);
  }

  /** Lets the faces move within `limits`, and puts them `inset` of the way in. */
  reset(limits: Box3, inset: number): void {
    this.limits.copy(limits);
    for (const [low, high] of this.sliders) [low.valueAsNumber, high.valueAsNumber] = [inset, 1 - inset];
    this.changed();
  }

  holds(point: Vector3): boolean {
    return this.element.hidden || this.box.containsPoint(point);
  }

  apply(on: boolean): void {
    const { min, max } = this.limits;
    const planes = this.sliders.flatMap((pair, k) => {
      const at = ({ valueAsNumber: share }: HTMLInputElement) =>
        min.getComponent(k) * (1 - share) + max.getComponent(k) * share;
      const [low, high] = pair.map(at).sort((p, q) => p - q);
      this.box.min.setComponent(k, low);
      this.box.max.setComponent(k, high);
      return [new Plane(new Vector3().setComponent(k, 1), -low), new Plane(new Vector3().setComponent(k, -1), high)];
    });
    // The planes cut the box's own edges too, so those stand just inside.
    this.edges.box.copy(this.box).expandByScalar(-min.distanceTo(max) / 5000);
    this.element.hidden = !on;
    this.edges.visible = on;
    if (this.stage.renderer) this.stage.renderer.clippingPlanes = on ? planes : [];
  }
}
