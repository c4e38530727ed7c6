// What a wall gives at its nodes after it has moved far or yielded. Its stress then does not follow from an averaged strain, so
// the stresses themselves are averaged: at the bottom, the middle and the top of one layer, or of the whole wall.
import { cross, dot, normalize, type Vec3, vec3At } from "../../base/vec3.ts";
import { type Material, STATE } from "../../materials/material.ts";
import { fillTurning, multiplySix } from "../../materials/orientation.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { vonMises } from "../../materials/yield_surface.ts";
import { firstAxisOf, type WallSide } from "./layup.ts";
import { between, unshrunkAxes } from "./wall_state.ts";

export const SIDES: readonly WallSide["at"][] = ["bottom", "middle", "top"];

/**
 * The parts that lie in the wall's plane, the shears across it and the numbers, by their place among their kind. All but the
 * force and the moment are there for each of the `SIDES`.
 */
export const TENSOR = { force: 0, moment: 1, stress: 2, strain: 5, count: 8 } as const;
export const SHEAR = { force: 0, stress: 1, strain: 4, count: 7 } as const;
export const SCALAR = { thinning: 0, plasticStrain: 3, count: 6 } as const;

/** Where each kind starts. They are in the global axes, as in `WALL_STATE`, and all shears are a tensor's. */
export const LAYER_STATE = { tensors: 0, shears: 48, scalars: 69, projector: 75, normal: 81, size: 84 } as const;

/** The greatest von Mises stress that a material can have after some plastic strain. */
export function stressLimitOf({ plastic }: Material, plasticStrain: number): number {
  return plastic ? yieldStress(plastic, plasticStrain) + (plastic.kinematic ?? 0) * plasticStrain : Infinity;
}

/** Reads averaged layer states. One object serves point after point. */
export class LayerPoint {
  readonly #turning = new Float64Array(36);
  readonly #local = new Float64Array(6);
  readonly #global = new Float64Array(6);
  #raw!: Float64Array;
  #axes!: [Vec3, Vec3];

  moveTo(raw: Float64Array): void {
    const normal = normalize(vec3At(raw, LAYER_STATE.normal / 3));
    const first = firstAxisOf(undefined, normal, normal);
    const second = cross(normal, first);
    fillTurning(this.#turning, [first, second, normal]);
    this.#raw = raw;
    this.#axes = unshrunkAxes(raw, LAYER_STATE.projector, first, second);
  }

  /** An extrapolated stress in the wall's plane may lie outside the yield surface, and is scaled down to it. */
  fillState(state: Float64Array, at: WallSide["at"], material: Material): void {
    const side = SIDES.indexOf(at);
    const local = this.#local;
    const plasticStrain = Math.max(0, this.#raw[LAYER_STATE.scalars + SCALAR.plasticStrain + side]);
    this.#readTensor(TENSOR.stress + side);
    const kept = Math.min(1, stressLimitOf(material, plasticStrain) / vonMises(local));
    for (let c = 0; c < 6; c++) local[c] *= kept;
    this.#readShear(SHEAR.stress + side);
    multiplySix(state, this.#turning, local);
    this.#readTensor(TENSOR.strain + side);
    this.#readShear(SHEAR.strain + side);
    local[2] = this.#raw[LAYER_STATE.scalars + SCALAR.thinning + side];
    multiplySix(this.#global, this.#turning, local);
    state.set(this.#global, STATE.strain);
    state[STATE.plasticStrain] = plasticStrain;
  }

  fillForce(tensor: Float64Array): void {
    this.#readTensor(TENSOR.force);
    this.#readShear(SHEAR.force);
    multiplySix(tensor, this.#turning, this.#local);
  }

  fillMoment(tensor: Float64Array): void {
    this.#readTensor(TENSOR.moment);
    multiplySix(tensor, this.#turning, this.#local);
  }

  #readTensor(place: number): void {
    const [a, b] = this.#axes;
    const at = LAYER_STATE.tensors + 6 * place;
    const raw = this.#raw;
    this.#local.set([between(a, raw, at, a), between(b, raw, at, b), 0, between(a, raw, at, b), 0, 0]);
  }

  #readShear(place: number): void {
    const shear = vec3At(this.#raw, LAYER_STATE.shears / 3 + place);
    this.#local[4] = dot(shear, this.#axes[1]);
    this.#local[5] = dot(shear, this.#axes[0]);
  }
}
