// Small models that between them use every command, selector and kind of parameter. None has a symmetry, so no two
// places tie for an extreme.
import { box, type Entry } from "../../unit/models.ts";
import { NONLINEAR_MODELS } from "./nonlinear_models.ts";
import { SURFACE_MODELS } from "./surface_models.ts";

const STEEL = { name: "steel", elastic: { E: "210 GPa", nu: 0.3 }, density: "7850 kg/m^3" };
const UNITS: Entry = ["model.units", { system: "mm-t-s" }];

function block(name: string, type: string, from: number, to: number): Entry {
  const corners = [[from, 3, 2], [to, 3, 2], [to, 23, 2], [from, 23, 2], [from, 3, 11], [to, 3, 11], [to, 23, 17], [
    from,
    23,
    17,
  ]];
  return ["mesh.block", { name, type, divisions: [2, 2, 2], grading: [1.5, 1, 1], corners }];
}

const extremes = (fields: string): Entry[] => fields.split(" ").map((field) => ["solve.extreme", { field }]);

const SOLID: Entry[] = [
  UNITS,
  ["param.set", { L: "6 cm", t: 2 }],
  ["material.define", STEEL],
  ["material.define", { name: "soft", elastic: { E: 7e4, nu: 0.33 }, density: 2.7e-9 }],
  ["step.static", { name: "Load" }],
  block("a", "hex20", 10, 40),
  // These are given before the mesh is whole, and so before it is renumbered.
  ["section.solid", { on: "a", material: "steel" }],
  ["load.pressure", { on: "a.k1", value: "x/60 + y/90" }],
  ["load.body", { on: { elements: [2, 3] }, value: ["z/900", 0.01, "x*y/9e4"] }],
  ["load.line", { on: "a.j0k1", value: [0, "x/30", 3] }],
  block("b", "hex20r", 40, 60),
  ["section.solid", { on: "b", material: "soft" }],
  ["set.define", { name: "tip", on: { box: { min: [59, 0, 0], max: ["L", 30, 30] } } }],
  ["constraint.symmetry", { on: { plane: { point: [10, 0, 0], normal: [1, 0, 0] } } }],
  ["constraint.fix", { on: "a.i0k0", dofs: ["uz"] }],
  ["constraint.displacement", { on: { where: "x == 10 and y < 4" }, uy: "z/9000" }],
  ["constraint.coupling", { name: "hub", on: "tip", at: [70, 8, 6], kind: "distributing" }],
  ["constraint.equation", {
    terms: [{ on: { nodes: [5] }, dof: "uz", factor: 2 }, { on: "hub", dof: "ry", factor: -30 }],
    value: 0.002,
  }],
  ["mass.point", { on: "hub", mass: 2e-5, inertia: [3e-3, 4e-3, 5e-3, 1e-3, -5e-4, 2e-4] }],
  ["load.force", { on: "b.j1", force: [50, 20, -30], moment: [900, 400, 700] }],
  ["load.nodal", { on: [{ at: [40, 3, 2] }, { edges: [[1, 2]] }], force: [3, 5, 7] }],
  ["load.traction", { on: { intersect: [{ faces: [[1, 1], [2, 3]] }, { except: "b" }] }, value: [1, "z/7", 0] }],
  ["load.gravity", { acceleration: [1e5, 0, "-20 gn"] }],
  ["load.centrifugal", { point: [5, -4, 1], axis: [1, 2, 2], speed: "3000 rpm" }],
  ["load.manufactured", { on: "a", displacement: ["1e-4*sin(y/9)", "1e-7*x*z", 0] }],
  ["step.modal", { name: "Modes", modes: 3 }],
  ["mesh.check", {}],
  ["model.export", { path: "solid.inp", steps: "Load" }],
  ["solve.run", {}],
  ["solve.modes", {}],
  ["solve.probe", { mode: 2, at: [[33, 9, 5]] }],
  ["solve.energy", { mode: 2 }],
  ["solve.reactions", { mode: 3, on: "a.i0" }],
  ["solve.run", { steps: "Load" }],
  ["solve.probe", { on: "b.i0", material: "soft" }],
  ["solve.probe", { on: { nodes: [9, 4] } }],
  ["solve.probe", { on: "hub" }],
  ["solve.field", { field: "strain" }],
  ["solve.field", { field: "syz", on: "b" }],
  ...extremes("sxy e2 pressure uy"),
  ["solve.extent", { on: "b" }],
  ["solve.reactions", { on: "a.i0", about: [1, 2, 3] }],
  ["solve.energy", {}],
  ["solve.error", { displacement: ["x*y/1e5", 0, "z/1e3"] }],
  ["solve.summary", {}],
  ["result.export", { path: "solid.csv" }],
];

