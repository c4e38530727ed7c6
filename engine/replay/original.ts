import { lazy } from "../base/memo.ts";
import { distance, type Vec3 } from "../base/vec3.ts";
import type { Command, Context, Output } from "../commands/command.ts";
import { familyOf, isAxisymmetric } from "../elements/families.ts";
import { evaluateEdge } from "../geometry/boundary.ts";
import { boundaryOf } from "../geometry/inspect.ts";
import type { Solution } from "../procedures/solution.ts";
import { EXCEPTIONS } from "./exceptions.ts";
import { ModelMagnitudes } from "./magnitudes.ts";
import { IncrementTimes, type SolvedRun } from "./other_paths.ts";
import { type Variation, type VariationName, variationsFor } from "./variations.ts";

/** What led to an output. */
export interface Answer extends SolvedRun {
  readonly command: string;
  readonly field?: unknown;
}

export function answerOf({ name }: Command, params: unknown, { solutions }: Context, times: IncrementTimes): Answer {
  const { field, temperature } = params as Output;
  const isOfTemperature = name === "solve.error" && temperature !== undefined;
  return { command: name, field: isOfTemperature ? "temperature" : field, solutions: new Map(solutions), times };
}

/** Watches a model as it was written. Give `adapt` to its engine, and ask the rest once the recipe has run. */
export class Original {
  readonly answers = new WeakMap<Output, Answer>();
  /** Its model, its bodies and its results. Undefined if no command has run. */
  context?: Context;
  /** The output of each command that wrote a file, in order. */
  readonly exports: Output[] = [];
  /** Every solution that it has had, in order. */
  readonly solved = new Set<Solution>();
  readonly #times = new IncrementTimes();
  #meshesBodies = false;

  readonly adapt = (command: Command): Command => ({
    ...command,
    run: async (context, params): Promise<Output> => {
      const onSolved = (solution: Solution): void => this.#times.close(solution);
      const output = await command.run({ ...context, reportIncrement: this.#times.hear, onSolved }, params) ?? {};
      this.context = context;
      for (const solution of context.solutions.values()) this.solved.add(solution);
      this.#meshesBodies ||= EXCEPTIONS[command.name]?.meshesBody === true;
      if (EXCEPTIONS[command.name]?.writesFile) this.exports.push(output);
      this.answers.set(output, answerOf(command, params, context, this.#times));
      return output;
    },
  });

  /** The diagonal of the box round its nodes and bodies, and the largest coordinate in that. */
  readonly extent: () => { size: number; reach: number } = lazy(() => {
    const low: Vec3 = [Infinity, Infinity, Infinity];
    const high: Vec3 = [-Infinity, -Infinity, -Infinity];
    for (const point of this.#points()) {
      point.forEach((x, i) => {
        low[i] = Math.min(low[i], x);
        high[i] = Math.max(high[i], x);
      });
    }
    if (low[0] > high[0]) return { size: 1, reach: 1 };
    return { size: distance(low, high) || 1, reach: Math.max(...[...low, ...high].map(Math.abs)) || 1 };
  });

  readonly magnitudes: () => ModelMagnitudes = lazy(() => new ModelMagnitudes(this.context!.model, this.extent().size));

  /** Whether the recipe made anything that a variation could change. */
  hasModel(): boolean {
    return this.solved.size > 0 || !this.#points().next().done;
  }

  /** Only a model that meshes a body can be remeshed, and an axisymmetric one cannot be turned. */
  variations(): [VariationName, Variation][] {
    const sections = this.context?.model.sections ?? [];
    const leeway = sections.some(isAxisymmetric)
      ? "ring"
      : sections.some((section) => familyOf(section).isPlane)
      ? "plane"
      : "space";
    const all = Object.entries(variationsFor(this.extent().size, leeway)) as [VariationName, Variation][];
    return all.filter(([name, { remeshes }]) =>
      (!remeshes || this.#meshesBodies) && (name !== "turned" || leeway !== "ring")
    );
  }

  *#points(): Generator<Vec3> {
    if (!this.context) return;
    const { model: { mesh }, bodies } = this.context;
    for (let node = 0; node < mesh.nodeCount; node++) yield mesh.position(node);
    for (const { vertices, edges } of bodies.values().map(boundaryOf)) {
      yield* vertices;
      for (const edge of edges) yield evaluateEdge(edge, vertices).at((edge.range[0] + edge.range[1]) / 2);
    }
  }
}
