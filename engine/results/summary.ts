// What an engineer checks first.
import { add, distance, norm, scale, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import { familyOf, isAxisymmetric } from "../elements/families.ts";
import { ELEMENT_TYPES } from "../elements/types.ts";
import type { StepKind } from "../model/conditions.ts";
import type { ContactAction } from "../model/contact.ts";
import { meanDensityOf, volumeOf } from "../model/mass.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { Pool } from "../parallel/pool.ts";
import { type Frame, WALL_SOURCES } from "../procedures/frame.ts";
import type { EnergyAccount, HeatAccount } from "../procedures/reported.ts";
import type { Solution } from "../procedures/solution.ts";
import { boltForcesOf } from "./bolts.ts";
import { framesToSearch, type Largest, largestOf, leastOf } from "./largest.ts";
import { type Quantity, WHOLE_FIELDS } from "./quantities.ts";
import { FORCE_SOURCES, type Resultant, resultant, totalOf } from "./totals.ts";
import { View } from "./view.ts";

export interface Summary {
  readonly nodes: number;
  readonly elements: number;
  /** The number of elements of each type. */
  readonly elementTypes: Record<string, number>;
  readonly size: Vec3;
  readonly volume: number;
  /** The mass is left out unless every element has a density. */
  readonly mass?: number;
  /** The number of beams whose profile gives no stress, if any. */
  readonly beamsWithoutStress?: number;
  /** The names of the steps that have no results, if any. */
  readonly unsolvedSteps?: readonly string[];
  readonly steps: StepSummary[];
}

export interface StepSummary {
  readonly name: string;
  readonly kind: StepKind;
  readonly dofs: number;
  /** A step that stopped before its end says why, and the `time` of its last equilibrium. All else is up to there. */
  readonly incomplete?: true;
  readonly cause?: string;
  readonly time?: number;
  /** Under arc-length control: the load factor at the end, and those at which it turned. */
  readonly loadFactor?: number;
  readonly limitLoads?: number[];
  /** The times of the stored frames whose equilibrium is unstable, if any. */
  readonly unstableTimes?: number[];
  /** In a step in time these cover all its `increments`. Where that is left out, they cover the `framesSearched`. */
  readonly largest?: Record<string, Largest>;
  /** The least values, of those fields whose zero is a convention, such as the temperature. */
  readonly least?: Record<string, Largest>;
  readonly increments?: number;
  readonly frames?: number;
  readonly framesSearched?: number;
  /** Moments are about the origin. */
  readonly applied?: Resultant;
  readonly reactions?: Resultant;
  /** The force in each bolt at the end of the step. */
  readonly bolts?: { name: string; force: number }[];
  /** The net power that the loads put into the body, and that the fixed temperatures do. */
  readonly heat?: { readonly applied: number; readonly reactions: number };
  /** In a step in time those powers are of its end, and this has the energies of the whole step. */
  readonly totalHeat?: Omit<HeatAccount, "imbalance">;
  /** What loads and reactions leave over, as a share of all the nodal forces, or of all the nodal heat. */
  readonly imbalance?: number;
  readonly frequencies?: number[];
  /** The load factors of a buckling step. */
  readonly factors?: number[];
  readonly reversed?: number[];
  /** The worst departure from the balance of energy in a dynamic step, as a share of the energy given. */
  readonly energyError?: number;
  /** What each contact between bodies does at the end of the step. */
  readonly contacts?: readonly ({ readonly name: string } & ContactAction)[];
  /** These are the energies at the end of the step. */
  readonly energy?: EnergyAccount;
}

export async function summarise(
  model: Model,
  solutions: Iterable<Solution>,
  unsolvedSteps: readonly string[],
  pool: Pool,
): Promise<Summary> {
  const { mesh } = model;
  const [low, high] = mesh.derived(boundsOf);
  const steps: StepSummary[] = [];
  const elementTypes: Record<string, number> = {};
  for (const code of mesh.typeCodes) {
    elementTypes[ELEMENT_TYPES[code].name] = (elementTypes[ELEMENT_TYPES[code].name] ?? 0) + 1;
  }
  for (const solution of solutions) steps.push(await summariseStep(solution, pool));
  const beamsWithoutStress = model.sections.filter((section) => !familyOf(section).givesStress(section)).length;
  return {
    nodes: mesh.nodeCount,
    elements: mesh.elementCount,
    elementTypes,
    size: subtract(high, low),
    ...volumeAndMass(model),
    ...beamsWithoutStress > 0 && { beamsWithoutStress },
    ...unsolvedSteps.length > 0 && { unsolvedSteps },
    steps,
  };
}

/** The corners of the box round the elements, or round the nodes of a model that has none. */
export function boundsOf({ coordinates, connectivity, nodeCount, elementCount }: Mesh): [Vec3, Vec3] {
  const items = elementCount > 0 ? connectivity.items : new Int32Array(nodeCount).map((_, node) => node);
  if (items.length === 0) return [[0, 0, 0], [0, 0, 0]];
  const low = vec3At(coordinates, items[0]);
  const high = vec3At(coordinates, items[0]);
  for (const node of items) {
    for (let i = 0; i < 3; i++) {
      low[i] = Math.min(low[i], coordinates[3 * node + i]);
      high[i] = Math.max(high[i], coordinates[3 * node + i]);
    }
  }
  return [low, high];
}

/** Whether some element of the model can have a value of a field. A beam of a general profile may have no stress. */
export function arisesIn({ sections }: Model, { field }: Quantity): boolean {
  if (sections.length === 0) return field.source !== "state" && !WALL_SOURCES.includes(field.source);
  return sections.some((section) =>
    (field.source !== "state" || familyOf(section).givesStress(section)) &&
    (!WALL_SOURCES.includes(field.source) || familyOf(section).isWall) && (field.arisesIn?.(section.material) ?? true)
  );
}

function volumeAndMass(model: Model): { volume: number; mass?: number } {
  const { mesh, sections, pointMasses } = model;
  let volume = 0;
  let mass = pointMasses.reduce((sum, { mass }) => sum + mass, 0);
  for (let element = 0; element < mesh.elementCount; element++) {
    const own = volumeOf(model, element);
    volume += own;
    mass += own * meanDensityOf(sections[element]);
  }
  return Number.isNaN(mass) ? { volume } : { volume, mass };
}

async function summariseStep(solution: Solution, pool: Pool): Promise<StepSummary> {
  const { step, frames, summary } = solution;
  const { axis, hasInertia } = traitsOf(step);
  const heading = { name: step.name, kind: step.kind, dofs: summary.dofs };
  if (summary.factors) return { ...heading, factors: summary.factors, reversed: summary.reversed };
  if (axis === "mode") return { ...heading, frequencies: frames.map(({ at }) => at!) };
  const end = new View(solution, frames.at(-1)!, pool);
  const given = WHOLE_FIELDS.filter((whole) => end.gives(whole) && arisesIn(end.model, whole));
  const [fields, twoSided] = (["largest", "least"] as const)
    .map((line) => given.filter(({ field }) => field[line]).map(({ name }) => name));
  return {
    ...heading,
    ...pathOf(solution),
    largest: await largestOf(solution, fields, pool),
    ...twoSided.length > 0 && { least: await leastOf(solution, twoSided, pool) },
    ...axis === "time" && courseOf(solution, fields),
    ...!hasInertia && end.frame.nodal.reaction && balanceOf(end),
    ...end.frame.cutForces && { bolts: boltForcesOf(solution.dofs, end.frame) },
    ...end.frame.nodal.heatReaction && heatBalanceOf(end),
    ...end.frame.contacts?.size &&
      { contacts: [...end.frame.contacts].map(([name, action]) => ({ name, ...action() })) },
    ...end.frame.energy && { energy: end.frame.energy() },
  };
}

/** How a nonlinear step fared along its path. */
function pathOf({ frames, incomplete, summary: { loadFactor, limitLoads } }: Solution): Partial<StepSummary> {
  const unstableTimes = frames.filter(({ isUnstable }) => isUnstable).map(({ at }) => at!);
  return {
    ...incomplete !== undefined && { incomplete: true, cause: incomplete, time: frames.at(-1)!.at },
    ...loadFactor !== undefined && { loadFactor },
    ...limitLoads && { limitLoads },
    ...unstableTimes.length > 0 && { unstableTimes },
  };
}

/** Tells which times the largest values of some fields cover, and how well the step kept its balance of energy. */
function courseOf(solution: Solution, fields: readonly string[]): Partial<StepSummary> {
  const { frames, peaks, summary: { increments, energyError } } = solution;
  return {
    frames: frames.length,
    ...fields.every((field) => peaks?.[field])
      ? { framesSearched: frames.length, increments }
      : { framesSearched: framesToSearch(solution).length },
    ...energyError !== undefined && { energyError },
  };
}

function balanceOf(view: View): Pick<StepSummary, "applied" | "reactions" | "imbalance"> {
  const { model: { mesh }, dofs: { attached } } = view;
  const [low, high] = mesh.derived(boundsOf);
  const about = (point: Vec3): Resultant[] =>
    (["applied", "reactions"] as const).map((which) => resultant(view, which, attached.keys(), point));
  // Moments count as forces at the model's radius.
  const radius = distance(low, high) / 2 || 1;
  const [a, b] = about(scale(add(low, high), 0.5));
  const force = add(a.force, b.force);
  // Hoop stress carries the radial forces on a ring, and their moments.
  const isRing = view.model.sections.some(isAxisymmetric);
  const left = isRing ? Math.abs(force[1]) : Math.max(norm(force), norm(add(a.moment, b.moment)) / radius);
  // A step that ends unloaded has nothing but rounding in its last frame, so its earlier frames count too.
  const { frames } = view.solution;
  const all = framesToSearch(view.solution).reduce(
    (most, k) => Math.max(most, sizeOfForces(frames[k], mesh, radius)),
    0,
  );
  const [applied, reactions] = about([0, 0, 0]).map((total) => isRing ? ofWholeRing(total) : total);
  return { applied, reactions, imbalance: all > 0 ? left / all : 0 };
}

/** Round a ring, all but the force along its axis cancels. */
function ofWholeRing({ force }: Resultant): Resultant {
  return { force: [0, force[1], 0], moment: [0, 0, 0] };
}

/** The sum of the sizes of all the loads and reactions at the nodes, and of the forces of a thermal strain and of bolts. */
function sizeOfForces({ nodal, cutForces }: Frame, { nodeCount }: Mesh, radius: number): number {
  let all = cutForces?.reduce((sum, force) => sum + Math.abs(force), 0) ?? 0;
  for (const [forces, moments] of [...Object.values(FORCE_SOURCES), ["thermalForce", "thermalMoment"]]) {
    for (const [source, lever] of [[forces, 1], [moments, radius]] as const) {
      for (let node = 0; node < nodeCount; node++) {
        const raw = nodal[source]?.(node);
        if (raw) all += norm(vec3At(raw, 0)) / lever;
      }
    }
  }
  return all;
}

function heatBalanceOf({ frame: { nodal }, dofs: { attached }, solution }: View): Partial<StepSummary> {
  const sources = [nodal.heatLoad!, nodal.heatReaction!];
  const [applied, reactions] = sources.map((valuesAt) => totalOf(valuesAt, attached.keys()));
  if (solution.heatAccount) {
    const { imbalance, ...totalHeat } = solution.heatAccount;
    return { heat: { applied, reactions }, totalHeat, imbalance };
  }
  let all = 0;
  for (const valuesAt of sources) for (const node of attached.keys()) all += Math.abs(valuesAt(node)?.[0] ?? 0);
  return { heat: { applied, reactions }, imbalance: all > 0 ? Math.abs(applied + reactions) / all : 0 };
}