const FRAME: Entry[] = [
  UNITS,
  ["material.define", STEEL],
  ["mesh.line", { name: "post", from: [10, 20, 30], to: [10, 20, 530], divisions: 3 }],
  ["beam.release", { on: "post", at: [10, 20, 30], dofs: ["ry"] }],
  ["mesh.line", { name: "arm", from: [10, 20, 530], to: [410, 120, 600], through: [200, 30, 590], divisions: 4 }],
  ["mesh.nodes", { nodes: [[70, 410, 120, 600], [50, 500, 300, 400], [90, 520, 330, 380]] }],
  ["mesh.elements", { name: "tie", type: "beam2", elements: [[30, 70, 50]] }],
  ["mesh.merge", { tolerance: 0.1 }],
  ["section.beam", {
    on: "post",
    material: "steel",
    up: [1, 0.2, 0],
    profile: { shape: "I", width: 40, height: 60, web: 3, flange: 4 },
  }],
  ["section.beam", {
    on: "arm",
    material: "steel",
    up: [0, 0, 1],
    profile: { shape: "tube", radius: 15, thickness: 2 },
  }],
  ["section.beam", {
    on: "tie",
    material: "steel",
    up: [0, 0, 1],
    profile: {
      shape: "general",
      A: 90,
      Iy: 900,
      Iz: 700,
      J: 1100,
      ky: 0.8,
      kz: 0.7,
      fibres: { cy: 4, cz: 6, Wt: 170, Ay: 50 },
    },
  }],
  ["constraint.coupling", { name: "foot", on: { nodes: [50] }, node: 90, kind: "kinematic" }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: "post.start" }],
  ["constraint.displacement", { on: "foot", ux: 0.1, uy: 0, uz: -0.2, rz: "0.1 deg" }],
  ["load.line", { on: "arm", value: [0.1, "x/900", -0.4] }],
  ["load.nodal", { on: { nodes: [70] }, force: [30, -20, 10], moment: [900, 0, 2000] }],
  ["solve.run", {}],
  ["solve.section", { on: "all", at: [10, 20, 530] }],
  ["solve.section", { on: "post", at: [10, 20, 300] }],
  ["solve.probe", { at: [[10, 20, 250]] }],
  ["solve.field", { field: "rotation" }],
  ["solve.extreme", { field: "szz", on: "post" }],
  ["solve.extreme", { field: "uz" }],
  ["solve.reactions", { on: ["post.start", "foot"] }],
];

const RECORDS = [
  { name: "a", field: "ay", on: "a.i1" },
  { name: "b", field: "sxy", at: [21, 9, 5] },
  { name: "c", field: "momentum", on: "a" },
  { name: "d", field: "displacement", on: { nodes: [7] } },
  { name: "e", field: "plasticEnergy" },
  { name: "f", field: "reaction", on: "a.i1j1k1" },
];

