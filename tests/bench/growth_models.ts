// Recipes and decks that repeat a command n times, for growth.ts. Where the command acts on a part of the mesh, the mesh
// grows with n too.
import { box, type Entry } from "../unit/models.ts";

export interface Repetition {
  readonly entries: (n: number) => Entry[];
  readonly files?: (n: number) => Record<string, string>;
  /** The counts are divided by this, where one command alone takes many milliseconds. */
  readonly fewer?: number;
}

function times<T>(n: number, each: (i: number) => T[]): T[] {
  return Array.from({ length: n }, (_, i) => each(i)).flat();
}

const STEEL = { elastic: { E: 210000, nu: 0.3 }, density: 7.85e-9 };
const THERMAL = { conductivity: 50, specificHeat: 4.6e8, expansion: 1.2e-5 };
const MATERIAL: Entry = ["material.define", { name: "steel", ...STEEL, ...THERMAL }];
const STATIC: Entry = ["step.static", { name: "Load" }];
const EXPLICIT: Entry = ["step.explicit", { name: "Impact", duration: 1e-6, frames: 1 }];
const SOLVE: Entry = ["solve.run"];
const PROFILE = { material: "steel", profile: { shape: "circle", radius: 2 }, up: [0, 0, 1] };
const DOWN = [0, 0, -1];

const node = (i: number) => ({ at: [10 * i, 0, 0] });
const slice = (i: number) => ({ plane: { point: [10 * i, 0, 0], normal: [1, 0, 0] } });
const cell = (i: number) => ({ box: { min: [10 * i, 0, 0], max: [10 * i + 10, 10, 10] } });
const element = (i: number) => ({ elements: [i + 1] });
const top = (i: number) => ({ faces: [[i + 1, 2]] });

function line(i: number): Entry {
  return ["mesh.line", { name: `l${i}`, from: [10 * i, 0, 0], to: [10 * i + 10, 0, 0], divisions: 1 }];
}

function brick(name: string, from: number, count: number): Entry {
  const corners = box([10 * from, 0, 0], [10 * (from + count), 10, 10]);
  return ["mesh.block", { name, type: "hex8", corners, divisions: [count, 1, 1] }];
}

/** A row of n bricks that stands on the ground. */
function bar(n: number, step = STATIC): Entry[] {
  return [
    MATERIAL,
    brick("bar", 0, n),
    ["section.solid", { on: "bar", material: "steel" }],
    step,
    ["constraint.fix", { on: "bar.k0" }],
  ];
}

const NONLINEAR: Entry = ["step.nonlinear", { name: "Load", frames: 1 }];
const underside = (i: number, n: number) => ({ faces: [[n + i + 1, 1]] });

/** A second row of bricks is pressed on the first. */
function twoBars(n: number, step = STATIC): Entry[] {
  return [
    ...bar(n, step),
    ["mesh.block", {
      name: "upper",
      part: "upper",
      type: "hex8",
      corners: box([0, 0, 10], [10 * n, 10, 20]),
      divisions: [n, 1, 1],
    }],
    ["section.solid", { on: "upper", material: "steel" }],
    ["constraint.displacement", { on: "upper.k1", ux: 0, uy: 0, uz: -1e-3 }],
  ];
}

const onTwoBars = (step: Entry, each: (i: number, n: number) => Entry): Repetition => ({
  entries: (n) => [...twoBars(n, step), ...times(n, (i) => [each(i, n)]), SOLVE],
});

/** A row of n beams with every node held. */
function rail(n: number): Entry[] {
  return [
    MATERIAL,
    ["mesh.line", { name: "rail", from: [0, 0, 0], to: [10 * n, 0, 0], divisions: n }],
    ["section.beam", { on: "rail", ...PROFILE }],
    STATIC,
    ["constraint.fix", { on: "rail", dofs: ["ux", "uy", "uz", "rx"] }],
  ];
}

/** A row of n bricks that stands on warm ground. */
function warmBar(n: number, step = {}): Entry[] {
  return [
    ["model.constants", { absoluteZero: -273, stefanBoltzmann: 5.67e-11 }],
    ...bar(n, ["step.heat", { name: "Heat", ...step }]).slice(0, -1),
    ["constraint.temperature", { on: "bar.k0", value: 30 }],
  ];
}

