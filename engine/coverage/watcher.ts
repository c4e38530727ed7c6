// Watches the commands of one run, and says which features a value of an output rests on.
import { extname } from "node:path";
import type { Command, Context, Output } from "../commands/command.ts";
import { ELEMENT_TYPES, fullNameOf } from "../elements/types.ts";
import { formOf } from "../model/step_form.ts";
import type { Feature } from "./feature.ts";
import { memberAt, membersOf, outputFeature } from "./outputs.ts";
import { usedParameters } from "./parameters.ts";

/** These commands leave the model and its results as they are, so they count only where their own output is read. */
const QUERY = /^solve\.(?!run$)|\.(check|inspect|export)$/;

/** These queries describe the model itself, whether or not it has a step. */
const MODEL_QUERY = /\.(check|inspect)$|^solve\.summary$/;

type WrittenParams = Record<string, unknown>;

interface WatchedCall {
  readonly command: Command;
  readonly raw: WrittenParams;
  readonly features: Set<Feature>;
  /**
   * The features of parts that are read one by one, by name: an explicit step's records, and the parameters of
   * formulas.
   */
  readonly parts: Map<string, Set<Feature>>;
  /** The steps that the call belongs to. It is undefined if the call belongs to the whole model. */
  readonly steps?: readonly string[] | "all";
}

export class Watcher {
  readonly #builders: WatchedCall[] = [];
  readonly #calls = new WeakMap<Output, WatchedCall>();
  /** For each solved step, by name, the features that pair an element type with the step's kind. */
  readonly #solved = new Map<string, Feature[]>();

  /** The watcher adds the members of every output to `seen`. */
  constructor(readonly seen = new Set<Feature>()) {}

  /** Give this to an engine as `adaptCommand`. */
  readonly adapt = (command: Command): Command => {
    let raw: WrittenParams;
    return {
      ...command,
      params: { ...command.params, read: (given, scope) => command.params.read(raw = given as WrittenParams, scope) },
      run: async (context, read): Promise<Output> => {
        const output = await command.run(context, read) ?? {};
        const call = callOf(command, raw, read, context);
        for (const feature of await fileFeatures(command, raw, context)) call.features.add(feature);
        this.#note(call, output, context);
        return output;
      },
    };
  };

  /** The features that the value at `pointer` in an output rests on. */
  behindValue(output: Output, pointer: string): Feature[] {
    const { command, raw, features, parts } = this.#calls.get(output)!;
    const member = outputFeature(command, memberAt(pointer));
    const [, key, index] = pointer.split("/");
    const step = key === "steps" ? (output.steps as Output[])[Number(index)].name : output.step;
    if (!QUERY.test(command.name) && command.name !== "solve.run") return [member, ...parts.get(key) ?? []];
    if (command.name.endsWith(".export")) return [member];
    const steps = typeof step === "string" ? [step] : [];
    if (steps.length === 0 && !MODEL_QUERY.test(command.name)) return [member];
    return [member, ...features, ...this.#behindSteps(steps, command.name === "solve.history" ? raw.name : undefined)];
  }

  /** The features that a value rests on, in a file that the command with this output wrote. */
  behindFile(output: Output, file: string): Feature[] {
    const steps = [output.steps ?? output.step ?? []].flat() as string[];
    return [
      `export: ${extname(file).toLowerCase()}`,
      ...this.#calls.get(output)!.features,
      ...this.#behindSteps(steps),
    ];
  }

  #behindSteps(steps: readonly string[], record?: unknown): Feature[] {
    const isRead = (name: string): boolean => steps.some((step) => step.toLowerCase() === name.toLowerCase());
    const features = new Set(steps.flatMap((step) => this.#solved.get(step) ?? []));
    for (const call of this.#builders) {
      if (call.steps && !(call.steps === "all" ? steps.length > 0 : call.steps.some(isRead))) continue;
      const parts = call.steps ? [call.parts.get(record as string) ?? []] : [...call.parts.values()];
      for (const some of [call.features, ...parts]) for (const feature of some) features.add(feature);
    }
    return [...features];
  }

  #note(call: WatchedCall, output: Output, { model }: Context): void {
    const { command } = call;
    this.#calls.set(output, call);
    if (!QUERY.test(command.name)) this.#builders.push(call);
    for (const member of membersOf(output)) this.seen.add(outputFeature(command, member));
    if (command.name !== "solve.run") return;
    const elementTypes = [...new Set(model.mesh.typeCodes)].map((code) => fullNameOf(ELEMENT_TYPES[code]));
    for (const { name } of output.steps as { name: string }[]) {
      const step = model.steps.get(name);
      this.#solved.set(name, elementTypes.map((type): Feature => `element: ${type} in ${formOf(step)}`));
    }
  }
}

function callOf(command: Command, raw: WrittenParams, read: unknown, { scope }: Context): WatchedCall {
  const features = new Set<Feature>([`command: ${command.name}`]);
  const parts = new Map<string, Set<Feature>>();
  const hasUnit = (parameter: string): boolean => scope.dimensionOf(parameter)?.hasQuantity === true;
  usedParameters(command, { raw, read }, hasUnit, (feature, [key, index]) => {
    const isRecord = key === "record" && index !== undefined;
    const part = command.name === "param.set"
      ? key
      : isRecord
      ? (raw.record as WrittenParams[])[index as number].name
      : null;
    if (typeof part === "string") parts.set(part, (parts.get(part) ?? new Set<Feature>()).add(feature));
    else features.add(feature);
  });
  return { command, raw, features, parts, steps: stepsOf(command, raw) };
}

function stepsOf({ name, params }: Command, raw: WrittenParams): WatchedCall["steps"] {
  if (name.startsWith("step.")) return [raw.name as string];
  if (name !== "solve.run" && !params.schema.properties?.step) return undefined;
  const named = [raw.step ?? raw.steps ?? "all"].flat() as string[];
  return named.includes("all") ? "all" : named;
}

async function fileFeatures(
  { name }: Command,
  raw: WrittenParams,
  { files, resolvePath }: Context,
): Promise<Feature[]> {
  if (!["mesh.import", "model.import", "model.export"].includes(name)) return [];
  const { importedFeatures, writtenFeatures } = await import("./files.ts");
  const path = resolvePath(raw.path as string);
  return await (name === "model.export"
    ? writtenFeatures(files, path)
    : importedFeatures(files, path, name === "mesh.import"));
}
