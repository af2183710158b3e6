import { type Vector2, Vector3 } from "three";
import { button, el, fill, toggle } from "../dom";
import { Stage } from "../stage";
import { Closeup } from "./closeup";
import type { Model } from "./model";
import { marked, Overview, sourceColours } from "./overview";
import type { Item } from "./report";
import { nameOf } from "./words";

function key(kind: string, text: string): HTMLElement {
  return el("span", { title: text }, el("i", `swatch ${kind}`), text);
}

/** The 3D half of the report: the whole model, or the chosen clashes from close by. */
export class ReportView {
  readonly stage = new Stage();
  readonly moved = toggle("Apply move", "Show the first element moved clear (M)", false, () => this.refresh());
  readonly around = toggle("Surroundings", "Show what is near (S)", true, () => this.refresh());
  readonly whole = toggle("Whole model", "Show the whole model too (W)", false, () => this.refresh());

  private readonly overview: Overview;
  private readonly legend = el("div", "overlay legend");
  private readonly label = el("div", "measure");
  private readonly hint = el("em");
  private closeup: Closeup | undefined;
  private listed: Item[] = [];

  constructor(
    private readonly model: Model,
    private readonly files: string[],
    pick: (item: Item) => void,
  ) {
    const { stage } = this;
    this.overview = new Overview(model);
    const fit = button("Fit", "Frame it again (F)", () => this.fit());
    const tools = el("div", "overlay tools", this.moved, this.around, this.whole, fit);
    stage.element.append(this.label, tools, this.legend);
    stage.scene.add(this.overview.drawing);
    stage.reach = 2 * this.overview.ball.radius;
    stage.onDraw = () => this.placeLabel();
    stage.onPick = (place) => {
      const item = this.overview.drawing.visible ? this.itemAt(place) : undefined;
      if (item) pick(item);
    };
  }

  list(items: Item[]): void {
    this.listed = marked(items);
    this.overview.mark(this.listed);
    const dot = this.listed.length < items.length ? "Click a dot to see its group" : "Click a dot to see its clash";
    this.hint.textContent = `${dot}. Drag to turn, right-drag to pan, scroll to zoom.`;
    if (!this.closeup || this.overview.drawing.visible) this.stage.redraw();
  }

  /** Frames these clashes, or with none the whole model. */
  show(items: Item[]): void {
    for (const part of this.closeup?.parts ?? []) part.discard();
    this.closeup = items.length > 0 ? new Closeup(this.model, items, this.overview.ball.center) : undefined;
    if (this.closeup) this.stage.scene.add(...this.closeup.parts);
    if (this.moved.ariaPressed === "true") this.moved.click();
    fill(this.legend, ...this.keysFor(items), this.closeup?.remark && el("em", {}, this.closeup.remark));
    this.refresh();
    this.fit();
  }

  fit(): void {
    const { center, radius } = (this.closeup ?? this.overview).ball;
    if (this.closeup) this.stage.frame(center, radius, this.closeup.direction);
    else this.stage.frame(center, radius, new Vector3(0.8, -1.2, 0.75));
  }

  private refresh(): void {
    const { closeup } = this;
    this.around.hidden = this.whole.hidden = !closeup;
    this.moved.hidden = !closeup?.canMove;
    this.overview.drawing.visible = !closeup || this.whole.ariaPressed === "true";
    if (closeup) closeup.surroundings.visible = this.around.ariaPressed === "true";
    closeup?.showMoved(this.moved.ariaPressed === "true");
    this.stage.redraw();
  }

  private keysFor(items: Item[]): HTMLElement[] {
    if (items.length > 1) return [key("a", "Most involved"), key("b", "Others"), key("overlap", "Overlaps")];
    if (items.length === 1) {
      const [{ clash, present }] = items;
      const overlap = present && clash.status === "hard" ? [key("overlap", "Overlap")] : [];
      return [key("a", nameOf(clash.a)), key("b", nameOf(clash.b)), ...overlap];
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
    const label = this.closeup?.label;
    const pixels = label && this.stage.toPixels(label.place);
    this.label.hidden = !pixels;
    if (!pixels) return;
    fill(this.label, this.closeup?.canMove && el("i", "swatch a"), label.text);
    // It stands beyond the arrow's tip, on whichever side leaves the arrow in sight.
    const tail = this.stage.toPixels(label.from) ?? pixels;
    const x = pixels.x < tail.x ? pixels.x - 10 - this.label.offsetWidth : pixels.x + 10;
    const y = pixels.y > tail.y ? pixels.y + 4 : pixels.y - 26;
    this.label.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  }

  private itemAt(place: Vector2): Item | undefined {
    const clicked = this.stage.placeToPixels(place);
    let [nearest, least]: [Item | undefined, number] = [undefined, 12];
    for (const item of this.listed) {
      const distance = this.stage.toPixels(new Vector3(...item.clash.point))?.distanceTo(clicked) ?? Infinity;
      if (distance < least) [nearest, least] = [item, distance];
    }
    return nearest;
  }
}