const PRESS: Entry = ["load.pressure", { on: "bar.k1", value: 1, step: "all" }];
const SAG: Entry = ["load.line", { on: "rail", value: DOWN }];

const alone = (each: (i: number) => Entry[], fewer = 1): Repetition => ({ entries: (n) => times(n, each), fewer });

function between(before: (n: number) => Entry[], each: (i: number) => Entry[], after: Entry[] = []): Repetition {
  return { entries: (n) => [...before(n), ...times(n, each), ...after] };
}

const onBar = (each: (i: number) => Entry) => between(bar, (i) => [each(i)], [SOLVE]);
const onWarmBar = (each: (i: number) => Entry, step = {}) =>
  between((n) => warmBar(n, step), (i) => [each(i)], [SOLVE]);
const onRail = (each: (i: number) => Entry) => between(rail, (i) => [each(i)], [SOLVE]);
const onSolvedBar = (each: (i: number) => Entry) => between((n) => [...bar(n), PRESS, SOLVE], (i) => [each(i)]);

/** For commands that read or load the whole model, which therefore stays small. */
function onBrick(each: (i: number) => Entry, setUp: Entry[] = [PRESS, SOLVE], step = STATIC, after: Entry[] = []) {
  return between(() => [...bar(1, step), ...setUp], (i) => [each(i)], after);
}

function afterEachLine(each: (i: number) => Entry[]): Repetition {
  return between(() => [MATERIAL, STATIC], (i) => [line(i), ...each(i)]);
}

function afterEachBlock(each: (i: number) => Entry[]): Repetition {
  return between(() => [MATERIAL, STATIC], (i) => [brick(`b${i}`, i, 1), ...each(i)]);
}

function sheet(name: string, from: number, count: number): Entry {
  const corners = box([10 * from, 0, 0], [10 * (from + count), 10, 10]).slice(0, 4);
  return ["mesh.patch", { name, type: "quad4", corners, divisions: [count, 1] }];
}

const onSheet = (each: (i: number) => Entry) => between((n) => [MATERIAL, sheet("p", 0, n)], (i) => [each(i)]);

const cube = (name: string, i: number): Entry => ["design.box", { name, min: [3 * i, 0, 0], max: [3 * i + 2, 2, 2] }];
const TRIANGLE = [[1, 0], [3, 0], [1, 2]];

function boolean(command: string): Repetition {
  const tool = (i: number): Entry => ["design.box", { name: `t${i}`, min: [3 * i + 1, 1, 1], max: [3 * i + 3, 3, 3] }];
  return alone((i) => [cube(`a${i}`, i), tool(i), [command, { name: `c${i}`, of: [`a${i}`, `t${i}`] }]], 100);
}

/** The mesh of `bar` as a deck, from brick `from` on and with ids from `base` on. */
function meshCards(count: number, from = 0, base = 0): string[] {
  const corners = [[0, 0], [10, 0], [10, 10], [0, 10]];
  const ring = (i: number) => corners.map((_, k) => base + 4 * i + k + 1);
  return [
    "*NODE",
    ...times(count + 1, (i) => corners.map(([y, z], k) => `${ring(i)[k]}, ${10 * (from + i)}, ${y}, ${z}`)),
    "*ELEMENT, TYPE=C3D8",
    ...times(count, (i) => [[base + i + 1, ...ring(i), ...ring(i + 1)].join(", ")]),
  ];
}

const materialCards = (name: string) => [`*MATERIAL, NAME=${name}`, "*ELASTIC", "210000, 0.3"];
const stepCards = (cards: string[]) => ["*STEP", "*STATIC", ...cards, "*END STEP"];

function deck(cards: (n: number) => string[], { bricks = (n: number) => n, fewer = 1 } = {}): Repetition {
  const supports = (n: number) => ["*BOUNDARY", ...times(n + 1, (i) => [`${4 * i + 1}, 1, 3`, `${4 * i + 2}, 1, 3`])];
  const text = (n: number) => [...meshCards(bricks(n)), ...supports(bricks(n)), ...cards(n)].join("\n");
  return { entries: () => [["model.import", { path: "a.inp" }], SOLVE], files: (n) => ({ "a.inp": text(n) }), fewer };
}

