import { InputError } from "./base/errors.ts";
import { quote } from "./base/text.ts";
import { checkOut, writeOuts } from "./cli/out.ts";
import { jsonLines, print, reportError } from "./cli/output.ts";
import { RunFiles } from "./cli/run_files.ts";
import { Status } from "./cli/status.ts";
import { summaryText } from "./cli/text.ts";
import { IncompleteRun } from "./commands/incomplete.ts";
import { Engine, type EngineOptions } from "./engine.ts";
import { countFlag, parseFlags } from "./usage.ts";

const MAX_THREADS = 256;

const HELP = `Usage: modelcraft run FILE|CASE_DIR [options]

Runs a recipe (.json), a deck (.inp), or a case folder's design.json and recipe.json, and prints a summary.

  --json             print one object that maps each step's id to its output, and nothing else
  --out FILE         write results (.html, .vtu, .pvd, .csv) or the model as a deck (.inp) (may be repeated)
  --set NAME=VALUE   replace a value of param.set: a number, a quantity or a formula (may be repeated)
  --threads N        by default, the machine's cores; results are the same for any number
  --refine n=2,4,8   run once for each value of a parameter, and say whether the mesh is fine enough;
                     with no name, as in 1,2,4, the values are factors on the fineness of every mesh
  --accuracy PERCENT the error that --refine accepts; by default 1
  --help             print this text

Progress, warnings and timings go to standard error.
A nonlinear step that stops still prints and writes what it reached, marked as incomplete.
Exit status: 0 done, 1 the model could not be solved, 2 bad input or usage.
`;

const FLAGS = {
  json: { type: "boolean" },
  out: { type: "string", multiple: true },
  set: { type: "string", multiple: true },
  threads: { type: "string" },
  refine: { type: "string" },
  accuracy: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

/** The `run` subcommand. Returns the exit status, or nothing for 0. */
export async function run(args: string[]): Promise<number | void> {
  const { values, positionals } = parseFlags(args, FLAGS);
  if (values.help) return print([HELP]);
  const path = onlyPath(positionals);
  const outs = values.out ?? [];
  for (const out of outs) checkOut(out, path);
  const status = new Status();
  const warn = (message: string): void => status.say(`warning: ${message}`);
  const options: EngineOptions = {
    overrides: readOverrides(values.set ?? []),
    threads: threadCount(values.threads),
    onWarning: warn,
    onProgress: (activity, fraction) => status.progress(activity, fraction),
    onIncrement: (report) => status.increment(report),
  };
  if (values.refine !== undefined || values.accuracy !== undefined) {
    if (outs.length > 0) throw new InputError("--out cannot go with --refine. Run the level that you want with --set.");
    const { studyText } = await import("./study/cli.ts");
    let replaced: string | undefined;
    const files = new RunFiles((file) => replaced ??= file);
    print([await studyText(path, values, { ...options, files }).finally(() => status.clear())]);
    if (replaced) warn(`Each level wrote ${quote(replaced)}, and the last one's is left. Run another with --set.`);
    return status.finish();
  }
  const files = new RunFiles((file) =>
    warn(`${quote(file)} replaces another output of this run. To keep both, give one of them another name.`)
  );
  const engine = new Engine({ ...options, files });
  let stopped: IncompleteRun | undefined;
  try {
    const outputs = await engine.runPath(path).catch((error) => {
      if (!(error instanceof IncompleteRun)) throw error;
      stopped = error;
      return error.outputs;
    });
    const marked = stopped ? { ...outputs, incomplete: stopped.stop } : outputs;
    const text = values.json ? jsonLines(marked) : await summaryText(engine, outputs);
    // The files come first, since a reader of the text may keep it waiting for ever.
    const { lines, errors } = await writeOuts(engine, files, outs, path);
    status.clear();
    print(text);
    for (const line of lines) status.say(line);
    const statuses = errors.map(reportError);
    if (stopped) return reportError(stopped);
    if (errors.length > 0) return Math.max(...statuses);
    status.finish();
  } catch (error) {
    if (!stopped) throw error;
    // A state next to a collapse may be hard to report on, which must not hide why the step stopped.
    status.clear();
    reportError(error);
    return reportError(stopped);
  } finally {
    status.clear();
    engine.close();
  }
}

function onlyPath(positionals: string[]): string {
  if (positionals.length === 1) return positionals[0];
  if (positionals.length === 0) throw new InputError("run needs a file or a case folder. See modelcraft run --help.");
  throw new InputError(
    `run takes one file or case folder, but ${quote(positionals[1])} follows ${quote(positionals[0])}. ` +
      `Put a value that has a space in quotes, as in --set "L=0.2 m".`,
  );
}

function threadCount(flag: string | undefined): number {
  if (flag !== undefined) return countFlag("--threads", flag, MAX_THREADS);
  return Math.min(navigator.hardwareConcurrency, MAX_THREADS);
}

function readOverrides(settings: string[]): Record<string, string> {
  const overrides = new Map<string, string>();
  for (const setting of settings) {
    const [, name, value] = /^([^=]*)=(.*)$/s.exec(setting)?.map((part) => part.trim()) ?? [];
    if (!name || !value) throw new InputError(`--set takes NAME=VALUE, as in --set n=4, not ${quote(setting)}.`);
    if (overrides.has(name)) throw new InputError(`--set gives ${quote(name)} twice. Set it once.`);
    overrides.set(name, value);
  }
  return Object.fromEntries(overrides);
}
