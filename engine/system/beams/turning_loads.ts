import type { Beam } from "../../elements/beams/beam.ts";
import { turnedLoad } from "../../elements/beams/span.ts";
import { BEAM_SIZE } from "../../elements/beams/timoshenko.ts";
import { integrateLoad, type LoadIntegrals, TurnedBeam } from "../../elements/beams/turned_beam.ts";
import type { Dofs } from "../dofs.ts";
import type { LocalMatrix, LocalResponse, Term } from "../term.ts";
import { beamElements, beamOf, nodalMotion } from "./beam_of.ts";
import type { BeamLoads } from "./loads.ts";

/**
 * A load along a beam keeps its direction, but the moments that it puts on the nodes change as the beam turns and bends.
 * This term is that change from the nodal forces on the beam at rest, with the sign of an internal force.
 */
export class TurningBeamLoads implements Term {
  #loaded: { element: number; beam: Beam; integrals: LoadIntegrals; atRest: number[] }[] = [];

  constructor(private readonly dofs: Dofs) {}

  setLoads(loads: BeamLoads): void {
    const { model } = this.dofs;
    this.#loaded = model.mesh.derived(beamElements).flatMap((element) => {
      const beam = beamOf(model, element);
      const given = loads(element, beam);
      // The element itself takes the free strain.
      const load = given && turnedLoad(given, (own) => own);
      return load ? [{ element, beam, integrals: integrateLoad(beam, load), atRest: beam.nodalLoads(load) }] : [];
    });
  }

  /** It joins nothing that the beams do not join already. */
  couples(): number[][] {
    return [];
  }

  matrices(): LocalMatrix[] {
    return [];
  }

  *responses(values: Float64Array): Iterable<LocalResponse> {
    for (const { element, beam, integrals, atRest } of this.#loaded) {
      const force = new Float64Array(BEAM_SIZE);
      const matrix = new Float64Array(BEAM_SIZE * BEAM_SIZE);
      new TurnedBeam(beam, nodalMotion(this.dofs, element, values)).fillLoad(force, matrix, integrals);
      yield {
        slots: this.dofs.slotsOf(element),
        force: force.map((turned, k) => atRest[k] - turned),
        matrix: matrix.map((value) => -value),
      };
    }
  }
}
