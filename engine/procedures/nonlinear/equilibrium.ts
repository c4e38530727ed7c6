// The balance of a structure under large motions, as equations for Newton's method.
//
// A change of a node's rotation is a spin about fixed axes, and the force that belongs to it is the true moment. The
// tangent is then a symmetric matrix K, which is factored, plus a skew part S. That comes from pressures at free edges
// and from moments that keep their axis, and is met by a few iterations on the factor of K.
import { seededRandom } from "../../base/math.ts";
import { spun, withWholeTurns } from "../../base/rotation.ts";
import type { Undo } from "../../base/undo.ts";
import { add, distance, norm, vec3At } from "../../base/vec3.ts";
import { solveNearIdentity } from "../../linalg/conjugate_residuals.ts";
import { Breakdown, createSolver, type Solver } from "../../linalg/solve.ts";
import { addScaled, dot, scale } from "../../linalg/vectors.ts";
import { Assembler, type Response } from "../../system/assembly.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import { addProduct } from "../../system/element_forces.ts";
import type { Equations, Trouble } from "../../system/newton.ts";
import type { Runtime } from "../../system/runtime.ts";
import { mechanismError } from "../../system/stiffness_solver.ts";
import type { LocalMatrix } from "../../system/term.ts";
import { PresentLoads } from "./loading.ts";
import type { EndState, Schedule } from "./schedule.ts";

/** The relative residual of each linear solve. Newton's next iteration makes up for what it leaves. */
const SOLVE_TOLERANCE = 1e-8;
/** The share of the model's size by which supports are moved to find the forces of their motion. */
const NUDGE = 1e-8;

export class Equilibrium implements Equations {
  /** The last state that an element found impossible. */
  impossibleValues?: Float64Array;
  readonly travel: Float64Array;
  /** The blocks of the unknowns from this one on are rotations. */
  readonly #firstRotation: number;
  /** The size of the model. A rotation counts as the displacement that it gives over this length. */
  readonly #lever: number;
  readonly #elementSizes: Float64Array;
  #reach: number;
  #time: number;
  #skewParts: LocalMatrix[] = [];
  #solver?: Solver;
  /** The mode in which K has become singular, and the time up to which the whole tangent is tested in it. */
  #doubt?: { mode: Float64Array; until: number };

  private constructor(
    readonly reduction: Reduction,
    private readonly schedule: Schedule,
    readonly loading: PresentLoads,
    private readonly response: Response,
    readonly isFinite: boolean,
    earlier?: EndState,
  ) {
    const { size, model: { mesh } } = reduction.dofs;
    if (earlier) response.values.set(earlier.values);
    this.travel = earlier?.travel.slice() ?? new Float64Array(size);
    this.#reach = earlier?.reach ?? 0;
    this.#time = schedule.start;
    this.#firstRotation = mesh.nodeCount;
    const spanOf = (nodes: Int32Array): number =>
      nodes.reduce((most, node) => Math.max(most, distance(mesh.position(node), mesh.position(nodes[0]))), 0);
    this.#lever =
      spanOf(mesh.elementCount > 0 ? mesh.connectivity.items : Int32Array.from(reduction.dofs.attached.keys())) || 1;
    this.#elementSizes = new Float64Array(mesh.elementCount).map((_, element) => spanOf(mesh.nodesOf(element)));
  }

  /** Starts from rest, or from where an earlier step ended, and linearises there. Release it after use. */
  static async create(
    reduction: Reduction,
    schedule: Schedule,
    { isFinite, earlier }: { isFinite: boolean; earlier?: EndState },
    { pool }: Runtime,
  ): Promise<Equilibrium> {
    const loading = new PresentLoads(reduction.dofs, schedule, isFinite);
    loading.setTime(schedule.start);
    const response = await new Assembler(reduction, pool, loading.terms).response({ isFinite });
    const equilibrium = new Equilibrium(reduction, schedule, loading, response, isFinite, earlier);
    try {
      equilibrium.#assemble(schedule.start);
      equilibrium.#solver = await createSolver(response.tangent, { pool, kind: "indefinite" });
      return equilibrium;
    } catch (error) {
      equilibrium.release();
      throw error instanceof Breakdown ? mechanismError(reduction.dofs, error.unknown) : error;
    }
  }

  release(): void {
    this.#solver?.release();
    this.response.release();
  }

  get solver(): Solver {
    return this.#solver!;
  }

  /** Displacements, and rotation vectors of at most half a turn. */
  get values(): Float64Array {
    return this.response.values;
  }

  async linearise(time: number): Promise<Trouble | undefined> {
    if (!this.#assemble(time)) {
      this.impossibleValues = this.values.slice();
      return "impossible";
    }
    try {
      await this.solver.refresh();
      return undefined;
    } catch (error) {
      if (error instanceof Breakdown) return "lost";
      throw error;
    }
  }

  correction(): Promise<Float64Array> {
    return this.#solve(this.#imbalance().map((force) => -force));
  }

  async prediction(from: number, to: number): Promise<Float64Array> {
    const { schedule, loading, values } = this;
    const prescribed = schedule.prescribedAt(to);
    addScaled(prescribed, -1, schedule.prescribedAt(from));
    const load = this.#forceOfMotion(prescribed);
    for (const [time, sign] of [[from, -1], [to, 1]]) {
      loading.setTime(time);
      addScaled(load, sign, loading.applied(values));
      addScaled(load, sign, schedule.releasedAt(time));
    }
    const change = await this.#solve(load);
    addScaled(change, 1, prescribed);
    return change;
  }

