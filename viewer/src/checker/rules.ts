// What the user has chosen to check. The engine gets it as a rule file, the same one that can be saved.
import { Engine } from "./engine";
import type { RuleFacts } from "./protocol";

const formModes = ["disciplines", "all", "matrix"] as const;
export type Mode = (typeof formModes)[number] | "file";

export const units = new Map([["m", 1], ["cm", 0.01], ["mm", 0.001], ["in", 0.0254], ["ft", 0.3048]]);

export interface ModelSettings {
  units?: string;
  discipline?: string;
}

const quoted = (text: string) => JSON.stringify(text).replaceAll("\x7f", "\\u007f");
const inMillimetres = (metres: number) => String(Number((1000 * metres).toPrecision(12)));
const pairKey = (a: string, b: string) => [a, b].sort().join("/");
const pairName = (a: string, b: string) => (a === b ? a : `${a} / ${b}`);

function pairsOf(models: string[]): [string, string][] {
  return models.flatMap((a, i) => models.slice(i).map((b): [string, string] => [a, b]));
}

export class Rules {
  /** Until the user chooses, it follows the models. */
  mode: Mode | undefined;
  /** In millimetres, as typed. */
  tolerance = "2";
  clearance = "";
  /** A rule file that says more than the form can. */
  file: { name: string; content: Blob; facts: RuleFacts } | undefined;
  /** The models of the file that filled the form. */
  named: string[] = [];
  private settings = new Map<string, ModelSettings>();
  private ticks = new Map<string, boolean>();

  /** The first model sets the coordinates, so a rule file's order holds. */
  inOrder<Model extends { name: string }>(models: Model[]): Model[] {
    const place = ({ name }: Model) => (this.named.includes(name) ? this.named.indexOf(name) : this.named.length);
    return [...models].sort((p, q) => place(p) - place(q));
  }

  settingsOf(model: string): ModelSettings {
    const settings = this.settings.get(model) ?? {};
    this.settings.set(model, settings);
    return settings;
  }

  /** A model that joins the matrix is checked against all the others. */
  isTicked(a: string, b: string): boolean {
    return this.ticks.get(pairKey(a, b)) ?? a !== b;
  }

  tick(a: string, b: string, on: boolean): void {
    this.ticks.set(pairKey(a, b), on);
  }

  tickedPairs(models: string[]): [string, string][] {
    return pairsOf(models).filter(([a, b]) => this.isTicked(a, b));
  }

  toml(mode: Mode, models: string[]): string {
    const entry = (model: string) => {
      const own = (Object.entries(this.settingsOf(model)) as [string, string?][]).filter(([, value]) => value);
      const keys = own.map(([key, value = ""]) => `, ${key} = ${quoted(value)}`).join("");
      return `  ${keys ? `{ path = ${quoted(model)}${keys} }` : quoted(model)},\n`;
    };
    const rule = ([a, b]: [string, string]) =>
      `\n[[rule]]\nname = ${quoted(pairName(a, b))}\na = { models = ${quoted(a)} }\n` +
      (a === b ? "" : `b = { models = ${quoted(b)} }\n`);
    return [
      `format = "impinge-rules"\nversion = 1\ntolerance = "${Number(this.tolerance)}mm"\n`,
      Number(this.clearance) > 0 ? `clearance = "${Number(this.clearance)}mm"\n` : "",
      mode === "disciplines" ? "disciplines = true\n" : "",
      models.length > 0 ? `models = [\n${models.map(entry).join("")}]\n` : "",
      ...(mode === "matrix" ? this.tickedPairs(models).map(rule) : []),
    ].join("");
  }

  /** Fills in the form if that can say all that the file does, which the engine judges. Otherwise keeps the file. */
  async load(name: string, content: Blob): Promise<void> {
    const engine = new Engine();
    const read = (like?: string) => engine.ask("rules", { file: name, like }, new Map([[name, content]]));
    try {
      const facts = await read();
      const form = Rules.closestTo(facts);
      const models = facts.models.map((model) => model.name);
      for (const mode of formModes) {
        if (!(await read(form.toml(mode, models))).same) continue;
        const settings = new Map([...this.settings, ...form.settings]);
        Object.assign(this, form, { mode, settings, named: models, file: undefined });
        return;
      }
      this.file = { name, content, facts };
      this.mode = "file";
      this.named = [];
    } finally {
      engine.stop();
    }
  }

  private static closestTo({ rules, models }: RuleFacts): Rules {
    const form = new Rules();
    form.tolerance = inMillimetres(rules[0].tolerance);
    form.clearance = rules[0].clearance > 0 ? inMillimetres(rules[0].clearance) : "";
    for (const { name, unit, discipline } of models) {
      form.settings.set(name, { units: [...units].find(([, metres]) => metres === unit)?.[0], discipline });
    }
    const names = new Set(rules.map((rule) => rule.name));
    const pairs = pairsOf(models.map((model) => model.name));
    if (pairs.some(([a, b]) => names.has(pairName(a, b)))) {
      for (const [a, b] of pairs) form.tick(a, b, names.has(pairName(a, b)));
    }
    return form;
  }
}
