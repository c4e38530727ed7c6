// One of each law that a nonlinear step takes, as parameters of material.define.
const elastic = { E: 7e4, nu: 0.3 };

export const LAWS: Record<string, object> = {
  "elasticity": { elastic },
  "orthotropy": {
    elastic: { E1: 14e4, E2: 9e3, E3: 8e3, nu12: 0.3, nu13: 0.25, nu23: 0.4, G12: 5e3, G13: 4e3, G23: 3e3 },
  },
  "perfect plasticity": { elastic, plastic: { yield: 250 } },
  "mixed hardening": { elastic, plastic: { yield: 250, hardening: 400, kinematic: 900 } },
  "a table": { elastic, plastic: { table: [[250, 0], [330, 0.021], [420, 0.17]] } },
  "a power law": { elastic, plastic: { johnsonCook: { A: 250, B: 300, n: 0.3 } } },
  "neo-Hooke": { rubber: { neoHooke: { C10: 0.3 }, bulkModulus: 40 } },
  "Mooney-Rivlin": { rubber: { mooneyRivlin: { C10: 0.3, C01: 0.08 }, bulkModulus: 40 } },
  "Yeoh": { rubber: { yeoh: { C10: 0.3, C20: -0.02, C30: 0.004 }, bulkModulus: 40 } },
  "Ogden": {
    rubber: { ogden: [{ mu: 0.4, alpha: 1.3 }, { mu: 0.003, alpha: 5 }, { mu: 0.01, alpha: -2 }], bulkModulus: 40 },
  },
};