const IMPACT: Entry[] = [
  UNITS,
  ["step.explicit", { name: "Hit", duration: "12 us", frames: 2, record: RECORDS, bulkViscosity: {} }],
  block("a", "hex8r", 10, 40),
  ["material.define", {
    ...STEEL,
    plastic: {
      johnsonCook: {
        A: 300,
        B: 500,
        n: 0.3,
        C: 0.02,
        m: 1,
        meltingTemperature: 1700,
        roomTemperature: 293,
        specificHeat: "450 J/(kg K)",
      },
    },
  }],
  ["section.solid", { on: "a", material: "steel" }],
  ["initial.velocity", { on: "a", velocity: [-6e4, "300*z", 0] }],
  ["contact.wall", { point: [9.9, 3, 2], normal: [1, 0.01, 0.003] }],
  ["constraint.displacement", { on: "a.i1j1k1", uz: "1e8*t^2" }],
  ["load.pressure", { on: "a.j1", value: 90, amplitude: [[0, 0], ["5 us", 1]] }],
  ["solve.run", {}],
  ...[...RECORDS.map(({ name }) => name), "wall"].map((name): Entry => ["solve.history", { name }]),
  ["solve.contact", {}],
  ["solve.probe", { at: [[12, 4, 3]], time: "6 us" }],
  ["solve.energy", {}],
  ["solve.summary", {}],
];

const CAD: Entry[] = [
  UNITS,
  ["design.box", { name: "slab", min: [5, 3, 2], max: [45, 33, 12] }],
  ["design.cylinder", { name: "pin", base: [30, 16, 0], axis: [0, 0, 1], radius: 6, height: 20 }],
  ["design.sphere", { name: "ball", center: [5, 3, 2], radius: 7 }],
  ["design.extrude", { name: "rib", height: 18, profile: [[8, 20], [14, 20], [11, 30]] }],
  ["design.revolve", { name: "ring", angle: 1, axis: [1, 0, 0], profile: [[4, 1], [9, 1], [6, 5]] }],
  ["design.polyhedron", {
    name: "tet",
    vertices: [[1, 1, 1], [9, 2, 1], [2, 8, 1], [3, 3, 7]],
    faces: [[0, 1, 2], [0, 1, 3], [1, 2, 3], [0, 2, 3]],
  }],
  ["design.import", { name: "bush", path: "tests/oracle/design-step/bush.step" }],
  ["design.union", { name: "ribbed", of: ["slab", "rib"] }],
  ["design.intersect", { name: "corner", of: ["slab", "ball"] }],
  ["design.subtract", { name: "bored", of: ["slab", "pin"] }],
  ["design.split", { name: "part", body: "bored", plane: { point: [15, 0, 0], normal: [1, 0, 0] } }],
  ...["ring", "tet", "bush", "ribbed", "corner", "part"].map((body): Entry => ["design.inspect", { body }]),
  ["mesh.tet.generate", {
    body: "part",
    size: 14,
    elementsPerCircle: 8,
    sizes: [{ on: { box: { min: [5, 3, 2], max: [6, 4, 3] } }, size: 8 }],
  }],
  ["material.define", STEEL],
  ["section.solid", { on: "part", material: "steel" }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: { face: [5, 20, 7] } }],
  ["load.bearing", { on: "pin.side", force: [300, 400, 0] }],
  ["solve.run", {}],
  ["solve.field", { field: "stress" }],
];

const MESH: Entry[] = [
  UNITS,
  ["mesh.import", { path: "tests/oracle/import-mesh-nafems-le1/membrane.msh", unit: "m" }],
  ["mesh.check", {}],
  ["solve.summary", {}],
];

const DECK: Entry[] = [
  ["model.import", { path: "tests/oracle/import-deck-twisted-beam/twisted.inp" }],
  ["solve.run", {}],
  ["solve.field", { field: "displacement" }],
];

