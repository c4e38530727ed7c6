// The solids' geometric stiffness: vᵀ K_G v = ∫ σ : (∇vᵀ ∇v).
import { dot } from "../../linalg/vectors.ts";
import type { LinearAnswer, WorkListener } from "./answer.ts";
import { lameIn, PointLaw } from "./point_laws.ts";
import type { SolidSamples } from "./solid_samples.ts";
import { compressionBound, fillLinearStrain, fillStress } from "./tensors.ts";

export class SolidTerms {
  /** The stress, as six numbers per sample. */
  readonly #stress: Float64Array;

  constructor(readonly samples: SolidSamples, { dofs = samples.dofs, displacement }: LinearAnswer) {
    const H = new Float64Array(9);
    const strain = new Float64Array(6);
    this.#stress = new Float64Array(6 * samples.count);
    const laws = new PointLaw(dofs);
    for (let sample = 0; sample < samples.count; sample++) {
      const section = dofs.model.sections[samples.elements[sample]];
      const lame = lameIn(section, section.material.lame);
      const law = lame && !dofs.heating ? undefined : laws.at(samples.elements[sample], samples.pointOf(sample));
      samples.fillGradient(H, sample, displacement);
      fillLinearStrain(strain, H);
      law?.removeFreeStrain(strain);
      if (law) law.fillStress(this.#stress, 6 * sample, strain);
      else fillStress(this.#stress, 6 * sample, strain, lame!.lambda, lame!.mu);
    }
  }

  /** y += K_G v */
  addProduct(y: Float64Array, v: Float64Array, listener?: WorkListener): void {
    const { samples } = this;
    const s = this.#stress;
    const H = new Float64Array(9);
    const P = new Float64Array(9);
    for (let sample = 0, at = 0; sample < samples.count; sample++, at += 6) {
      samples.fillGradient(H, sample, v);
      for (let i = 0; i < 9; i += 3) {
        P[i] = H[i] * s[at] + H[i + 1] * s[at + 3] + H[i + 2] * s[at + 5];
        P[i + 1] = H[i] * s[at + 3] + H[i + 1] * s[at + 1] + H[i + 2] * s[at + 4];
        P[i + 2] = H[i] * s[at + 5] + H[i + 1] * s[at + 4] + H[i + 2] * s[at + 2];
      }
      listener?.(samples.elements[sample], samples.weights[sample] * dot(H, P));
      samples.addForces(y, sample, P);
    }
  }

  /** Adds to each node's entry the compression round it, times its volume. */
  addCompression(nodal: Float64Array): void {
    const { samples } = this;
    const { start, items } = samples.dofs.model.mesh.connectivity;
    for (let sample = 0; sample < samples.count; sample++) {
      const first = start[samples.elements[sample]];
      const end = start[samples.elements[sample] + 1];
      const share = Math.abs(samples.weights[sample]) * compressionBound(this.#stress, 6 * sample) / (end - first);
      for (let k = first; k < end; k++) nodal[items[k]] += share;
    }
  }
}
