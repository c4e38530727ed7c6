import { isAbsolute, join } from "node:path";
import { diskFiles } from "./base/disk_files.ts";
import { InputError, type Origin, UserError, withOrigin } from "./base/errors.ts";
import { type Files, folderOf, textOf } from "./base/files.ts";
import { quote, suggest } from "./base/text.ts";
import { truncateKeys, truncateList, undoAll } from "./base/undo.ts";
import type { Command, Context, Output } from "./commands/command.ts";
import { importDeck } from "./commands/import.ts";
import { exportsAfter, IncompleteRun, markIncomplete } from "./commands/incomplete.ts";
import { COMMAND_SCHEMAS, findCommand } from "./commands/mod.ts";
import type { CommandName, CommandOutputs } from "./commands/output_types.ts";
import { Solutions } from "./commands/solutions.ts";
import { formatOf } from "./formats/format_of.ts";
import type { Body } from "./geometry/body.ts";
import { Model } from "./model/model.ts";
import { Registry } from "./model/registry.ts";
import { Pool } from "./parallel/pool.ts";
import type { IncrementReport } from "./procedures/solution.ts";
import { ValueError } from "./script/schemas.ts";
import { Scope } from "./script/scope.ts";
import { readScript, type Script } from "./script/script.ts";

export interface EngineOptions {
  /** By default, the disk. */
  files?: Files;
  /** Values that replace those of `param.set`. */
  overrides?: Record<string, number | string>;
  /** By default 1. Results are the same for any number. */
  threads?: number;
  /** False writes result pages without their viewer, for a caller that only reads their data. */
  pageViewer?: boolean;
  onWarning?(message: string): void;
  onProgress?(activity: string, fraction?: number): void;
  /** Hears of each attempt at an increment of a nonlinear step. */
  onIncrement?(report: IncrementReport): void;
  /** May replace the parameters of a command, once they are read into numbers. */
  adjustParams?(command: string, params: unknown): unknown;
  /** May give another command to run in place of one, also inside imported decks. */
  adaptCommand?(command: Command): Command;
  /** Hears the output of every command, with or without an id, and inside imported decks too. */
  onOutput?(command: string, output: Output): void;
}

/** The outputs of a script's steps, by their ids. */
export type Outputs = Record<string, Output>;

/** One model, and the commands that build, solve and query it. Await each call before making the next. */
export class Engine {
  /** The names of the commands that have run, those inside imported decks included. */
  readonly commandsRun = new Set<string>();
  /** The ids of the outputs that every deck gets, which a summary of the run already covers. */
  readonly routineIds = new Set<string>();
  readonly warnings: string[] = [];
  readonly #model = new Model();
  readonly #bodies = new Registry<Body>("body");
  readonly #scope = new Scope();
  readonly #solutions = new Solutions();
  readonly #options: EngineOptions;
  readonly #files: Files;
  readonly #pool: Pool;

  constructor(options: EngineOptions = {}) {
    this.#options = options;
    this.#files = options.files ?? diskFiles;
    this.#pool = new Pool(options.threads ?? 1);
  }

  /** For tools that read the model. Change it through commands only. */
  get model(): Model {
    return this.#model;
  }

