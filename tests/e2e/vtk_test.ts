// Our .vtu files, read by VTK itself.
import { deepEqual, equal, ok } from "node:assert/strict";
import { join } from "node:path";
import { SOLID_TYPES } from "../../engine/elements/types.ts";
import { assertAllClose, assertClose } from "../unit/assert_close.ts";
import { AWKWARD, bar, BENT, frame, Session, softEnd } from "../unit/formats/export_models.ts";
import { CHAIN, PUSHED, sheet, SHELL, SURFACES } from "../unit/formats/surface_models.ts";
import { SOLVE } from "../unit/models.ts";
import { onPath, readGrids, testsWith } from "./programs.ts";

// Older versions count a wedge's volume with the other sign; see docs/results.md.
const HAS_VTK = "from vtkmodules.vtkCommonCore import vtkVersion as v; " +
  "assert (v.GetVTKMajorVersion(), v.GetVTKMinorVersion()) >= (9, 7)";
const python = onPath("python3", "python").find((path) =>
  new Deno.Command(path, { args: ["-c", HAS_VTK] }).outputSync().success
);
const test = testsWith(python, "a Python with VTK 9.7");

const readByVtk = (sessions: Session[], params = {}) =>
  readGrids(python!, join(import.meta.dirname!, "read_vtu.py"), sessions, params);

test("VTK finds positive volumes that add up, and our values, for every solid", async () => {
  const sessions: Session[] = [];
  for (const { name } of SOLID_TYPES) sessions.push(await Session.of(bar(name), BENT, [SOLVE]));
  for (const [k, grid] of (await readByVtk(sessions)).entries()) {
    ok(grid.Volume.every((volume) => volume > 0), SOLID_TYPES[k].name);
    assertClose(grid.Volume.reduce((a, b) => a + b), 60 * 20 * 10, 1e-6, SOLID_TYPES[k].name);
    for (const field of ["displacement", "reaction", "stress", "strain", "vonMises", "principalStress"]) {
      const { ids, values } = await sessions[k].run("solve.field", { field });
      deepEqual(grid.nodeId, ids);
      assertAllClose(grid[field], values.flat(), 0, field);
    }
  }
});

test("mirrored wedges are whole, and only they change their sign", async () => {
  const types = ["wedge6", "wedge15", "hex20"];
  const sessions: Session[] = [];
  for (const type of types) sessions.push(await Session.of(bar(type)));
  for (const [k, { Volume }] of (await readByVtk(sessions, { mirrorWedges: true })).entries()) {
    assertAllClose(Volume, Volume.map(() => types[k] === "hex20" ? 500 : -250), 1e-8, types[k]);
  }
});

test("VTK finds beams with their section forces, and the names of materials", async () => {
  const [beams, solids] = await readByVtk([
    await Session.of(frame({ shape: "rectangle", width: 10, height: 20 }, 1), [
      ["step.static", { name: "Load" }],
      ["load.force", { on: "arm.end", force: [0, 0, -10] }],
      SOLVE,
    ]),
    await Session.of(bar("hex8"), softEnd(AWKWARD, "hex8"), BENT, [SOLVE]),
  ]);
  deepEqual(beams.Length, [800, 600]);
  // The post carries 10 N and 10 × 600 N mm; the arm's root the same moment, on a section modulus of 10 × 20² / 6.
  assertAllClose(beams.sectionStart.map(Math.abs), [10, 0, 0, 0, 6000, 0, 0, 0, 10, 0, 6000, 0], 1e-6);
  assertClose(beams.vonMises[0], 9 + 10 / 200, 1e-8);
  equal(new TextDecoder().decode(Uint8Array.from(solids.materials)), `steel\0${AWKWARD}\0`);
  deepEqual([solids["material:steel"], solids[`material:${AWKWARD}`]], [[0], [1]]);
});

test("VTK finds the area of every surface, and the length of a spring", async () => {
  const sessions = [await Session.of(CHAIN, [SOLVE])];
  for (const type of SURFACES) sessions.push(await Session.of(sheet(type, [2, 2]), SHELL, PUSHED, [SOLVE]));
  const [chain, ...sheets] = await readByVtk(sessions);
  deepEqual([chain.VertexCount, chain.Length], [[1, 0], [0, 50]]);
  for (const { Area } of sheets) assertAllClose(Area, Area.map(() => 120 * 40 / Area.length), 1e-8);
});
