import { Box3, Ray, Vector3 } from "three";
import { button, choose, el, fill } from "../dom";
import { decimal } from "../numbers";
import { within } from "./drawing";
import type { Model } from "./model";
import { marked, markOf } from "./overview";
import { creaseLines, cutAt, roofsAbove } from "./plan_lines";
import type { Item } from "./report";
import { nameOf, storeyOf } from "./words";

/** As in an architect's plan, in metres above the floor. */
const cutHeight = 1.2;

function svg(tag: string, attributes: Record<string, unknown> = {}, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** One storey from above, with the grid and a dot for each listed clash. Its units are millimetres from the middle. */
export class Plan {
  readonly element: HTMLElement;
  private readonly layers = { floor: svg("g"), grid: svg("g"), chosen: svg("g"), dots: svg("g"), tags: svg("g") };
  private readonly sheet = svg("svg", { role: "img", "aria-label": "Storey plan" }, ...Object.values(this.layers));
  private readonly menu = choose("Plan of", [], () => this.draw());
  private readonly middle: Vector3;
  private readonly centre = new Vector3();
  private zoom = 1;
  private listed: Item[] = [];
  private chosen: Item[] = [];
  private height: number | undefined;

  constructor(
    private readonly model: Model,
    private readonly pick: (item: Item) => void,
  ) {
    this.middle = model.bulk.getCenter(new Vector3());
    const zoomers = [button("+", "Zoom in", () => this.zoomBy(2)), button("−", "Zoom out", () => this.zoomBy(0.5))];
    this.element = el("div", "plan", this.sheet, el("div", "overlay storeys", this.menu, ...zoomers));
    this.layers.grid.append(this.path("grid", model.grid.map(({ points }) => points)));
    this.sheet.onwheel = (event) => {
      event.preventDefault();
      const { left, top, width, height } = this.element.getBoundingClientRect();
      const pointer = new Vector3(event.clientX - left - width / 2, top + height / 2 - event.clientY, 0);
      this.zoomBy(Math.exp(-Math.sign(event.deltaY) / 5), pointer);
    };
    let last: PointerEvent | undefined;
    this.sheet.onpointerdown = (event) => (last = event);
    this.sheet.onpointermove = (event) => {
      if (event.buttons === 0 || event.pointerId !== last?.pointerId) return;
      const drag = new Vector3(last.clientX - event.clientX, event.clientY - last.clientY, 0);
      this.centre.addScaledVector(drag, this.pixel);
      last = event;
      this.frame();
    };
    new ResizeObserver(() => this.frame()).observe(this.element);
    this.fit();
  }

  /** It turns to the storey of what is newly chosen, and else stays where it is while that has anything. */
  show(listed: Item[], chosen: Item[]): void {
    const counts = new Map<string, number>();
    for (const { clash } of listed) counts.set(storeyOf(clash), (counts.get(storeyOf(clash)) ?? 0) + 1);
    const busiest = [...counts].sort((p, q) => q[1] - p[1]).at(0)?.[0] ?? "";
    const stays = counts.has(this.menu.value) ? this.menu.value : busiest;
    const storey = chosen !== this.chosen && chosen.length > 0 ? storeyOf(chosen[0].clash) : stays;
    const { storeys } = this.model;
    const names = [...counts.keys()].sort((p, q) => (storeys.get(q) ?? 0) - (storeys.get(p) ?? 0));
    const label = (name: string) => `${name || "No storey"} (${decimal(counts.get(name) ?? 0)})`;
    fill(this.menu, ...names.map((value) => el("option", { value }, label(value))));
    [this.menu.value, this.listed, this.chosen] = [storey, listed, chosen];
    this.draw();
  }

  fit(): void {
    this.centre.copy(this.middle);
    this.zoom = 1;
    this.frame();
  }

  /** In metres. */
  private get pixel(): number {
    const { x, y } = this.model.bulk.getSize(new Vector3());
    const { clientWidth, clientHeight } = this.element;
    return (1.3 * Math.max(x / Math.max(clientWidth, 1), y / Math.max(clientHeight, 1), 1e-5)) / this.zoom;
  }

  private zoomBy(factor: number, about = new Vector3()): void {
    this.centre.addScaledVector(about, this.pixel * (1 - 1 / factor));
    this.zoom *= factor;
    this.frame();
  }

  private onSheet({ x, y }: Vector3): number[] {
    return [x - this.middle.x, this.middle.y - y].map((metres) => Math.round(metres * 1e4) / 10);
  }

  private path(kind: string, lines: Vector3[][]): SVGElement {
    const data = lines.map((line) => `M${line.map((point) => this.onSheet(point).join(" ")).join("L")}`);
    return svg("path", { class: kind, d: data.join("") });
  }

  private draw(): void {
    const { model, layers } = this;
    const isHere = ({ clash }: Item) => storeyOf(clash) === this.menu.value;
    const [here, chosen] = [this.listed.filter(isHere), this.chosen.filter(isHere)];
    const floor = model.storeys.get(this.menu.value);
    const height = floor === undefined ? (here.at(0)?.clash.point[2] ?? 0) : floor + cutHeight;
    if (height !== this.height) {
      const mass = this.path("mass", roofsAbove(model.outline, height));
      fill(layers.floor, mass, this.path("cut", cutAt(model.elements, height)));
    }
    this.height = height;
    const shapes = chosen.slice(0, 100).map(({ index }) => model.shapesOf(index));
    const drawn = (side: "a" | "b") => within([...new Set(shapes.flatMap((one) => one[side] ?? []))], 20_000);
    fill(layers.chosen, ...(["a", "b"] as const).map((side) => this.path(side, drawn(side).flatMap(creaseLines))));
    const dot = (item: Item, kind: string) => {
      const point = new Vector3(...item.clash.point);
      const made = this.path(`${kind} ${markOf(item)}`, [[point, point]]);
      made.append(svg("title", {}, `${nameOf(item.clash.a)} and ${nameOf(item.clash.b)}`));
      made.onclick = () => this.pick(item);
      return made;
    };
    // The first are drawn last, and so on top.
    const dots = [...marked(here)].reverse().map((item) => dot(item, "dot"));
    layers.dots.classList.toggle("crowded", dots.length > 200);
    fill(layers.dots, ...dots, ...marked(chosen).flatMap((item) => [dot(item, "ring"), dot(item, "chosen")]));
    this.frame();
  }

  /** A grid line's tag stands where it comes into sight. */
  private frame(): void {
    const { pixel, centre, element } = this;
    const size = new Vector3(element.clientWidth * pixel, element.clientHeight * pixel, 1);
    const corner = this.onSheet(new Vector3(centre.x - size.x / 2, centre.y + size.y / 2));
    this.sheet.setAttribute("viewBox", [...corner, 1000 * size.x, 1000 * size.y].join(" "));
    const sight = new Box3().setFromCenterAndSize(centre, size).expandByVector(new Vector3(-16 * pixel, -16 * pixel));
    const tags = this.model.grid.flatMap(({ tag, points }) => {
      const ends = [points[0], points[points.length - 1]].map((end) => end.clone().setZ(centre.z));
      const [from, to] = ends.sort((p, q) => p.x + p.y - q.x - q.y);
      const ray = new Ray(from, to.clone().sub(from).normalize());
      const place = sight.containsPoint(from) ? from : ray.intersectBox(sight, new Vector3());
      if (!place || place.distanceTo(from) > from.distanceTo(to)) return [];
      const transform = `translate(${this.onSheet(place).join(" ")}) scale(${1000 * pixel})`;
      return svg("g", { transform }, svg("circle", { r: 11 }), svg("text", {}, tag));
    });
    fill(this.layers.tags, ...tags);
  }
}
