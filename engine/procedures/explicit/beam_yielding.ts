// The beams of a plastic material. A run lumps their mass and their loads at the nodes, so their fibres feel only the ends.
import { SolveError } from "../../base/errors.ts";
import type { Beam } from "../../elements/beams/beam.ts";
import { BeamModes, sectionForce } from "../../elements/beams/modes.ts";
import { beamHistorySize, PlasticBeam } from "../../elements/beams/plastic_beam.ts";
import { BEAM_SIZE } from "../../elements/beams/timoshenko.ts";
import { type YieldedBeam, yieldedBeamOf } from "../../elements/beams/yielded_beam.ts";
import { matrixTimes, timesMatrix, zeros } from "../../linalg/dense.ts";
import { HISTORY } from "../../materials/history.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { RunningPeak } from "./running_peak.ts";

export class YieldingBeam {
  /** Its present state, once a fibre has yielded. */
  yielded?: YieldedBeam;
  readonly historySize: number;
  readonly #plastic: PlasticBeam;
  readonly #rows: number[];
  readonly #motion = zeros(BEAM_SIZE);
  /** There is none until the beam first comes near to yielding. */
  #history?: { accepted: Float64Array; trial: Float64Array };
  /** Whether the last `update` has made a fibre flow. */
  #hasFlowed = false;

  /** `place` is that in `BeamForces`, and `blocks` are the beam's four. */
  constructor(
    readonly beam: Beam,
    readonly element: number,
    readonly place: number,
    private readonly blocks: Int32Array,
  ) {
    const modes = new BeamModes(beam);
    this.#plastic = new PlasticBeam(modes);
    this.#rows = modes.linearMatrix();
    this.historySize = beamHistorySize(beam.section);
  }

  get plasticWork(): number {
    return this.yielded?.history[HISTORY.work] ?? 0;
  }

  /** Puts its nodal forces in place of the elastic ones once it has yielded. It returns what that adds to the strain energy. */
  update(forces: Float64Array, u: Float64Array, mesh: Mesh): number {
    const { blocks } = this;
    const plastic = this.#plastic;
    const motion = this.#motion;
    for (let k = 3; k < BEAM_SIZE; k++) {
      motion[k] = u[3 * blocks[k / 3 | 0] + k % 3] - (k >= 6 && k < 9 ? u[3 * blocks[0] + k % 3] : 0);
    }
    const deformation = matrixTimes(this.#rows, motion);
    const elastic = matrixTimes(plastic.modes.stiffness, deformation);
    if (!this.yielded && this.#isElasticAt(elastic, 0) && this.#isElasticAt(elastic, 1)) return 0;
    const history = this.#history ??= {
      accepted: new Float64Array(this.historySize),
      trial: new Float64Array(this.historySize),
    };
    if (!plastic.respond(deformation, history)) {
      throw new SolveError(
        `The sections of ${mesh.describeElement(this.element)} find no balance. Check the units of the loads, and ` +
          `that the yield stress does not fall with the strain.`,
      );
    }
    this.#hasFlowed = history.trial[HISTORY.flow] > 0;
    [history.accepted, history.trial] = [history.trial, history.accepted];
    this.yielded = yieldedBeamOf(this.beam, history.accepted);
    if (!this.yielded) return 0;
    forces.set(timesMatrix(plastic.forces, this.#rows), BEAM_SIZE * this.place);
    return plastic.forces.reduce(
      (sum, force, mode) =>
        sum + (force * force * plastic.modes.flexibilities[mode] - elastic[mode] * deformation[mode]) / 2,
      this.yielded.lockedEnergy(),
    );
  }

  #isElasticAt(forces: number[], end: number): boolean {
    const { fibres } = this.#plastic;
    const bound = fibres.elasticBound(forces[0], forces[1], sectionForce(forces, end, 2), sectionForce(forces, end, 3));
    return bound <= fibres.firstYield;
  }

  /** A fibre can pass its earlier stress and plastic strain only as it flows. Any frame may hold as much. */
  offerPeaks(time: number, vonMises: RunningPeak, plasticStrain: RunningPeak): void {
    const { yielded } = this;
    if (!yielded) return;
    vonMises.bound = plasticStrain.bound = Infinity;
    if (!this.#hasFlowed) return;
    yielded.stations.forEach(([fraction], k) => {
      if (!yielded.hasYieldedAt(k)) return;
      const peaks = yielded.peaksAt(k);
      vonMises.offerStation(peaks.vonMises, time, this.element, fraction);
      plasticStrain.offerStation(peaks.plasticStrain, time, this.element, fraction);
    });
  }
}
