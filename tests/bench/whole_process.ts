// ModelCraft beside CalculiX, and against its own targets of size and start-up: whole processes, two threads each.
import { join } from "node:path";
import { Engine, type ScriptEntry } from "../../engine/mod.ts";
import { onPath } from "../e2e/programs.ts";
import {
  BAR,
  type BenchModel,
  BLOCK,
  cube,
  HEAT,
  MODES,
  PANEL,
  PLASTIC,
  PLATE,
  PUNCH,
  recipeOf,
  THIN_PLATE,
} from "./models.ts";
import { describe, measure, type Measured, medianOf, table, THREADS, verdict } from "./process.ts";

export interface Bench {
  /** The words that start ModelCraft. */
  readonly program: string[];
  readonly folder: string;
  readonly runs: number;
}

/** Each model with the least speed-up and the greatest share of CalculiX's memory that are aimed at. */
const TARGETS: Record<string, [BenchModel, number, number]> = {
  "cube": [cube(30), 8, 1 / 3],
  "plate": [PLATE, 5, 1 / 2],
  "block": [BLOCK, 3, 2 / 3],
  "modes": [MODES, 2.5, 1],
  "bar": [BAR, 10, 1],
  "thin plate": [THIN_PLATE, 2, 1],
  "heat": [HEAT, 6, 1],
  "panel": [PANEL, 3, 1],
  "plastic": [PLASTIC, 4, 1],
  "punch": [PUNCH, 4, 1],
};

export async function runOurs({ program, folder }: Bench, recipe: ScriptEntry[]): Promise<Measured> {
  await Deno.writeTextFile(join(folder, "recipe.json"), JSON.stringify(recipe));
  return await measure([...program, "run", "recipe.json", "--json", "--threads", `${THREADS}`], folder);
}

export async function repeat(runs: number, run: () => Promise<Measured>): Promise<Measured> {
  const all: Measured[] = [];
  while (all.length < runs) all.push(await run());
  return medianOf(all);
}

/** Writes job.inp, and returns the number of elements. */
async function writeDeck({ mesh, setUp, far, kind }: BenchModel, folder: string): Promise<number> {
  const engine = new Engine();
  for (const { command, params } of [...mesh, ...setUp]) await engine.execute(command, params);
  await engine.execute(
    "model.export",
    { path: "job.inp", print: kind === "modal" ? undefined : far, fields: false },
    folder,
  );
  return engine.model.mesh.elementCount;
}

/** The largest difference between the two answers, over the largest value. */
function difference({ kind }: BenchModel, stdout: string, dat: string): number {
  const rowsOf = (text: string) =>
    text.split("\n").filter((line) => /^\s+\d+ /.test(line)).map((line) => line.trim().split(/\s+/).map(Number));
  const { frequencies, ids, values } = JSON.parse(stdout).answer;
  const byId = new Map(rowsOf(dat.split(/displacements \(|temperatures for/).at(-1)!).map(([id, ...u]) => [id, u]));
  const ours: number[] = kind === "modal" ? frequencies : values.flat();
  const theirs: number[] = kind === "modal"
    ? rowsOf(dat).map((row) => row[3])
    : ids.flatMap((id: number) => byId.get(id));
  return Math.max(...ours.map((value, k) => Math.abs(value - theirs[k]))) / Math.max(...ours.map(Math.abs));
}

/** A Markdown table, and a line on the explicit model's element-steps. */
export async function compareWithCalculix(bench: Bench, only?: string[]): Promise<string> {
  const { folder, runs } = bench;
  const [ccx] = onPath("ccx");
  const rows: (string | number)[][] = [];
  const notes: string[] = [];
  if (!ccx) notes.push("Skipped: CalculiX, since ccx is not on PATH.");
  for (const [name, [model, speed, memory]] of Object.entries(TARGETS)) {
    if (only && !only.includes(name)) continue;
    const elements = await writeDeck(model, folder);
    const theirs = ccx ? await repeat(runs, () => measure([ccx, "job"], folder)) : undefined;
    const variants: Record<string, BenchModel> = model !== PLATE ? { [name]: model } : {
      [`${name}, from the same deck`]: { ...model, mesh: [{ command: "mesh.import", params: { path: "job.inp" } }] },
      [`${name}, with CAD and meshing`]: model,
    };
    for (const [label, variant] of Object.entries(variants)) {
      const ours = await repeat(runs, () => runOurs(bench, recipeOf(variant)));
      const [step] = JSON.parse(ours.stdout).run.steps;
      rows.push([label, step.dofs, describe(ours)]);
      if (!theirs) continue;
      const dat = await Deno.readTextFile(join(folder, "job.dat"));
      const faster = theirs.seconds / ours.seconds;
      const share = ours.bytes / theirs.bytes;
      rows.at(-1)!.push(
        describe(theirs),
        `${faster.toFixed(1)}× (${verdict(`${speed}×`, faster >= speed)})`,
        `${share.toFixed(2)} (${verdict(memory.toFixed(2), share <= memory)})`,
        difference(model, ours.stdout, dat).toExponential(0),
      );
      if (model.kind !== "explicit") continue;
      const increments = Number(/INCREMENT\s+(\d+)/.exec(dat)![1]);
      const [rate, theirRate] = [step.increments / ours.seconds, increments / theirs.seconds].map((r) =>
        r * elements / 1e6
      );
      notes.push(
        `${name}: ${
          rate.toFixed(1)
        }M element-steps per second of the whole process in ${step.increments} increments, against ` +
          `${theirRate.toFixed(2)}M in ${increments}: ${(rate / theirRate).toFixed(1)}× (${
            verdict(`${speed}×`, rate >= speed * theirRate)
          }).`,
      );
    }
  }
  const head = [
    "Model",
    "Unknowns",
    "ModelCraft",
    "CalculiX",
    "Speed (target)",
    "Memory (target)",
    "Answers differ by",
  ];
  return [table(head, rows), ...notes].join("\n\n");
}

export async function measureScaling(bench: Bench): Promise<string> {
  const timed = (cells: number, runs = bench.runs) => repeat(runs, () => runOurs(bench, recipeOf(cube(cells))));
  const one = await timed(1, 11);
  const small = await timed(32);
  const large = await timed(69);
  const growth = large.seconds / small.seconds;
  const unknowns = ({ stdout }: Measured) => JSON.parse(stdout).run.steps[0].dofs;
  return table(["Model", "Unknowns", "ModelCraft", "Target"], [
    ["one element", unknowns(one), `${one.seconds.toFixed(3)} s`, verdict("0.15 s", one.seconds <= 0.15)],
    ["32³ cube", unknowns(small), describe(small), ""],
    ["69³ cube", unknowns(large), describe(large), verdict("under 3 GB", large.bytes < 3e9)],
    ["69³ over 32³", "", `${growth.toFixed(1)}× the time`, verdict("13×", growth <= 13)],
  ]);
}
