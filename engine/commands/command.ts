import type { Origin } from "../base/errors.ts";
import type { Files } from "../base/files.ts";
import type { Body } from "../geometry/body.ts";
import type { Model } from "../model/model.ts";
import type { Registry } from "../model/registry.ts";
import type { IncrementReport, Solution } from "../procedures/solution.ts";
import { type MemberParams, object, type Param, type ValuesOf } from "../script/params.ts";
import type { Scope } from "../script/scope.ts";
import type { Script } from "../script/script.ts";
import type { Runtime } from "../system/runtime.ts";

/** The output of any command. `CommandOutputs` has the type of each one. */
export type Output = Record<string, unknown>;

/** What a command's handler works on. */
export interface Context extends Runtime {
  readonly model: Model;
  /** The solids of the design, meshed or not. */
  readonly bodies: Registry<Body>;
  readonly scope: Scope;
  /** By step name, in the order solved. */
  readonly solutions: Map<string, Solution>;
  readonly files: Files;
  /** Values that replace those of `param.set`. */
  readonly overrides: Readonly<Record<string, number | string>>;
  /** Whether a result page holds its viewer. */
  readonly pageViewer: boolean;
  /** Every warning so far. */
  readonly warnings: readonly string[];
  /** The running command's name and place. */
  readonly command: string;
  readonly origin: Origin;
  /** A path as written in the running script, which is relative to that script. */
  resolvePath(path: string): string;
  /** Warns of a place in a file that the command reads. */
  warnAt(origin: Origin, message: string): void;
  reportIncrement?(report: IncrementReport): void;
  /** Sees each solution before another step starts from it, and may turn its modes round. */
  onSolved?(solution: Solution): void;
  /** Runs other commands as part of this one. */
  runScript(script: Script): Promise<unknown>;
}

/** What a handler may return. One that has nothing to report returns nothing. */
type Reply = Output | void;

/** `P` is what the handler receives, and `O` what it returns. */
export interface Command<P = unknown, Name extends string = string, O extends Reply = Reply> {
  readonly name: Name;
  /** One sentence. */
  readonly summary: string;
  /** Markdown for the command reference: rules, defaults, conventions. */
  readonly details?: string;
  /** What it outputs, for the command reference. */
  readonly output?: string;
  /** True if it changes the model for every step, and so discards all results. */
  readonly outdatesResults?: boolean;
  readonly params: Param<P>;
  run(context: Context, params: P): O | Promise<O>;
}

type Definition<M extends MemberParams, Name extends string, O extends Reply> =
  & Omit<Command, "name" | "params" | "run">
  & { name: Name; params: M; run(context: Context, params: ValuesOf<M>): O | Promise<O> };

/**
 * Defines a command whose parameters are the given members. The return type of `run` becomes the type that
 * `Engine.execute` gives for this name, so it must name every key. Write it as a `type`, since TypeScript does not
 * accept an `interface` as an `Output`.
 */
export function command<M extends MemberParams, Name extends string, O extends Reply>(
  definition: Definition<M, Name, O>,
): Command<ValuesOf<M>, Name, O> {
  return { ...definition, params: object(definition.params) };
}

/** The members of an interface, as a type that is accepted as an `Output`. */
export type AsOutput<T> = { [K in keyof T]: T[K] };
