// Holds a replica's output against the original's.
import { isDeepStrictEqual } from "node:util";
import { cbrt } from "../base/math.ts";
import { quote } from "../base/text.ts";
import type { Output } from "../commands/command.ts";
import { traitsOf } from "../model/step_kinds.ts";
import { allowedShare, allowedShareOfBody, type Arithmetic } from "./allowance.ts";
import { type MeasureName, MEASURES, type ReplayScale } from "./measures.ts";
import type { Answer } from "./original.ts";
import { areSameTimes, hasOtherFrames, pathError } from "./other_paths.ts";
import { hasMembers, type OutputRule, ruleOf, type WayBack } from "./outputs.ts";
import type { Replica, ReplicaAnswer } from "./replica.ts";
import { Shuffle } from "./shuffle.ts";
import { Transformation } from "./transformation.ts";

/** `replayed` is taken back to the original's place, axes, numbering and units. */
export type Finding =
  & { pointer: string }
  & (
    /** A finding on many numbers tells of the one that uses most of its allowance. `use` is the share that it uses. */
    | {
      verdict: "agrees" | "differs";
      original: unknown;
      replayed: unknown;
      allowed: number;
      use: number;
      node?: number;
    }
    /** The two need not agree, for the reason given. */
    | { verdict: "free"; replayed: unknown; reason: string }
    | { verdict: "incomparable"; reason: string; isAlongAxes?: boolean }
  );

/** A value of both outputs, and what the objects round it say of it. */
interface ComparedValue {
  readonly original: unknown;
  readonly replayed: unknown;
  readonly path: readonly string[];
  readonly step?: string;
  readonly mode?: number;
  readonly parent?: ComparedValue;
}

const UNSHUFFLED = new Shuffle();

/** The members of a summary that tell of every stored frame. */
const OF_ALL_FRAMES = ["largest", "least", "unstableTimes", "frames", "framesSearched"];

/** A finding for each value at or under a JSON pointer. */
export function compareOutputs(replica: Replica, original: Output, replayed: Output, pointer = ""): Finding[] {
  const wanted = pointer.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const comparison = new Comparison(replica, replica.original.answers.get(original)!, replica.answers.get(replayed)!);
  return comparison.under(described({ original, replayed, path: [] }), wanted);
}

/** An output names its step, and so does each entry of a list of steps. */
function described(place: ComparedValue): ComparedValue {
  const { step, name, kind, mode } = (place.original ?? {}) as Output;
  const named = step ?? (kind === undefined ? undefined : name);
  return { ...place, step: named as string ?? place.step, mode: mode as number ?? place.mode };
}

function memberOf(place: ComparedValue, key: string): ComparedValue {
  const [original, replayed] = [place.original, place.replayed].map((value) => (value as Output | undefined)?.[key]);
  return described({ ...place, original, replayed, path: [...place.path, key], parent: place });
}

function pointerOf(path: readonly (string | number)[]): string {
  return path.map((key) => `/${key}`).join("");
}

function largestIn(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((most: number, entry) => Math.max(most, largestIn(entry)), 0);
  return typeof value === "number" ? Math.abs(value) : 0;
}

class Comparison {
  constructor(readonly replica: Replica, readonly before: Answer, readonly after: ReplicaAnswer) {}