const HEAT: Entry[] = [
  ["model.units", { system: "mm-t-s", temperature: "degC" }],
  ["material.define", { name: "steel", conductivity: "45 W/(m K)" }],
  ["material.define", { name: "copper", conductivity: 390 }],
  block("a", "hex20", 10, 40),
  block("b", "hex20", 40, 60),
  ["section.solid", { on: "a", material: "steel" }],
  ["section.solid", { on: "b", material: "copper" }],
  ["step.heat", { name: "Warm" }],
  ["constraint.temperature", { on: "a.i0", value: "y + z/3 + y*z^2/500 - 12" }],
  ["load.flux", { on: "a.k1", value: "x/6 + y/9" }],
  ["load.flux", { on: "b.j0", total: "-0.5 W" }],
  ["load.heat", { on: "b", value: "z/7" }],
  ["load.heat", { on: { at: [40, 3, 2] }, total: 300 }],
  ["load.convection", { on: "b.i1", coefficient: "2 + y/10", ambient: "104 degF" }],
  ["solve.run", {}],
  ["solve.probe", { at: [[33, 9, 5], [52, 20, 4]] }],
  ["solve.field", { field: "temperature" }],
  ["solve.field", { field: "qy" }],
  ...extremes("temperature heatFlux qz"),
  ["solve.reactions", { on: "a.i0" }],
  ["solve.error", { temperature: "5 + x/2 - y*z/40" }],
  ["solve.summary", {}],
];

const THERMAL_STRESS: Entry[] = [
  UNITS,
  ["model.constants", { absoluteZero: 0, stefanBoltzmann: 5.67e-11 }],
  ["material.define", {
    name: "ply",
    elastic: { E1: 9e4, E2: 2e4, E3: 15e3, nu12: 0.3, nu13: 0.2, nu23: 0.4, G12: 8e3, G13: 6e3, G23: 5e3 },
    density: 1.6e-9,
    conductivity: [[[30, 300], [50, 400]], 20, 15],
    specificHeat: [[8e8, 300], [9e8, 400]],
    expansion: [[[1e-6, 300], [2e-6, 400]], 3e-5, 2e-5],
    expansionFrom: 280,
  }],
  block("a", "hex20", 10, 40),
  block("b", "hex20", 40, 60),
  ["section.solid", { on: "a", material: "ply" }],
  ["section.solid", { on: "b", material: "ply", orientation: { cylinder: { point: [3, -40, 5], axis: [1, 0.2, 3] } } }],
  ["step.heat", { name: "Warm", duration: 4, increment: 2, record: [{ name: "q", field: "qy", at: [33, 9, 5] }] }],
  ["step.static", { name: "Stress" }],
  ["initial.temperature", { on: "all", value: "310 + x/3 + y*z/20" }],
  ["load.radiation", { on: "b.i1", emissivity: "0.5 + y/100", ambient: 900, ambientAmplitude: [[0, 1], [4, 1.2]] }],
  ["constraint.fix", { on: "a.i0" }],
  ["load.temperature", { from: "Warm", time: 3, reference: "290 + z" }],
  ["solve.run", {}],
  ["solve.history", { name: "q", step: "Warm" }],
  ["solve.probe", { at: [[33, 9, 5], [52, 20, 4]], step: "Stress" }],
  ["solve.energy", { step: "Stress" }],
  ["solve.summary", {}],
];

const LARGE_DEFLECTION: Entry[] = [
  UNITS,
  ["material.define", STEEL],
  ["mesh.line", { name: "arm", from: [5, 3, 2], to: [405, 43, 22], divisions: 4 }],
  ["section.beam", { on: "arm", material: "steel", profile: { shape: "circle", radius: 3 }, up: [0, 0.2, 1] }],
  ["step.nonlinear", { name: "Bend", frames: 2, record: [{ name: "sag", field: "uz", on: "arm.end" }] }],
  ["constraint.fix", { on: "arm.start" }],
  ["load.force", { on: "arm.end", force: [20, 40, -90] }],
  ["solve.run", {}],
  ["solve.probe", { at: [[155, 18, 9.5]], time: 0.5 }],
  ["solve.section", { on: "arm", at: [255, 28, 14.5] }],
  ["solve.reactions", { on: "arm.start" }],
  ["solve.history", { name: "sag" }],
  ...extremes("sxx uy"),
  ["solve.summary", {}],
];

