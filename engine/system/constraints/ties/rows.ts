// The rows of the ties that act in a step. Each tie gives way to the other constraints, and to the ties before it.
import { InputError } from "../../../base/errors.ts";
import { memoized } from "../../../base/memo.ts";
import { formatNumber, quote } from "../../../base/text.ts";
import { AXES, norm, normalize, type Vec3 } from "../../../base/vec3.ts";
import type { Section } from "../../../elements/families.ts";
import type { Physics } from "../../../elements/physics.ts";
import { actingIn, type Condition, describeCondition, type Step } from "../../../model/conditions.ts";
import { tiesAmong } from "../../../model/constraint_kinds.ts";
import type { Model } from "../../../model/model.ts";
import { elementsTouching } from "../../../model/selection.ts";
import { traitsOf } from "../../../model/step_kinds.ts";
import type { Tie } from "../../../model/tie.ts";
import { edgeKey, TOLERANCE } from "../../../model/topology.ts";
import type { Dofs } from "../../dofs.ts";
import type { Combination } from "../echelon.ts";
import type { ConstraintRow } from "../row.ts";
import { type Bond, bondsOf } from "./bonds.ts";
import { extend, Governed, outside } from "./governed.ts";
import { bondsUnderHeldAreas } from "./held_areas.ts";
import type { Seam, TiePatch } from "./patch.ts";
import { isSpinKey, nodeOfKey } from "./relation.ts";
import { nodesOfTie, searchTie } from "./seams.ts";
import { type NodeShare, sharesOf } from "./shares.ts";
import { type SeamChoice, softerFollowing, softnessDoubts } from "./softness.ts";

/** A row on a governed node may follow from others by a long way round, which leaves more than the usual rounding. */
const REPEATING = 1e-6;
/** A seam is tried from its other side if more than this share of its bonds is backward. */
const TOO_BACKWARD = 0.2;
/** More backward bonds than this are slow to eliminate. */
const LARGE_AREA = 30;
/** As a share of the depth of the elements beside it. */
const WIDE_GAP = 0.051;

/** A row of a tie, with what it was made from. */
export interface TieRow extends ConstraintRow {
  readonly bond: Bond;
  /** Its place among the bond's rows. */
  readonly place: number;
}

/** The seams of one tie, and their shares. */
class KnownTie {
  readonly seams: readonly Seam[];
  readonly sharesOf: (stretchesAll: boolean) => (patch: TiePatch) => NodeShare[];
  readonly choicesFor: (physics: Physics) => SeamChoice[];
  readonly #sections: Section[];

  constructor(readonly model: Model, readonly tie: Condition & Tie) {
    const { mesh } = model;
    const { seams, found } = searchTie(mesh, tie);
    const count = nodesOfTie(mesh, found).length;
    // A sliver may come and go, but no more.
    if (count < 0.9 * tie.nodes.length) {
      throw new InputError(
        `The faces of ${describeCondition(tie)} have moved out of its reach since it was made. Give it a larger "gap".`,
        tie.origin,
      );
    }
    this.seams = seams;
    this.choicesFor = memoized((physics) => seams.map((seam) => softerFollowing(mesh, physics, seam)));
    this.#sections = this.#presentSections();
    this.sharesOf = memoized((stretchesAll) => memoized((patch) => sharesOf(model, patch, stretchesAll)));
  }

  get isCurrent(): boolean {
    return this.#presentSections().every((section, k) => section === this.#sections[k]);
  }

  #presentSections(): Section[] {
    const { mesh } = this.model;
    return elementsTouching(mesh, this.tie.nodes).map((element) => mesh.sections[element]);
  }
}

const knownTies = (): WeakMap<Tie, KnownTie> => new WeakMap();

export function knownTie(model: Model, tie: Condition & Tie): KnownTie {
  const known = model.mesh.derived(knownTies);
  if (!known.get(tie)?.isCurrent) known.set(tie, new KnownTie(model, tie));
  return known.get(tie)!;
}

/** Whether a step follows large turns with rows that cannot change. */
function needsFixedRows(step: Step): boolean {
  return step.kinematics === "finite" && traitsOf(step).hasInertia;
}

