// The models of surfaces, springs and buckling. Like the others, none has a symmetry.
import type { Entry } from "../../unit/models.ts";

const UNITS: Entry = ["model.units", { system: "mm-t-s", temperature: "degC" }];
const STEEL: Entry = ["material.define", {
  name: "steel",
  elastic: { E: 21e4, nu: 0.3 },
  density: 7.85e-9,
  expansion: 1.2e-5,
  conductivity: 50,
}];
const PLY = { E1: 14e4, E2: 9e3, E3: 9e3, nu12: 0.3, nu13: 0.3, nu23: 0.4, G12: 5e3, G13: 5e3, G23: 3e3 };
const SLANTED = { x: [2, 1, 0.5], y: [0, 1, 1] };
const ROUND = { cylinder: { point: [-20, -30, 4], axis: [0.1, 0.2, 1] } };

function patch(name: string, type: string, corners: number[][], more = {}): Entry {
  return ["mesh.patch", { name, type, corners, divisions: [2, 2], ...more }];
}

const WALLS: Entry[] = [
  UNITS,
  STEEL,
  ["material.define", { name: "ply", elastic: PLY, density: 1.6e-9 }],
  patch("a", "quad9", [[3, 4, 5], [43, 6, 5], [41, 34, 9], [3, 30, 5]], {
    grading: [1.4, 1],
    edges: [{ between: [0, 3], arc: { through: [3, 16, 8] } }],
  }),
  patch("b", "tri6", [[43, 6, 5], [52, 5, 30], [50, 30, 33], [41, 34, 9]]),
  ["section.shell", { on: "a", material: "steel", thickness: "1 + x/50", offset: 0.2 }],
  ["section.shell", {
    on: "b",
    orientation: SLANTED,
    layers: [{ material: "ply", thickness: 0.8, angle: "30 deg" }, { material: "ply", thickness: 0.5 }],
  }],
  ["mesh.line", { name: "stay", from: [52, 5, 30], to: [5, -3, 40], divisions: 1 }],
  ["section.truss", { on: "stay", material: "steel", area: 40 }],
  ["mesh.line", { name: "arm", from: [50, 30, 33], to: [58, 50, 55], divisions: 3 }],
  ["section.beam", {
    on: "arm",
    material: "steel",
    up: [1, 0, 0],
    profile: { shape: "rectangle", width: 3, height: 4 },
  }],
  ["spring.define", { name: "bed", on: "a", stiffness: 70 }],
  ["spring.define", { name: "mount", on: "arm.end", stiffness: [30, 40, 50, 900, 700, 800], axes: SLANTED }],
  ["spring.define", { name: "rope", on: "arm.end", to: "stay.end", stiffness: 20 }],
  ["step.static", { name: "Load" }],
  ["step.buckling", { name: "Buckle", modes: 2, preload: "Load" }],
  ["step.modal", { name: "Modes", modes: 2, preload: "Load" }],
  ["constraint.fix", { on: ["a.i0", "stay.end"] }],
  ["constraint.fix", { on: "a.i1j0", dofs: ["uy"], axes: ROUND }],
  ["load.pressure", { on: "a", value: "x/900", side: "bottom", step: "Load" }],
  ["load.temperature", { on: "a", value: "23 + x/20 + y/30", reference: 20, gradient: 2, step: "Load" }],
  ["load.point", { at: [54, 40, 44], force: [3, -2, 1], moment: [9, 4, 7], step: "Load" }],
  ["load.line", { on: "b.i1", value: [-0.3, 0.1, -2], axes: SLANTED, step: "Buckle" }],
  ["solve.run", {}],
  ["solve.buckling", {}],
  ["solve.modes", {}],
  ["solve.probe", { step: "Buckle", mode: 1, on: "b.i1j0", within: "b" }],
  ["solve.probe", { step: "Load", on: "b.i1j1", within: "b", side: { layer: 1, at: "top" }, axes: SLANTED }],
  ["solve.field", { step: "Load", field: "shellMoment", on: "a" }],
  ["solve.extreme", { step: "Load", field: "vonMises", on: "a" }],
  ["solve.spring", { step: "Load", name: "mount" }],
  ["solve.spring", { step: "Load", name: "rope" }],
  ["solve.summary", {}],
];

const PLANE: Entry[] = [
  UNITS,
  STEEL,
  patch("p", "quad8", [[13, 4, 0], [43, 6, 0], [41, 34, 0], [15, 30, 0]]),
  ["section.plane", { on: "p", material: "steel", kind: "stress", thickness: 3 }],
  patch("skin", "quad4", [[13, 4, 9], [43, 6, 9], [41, 34, 9], [15, 30, 9]]),
  ["section.membrane", { on: "skin", material: "steel", thickness: 0.4 }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: ["p.j0", "skin.j0"] }],
  ["constraint.fix", { on: "skin", dofs: ["uz"] }],
  ["load.pressure", { on: "p.i1", value: "y/9" }],
  ["load.line", { on: "skin.i1", value: [3, 1, 0] }],
  ["solve.run", {}],
  ["solve.probe", { at: [[30, 20, 0], [30, 20, 9]] }],
  ["solve.reactions", { on: "p.j0" }],
];

const FACE: Entry[] = [
  ["design.face", {
    name: "f",
    base: [3, 4, 5],
    axis: [2, 3, 6],
    profile: [[0, 0], [30, 2], [26, 19], [3, 15]],
    holes: [{ circle: { center: [12, 8], radius: 3 } }],
  }],
  ["design.inspect", { body: "f" }],
  ["mesh.surface.generate", {
    body: "f",
    on: { face: [20, 4, 0] },
    type: "quad8",
    size: 8,
    minSize: 2,
    elementsPerCircle: 16,
    sizes: [{ on: "f.side1", size: 5 }],
  }],
  STEEL,
  ["section.shell", { on: "f", material: "steel", thickness: 2 }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: "f.side3" }],
  ["load.pressure", { on: "f.face", value: 0.01 }],
  ["solve.run", {}],
  ["solve.extreme", { field: "uz", on: "f.side1" }],
];

export const SURFACE_MODELS: Record<string, Entry[]> = {
  "shells with springs, a truss and a preload": WALLS,
  "a plane model and a membrane": PLANE,
  "a meshed face": FACE,
};
