// A cross-section whose fibres yield by von Mises under their normal stress and the shear stress of the torque.
//
// Its four strains are the stretch, the twist and the curvatures about y and z, and its forces are N, T, My and Mz. A
// fibre's shear stress is kept as √3 τ and its shear strain as γ / √3, so that its yield surface is a circle.
import { square } from "../../base/math.ts";
import { solveDense } from "../../linalg/dense.ts";
import type { ElementHistory } from "../../materials/history.ts";
import type { Material } from "../../materials/material.ts";
import { hardeningSlope, type Plasticity, yieldStress } from "../../materials/plasticity.ts";
import type { BeamSection } from "./beam.ts";
import { fibreLayoutOf, type FibrePlace } from "./fibre_layout.ts";

/** The history of a section. While it has not yielded, all its numbers from `plastic` on are zero. */
export const SECTION = { strain: 0, plastic: 4, hasYielded: 8, lockedEnergy: 9, fibres: 10 } as const;
/** The history of a fibre: its plastic strains. The centre of its yield surface is in proportion to the first two. */
export const FIBRE = { normal: 0, shear: 1, equivalent: 2, size: 3 } as const;

/** The share of its elastic stiffness that is added to a section's tangent, so that a hinge's can be inverted. It adds no force. */
const LEAST_STIFFNESS = 1e-8;
const MAX_ITERATIONS = 100;

/** Sections are kept by profile, because a deck may repeat one profile in thousands of them. */
const byProfile = new WeakMap<Material, Map<string, FibreSection>>();
const bySection = new WeakMap<BeamSection, FibreSection>();

/** The section's material must be plastic. */
export function fibreSectionOf(section: BeamSection): FibreSection {
  if (!bySection.has(section)) {
    const known = byProfile.get(section.material) ?? new Map<string, FibreSection>();
    const key = JSON.stringify([section.profile, section.isTruss]);
    if (!known.has(key)) known.set(key, new FibreSection(section));
    byProfile.set(section.material, known);
    bySection.set(section, known.get(key)!);
  }
  return bySection.get(section)!;
}

/** What a section gives under some strains. The work and its error are those of `HISTORY`, per unit length. */
export class SectionResponse {
  readonly forces = new Float64Array(4);
  /** The inverse of the tangent, row-major. */
  readonly flexibility = new Float64Array(16);
  work = 0;
  error = 0;
  flow = 0;
}

export class FibreSection {
  readonly places: readonly FibrePlace[];
  readonly historySize: number;
  readonly law: Plasticity;
  readonly E: number;
  /** Of the scaled shear stress. It is 3 G in a round profile, and in any other whatever gives G J. */
  readonly shearModulus: number;
  /** E A, G J, E Iy and E Iz. */
  readonly rigidities: Float64Array;
  /** The greatest elastic stress in a fibre, per unit of each force. */
  readonly unitStresses: Float64Array;
  readonly firstYield: number;
  /** y, z, the area and the scaled arm of each fibre. */
  readonly #numbers: Float64Array;
  readonly #isTruss: boolean;
  /** The slope of a law that has only one, and otherwise −1. Most do, and they need no iteration. */
  readonly #linearSlope: number;
  readonly #tangent = new Float64Array(16);

  constructor(section: BeamSection) {
    const { material: { elastic: { E }, lame: { mu }, plastic }, properties: { A, Iy, Iz, J } } = section;
    const places = this.places = fibreLayoutOf(section);
    const most = (key: "y" | "z" | "arm"): number => Math.max(...places.map((place) => place[key]));
    const polar = places.reduce((sum, { area, arm }) => sum + area * arm * arm, 0) || J;
    this.historySize = SECTION.fibres + FIBRE.size * places.length;
    this.law = plastic!;
    this.E = E;
    this.shearModulus = 3 * mu * J / polar;
    this.rigidities = Float64Array.of(E * A, mu * J, E * Iy, E * Iz);
    this.unitStresses = Float64Array.of(1 / A, Math.sqrt(3) * most("arm") / polar, most("z") / Iy, most("y") / Iz);
    this.firstYield = yieldStress(this.law, 0);
    this.#numbers = Float64Array.from(places.flatMap(({ y, z, area, arm }) => [y, z, area, arm / Math.sqrt(3)]));
    this.#isTruss = section.isTruss === true;
    this.#linearSlope = this.law.kind === "linear" ? this.law.hardening : -1;
  }

