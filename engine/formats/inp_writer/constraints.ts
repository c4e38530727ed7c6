// A deck's equations each need an unknown of their own to eliminate, which nothing else prescribes or eliminates.
import { quote } from "../../base/text.ts";
import {
  actingIn,
  actsIn,
  type Amplitude,
  type Condition,
  type Constraint,
  type Coupling,
  type Step,
} from "../../model/conditions.ts";
import { couplingsOf, tiesAmong } from "../../model/constraint_kinds.ts";
import { nodesOfSprings } from "../../model/springs.ts";
import { solves, STATIC_TIME, traitsOf } from "../../model/step_kinds.ts";
import { elementsAt, elementsOfNodes } from "../../model/topology.ts";
import { Echelon } from "../../system/constraints/echelon.ts";
import type { ConstraintRow } from "../../system/constraints/row.ts";
import { constraintRows, rowValues } from "../../system/constraints/rows.ts";
import type { Dofs } from "../../system/dofs.ts";
import { TEMPERATURE_DOF } from "../deck_elements.ts";
import { DeckBolts } from "./bolts.ts";
import { dataLine, dataLines, type Lines } from "./cards.ts";
import {
  AT_ONCE,
  type DeckDraft,
  followsTime,
  grouped,
  inexpressible,
  renewingCards,
  rowFor,
  SEPARATE_DECKS,
  turnsInDeck,
  vibrates,
} from "./deck.ts";
import { nodeSet, surface } from "./mesh.ts";
import { DeckTransforms } from "./transforms.ts";

/** The factors of prescribed unknowns are scaled by this power of two during elimination, so that none is a pivot. */
const NEVER_PIVOT = 1 / 0x1000000000000000;
const RARELY_PIVOT = 1 / 0x10000;
const DEPENDENT = 1e-12;

/**
 * The kinds of constraint that a deck can hold. Each is written from its rows: one on a single unknown as a *BOUNDARY,
 * and any other as an *EQUATION. A tie has its own keyword, and so has a coupling where CalculiX gives that the same meaning.
 */
const WRITTEN_KINDS: Partial<Record<Constraint["kind"], true>> = {
  prescribed: true,
  symmetry: true,
  equations: true,
  coupling: true,
  tie: true,
  temperature: true,
};

/** A step's constraints. Unknowns from `Dofs.size` on stand for the values of equations. */
interface StepConstraints {
  readonly prescribed: Map<number, { value: number; amplitude?: Amplitude }>;
  /** [unknown, factor] per term; the first is the one to eliminate. */
  readonly equations: [number, number][][];
}

export class DeckConstraints {
  /** The couplings that CalculiX's own keywords express. The others become equations. */
  readonly #couplings: (Constraint & Coupling)[];
  readonly #steps: Map<Step, StepConstraints>;
  /** Added nodes, whose translations stand for the rotations of a reference node or the value of an equation. */
  readonly #standIns = new Map<number, number>();
  /** Poor pivots: what any step prescribes, and the motion of point masses, which CalculiX cannot eliminate. */
  readonly #avoided: Set<number>;
  readonly transforms: DeckTransforms;
  readonly bolts: DeckBolts;

