// Exports a model, reads the deck back, solves both and compares their results.
import { deepEqual, equal } from "node:assert/strict";
import { maxNorm } from "../../../engine/linalg/vectors.ts";
import { meanModulusOf } from "../../../engine/materials/material.ts";
import { type Engine, type Files, readText } from "../../../engine/mod.ts";
import { assertAllClose } from "../assert_close.ts";
import { type Bench, importDeck, type Loose } from "./importing.ts";

/** A deck's numbers keep 13 digits, and slender or nearly incompressible models lose up to seven of them. */
const SAME = 1e-6;
/** What the export says where a beam's own results cannot come back, and where totals cannot. */
const BEAM_LOADS_LOST = /section forces and stress of the loaded beams differ/;
const TOTALS_LOST = /a total of forces over the whole model/;
/** What it says where the motion itself cannot. */
const MOTION_LOST = /do not turn with the faces|those at the centre of each element/;
/** A deck of ours is told only of what CalculiX would not follow. */
const DESERVED =
  /This note .* CalculiX does not read it|CalculiX puts 200 evenly|The order is 11, 22, 33|With an OFFSET|for a sector|preloaded buckling step|Without PERTURBATION|ignores RIKS|far too low a stress|a D1 under/;

type Run = (command: string, params?: object) => Promise<Loose>;

/** Returns the engine that read the deck. The export's refusals are thrown. */
export async function assertComesBack(engine: Engine, files: Files, steps: string[], what: string): Promise<Bench> {
  const known = engine.warnings.length;
  await engine.execute("model.export", { path: "back.inp", steps });
  const warned = engine.warnings.slice(known).join("\n");
  const back = await importDeck(await readText(files, "back.inp"));
  deepEqual(
    back.engine.warnings.filter((text) => /CalculiX|Abaqus|is read as|missing/.test(text) && !DESERVED.test(text)),
    [],
    what,
  );
  if (MOTION_LOST.test(warned)) return back;
  const here: Run = (command, params) => engine.execute(command, params);
  const there: Run = (command, params) => back.run(command, params);
  const { steps: ours } = await here("solve.run", { steps });
  const theirs = (await there("solve.run")).steps.filter(({ name }: Loose) => !name.endsWith("_start"));
  equal(theirs.length, ours.length, what);
  for (const [k, { name, kind, frequencies, factors }] of ours.entries()) {
    const label = `${what}, ${name}`;
    if (frequencies ?? factors) {
      assertSame(theirs[k].frequencies ?? theirs[k].factors, frequencies ?? factors, label);
      continue;
    }
    const both = async (command: string, params: object): Promise<Loose[]> => [
      await there(command, { ...params, step: theirs[k].name }),
      await here(command, { ...params, step: name }),
    ];
    if (kind === "heat") {
      await assertSameHeat(both, label);
      continue;
    }
    await assertSameResults(engine, both, !BEAM_LOADS_LOST.test(warned), label);
    if (TOTALS_LOST.test(warned)) continue;
    const [found, expected] = await both("solve.reactions", { on: "all" });
    assertSame(found.force, expected.force, `${label}: reactions`, SAME * await typicalForce(engine, here, name));
  }
  return back;
}

async function assertSameHeat(
  both: (command: string, params: object) => Promise<Loose[]>,
  label: string,
): Promise<void> {
  for (const field of ["temperature", "heatFlux"]) {
    const [found, expected] = await both("solve.field", { field, on: "all" });
    deepEqual(found.ids, expected.ids, label);
    assertSame(found.values.flat(), expected.values.flat(), `${label}: ${field}`);
  }
}

/**
 * Loads that balance one another leave reactions of rounding errors alone, so the scale comes from the work too. A free
 * expansion or a free flight does no work either, so there it is a small share of the force that would hold the body.
 */
async function typicalForce({ model: { mesh, sections } }: Engine, run: Run, step: string): Promise<number> {
  if (sections.length === 0) return (await run("solve.extreme", { field: "reaction", step })).max.value;
  const largest = async (field: string) => (await run("solve.extreme", { field, step })).max.value;
  const { strain } = await run("solve.energy", { step });
  const moved = await largest("displacement");
  const reach = mesh.coordinates.reduce((most, x) => Math.max(most, Math.abs(x)), 0);
  const holding = meanModulusOf(sections[0].material) * moved * reach;
  const isHeated = sections.some(({ material }) => material.expansion !== undefined);
  return Math.max(await largest("reaction"), strain / moved || 0, (isHeated ? SAME : SAME / 1000) * holding);
}

async function assertSameResults(
  { model: { mesh, sections } }: Engine,
  both: (command: string, params: object) => Promise<Loose[]>,
  keepsBeamLoads: boolean,
  label: string,
): Promise<void> {
  const elementsOf = (wanted: (section: Loose) => boolean): number[] =>
    sections.flatMap((section, element) => wanted(section) ? [mesh.elementIds.idOf(element)] : []);
  if (sections.length === 0) {
    const [found, expected] = await both("solve.field", { field: "displacement" });
    return assertSame(found.values.flat(), expected.values.flat(), label);
  }
  const stressed = elementsOf(({ kind, profile }) =>
    kind !== "beam" || (keepsBeamLoads && (profile.shape !== "general" || profile.fibres))
  );
  for (const [field, elements] of [["displacement", elementsOf(() => true)], ["vonMises", stressed]] as const) {
    if (elements.length === 0) continue;
    const [found, expected] = (await both("solve.field", { field, on: { elements } })).map(oneRowPerNode);
    deepEqual(found.ids, expected.ids, label);
    // A body that falls freely has a stress of rounding errors alone, and one that is held all round such a motion.
    const noise = 1e-9 * SAME *
      (field === "vonMises" ? meanModulusOf(sections[0].material) : maxNorm(mesh.coordinates));
    assertSame(found.values.flat(), expected.values.flat(), `${label}: ${field}`, noise);
  }
  const beams = keepsBeamLoads ? elementsOf(({ kind }) => kind === "beam") : [];
  const forces: number[][] = [[], []];
  for (const id of beams) {
    const [start] = mesh.nodesOf(mesh.elementIds.indexOf(id));
    const cuts = await both("solve.section", { on: { elements: [id] }, at: mesh.position(start) });
    cuts.forEach(({ force, moment }, side) => forces[side].push(...force, ...moment));
  }
  assertSame(forces[0], forces[1], `${label}: section forces`);
}

/** Stress has a row for each material at a node, and in a deck each general section has a material of its own. */
function oneRowPerNode({ ids, values }: Loose): Loose {
  const rows = new Map<number, number | number[]>();
  ids.forEach((id: number, k: number) =>
    rows.set(id, rows.has(id) ? Math.max(rows.get(id) as number, values[k]) : values[k])
  );
  return { ids: [...rows.keys()], values: [...rows.values()] };
}

function assertSame(found: number[], expected: number[], label: string, noise = 0): void {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  assertAllClose(found, expected, SAME * largest + noise, label);
}
