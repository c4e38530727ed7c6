import { seededRandom } from "../../base/math.ts";
import { dot } from "../../linalg/vectors.ts";
import { CouplingTerms } from "../../system/constraints/couplings/arms.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { StiffnessSolver } from "../../system/stiffness_solver.ts";
import type { LocalMatrix } from "../../system/term.ts";
import type { LinearAnswer, WorkListener } from "./answer.ts";
import { addBarProducts, type Bar, trussBars } from "./bars.ts";
import type { SurveyedBeam } from "./beam_states.ts";
import { BeamTerms } from "./beam_terms.ts";
import type { Operator } from "./descent.ts";
import { pressureMatrices, turningPressures } from "./pressures.ts";
import { SolidSamples } from "./solid_samples.ts";
import { SolidTerms } from "./solid_terms.ts";
import type { Survey } from "./survey.ts";
import { WallTerms } from "./wall_terms.ts";

const EASY_ITERATIONS = 15;

/** The load cases of one solver share their samples, which are freed with the solver. */
const knownSamples = new WeakMap<StiffnessSolver, SolidSamples>();

/**
 * The stiffness K and the geometric stiffness K_G of a solved load case. Vectors
 * hold the reduced unknowns, and then the beams' inner ones, whose stiffness is 1.
 */
export class SecondOrder {
  readonly dofs: Dofs;
  readonly samples: SolidSamples;
  readonly couplings: CouplingTerms;
  readonly stiffness: Operator;
  readonly #solids: SolidTerms;
  readonly #beams: BeamTerms;
  readonly #walls: WallTerms;
  readonly #bars: Bar[];
  #pressures: LocalMatrix[] = [];
  #isRough: boolean;

  constructor(
    readonly reduction: Reduction,
    readonly solver: StiffnessSolver,
    readonly answer: LinearAnswer,
    readonly beams: readonly SurveyedBeam[],
    readonly survey: Survey,
  ) {
    const dofs = this.dofs = reduction.dofs;
    if (!knownSamples.has(solver)) knownSamples.set(solver, new SolidSamples(dofs));
    this.samples = knownSamples.get(solver)!;
    this.couplings = new CouplingTerms(reduction, answer.imbalance);
    this.#solids = new SolidTerms(this.samples, answer);
    this.#beams = new BeamTerms(dofs, beams.filter(({ beam }) => !beam.section.isTruss));
    this.#walls = new WallTerms(survey.walls);
    this.#bars = [...trussBars(dofs, beams), ...survey.springs];
    this.#isRough = survey.walls.samples.count > 0 || turningPressures(dofs, answer.step).length > 0;
    const onNodes = (change: (nodal: Float64Array) => void) => (v: Float64Array): Float64Array => {
      const result = v.slice();
      change(result.subarray(0, dofs.size));
      for (let i = 0; i < dofs.size; i++) if (reduction.removed[i]) result[i] = 0;
      return result;
    };
    this.stiffness = { times: onNodes(solver.multiply), approximate: onNodes(solver.approximate) };
  }

  /** Whether K_G has yet to be sharpened. Till then its walls have rough forces, and its pressures do not turn. */
  get isRough(): boolean {
    return this.#isRough;
  }

  sharpen(): void {
    if (!this.#isRough) return;
    this.#isRough = false;
    this.#walls.sharpen();
    this.#pressures = pressureMatrices(this.reduction, turningPressures(this.dofs, this.answer.step));
  }

  /** K_G v */
  geometric(v: Float64Array, listener?: WorkListener): Float64Array {
    const whole = this.reduction.expand(v.slice());
    const y = new Float64Array(v.length);
    this.#solids.addProduct(y, whole, listener);
    this.#beams.addProduct(y, whole, listener);
    this.#walls.addProduct(y, whole, listener);
    addBarProducts(y, whole, this.#bars, listener);
    for (const local of this.#pressures) addProduct(y, this.dofs, local, whole);
    this.couplings.addProduct(y, whole);
    return this.#reduced(y);
  }

  #reduced(load: Float64Array): Float64Array {
    this.solver.project(this.reduction.project(load).subarray(0, this.dofs.size));
    return load;
  }

  /** ½ uᵀ K_G u of the couplings and some elements: the work of their stresses on the answer's second-order strain. */
  ownWork(counts: (element: number) => boolean): number {
    const { displacement } = this.answer;
    const y = new Float64Array(displacement.length);
    this.couplings.addProduct(y, displacement);
    let sum = dot(y, displacement) / 2;
    const listener: WorkListener = (element, work) => sum += counts(element) ? work / 2 : 0;
    this.#solids.addProduct(y, displacement, listener);
    this.#walls.addProduct(y, displacement, listener);
    addBarProducts(y, displacement, this.survey.springs, listener);
    for (const { element, work } of this.beams) if (counts(element)) sum += work;
    return sum;
  }

  /** The factor by which multigrid's cycle roughly underrates the softest motions. It is 1 for the direct solver. */
  get blindness(): number {
    return Math.max(1, (this.answer.iterations ?? 0) / EASY_ITERATIONS);
  }

  /**
   * Random forces where there is compression. Their variance goes by that compression, which gives a buckling mode a share
   * of the deflection's energy that grows with its length and with its nearness to buckling.
   */
  probeLoad(): Float64Array {
    const { nodeCount } = this.dofs.model.mesh;
    const load = new Float64Array(this.#beams.size);
    const nodal = new Float64Array(nodeCount);
    const inner = load.subarray(this.dofs.size);
    this.#solids.addCompression(nodal);
    this.#beams.addCompression(nodal, inner);
    this.#walls.addCompression(nodal);
    for (const { nodes, tension, length } of this.#bars) {
      for (const node of nodes) nodal[node] += Math.max(0, -tension) * length / 2;
    }
    for (let i = 0; i < 3 * nodeCount; i++) load[i] = nodal[(i / 3) | 0];
    const random = seededRandom(1);
    for (let i = 0; i < load.length; i++) load[i] = Math.sqrt(load[i]) * (2 * random() - 1);
    return this.#reduced(load);
  }
}