  /** No fibre of an elastic section has more von Mises stress under these forces. */
  elasticBound(N: number, T: number, My: number, Mz: number): number {
    const of = this.unitStresses;
    return Math.sqrt(square(of[0] * Math.abs(N) + of[2] * Math.abs(My) + of[3] * Math.abs(Mz)) + square(of[1] * T));
  }

  /** The section's history lies at `at`. The caller has put the strains into the trial one, and this writes the rest. A stress that passes the yield stress by under the share `skin` is elastic. */
  respond(out: SectionResponse, history: ElementHistory, at: number, skin: number): void {
    const { accepted, trial } = history;
    const { forces, flexibility } = out;
    out.work = out.error = out.flow = 0;
    flexibility.fill(0);
    for (let c = 0; c < 4; c++) {
      forces[c] = this.rigidities[c] * trial[at + SECTION.strain + c];
      flexibility[5 * c] = 1 / this.rigidities[c];
    }
    const hadYielded = accepted[at + SECTION.hasYielded] !== 0;
    if (!hadYielded && this.elasticBound(forces[0], forces[1], forces[2], forces[3]) <= this.firstYield) {
      if (trial[at + SECTION.hasYielded] !== 0) trial.fill(0, at + SECTION.plastic, at + this.historySize);
      return;
    }
    let locked = this.#sumFibres(out, history, at, skin);
    const hasYielded = hadYielded || out.flow > 0;
    for (let c = 0; c < 4; c++) {
      const elastic = forces[c] / this.rigidities[c];
      const plastic = at + SECTION.plastic + c;
      trial[plastic] = out.flow > 0 ? trial[at + SECTION.strain + c] - elastic : accepted[plastic];
      locked -= forces[c] * elastic / 2;
    }
    trial[at + SECTION.hasYielded] = +hasYielded;
    trial[at + SECTION.lockedEnergy] = hasYielded && !this.#isTruss ? locked : 0;
    if (out.flow === 0) return;
    const tangent = this.#tangent;
    for (let c = 0; c < 4; c++) {
      tangent[5 * c] += this.rigidities[c] * (this.#isTruss && c > 0 ? 1 : LEAST_STIFFNESS);
      flexibility[5 * c] = 1;
      for (let d = 0; d < c; d++) tangent[4 * c + d] = tangent[4 * d + c];
    }
    solveDense(flexibility, tangent, 4, 4);
  }

  /** Takes each fibre to its yield surface by the backward Euler method. It returns the elastic energy. */
  #sumFibres(out: SectionResponse, { accepted, trial }: ElementHistory, at: number, skin: number): number {
    const { E, shearModulus: S, law } = this;
    const { kinematic: H = 0 } = law;
    const numbers = this.#numbers;
    const K = this.#tangent.fill(0);
    const forces = out.forces.fill(0);
    const stretch = trial[at];
    const twist = trial[at + 1];
    const aboutY = trial[at + 2];
    const aboutZ = trial[at + 3];
    const linear = this.#linearSlope;
    let energy = 0;
    for (let k = 0, own = at + SECTION.fibres; k < numbers.length; k += 4, own += FIBRE.size) {
      const y = numbers[k];
      const z = numbers[k + 1];
      const area = numbers[k + 2];
      const arm = numbers[k + 3];
      const normal = trial[own + FIBRE.normal] = accepted[own + FIBRE.normal];
      const shear = trial[own + FIBRE.shear] = accepted[own + FIBRE.shear];
      const earlier = trial[own + FIBRE.equivalent] = accepted[own + FIBRE.equivalent];
      let sigma = E * (stretch + z * aboutY - y * aboutZ - normal);
      let tau = S * (arm * twist - shear);
      let ofNormal = E;
      let ofShear = S;
      let ofBoth = 0;
      const a = sigma - H * normal;
      const b = tau - H * shear;
      const before = linear < 0 ? yieldStress(law, earlier) : this.firstYield + linear * earlier;
      if (a * a + b * b > before * before * (1 + 2 * skin)) {
        const increment = linear >= 0 && b * b <= Number.EPSILON * before * before
          ? (Math.abs(a) - before) / (E + H + linear)
          : this.#plasticIncrement(a, b, earlier);
        const size = linear < 0 ? yieldStress(law, earlier + increment) : before + linear * increment;
        const slope = linear < 0 ? hardeningSlope(law, earlier + increment) : linear;
        const overA = 1 / (size + (E + H) * increment);
        const overB = 1 / (size + (S + H) * increment);
        const m = a * overA;
        const n = b * overB;
        trial[own + FIBRE.normal] += increment * m;
        trial[own + FIBRE.shear] += increment * n;
        trial[own + FIBRE.equivalent] += increment;
        sigma = H * normal + (size + H * increment) * m;
        tau = H * shear + (size + H * increment) * n;
        const loss = (size - increment * slope) / (m * m * (slope + E + H) * overA + n * n * (slope + S + H) * overB);
        ofNormal = E * overA * (size + H * increment - loss * m * m * E * overA);
        ofShear = S * overB * (size + H * increment - loss * n * n * S * overB);
        ofBoth = -loss * m * E * overA * n * S * overB;
        const mean = linear < 0
          ? (before + 4 * yieldStress(law, earlier + increment / 2) + size) / 6
          : (before + size) / 2;
        const work = area * increment * (mean + H * (normal * m + shear * n + increment / 2));
        // The method takes the last direction of flow for the whole increment, which errs by about half the angle turned.
        const lastA = E * (accepted[at] + z * accepted[at + 2] - y * accepted[at + 3] - normal) - H * normal;
        const lastB = S * (arm * accepted[at + 1] - shear) - H * shear;
        out.work += work;
        out.error += work * Math.abs(lastA * n - lastB * m) / size * E * increment * overA / 2;
        out.flow = Math.max(out.flow, increment);
      }
      energy += area * (sigma * sigma * S + tau * tau * E);
      forces[0] += area * sigma;
      forces[1] += area * tau * arm;
      forces[2] += area * sigma * z;
      forces[3] -= area * sigma * y;
      ofNormal *= area;
      ofBoth *= area * arm;
      K[0] += ofNormal;
      K[1] += ofBoth;
      K[2] += ofNormal * z;
      K[3] -= ofNormal * y;
      K[5] += ofShear * area * arm * arm;
      K[6] += ofBoth * z;
      K[7] -= ofBoth * y;
      K[10] += ofNormal * z * z;
      K[11] -= ofNormal * y * z;
      K[15] += ofNormal * y * y;
    }
    return energy / (2 * E * S);
  }

  /** The plastic strain that takes the trial stress (a, b), from the centre of the yield surface, back onto it. */
  #plasticIncrement(a: number, b: number, earlier: number): number {
    const { law } = this;
    const ofA = this.E + (law.kinematic ?? 0);
    const ofB = this.shearModulus + (law.kinematic ?? 0);
    let low = 0;
    let high = Math.abs(a) / ofA + Math.abs(b) / ofB;
    let increment = 0;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const size = yieldStress(law, earlier + increment);
      const overA = 1 / (size + ofA * increment);
      const overB = 1 / (size + ofB * increment);
      const m = a * a * overA * overA;
      const n = b * b * overB * overB;
      const excess = Math.sqrt(m + n) - 1;
      if (Math.abs(excess) <= 1e-15) break;
      if (excess > 0) low = increment;
      else high = increment;
      const slope = hardeningSlope(law, earlier + increment);
      increment += excess * (m + n) / (m * (slope + ofA) * overA + n * (slope + ofB) * overB);
      if (!(increment > low && increment < high)) increment = (low + high) / 2;
    }
    return increment;
  }
}
