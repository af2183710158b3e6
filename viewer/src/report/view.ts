import { Box3, type Vector2, Vector3 } from "three";
import { button, el, fill, prefersStillness, toggle } from "../dom";
import { Stage } from "../stage";
import { Closeup } from "./closeup";
import type { Model } from "./model";
import { marked, Overview, sourceColours } from "./overview";
import { Plan } from "./plan";
import type { Item } from "./report";
import { SectionBox } from "./section";
import { nameOf, placeOf } from "./words";

const moveTime = 900;
const aslant = new Vector3(0.8, -1.2, 0.75);
const isOn = (made: HTMLElement) => made.ariaPressed === "true";

function key(kind: string, text: string): HTMLElement {
  return el("span", { title: text }, el("i", `swatch ${kind}`), text);
}

/** The picture half of the report: the whole model, the chosen clashes from close by, or a storey's plan. */
export class ReportView {
  readonly stage = new Stage();
  readonly moved = toggle("Play move", "Play the move, or take it back (M)", false, () => this.startMove());
  readonly around = toggle("Surroundings", "Show what is near (S)", true, () => this.refresh());
  readonly whole = toggle("Whole model", "Show it within the building (W)", false, () => this.reframe());
  readonly boxed = toggle("Section box", "Cut away what is outside a box (B)", false, () => this.refresh());
  readonly planned = toggle("Plan", "Show the storey from above (P)", false, () => this.refresh());

  private readonly overview: Overview;
  private readonly plan: Plan;
  private readonly section = new SectionBox(this.stage, () => this.refresh());
  private readonly legend = el("div", "overlay legend");
  private readonly label = el("div", "measure");
  private readonly hint = el("em", "hint");
  private closeup: Closeup | undefined;
  private listed: Item[] = [];
  private chosen: Item[] = [];
  private dotted: Item[] = [];
  private moveStart = -Infinity;

  constructor(
    private readonly model: Model,
    private readonly files: string[],
    pick: (item: Item) => void,
  ) {
    const { stage } = this;
    this.overview = new Overview(model);
    this.plan = new Plan(model, pick);
    const fit = button("Fit", "Frame it again (F)", () => this.fit());
    const tools = el("div", "overlay tools", this.moved, this.around, this.whole, this.boxed, this.planned, fit);
    stage.element.append(this.label, this.legend, this.section.element, this.plan.element, tools);
    stage.scene.add(this.overview.drawing);
    stage.reach = 2 * this.overview.ball.radius;
    stage.onDraw = () => {
      this.advanceMove();
      this.placeLabel();
    };
    stage.onPick = (place) => {
      const item = this.overview.drawing.visible ? this.itemAt(place) : undefined;
      if (item) pick(item);
    };
  }

  list(items: Item[]): void {
    this.listed = items;
    const dot = marked(items).length < items.length ? "Click a dot to see its group" : "Click a dot to see its clash";
    this.hint.textContent = `${dot}. Drag to turn, right-drag to pan, scroll to zoom.`;
    if (this.overview.drawing.visible || isOn(this.planned)) this.refresh();
  }

  /** Frames these clashes, or with none the whole model. */
  show(items: Item[]): void {
    for (const part of this.closeup?.parts ?? []) part.discard();
    this.chosen = items;
    this.closeup = items.length > 0 ? new Closeup(this.model, items, this.overview.ball.center) : undefined;
    if (this.closeup) this.stage.scene.add(...this.closeup.parts);
    if (isOn(this.moved)) this.moved.click();
    this.moveStart = -Infinity;
    fill(this.legend, ...this.keysFor(items), this.closeup?.remark && el("em", {}, this.closeup.remark));
    this.reframe();
  }

  /** Plays the move from its start, in the 3D view. */
  play(): void {
    if (isOn(this.planned)) this.planned.click();
    if (!isOn(this.moved)) this.moved.click();
    this.startMove();
  }

  fit(): void {
    const { center, radius } = (this.near ?? this.overview).ball;
    if (isOn(this.planned)) this.plan.fit();
    else this.stage.frame(center, radius, this.near?.direction ?? aslant);
  }

