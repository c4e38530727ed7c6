// A beam element bends as a cubic, so it can neither buckle nor sag truly between its own two nodes.
import { square } from "../../base/math.ts";
import type { Frame } from "../frame.ts";
import { formatNumber } from "../../base/text.ts";
import { norm } from "../../base/vec3.ts";
import { TurnedBeam } from "../../elements/beams/turned_beam.ts";
import { beamElements, beamOf, nodalMotion } from "../../system/beams/beam_of.ts";
import type { BeamLoads } from "../../system/beams/loads.ts";
import type { Dofs } from "../../system/dofs.ts";

/** A buckling load is about 1% too high where each element carries a quarter of its own Euler load, and 22% at all of it. */
const TOLERATED_EULER_SHARE = 0.5;
/** The share of the largest displacement of a beam that may be left out between two nodes. */
const TOLERATED_SAG_SHARE = 0.02;

/** Warns of the element that carries the greatest share of its own Euler load, if that is too great. */
export function compressionWarning(dofs: Dofs, frame: Frame, where: string): string | undefined {
  const worst = { element: -1, share: TOLERATED_EULER_SHARE };
  for (const element of dofs.model.mesh.derived(beamElements)) {
    const beam = beamOf(dofs.model, element);
    // A truss has no section that could tell.
    if (beam.section.isTruss) continue;
    const eulerLoad = square(Math.PI / beam.length) * Math.min(...beam.local.planes.map(({ EI }) => EI));
    const share = -frame.beams!(element, beam).forces(0.5)[0] / eulerLoad;
    if (share > worst.share) Object.assign(worst, { element, share });
  }
  if (worst.element < 0) return undefined;
  return `In ${where}, ${dofs.model.mesh.describeElement(worst.element)} carries ${formatNumber(worst.share, 2)} ` +
    `times the Euler load of its own length. One element cannot buckle truly between its nodes, so the model is too ` +
    `stiff and buckles too late, or not at all. Divide each compressed member into four elements or more.`;
}

/** Warns of the element that its own line load would make sag most, if that is a noticeable share of the motion. */
export function sagWarning(dofs: Dofs, motion: Float64Array, loads: BeamLoads, where: string): string | undefined {
  const worst = { element: -1, sag: 0 };
  let largest = 0;
  for (const element of dofs.model.mesh.derived(beamElements)) {
    const turned = turnedBeamOf(dofs, element, motion);
    for (const fraction of [0, 0.5, 1]) largest = Math.max(largest, norm(turned.motionAt(fraction).displacement));
    const load = loads(element, turned.beam);
    const sag = load ? turned.sagBetweenNodes(load) : 0;
    if (sag > worst.sag && sag > Number.EPSILON * turned.beam.length) Object.assign(worst, { element, sag });
  }
  if (worst.sag <= TOLERATED_SAG_SHARE * largest) return undefined;
  return `In ${where}, the load along ${dofs.model.mesh.describeElement(worst.element)} would make it sag by up to ` +
    `${formatNumber(worst.sag, 2)} between its nodes. The step leaves that out, so the displacement and the stress ` +
    `there are rough. Divide the beam into more elements.`;
}

export function axialStrainOf(dofs: Dofs, { beams, unknowns }: Frame, element: number): number {
  const beam = beamOf(dofs.model, element);
  const kinks = beam.section.material.plastic && beams!(element, beam).yielded?.kinks();
  return new TurnedBeam(beam, nodalMotion(dofs, element, unknowns!), kinks).axialStrain().value;
}

function turnedBeamOf(dofs: Dofs, element: number, motion: Float64Array): TurnedBeam {
  return new TurnedBeam(beamOf(dofs.model, element), nodalMotion(dofs, element, motion));
}
