import { InputError, SolveError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { addAt, dot, subtract } from "../../base/vec3.ts";
import { actsIn } from "../../model/conditions.ts";
import type { Contact, History, Wall } from "../../model/dynamics.ts";
import { nodeTolerances } from "../../model/topology.ts";
import type { Motion } from "./lumped_model.ts";
import { PushTally } from "./push_tally.ts";
import type { Supports } from "./supports.ts";

/** The sweeps end when no node is further inside than this fraction of the deepest before them. */
const TOLERANCE = 1e-10;

const MAX_SWEEPS = 200;
/** A node that a wall can move by less than this fraction of a free one's motion is held. */
const HELD = 1e-9;
/** A node that ends an increment inside by less than this fraction of its approach in it has only just arrived. */
const ARRIVED = 1e-6;

/** How an impulse on one pair changes the speed at which each pair opens. */
interface ImpulseResponse {
  readonly own: number;
  readonly pairs: number[];
  readonly speeds: number[];
}

/**
 * Rigid walls. Each increment they give the least impulses that keep every node outside, so there is no penetration
 * and no penalty stiffness. A *pair* is a wall and a node that it may stop.
 */
export class Walls {
  readonly walls: Wall[];
  /** Per wall, its force in the last increment. */
  readonly forces: Float64Array;
  /** The pairs that the last increment pushed, or could have pushed. */
  readonly #active: number[] = [];
  readonly #isActive: Uint8Array;
  readonly #nodes: Int32Array;
  readonly #wallOf: Int32Array;
  readonly #initialGaps: Float64Array;
  readonly #gaps: Float64Array;
  readonly #impulses: Float64Array;
  readonly #firstPair: number[] = [0];
  /** The pairs whose node a row ties to other unknowns. */
  readonly #tied: number[];
  readonly #responses = new Map<number, ImpulseResponse>();
  #revision = 0;
  readonly #tallies: PushTally[];

  constructor(readonly supports: Supports) {
    const { inertia: { masses, dofs: { model, attached } }, step } = supports;
    this.walls = model.walls.values().filter((wall) => actsIn(wall, step));
    const nodes = this.walls.map((wall) => (wall.nodes ?? [...attached.keys()]).filter((node) => masses[node] > 0));
    for (const own of nodes) this.#firstPair.push(this.#firstPair.at(-1)! + own.length);
    this.#nodes = Int32Array.from(nodes.flat());
    this.#wallOf = Int32Array.from(nodes.flatMap((own, wall) => own.map(() => wall)));
    this.#initialGaps = Float64Array.from(this.#nodes, (node, pair) => this.#initialGap(node, this.#wall(pair)));
    this.#gaps = new Float64Array(this.#nodes.length);
    this.#impulses = new Float64Array(this.#nodes.length);
    this.#isActive = new Uint8Array(this.#nodes.length);
    this.#tied = [...this.#nodes.keys()].filter((pair) => supports.ties(this.#nodes[pair]));
    this.forces = new Float64Array(this.walls.length);
    this.#tallies = this.walls.map(() => new PushTally());
    const idle = this.walls.find((_, wall) => nodes[wall].length === 0);
    if (idle) throw new InputError("None of the nodes that this wall may stop has mass. Pick the body.", idle.origin);
  }

  #wall(pair: number): Wall {
    return this.walls[this.#wallOf[pair]];
  }

  #initialGap(node: number, { point, normal, origin }: Wall): number {
    const { mesh } = this.supports.inertia.dofs.model;
    const gap = dot(subtract(mesh.position(node), point), normal);
    if (gap >= 0 || -gap <= mesh.derived(nodeTolerances)[node]) return Math.max(gap, 0);
    throw new InputError(
      `The ${mesh.describeNode(node)} starts ${formatNumber(-gap)} behind this wall. Point "normal" at the body, ` +
        `move the wall, or leave the node out with "on".`,
      origin,
    );
  }

  /** Corrects the increment from `from` to `next`, which starts at `time` and whose forces act for the time `kick`. */
  enforce(next: Motion, from: Motion, time: number, increment: number, kick: number): void {
    const deepest = this.#findGaps(next.u, from.u);
    const { masses } = this.supports.inertia;
    this.forces.fill(0);
    if (deepest === 0) return;
    if (this.#revision !== this.supports.revision) {
      this.#responses.clear();
      this.#revision = this.supports.revision;
    }
    for (let sweep = 0; sweep < MAX_SWEEPS && this.#sweep(time, increment) > TOLERANCE * deepest;) sweep++;
    for (const pair of this.#active) {
      const node = this.#nodes[pair];
      const speed = this.#impulses[pair] / masses[node];
      const { normal } = this.#wall(pair);
      addAt(next.v, node, normal, speed);
      addAt(next.u, node, normal, speed * increment);
      this.forces[this.#wallOf[pair]] += this.#impulses[pair] / kick;
    }
    this.supports.correct(next, from, increment);
  }

  /** Returns the depth of the node that is furthest inside. */
  #findGaps(u: Float64Array, before: Float64Array): number {
    const nodes = this.#nodes;
    const gaps = this.#gaps;
    const initial = this.#initialGaps;
    for (const pair of this.#active) this.#isActive[pair] = this.#impulses[pair] = 0;
    this.#active.length = 0;
    let deepest = 0;
    for (let wall = 0; wall < this.walls.length; wall++) {
      const [x, y, z] = this.walls[wall].normal;
      for (let pair = this.#firstPair[wall], end = this.#firstPair[wall + 1]; pair < end; pair++) {
        const at = 3 * nodes[pair];
        const gap = gaps[pair] = initial[pair] + x * u[at] + y * u[at + 1] + z * u[at + 2];
        if (!(gap < 0)) continue;
        // Else rounding would decide whether a wall that is met exactly at the end of an increment pushes in it.
        const approach = initial[pair] + x * before[at] + y * before[at + 1] + z * before[at + 2] - gap;
        if (-gap < ARRIVED * approach) continue;
        this.#activate(pair);
        deepest = Math.max(deepest, -gap);
      }
    }
    return deepest;
  }

  #activate(pair: number): void {
    if (!this.#isActive[pair]) {
      this.#isActive[pair] = 1;
      this.#active.push(pair);
    }
  }

  /** One pass of projected Gauss-Seidel. Returns the most that it moved a node. */
  #sweep(time: number, increment: number): number {
    const gaps = this.#gaps;
    const impulses = this.#impulses;
    let most = 0;
    for (const pair of this.#active) {
      if (gaps[pair] >= 0 && impulses[pair] === 0) continue;
      const { own, pairs, speeds } = this.#responses.get(pair) ?? this.#findResponse(pair);
      if (own === 0) {
        this.#checkHeldNode(pair, time + increment);
        continue;
      }
      const change = Math.max(-impulses[pair], -gaps[pair] / (own * increment));
      impulses[pair] += change;
      most = Math.max(most, Math.abs(change) * own * increment);
      for (let k = 0; k < pairs.length; k++) {
        if ((gaps[pairs[k]] += change * speeds[k] * increment) < 0) this.#activate(pairs[k]);
      }
    }
    return most;
  }

  #checkHeldNode(pair: number, time: number): void {
    const { inertia: { dofs: { model: { mesh } } }, step } = this.supports;
    const node = this.#nodes[pair];
    if (time > step.duration || -this.#gaps[pair] <= mesh.derived(nodeTolerances)[node]) return;
    throw new SolveError(
      `In step ${quote(step.name)} at time ${formatNumber(time)}, a prescribed motion takes ${
        mesh.describeNode(node)
      } ` +
        `through the wall ${quote(this.#wall(pair).name)}. Shorten the motion, or leave the node out with "on".`,
    );
  }

  #findResponse(pair: number): ImpulseResponse {
    const node = this.#nodes[pair];
    const velocity = this.supports.response(node, this.#wall(pair).normal);
    const noise = HELD / this.supports.inertia.masses[node];
    const speedOf = (other: number): number =>
      this.#wall(other).normal.reduce((sum, n, i) => sum + n * velocity(3 * this.#nodes[other] + i), 0);
    const reached = this.supports.ties(node) ? this.#tied : this.#pairsOf(node);
    const pairs = reached.filter((other) => Math.abs(speedOf(other)) > 1e-6 * noise);
    const own = speedOf(pair);
    const response = { own: own > noise ? own : 0, pairs, speeds: pairs.map(speedOf) };
    this.#responses.set(pair, response);
    return response;
  }

  /** The nodes of each wall are in ascending order. */
  #pairsOf(node: number): number[] {
    return this.walls.flatMap((_, wall) => {
      let low = this.#firstPair[wall];
      let high = this.#firstPair[wall + 1] - 1;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (this.#nodes[middle] < node) low = middle + 1;
        else high = middle;
      }
      return this.#nodes[low] === node ? [low] : [];
    });
  }

  /** Σ impulse · velocity, for the impulses of the last increment. */
  power(v: Float64Array): number {
    let sum = 0;
    for (const pair of this.#active) {
      const n = this.#wall(pair).normal;
      const at = 3 * this.#nodes[pair];
      sum += this.#impulses[pair] * (n[0] * v[at] + n[1] * v[at + 1] + n[2] * v[at + 2]);
    }
    return sum;
  }

  /** Counts the last forces as acting at `time` for the time `span`. */
  tally(time: number, span: number): void {
    this.#tallies.forEach((tally, wall) => tally.add(this.forces[wall], time, span));
  }

  contacts(histories: History[]): Map<string, Contact> {
    return new Map(
      this.walls.map(({ name }, wall) => [name, { ...this.#tallies[wall].totals, force: histories[wall] }]),
    );
  }
}
