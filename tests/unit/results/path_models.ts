// Nonlinear steps whose paths are known in closed form.
import { box, type Entry } from "../models.ts";

const E = 2000;
const AREA = 0.3;
const SPAN = 50;
export const RISE = 2;

/** Half of a shallow truss of two bars, with no step yet. Its apex "b.end" slides along z. */
export const TRUSS: Entry[] = [
  ["model.units", { system: "mm-t-s" }],
  ["material.define", { name: "m", elastic: { E, nu: 0.25 } }],
  ["mesh.line", { name: "b", from: [0, 0, 0], to: [SPAN, 0, RISE], divisions: 1 }],
  ["section.beam", {
    on: "all",
    material: "m",
    profile: { shape: "general", A: AREA, Iy: 40, Iz: 40, J: 0.9, ky: 0.8, kz: 0.8, fibres: { cy: 2, cz: 3, Wt: 4 } },
    up: [0, 0, 1],
  }],
  ["constraint.fix", { on: "b.start", dofs: ["ux", "uy", "uz", "rx", "rz"] }],
  ["constraint.fix", { on: "b.end", dofs: ["ux", "uy"] }],
];

/** The force that holds the apex down by `sag`. */
export function trussForce(sag: number): number {
  const height = RISE - sag;
  return E * AREA * height * (1 / Math.hypot(SPAN, height) - 1 / Math.hypot(SPAN, RISE));
}

export const LIMIT = trussForce(RISE - Math.sqrt(Math.cbrt(SPAN * SPAN * Math.hypot(SPAN, RISE)) ** 2 - SPAN * SPAN));

export const press = (
  step: string,
  force: number,
): Entry => ["load.force", { step, on: "b.end", force: [0, 0, -force] }];

/** "First" takes the truss to half of its limit load. "Over" aims at 1.7 times that load, and so stops at 5/12. */
export const OVERLOADED: Entry[] = [
  ...TRUSS,
  ["step.nonlinear", { name: "First", frames: 2 }],
  ["step.nonlinear", { name: "Over", frames: 10, after: "First", record: [{ name: "sag", field: "uz", on: "b.end" }] }],
  press("First", 0.5 * LIMIT),
  press("Over", 1.7 * LIMIT),
];
export const STOP_TIME = 5 / 12;

/** The truss snaps through, and its limit loads are ±1/2 of the whole. */
export function snap(more: object = {}): Entry[] {
  return [
    ...TRUSS,
    ["step.nonlinear", { name: "Snap", control: "arcLength", frames: 12, ...more }],
    press("Snap", 2 * LIMIT),
  ];
}

/** A bar of 60 × 20 × 10 on rollers. It yields at 50,000 along x, and has no step yet. */
export const DUCTILE: Entry[] = [
  ["model.units", { system: "mm-t-s" }],
  ["mesh.block", { name: "bar", type: "hex8b", corners: box([0, 0, 0], [60, 20, 10]), divisions: [2, 1, 1] }],
  ["material.define", { name: "steel", elastic: { E: 200000, nu: 0.3 }, plastic: { yield: 250, hardening: 20000 } }],
  ["section.solid", { on: "bar", material: "steel" }],
  ["constraint.fix", { on: "bar.i0", dofs: ["ux"] }],
  ["constraint.fix", { on: "bar.j0", dofs: ["uy"] }],
  ["constraint.fix", { on: "bar.k0", dofs: ["uz"] }],
];

/** It is pulled to a stress of 350, which leaves a plastic strain of 0.005, and let go. */
export const CYCLE: Entry[] = [
  ...DUCTILE,
  ["step.nonlinear", { name: "Pull", kinematics: "small", frames: 7 }],
  ["step.nonlinear", { name: "Release", kinematics: "small", frames: 2, after: "Pull" }],
  ["load.force", { step: "Pull", on: "bar.i1", force: [70000, 0, 0] }],
];