  /** The close-up, unless the whole model is asked for. */
  private get near(): Closeup | undefined {
    return isOn(this.whole) ? undefined : this.closeup;
  }

  private reframe(): void {
    const { center, radius } = (this.near ?? this.overview).ball;
    const limits = new Box3().setFromCenterAndSize(center, new Vector3().setScalar(5 * radius));
    this.section.reset(this.near ? limits : this.model.bulk.clone().expandByScalar(radius / 50), this.near ? 0.37 : 0);
    this.stage.frame(center, radius, this.near?.direction ?? aslant);
  }

  private startMove(): void {
    this.moveStart = prefersStillness() ? -Infinity : performance.now();
    this.stage.redraw();
  }

  private advanceMove(): void {
    const time = Math.min(1, (performance.now() - this.moveStart) / moveTime);
    const share = time * time * (3 - 2 * time);
    this.closeup?.showMoved(isOn(this.moved) ? share : 1 - share);
    if (time < 1) this.stage.redraw();
  }

  private refresh(): void {
    const { closeup, overview, section } = this;
    const flat = isOn(this.planned);
    this.around.hidden = this.whole.hidden = flat || !closeup;
    this.moved.hidden = flat || !closeup?.canMove;
    this.boxed.hidden = flat;
    this.plan.element.hidden = !flat;
    if (flat) this.plan.show(this.listed, this.chosen);
    section.apply(isOn(this.boxed) && !flat);
    overview.drawing.visible = !this.near;
    if (closeup) closeup.surroundings.visible = isOn(this.around);
    if (!this.near) {
      const all = closeup ? this.chosen : this.listed;
      this.dotted = marked(all.filter(({ clash }) => section.holds(new Vector3(...clash.point))));
      overview.mark(this.dotted);
    }
    this.stage.redraw();
  }

  private keysFor(items: Item[]): HTMLElement[] {
    const first = this.closeup?.fix ? "The run" : "Most involved";
    if (items.length > 1) return [key("a", first), key("b", "Others"), key("overlap", "Overlaps")];
    if (items.length === 1) {
      const [{ clash, present }] = items;
      const zone = clash.relation === "zone" ? [key("zone", "Zone")] : [];
      const overlap = present && (clash.status === "hard" || zone.length > 0) ? [key("overlap", "Overlap")] : [];
      return [key("a", nameOf(clash.a)), key("b", nameOf(clash.b)), ...zone, ...overlap];
    }
    const files = this.files.length > sourceColours.length ? [] : this.files;
    const keys = files.map((file, k) => {
      const made = key("", file);
      made.style.setProperty("--tone", `#${sourceColours[k].toString(16).padStart(6, "0")}`);
      return made;
    });
    return [...keys, ...(this.model.isWhole ? [] : [key("outline", "Outline of the rest")]), this.hint];
  }

  private placeLabel(): void {
    const clash = this.chosen.at(0)?.clash;
    const point = new Vector3(...(clash?.point ?? [0, 0, 0]));
    const label = this.near ? this.near.label : clash && { text: placeOf(clash) || "Here", from: point, place: point };
    const pixels = label && this.stage.toPixels(label.place);
    this.label.hidden = !pixels;
    if (!pixels) return;
    fill(this.label, this.near?.canMove && el("i", `swatch ${this.near.mover}`), label.text);
    // It stands beyond the arrow's tip, on whichever side leaves the arrow in sight.
    const tail = this.stage.toPixels(label.from) ?? pixels;
    const x = pixels.x < tail.x ? pixels.x - 10 - this.label.offsetWidth : pixels.x + 10;
    const y = pixels.y > tail.y ? pixels.y + 4 : pixels.y - 26;
    this.label.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  }

  private itemAt(place: Vector2): Item | undefined {
    const clicked = this.stage.placeToPixels(place);
    let [nearest, least]: [Item | undefined, number] = [undefined, 12];
    for (const item of this.dotted) {
      const distance = this.stage.toPixels(new Vector3(...item.clash.point))?.distanceTo(clicked) ?? Infinity;
      if (distance < least) [nearest, least] = [item, distance];
    }
    return nearest;
  }
}
