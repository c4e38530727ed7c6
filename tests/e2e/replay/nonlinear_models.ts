// Nonlinear steps that yield, snap and buckle, in models that have no symmetry.
import type { Entry } from "../../unit/models.ts";

const CORNERS = [[4, 3, 2], [44, 3, 2], [44, 21, 2], [4, 23, 2], [4, 3, 11], [44, 3, 12], [44, 21, 15], [4, 23, 17]];
const BLOCK: Entry = ["mesh.block", { name: "b", type: "hex20r", divisions: [2, 1, 1], corners: CORNERS }];
const STEEL = { name: "m", elastic: { E: 2.1e5, nu: 0.3 } };
const SOLID: Entry[] = [["section.solid", { on: "b", material: "m" }], ["constraint.fix", { on: "b.i0" }]];

const YIELDING: Entry[] = [
  BLOCK,
  ["material.define", { ...STEEL, plastic: { yield: 240, hardening: 900, kinematic: 4000 } }],
  ...SOLID,
  ["step.nonlinear", { name: "Bend", times: [0.3, 0.85], record: [{ name: "work", field: "plasticEnergy" }] }],
  ["step.nonlinear", { name: "Release", after: "Bend", frames: 1 }],
  ["load.force", { step: "Bend", on: "b.i1", force: [900, 1500, -7000] }],
  ["solve.run", {}],
  ["solve.probe", { step: "Bend", at: [[9, 8, 4]], time: 0.85 }],
  ["solve.field", { field: "plasticStrain" }],
  ["solve.energy", {}],
  ["solve.history", { step: "Bend", name: "work" }],
];

const RUBBER: Entry[] = [
  BLOCK,
  ["material.define", {
    name: "m",
    rubber: { ogden: [{ mu: 0.5, alpha: 1.6 }, { mu: 0.04, alpha: -2 }], bulkModulus: 90 },
  }],
  ...SOLID,
  ["step.nonlinear", { name: "Pull", frames: 2 }],
  ["load.force", { on: "b.i1", force: [70, 5, -3] }],
  ["solve.run", {}],
  ["solve.probe", { at: [[29, 8, 4]] }],
  ["solve.summary", {}],
];

function rod(up: number[]): Entry {
  return ["section.beam", { on: "all", material: "m", profile: { shape: "rectangle", width: 3, height: 2 }, up }];
}

const SNAP: Entry[] = [
  ["material.define", STEEL],
  ["mesh.line", { name: "left", from: [5, 3, 2], to: [95, 3, 9], divisions: 3 }],
  ["mesh.line", { name: "right", from: [95, 3, 9], to: [215, 3, 2], divisions: 3 }],
  rod([0, 0.1, 1]),
  ["step.nonlinear", {
    name: "Snap",
    control: "arcLength",
    frames: 4,
    until: { on: "left.end", displacement: [0, 0, -7] },
    record: [{ name: "factor", field: "loadFactor" }],
  }],
  ["constraint.fix", { on: ["left.start", "right.end"] }],
  ["load.force", { on: "left.end", force: [4, 1, -200] }],
  ["solve.run", {}],
  ["solve.probe", { on: "left.end" }],
  ["solve.reactions", { on: "left.start", time: 0.5 }],
  ["solve.history", { name: "factor" }],
  ["solve.summary", {}],
];

/** The engine picks the sense of the mode by the global axes, so a turned column would bow the other way. */
const IMPERFECT: Entry[] = [
  ["material.define", STEEL],
  ["mesh.line", { name: "column", from: [5, 3, 2], to: [205, 3, 2], divisions: 5 }],
  rod([0, 0.76, -0.65]),
  ["step.buckling", { name: "Modes", modes: 2 }],
  ["step.nonlinear", { name: "Push", frames: 2, imperfection: { step: "Modes", mode: 1, size: 0.8 } }],
  ["step.nonlinear", { name: "Across", frames: 2, imperfection: { step: "Modes", mode: 2, size: -0.5 } }],
  ["constraint.fix", { on: "column.start" }],
  ["load.force", { step: "all", on: "column.end", force: [-20, 0, 0] }],
  ["solve.run", {}],
  ["solve.probe", { step: "Push", on: "column.end" }],
  ["solve.probe", { step: "Across", on: "column.end" }],
];

export const NONLINEAR_MODELS: Record<string, Entry[]> = {
  "a solid that yields": YIELDING,
  "a block of rubber": RUBBER,
  "a snap": SNAP,
  "an imperfect column": IMPERFECT,
};
