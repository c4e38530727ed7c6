// The loads and boundaries in force, as they carry from step to step.
import { memoized } from "../../base/memo.ts";
import type { Physics } from "../../elements/physics.ts";
import type { Amplitude } from "../../model/conditions.ts";
import type { Selector } from "../../model/selectors.ts";
import type { Deck, Members } from "./deck.ts";
import type { DeckStep } from "./step.ts";

/** The name of a keyword. OP=NEW clears the lines of one family as a whole. */
export type Family = string;

/** A command and its parameters, but for the steps that it acts in. */
export type ConditionCommand = [command: string, params: object];

/** Acts on one degree of freedom of a structure's nodes. `hold` prescribes a displacement, and `move` a velocity. */
export interface ComponentAction {
  readonly kind: "hold" | "move" | "force" | "start";
  readonly dof: number;
}

/** Any other action makes its own commands. The values of actions that have the same kind and data add up. */
export interface CommandAction {
  /** The deck's word for it, such as GRAV. */
  readonly kind: string;
  readonly data?: unknown;
  /** The steps that take it; by default those of a structure. */
  readonly physics?: Physics;
  /** Its value is a level, such as a temperature, and no amount. Zero counts, and the last line on a target stands. */
  readonly isLevel?: boolean;
  /** `step` is undefined in a deck that has none. */
  commands(share: Share, deck: Deck, step?: DeckStep): ConditionCommand[];
}

export type Action = ComponentAction | CommandAction;

export function physicsOf(action: Action): Physics {
  return ("dof" in action ? undefined : action.physics) ?? "structure";
}

/** Whether a value of zero says something, as it does of a displacement or a temperature and does not of a force. */
export function isLevel(action: Action): boolean {
  return "dof" in action ? action.kind === "hold" : action.isLevel === true;
}

/** One value on some targets in one step. `line` is the first that gave it. */
export interface Share {
  readonly line: Applied;
  value: number;
  readonly amplitude?: Amplitude;
  readonly targets: number[];
}

/** The name that a share's line gave, where that stands for exactly these targets; or else `byIds`. */
export function selectorOf({ line: { set } }: Share, targets: readonly number[], byIds: Selector): Selector {
  if (set?.name === undefined || set.items.length !== targets.length) return byIds;
  const members = new Set(set.items);
  return targets.every((target) => members.has(target)) ? set.name : byIds;
}

/** An amplitude as a card applies it. */
export interface AppliedAmplitude {
  readonly table: Amplitude;
  /** It runs on the time since the first step began, and so goes on in later steps. */
  readonly isTotal: boolean;
}

/** What one data line applies. */
export interface Applied {
  readonly place: number;
  /** Left out for a line before the first step. */
  readonly step?: DeckStep;
  readonly action: Action;
  readonly value: number;
  readonly timing?: AppliedAmplitude;
  /** What the line named. */
  readonly set?: Members;
  /** The place of the *FREQUENCY that took its value away. */
  readonly zeroedAt?: number;
}

/** The lines that add up on a target, the latest first. Targets with the same lines share one chain. */
interface Chain {
  readonly applied: Applied;
  readonly earlier?: Chain;
}

export class Ledger {
  /** Per family and slot, the chain of each node, face or cell. A line replaces only what is in its own slot. */
  readonly #families = new Map<Family, Map<string, Map<number, Chain>>>();

  /** A line replaces those of earlier steps. If it `adds`, it adds to those of its own step, and else replaces them. */
  put(family: Family, slot: string, targets: Iterable<number>, applied: Applied, adds: boolean): void {
    const slots = this.#families.get(family) ?? new Map<string, Map<number, Chain>>();
    const chains = slots.get(slot) ?? new Map<number, Chain>();
    this.#families.set(family, slots.set(slot, chains));
    const longer = new Map<Chain | undefined, Chain>();
    for (const target of targets) {
      const known = chains.get(target);
      const earlier = adds && known?.applied.step === applied.step ? known : undefined;
      if (!longer.has(earlier)) longer.set(earlier, { applied, earlier });
      chains.set(target, longer.get(earlier)!);
    }
  }

  /** The latest line in a slot on each of these targets that has one. */
  latestOn(family: Family, slot: string, targets: readonly number[]): Applied[] {
    const chains = this.#families.get(family)?.get(slot);
    return [...new Set(targets.flatMap((target) => chains?.get(target)?.applied ?? []))];
  }

  /** The latest line on each target of a family whose slot starts so. */
  latest(family: Family, prefix = ""): Applied[] {
    const slots = [...this.#families.get(family) ?? []].filter(([slot]) => slot.startsWith(prefix));
    return [...new Set(slots.flatMap(([, chains]) => [...chains.values()].map(({ applied }) => applied)))];
  }

  /** Drops what was given before `step`, or without one all that steps have given. */
  renew(family: Family, step?: DeckStep): void {
    for (const chains of this.#families.get(family)?.values() ?? []) {
      for (const [target, { applied }] of chains) if (applied.step !== step) chains.delete(target);
    }
  }

  /** Holds at zero whatever is prescribed. */
  zeroBoundaries(zeroedAt: number): void {
    const zeroed = memoized(({ applied }: Chain): Chain => {
      const action = { ...applied.action, kind: "hold" } as Action;
      return { applied: { ...applied, action, value: 0, zeroedAt } };
    });
    for (const chains of this.#families.get("BOUNDARY")?.values() ?? []) {
      for (const [target, chain] of chains) if (chain.applied.value !== 0) chains.set(target, zeroed(chain));
    }
  }

  /** A ledger of its own that starts with these boundaries, and with no loads. */
  boundariesOnly(): Ledger {
    const copy = new Ledger();
    const slots = [...this.#families.get("BOUNDARY") ?? []];
    copy.#families.set("BOUNDARY", new Map(slots.map(([slot, chains]) => [slot, new Map(chains)])));
    return copy;
  }

  /** Per slot of the families, each sum of lines with the targets that it is on. */
  *slots(families: readonly Family[]): Generator<{ lines: Applied[]; targets: number[] }[]> {
    for (const chains of families.flatMap((family) => [...this.#families.get(family)?.values() ?? []])) {
      const groups = new Map<Chain, number[]>();
      for (const [target, chain] of chains) (groups.get(chain) ?? groups.set(chain, []).get(chain)!).push(target);
      yield [...groups].map(([chain, targets]) => {
        const lines: Applied[] = [];
        for (let link: Chain | undefined = chain; link; link = link.earlier) lines.push(link.applied);
        return { lines: lines.reverse(), targets };
      });
    }
  }
}