/** Such a step bridges a gap with the strain of the elements beside it, which so take the gap's load too. */
export function tieGapWarnings(model: Model, step: Step): string[] {
  return tiesAmong(needsFixedRows(step) ? actingIn(model.constraints, step) : []).flatMap((tie) => {
    const share = knownTie(model, tie).seams.flatMap(({ patches }) => patches).reduce(
      (most, { gapShare = 0 }) => Math.max(most, gapShare),
      0,
    );
    if (share < WIDE_GAP) return [];
    return [
      `In step ${quote(step.name)} the elements beside ${
        describeCondition(tie)
      } carry its gap too, so their stress may be ` +
      `${formatNumber(100 * share, 2)}% too high. Close the gap in the mesh, or give the step "kinematics": "small".`,
    ];
  });
}

/** Warns where the far stiffer side of a tie has to follow the other. */
export function tieSideWarnings({ model, physics }: Dofs, step: Step): string[] {
  return tiesAmong(actingIn(model.constraints, step)).flatMap((tie) =>
    knownTie(model, tie).choicesFor(physics).flatMap(softnessDoubts)
      .map((doubt) => `In step ${quote(step.name)} ${describeCondition(tie)} ${doubt}`)
  );
}

/** `others` are the rows of all other constraints. */
export function tieRows(dofs: Dofs, step: Step, others: readonly ConstraintRow[]): TieRow[] {
  const { model } = dofs;
  const ties = tiesAmong(actingIn(model.constraints, step));
  if (ties.length === 0) return [];
  const governed = new Governed(dofs, others, new Set(ties.flatMap(({ nodes }) => nodes)));
  const joined = new Set<number>();
  const pairsOf = ({ element, partners }: TiePatch): number[] =>
    partners.map(({ tile }) => element < 0 ? -1 : edgeKey(element, tile.element));
  return ties.flatMap((tie) => {
    const known = knownTie(model, tie);
    checkUncut(dofs, tie, known.seams);
    const sharesAt = known.sharesOf(needsFixedRows(step));
    const bondsFor = ({ patches }: Seam, isSoft = false): Bond[] =>
      bondsOf(
        model.mesh,
        patches.filter(({ nodes }) => dofs.attached[nodes[0]])
          .filter((patch) => !pairsOf(patch).every((pair) => joined.has(pair))).flatMap(sharesAt),
        governed,
        isSoft,
      );
    const rows = known.choicesFor(dofs.physics).flatMap(({ seam, isSoft }) => {
      const own = bondsFor(seam, isSoft);
      // A far softer side may lead only if it has no motion left to flap in.
      const mayLead = !isSoft || own.every(({ key, isGoverned }) => isGoverned || isSpinKey(key));
      const isLarge = !mayLead && own.filter(({ isBackward }) => isBackward).length > LARGE_AREA;
      const passed = isLarge ? bondsUnderHeldAreas(bondsFor(seam.reversed!()), governed) : [];
      const bonds = mayLead ? lessBackward(own, seam, bondsFor) : isLarge ? bondsFor(seam, isSoft) : own;
      for (const { key, relation } of bonds) governed.addTie(key, relation);
      return [...passed, ...bonds].flatMap((bond) => rowsOfBond(dofs, tie, bond));
    });
    for (const pair of known.seams.flatMap(({ patches }) => patches.flatMap(pairsOf))) if (pair >= 0) joined.add(pair);
    if (needsFixedRows(step) && rows.some(({ bond }) => bond.relation.hasArms)) throw cannotTurn(tie, step);
    return rows;
  });
}

/** Where supports govern much of one side, the other side had better follow it. */
function lessBackward(bonds: Bond[], { reversed }: Seam, bondsFor: (seam: Seam) => Bond[]): Bond[] {
  const shareOf = (own: Bond[]): number => own.filter(({ isBackward }) => isBackward).length / own.length;
  if (!reversed || !(shareOf(bonds) > TOO_BACKWARD)) return bonds;
  const others = bondsFor(reversed());
  return shareOf(others) < shareOf(bonds) ? others : bonds;
}

