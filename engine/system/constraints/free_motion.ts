// A pivot cannot tell a mechanism from a thin part, so free motions are found before solving: from the rank of the
// constraints and joints on the rigid motions of each part.
import { SolveError } from "../../base/errors.ts";
import { formatPoint, plural, quote } from "../../base/text.ts";
import { addScaled, cross, dot, norm, normalize, scale, type Vec3 } from "../../base/vec3.ts";
import { sectionAs } from "../../elements/families.ts";
import type { Step } from "../../model/conditions.ts";
import { listParts, partsJoinedTo } from "../../model/parts.ts";
import { wallElements } from "../../model/topology.ts";
import type { Dofs } from "../dofs.ts";
import { type Combination, Echelon } from "./echelon.ts";
import { RigidParts } from "./rigid_parts.ts";

/** A support whose lever is under this fraction of its part's size holds no rotation. */
const LEAST_LEVER = 1e-7;
/** Past this many multiplications, which takes thousands of hinged parts, the solver's pivots are left to judge. */
const WORK_LIMIT = 2e7;
const PARTS_DESCRIBED = 3;

/** The joints and some rows, eliminated on the parts' motions. It is not `complete` if that was too much work. */
function restraintsOn(rigid: RigidParts, rows: readonly Combination[]): { echelon: Echelon; complete: boolean } {
  const size = 6 * rigid.parts.length;
  const jointCount = new Int32Array(rigid.parts.length);
  for (const { unknowns } of rigid.joints) for (const unknown of unknowns) jointCount[(unknown / 6) | 0]++;
  const echelon = new Echelon(size, (unknown) => jointCount[(unknown / 6) | 0]);
  for (let k = 0; k < rows.length + rigid.joints.length && echelon.rank < size; k++) {
    echelon.add(k < rows.length ? rigid.motionOf(rows[k]) : rigid.joints[k - rows.length], LEAST_LEVER);
    if (echelon.work > WORK_LIMIT + 100 * k) return { echelon, complete: false };
  }
  return { echelon, complete: true };
}

/** A membrane can move across itself without strain, which no count of rigid parts shows. */
function hasMembranes({ model: { mesh } }: Dofs): boolean {
  return mesh.derived(wallElements).some((element) => !mesh.typeOf(element).family.hasRotations);
}

/** How many independent motions strain nothing; undefined where that is too much work to find. */
export function freeMotionCount(dofs: Dofs, rows: readonly Combination[]): number | undefined {
  const rigid = new RigidParts(dofs);
  const { echelon, complete } = restraintsOn(rigid, rows);
  return complete && !hasMembranes(dofs) ? 6 * rigid.parts.length - echelon.rank : undefined;
}

/** A basis of the motions that strain nothing, over the six unknowns of each part. It is empty where that is too much work to find. */
export function freeMotionsOf(
  dofs: Dofs,
  rows: readonly Combination[],
): { rigid: RigidParts; motions: Float64Array[] } {
  const rigid = new RigidParts(dofs);
  const { echelon: { rowOfPivot }, echelon, complete } = restraintsOn(rigid, rows);
  const free = [...rowOfPivot.keys()].filter((unknown) => complete && rowOfPivot[unknown] < 0);
  const motions = new Map(free.map((unknown) => [unknown, new Float64Array(rowOfPivot.length).with(unknown, 1)]));
  for (const [pivot, { unknowns, factors }] of complete ? echelon.solvedPivots() : []) {
    unknowns.forEach((unknown, k) => motions.get(unknown)![pivot] = factors[k]);
  }
  return { rigid, motions: [...motions.values()] };
}

/** Names a part and some of its motions, each given by its six unknowns. Entries under a hundredth count as zero. */
export function describeMotion(
  rigid: RigidParts,
  part: number,
  motions: number[][],
): { part: string; motions: string } {
  const rounded = reducedBasis(motions, 1e-2).map((motion) =>
    motion.map((entry) => Math.abs(entry) < 1e-2 ? 0 : entry)
  );
  return { part: describePart(rigid, part), motions: describeMotions(rigid, part, rounded) };
}

/** A few of the candidate unknowns, well spread, that stop every free motion that all of them together would stop. */
export function unknownsThatHold(dofs: Dofs, rows: readonly Combination[], candidates: readonly number[]): number[] {
  const rigid = new RigidParts(dofs);
  const { echelon } = restraintsOn(rigid, rows);
  return [0.5, 1e-2, LEAST_LEVER].flatMap((lever) =>
    candidates.filter((unknown) =>
      echelon.rank < 6 * rigid.parts.length &&
      echelon.add(rigid.motionOf({ unknowns: [unknown], factors: [1] }), lever).pivot >= 0
    )
  );
}

