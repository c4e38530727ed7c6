import { assertRefused, block, box, cube, type Entry, material, PULL, SOLVE, STEP } from "../models.ts";

const UNIT = box([0, 0, 0], [1, 1, 1]);
const NODES: Entry = ["mesh.nodes", { nodes: UNIT.map((corner, k) => [k + 1, ...corner]) }];
const SOLVED = [...cube(), ...PULL, SOLVE];
const QUARTER = [[1, 0, 0], [2, 0, 0], [0, 2, 0], [0, 1, 0], [1, 0, 1], [2, 0, 1], [0, 2, 1], [0, 1, 1]];
const arc = (center: number[]) => ({ edges: [{ between: [0, 3], arc: { center } }] });

const TABLE: Record<string, [Entry[], RegExp]> = {
  "an unknown command": [[["mesh.blok"]], /^recipe.json:2: step 1 \(mesh.blok\): .*Did you mean "mesh.block"/],
  "an unknown parameter": [[["step.static", { nmae: "a" }]], /Unknown key "nmae". Did you mean "name"/],
  "a missing parameter": [[["section.solid", { on: "all" }]], /"material" is missing/],
  "an unknown element type": [
    [block("b", UNIT, [1, 1, 1], "hex21")],
    /type: "hex21" is not known. Did you mean "hex20"/,
  ],
  "an unknown set": [[...cube(), ["constraint.fix", { on: "c.k2" }]], /:6: step 5 .*no set "c.k2". Did you mean/],
  "an unknown material": [[...cube(), ["section.solid", { on: "c", material: "Solid" }]], /Did you mean "solid"/],
  "an unknown step": [[...cube(), ["constraint.fix", { on: "c", step: "Lod" }]], /Did you mean "Load"/],
  "a repeated name": [[...cube(), block("c", box([2, 0, 0], [3, 1, 1]))], /"c" is already defined/],
  "a repeated id": [[NODES, NODES], /node id 1 is used twice/],
  "a repeated parameter": [[["param.set", { a: 1 }], ["param.set", { a: 1 }]], /"a" is already set/],
  "a change of units": [
    [["model.units", { system: "mm-t-s" }], ["model.units", { system: "m-kg-s" }]],
    /already mm-t-s/,
  ],
  "a second section": [[...cube(), ["section.solid", { on: "c", material: "solid" }]], /already has a section/],
  "a fractional count": [[block("b", UNIT, [1, 2.5, 1])], /divisions\[1\]: Expected a whole number/],
  "an empty selection": [[...cube(), ["constraint.fix", { on: { where: "x > 5" } }]], /selection is empty/],
  "an empty part of a union": [[...cube(), ["constraint.fix", { on: ["c.k0", { where: "x > 5" }] }]], /picks nothing/],
  "two keys in a selector": [[["set.define", { name: "s", on: { at: [0, 0, 0], nodes: [1] } }]], /one key/],
  "a point that is no node": [
    [...cube(), ["constraint.fix", { on: { at: [0.01, 0, 0] } }]],
    /nearest is node 1.*0.01 away/,
  ],
  "a line load on a face": [[...cube(), ["load.line", { on: "c.k1", value: [0, 0, 1] }]], /holds faces/],
  "a pressure on an edge": [[...cube(), ["load.pressure", { on: "c.i0j0", value: 1 }]], /no boundary faces/],
  "a pressure on a face that a later block covers": [
    [
      block("a", UNIT),
      ["load.pressure", { on: "a.i1", value: 1 }],
      block("b", box([1, 0, 0], [2, 1, 1])),
      ...material(),
      STEP,
      SOLVE,
    ],
    /:3: step 2 \(load.pressure\): .*interior face/,
  ],
  "symmetry on a curved face": [
    [block("b", QUARTER, [1, 4, 1], "hex8", arc([0, 0, 0])), ["constraint.symmetry", { on: "b.i0" }]],
    /one flat face/,
  ],
  "an element without a section": [[block("b", UNIT), STEP, SOLVE], /No section is on 1 element, such as element 1/],
  "a negative modulus": [material(-1), /elastic.E: Expected a number above 0/],
  "an incompressible material": [material(1, 0.5), /Poisson's ratio must lie/],
  "gravity without density": [
    [
      block("c", UNIT),
      ["material.define", { name: "m", elastic: { E: 1, nu: 0 } }],
      ["section.solid", { on: "c", material: "m" }],
      STEP,
      PULL[0],
      ["load.gravity", { acceleration: [0, 0, 1] }],
      SOLVE,
    ],
    /"m" has no density/,
  ],
  "conflicting prescribed values": [
    [...cube(), PULL[0], ["constraint.displacement", { on: "c.i0", ux: 0.1 }], SOLVE],
    /:7: step 6 .*sets ux of node 1 at \(0, 0, 0\) to 0.1, but constraint.fix \(recipe.json:6\) makes it 0/,
  ],
  "a small motion across a symmetry plane, beside a large one elsewhere": [
    [
      ...cube(),
      ["constraint.displacement", { on: "c.i0", ux: 1, uz: 0 }],
      ["constraint.displacement", { on: "c.i1", uy: 1e-5 }],
      ["constraint.symmetry", { on: "c.j0" }],
      SOLVE,
    ],
    /Conflicting constraints: this sets uy/,
  ],
  "a pressure on a cut through a solid": [
    [...cube(), ["load.pressure", { on: { where: "x == 0.5" }, value: 1 }]],
    /only interior faces/,
  ],
  "an equation that contradicts the supports": [
    [...cube(), ...PULL, ["constraint.equation", {
      value: 1,
      terms: ["c.i0j0k0", "c.i1j0k0"].map((on) => ({ on, dof: "ux", factor: 1 })),
    }], SOLVE],
    /Conflicting constraints/,
  ],
  "an equation's term on many nodes": [
    [...cube(), ["constraint.equation", { terms: [{ on: "c.k1", dof: "uz", factor: 1 }] }]],
    /their sum or each of them/,
  ],
  "a moment on a solid's node": [
    [...cube(), ["load.nodal", { on: "c.i1j1k1", moment: [1, 0, 0] }]],
    /cannot take a moment/,
  ],
  "a moment about an edge": [
    [...cube(), ["load.force", { on: "c.j1k1", moment: [1, 0, 0] }]],
    /cannot take the moment/,
  ],
  "a rotation of a solid's node": [[...cube(), ["constraint.fix", { on: "c.k0", dofs: ["rx"] }]], /has no rotations/],
  "a load on a loose node": [
    [...cube(), PULL[0], ["mesh.nodes", { nodes: [[99, 5, 5, 5]] }], ["load.nodal", {
      on: { nodes: [99] },
      force: [1, 0, 0],
    }], SOLVE],
    /No element holds node 99/,
  ],
  "a load that a later step could take too": [
    [...cube(), ...PULL, ["step.static", { name: "B" }], SOLVE],
    /:7: .*could all take this load/,
  ],
  "time in a static step": [
    [...cube(), PULL[0], ["load.pressure", { on: "c.k1", value: "t" }], SOLVE],
    /uses the time t/,
  ],
  "a bearing load along its bore": [
    [
      block("b", QUARTER, [1, 4, 1], "hex8", arc([0, 0, 0])),
      ["load.bearing", { on: "b.i0", force: [1, 1, 1] }],
      ...material(),
      STEP,
      SOLVE,
    ],
    /cannot add up to the force/,
  ],
  "an inverted element": [
    [NODES, ["mesh.elements", { type: "hex8", elements: [[7, 5, 6, 7, 8, 1, 2, 3, 4]] }], ...material(), STEP, SOLVE],
    /element 7 \(hex8\) at \(0.5, 0.5, 0.5\) is inverted/,
  ],
  "an element with too few nodes": [
    [NODES, ["mesh.elements", { type: "hex8", elements: [[1, 1, 2, 3, 4]] }]],
    /lists 4 nodes/,
  ],
  "a mesh past the limit": [[block("b", UNIT, [2e5, 2e5, 2e5])], /the limits are 10000000 nodes/],
  "a corner off its arc": [[block("b", QUARTER, [1, 1, 1], "hex8", arc([0.1, 0, 0]))], /Put both on the circle/],
  "a half circle by its centre": [[block("b", QUARTER, [1, 1, 1], "hex8", arc([0.5, 0.5, 0]))], /180°/],
  "a probe outside the mesh": [
    [...SOLVED, ["solve.probe", { at: [[0.3, 0.3, 1.02]] }]],
    /outside the mesh, at a distance of 0.02/,
  ],
  "a result before any solve": [[...cube(), ["solve.energy"]], /No step has results/],
  "a result that a new load outdates": [
    [...SOLVED, PULL[1], ["solve.energy", { step: "Load" }]],
    /"Load" has no results/,
  ],
  "a mode of a static step": [[...SOLVED, ["solve.energy", { mode: 1 }]], /has no modes/],
};

for (const [name, [entries, message]] of Object.entries(TABLE)) {
  Deno.test(`${name} is refused`, () => assertRefused(entries, message));
}