/** The elements on one side of a bolt's cut have unknowns of their own there, which a tie does not know. */
function checkUncut(dofs: Dofs, tie: Condition & Tie, seams: readonly Seam[]): void {
  const cut = dofs.cuts.find(({ nodes }) => nodes.some((node) => tie.nodes.includes(node)));
  if (!cut) return;
  const isCut = ({ element, nodes }: Pick<TiePatch, "element" | "nodes">): boolean =>
    element >= 0 &&
    dofs.blocksOf(element).some((block) =>
      block >= dofs.model.mesh.nodeCount && block < dofs.firstRotation && nodes.includes(dofs.nodeOfBlock(block))
    );
  if (
    !seams.some(({ patches }) =>
      patches.some((patch) => isCut(patch) || patch.partners.some(({ tile }) => isCut(tile)))
    )
  ) return;
  throw new InputError(
    `The cut of the bolt ${quote(cut.bolt.name)} lies on faces that ${
      describeCondition(tie)
    } ties. Give the bolt a "plane" in the ` +
      `free length of its shank, or leave those faces out of the tie.`,
    tie.origin,
  );
}

function cannotTurn(tie: Condition, step: Step): InputError {
  return new InputError(
    `The ${step.kind} step ${quote(step.name)} has finite kinematics, in which ${
      describeCondition(tie)
    } cannot tie the ` +
      `rotations of a node to a solid. Couple that node to the faces, or give the step "kinematics": "small".`,
    tie.origin,
  );
}

function rowsOfBond(dofs: Dofs, source: Condition, bond: Bond): TieRow[] {
  const common = { source, bond, isJoint: true, mayRepeat: true, tolerance: REPEATING };
  if (dofs.width === 3) {
    return directionsOf(bond, bond.loose).map((along, place) => ({
      ...common,
      place,
      ...termsOf(dofs, bond, along.axis, along.direction),
    }));
  }
  const keys = [bond.key, ...bond.relation.weights.keys().filter((key) => key !== bond.key)];
  return [{
    ...common,
    place: 0,
    unknowns: keys.map((key) => dofs.index(nodeOfKey(key), 0)),
    factors: keys.map((key) => bond.relation.weights.get(key) ?? 0),
  }];
}

/** A direction in which a bond acts, and the axis that its row is solved for. */
export interface BondDirection {
  readonly direction: Vec3;
  readonly axis: number;
}

/** The directions that a bond does not leave out, each as near an axis as may be. `loose` are the bond's, as they now lie. */
export function directionsOf({ skipped }: Bond, loose: readonly Vec3[]): BondDirection[] {
  const basis = [...loose];
  for (const direction of skipped) extend(basis, direction, loose.length > 0 ? 0.5 : TOLERANCE);
  const found: BondDirection[] = [];
  while (basis.length < 3) {
    const rests = AXES.map((axis) => outside(axis, basis));
    const axis = rests.reduce((best, rest, i) => norm(rest) > norm(rests[best]) + 1e-9 ? i : best, 0);
    basis.push(normalize(rests[axis]));
    found.push({ direction: basis.at(-1)!, axis });
  }
  return found;
}

/** The component of a bond along a direction at rest. `turned` takes its factors to where the body now lies. */
export function termsOf(
  dofs: Dofs,
  { key, relation }: Bond,
  axis: number,
  direction: Vec3,
  turned = (v: Vec3) => v,
): Combination {
  const unknownOf = (own: number, i: number): number => dofs.index(nodeOfKey(own), isSpinKey(own) ? 3 + i : i);
  const unknowns = [unknownOf(key, axis)];
  const factors = [0];
  relation.visitAlong(direction, (own, atRest) => {
    const parts = turned(atRest);
    const least = 1e-14 * norm(parts);
    parts.forEach((factor, i) => {
      if (own === key && i === axis) factors[0] = factor;
      else if (Math.abs(factor) > least) {
        unknowns.push(unknownOf(own, i));
        factors.push(factor);
      }
    });
  });
  return { unknowns, factors };
}