/** Refuses a model that its constraints leave free to move. Returns false where that is too much work to find. */
export function checkHeld(dofs: Dofs, rows: readonly Combination[], step: Step): boolean {
  const rigid = new RigidParts(dofs);
  const { echelon, complete } = restraintsOn(rigid, rows);
  if (!complete || echelon.rank === 6 * rigid.parts.length) return complete && !hasMembranes(dofs);
  const solved = echelon.solvedPivots();
  const freedomOf = (unknown: number): Combination | undefined =>
    echelon.rowOfPivot[unknown] < 0 ? { unknowns: [unknown], factors: [1] } : solved.get(unknown);
  const slack = dofs.cuts.find(({ shortening }) =>
    freedomOf(rigid.motionOf({ unknowns: [shortening], factors: [1] }).unknowns[0])
  );
  if (slack) {
    throw new SolveError(
      `Nothing resists the bolt ${quote(slack.bolt.name)} as step ${
        quote(step.name)
      } tightens it. Join both of its ends to the parts that it ` +
        `clamps, or hold them, and check that its cut lies between them. Contact holds them only in a nonlinear step.`,
      slack.bolt.origin,
    );
  }
  const loose = rigid.parts
    .map((_, part) => ({ part, motions: independentMotions([0, 1, 2, 3, 4, 5].map((i) => freedomOf(6 * part + i))) }))
    .filter(({ motions }) => motions.length > 0);
  const sentences = loose.slice(0, PARTS_DESCRIBED)
    .map(({ part, motions }) => `${describePart(rigid, part)} is free to ${describeMotions(rigid, part, motions)}.`);
  if (loose.length > PARTS_DESCRIBED) sentences.push(describeOthers(rigid, loose.slice(PARTS_DESCRIBED)));
  const joints = rigid.hasHinges ? " Elements that share only an edge or a solid's node are hinged there." : "";
  const hasTrusses = dofs.model.sections.some((section) => sectionAs("beam", section)?.isTruss);
  const releases = hasTrusses
    ? ". A truss holds its nodes only along itself, so mesh each bar as one element, and hold a flat frame across its plane"
    : dofs.model.releases.size > 0
    ? ", or release less"
    : "";
  throw new SolveError(
    `The model can move freely in step ${quote(step.name)}. ${sentences.join(" ")}${joints} ` +
      `Add constraints that stop these motions${releases}.`,
  );
}

/** A basis, in reduced echelon form with rotations first, of the motions that a part's six unknowns can make. */
function independentMotions(freedoms: (Combination | undefined)[]): number[][] {
  const byFreedom = new Map<number, number[]>();
  freedoms.forEach((freedom, i) =>
    freedom?.unknowns.forEach((free, k) => {
      if (!byFreedom.has(free)) byFreedom.set(free, [0, 0, 0, 0, 0, 0]);
      byFreedom.get(free)![i] = freedom.factors[k];
    })
  );
  return reducedBasis([...byFreedom.values()], LEAST_LEVER);
}

function reducedBasis(rest: number[][], least: number): number[][] {
  let basis: number[][] = [];
  for (const i of [3, 4, 5, 0, 1, 2]) {
    const best = rest.reduce((a, b) => Math.abs(b[i]) > Math.abs(a[i]) ? b : a, [0, 0, 0, 0, 0, 0]);
    if (Math.abs(best[i]) <= least) continue;
    const unit = best.map((value) => value / best[i]);
    const without = (motion: number[]): number[] => motion.map((value, j) => value - motion[i] * unit[j]);
    [rest, basis] = [rest.map(without), [...basis.map(without), unit]];
  }
  return basis;
}

function describeOthers({ parts, dofs: { model } }: RigidParts, others: { part: number }[]): string {
  const names = partsJoinedTo(model, others.map(({ part }) => parts[part].element).filter((element) => element >= 0));
  return `So are ${plural(others.length, "more part")}${names.length > 0 ? `, with ${listParts(names)}` : ""}.`;
}

function describePart({ parts, dofs: { model } }: RigidParts, part: number): string {
  const { element, node, elementCount } = parts[part];
  if (element < 0) return `The ${model.mesh.describeNode(node)}`;
  const named = partsJoinedTo(model, [element]);
  if (named.length > 0) return `The ${named.length === 1 ? "part" : "group of bonded parts"} ${listParts(named)}`;
  const [smallest] = model.sets.names().map((name) => ({ name, elements: model.sets.get(name)("elements") }))
    .filter(({ elements }) => elements.includes(element)).sort((a, b) => a.elements.length - b.elements.length);
  const which = `${plural(elementCount, "element")}, with ${model.mesh.describeElement(element)}`;
  return smallest ? `The part that holds ${quote(smallest.name)} (${which})` : `The part of ${which},`;
}

function describeMotions(rigid: RigidParts, part: number, motions: number[][]): string {
  const radius = rigid.radiusOf(part);
  const slides: string[] = [];
  const turns: string[] = [];
  const cleaned = (v: Vec3, size: number): Vec3 => v.map((x) => Math.abs(x) < LEAST_LEVER * size ? 0 : x) as Vec3;
  const nameOf = (v: Vec3): string => {
    const axes = [..."xyz"].filter((_, i) => v[i] !== 0);
    return axes.length === 1 ? axes[0] : formatPoint(normalize(v));
  };
  for (const motion of motions) {
    const v = cleaned(motion.slice(0, 3) as Vec3, 1);
    const spin = cleaned(motion.slice(3) as Vec3, 1);
    if (norm(spin) === 0) {
      slides.push(nameOf(v));
      continue;
    }
    const through = addScaled(rigid.centreOf(part), scale(cross(spin, v), 1 / dot(spin, spin)), radius);
    turns.push(`${nameOf(spin)} through ${formatPoint(cleaned(through, radius))}`);
  }
  return [
    slides.length > 0 ? `translate along ${slides.join(", ")}` : "",
    turns.length > 0 ? `rotate about ${turns.join(", ")}` : "",
  ].filter((phrase) => phrase !== "").join(", and to ");
}
