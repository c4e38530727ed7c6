// A deck has one temperature for each node, which carries on from step to step. Its initial one is both the reference of
// all thermal strain and the start of the first transient step.
import { InputError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { materialsIn } from "../../elements/families.ts";
import { hasTabulatedElasticity, type Material } from "../../materials/material.ts";
import { isTabulated } from "../../materials/property.ts";
import { actingIn, type Step } from "../../model/conditions.ts";
import { solves, traitsOf } from "../../model/step_kinds.ts";
import type { HeatResult } from "../../model/temperatures.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import { dataLine, type Lines } from "./cards.ts";
import { type DeckDraft, inexpressible } from "./deck.ts";
import { expands, StructureTemperatures } from "./structure_temperatures.ts";

const IN_ORDER = `List them in that order, with "steps" in model.export`;
/** A room's temperature above absolute zero, roughly, on any usual scale. */
const WARM = 300;

export class DeckTemperatures {
  readonly #structure: StructureTemperatures;
  /** By node. It is NaN where any value would do. */
  readonly #initial: Float64Array;
  /** The steps that have a *TEMPERATURE, with its values by node. They are NaN where the initial ones hold. */
  readonly #given = new Map<Step, Float64Array | undefined>();
  /** The transient steps that cannot start from the deck's initial temperatures, with their own. */
  readonly #starts = new Map<Step, Float64Array>();

  constructor(private readonly deck: DeckDraft) {
    this.#structure = new StructureTemperatures(deck);
    this.#initial = this.#structure.references.slice();
    const isFelt = materialsIn(deck.model.sections).some((material) =>
      expands(material) || hasTabulatedElasticity(material)
    );
    /** The last step that changed the temperatures. */
    let last: Step | undefined;
    for (const step of deck.options.steps) {
      if (solves(step, "heat")) {
        this.#planHeat(step, last);
        last = step;
      } else if (isFelt && traitsOf(step).axis !== "mode") {
        const given = this.#structure.of(step);
        if (given && "step" in given) checkFollows(step, given, last);
        else {
          if (given || last) this.#given.set(step, given);
          last = given && step;
        }
      }
    }
  }

  /** The material with the `expansionFrom` that it needs in a deck, which has no other default than 0. */
  settled(material: Material): Material {
    if (material.expansionFrom !== undefined || !isTabulated(material.expansion)) return material;
    const expansionFrom = this.#structure.referenceOf(material);
    return expansionFrom === undefined ? { ...material, expansion: undefined } : { ...material, expansionFrom };
  }

  /** CalculiX 2.23 crashes without them at the end of a deck that mixes heat with a structure. */
  *initialCards(): Lines {
    const { structuralSteps, options: { steps } } = this.deck;
    const guess = firstGuess(this.deck);
    const isMixed = structuralSteps.length > 0 && structuralSteps.length < steps.length;
    const isNeeded = isMixed || guess !== undefined || steps.some(startsAfresh) || !this.#initial.every(Number.isNaN);
    if (!isNeeded) return;
    yield "*INITIAL CONDITIONS, TYPE=TEMPERATURE";
    yield* this.#nodeLines(this.#initial.map((value) => Number.isNaN(value) ? guess ?? 0 : value));
  }

  *stepCards(step: Step): Lines {
    if (!this.#given.has(step)) return;
    yield "*TEMPERATURE, OP=NEW";
    const values = this.#given.get(step);
    if (values) yield* this.#nodeLines(values, this.#structure.gradientsOf(step));
  }

  /** By node, the temperatures that a step of its own must set before a transient one. */
  startOf(step: Step): Float64Array | undefined {
    return this.#starts.get(step);
  }

  #planHeat(step: Step, last: Step | undefined): void {
    const [earlier] = step.needs ?? [];
    if (earlier !== undefined) return checkFollows(step, { step: earlier }, last);
    if (!startsAfresh(step)) return;
    const start = startingTemperatures(this.deck, step);
    const differs = (value: number, node: number): boolean => Math.abs(value - this.#initial[node]) > 0;
    if (last || start.some(differs)) {
      this.#starts.set(step, start);
      this.deck.options.warn(
        `The deck has an added step before ${quote(step.name)}, which sets the temperatures that it starts from.`,
      );
      return;
    }
    for (const [node, value] of start.entries()) if (!Number.isNaN(value)) this.#initial[node] = value;
  }

  *#nodeLines(values: Float64Array, gradients?: Float64Array): Lines {
    const { deck } = this;
    for (const [node, value] of values.entries()) {
      if (!Number.isNaN(value)) yield dataLine(deck.nodeId(node), value, ...gradients?.[node] ? [gradients[node]] : []);
    }
    for (const { id, ends: [a, b] } of deck.middleNodes) {
      const [first, second] = [a, b].map((node) => Number.isNaN(values[node]) ? this.#initial[node] : values[node]);
      if (!Number.isNaN(first + second)) yield dataLine(id, (first + second) / 2);
    }
  }
}

function startsAfresh(step: Step): boolean {
  return solves(step, "heat") && step.duration !== undefined && !step.needs?.length;
}

/** A step can take only the temperatures that the deck has at that point: those of the end of the last heat step. */
function checkFollows(step: Step, { step: source, time }: HeatResult, last: Step | undefined): void {
  const what = `the step ${quote(step.name)}`;
  if (last?.name !== source) {
    throw inexpressible(`${what} anywhere but right after ${quote(source)}, whose temperatures it takes`, IN_ORDER);
  }
  if (time === undefined || time >= last.duration! * (1 - 1e-9)) return;
  throw inexpressible(
    `${what}, which takes the temperatures of a time within ${quote(source)}`,
    `End the heat step at that time, and continue it with "after"; or solve it here`,
  );
}

/** They are NaN at a node that conducts nothing. A fixed node that is given none starts at its fixed value. */
function startingTemperatures(deck: DeckDraft, step: Step): Float64Array {
  const { mesh, initialTemperatures } = deck.model;
  const dofs = deck.dofsOf(step);
  const start = new Float64Array(mesh.nodeCount).fill(NaN);
  const rows = constraintRows(dofs, step);
  rowValues(rows, 0).forEach((value, k) => start[dofs.nodeOf(rows[k].unknowns[0])] = value);
  for (const { nodes, value } of actingIn(initialTemperatures, step)) {
    for (const node of nodes.filter((node) => dofs.attached[node])) start[node] = value(...mesh.position(node), 0);
  }
  const lacking = start.findIndex((value, node) => Number.isNaN(value) && dofs.attached[node] === 1);
  if (lacking < 0) return start;
  throw new InputError(
    `The step ${quote(step.name)} has no initial temperature at ${mesh.describeNode(lacking)}. Add an ` +
      `initial.temperature "on" "all", or start the step "after" another.`,
  );
}

/** CalculiX iterates from the initial temperatures, and radiation has no slope at absolute zero. */
function firstGuess({ radiation, model, options: { steps } }: DeckDraft): number | undefined {
  if (radiation.length === 0) return undefined;
  const fixed = steps.filter((step) => solves(step, "heat")).flatMap((step) => actingIn(model.constraints, step));
  const known = [...radiation.map(({ ambient }) => ambient), ...fixed.flatMap(({ fields }) => fields)]
    .map(({ constant }) => constant);
  return known.reduce<number>((most, value) => Math.max(most, value ?? most), radiation[0].absoluteZero + WARM);
}
