import { exp } from "../../base/math.ts";
import { addScaled, cross, normalize, scale, type Vec3, vec3At } from "../../base/vec3.ts";
import type { ElementHistory } from "../../materials/history.ts";
import { STATE } from "../../materials/material.ts";
import { STRAIN } from "./kinematics.ts";
import { laminateOf } from "./laminate.ts";
import { LAYER_STATE, SCALAR, SHEAR, SIDES, TENSOR } from "./layer_state.ts";
import { heightsOf, type Layup, levelOf } from "./layup.ts";
import type { WallLevel } from "./levels.ts";
import type { NonlinearWall } from "./nonlinear_wall.ts";
import { PlaneStretch } from "./plane_stretch.ts";
import { FRAME, slopeAlong, TangentFrames, VANISHING } from "./tangent_frames.ts";
import { fillInPlaneTensor } from "./wall_state.ts";

/** Where each kind of `LAYER_STATE` starts among the numbers of a point. They are along its axes, which turn with the wall. */
const OWN = { shears: 3 * TENSOR.count, scalars: 3 * TENSOR.count + 2 * SHEAR.count } as const;
const OWN_SIZE = OWN.scalars + SCALAR.count;

/** Fills the `LAYER_STATE` of a wall. The stress is Cauchy's, the strain is logarithmic, and forces are per present length. */
export class LayerOutputs {
  readonly #own = new Float64Array(OWN_SIZE);
  readonly #atNodes: Float64Array;
  readonly #nodes: TangentFrames;
  readonly #stretch = new PlaneStretch();
  /** The strains that `Laminate` finds the transverse shear from, and its answer. */
  readonly #shears = new Float64Array(8);
  readonly #sheared = new Float64Array(STATE.size);
  #layup!: Layup;

  /** `toNodes` has a row for each node, which weighs the points. */
  constructor(private readonly wall: NonlinearWall, private readonly toNodes: Float64Array) {
    const { shape } = wall.linear;
    this.#atNodes = new Float64Array(OWN_SIZE * shape.nodeCount);
    this.#nodes = new TangentFrames(shape, shape.nodes);
  }

  /** The wall must have been moved to its element. Only the whole wall, which is the `layer` 0, has forces and moments. */
  fill(out: Float64Array, values: Float64Array, layup: Layup, layer: number, history?: ElementHistory): void {
    const { wall, wall: { places, linear: { shape: { nodeCount } } } } = this;
    const request = wall.requestOf(history, false);
    const atNodes = this.#atNodes.fill(0);
    this.#layup = layup;
    wall.strain(values);
    for (let q = 0; q < places.length; q++) {
      const own = this.#own.fill(0);
      wall.moveLawTo(q, request);
      if (layer === 0) this.#addForces(q);
      SIDES.forEach((at, side) => {
        const level = levelOf(layup, { at, layer: layer || undefined });
        if (level) this.#addSide(q, side, level.layer, level.share);
      });
      for (let a = 0; a < nodeCount; a++) {
        for (let k = 0; k < OWN_SIZE; k++) atNodes[a * OWN_SIZE + k] += this.toNodes[a * places.length + q] * own[k];
      }
    }
    if (wall.isFinite) this.#nodes.moveTo(wall.finite().positions, wall.finite().centre.frames[0]);
    for (let a = 0; a < nodeCount; a++) this.#fillNode(out, a);
  }

