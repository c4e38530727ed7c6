// The --out flag.
import { basename, extname, resolve } from "node:path";
import { checkWritable, infoOf, targetOf } from "../base/disk_paths.ts";
import { InputError, UserError } from "../base/errors.ts";
import { plural, quote } from "../base/text.ts";
import type { Output } from "../commands/command.ts";
import { RESULT_EXTENSIONS } from "../commands/export_results.ts";
import type { Engine } from "../engine.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { type Export, planExports, type StepWithFrames } from "./out_names.ts";
import type { RunFiles } from "./run_files.ts";

const DECK = ".inp";

/** Refuses before the run what would fail, or destroy the input, after it. */
export function checkOut(out: string, input: string): void {
  const extensions = [...RESULT_EXTENSIONS, DECK];
  if (!extensions.includes(extname(out).toLowerCase())) {
    throw new InputError(`--out takes a file that ends in one of ${extensions.join(", ")}, not ${quote(out)}.`);
  }
  if (targetOf(out) === targetOf(input)) {
    throw new InputError(`--out would overwrite the input ${quote(input)}. Choose another name.`);
  }
  checkWritable(out);
}

export interface Written {
  /** What was written, and warnings. */
  readonly lines: string[];
  /** Why flags wrote nothing. */
  readonly errors: unknown[];
}

/** Writes each flag's file, and where that holds one step, another for each earlier step. One that fails stops no other. */
export async function writeOuts(engine: Engine, files: RunFiles, outs: string[], input: string): Promise<Written> {
  const written: Written = { lines: [], errors: [] };
  if (outs.length === 0) return written;
  const around = { written: files.written, heedsCase: Deno.build.os === "linux", targetOf };
  const plan = planExports(outs, solvedSteps(engine), around);
  for (const exports of plan) {
    try {
      written.lines.push(...await files.together(() => writeAll(engine, exports, input)));
    } catch (error) {
      if (error instanceof UserError && !error.origin.file) error.origin = { step: `--out ${exports[0].out}` };
      written.errors.push(error);
    }
  }
  if (written.errors.length === 0) written.lines.push(...leftoverWarnings(plan.flat(), new Set(files.written)));
  return written;
}

function solvedSteps(engine: Engine): StepWithFrames[] {
  return engine.solvedSteps.map((name) => (
    { name, axis: traitsOf(engine.model.steps.get(name)).axis, frameCount: engine.frameCountOf(name) }
  ));
}

async function writeAll(engine: Engine, exports: readonly Export[], input: string): Promise<string[]> {
  const lines: string[] = [];
  for (const { out, path, step } of exports) {
    const extension = extname(path).toLowerCase();
    const title = extension === ".html" && { title: basename(resolve(input), extname(input)) };
    const params = { path, ...title, ...step && { step: step.name } };
    if (!step && path !== out) {
      lines.push(`warning: --out ${out} would overwrite a file of another --out, so it goes to ${path}. Rename one.`);
    }
    lines.push(sentenceOf(await engine.execute(extension === DECK ? "model.export" : "result.export", params)));
  }
  return lines;
}

/** A lone grid does not replace the series that an earlier run wrote beside it. */
function leftoverWarnings(exports: readonly Export[], written: ReadonlySet<string>): string[] {
  return exports.flatMap(({ path }) => {
    const collection = path.replace(/\.vtu$/i, ".pvd");
    if (collection === path || !infoOf(collection) || written.has(targetOf(collection))) return [];
    return [
      `warning: ${collection} and its frames are from an earlier run, unlike ${path}. Delete them, or keep them apart.`,
    ];
  });
}

function sentenceOf(output: Output): string {
  const { files, step, incomplete } = output as { files: string[]; step?: string; incomplete?: true };
  const listed = files.length > 2
    ? `${files[0]}, ${files[1]} and ${plural(files.length - 2, "more file")}`
    : files.join(" and ");
  const ofStep = step === undefined ? "" : `, of step ${quote(step)}`;
  return `Wrote ${listed}${ofStep}${incomplete ? ", marked as incomplete" : ""}.`;
}