  constructor(readonly deck: DeckDraft) {
    const { model, dofs, options, structuralSteps: steps } = deck;
    for (const { kind, command, origin } of options.steps.flatMap((step) => actingIn(model.constraints, step))) {
      rowFor(WRITTEN_KINDS[kind], command, origin);
    }
    this.bolts = new DeckBolts(deck);
    const inGlobalAxes = steps.map((step) => writtenRows(dofs, step).flatMap((row) => this.#existing(row)));
    this.transforms = new DeckTransforms(deck, inGlobalAxes.flat());
    const rows = inGlobalAxes.map((own) => this.transforms.rowsOf(own).flatMap((row) => this.#existing(row)));
    const allRows = rows.flat();
    this.#avoided = new Set([
      ...allRows.flatMap(({ unknowns }) => unknowns.length === 1 ? unknowns : []),
      ...model.pointMasses.flatMap(({ node }) => [0, 1, 2].map((dof) => dofs.index(node, dof))),
    ]);
    const couplings = couplingsOf(model.constraints);
    this.#couplings = couplings.filter((coupling) => this.#hasKeyword(coupling, allRows));
    const written = new Set<Condition>(this.#couplings);
    this.#steps = new Map(
      steps.map((step, k) => [step, this.#split(step, rows[k].filter((row) => !written.has(row.source)))]),
    );
    for (const coupling of couplings) {
      if (written.has(coupling)) continue;
      const finite = steps.find((step) => step.kinematics === "finite" && actsIn(coupling, step));
      if (finite) {
        const what = `the coupling ${quote(coupling.name)} in the step ${quote(finite.name)}, since it would become ` +
          `equations, which do not turn`;
        throw inexpressible(what, "Couple only free nodes of solids, in every step, or solve it here", coupling.origin);
      }
      this.#standIn(dofs.blockOf(coupling.reference, "rotation"));
      deck.options.warn(
        `The coupling ${quote(coupling.name)} is written as equations, with an added node whose translations are its ` +
          `rotations. The motion is the same, but a total of forces over the whole model then includes its moments.`,
      );
    }
    this.#checkEquations();
  }

  /** The node id and the degree of freedom (from 1) of an unknown. */
  address(unknown: number): [number, number] {
    const standIn = this.#standIns.get((unknown / 3) | 0);
    if (standIn !== undefined) return [standIn, unknown % 3 + 1];
    const [node, dof] = this.deck.dofs.locate(unknown);
    return [this.deck.nodeId(node), dof + 1];
  }

  isPrescribed(step: Step, unknown: number): boolean {
    return this.#steps.get(step)!.prescribed.has(unknown);
  }

  /** What stands before the steps. */
  *modelCards(): Lines {
    if (this.#standIns.size > 0) yield* ["** Stand-ins for rotations and for the values of equations", "*NODE"];
    for (const id of this.#standIns.values()) yield dataLine(id, 0, 0, 0);
    yield* this.transforms.cards();
    for (const coupling of this.#couplings) yield* this.#couplingCards(coupling);
    const equations = [...this.#steps.values()][0]?.equations ?? [];
    if (equations.length > 0) yield "*EQUATION";
    for (const terms of equations) {
      yield String(terms.length);
      for (let k = 0; k < terms.length; k += 3) {
        yield* dataLines(terms.slice(k, k + 3).flatMap(([unknown, factor]) => [...this.address(unknown), factor]));
      }
    }
  }

  /** Where it can, a step only adds to the one before: CalculiX loses a beam's fixed rotations when they are renewed. */
  *boundaryCards(step: Step, previous: Step | undefined): Lines {
    const lines = this.#boundaryLines(step);
    const earlier = previous && this.#boundaryLines(previous);
    const isTimed = [...lines.values(), ...earlier?.values() ?? []].some(([option]) => option);
    if (
      earlier && (!isTimed || this.deck.followsPath(step)) && [...earlier.keys()].every((unknown) => lines.has(unknown))
    ) {
      // A buckling step multiplies only the motions that it gives itself, and hands none on.
      const repeats = [step, previous!].some((own) => traitsOf(own).hasLoadFactors);
      const isMotion = (unknown: number): boolean => Boolean(this.#steps.get(step)?.prescribed.get(unknown)?.value);
      const changed = [...lines].filter(([unknown, [option, line]]) =>
        option || earlier.get(unknown)?.[0] || line !== earlier.get(unknown)?.[1] || repeats && isMotion(unknown)
      );
      for (const [option, group] of grouped(changed, ([, [option]]) => option)) {
        yield `*BOUNDARY${option}`;
        for (const [, [, line]] of group) yield line;
      }
    } else if (earlier && [...earlier.keys(), ...lines.keys()].some((unknown) => this.#turnsBeam(unknown))) {
      throw inexpressible(
        `beams or shells whose supports are taken away in the step ${quote(step.name)}`,
        SEPARATE_DECKS,
      );
    } else yield* renewingCards("*BOUNDARY", [...lines.values()]);
  }

  /** By unknown, its amplitude option and its data line. */
  #boundaryLines(step: Step): Map<number, [string, string]> {
    if (solves(step, "heat")) return this.#temperatureLines(step);
    const lines = new Map<number, [string, string]>(
      [...this.#steps.get(step)!.prescribed].map(([unknown, { value, amplitude }]) => {
        const [node, dof] = this.address(unknown);
        const isZero = value === 0 || vibrates(step);
        const option = isZero
          ? ""
          : this.deck.amplitudeOption(step, amplitude ?? (followsTime(step) ? AT_ONCE : undefined));
        return [unknown, [option, dataLine(node, dof, dof, ...isZero ? [] : [value])]];
      }),
    );
    // An added node goes by its id, after a half, so that it is taken for no unknown.
    for (const [id, line] of this.bolts.boundaryLines(step)) lines.set(-id - 0.5, line);
    for (const id of this.deck.groundIds) lines.set(-id - 0.5, ["", dataLine(id, 1, 3)]);
    return lines;
  }

  /** Their keys are negative, so that none is taken for an unknown of the structure. */
  #temperatureLines(step: Step): Map<number, [string, string]> {
    const dofs = this.deck.dofsOf(step);
    const rows = writtenRows(dofs, step);
    const values = followsTime(step) ? rows.map(valueBeforeAmplitude) : rowValues(rows, STATIC_TIME);
    return new Map(rows.map(({ unknowns: [unknown], source }, k) => {
      const id = this.deck.nodeId(dofs.nodeOf(unknown));
      const option = this.deck.amplitudeOption(step, source.amplitude);
      return [-1 - unknown, [option, dataLine(id, TEMPERATURE_DOF, TEMPERATURE_DOF, values[k])]];
    }));
  }

  #turnsBeam(unknown: number): boolean {
    if (unknown < 0 || unknown >= this.deck.dofs.size) return false;
    const [node, dof] = this.deck.dofs.locate(unknown);
    return dof >= 3 && turnsInDeck(this.deck.model, node);
  }

  #standIn(block: number): void {
    if (!this.#standIns.has(block)) this.#standIns.set(block, this.deck.newNodeId());
  }

  /** A row without the unknowns that a deck lacks. Those are idle or held at zero here. */
  #existing(row: ConstraintRow): ConstraintRow[] {
    const has = row.unknowns.map((unknown) => this.deck.hasUnknown(unknown));
    if (!has.includes(false)) return [row];
    const [unknowns, factors] = [row.unknowns, row.factors].map((list) => list.filter((_, k) => has[k]));
    return unknowns.length > 0 ? [{ ...row, unknowns, factors }] : [];
  }

  /** CalculiX's distributing coupling only spreads loads: it ignores a support or a mass at its reference node. */
  #hasKeyword(coupling: Constraint & Coupling, rows: ConstraintRow[]): boolean {
    const { model, dofs, structuralSteps } = this.deck;
    const { reference, nodes, faces } = coupling;
    const isRigid = coupling.coupling === "kinematic";
    const tied = new Set(isRigid ? nodes : [reference]);
    const touches = ({ source, unknowns }: ConstraintRow): boolean =>
      source !== coupling && unknowns.some((unknown) => {
        const [node] = dofs.locate(unknown);
        return tied.has(node) || (node === reference && unknowns.length > 1);
      });
    if (!structuralSteps.every((step) => actsIn(coupling, step)) || rows.some(touches)) return false;
    const isPlain = (node: number): boolean =>
      !this.transforms.has(node) &&
      elementsAt(model.mesh, node).every((element) => model.mesh.typeOf(element).family.fillsVolume);
    if (![reference, ...nodes].every(isPlain)) return false;
    const { start } = model.mesh.derived(elementsOfNodes);
    const isBare = start[reference] === start[reference + 1] &&
      !model.pointMasses.some(({ node }) => node === reference) &&
      !nodesOfSprings(model.springs.values()).includes(reference);
    return isRigid || (faces.length > 0 && isBare);
  }

  *#couplingCards({ name, coupling, reference, nodes, faces }: Coupling): Lines {
    const { deck } = this;
    const set = deck.names.take(`${name}_coupled`);
    if (coupling === "distributing") {
      deck.options.warn(
        `CalculiX spreads the loads on ${quote(name)} a little differently, and gives its node no motion.`,
      );
      yield* surface(deck, set, faces);
    } else yield* [...nodeSet(deck, set, nodes), `*SURFACE, NAME=${set}, TYPE=NODE`, set];
    yield `*COUPLING, CONSTRAINT NAME=${set}, REF NODE=${deck.nodeId(reference)}, SURFACE=${set}`;
    yield* coupling === "distributing" ? ["*DISTRIBUTING", "1, 6"] : ["*KINEMATIC", "1, 3"];
  }

  #split(step: Step, rows: ConstraintRow[]): StepConstraints {
    const { dofs } = this.deck;
    const prescribed: StepConstraints["prescribed"] = new Map();
    const values = this.deck.keepsAmplitudes(step) ? rows.map(valueBeforeAmplitude) : rowValues(rows, STATIC_TIME);
    const echelon = new Echelon(dofs.size + 3 * rows.length, () => 0);
    const equations: [number, number][][] = [];
    const weight = (unknown: number): number =>
      prescribed.has(unknown) ? NEVER_PIVOT : this.#avoided.has(unknown) ? RARELY_PIVOT : 1;
    let spare = dofs.size;
    rows.forEach(({ unknowns, factors, source, valueAt, isJoint, tolerance = DEPENDENT }, k) => {
      const { amplitude } = source;
      if (unknowns.length === 1) {
        return prescribed.set(unknowns[0], { value: values[k] / factors[0], amplitude: valueAt && amplitude });
      }
      if (unknowns.every((unknown) => prescribed.has(unknown))) return;
      if (unknowns.some((unknown) => this.#turnsBeam(unknown))) {
        const what = "a coupling, an equation or supports in unlike axes that involve a shell's or a beam's rotation";
        throw inexpressible(what, "Mesh the part there with solids, or solve the model here", source.origin);
      }
      if (valueAt) {
        prescribed.set(spare, { value: values[k], amplitude });
        this.#standIn(spare / 3);
        [unknowns, factors] = [[...unknowns, spare], [...factors, -1]];
        spare += 3;
      }
      const weighted = { unknowns, factors: factors.map((factor, j) => factor * weight(unknowns[j])) };
      const row = echelon.add(weighted, tolerance, isJoint && weight(unknowns[0]) === 1 ? unknowns[0] : -1);
      const others = row.unknowns.map((unknown, j): [number, number] => [unknown, row.factors[j] / weight(unknown)]);
      if (row.pivot >= 0) equations.push([[row.pivot, 1], ...others]);
    });
    return { prescribed, equations };
  }

  #checkEquations(): void {
    const [first, ...rest] = [...this.#steps].map(([{ name }, { equations }]) => [name, JSON.stringify(equations)]);
    const other = rest.find(([, equations]) => equations !== first[1]);
    if (!other) return;
    throw inexpressible(
      `equations, couplings or slanted symmetry that differ between the steps ${quote(first[0])} and ${
        quote(other[0])
      }`,
      SEPARATE_DECKS,
    );
  }
}

/** The rows of a step, but for those of ties. */
function writtenRows(dofs: Dofs, step: Step): ConstraintRow[] {
  const ties = new Set<Condition>(tiesAmong(dofs.model.constraints));

  return constraintRows(dofs, step).filter(({ source }) => !ties.has(source));
}

/** A row's value where its amplitude is 1. */
function valueBeforeAmplitude({ source, valueAt }: ConstraintRow): number {
  const [time, factor] = source.amplitude?.find(([, factor]) => factor !== 0) ?? [0, 1];
  return (valueAt?.(time) ?? 0) / factor;
}
