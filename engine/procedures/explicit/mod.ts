import { InputError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { asWall, familyOf, materialsOf } from "../../elements/families.ts";
import { requireMemory } from "../../linalg/memory_limit.ts";
import { hasTabulatedElasticity } from "../../materials/material.ts";
import type { ExplicitStep } from "../../model/explicit_step.ts";
import { elementsTouching } from "../../model/selection.ts";
import { surfaceElements } from "../../model/topology.ts";
import { checkYieldingProfiles } from "../../system/beams/checks.ts";
import type { Dofs } from "../../system/dofs.ts";
import type { Runtime } from "../../system/runtime.ts";
import { checkRecords } from "../checks.ts";
import { WALL_SOURCES } from "../frame.ts";
import type { ProcedureRuntime, Solution } from "../solution.ts";
import { Arena, ArenaFull } from "./arena.ts";
import { LumpedModel } from "./lumped_model.ts";
import type { LinearReaders } from "./recorder.ts";
import { Run } from "./run.ts";

const GIB = 1 << 30;
const MAX_FRAME_BYTES = 4 * GIB;

export function solveExplicit(dofs: Dofs, steps: ExplicitStep[], runtime: ProcedureRuntime): Promise<Solution[]> {
  for (const step of steps) checkMaterials(dofs, step);
  for (const step of steps) checkSurfaces(dofs, step);
  return solveWithin(dofs, steps, runtime);
}

/** `capacity` is the bytes that the kernels' memory may take; by default all that it can. */
export async function solveWithin(
  dofs: Dofs,
  steps: ExplicitStep[],
  runtime: Runtime & Partial<ProcedureRuntime>,
  capacity?: number,
): Promise<Solution[]> {
  for (const step of steps) checkBeams(dofs, step);
  const solutions: Solution[] = [];
  for (const step of steps) {
    runtime.progress(`preparing step ${quote(step.name)}`);
    const run = prepareRun(dofs, step, runtime, await surfaceReaders(dofs, step, runtime), capacity);
    const { lumped } = run;
    await lumped.share();
    try {
      solutions.push(run.solve());
    } finally {
      lumped.release();
    }
  }
  return solutions;
}

/** A model that leaves no room for the search of its stress runs without it. */
function prepareRun(dofs: Dofs, step: ExplicitStep, runtime: Runtime, readers: LinearReaders, capacity?: number): Run {
  const prepare = (searchesStress: boolean): Run => {
    const lumped = new LumpedModel(dofs, step, runtime.pool, new Arena(capacity), searchesStress);
    checkStorage(lumped, step);
    return new Run(lumped, step, runtime, readers);
  };
  try {
    return prepare(true);
  } catch (error) {
    if (!(error instanceof ArenaFull)) throw error;
  }
  const run = prepare(false);
  runtime.warn(
    `The elements of step ${quote(step.name)} leave no memory to search every increment, so its largest stress and ` +
      `plastic strain are those of frames and records, and may be far too low. Use a slightly coarser mesh, or ` +
      `"record" the places that matter.`,
  );
  return run;
}

/** The readers of the records of a stress or a force in surface elements. */
async function surfaceReaders(
  dofs: Dofs,
  step: ExplicitStep,
  { linearReader }: Partial<ProcedureRuntime>,
): Promise<LinearReaders> {
  const { mesh } = dofs.model;
  const readers: LinearReaders = new Map();
  const records = step.records.filter(({ source }) =>
    source === "state" && mesh.derived(surfaceElements).length > 0 || WALL_SOURCES.includes(source)
  );
  checkRecords({ ...step, records });
  for (const record of records) {
    const { nodes, solids = elementsTouching(mesh, nodes) } = record.locate();
    if (record.source === "state" && solids.every((element) => mesh.typeOf(element).shape.dimension !== 2)) continue;
    const yielding = elementsTouching(mesh, nodes).find((element) => dofs.model.sections[element].material.plastic);
    if (yielding !== undefined) {
      throw new InputError(
        `The record ${quote(record.name)} lies where a surface meets a plastic solid, ${
          mesh.describeElement(yielding)
        }. Move it into one of the two.`,
        record.origin,
      );
    }
    readers.set(record, await linearReader!(step, dofs, record));
  }
  return readers;
}

function checkSurfaces({ model: { mesh, sections } }: Dofs, { name, kinematics }: ExplicitStep): void {
  for (const element of mesh.derived(surfaceElements)) {
    const section = sections[element];
    const refuse = (what: string, remedy: string): never => {
      throw new InputError(
        `The explicit step ${quote(name)} does not support ${section.kind} elements ${what}, such as ${
          mesh.describeElement(element)
        }. ${remedy}`,
      );
    };
    if (kinematics === "finite") {
      refuse("with finite kinematics", `If rotations stay small, give it "kinematics": "small".`);
    }
    if (materialsOf(section).some(({ plastic }) => plastic)) {
      refuse("of a plastic material", "Give them an elastic one, or model them as solids.");
    }
    if (materialsOf(section).some(hasTabulatedElasticity)) {
      refuse("whose moduli depend on the temperature", `Give one "E" and one "nu".`);
    }
    if (asWall(section)?.layup.offset) refuse("with an offset", "Mesh the middle of the wall.");
  }
}

function checkBeams({ model: { mesh, sections } }: Dofs, { name, kinematics }: ExplicitStep): void {
  const beam = sections.findIndex((section) => familyOf(section).hasAxis);
  if (beam >= 0 && kinematics === "finite") {
    throw new InputError(
      `The step ${quote(name)} has finite kinematics, which beams lack, such as ${mesh.describeElement(beam)}. ` +
        `If rotations stay small, give it "kinematics": "small".`,
    );
  }
}

function checkMaterials({ model }: Dofs, { name }: ExplicitStep): void {
  const refuse = (what: string, remedy: string): never => {
    throw new InputError(`The explicit step ${quote(name)} does not support ${what}. ${remedy}`);
  };
  for (const section of new Set(model.sections)) {
    const { hasAxis, fillsVolume } = familyOf(section);
    for (const { name: material, rubber, plastic } of materialsOf(section)) {
      if (rubber) refuse(`rubber, such as ${quote(material)}`, `Use step.nonlinear, or give it "elastic" constants.`);
      if (fillsVolume && plastic?.kinematic) {
        refuse(
          `kinematic hardening in solids, as in ${quote(material)}`,
          `Use step.nonlinear. If the load does not reverse, add the slope of "kinematic" to the law's own.`,
        );
      }
      if (hasAxis && plastic?.kind === "johnsonCook" && (plastic.C > 0 || plastic.softening)) {
        refuse(
          `beams whose yield stress depends on the rate or the temperature, as that of ${quote(material)} does`,
          `Leave out "C" and the thermal softening, or model them as solids.`,
        );
      }
    }
  }
  checkYieldingProfiles(model, `The explicit step ${quote(name)}`);
}

function checkStorage({ dofs, stateCount }: LumpedModel, { name, frames }: ExplicitStep): void {
  const frameBytes = 8 * (3 * dofs.size + stateCount);
  const most = Math.floor(MAX_FRAME_BYTES / frameBytes) - 1;
  if (frames <= most) return requireMemory(`Storing the frames of step ${quote(name)}`, (frames + 1) * frameBytes);
  throw new InputError(
    `The frames of step ${quote(name)} would take ${formatNumber((frames + 1) * frameBytes / GIB, 3)} GiB; the limit ` +
      `is ${MAX_FRAME_BYTES / GIB}. Set "frames" to ${most} or fewer, and use "record" for histories.`,
  );
}
