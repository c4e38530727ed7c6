// A refinement study of any recipe: is its mesh fine enough?
import { InputError, UserError } from "../base/errors.ts";
import { plural, quote } from "../base/text.ts";
import type { Output } from "../commands/command.ts";
import { Engine, type EngineOptions } from "../engine.ts";
import type { Model } from "../model/model.ts";
import type { Summary } from "../results/summary.ts";
import { energySampler } from "./energy_shares.ts";
import { Evidence, type Findings, momentKey } from "./evidence.ts";
import { describeLevel, type Levels, refinedParams } from "./levels.ts";
import { ModeSenses } from "./mode_senses.ts";
import { type Ran, readOutput, readStep, type StudyReading, type StudyReadings } from "./readings.ts";
import type { EnergyShare } from "./refinement.ts";
import { TrussLines } from "./truss_lines.ts";
import { assess, type Assessment } from "./verdict.ts";

/** A result under this share of the largest of its family in its step is zero but for the mesh, and has no relative error. */
const NEGLIGIBLE = {
  default: 1e-2,
  frequency: 1e-4,
  factor: 0,
  loadFactor: 1e-6,
  load: 1e-6,
  energy: 1e-6,
  heat: 1e-6,
};

/** A step whose results are all under this share of another step's holds nothing but rounding. */
const ROUNDING = 1e-9;

/** A stress under this share of its step's peak decides nothing, so its slow convergence does not count against the mesh. */
const MINOR_STRESS = 0.05;

export interface StudiedResult extends Assessment, Findings {
  name: string;
  /** This says what lies at a likely singularity, as in "a sharp inside corner". */
  cause?: string;
  /** The result has one value for each level. */
  values: number[];
  /** Where a peak or a probe lies on the finest mesh. */
  position?: number[];
  /** A temperature gives its range in the step, on the finest mesh. `gci` and `errorBand` are shares of that. */
  range?: number;
}

export interface Study {
  parameter?: string;
  levels: { value: number; dofs: number }[];
  /** The error that is acceptable, as a share of each result. */
  accuracy: number;
  results: StudiedResult[];
  /** Whether there are results other than minor and singular ones, and all have converged on the finest mesh. */
  fineEnough: boolean;
  /** The coarsest level from which on they are all within the accuracy. */
  coarsestFineEnough?: number;
}

export async function runStudy(path: string, levels: Levels, accuracy: number, options: EngineOptions): Promise<Study> {
  if (levels.parameter !== undefined && Object.hasOwn(options.overrides ?? {}, levels.parameter)) {
    throw new InputError(`--set and --refine both give ${quote(levels.parameter)}. Keep one.`);
  }
  const runs: { value: number; dofs: number; readings: StudyReadings }[] = [];
  let models: Model[] = [];
  let shares = new Map<string, EnergyShare[]>();
  const bars = new TrussLines();
  const leveled = { ...options, adaptCommand: new ModeSenses().adapt };
  for (const value of levels.values) {
    const run = await bars.retrying(() => runLevel(path, levels, value, leveled, bars));
    const last = runs.at(-1);
    if (last && run.dofs <= last.dofs) {
      throw new InputError(
        `The mesh is no finer at ${describeLevel(levels, value)} (${run.dofs} unknowns) than at ` +
          `${describeLevel(levels, last.value)} (${last.dofs}). Refine what sets the mesh, from coarse to fine.`,
        { file: path },
      );
    }
    runs.push({ value, dofs: run.dofs, readings: run.readings });
    models = [...models.slice(-2), run.model];
    shares = run.shares;
  }
  const results = studiedResults(
    runs.map(({ readings }) => readings),
    new Evidence(models, shares, levels.ratio),
    accuracy,
  );
  const regular = results.filter(({ verdict }) => verdict === "converged" || verdict === "not converged");
  const fineEnough = regular.length > 0 && regular.every(({ verdict }) => verdict === "converged");
  const lastTooCoarse = levels.values.findLastIndex((_, level) =>
    regular.some((result) => errorAt(result, level) > accuracy)
  );
  return {
    parameter: levels.parameter,
    levels: runs.map(({ value, dofs }) => ({ value, dofs })),
    accuracy,
    results,
    fineEnough,
    coarsestFineEnough: fineEnough ? levels.values[lastTooCoarse + 1] : undefined,
  };
}

function errorAt({ values, range, errorBand = Infinity }: StudiedResult, level: number): number {
  const sizes = asSizes(values, range);
  return Math.abs(sizes[level] / sizes.at(-1)! - 1) + errorBand;
}

/** Shifts values whose zero is a convention until the finest equals their `range`, so that errors are shares of that. */
function asSizes(values: number[], range: number | undefined): number[] {
  return range === undefined ? values : values.map((value) => range + (value - values.at(-1)!));
}

