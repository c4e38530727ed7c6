// Models of surfaces, trusses, springs, local axes and buckling that a deck can express.
import { bar, type Commands, frame, STEEL } from "./export_models.ts";
import { BUCKLES, CHAIN, sheet, SHELL } from "./surface_models.ts";

/** CalculiX prints seven digits, and has the same elements or a uniform stress. */
const SAME = 1e-5;

/** CalculiX makes solids of surfaces, so the two differ by what their meshes leave. A wrong sign or axis is far beyond it. */
const AS_SOLIDS = 0.03;

const PLY = {
  elastic: { E1: 140000, E2: 9000, E3: 9000, nu12: 0.3, nu13: 0.3, nu23: 0.4, G12: 5000, G13: 5000, G23: 3200 },
};
const STATIC: Commands = [["step.static", { name: "Load" }]];
const CLAMPED: Commands = [...STATIC, ["constraint.fix", { on: "p.i0" }]];
const PRESSED: Commands = [...CLAMPED, ["load.pressure", { on: "p", value: 0.002 }], ["load.force", {
  on: "p.i1",
  force: [0, 300, 1],
}]];
const SLANTED = { x: [4, 3, 0], y: [-3, 4, 0] };
const ROUND_Z = { cylinder: { point: [0, 0, 0], axis: [0, 0, 1] } };

/** The sheet is pulled evenly between rollers. */
const STRETCHED: Commands = [
  ...STATIC,
  ["constraint.fix", { on: "p.i0", dofs: ["ux"] }],
  ["constraint.fix", { on: "p.j0", dofs: ["uy"] }],
  ["load.force", { on: "p.i1", force: [900, 0, 0] }],
];

/** A part of a tube round z, from the direction (4, 3) to (−3, 4). */
function tube(material: object = {}): Commands {
  const corners = [[80, 60, 0], [-60, 80, 0], [-60, 80, 30], [80, 60, 30]];
  const edges = [{ between: [0, 1], arc: { center: [0, 0, 0] } }, { between: [3, 2], arc: { center: [0, 0, 30] } }];
  return [
    ["mesh.patch", { name: "p", type: "quad8", divisions: [10, 8], corners, edges }],
    ["material.define", { ...STEEL, ...material }],
  ];
}

function plies(orientation?: object): Commands {
  const layers = [[0.6, 0.5], [0.9, 0], [0.5, -0.9]].map(([thickness, angle]) => ({
    material: "steel",
    thickness,
    angle,
  }));
  return [["section.shell", { on: "p", layers, ...orientation && { orientation } }]];
}

function plane(kind: string): Commands {
  return [["section.plane", { on: "p", material: "steel", kind, ...kind !== "axisymmetric" && { thickness: 0.4 } }]];
}

const IN_PLANE: Commands = [
  ...STATIC,
  ["constraint.fix", { on: "p.j0" }],
  ["load.pressure", { on: "p.i0", value: 30 }],
  ["load.pressure", { on: "p.j1", value: -7 }],
  ["load.force", { on: "p.i1", force: [0, 400, 0] }],
  ["load.gravity", { acceleration: [0, -2e7, 0] }],
];

const CLOCKWISE: Commands = [
  ["mesh.patch", {
    name: "p",
    type: "tri6",
    divisions: [6, 3],
    corners: [[30, 40, 0], [150, 40, 0], [150, 0, 0], [30, 0, 0]],
  }],
  ["material.define", STEEL],
];

function heated(on: string, side?: string): Commands {
  return [
    ["step.heat", { name: "Warm" }],
    ["constraint.temperature", { on: "p.i0", value: 20 }],
    ["load.flux", { on, value: 3, ...side && { side } }],
    ["load.convection", { on, coefficient: 0.02, ambient: 5, ...side && { side: "both" } }],
    ["load.heat", { on: "p", total: 900 }],
    ["load.heat", { on: "p.i1j0", total: 70 }],
  ];
}