  /** The names of the steps that have results, in the order solved. */
  get solvedSteps(): string[] {
    return [...this.#solutions.keys()];
  }

  /** The count of modes or stored times that a step has results for. */
  frameCountOf(step: string): number {
    return this.#solutions.get(step)?.frames.length ?? 0;
  }

  /**
   * Runs one command. A path in it is relative to `folder`. A command that fails leaves the engine as it was, unless it
   * throws an `IncompleteRun`.
   */
  execute<Name extends CommandName>(
    command: Name,
    params?: unknown,
    folder?: string,
  ): Promise<CommandOutputs[Name] & Output>;
  /** Runs a command whose name is known only at run time, so that its output is untyped. */
  execute(command: string, params?: unknown, folder?: string): Promise<Output>;
  async execute(command: string, params: unknown = {}, folder = "."): Promise<Output> {
    try {
      return await this.#execute(command, params, {}, folder);
    } catch (error) {
      throw error instanceof UserError ? error.locate({ step: command }) : error;
    }
  }

  /** Runs a recipe file, a deck, or a case folder's design.json and then its recipe.json. */
  async runPath(path: string): Promise<Outputs> {
    const scripts = await this.#readScripts(path);
    this.#checkScripts(scripts);
    let outputs: Outputs = {};
    try {
      for (const script of scripts) outputs = { ...outputs, ...await this.runScript(script) };
    } catch (error) {
      if (error instanceof IncompleteRun) error.outputs = { ...outputs, ...error.outputs };
      throw error;
    }
    return outputs;
  }

  async runScript(script: Script): Promise<Outputs> {
    const outputs: [string, Output][] = [];
    for (const [index, { id }] of script.entries.entries()) {
      try {
        await this.#runEntry(script, index, outputs);
      } catch (error) {
        if (error instanceof IncompleteRun) {
          if (id !== undefined) outputs.push([id, error.output]);
          await this.#exportWhatWasReached(script, index, outputs);
          error.outputs = Object.fromEntries(outputs);
        }
        throw located(error, script, index);
      }
    }
    return Object.fromEntries(outputs);
  }

  /** Ends the worker threads. An engine with more than one thread keeps its process alive until it is closed. */
  close(): void {
    this.#pool.close();
  }

  async #runEntry(script: Script, index: number, outputs: [string, Output][]): Promise<void> {
    const { id, command, params = {} } = script.entries[index];
    const output = await this.#execute(command, params, originOf(script, index), folderOf(script.file));
    if (id !== undefined) outputs.push([id, output]);
  }

