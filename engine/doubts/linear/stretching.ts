// A deflection stretches a body by ½ Hᵀ H, which linear theory leaves out. A cantilever escapes that by drawing in its
// tip; a plate or a beam held at both ends cannot. One solve lets the model give way as far as it can. With U₄ the energy
// of what is left and U₂ that of the linear answer, the load that keeps up this deflection is 1 + 2 U₄/U₂ times as large.
import { square } from "../../base/math.ts";
import { addAt, dot, subtract, vec3At } from "../../base/vec3.ts";
import { isReleased } from "../../elements/beams/releases.ts";
import { dot as work } from "../../linalg/vectors.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addInternalForces } from "../../system/element_forces.ts";
import { springEnergy } from "../../system/springs.ts";
import { type Bar, gainOf } from "./bars.ts";
import { axialRigidity, type SurveyedBeam } from "./beam_states.ts";
import { descend } from "./descent.ts";
import { lameIn, PointLaw } from "./point_laws.ts";
import type { SecondOrder } from "./second_order.ts";
import type { Survey } from "./survey.ts";
import { fillLinearStrain, fillStress, fillStretch, roughEnergyDensity } from "./tensors.ts";
import { WallStretching } from "./wall_stretching.ts";

/** The error that the solve may leave in 2 U₄/U₂. */
const ACCURACY = 0.003;
const ROW_MAJOR = [0, 3, 5, 3, 1, 4, 5, 4, 2];

/** 2 U₄/U₂: the share by which stretching stiffens the model at this deflection. */
export function stiffeningOf(problem: SecondOrder, survey: Survey): number {
  const { dofs, reduction, solver, stiffness, answer: { displacement } } = problem;
  const beams = problem.beams.filter(({ beam }) => ![0, 1].some((end) => isReleased(beam.released, end, 0)));
  const offsets = problem.couplings.offsets(displacement);
  const forces = new Float64Array(dofs.size);
  addSolidForces(forces, problem);
  const walls = new WallStretching(survey.walls, forces);
  for (const bar of survey.springs) {
    addAt(forces, bar.nodes[0], bar.axis, bar.stiffness * gainOf(bar));
    addAt(forces, bar.nodes[1], bar.axis, -bar.stiffness * gainOf(bar));
  }
  for (const { element, beam, stretch } of beams) {
    const [a, , b] = dofs.blocksOf(element);
    addAt(forces, a, beam.axes[0], -axialRigidity(beam) * stretch);
    addAt(forces, b, beam.axes[0], axialRigidity(beam) * stretch);
  }
  let unrelieved = 4 * survey.stretchEnergy;
  if (offsets) {
    const before = work(forces, offsets);
    addInternalForces(forces, dofs, offsets, dofs.nodesWhere(offsets));
    unrelieved += work(forces, offsets) - before;
  }
  const tolerance = Math.min(0.1, Math.sqrt(ACCURACY * survey.turningEnergy / unrelieved));
  const load = reduction.project(forces).map((force) => -force);
  solver.project(load);
  const descent = solver.isDirect()
    ? { x: stiffness.approximate(load) }
    : descend(stiffness, load, tolerance / square(problem.blindness));
  if (!("x" in descent)) return 0;
  const relief = reduction.expand(descent.x);
  offsets?.forEach((offset, i) => relief[i] += offset);
  const left = solidEnergy(problem, survey, relief) + beamEnergy(problem, beams, relief) +
    walls.energy(survey, relief) + energyOfSprings(dofs, survey.springs, relief);
  return 2 * left / survey.turningEnergy;
}

function addSolidForces(forces: Float64Array, { dofs, samples, answer }: SecondOrder): void {
  const H = new Float64Array(9);
  const P = new Float64Array(9);
  const stretch = new Float64Array(6);
  const stress = new Float64Array(6);
  const laws = new PointLaw(dofs);
  for (let sample = 0; sample < samples.count; sample++) {
    const section = dofs.model.sections[samples.elements[sample]];
    const lame = lameIn(section, section.material.lame);
    samples.fillGradient(H, sample, answer.displacement);
    fillStretch(stretch, H);
    if (lame) fillStress(stress, 0, stretch, lame.lambda, lame.mu);
    else laws.at(samples.elements[sample], samples.pointOf(sample))!.fillStress(stress, 0, stretch);
    for (let k = 0; k < 9; k++) P[k] = stress[ROW_MAJOR[k]];
    samples.addForces(forces, sample, P);
  }
}