async function runLevel(
  path: string,
  levels: Levels,
  value: number,
  options: EngineOptions,
  bars: TrussLines,
): Promise<{ dofs: number; readings: StudyReadings; model: Model; shares: Map<string, EnergyShare[]> }> {
  const { parameter } = levels;
  const ran = new Map<Output, Ran>();
  let params: Ran["params"] = {};
  let isSampling = false;
  const engine: Engine = new Engine({
    ...options,
    overrides: { ...options.overrides, ...(parameter === undefined ? {} : { [parameter]: value }) },
    onWarning: (message) => isSampling || options.onWarning?.(`at ${describeLevel(levels, value)}: ${message}`),
    adjustParams: (command, read) => {
      params = read as Ran["params"];
      return parameter === undefined && !bars.keepsWhole(command, engine.model)
        ? refinedParams(command, params, value)
        : read;
    },
    onOutput: (command, output) => ran.set(output, { command, params, output }),
  });
  try {
    const outputs = await engine.runPath(path);
    const steps = [...ran.values()].filter(({ command }) => command === "solve.run").at(-1)?.output.steps as
      | StepSize[]
      | undefined;
    if (!steps) {
      throw new InputError("The recipe solves nothing, so there is nothing to study. Add solve.run.", { file: path });
    }
    const readings: StudyReadings = new Map();
    for (const [id, output] of Object.entries(outputs)) if (ran.has(output)) readOutput(readings, id, ran.get(output)!);
    const summary = await engine.execute("solve.summary") as unknown as Summary;
    for (const step of summary.steps) await readStep(readings, engine, step);
    if (summary.beamsWithoutStress) {
      options.onWarning?.(
        `at ${describeLevel(levels, value)}: The peak stress leaves out ${
          plural(summary.beamsWithoutStress, "beam")
        } ` +
          `of a general profile. Give the profile "fibres" to include them.`,
      );
    }
    isSampling = true;
    const shares = value === levels.values.at(-1) ? await sharesOf(engine, readings) : new Map();
    return { dofs: Math.max(...steps.map(({ dofs }) => dofs)), readings, model: engine.model, shares };
  } catch (error) {
    if (error instanceof UserError) error.message = `At ${describeLevel(levels, value)}: ${error.message}`;
    throw error;
  } finally {
    engine.close();
  }
}

/** Samples where the energy lies in each step or mode that has readings. The keys are those of `momentKey`. */
async function sharesOf(engine: Engine, readings: StudyReadings): Promise<Map<string, EnergyShare[]>> {
  const sample = energySampler(engine);
  const shares = new Map<string, EnergyShare[]>();
  for (const { step, mode } of readings.values()) {
    const key = momentKey({ step, mode });
    if (!shares.has(key)) shares.set(key, await sample({ step, ...mode && { mode } }));
  }
  return shares;
}

interface StepSize {
  dofs: number;
}

function studiedResults(runs: StudyReadings[], evidence: Evidence, accuracy: number): StudiedResult[] {
  const finest = [...runs.at(-1)!];
  const readings = finest.map(([, reading]) => reading);
  const largestOfAll = largestBy(readings, ({ family }) => family);
  const largestOfStep = largestBy(readings, ({ family, step }) => `${family} ${step}`);
  const seen = new Set<string>();
  return finest.flatMap(([name, reading]) => {
    const { value, family, position, range } = reading;
    const largest = largestOfStep(reading);
    if ((range ?? largest) <= ROUNDING * largestOfAll(reading)) return [];
    const negligible = NEGLIGIBLE[family as keyof typeof NEGLIGIBLE] ?? NEGLIGIBLE.default;
    if (range === undefined && Math.abs(value) <= negligible * largest) return [];
    if (!runs.every((run) => run.has(name))) return [];
    const values = runs.map((run) => run.get(name)!.value);
    if (seen.has(`${values}`)) return [];
    seen.add(`${values}`);
    const { place, findings, cause } = evidence.about(reading);
    const assessment = assess(asSizes(values, range), evidence.ratio, accuracy, cause !== undefined, place);
    if (range !== undefined && assessment.extrapolated !== undefined) {
      assessment.extrapolated = value + (assessment.extrapolated - range);
    }
    const isSingular = assessment.verdict === "likely singularity";
    const result = {
      name,
      values,
      position,
      ...range && { range },
      ...assessment,
      ...findings,
      ...isSingular && { cause },
    };
    const isMinor = reading.quantity?.field.canBeSingular && Math.abs(value) < MINOR_STRESS * largest;
    return [isMinor && result.verdict !== "converged" ? { ...result, verdict: "minor" } : result];
  });
}

/** Finds, for a reading, the largest size in its group. */
function largestBy(
  readings: readonly StudyReading[],
  groupOf: (reading: StudyReading) => string,
): (reading: StudyReading) => number {
  const largest = new Map<string, number>();
  for (const reading of readings) {
    largest.set(groupOf(reading), Math.max(largest.get(groupOf(reading)) ?? 0, Math.abs(reading.value)));
  }
  return (reading) => largest.get(groupOf(reading))!;
}
