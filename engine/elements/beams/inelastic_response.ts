// The nodal forces and the tangent of a beam that may yield, or is heated.
//
// The loads along a beam reach its nodes as they do in an elastic one, and are no part of this. They do further work on the
// plastic strains, through the section forces that they give while the nodes are held.
import { matrixTimes, product, timesMatrix, transposed } from "../../linalg/dense.ts";
import { mirrorUpper } from "../elasticity.ts";
import type { ElementState } from "../formulation.ts";
import type { Beam } from "./beam.ts";
import { BeamModes, MODE_COUNT } from "./modes.ts";
import { PlasticBeam } from "./plastic_beam.ts";
import { heldAtRest, NO_SPAN, SPAN } from "./span.ts";
import { BEAM_SIZE } from "./timoshenko.ts";
import { fillDerivatives, type TurnedBeam } from "./turned_beam.ts";

/** It returns false if the sections find no balance. */
export function fillSmallResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  beam: Beam,
  { values, history, span = NO_SPAN }: ElementState,
): boolean {
  const modes = new BeamModes(beam);
  const rows = modes.linearMatrix();
  const strained = matrixTimes(rows, values).map((value, mode) => value - span[SPAN.freeModes + mode]);
  const plastic = history && new PlasticBeam(modes);
  if (plastic?.respond(strained, history!, heldAtRest(span)) === false) return false;
  force.set(timesMatrix(plastic?.forces ?? matrixTimes(modes.stiffness, strained), rows));
  if (!tangent) return true;
  const changes = plastic?.tangentTimes(rows) ?? product(modes.stiffness, rows, MODE_COUNT);
  tangent.set(product(transposed(rows, BEAM_SIZE), changes, MODE_COUNT));
  mirrorUpper(tangent, BEAM_SIZE);
  return true;
}

/** For an elastic beam under finite kinematics. */
export function fillHeatedResponse(
  force: Float64Array,
  tangent: Float64Array | undefined,
  turned: TurnedBeam,
  span: Float64Array,
): void {
  const strained = turned.modes().map((mode, k) => mode.scaled(1, -span[SPAN.freeModes + k]));
  fillDerivatives(force, tangent, new BeamModes(turned.beam).energyOf(strained));
}
