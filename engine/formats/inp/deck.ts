import { InputError } from "../../base/errors.ts";
import { quote, suggest } from "../../base/text.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { Physics } from "../../elements/physics.ts";
import type { Ids } from "../../model/ids.ts";
import type { ScriptEntry } from "../../script/script.ts";
import { MeshFile } from "../mesh_file.ts";
import type { Card } from "./card.ts";
import { Missing, MissingName, type Report } from "./report.ts";

const MAX_MEMBERS = 50_000_000;
const MAX_NAME_LENGTH = 200;
/** Each suggestion compares a name with all the others. */
const MAX_SUGGESTIONS = 20;

/** What a deck solves. `heated structure` is one whose temperature changes, and `motion` is that of an explicit step. */
export type Subject = Physics | "transient heat" | "heated structure" | "motion";

export type SetKind = "node" | "element";

/** Nodes, cells or faces, by index, in the deck's order and with its repeats. */
export interface Members {
  /** Left out where a single id was given in place of a name. */
  readonly name?: string;
  readonly items: number[];
  /** An id that it lists and that the deck does not define. */
  lacks?: number;
  isUnsorted?: boolean;
  /** Its members, where it holds each only once. */
  distinct?: Set<number>;
}

export interface DeckSurface extends Members {
  readonly holds: "faces" | "nodes";
  /** It names walls without a side, and so has both of theirs. */
  isTwoSided?: boolean;
}

/** A rigid motion, as the images of the origin and of the three axes. */
export interface InstanceMotion {
  readonly origin: Vec3;
  readonly axes: [Vec3, Vec3, Vec3];
}

/** An instance, or the model outside all instances. Each numbers its nodes and elements on its own. */
export interface IdScope {
  /** "" for the model. */
  readonly name: string;
  readonly cards: readonly Card[];
  readonly placement?: InstanceMotion;
  /** What the last *SYSTEM so far does to the nodes after it. */
  system?: InstanceMotion;
  /** Its indices run from `first` to before `end`, and `offset` is added to its ids. */
  readonly numbering: Record<SetKind, { first: number; end: number; offset: number }>;
}

/** Things named in any letter case. */
export class Names<T> {
  readonly #entries = new Map<string, { name: string; value: T }>();
  readonly #remedies = new Map<string, string>();

  constructor(readonly noun: string) {}

  values(): T[] {
    return [...this.#entries.values()].map(({ value }) => value);
  }

  find(name: string): T | undefined {
    return this.#entries.get(name.toLowerCase())?.value;
  }

  get(name: string): T {
    const found = this.find(name);
    if (found !== undefined) return found;
    if (!this.#remedies.has(name) && this.#remedies.size < MAX_SUGGESTIONS) {
      this.#remedies.set(name, suggest(name, [...this.#entries.values()].map(({ name }) => name)));
    }
    const remedy = this.#remedies.get(name) ?? "Define it, or correct the name.";
    throw new MissingName(`There is no ${this.noun} ${quote(name)}. ${remedy}`, name);
  }

  define(name: string, value: T): T {
    if (name.length > MAX_NAME_LENGTH) {
      throw new InputError(`A name may have ${MAX_NAME_LENGTH} characters. Shorten it.`);
    }
    if (this.find(name) !== undefined) {
      throw new InputError(`The ${this.noun} ${quote(name)} is defined twice. Rename one.`);
    }
    this.#entries.set(name.toLowerCase(), { name, value });
    return value;
  }
}

/** What has been read of a deck, and the commands that it has given so far. */
export class Deck {
  readonly mesh: MeshFile;
  readonly sets = { node: new Names<Members>("node set"), element: new Names<Members>("element set") };
  readonly surfaces = new Names<DeckSurface>("surface");
  readonly instances = new Names<IdScope>("instance");
  /** The instances in order, and the model last. */
  readonly scopes: IdScope[] = [];
  /** Per beam that has one, the node toward which its first axis points. */
  readonly orientingNodes = new Map<number, number>();
  /** Per three-node beam, its last node and the cell that reaches it. Its own cell ends at its middle node. */
  readonly farNodes = new Map<number, number>();
  readonly secondHalves = new Map<number, number>();
  readonly commands: { entry: ScriptEntry; place: number }[] = [];
  readonly subjects = new Set<Subject>();
  /** The canonical names of the idle keywords that a reader has had a use for. */
  readonly usedKeywords = new Set<string>();
  readonly #states = new Map<unknown, unknown>();
  #members = 0;

  /** Where CalculiX and Abaqus differ, a deck is read as CalculiX reads it unless `isAbaqus`. */
  constructor(readonly report: Report, readonly isAbaqus: boolean) {
    this.mesh = new MeshFile(report.originOf);
  }