  #addForces(q: number): void {
    const { law, levels, isFinite, pointStrains, places: { [q]: { scale, area } }, linear } = this.wall;
    const { offset, thickness } = this.#layup;
    const stretch = this.#stretch;
    for (const level of levels.all) {
      const lever = law.thicknessRatio * scale * (level.height + offset * thickness);
      law.respondAt(level);
      stretch.moveTo(law.strain, isFinite);
      stretch.addTensor(this.#own, 3 * TENSOR.force, law.stress, scale * level.weight / stretch.area);
      stretch.addTensor(this.#own, 3 * TENSOR.moment, law.stress, lever * scale * level.weight / stretch.area);
    }
    if (!linear.bends) return;
    const [first, second] = [STRAIN.shear, STRAIN.shear + 1].map((c) =>
      linear.matrix.moduli[q][c * STRAIN.count + STRAIN.shear] * pointStrains[STRAIN.shear] +
      linear.matrix.moduli[q][c * STRAIN.count + STRAIN.shear + 1] * pointStrains[STRAIN.shear + 1]
    );
    stretch.moveTo(pointStrains, isFinite);
    stretch.addVector(this.#own, OWN.shears + 2 * SHEAR.force, first, second, 1 / (area * stretch.area));
  }

  /** A plastic layer is known only at its levels, so a side between two of them takes a share of each. */
  #addSide(q: number, side: number, layer: number, share: number): void {
    const { material, thickness } = this.#layup.layers[layer];
    const levels = this.wall.levels.ofLayer[layer];
    if (this.wall.linear.bends) this.#findShear(q, layer, share);
    if (!material.plastic) {
      return this.#addLevel(q, side, { layer, height: heightsOf(this.#layup)[layer] + share * thickness, at: 0 }, 1);
    }
    levels.forEach((level, k) => {
      const weight = 1 - Math.abs(share * (levels.length - 1) - k);
      if (weight > 0) this.#addLevel(q, side, level, weight);
    });
  }

  /** Leaves the shear stress and strain in `#sheared`, along the wall's axes. */
  #findShear(q: number, layer: number, share: number): void {
    const { pointStrains: { [STRAIN.shear]: first, [STRAIN.shear + 1]: second }, places } = this.wall;
    const { cosine, sine, scale, heating } = places[q];
    const laminate = laminateOf(this.#layup);
    laminate.setScaledHeating(heating, scale);
    this.#shears[6] = cosine * first + sine * second;
    this.#shears[7] = cosine * second - sine * first;
    laminate.fillState(this.#sheared, layer, share, this.#shears);
  }

  #addLevel(q: number, side: number, level: Omit<WallLevel, "weight">, weight: number): void {
    const { law, isFinite, places: { [q]: { cosine, sine } } } = this.wall;
    const { thinning, plasticStrain } = law.respondAt(level)!;
    const own = this.#own;
    const stretch = this.#stretch;
    stretch.moveTo(law.strain, isFinite);
    const perVolume = weight / (isFinite ? stretch.area * exp(thinning) : 1);
    stretch.addTensor(own, 3 * (TENSOR.stress + side), law.stress, perVolume);
    for (let c = 0; c < 3; c++) own[3 * (TENSOR.strain + side) + c] += weight * stretch.strain[c];
    own[OWN.scalars + SCALAR.thinning + side] += weight * thinning;
    own[OWN.scalars + SCALAR.plasticStrain + side] += weight * plasticStrain;
    for (const kind of ["stress", "strain"] as const) {
      const first = this.#sheared[STATE[kind] + 5];
      const second = this.#sheared[STATE[kind] + 4];
      const at = OWN.shears + 2 * (SHEAR[kind] + side);
      stretch.addVector(own, at, cosine * first - sine * second, sine * first + cosine * second, perVolume);
    }
  }

  #fillNode(out: Float64Array, a: number): void {
    const own = this.#atNodes.subarray(a * OWN_SIZE);
    const at = a * LAYER_STATE.size;
    const [first, normal] = this.#axesAt(a);
    const second = cross(normal, first);
    for (let k = 0; k < TENSOR.count; k++) {
      fillInPlaneTensor(
        out,
        at + LAYER_STATE.tensors + 6 * k,
        first,
        second,
        own[3 * k],
        own[3 * k + 1],
        own[3 * k + 2],
      );
    }
    for (let k = 0, from = OWN.shears; k < SHEAR.count; k++, from += 2) {
      out.set(addScaled(scale(first, own[from]), second, own[from + 1]), at + LAYER_STATE.shears + 3 * k);
    }
    out.set(own.subarray(OWN.scalars, OWN_SIZE), at + LAYER_STATE.scalars);
    fillInPlaneTensor(out, at + LAYER_STATE.projector, first, second, 1, 1, 0);
    out.set(normal, at + LAYER_STATE.normal);
  }

  /** The first axis and the normal at a node, turned by the rotation R of the deformation gradient F = R U. */
  #axesAt(a: number): [Vec3, Vec3] {
    const { linear, isFinite, finite } = this.wall;
    const before = linear.nodes.frames[a];
    if (!isFinite) return [vec3At(before, FRAME.first / 3), vec3At(before, FRAME.normal / 3)];
    const now = this.#nodes.frames[a];
    const [centre] = linear.centre.frames;
    const [first, second, normal] = [FRAME.first, FRAME.second, FRAME.normal].map((at) => vec3At(now, at / 3));
    // A collapsed corner has no gradient, and turns as the centre does.
    const isCollapsed = !(before[FRAME.area] > VANISHING * centre[FRAME.area]);
    const [from, to] = isCollapsed ? [centre, finite().centre.frames[0]] : [before, now];
    const F = (i: number, k: number): number => slopeAlong(from, k, to[FRAME.tangents + i], to[FRAME.tangents + 2 + i]);
    return [normalize(addScaled(scale(first, F(0, 0) + F(1, 1)), second, F(1, 0) - F(0, 1))), normal];
  }
}