function sectionCards(n: number): string[] {
  return [
    ...materialCards("steel"),
    "*ELSET, ELSET=bar, GENERATE",
    `1, ${n}`,
    "*SOLID SECTION, ELSET=bar, MATERIAL=steel",
  ];
}

const ONE_LOAD = stepCards(["*CLOAD", "3, 3, -1"]);
const WALL: Entry = ["contact.wall", { point: [0, 0, -1], normal: [0, 0, 1] }];
const term = (i: number, factor: number) => ({ on: { at: [10 * i, 0, 10] }, dof: "uz", factor });

/** By the command that is repeated; after a comma, what sets the row apart. */
export const REPETITIONS: Record<string, Repetition> = {
  "model.units": alone(() => [["model.units", { system: "mm-t-s" }]]),
  "param.set": alone((i) => [["param.set", { [`p${i}`]: i === 0 ? 1 : `p${i - 1} + 1` }]]),
  "set.define, at": between(bar, (i) => [["set.define", { name: `s${i}`, on: node(i) }]]),
  "set.define, box": between(bar, (i) => [["set.define", { name: `s${i}`, on: cell(i) }]]),
  "set.define, plane": between(bar, (i) => [["set.define", { name: `s${i}`, on: slice(i) }]]),
  "set.define, where": between(bar, (i) => [["set.define", { name: `s${i}`, on: { where: `x == ${10 * i}` } }]]),
  "set.define, elements": between(bar, (i) => [["set.define", { name: `s${i}`, on: element(i) }]]),
  "set.define, intersect and except": between(bar, (i) => [
    ["set.define", { name: `s${i}`, on: { intersect: ["bar", cell(i), { except: "bar.k0" }] } }],
  ]),
  "set.define, after each line": afterEachLine((i) => [["set.define", { name: `s${i}`, on: cell(i) }]]),
  "set.define, after each block": afterEachBlock((i) => [["set.define", { name: `s${i}`, on: slice(i) }]]),
  "set.define, face": {
    ...between(
      (n) => [["design.box", { name: "a", min: [0, 0, 0], max: [n, 2, 2] }], [
        "mesh.tet.generate",
        { body: "a", size: 2, type: "tet4" },
      ]],
      (i) => [["set.define", { name: `s${i}`, on: { face: [i + 0.5, 1, 2] } }]],
    ),
    fewer: 20,
  },
  "mesh.nodes": alone((i) => [["mesh.nodes", { nodes: [[i + 1, i, 0, 0]] }]]),
  "mesh.elements": between(() => [STATIC, ["mesh.nodes", { nodes: [[1, 0, 0, 0]] }]], (i) => [
    ["mesh.nodes", { nodes: [[i + 2, 10 * i + 10, 0, 0]] }],
    ["mesh.elements", { type: "beam2", elements: [[i + 1, i + 1, i + 2]], name: `e${i}` }],
    ["constraint.fix", { on: node(i) }],
  ]),
  "mesh.block": afterEachBlock(() => []),
  "mesh.line": afterEachLine(() => []),
  "mesh.merge": between(() => [], (i) => [
    ["mesh.nodes", { nodes: [[2 * i + 1, i, 0, 0], [2 * i + 2, i, 0, 0]] }],
    ["mesh.merge", { on: { nodes: [2 * i + 1, 2 * i + 2] } }],
  ]),
  "mesh.check": onBrick(() => ["mesh.check"], []),
  "mesh.import": {
    entries: (n) => times<Entry>(n, (i) => [["mesh.import", { path: `${i}.inp` }]]),
    files: (n) => Object.fromEntries(times(n, (i) => [[`${i}.inp`, meshCards(1, 2 * i, 8 * i).join("\n")]])),
  },
  "mesh.tet.generate": alone((i) => [cube(`a${i}`, i), ["mesh.tet.generate", { body: `a${i}`, size: 2 }]], 20),
  "material.define": alone((i) => [["material.define", { name: `m${i}`, ...STEEL }]]),
  "section.solid": between(
    (n) => [MATERIAL, brick("bar", 0, n)],
    (i) => [["section.solid", { on: element(i), material: "steel" }]],
  ),
  "section.solid, after each block": afterEachBlock((i) => [["section.solid", { on: `b${i}`, material: "steel" }]]),
  "section.beam, after each line": afterEachLine((i) => [["section.beam", { on: `l${i}`, ...PROFILE }]]),
  "beam.release": onRail((i) => ["beam.release", { on: "rail", ...node(i), dofs: ["ry"] }]),
  "beam.release, after each line": afterEachLine((i) => [["beam.release", { on: "all", ...node(i), dofs: ["ry"] }]]),
  "mass.point": onBar((i) => ["mass.point", { on: node(i), mass: 1 }]),
  "design.box": alone((i) => [cube(`a${i}`, i)]),
  "design.cylinder": alone(
    (i) => [["design.cylinder", { name: `a${i}`, base: [i, 0, 0], axis: DOWN, radius: 2, height: 3 }]],
    10,
  ),
  "design.sphere": alone((i) => [["design.sphere", { name: `a${i}`, center: [i, 0, 0], radius: 2 }]], 10),
  "design.extrude": alone((i) => [["design.extrude", { name: `a${i}`, height: 2, profile: TRIANGLE }]], 10),
  "design.face": alone((i) => [["design.face", { name: `a${i}`, profile: TRIANGLE }]], 10),
  "mesh.surface.generate": alone((i) => [cube(`a${i}`, i), ["mesh.surface.generate", { body: `a${i}`, size: 2 }]], 20),
  "design.revolve": alone((i) => [["design.revolve", { name: `a${i}`, profile: TRIANGLE }]], 10),
  "design.polyhedron": alone((i) => [["design.polyhedron", {
    name: `a${i}`,
    vertices: [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]],
    faces: [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]],
  }]]),
  "design.union": boolean("design.union"),
  "design.subtract": boolean("design.subtract"),
  "design.intersect": boolean("design.intersect"),
  "design.split": alone(
    (i) => [cube(`a${i}`, 0), ["design.split", {
      name: `s${i}`,
      body: `a${i}`,
      plane: { point: [1, 1, 1], normal: DOWN },
    }]],
    100,
  ),
  "design.import": {
    ...alone((i) => [["design.import", { name: `a${i}`, path: "a.step" }]], 500),
    files: () => ({ "a.step": Deno.readTextFileSync(new URL("../../docs/tutorial/bracket.step", import.meta.url)) }),
  },
  "design.inspect": alone((i) => [cube(`a${i}`, i), ["design.inspect", { body: `a${i}` }]], 10),
  "step.static": between(() => bar(1), (i) => [
    ["step.static", { name: `s${i}` }],
    ["load.force", { on: "bar.k1", force: DOWN, step: `s${i}` }],
  ], [SOLVE]),
  "step.modal": onBrick((i) => ["step.modal", { name: `s${i}`, modes: 1 }], [PRESS], STATIC, [SOLVE]),
  "step.explicit": {
    ...onBrick((i) => ["step.explicit", { name: `s${i}`, duration: 1e-7, frames: 1 }], [PRESS], STATIC, [SOLVE]),
    fewer: 10,
  },
  "constraint.fix": onBar((i) => ["constraint.fix", { on: { at: [10 * i, 0, 10] } }]),
  "constraint.fix, after each line": afterEachLine((i) => [["constraint.fix", { on: node(i) }]]),
  "constraint.displacement": onBar((i) => ["constraint.displacement", { on: { at: [10 * i, 0, 10] }, uz: 0.01 }]),
  "constraint.symmetry": onBar((i) => ["constraint.symmetry", { on: slice(i) }]),
  "constraint.symmetry, after each block": afterEachBlock((i) => [["constraint.symmetry", { on: `b${i}.k0` }]]),
  "constraint.equation": onBar((i) => ["constraint.equation", { terms: [term(i + 1, 1), term(i, -1)] }]),
  "constraint.equation, as one of n terms": {
    entries: (n) => [...bar(n), PRESS, ["constraint.equation", { terms: times(n, (i) => [term(i, 1)]) }], SOLVE],
  },
  "constraint.coupling": onBar((i) => [
    "constraint.coupling",
    { name: `c${i}`, on: top(i), at: [10 * i + 5, 5, 20], kind: "distributing" },
  ]),
  "load.force": onBar((i) => ["load.force", { on: top(i), force: DOWN }]),
  "load.force, after each line": afterEachLine((i) => [["load.force", { on: `l${i}`, force: DOWN }]]),
  "load.nodal": onBar((i) => ["load.nodal", { on: node(i), force: DOWN }]),
  "step.nonlinear": {
    ...between(() => bar(1), (i) => [
      ["step.nonlinear", { name: `s${i}`, frames: 1 }],
      ["load.force", { on: "bar.k1", force: DOWN, step: `s${i}` }],
    ], [SOLVE]),
    fewer: 10,
  },
  "step.heat": between(() => warmBar(1), (i) => [
    ["step.heat", { name: `s${i}` }],
    ["load.flux", { on: "bar.k1", value: 2, step: `s${i}` }],
  ], [SOLVE]),
  "constraint.temperature": onWarmBar((i) => ["constraint.temperature", { on: top(i), value: 20 }]),
  "initial.temperature": onWarmBar((i) => ["initial.temperature", { on: element(i), value: 20 }], {
    duration: 1,
    increment: 1,
  }),
  "load.flux": onWarmBar((i) => ["load.flux", { on: top(i), value: 2 }]),
  "load.heat": onWarmBar((i) => ["load.heat", { on: element(i), value: 2 }]),
  "load.convection": onWarmBar((i) => ["load.convection", { on: top(i), coefficient: 2, ambient: 20 }]),
  "load.radiation": onWarmBar((i) => ["load.radiation", { on: top(i), emissivity: 0.8, ambient: 20 }]),
  "load.temperature": onBar((i) => ["load.temperature", { on: element(i), value: 30, reference: 20 }]),
  "load.pressure": onBar((i) => ["load.pressure", { on: top(i), value: 1 }]),
  "load.pressure, after each block": afterEachBlock((i) => [["load.pressure", { on: `b${i}.k1`, value: 1 }]]),
  "load.traction": onBar((i) => ["load.traction", { on: top(i), value: DOWN }]),
  "load.line": onRail((i) => ["load.line", { on: element(i), value: DOWN }]),
  "load.body": onBar((i) => ["load.body", { on: element(i), value: DOWN }]),
  "load.gravity": onBar((i) => ["load.gravity", { on: element(i), acceleration: DOWN }]),
  "load.centrifugal": onBar((i) => ["load.centrifugal", { on: element(i), point: [0, 0, -9], axis: DOWN, speed: 1 }]),
  "load.manufactured": onBar((i) => ["load.manufactured", { on: element(i), displacement: ["1e-6*z^2", 0, 0] }]),
  "load.bearing": {
    ...between(
      () => [
        ["design.cylinder", { name: "pin", base: [0, 0, 0], axis: [1, 0, 0], radius: 2, height: 3 }],
        ["mesh.tet.generate", { body: "pin", size: 2 }],
        STATIC,
      ],
      () => [["load.bearing", { on: "pin.side", force: DOWN }]],
    ),
    fewer: 10,
  },
  "initial.velocity": between((n) => bar(n, EXPLICIT), (i) => [
    ["initial.velocity", { on: { at: [10 * i, 0, 10] }, velocity: DOWN }],
  ], [SOLVE]),
  "contact.wall": between((n) => [...bar(n, EXPLICIT), PRESS], (i) => [
    ["contact.wall", { point: [0, 0, 11], normal: DOWN, on: { at: [10 * i, 0, 10] } }],
  ], [SOLVE]),
  "contact.pair": onTwoBars(NONLINEAR, (i, n) => ["contact.pair", { name: `c${i}`, on: underside(i, n), to: top(i) }]),
  "contact.gap": onTwoBars(
    NONLINEAR,
    (i) => ["contact.gap", { name: `g${i}`, on: { at: [10 * i, 0, 20] }, direction: DOWN, clearance: 1 }],
  ),
  "constraint.tie": onTwoBars(STATIC, (i, n) => ["constraint.tie", { on: underside(i, n), to: top(i) }]),
  "mesh.patch": alone((i) => [sheet(`p${i}`, i, 1)]),
  "section.shell": onSheet((i) => ["section.shell", { on: element(i), material: "steel", thickness: 2 }]),
  "section.membrane": onSheet((i) => ["section.membrane", { on: element(i), material: "steel", thickness: 2 }]),
  "section.plane": onSheet((i) => ["section.plane", { on: element(i), material: "steel", kind: "strain" }]),
  "section.truss": afterEachLine((i) => [["section.truss", { on: `l${i}`, material: "steel", area: 3 }]]),
  "spring.define": onRail((i) => ["spring.define", { name: `s${i}`, on: node(i), stiffness: [2, 3, 4] }]),
  "load.point": onRail((i) => ["load.point", { at: [10 * i + 3, 0, 0], force: DOWN }]),
  "step.buckling": alone((i) => [["step.buckling", { name: `s${i}`, modes: 1 }]]),
  "solve.buckling": onBrick(() => ["solve.buckling"], [PRESS, SOLVE], ["step.buckling", { name: "Buckle", modes: 1 }]),
  "solve.spring": onBrick(() => ["solve.spring", { name: "bed" }], [
    ["spring.define", { name: "bed", on: "bar.k1", stiffness: 9 }],
    PRESS,
    SOLVE,
  ]),
  "solve.run": onBrick(() => SOLVE),
  "solve.probe": onSolvedBar((i) => ["solve.probe", { at: [[10 * i + 3, 4, 5]] }]),
  "solve.field": onSolvedBar((i) => ["solve.field", { field: "stress", on: element(i) }]),
  "solve.extreme": onSolvedBar((i) => ["solve.extreme", { field: "vonMises", on: element(i) }]),
  "solve.extent": onSolvedBar((i) => ["solve.extent", { on: element(i) }]),
  "solve.reactions": onSolvedBar((i) => ["solve.reactions", { on: node(i) }]),
  "solve.section": between((n) => [...rail(n), SAG, SOLVE], (i) => [
    ["solve.section", { on: "rail", at: [10 * i + 3, 0, 0] }],
  ]),
  "solve.energy": onBrick(() => ["solve.energy"]),
  "solve.error": onBrick(() => ["solve.error", { displacement: [0, 0, "z"] }]),
  "solve.summary": onBrick(() => ["solve.summary"]),
  "solve.modes": onBrick(() => ["solve.modes"], [SOLVE], ["step.modal", { name: "Modes", modes: 2 }]),
  "solve.history": onBrick(() => ["solve.history", { name: "wall" }], [PRESS, WALL, SOLVE], EXPLICIT),
  "solve.contact": onBrick(() => ["solve.contact"], [PRESS, WALL, SOLVE], EXPLICIT),
  "result.export": onBrick((i) => ["result.export", { path: `${i}.csv` }]),
  "model.export": onBrick((i) => ["model.export", { path: `${i}.inp` }]),
  "model.import, sets": deck((n) => [
    ...sectionCards(n),
    ...times(n, (i) => [`*NSET, NSET=n${i}`, `${4 * i + 3}`, `*ELSET, ELSET=e${i}`, `${i + 1}`]),
    ...ONE_LOAD,
  ]),
  "model.import, materials and sections": deck((n) => [
    ...times(n, (i) => [
      ...materialCards(`m${i}`),
      `*ELSET, ELSET=e${i}`,
      `${i + 1}`,
      `*SOLID SECTION, ELSET=e${i}, MATERIAL=m${i}`,
    ]),
    ...ONE_LOAD,
  ]),
  "model.import, loads": deck((n) => [
    ...sectionCards(n),
    ...stepCards(times(n, (i) => ["*CLOAD", `${4 * i + 3}, 3, ${-1 - i / n}`, "*DLOAD", `${i + 1}, P5, ${1 + i / n}`])),
  ]),
  "model.import, equations": deck((n) => [
    ...sectionCards(n),
    ...times(n, (i) => ["*EQUATION", "2", `${4 * i + 3}, 3, 1, ${4 * i + 4}, 3, -1`]),
    ...ONE_LOAD,
  ]),
  "model.import, steps": deck(
    (n) => [...sectionCards(1), ...times(n, (i) => stepCards(["*CLOAD", `3, 3, ${-1 - i / n}`]))],
    { bricks: () => 1 },
  ),
  "warnings": between(() => bar(1), (i) => [
    ["step.explicit", { name: `s${i}`, duration: 1e-7, incrementScale: 1.1 }],
  ]),
};