const BOLTED: Entry[] = [
  UNITS,
  ["material.define", STEEL],
  block("shank", "tet10", 10, 70),
  ["section.solid", { on: "shank", material: "steel" }],
  ["step.static", { name: "Tighten" }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: ["shank.i0", "shank.i1"] }],
  ["load.bolt", { name: "M8", on: "shank", force: "9 kN" }],
  ["load.pressure", { on: "shank.k1", value: 3, step: "Load" }],
  ["solve.run", {}],
  ["solve.bolt", {}],
  ["solve.summary", {}],
];

const TIED: Entry[] = [
  UNITS,
  ["material.define", STEEL],
  block("a", "hex20", 10, 40),
  ["mesh.block", { name: "b", type: "tet10", divisions: [1, 2, 1], corners: box([40.2, 3, 3.1], [52, 19, 9.4]) }],
  ["section.solid", { on: "all", material: "steel" }],
  ["mesh.patch", {
    name: "fin",
    type: "quad4",
    divisions: [2, 3],
    corners: [[52, 5, 5], [70, 5, 5], [70, 17, 7], [52, 17, 7]],
  }],
  ["mesh.patch", {
    name: "rib",
    type: "quad8",
    divisions: [2, 1],
    corners: [[57, 8, 5.5], [67, 14, 6.5], [67, 14, 12], [57, 8, 12]],
  }],
  ["section.shell", { on: ["fin", "rib"], material: "steel", thickness: 0.4 }],
  ["constraint.tie", { on: "b", to: "a", gap: 0.3, name: "Root" }],
  ["constraint.tie", { on: "fin.i0", to: "b.i1" }],
  ["constraint.tie", { on: "fin", to: "rib" }],
  ["step.static", { name: "Load" }],
  ["constraint.fix", { on: "a.i0" }],
  ["constraint.symmetry", { on: ["a.j0", "b.j0"] }],
  ["load.force", { on: "rib.j1", force: [5, 2, -3] }],
  ["solve.run", {}],
  ["solve.field", { field: "displacement" }],
  ["solve.reactions", { on: "b.j0" }],
];

const PRESSED: Entry[] = [
  UNITS,
  ["material.define", STEEL],
  ...[["base", 3, 9, 3], ["block", 9.01, 14, 2], ["lid", 14.02, 16, 1]].map(([name, low, high, count]): Entry => [
    "mesh.block",
    { name, part: name, type: "hex8", divisions: [count, 2, 1], corners: box([10, 3, +low], [40, 19, +high]) },
  ]),
  ["section.solid", { on: "all", material: "steel" }],
  ["step.nonlinear", { name: "Load", frames: 1, kinematics: "small" }],
  ["constraint.fix", { on: "base.k0" }],
  ["load.force", { on: "lid.k1", force: [20, -30, -9000] }],
  ["contact.pair", {
    name: "Pad",
    on: "block.k0",
    to: "base.k1",
    friction: 0.3,
    clearance: 0.004,
    stiffness: 9e3,
    stickStiffness: 4e3,
  }],
  ["contact.all", { friction: 0.4, adjust: 0.03 }],
  ["contact.gap", { name: "Stop", on: "lid.i0j0k1", direction: [0.1, 0.2, -1], clearance: 0.002, stiffness: 7e4 }],
  ["solve.run", {}],
  ["solve.contact", { name: "Pad" }],
  ["solve.contact", { name: "Stop" }],
];

export const MODELS: Record<string, Entry[]> = {
  "a solid under every load": SOLID,
  "a frame": FRAME,
  "an impact": IMPACT,
  "a heated solid": HEAT,
  "transient heat and its stress": THERMAL_STRESS,
  "a large deflection": LARGE_DEFLECTION,
  "a bolt": BOLTED,
  "tied parts": TIED,
  "parts in contact": PRESSED,
  "a design": CAD,
  "a Gmsh mesh": MESH,
  "a deck": DECK,
  ...SURFACE_MODELS,
  ...NONLINEAR_MODELS,
};
