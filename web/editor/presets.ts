import { type TemplateResult } from "lit";
import { borrowing, Landscape } from "../../wasm/handles.ts";
import { allPresets, type StoredPreset } from "../../wasm/presets.ts";
import { encode } from "../../wasm/protocol.ts";
import type { Columns, Problem, Run, Scene } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { select } from "../views/select.ts";

const ownFormula: Scene = {
  version: 1,
  problem: { kind: "formula", formula: "x^2 + 4y^2" },
  start: [-2, 1.5],
  steps: 500,
  runs: [],
  view: { window: [-3, 3, -2.5, 2.5] },
};

/** Presets are told by what is minimised, whatever their dials are set to. Data is told by its first rows and its size. */
function identityOf(problem: Problem): string {
  if (problem.kind === "formula") return JSON.stringify(problem.formula);
  if (problem.kind === "quadratic") return "spectrum" in problem ? "spectrum" : encode([problem.Q, problem.b]);
  const columns = Object.values(problem.data as Columns).map((column) => [column.length, column.slice(0, 200)]);
  return encode([problem.kind === "fit" && problem.model, columns]);
}

/** The menu of ready-made scenes. */
export class PresetMenu {
  readonly #presets = allPresets();
  readonly #preset = new Memo<StoredPreset | undefined>();

  constructor(
    readonly host: Host,
    readonly handSet: Set<number>,
    readonly askForData: () => void,
  ) {}

  /** The one whose function the scene has, if any. */
  get preset(): StoredPreset | undefined {
    const { problem } = this.host.lab.experiment.scene;
    return this.#preset.get([problem], () => this.#presetOf(problem));
  }

  render(): TemplateResult {
    const { preset } = this;
    const hasRows = this.host.lab.landscape.facts.rowCount > 0;
    const options = [
      ...(!preset && hasRows ? [{ value: "edited", label: "Your own model" }] : []),
      { value: "own", label: "Your own formula" },
      { value: "data", label: "Your own data…" },
      ...this.#presets.map(({ key, name, group }) => ({ value: key, label: name, group })),
    ];
    return select("Preset", options, preset?.key ?? (hasRows ? "edited" : "own"), (key) => this.#choose(key));
  }

  #presetOf(problem: Problem): StoredPreset | undefined {
    const { engine } = this.host.lab;
    const whole = (stored: Problem) =>
      stored.kind === "network"
        ? { ...stored, ...borrowing(new Landscape(engine, stored), ({ facts }) => facts.defaults) }
        : stored;
    const identity = identityOf(problem);
    return this.#presets.find(
      ({ scene }) => scene.problem.kind === problem.kind && identityOf(whole(scene.problem) as Problem) === identity,
    );
  }

  #choose(key: string): void {
    const { lab } = this.host;
    if (key === "data") return this.askForData();
    const preset = this.#presets.find((each) => each.key === key)?.scene;
    if (!preset && key !== "own") return;
    const scene = preset ?? {
      ...ownFormula,
      runs: lab.catalogue.methods.slice(0, 3).map(({ key: method }) => ({ method, lr: 0.03 }) as Run),
    };
    this.handSet.clear();
    const { show, speed } = lab.view;
    // A preset's own views come before those that are on.
    const shown = scene.view?.show ? [...new Set([...scene.view.show, ...(show ?? [])])] : show;
    lab.open({ ...scene, view: { ...scene.view, show: shown, speed } });
  }
}
