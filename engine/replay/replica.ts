import { norm, scale, vec3At } from "../base/vec3.ts";
import type { Command, Context, Output } from "../commands/command.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Solution } from "../procedures/solution.ts";
import type { Behaviour } from "../script/behaviour.ts";
import { type Call, EXCEPTIONS, Obstacle } from "./exceptions.ts";
import { matchModes } from "./modes.ts";
import { type Answer, answerOf, type Original } from "./original.ts";
import { IncrementTimes } from "./other_paths.ts";
import { Restater } from "./parameters.ts";
import { inOriginalOrder } from "./row_order.ts";
import { Shuffle } from "./shuffle.ts";
import type { Variation } from "./variations.ts";

const ID_KINDS: Behaviour["kind"][] = ["nodeIds", "elementIds", "faces"];

export interface ReplicaAnswer extends Answer {
  /** True where the command ran as written, so that its output is not transformed. */
  readonly isAsWritten: boolean;
  /** True once a body has been meshed afresh. */
  readonly isRemeshed: boolean;
}

/** Builds a variation of a model from the original's commands. Give `adapt` to a new engine, and run the recipe again. */
export class Replica {
  readonly answers = new WeakMap<Output, ReplicaAnswer>();
  readonly shuffle = new Shuffle();
  /** The largest coordinate in either model, in the original's units. */
  readonly reach: number;
  readonly #restater: Restater;
  /** The first of the nodes that lie where the original's do, while there are any. */
  #unplaced?: number;
  #isShuffled = false;
  #isRemeshed = false;
  #exportCount = 0;
  /** The original's solutions that have been matched, since a step may be solved more than once. */
  readonly #matched = new Set<Solution>();
  readonly #times = new IncrementTimes();

  /** Its commands, too, may throw an `Obstacle`. */
  constructor(readonly original: Original, readonly variation: Variation) {
    const { offset, length } = variation.transformation;
    if (!original.hasModel()) throw new Obstacle("it has no mesh and no body");
    if (variation.renumbers && !original.context?.model.mesh.elementCount) throw new Obstacle("it has no mesh");
    this.reach = 2 * original.extent().reach + norm(offset) / length;
    this.#restater = new Restater(variation.transformation, this.shuffle, this.reach);
  }

  readonly adapt = (command: Command): Command => ({
    ...command,
    params: { ...command.params, read: (raw) => raw },
    run: (context, raw) => this.#run(command, context, raw),
  });

  /** An imperfection takes its mode within the same solve.run, so modes are matched as soon as they are found. */
  readonly #hooks: Partial<Context> = {
    reportIncrement: this.#times.hear,
    onSolved: (own): void => {
      this.#times.close(own);
      this.#matchModes(own);
    },
  };

  async #run(command: Command, context: Context, raw: unknown): Promise<Output> {
    const { transformation, remeshes = false } = this.variation;
    const exception = EXCEPTIONS[command.name];
    // An imported deck runs its own commands before its import has ended.
    this.#settle(context.model);
    const call: Call = {
      context,
      transformation,
      asWritten: () => command.params.read(raw, context.scope) as Output,
      restated: () => this.#restated(command, context, raw),
      run: async (params, within = context) => await command.run({ ...within, ...this.#hooks }, params) ?? {},
    };
    const isRemeshing = remeshes && exception?.meshesBody === true;
    const isAsWritten = exception?.writesFile === true || exception?.placesNodes === true && !isRemeshing;
    this.#isRemeshed ||= isRemeshing;
    const output = isAsWritten ? await this.#runAsWritten(command, call) : await this.#runRestated(command, call);
    this.#settle(context.model);

    const ordered = this.#isShuffled ? inOriginalOrder(command.name, raw, output, this) : output;
    this.answers.set(ordered, {
      ...answerOf(command, raw, context, this.#times),
      isAsWritten,
      isRemeshed: this.#isRemeshed,
    });
    return ordered;
  }

  #runRestated({ name }: Command, call: Call): Promise<Output> {
    return EXCEPTIONS[name]?.run?.(call) ?? call.run(call.restated());
  }

  async #runAsWritten({ name }: Command, { context, asWritten, run }: Call): Promise<Output> {
    if (EXCEPTIONS[name].writesFile) return { ...this.original.exports[this.#exportCount++] };
    this.#unplaced = context.model.mesh.nodeCount;
    return await run(asWritten(), { ...context, bodies: this.original.context!.bodies });
  }

  #restated(command: Command, { scope }: Context, raw: unknown): Output {
    scope.restate = (value, behaviour): unknown => {
      if (this.#isRemeshed && ID_KINDS.includes(behaviour.kind)) {
        throw new Obstacle(`${command.name} picks by id, and another mesh has other ids`);
      }
      return this.#restater.restate(value, behaviour);
    };
    try {
      return command.params.read(raw, scope) as Output;
    } finally {
      scope.restate = undefined;
    }
  }

  /** The mesh is shuffled once it is whole, since how a mesher joins the mesh before it may go by the order of its nodes. */
  #settle(model: Model): void {
    const { mesh } = model;
    if (this.#unplaced !== undefined) mesh.moveNodes(this.#unplaced, (at) => this.variation.transformation.place(at));
    this.#unplaced = undefined;
    if (!this.variation.renumbers || this.#isShuffled) return;
    const whole = this.original.context!.model.mesh;
    if (mesh.elementCount < whole.elementCount || mesh.renumberings.length < whole.renumberings.length) return;
    this.shuffle.apply(model);
    this.#restater.followShuffle();
    this.#isShuffled = true;
  }

  #matchModes(own: Solution): void {
    if (traitsOf(own.step).axis !== "mode" || this.#isRemeshed) return;
    const original = [...this.original.solved].find((other) =>
      other.step.name === own.step.name && !this.#matched.has(other)
    )!;
    this.#matched.add(original);
    const { transformation } = this.variation;
    const from = original.dofs;
    const to = own.dofs;
    matchModes(original, own, (shape) => {
      const carried = new Float64Array(to.size);
      from.attached.forEach((_, node) => {
        const rotations = from.blockOf(node, "rotation");
        const twin = to.model.mesh.nodeIds.indexOf(this.shuffle.nodes.newId(from.model.mesh.nodeIds.idOf(node)));
        carried.set(scale(transformation.turn(vec3At(shape, node)), transformation.length), 3 * twin);
        if (rotations >= 0) {
          carried.set(transformation.turn(vec3At(shape, rotations)), 3 * to.blockOf(twin, "rotation"));
        }
      });
      const amplitude = transformation.factor([-0.5, -1]);
      return own.masses ? carried : carried.map((value) => amplitude * value);
    });
  }
}