  /** Files show why a step stopped, so they are still written. Queries would pass for answers, and are left out. */
  async #exportWhatWasReached(script: Script, stopped: number, outputs: [string, Output][]): Promise<void> {
    for (const index of exportsAfter(script.entries, stopped)) {
      await this.#runEntry(script, index, outputs).catch((error) => {
        if (!(error instanceof UserError)) throw error;
        this.#warnAt(originOf(script, index), `Nothing was written. ${error.message}`);
      });
    }
  }

  async #readScripts(path: string): Promise<Script[]> {
    const design = join(path, "design.json");
    const recipe = join(path, "recipe.json");
    const isCase = await this.#files.exists(recipe);
    const files = !isCase ? [path] : await this.#files.exists(design) ? [design, recipe] : [recipe];
    const scripts: Script[] = [];
    for (const file of files) {
      const bytes = await this.#files.read(file);
      const format = formatOf(bytes) ?? (/\.inp$/i.test(file) ? "deck" : "json");
      if (format === "msh") {
        throw new InputError("A mesh alone cannot be run. Write a recipe with mesh.import.", { file });
      }
      scripts.push(
        format === "deck" ? await this.#importDeck(file, bytes) : readScript(textOf(bytes, file), file),
      );
    }
    return scripts;
  }

  /** Builds a deck's model, and gives the script that solves it and reports on it. */
  async #importDeck(file: string, bytes: Uint8Array): Promise<Script> {
    const { deck: { queries, routineIds } } = await this.#allOrNothing(() =>
      importDeck(this.#context("model.import", { file }, "."), file, bytes)
    );
    for (const id of routineIds) this.routineIds.add(id);
    if (queries.entries.length > 0) return queries;
    throw new InputError("The deck has no *STEP to solve. Add one, or write a recipe with model.import.", { file });
  }

  /** Finds what needs no model to be found, so that a typo in the last step does not wait for a long solve. */
  #checkScripts(scripts: Script[]): void {
    const parameters: string[] = [];
    const ids = new Set<string>();
    for (const script of scripts) {
      script.entries.forEach(({ id, command, params = {} }, index) => {
        try {
          COMMAND_SCHEMAS.check(findCommand(command).name, params);
          if (id !== undefined && ids.has(id)) throw new InputError(`The id ${quote(id)} is used twice. Change one.`);
        } catch (error) {
          throw located(error, script, index);
        }
        if (id !== undefined) ids.add(id);
        if (command === "param.set") parameters.push(...Object.keys(params));
      });
    }
    for (const name of Object.keys(this.#options.overrides ?? {})) {
      if (parameters.includes(name)) continue;
      const message = `There is no parameter ${quote(name)} to set. ${suggest(name, parameters)}`;
      throw new InputError(message, { file: scripts[scripts.length - 1].file });
    }
  }

  async #execute(name: string, raw: unknown, origin: Origin, folder: string): Promise<Output> {
    const command = this.#options.adaptCommand?.(findCommand(name)) ?? findCommand(name);
    COMMAND_SCHEMAS.check(name, raw);
    if (command.params.needsParser(raw, this.#scope)) await this.#scope.loadParser();
    const context = this.#context(name, origin, folder);
    const output = await this.#allOrNothing(async () => {
      const read = command.params.read(raw, this.#scope);
      this.#scope.takeWarnings().forEach(context.warn);
      const result = await command.run(context, this.#options.adjustParams?.(name, read) ?? read);
      this.#scope.takeWarnings().forEach(context.warn);
      return result;
    });
    if (command.outdatesResults) this.#solutions.clear();
    if (output) markIncomplete(output, this.#solutions);
    this.commandsRun.add(name);
    this.#options.onOutput?.(name, output ?? {});
    return output ?? {};
  }

  /** Runs `change`, and if that fails, puts the engine back as it was. An incomplete run keeps what it reached. */
  async #allOrNothing<T>(change: () => Promise<T>): Promise<T> {
    const undo = undoAll([
      this.#model.checkpoint(),
      this.#bodies.checkpoint(),
      this.#scope.checkpoint(),
      this.#solutions.checkpoint(),
      truncateList(this.warnings),
      truncateKeys(this.commandsRun),
    ]);
    try {
      return await change();
    } catch (error) {
      if (!(error instanceof IncompleteRun)) undo();
      throw error;
    }
  }

  #warnAt(place: Origin, message: string): void {
    const placed = withOrigin(message, place);
    this.warnings.push(placed);
    this.#options.onWarning?.(placed);
  }

  #context(command: string, origin: Origin, folder: string): Context {
    const { overrides = {}, pageViewer = true, onProgress, onIncrement } = this.#options;
    return {
      model: this.#model,
      bodies: this.#bodies,
      scope: this.#scope,
      solutions: this.#solutions,
      files: this.#files,
      pool: this.#pool,
      warnings: this.warnings,
      overrides,
      pageViewer,
      command,
      origin,
      resolvePath: (path) => isAbsolute(path) ? path : join(folder, path),
      runScript: (script) => this.runScript(script),
      progress: (activity, fraction) => onProgress?.(activity, fraction),
      reportIncrement: onIncrement,
      warn: (message) => this.#warnAt(origin, message),
      warnAt: (place, message) => this.#warnAt(place, message),
    };
  }
}

function originOf({ file, entries, lineOf, sourceOf }: Script, index: number): Origin {
  if (sourceOf) return sourceOf(index);
  return {
    file,
    step: `step ${index + 1} (${entries[index].command.slice(0, 64)})`,
    // Finding a line takes a second pass over the file, which only a message is worth.
    get line(): number | undefined {
      return lineOf([index]);
    },
  };
}

function located(error: unknown, script: Script, index: number): unknown {
  if (!(error instanceof UserError)) return error;
  if (script.sourceOf) return error.locate(script.sourceOf(index));
  const line = script.lineOf(error instanceof ValueError ? [index, "params", ...error.path] : [index]);
  return error.locate({ ...originOf(script, index), line });
}
