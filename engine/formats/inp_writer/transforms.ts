// Supports in local axes. Under *TRANSFORM, the degrees of freedom of a node are along its own axes, in its supports,
// its equations and its loads alike.
import { memoized } from "../../base/memo.ts";
import { addScaled, AXES, cross, dot, norm, normalize, perpendiculars, type Vec3, vec3At } from "../../base/vec3.ts";
import { axesAt, isCylindrical, type Orientation } from "../../materials/orientation.ts";
import type { Condition, Constraint } from "../../model/conditions.ts";
import { elementsAt, TOLERANCE } from "../../model/topology.ts";
import { along, type ConstraintRow } from "../../system/constraints/row.ts";
import type { Lines } from "./cards.ts";
import { type DeckDraft, grouped, isTruss, turnsInDeck } from "./deck.ts";
import { nodeSet } from "./mesh.ts";
import { axesLine } from "./orientations.ts";

/** A component this small beside the others is the rounding of the axes. */
const ROUNDING = 1e-12;

export class DeckTransforms {
  readonly #byNode = new Map<number, Orientation>();

  /** A node takes the axes of the first support that is slanted there. `rows` are those of all the steps. */
  constructor(private readonly deck: DeckDraft, rows: readonly ConstraintRow[]) {
    const { model, dofs } = deck;
    // Initial velocities are global in Abaqus and local in CalculiX, so there the supports stay equations.
    if (deck.followsMotion) return;
    const axesOf = memoized(slantedAxesOf);
    for (const { source, unknowns } of rows) {
      const axes = unknowns.length > 1 && axesOf(source as Constraint);
      const node = dofs.nodeOf(unknowns[0]);
      if (!axes || this.#byNode.has(node) || model.referenceNodes.has(node) || this.#isOnBeam(node)) continue;
      // An equation serves for a plane of symmetry, unless it would be on rotations.
      if (hasAxes(source) || turnsInDeck(model, node)) this.#byNode.set(node, axes);
    }
  }

  get isEmpty(): boolean {
    return this.#byNode.size === 0;
  }

  has(node: number): boolean {
    return this.#byNode.has(node);
  }

  *cards(): Lines {
    for (const [axes, nodes] of grouped(this.#byNode.keys(), (node) => this.#byNode.get(node)!)) {
      const set = this.deck.names.take("Turned");
      yield* nodeSet(this.deck, set, nodes);
      yield* [`*TRANSFORM, NSET=${set}, TYPE=${isCylindrical(axes) ? "C" : "R"}`, axesLine(axes)];
    }
  }

  /** Turns a vector of forces from the global axes into the nodes' own. */
  turn(forces: Float64Array): void {
    for (const node of this.#byNode.keys()) {
      for (const block of [node, this.deck.dofs.blockOf(node, "rotation")].filter((block) => block >= 0)) {
        forces.set(this.#inOwnAxes(node, vec3At(forces, block)), 3 * block);
      }
    }
  }

  /** The same constraints along the nodes' own axes, with those on a single unknown first. */
  rowsOf(rows: ConstraintRow[]): ConstraintRow[] {
    if (this.isEmpty && !rows.some(({ source }) => hasAxes(source))) return rows;
    const turned = rows.map((row) => this.#turned(row));
    const all = [...turned, ...this.#impliedBy(turned)];

    return [
      ...all.filter(({ unknowns }) => unknowns.length === 1),
      ...all.filter(({ unknowns }) => unknowns.length > 1),
    ];
  }

  /** Under *TRANSFORM, CalculiX 2.23 is 30% to 60% off with a moment or a held rotation at a beam's node. */
  #isOnBeam(node: number): boolean {
    const { mesh, sections } = this.deck.model;
    return elementsAt(mesh, node).some((element) => mesh.typeOf(element).family.hasAxis && !isTruss(sections[element]));
  }

  #inOwnAxes(node: number, vector: Vec3): number[] {
    return axesAt(this.#byNode.get(node), this.deck.model.mesh.position(node)).map((axis) => dot(axis, vector))
      .map((component) => Math.abs(component) > ROUNDING * norm(vector) ? component : 0);
  }

  #turned(row: ConstraintRow): ConstraintRow {
    const { dofs } = this.deck;
    if (!row.unknowns.some((unknown) => this.has(dofs.nodeOf(unknown)))) return row;
    const terms = [...vectorsOf(row)].flatMap(([block, vector]) =>
      this.#inOwnAxes(dofs.nodeOfBlock(block), vector).map((factor, i) => [3 * block + i, factor])
    ).filter(([, factor]) => factor !== 0);
    return { ...row, unknowns: terms.map(([unknown]) => unknown), factors: terms.map(([, factor]) => factor) };
  }

  /** Supports that are slanted in a node's axes may together hold it along one of those. */
  #impliedBy(rows: readonly ConstraintRow[]): ConstraintRow[] {
    const counts = ({ source, unknowns }: ConstraintRow): boolean =>
      hasAxes(source) || this.has(this.deck.dofs.nodeOf(unknowns[0]));
    const holding = rows.filter((row) => !row.valueAt && counts(row) && vectorsOf(row).size === 1);
    return [...grouped(holding, ({ unknowns }) => Math.floor(unknowns[0] / 3))].flatMap(([block, own]) => {
      const basis: Vec3[] = [];
      const restOf = (vector: Vec3): Vec3 =>
        basis.reduce((rest, unit) => addScaled(rest, unit, -dot(rest, unit)), vector);
      for (const row of own) {
        const rest = restOf(normalize(vectorsOf(row).get(block)!));
        if (norm(rest) > TOLERANCE) basis.push(normalize(rest));
      }
      return AXES.filter((axis) => norm(restOf(axis)) < 1e3 * ROUNDING).map((axis) =>
        along(own[0].source, block, axis)
      );
    });
  }
}

function hasAxes(source: Condition): boolean {
  return "axes" in source && source.axes !== undefined;
}

/** The axes of a support that has its own, or of a plane of symmetry. */
function slantedAxesOf(constraint: Constraint): Orientation | undefined {
  if (!("normal" in constraint)) return "axes" in constraint ? constraint.axes : undefined;
  const [across] = perpendiculars(constraint.normal);
  return { axes: [constraint.normal, across, cross(constraint.normal, across)] };
}

/** The factors of a row, as a vector for each of its blocks. */
function vectorsOf({ unknowns, factors }: ConstraintRow): Map<number, Vec3> {
  const vectors = new Map<number, Vec3>();
  unknowns.forEach((unknown, k) => {
    const block = Math.floor(unknown / 3);
    vectors.set(block, addScaled(vectors.get(block) ?? [0, 0, 0], AXES[unknown % 3], factors[k]));
  });
  return vectors;
}
