// Heat flows from hot to cold. So unless a source heats the body, no temperature rises above the greatest of those given: the
// fixed, the ambient and the initial ones. Unless one cools it, none falls below the least. A mesh that is too coarse for a
// steep gradient breaks that rule.
import { formatNumber, formatPoint, quote } from "../../base/text.ts";
import { actingIn, type HeatStep, type Load } from "../../model/conditions.ts";
import { isExchange } from "../../model/load_kinds.ts";
import { STATIC_TIME } from "../../model/step_kinds.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Exchange } from "../../system/loads/exchange.ts";
import { TemperatureRange } from "./range.ts";
import { fixedUnknowns } from "./tied.ts";

/** The share of the range of the temperatures by which they may pass a bound without a warning. */
const TOLERATED_OVERSHOOT = 0.01;

/** The signs that a source may have. That of a formula is not known. */
function signsOf(load: Load): number[] {
  const size = "each" in load ? load.each : load.fields[0].constant;
  return size === undefined ? [1, -1] : (load.amplitude ?? [[0, 1]]).map(([, factor]) => Math.sign(size * factor));
}

interface Overshoot {
  readonly excess: number;
  readonly unknown: number;
  readonly value: number;
  readonly time: number;
  readonly bound: number;
}

export class Bounds {
  /** The initial temperatures are for the caller to add. */
  readonly given = new TemperatureRange();
  readonly #found = new TemperatureRange();
  readonly #signs: Set<number>;
  readonly #overshoots: Overshoot[] = [];

  constructor(
    private readonly reduction: Reduction,
    private readonly step: HeatStep,
    private readonly exchanges: readonly Exchange[],
  ) {
    const sources = actingIn(reduction.dofs.model.loads, step).filter((load) => !isExchange(load));
    this.#signs = new Set(sources.flatMap(signsOf));
  }

  /** Whether a source may take heat out of the body. */
  get mayBeCooled(): boolean {
    return this.#signs.has(-1);
  }

  /** Adds the fixed and the ambient temperatures of a time to those given. */
  takeGiven(temperatures: Float64Array, time: number): void {
    for (const unknown of fixedUnknowns(this.reduction)) this.given.include(temperatures[unknown]);
    for (const exchange of this.exchanges) this.given.include(...exchange.moveTo(time).ambientRange());
  }

  see(temperatures: Float64Array, time = STATIC_TIME): this {
    const { dofs } = this.reduction;
    this.takeGiven(temperatures, time);
    const now = new TemperatureRange().widen(temperatures, dofs);
    this.#found.include(now.least, now.most);
    for (const [sign, value, bound] of [[1, now.most, this.given.most], [-1, now.least, this.given.least]]) {
      const excess = sign * (value - bound);
      if (excess <= 0 || this.#signs.has(sign)) continue;
      const unknown = temperatures.findIndex((other, i) => other === value && dofs.takesPart(i));
      this.#overshoots.push({ excess, unknown, value, time, bound });
    }
    return this;
  }

  warnings(): string[] {
    const { step, reduction: { dofs } } = this;
    const { scale } = this.#found.include(this.given.least, this.given.most);
    const noticeable = this.#overshoots.filter(({ excess }) => excess > TOLERATED_OVERSHOOT * scale);
    if (noticeable.length === 0) return [];
    const { value, unknown, time, bound } = noticeable.reduce((a, b) => b.excess > a.excess ? b : a);
    const found = `In step ${quote(step.name)} the temperature is ${formatNumber(value, 4)} at ` +
      formatPoint(dofs.model.mesh.position(dofs.nodeOf(unknown)));
    const fault = `but no true one lies ${value > bound ? "above" : "below"} the given ${formatNumber(bound, 4)}`;
    if (step.duration === undefined) {
      return [`${found}, ${fault}. The mesh is too coarse for the gradient there: refine it.`];
    }
    const remedy = step.isIncrementFixed ? `refine the mesh there, or leave "increment" out` : "refine the mesh there";
    return [
      `${found} at time ${formatNumber(time, 3)}, ${fault}. The change is too sudden to be followed until time ` +
      `${formatNumber(noticeable.at(-1)!.time, 3)}, and the step's extremes include that. If those times matter, ` +
      `${remedy}. A less sudden change also helps.`,
    ];
  }
}
