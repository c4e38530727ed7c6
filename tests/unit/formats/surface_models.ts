// Small models of surfaces and springs, for the tests of the writers.
import { type Commands, STEEL } from "./export_models.ts";

export const SURFACES = ["tri3", "tri6", "quad4", "quad8", "quad9"];

/** A steel sheet of 120 × 40 in z = 0, which starts at x = 30. It has no section yet. */
export function sheet(type = "quad8", divisions = [6, 2], material: object = {}): Commands {
  return [
    ["model.units", { system: "mm-t-s" }],
    ["mesh.patch", { name: "p", type, divisions, corners: [[30, 0, 0], [150, 0, 0], [150, 40, 0], [30, 40, 0]] }],
    ["material.define", { ...STEEL, ...material }],
  ];
}

export const SHELL: Commands = [["section.shell", { on: "p", material: "steel", thickness: 2 }]];

/** The sheet is pushed and bent down, so that its bottom is the more stressed face. */
export const PUSHED: Commands = [
  ["step.static", { name: "Push" }],
  ["constraint.fix", { on: "p.i0" }],
  ["load.force", { on: "p.i1", force: [-400, 0, -5], step: "all" }],
];

export const BUCKLES: Commands = [["step.buckling", { name: "Buckle", modes: 2 }]];

/** A stiff core between soft skins, so that the greatest stress lies inside the wall. */
export const SANDWICH: Commands = [
  ["material.define", { name: "soft", elastic: { E: 9000, nu: 0.3 }, density: 2e-9 }],
  ["section.shell", {
    on: "p",
    layers: [["soft", 0.5], ["steel", 2], ["soft", 0.7]].map(([material, thickness]) => ({ material, thickness })),
  }],
];

/** Two masses in a row, and no element. The force of 60 stretches the springs by 2 and by 3. */
export const CHAIN: Commands = [
  ["mesh.nodes", { nodes: [[1, 0, 0, 0], [2, 50, 0, 0]] }],
  ["mass.point", { on: { nodes: [1, 2] }, mass: 0.3 }],
  ["spring.define", { name: "ground", on: { nodes: [1] }, stiffness: [30, 70, 80] }],
  ["spring.define", { name: "link", on: { nodes: [2] }, to: { nodes: [1] }, stiffness: 20 }],
  ["step.modal", { name: "Modes", modes: 2 }],
  ["step.static", { name: "Pull" }],
  ["constraint.fix", { on: { nodes: [2] }, dofs: ["uy", "uz"] }],
  ["load.force", { on: { nodes: [2] }, force: [60, 0, 0] }],
];

/** One mass on a spring and a damper. The model has no size. */
export const BOB: Commands = [
  ["mesh.nodes", { nodes: [[1, 3, 4, 5]] }],
  ["mass.point", { on: { nodes: [1] }, mass: 0.3 }],
  ["spring.define", { name: "ground", on: { nodes: [1] }, stiffness: [30, 70, 80], damping: [0.2, 0, 0] }],
  ["step.static", { name: "Pull" }],
  ["step.explicit", { name: "Swing", duration: 0.2, frames: 2 }],
  ["load.force", { on: { nodes: [1] }, force: [60, 0, 0], step: "all" }],
];

/** A flange and a web of shells with a beam and springs, and under them a block with a skin, on a bed. */
export const ASSEMBLY: Commands = [
  ...sheet("quad4", [6, 2]),
  ["mesh.patch", {
    name: "web",
    type: "quad4",
    divisions: [6, 2],
    corners: [[30, 20, 0], [150, 20, 0], [150, 20, 30], [30, 20, 30]],
  }],
  ["mesh.nodes", {
    nodes: [-30, -10].flatMap((z) => [[30, 0, z], [70, 0, z], [70, 40, z], [30, 40, z]]).map((
      at,
      k,
    ) => [901 + k, ...at]),
  }],
  ["mesh.elements", { type: "hex8", elements: [[901, 901, 902, 903, 904, 905, 906, 907, 908]] }],
  ["mesh.elements", { type: "quad4", elements: [[902, 906, 907, 908, 905]] }],
  ["mesh.line", { name: "stay", from: [150, 20, 30], to: [190, 20, 30], divisions: 2 }],
  ["section.shell", { on: ["p", "web"], material: "steel", thickness: 2 }],
  ["section.solid", { on: { elements: [901] }, material: "steel" }],
  ["section.membrane", { on: { elements: [902] }, material: "steel", thickness: 0.4 }],
  ["section.beam", {
    on: "stay",
    material: "steel",
    profile: { shape: "rectangle", width: 6, height: 8 },
    up: [0, 0, 1],
  }],
  ["spring.define", {
    name: "bed",
    on: { plane: { point: [0, 0, -30], normal: [0, 0, 1] } },
    stiffness: [1e5, 1e5, 1e5],
  }],
  ["spring.define", { name: "tip", on: "p.i1j0", stiffness: [0, 0, 300] }],
  ["spring.define", { name: "brace", on: "stay.end", to: "p.i1j1", stiffness: 200 }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: ["p.i0", "web.i0"] }],
  ["load.force", { on: { nodes: [907] }, force: [300, 0, -2000] }],
  ["load.point", { at: [181, 20, 30], force: [0, 0, -90] }],
];