const TRIPOD: Commands = [
  ...[[0, 0, 0], [900, 100, 0], [200, 700, 50]].map((
    from,
    k,
  ): Commands[0] => ["mesh.line", { name: `leg${k}`, from, to: [300, 300, 800], divisions: 1 }]),
  ["material.define", STEEL],
  ["section.truss", { on: "all", material: "steel", area: 30 }],
  ...STATIC,
  ["constraint.fix", { on: ["leg0.start", "leg1.start", "leg2.start"] }],
  ["load.force", { on: "leg0.end", force: [40, -70, 200] }],
  ["load.gravity", { acceleration: [0, 9810, 0] }],
];

const COLUMN: Commands = [...bar("hex20", [8, 1, 1]), ["constraint.fix", { on: "bar.i0" }]];

/** Each has its commands, and the share by which CalculiX may differ. */
export const SURFACE_DECKS: Record<string, [Commands, number]> = {
  ...Object.fromEntries(["tri3", "tri6", "quad4", "quad8"].flatMap((type) => [
    [`a stretched shell of ${type}`, [[...sheet(type), ...SHELL, ...STRETCHED, ["constraint.fix", {
      on: "p",
      dofs: ["uz"],
    }]], SAME]],
    ...["stress", "strain", "axisymmetric"].map((
      kind,
    ) => [`a plane model of ${kind} in ${type}`, [[...sheet(type, [12, 6]), ...plane(kind), ...IN_PLANE], AS_SOLIDS]]),
  ])),
  ...Object.fromEntries(
    ["tri6", "quad4", "quad8"].map((
      type,
    ) => [`a pressed shell of ${type}`, [[...sheet(type, [24, 8]), ...SHELL, ...PRESSED], AS_SOLIDS]]),
  ),
  ...Object.fromEntries(
    ["tri3", "quad4"].map((
      type,
    ) => [`a membrane of ${type}`, [[
      ...sheet(type),
      ["section.membrane", { on: "p", material: "steel", thickness: 0.3 }],
      ...STRETCHED,
      ["constraint.fix", { on: "p", dofs: ["uz"] }],
    ], SAME]]),
  ),
  "plane elements that run clockwise": [[...CLOCKWISE, ...plane("strain"), ...IN_PLANE], SAME],
  "pressure on the bottom, weight and a moment": [[
    ...sheet("quad8", [12, 4]),
    ...SHELL,
    ...CLAMPED,
    ["load.pressure", { on: "p", value: 0.002, side: "bottom" }],
    ["load.gravity", { acceleration: [0, 0, -40000] }],
    ["load.force", { on: "p.i1", moment: [0, -200, 0] }],
    ["load.point", { at: [113, 7, 0], force: [0, 0, 3] }],
  ], AS_SOLIDS],
  "a moment on a shell's edge that is held in slanted axes": [[
    ...sheet("quad8", [12, 4]),
    ...SHELL,
    ...CLAMPED,
    ["constraint.fix", { on: "p.i1", dofs: ["uy"], axes: SLANTED }],
    ["load.force", { on: "p.i1", force: [70, 0, 2], moment: [0, -200, 0] }],
  ], AS_SOLIDS],
  "an offset": [[
    ...sheet("quad8", [12, 4]),
    ["section.shell", { on: "p", material: "steel", thickness: 2, offset: 0.4 }],
    ...CLAMPED,
    ["load.pressure", { on: "p", value: 0.002 }],
  ], AS_SOLIDS],
  "a tapered shell": [[...sheet("quad8", [12, 4]), ["section.shell", {
    on: "p",
    material: "steel",
    thickness: "3 - x/80",
  }], ...PRESSED], AS_SOLIDS],
  "one ply in slanted axes": [[...sheet("quad8", [12, 4], PLY), ["section.shell", {
    on: "p",
    material: "steel",
    thickness: 2,
    orientation: SLANTED,
  }], ...PRESSED], AS_SOLIDS],
  "a laminate": [[...sheet("quad8", [12, 4], PLY), ...plies(SLANTED), ...PRESSED], AS_SOLIDS],
  "a wound tube": [[...tube(PLY), ...plies(ROUND_Z), ...STATIC, ["constraint.fix", { on: "p.j0" }], ["load.pressure", {
    on: "p",
    value: 0.01,
  }]], AS_SOLIDS],
  "a tube between slanted planes of symmetry": [[
    ...tube(),
    ...SHELL,
    ...STATIC,
    ["constraint.symmetry", { on: "p.i0", normal: [-3, 4, 0] }],
    ["constraint.symmetry", { on: "p.i1", normal: [4, 3, 0] }],
    ["constraint.fix", { on: "p.j0" }],
    ["load.pressure", { on: "p", value: 2, side: "bottom" }],
  ], AS_SOLIDS],
  "a tube that is held and moved in cylindrical axes": [[
    ...tube(),
    ...SHELL,
    ...STATIC,
    ["constraint.fix", { on: ["p.i0", "p.i1"], dofs: ["uy", "rz"], axes: ROUND_Z }],
    ["constraint.fix", { on: "p.j0", dofs: ["uz"] }],
    ["constraint.displacement", { on: "p.j0", ux: 0.01, axes: ROUND_Z }],
    ["load.force", { on: "p.j1", force: [0, 0, 9000] }],
  ], AS_SOLIDS],
  "a solid on a slanted roller, with a load and an equation there": [[
    ...bar(),
    ...STATIC,
    ["constraint.fix", { on: "bar.i0" }],
    ["constraint.displacement", { on: "bar.j0k0", uz: 0, axes: SLANTED }],
    ["constraint.fix", { on: "bar.i1", dofs: ["ux"], axes: SLANTED }],
    ["constraint.fix", { on: "bar.j1k1", dofs: ["uy"], axes: ROUND_Z }],
    ["constraint.equation", {
      terms: [{ on: "bar.i1j0k1", dof: "uy", factor: 2 }, { on: "bar.i1j1k0", dof: "uz", factor: 3 }],
    }],
    ["load.force", { on: "bar.i1", force: [200, 900, -300] }],
  ], SAME],
  "a gradient of temperature": [[...sheet("quad8", [12, 4], { expansion: 1e-5 }), ...SHELL, ...CLAMPED, [
    "load.temperature",
    { value: 50, reference: 20, gradient: 3 },
  ]], AS_SOLIDS],
  "heat in a shell": [[...sheet("quad8", [6, 2], { conductivity: 50 }), ...SHELL, ...heated("p", "bottom")], AS_SOLIDS],
  "heat in a plate": [
    [...sheet("quad8", [6, 2], { conductivity: 50 }), ...plane("stress"), ...heated("p.j1")],
    AS_SOLIDS,
  ],
  "heat in a ring": [
    [...sheet("quad8", [6, 2], { conductivity: 50 }), ...plane("axisymmetric"), ...heated("p.j1")],
    AS_SOLIDS,
  ],
  "heat in a plate that runs clockwise": [[
    CLOCKWISE[0],
    ["material.define", { ...STEEL, conductivity: 50 }],
    ...plane("strain"),
    ...heated("p.j1"),
  ], AS_SOLIDS],
  "a plate with a rigid edge": [[...sheet("tri6"), ...plane("strain"), ...CLAMPED, ["constraint.coupling", {
    name: "hub",
    on: "p.i1",
    at: [160, 9, 0],
    kind: "kinematic",
  }], ["load.force", { on: "hub", force: [30, 5, 0], moment: [0, 0, 200] }]], SAME],
  "a truss": [TRIPOD, SAME],
  "springs and masses alone": [CHAIN, SAME],
  "springs of every form on a solid": [[
    ...bar(),
    ...STATIC,
    ["constraint.fix", { on: "bar.i0" }],
    ["spring.define", { name: "ground", on: "bar.i1j0k0", stiffness: [2e4, 0, 3000] }],
    ["spring.define", { name: "slanted", on: "bar.i1j1k0", stiffness: 7000, direction: [1, -2, 2] }],
    ["spring.define", { name: "tie", on: "bar.i1j0k1", to: "bar.i0j1k0", stiffness: 9e4, damping: 0.2 }],
    ["spring.define", {
      name: "lever",
      on: "bar.i1j1k1",
      to: "bar.i0j1k1",
      stiffness: [4000, 5000, 600],
      axes: SLANTED,
    }],
    ["constraint.fix", { on: "bar.i1j0k0", dofs: ["uy"], axes: SLANTED }],
    ["load.force", { on: "bar.i1", force: [200, 900, -300] }],
  ], SAME],
  "a shell on a spring": [[...sheet("quad8", [12, 4]), ...SHELL, ...PRESSED, ["spring.define", {
    name: "prop",
    on: "p.i1j0",
    stiffness: [0, 0, 9],
  }]], AS_SOLIDS],
  "a spring and a damper in an explicit step": [[
    ...bar("hex8", [6, 1, 1]),
    ["step.explicit", { name: "Swing", duration: 1e-4, kinematics: "small", maxIncrement: 1e-7 }],
    ["constraint.fix", { on: "bar.i0" }],
    ["spring.define", { name: "tie", on: "bar.i1j0k1", to: "bar.i0j0k0", stiffness: 2e5, damping: 9 }],
    ["load.force", { on: "bar.i1", force: [0, 0, 300], amplitude: [[0, 0], [1e-4, 1]] }],
  ], AS_SOLIDS],
  "a plate in an explicit step": [[
    ...sheet("quad4", [12, 4]),
    ...plane("strain"),
    ["step.explicit", { name: "Swing", duration: 1e-4, kinematics: "small", maxIncrement: 2e-7 }],
    ["constraint.fix", { on: "p.i0" }],
    ["load.pressure", { on: "p.i1", value: 30, amplitude: [[0, 0], [1e-4, 1]] }],
  ], AS_SOLIDS],
  "a column that buckles, then under a preload": [[
    ...COLUMN,
    ...BUCKLES,
    ...STATIC,
    ["step.buckling", { name: "Preloaded", modes: 2, preload: "Load" }],
    ["load.force", { on: "bar.i1", force: [-5e4, 0, 0], step: ["Buckle", "Preloaded"] }],
    ["load.force", { on: "bar.i1", force: [-9e4, 0, 0], step: "Load" }],
  ], AS_SOLIDS],
  "a frame that is held in slanted axes": [[
    ...frame({ shape: "circle", radius: 10 }),
    ...STATIC,
    ["constraint.fix", { on: "arm.end", dofs: ["uy"], axes: SLANTED }],
    ["load.force", { on: "arm.end", moment: [900, 2000, 0] }],
    ["load.point", { at: [333, 0, 800], force: [0, 0, -30] }],
  ], 0.05],
  "a column that buckles as it is shortened": [[...COLUMN, ...BUCKLES, ["constraint.displacement", {
    on: "bar.i1",
    ux: -0.3,
    uy: 0,
    uz: 0,
  }]], AS_SOLIDS],
  "a shell that buckles": [[...sheet("quad8", [12, 4]), ...SHELL, ...BUCKLES, ["constraint.fix", { on: "p.i0" }], [
    "load.force",
    { on: "p.i1", force: [-400, 0, 0] },
  ]], AS_SOLIDS],
  "the modes of a spinning blade": [[
    ...sheet("quad8", [12, 4]),
    ...SHELL,
    ...CLAMPED,
    ["load.centrifugal", { point: [-20, 5, 0], axis: [0, 1, 0], speed: 900 }],
    ["step.modal", { name: "Spinning", modes: 3, preload: "Load" }],
    ["step.modal", { name: "Still", modes: 3 }],
  ], AS_SOLIDS],
};