  get #isOfBody(): boolean {
    return this.before.command.startsWith("design.");
  }

  under(place: ComparedValue, wanted: readonly string[]): Finding[] {
    const keys = place.path.filter((key) => !/^\d+$/.test(key));
    if (keys.length > 0 && !hasMembers(keys.at(-1)!, place.original)) return [this.#value(place, keys, wanted)];
    const members = wanted.length > 0 ? [wanted[0]] : Object.keys(place.original as Output);
    return members.flatMap((key) => this.under(memberOf(place, key), wanted.slice(1)));
  }

  #value(place: ComparedValue, keys: string[], wanted: readonly string[]): Finding {
    const { command, field } = this.before;
    const pointer = pointerOf([...place.path, ...wanted]);
    const rule = ruleOf(command, keys, field ?? (place.parent!.original as Output).field);
    if (!rule) throw new Error(`A replay does not know how ${quote(pointer)} of ${command} behaves`);
    const way = this.#wayBack(place.mode);
    const reason = obstacleTo(rule, way, place) ?? this.#otherIncrements(place) ?? this.#otherFrames(place);
    if (reason) return { pointer, verdict: "incomparable", reason, isAlongAxes: way.back.slants };
    const restored = place.replayed === undefined
      ? undefined
      : rule.restore(place.replayed, way, place.parent!.replayed as Output);
    const { original, replayed } = wanted.reduce(memberOf, { ...place, replayed: restored });
    if (rule.isIncidental || keys.at(-1) === "increments" && this.#adaptsIncrements(place)) {
      return { pointer, verdict: "free", replayed, reason: "it depends on how the arithmetic went" };
    }
    if (this.after.isRemeshed && !this.#isOfBody) {
      return { pointer, verdict: "free", replayed, reason: "the mesh is another" };
    }
    const worst = worstOf(original, replayed, wanted.map(Number), this.#allowance(rule, place));
    const { ids } = place.parent!.original as { ids?: number[] };
    const found = { ...worst, pointer: pointerOf([...place.path, ...worst.indices]), node: ids?.[worst.indices[0]] };
    if (worst.allowed === Infinity) {
      return { pointer, verdict: "incomparable", reason: "its mode is repeated, and not all its copies are asked for" };
    }
    if (worst.use <= 1) return { ...found, verdict: "agrees" };
    if (!this.#isTie(rule, place)) return { ...found, verdict: "differs" };
    return { pointer, verdict: "incomparable", reason: "the same extreme is found at another place, as where two tie" };
  }

  /** A step that ramps its conditions sizes its increments by how Newton's method fares, which rounding can tip. */
  #adaptsIncrements({ step }: ComparedValue): boolean {
    const solution = this.before.solutions.get(step!);
    return solution !== undefined && traitsOf(solution.step).hasPseudoTime === true;
  }

  #otherIncrements(place: ComparedValue): string | undefined {
    if (this.before.command !== "solve.history" || !this.#adaptsIncrements(place)) return undefined;
    const [before, after] = [place.parent!.original, place.parent!.replayed].map((output) =>
      (output as Output).time as number[]
    );
    return areSameTimes(before, after) ? undefined : "the step took other increments, so it recorded other times";
  }

  /** The end of a step is the same state on any path, but the summary's largest values are those of all its frames. */
  #otherFrames(place: ComparedValue): string | undefined {
    if (!hasOtherFrames(place.step, this.before, this.after)) return undefined;
    const root = ({ parent, original }: ComparedValue): Output => parent ? root(parent) : original as Output;
    const isOfEnd = (root(place).time ?? 1) === 1 && !place.path.some((key) => OF_ALL_FRAMES.includes(key));
    return isOfEnd ? undefined : "the step took other increments, so its frames are other states";
  }

  #bodySize({ parent, original }: ComparedValue): number {
    if (parent) return this.#bodySize(parent);
    const { volume, area } = original as { volume: number; area: number };
    return (cbrt(volume) || Math.sqrt(area)) * Math.min(1, this.replica.variation.transformation.length);
  }

  #isTie({ placeOf, needsSibling = placeOf }: OutputRule, { parent }: ComparedValue): boolean {
    const siblings = parent!.original as Output;
    if (placeOf === undefined || !(placeOf in siblings) || !(needsSibling! in siblings)) return false;
    return this.under(parent!, [placeOf])[0].verdict === "agrees";
  }

  /** A mode has a modal mass of 1 in any units, so its amplitude goes as 1/√mass, and not as a length. */
  #wayBack(mode: number | undefined): WayBack {
    const { isAsWritten } = this.after;
    const back = isAsWritten ? new Transformation() : this.replica.variation.transformation.inverse();
    const factor = (measure: MeasureName): number => {
      const { powers: [mass, length, temperature], degree = 0 }: ReplayScale = MEASURES[measure];
      return back.factor(mode === undefined ? [mass, length, temperature] : [mass - degree / 2, length - degree]);
    };
    return { back, factor, shuffle: isAsWritten ? UNSHUFFLED : this.replica.shuffle };
  }

  /** Gives the difference that is allowed for the number at some indices within the value. */
  #allowance({ measure, byMode }: OutputRule, place: ComparedValue): (indices: readonly number[]) => number {
    if (measure === undefined) return () => 0;
    const { original, reach } = this.replica;
    const [before, after] = [this.before, this.after].map(({ solutions }) => solutions.get(place.step!));
    const magnitudes = original.magnitudes().of(before, place.mode);
    const arithmetic: Arithmetic = {
      sizeInEdges: magnitudes.size / original.magnitudes().shortestEdge,
      reachInEdges: reach / original.magnitudes().shortestEdge,
      solutions: before && after && [before, after],
    };
    const ofPath = pathError(place.step, this.before, this.after, place.path.at(-1));
    const shareAt = (mode?: number): number =>
      this.#isOfBody ? allowedShareOfBody(this.#bodySize(place)) : allowedShare({ ...arithmetic, mode }) + ofPath;
    const sizeOf = (name: MeasureName): number => (MEASURES[name] as ReplayScale).sizeIn?.(magnitudes) || 0;
    if (typeof measure === "string") {
      const allowed = shareAt("degree" in MEASURES[measure] ? place.mode : undefined) *
        Math.max(sizeOf(measure), largestIn(place.original));
      return () => allowed;
    }
    return (indices) => shareAt(byMode ? indices[0] + 1 : undefined) * sizeOf(measure[indices.at(-1)!]);
  }
}

function obstacleTo({ alongAxes }: OutputRule, { back }: WayBack, { mode }: ComparedValue): string | undefined {
  if (alongAxes && back.slants) return `it is ${alongAxes}`;
  if (alongAxes && mode !== undefined && back.length !== 1) return "a mode's amplitude depends on the units";
}

interface Worst {
  original: unknown;
  replayed: unknown;
  indices: number[];
  allowed: number;
  /** The difference over the allowance. */
  use: number;
}

function worstOf(
  original: unknown,
  replayed: unknown,
  indices: number[],
  allowanceAt: (indices: readonly number[]) => number,
): Worst {
  if (
    Array.isArray(original) && Array.isArray(replayed) && original.length === replayed.length && original.length > 0
  ) {
    return original.map((entry, k) => worstOf(entry, replayed[k], [...indices, k], allowanceAt))
      .reduce((worst, other) => other.use > worst.use ? other : worst);
  }
  if (typeof original !== "number" || typeof replayed !== "number") {
    const use = isDeepStrictEqual(original, replayed) ? 0 : Infinity;
    return { original, replayed, indices, allowed: 0, use };
  }
  const allowed = allowanceAt(indices);
  const use = original === replayed ? 0 : Math.abs(replayed - original) / allowed;
  return { original, replayed, indices, allowed, use: Number.isNaN(use) ? Infinity : use };
}
