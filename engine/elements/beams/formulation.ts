import { vec3At } from "../../base/vec3.ts";
import type { ElementState, Formulation, MatrixKind } from "../formulation.ts";
import { fillLinearResponse } from "../linear_response.ts";
import { Beam, type BeamSection } from "./beam.ts";
import { fillHeatedResponse, fillSmallResponse } from "./inelastic_response.ts";
import { fillKinkedResponse } from "./kinked_beam.ts";
import { beamHistorySize } from "./plastic_beam.ts";
import { BEAM_SIZE } from "./timoshenko.ts";
import { TurnedBeam } from "./turned_beam.ts";

/** A beam in a structural step. Its results depend on the loads between its nodes, so they are read from a `Beam`. */
export class BeamFormulation implements Formulation<BeamSection> {
  readonly fields = ["displacement", "rotation"] as const;
  readonly size = BEAM_SIZE;
  #beam!: Beam;

  moveTo(coordinates: Float64Array, section: BeamSection, released: number): void {
    this.#beam = new Beam(vec3At(coordinates, 0), vec3At(coordinates, 1), section, released);
  }

  fillMatrix(out: Float64Array, kind: MatrixKind): void {
    const beam = this.#beam;
    out.set(kind === "mass" ? beam.mass(beam.section.material.density!) : beam.stiffness());
  }

  historySize(): number {
    return beamHistorySize(this.#beam.section);
  }

  /** Under finite kinematics the beam may have releases of its rotations only. */
  fillResponse(force: Float64Array, tangent: Float64Array | undefined, state: ElementState): boolean {
    const { values, isFinite, history, span } = state;
    const beam = this.#beam;
    const isPlain = !history && !span?.some((value) => value !== 0);
    if (!isFinite) {
      return isPlain
        ? fillLinearResponse(force, tangent, this, values)
        : fillSmallResponse(force, tangent, beam, state);
    }
    if (history) return fillKinkedResponse(force, tangent, beam, state);
    const turned = new TurnedBeam(beam, values);
    if (isPlain) turned.fillResponse(force, tangent);
    else fillHeatedResponse(force, tangent, turned, span!);
    return turned.isPossible;
  }
}