/** Those along a line have gained length by turning. */
function energyOfSprings(dofs: Dofs, bars: readonly Bar[], relief: Float64Array): number {
  return bars.reduce((sum, bar) => {
    const stretch = dot(subtract(vec3At(relief, bar.nodes[0]), vec3At(relief, bar.nodes[1])), bar.axis);
    return sum + bar.stiffness * gainOf(bar) * (stretch + gainOf(bar) / 2);
  }, springEnergy(dofs, relief));
}

function beamEnergy({ dofs }: SecondOrder, beams: SurveyedBeam[], relief: Float64Array): number {
  return beams.reduce((sum, { element, beam, stretch }) => {
    const [a, , b] = dofs.blocksOf(element);
    const strain = stretch + dot(subtract(vec3At(relief, b), vec3At(relief, a)), beam.axes[0]) / beam.length;
    return sum + axialRigidity(beam) * beam.length * square(strain) / 2;
  }, 0);
}

/**
 * A membrane's strain is smooth and widespread, while a coarse mesh leaves strain that swings within an element, and a
 * support leaves some beside it. So this takes each element's mean strain, and then the mean size of those, as far from
 * pinching supports as two layers of elements, where the mesh has that many.
 */
function solidEnergy({ dofs, reduction, samples, answer }: SecondOrder, survey: Survey, relief: Float64Array): number {
  const H = new Float64Array(9);
  const part = new Float64Array(6);
  const stretch = new Float64Array(6);
  const left = new Float64Array(6);
  const { mesh, sections } = dofs.model;
  const laws = new PointLaw(dofs);
  const found: { element: number; volume: number; size: number; isPinched: boolean }[] = [];
  for (let sample = 0; sample < samples.count;) {
    const element = samples.elements[sample];
    let volume = 0;
    stretch.fill(0);
    left.fill(0);
    for (; samples.elements[sample] === element; sample++) {
      const weight = samples.weights[sample];
      volume += weight;
      samples.fillGradient(H, sample, answer.displacement);
      fillStretch(part, H);
      for (let c = 0; c < 6; c++) stretch[c] += weight * part[c];
      samples.fillGradient(H, sample, relief);
      fillLinearStrain(part, H);
      for (let c = 0; c < 6; c++) left[c] += weight * part[c];
    }
    if (!survey.turns(element)) continue;
    for (let c = 0; c < 6; c++) left[c] += stretch[c];
    const lame = lameIn(sections[element], sections[element].material.lame);
    const size = Math.sqrt(lame ? roughEnergyDensity(left, lame) : laws.at(element)!.energyDensity(left));
    found.push({ element, volume, size, isPinched: isPinched(reduction, element, stretch) });
  }
  const isBeside = new Uint8Array(mesh.nodeCount);
  for (const { element, isPinched } of found) {
    if (isPinched) mesh.nodesOf(element).forEach((node) => isBeside[node] = 1);
  }
  const free = found.filter(({ isPinched }) => !isPinched);
  const clear = free.filter(({ element }) => mesh.nodesOf(element).every((node) => !isBeside[node]));
  const judged = [clear, free, found].find((list) => list.length > 0);
  if (!judged) return 0;
  const total = (list: typeof found, key: "volume" | "size"): number => list.reduce((sum, one) => sum + one[key], 0);
  return total(found, "volume") * square(total(judged, "size") / total(judged, "volume"));
}

/** A simple support is often a whole end face held across the beam. That keeps the face's height as it tilts. */
function isPinched(
  { dofs: { model: { mesh } }, removed, tied }: Reduction,
  element: number,
  stretch: Float64Array,
): boolean {
  const { coordinates: x, connectivity: { start, items } } = mesh;
  for (let axis = 0; axis < 3; axis++) {
    if (stretch[axis] < (stretch[0] + stretch[1] + stretch[2]) / 5) continue;
    let level: number | undefined;
    for (let k = start[element]; k < start[element + 1]; k++) {
      const unknown = 3 * items[k] + axis;
      if (removed[unknown] && !tied.has(unknown) && x[unknown] !== (level ??= x[unknown])) return true;
    }
  }
  return false;
}