  /** The deck's one instance of a class in which some readers keep what they have read. It is made on first use. */
  state<T>(State: new (deck: Deck) => T): T {
    if (!this.#states.has(State)) this.#states.set(State, new State(this));
    return this.#states.get(State) as T;
  }

  get root(): IdScope {
    return this.scopes[this.scopes.length - 1];
  }

  emit({ place }: { place: number }, command: string, params: Record<string, unknown>, id?: string): void {
    const given = Object.entries(params).filter(([, value]) => value !== undefined);
    this.commands.push({ entry: { ...id && { id }, command, params: Object.fromEntries(given) }, place });
  }

  /** Says where a deck read as CalculiX reads it would mean something else to Abaqus. */
  warnOfDialect({ place }: { place: number }, ours: string, theirs: string): void {
    if (!this.isAbaqus) this.report.warn(place, `${ours}, as in CalculiX; Abaqus ${theirs}.`);
  }

  /** Says where CalculiX would get another answer from a deck that it can run. One warning is kept of each `kind`. */
  warnOfCalculix({ place }: { place: number }, message: string, kind?: string): void {
    if (!this.isAbaqus) this.report.warn(place, message, kind);
  }

  /** `remedy` says how to write it so that both programs agree. */
  warnOfPassedOver(where: { place: number }, what: string, remedy: string): void {
    const message = `CalculiX ignores ${what}, and so gives another answer. It counts here, as in Abaqus.`;
    this.warnOfCalculix(where, `${message} For both, ${remedy}.`);
  }

  /** Counts work on sets against a limit, since a few lines can make a set of sets double again and again. */
  spend(members: number): void {
    if ((this.#members += members) <= MAX_MEMBERS) return;
    throw new InputError(`The deck's sets, loads and boundaries list over ${MAX_MEMBERS} members in all. Trim them.`);
  }

  idsOf(kind: SetKind): Ids {
    return kind === "node" ? this.mesh.nodeIds : this.mesh.cellIds;
  }

  /** The index of a scope's own id, or −1. */
  find(kind: SetKind, id: number, scope: IdScope): number {
    const { first, end, offset } = scope.numbering[kind];
    const index = this.idsOf(kind).find(id + offset);
    return index >= first && index < end ? index : -1;
  }

  index(kind: SetKind, id: number, scope: IdScope): number {
    const index = this.find(kind, id, scope);
    if (index >= 0) return index;
    const remedy = scope === this.root && this.scopes.length > 1
      ? `Name its instance, as in ${this.scopes[0].name}.${id}.`
      : "Define it, or correct the id.";
    throw new Missing(`There is no ${kind} ${id}. ${remedy}`);
  }

  /** What a field stands for: an id, a set's name, or either of them after an instance's name and a point. */
  members(kind: SetKind, text: string, scope: IdScope): Members {
    if (text === "") throw new InputError(`A field is empty. Give the ${kind} or its set there.`);
    const [, owner, id] = /^(?:(.+)\.)?(\d+)$/.exec(text) ?? [];
    const home = owner === undefined ? scope : this.instances.find(owner);
    if (id === undefined || !home) return this.sets[kind].get(qualified(scope, text));
    const items = [this.index(kind, Number(id), home)];
    return { items: kind === "node" ? items : [...items, ...this.halvesOf(items)] };
  }

  /** What a parameter such as ELSET names. There, a number is first of all a set's name. */
  named(kind: SetKind, text: string, scope: IdScope): Members {
    return this.sets[kind].find(qualified(scope, text)) ?? this.members(kind, text, scope);
  }

  halvesOf(cells: readonly number[]): number[] {
    return cells.flatMap((cell) => this.secondHalves.get(cell) ?? []);
  }

  /** As `members`, for a load or a constraint, which must miss none of them. */
  targets(kind: SetKind, text: string, scope = this.root): Members {
    return this.#whole(this.members(kind, text, scope), kind, text);
  }

  /** As `named`, for a constraint. */
  namedTargets(kind: SetKind, text: string, scope = this.root): Members {
    return this.#whole(this.named(kind, text, scope), kind, text);
  }

  #whole(members: Members, kind: SetKind, text: string): Members {
    if (members.lacks !== undefined) {
      throw new Missing(
        `The set ${quote(text)} lists ${kind} ${members.lacks}, which is not defined. Correct the set.`,
      );
    }
    if (members.items.length === 0) throw new Missing(`The set ${quote(text)} is empty. Fill it, or remove this line.`);
    this.spend(members.items.length);
    return members;
  }

  oneNode(text: string, scope: IdScope): number {
    const [node, ...others] = new Set(this.targets("node", text, scope).items);
    if (others.length === 0) return node;
    throw new InputError(`${quote(text)} holds ${others.length + 1} nodes, where one is needed. Give that node.`);
  }
}

/** The name by which the model knows a scope's set. "all" stands for the whole mesh, so a deck's own is "ALL". */
export function qualified({ name: owner }: IdScope, name: string): string {
  return owner ? `${owner}.${name}` : name === "all" ? "ALL" : name;
}
