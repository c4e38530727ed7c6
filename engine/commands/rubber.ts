// The `rubber` parameter of material.define.
import { InputError } from "../base/errors.ts";
import { formatNumber } from "../base/text.ts";
import type { Material } from "../materials/material.ts";
import { type Rubber, shearModulusOf } from "../materials/rubber.ts";
import { list, mapped, object, optional, type Param, positive, real } from "../script/params.ts";

/** About that of unfilled natural rubber. It gives a Poisson's ratio of 0.4999. */
const BULK_OVER_SHEAR = 5000;
const MAX_TERMS = 6;

const modulus = real("stress");
const exponent = mapped(real(), (alpha) => {
  if (alpha !== 0) return alpha;
  throw new InputError("An exponent of 0 gives no energy. Leave that term out.");
});

export const rubber: Param<Pick<Material, "rubber" | "elastic" | "lame">> = mapped(
  object({
    neoHooke: optional(object({ C10: modulus }), "The energy C10 (Ī₁ − 3). The shear modulus is 2 C10."),
    mooneyRivlin: optional(object({ C10: modulus, C01: modulus }), "That plus C01 (Ī₂ − 3)."),
    yeoh: optional(object({ C10: modulus, C20: modulus, C30: modulus }), "A cubic in Ī₁ − 3."),
    ogden: optional(
      list(object({ mu: modulus, alpha: exponent }), 1, MAX_TERMS),
      "The sum of 2 mu / alpha² (λ̄₁^alpha + λ̄₂^alpha + λ̄₃^alpha − 3), as in a deck. The shear modulus is the sum of the mu.",
    ),
    bulkModulus: optional(positive("stress"), `By default ${BULK_OVER_SHEAR} times the shear modulus.`),
  }),
  ({ bulkModulus: given, ...laws }) => {
    const kinds = (Object.keys(laws) as Rubber["kind"][]).filter((kind) => laws[kind] !== undefined);
    if (kinds.length !== 1) throw new InputError("Give one law: {neoHooke}, {mooneyRivlin}, {yeoh} or {ogden}.");
    const { neoHooke, mooneyRivlin, yeoh, ogden: terms = [] } = laws;
    const law = { kind: kinds[0], C10: 0, C20: 0, C30: 0, C01: 0, terms, ...neoHooke, ...mooneyRivlin, ...yeoh };
    const mu = shearModulusOf(law);
    if (!(mu > 0)) {
      throw new InputError(
        `These constants give a shear modulus of ${formatNumber(mu)}, which must be above 0. Check their signs.`,
      );
    }
    const bulkModulus = given ?? BULK_OVER_SHEAR * mu;
    const elastic = {
      E: 9 * bulkModulus * mu / (3 * bulkModulus + mu),
      nu: (3 * bulkModulus - 2 * mu) / (6 * bulkModulus + 2 * mu),
    };
    return { rubber: { ...law, bulkModulus }, elastic, lame: { lambda: bulkModulus - 2 * mu / 3, mu } };
  },
);