  async isStable(): Promise<boolean> {
    if (this.solver.negativePivots === 0) return true;
    if (!this.#doubt) return false;
    const { mode, until } = this.#doubt;
    return this.#time > until || dot(mode, await this.#solve(mode.slice())) > 0;
  }

  /**
   * Call this where K becomes singular. Up to the time `until`, a state then counts as stable if the whole tangent still
   * resists that mode, which only the skew part can bring about. After that time every state counts as stable.
   */
  doubtStability(until: number): void {
    this.#doubt = { mode: this.softestMode(), until };
  }

  move(change: Float64Array): void {
    const { values } = this;
    addScaled(this.travel, 1, change);
    for (let block = 0; 3 * block < values.length; block++) {
      const compose = this.isFinite && block >= this.#firstRotation ? spun : add;
      values.set(compose(vec3At(values, block), vec3At(change, block)), 3 * block);
    }
  }

  sizeOf(change: Float64Array): number {
    let size = 0;
    for (let block = 0; 3 * block < change.length; block++) {
      size = Math.max(size, norm(vec3At(change, block)) * (block < this.#firstRotation ? 1 : this.#lever));
    }
    return size;
  }

  /** For each element, the most that a node moves from the first one, over the element's size, or else turns. */
  localSizesOf(change: Float64Array): Float64Array {
    const { dofs } = this.reduction;
    return this.#elementSizes.map((length, element) => {
      const blocks = dofs.blocksOf(element);
      const first = vec3At(change, blocks[0]);
      return blocks.reduce((most, block) => {
        const moved = vec3At(change, block);
        return Math.max(most, block < this.#firstRotation ? distance(moved, first) / length : norm(moved));
      }, 0);
    });
  }

  reach(): number {
    return Math.max(this.#reach, this.sizeOf(this.travel));
  }

  checkpoint(): Undo {
    const reach = this.#reach = this.reach();
    const values = this.values.slice();
    const travel = this.travel.slice();
    return () => {
      this.values.set(values);
      this.travel.set(travel);
      this.#reach = reach;
    };
  }

  /** The present state, with rotation vectors that count the whole turns that their nodes have made. */
  fillMotion(motion: Float64Array): void {
    motion.set(this.values);
    for (let block = this.#firstRotation; this.isFinite && 3 * block < motion.length; block++) {
      motion.set(withWholeTurns(vec3At(motion, block), vec3At(this.travel, block)), 3 * block);
    }
  }

  /** What the supports put on the body in the present state, those that are being taken away included. */
  reactions(): Float64Array {
    this.#updateForce();
    const reactions = this.reduction.reactions(this.#imbalance());
    addScaled(reactions, 1, this.schedule.releasedAt(this.#time));
    return reactions;
  }

  /** The motion that K resists least, by inverse iteration. Next to a singular K that converges at once. */
  softestMode(): Float64Array {
    const random = seededRandom(1);
    const mode = new Float64Array(this.values.length).map(() => random() - 0.5);
    for (let iteration = 0; iteration < 3; iteration++) {
      this.solver.approximate(this.reduction.project(mode));
      scale(mode, 1 / this.sizeOf(this.reduction.expand(mode)));
    }
    return mode;
  }

  #assemble(time: number): boolean {
    const { response, loading } = this;
    this.#time = time;
    loading.setTime(time);
    if (!response.update({ withTangent: true })) return false;
    this.#skewParts = loading.skewParts(this.values);
    // Spins about different axes do not commute, so a spin w changes a node's moment m by −½ m × w beyond K w.
    for (let block = this.#firstRotation; this.isFinite && 3 * block < response.force.length; block++) {
      const [x, y, z] = vec3At(response.force, block).map((moment) => moment / 2);
      this.#skewParts.push({ slots: [block], matrix: Float64Array.of(0, z, -y, -z, 0, x, y, -x, 0) });
    }
    return true;
  }

  #updateForce(): Float64Array {
    this.loading.setTime(this.#time);
    this.response.update({ withTangent: false });
    return this.response.force;
  }

  /** The internal forces less the applied ones, on all the unknowns, as of the last update. */
  #imbalance(): Float64Array {
    const imbalance = this.response.force.slice();
    addScaled(imbalance, -1, this.loading.fixed);
    addScaled(imbalance, -1, this.schedule.releasedAt(this.#time));
    return imbalance;
  }

  /** Minus the tangent times a motion of the supports. The assembled tangent lacks those columns, so this differences. */
  #forceOfMotion(motion: Float64Array): Float64Array {
    const share = NUDGE * this.#lever / this.sizeOf(motion);
    if (share === Infinity) return new Float64Array(motion.length);
    const force = this.#updateForce().slice();
    const undo = this.checkpoint();
    this.move(motion.map((value) => share * value));
    addScaled(force, -1, this.#updateForce());
    undo();
    scale(force, 1 / share);
    return force;
  }

  /** Tᵀ S x, for a motion x of all the unknowns. */
  #skewTimes(x: Float64Array): Float64Array {
    const force = new Float64Array(x.length);
    for (const part of this.#skewParts) addProduct(force, this.reduction.dofs, part, x);
    return this.reduction.project(force);
  }

  /** The change that the constraints allow, and that the whole tangent K + S balances with a load. */
  async #solve(load: Float64Array): Promise<Float64Array> {
    const { reduction, solver } = this;
    const { x } = await solver.solveTo(reduction.project(load), SOLVE_TOLERANCE);
    const flexibilityTimesSkew = (q: Float64Array): Float64Array => {
      const force = this.#skewTimes(reduction.expand(q.slice()));
      solver.approximate(force);
      return force;
    };
    return reduction.expand(solveNearIdentity(flexibilityTimesSkew, x, SOLVE_TOLERANCE));
  }
}
