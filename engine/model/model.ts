import { InputError } from "../base/errors.ts";
import { sharedFloat64 } from "../base/shared_arrays.ts";
import { quote, suggest } from "../base/text.ts";
import { truncateKeys, truncateList, type Undo, undoAll, UndoLog } from "../base/undo.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Section } from "../elements/families.ts";
import { type Material, requireGroup } from "../materials/material.ts";
import type { Bolt } from "./bolts/bolt.ts";
import { type Tightening, tighteningsIn } from "./bolts/tightening.ts";
import { actingIn, type Amplitude, type Condition, type Constraint, type Load, type Step } from "./conditions.ts";
import type { ContactPair } from "./contact.ts";
import type { InitialVelocity, Wall } from "./dynamics.ts";
import { isExchange } from "./load_kinds.ts";
import { Mesh } from "./mesh.ts";
import { Registry } from "./registry.ts";
import { selectAll, type Selection } from "./selection.ts";
import type { PartMember } from "./separate_parts.ts";
import type { Spring } from "./springs.ts";
import type { AppliedTemperature, InitialTemperature } from "./temperatures.ts";

export type { Section };

export interface PointMass {
  readonly node: number;
  readonly mass: number;
  /** The inertia tensor about the node, 3 × 3 in global axes. */
  readonly inertia?: Float64Array;
}

/** A face of a meshed body: its names, and the numbers of the element faces that cover it. */
export interface CadFace {
  readonly names: string[];
  readonly faces: number[];
  /** True if it lies between two bonded parts. `faces` then holds both sides. */
  readonly isBonded?: boolean;
  /** For a body that is meshed part by part, a number that the faces of bonded parts share. */
  readonly lump?: number;
  readonly isCurved?: boolean;
}

/** One solid of a meshed body. No element is in two parts, and elements from other sources are in none. */
export interface MeshedPart {
  /** The name that selects it, such as "frame.bolt.2". The only solid of a body may have the body's name. */
  readonly name: string;
  readonly body: string;
  readonly selection: Selection;
  /** The parts that were meshed as this one solid, for want of "join". Its name then selects nothing. */
  readonly fused?: readonly string[];
}

/** A body that touched the mesh when it was added to it. Its name is that of its set. */
export interface TouchingBody {
  readonly name: string;
  readonly point: Vec3;
  /** How to join it. */
  readonly remedy: string;
}

/** Named selections, and "all" for the whole mesh. */
class Sets extends Registry<Selection> {
  /** Names that select something unless a set has taken them. They are not listed, and may refuse to be used. */
  readonly spare = new Registry<() => Selection>("set");

  constructor(readonly mesh: Mesh) {
    super("set");
  }

  override find(name: string): Selection | undefined {
    return name === "all" ? selectAll(this.mesh) : super.find(name);
  }

  override get(name: string): Selection {
    const found = this.find(name) ?? this.spare.find(name)?.();
    if (found) return found;
    throw new InputError(`There is no set ${quote(name)}. ${suggest(name, [...this.names(), ...this.spare.names()])}`);
  }
}

/** Everything that the commands have said about one model. */
export class Model {
  readonly mesh = new Mesh();
  readonly sets: Sets = new Sets(this.mesh);
  readonly materials = new Registry<Material>("material");
  readonly steps = new Registry<Step>("step");
  /** By element index; an element that has none yet has no entry. */
  readonly sections: Section[] = this.mesh.sections;
  /** By beam element, its released freedoms (see elements/beams/releases.ts). */
  readonly releases = new Map<number, number>();
  /** The nodes at which the lines of `mesh.line` end. */
  readonly lineEnds = new Set<number>();
  /** By beam element, the greatest distance from it to the arc of which it is a chord. */
  readonly sagittas = new Map<number, number>();
  readonly pointMasses: PointMass[] = [];
  readonly springs = new Registry<Spring>("spring");
  /** Nodes that have rotations and take part in the analysis although no element holds them. */
  readonly referenceNodes = new Set<number>();
  readonly cadFaces: CadFace[] = [];
  readonly partMembers: PartMember[] = [];
  readonly parts: MeshedPart[] = [];
  readonly touchingBodies: TouchingBody[] = [];
  readonly constraints: Constraint[] = [];
  readonly loads: Load[] = [];
  readonly initialVelocities: InitialVelocity[] = [];
  readonly initialTemperatures: InitialTemperature[] = [];
  readonly temperatures: AppliedTemperature[] = [];
  readonly walls = new Registry<Wall>("wall");
  readonly contacts = new Registry<ContactPair>("contact");
  /** A bolt that was tightened again under another name is here under both. */
  readonly bolts = new Registry<Bolt>("bolt");
  readonly tightenings: Tightening[] = [];
  readonly #changes = new UndoLog();

  /** Marks the present state, so that a refused command can leave it as it was. Every member must be covered here. */
  checkpoint(): Undo {
    const { mesh, cadFaceNear } = this;
    const { nodeCount, elementCount } = mesh;
    const registries = [this.sets, this.materials, this.steps, this.walls, this.contacts, this.springs, this.bolts];
    const keyed = [this.releases, this.lineEnds, this.sagittas, this.referenceNodes];
    const lists = [
      this.sections,
      this.pointMasses,
      this.cadFaces,
      this.partMembers,
      this.parts,
      this.touchingBodies,

      this.constraints,
      this.loads,
      this.initialVelocities,
      this.initialTemperatures,
      this.temperatures,
      this.tightenings,
    ];
    return undoAll([
      this.#changes.checkpoint(),
      this.sets.spare.checkpoint(),
      ...registries.map((registry) => registry.checkpoint()),
      ...keyed.map((collection) => truncateKeys<number>(collection)),
      ...[...lists, mesh.sources].map(truncateList),
      () => mesh.truncate(nodeCount, elementCount),
      () => this.cadFaceNear = cadFaceNear,
    ]);
  }

  /** A model for solving only, whose nodes are moved by the first three numbers per node. It shares all else with this one. */
  displacedBy(displacements: Float64Array): Model {
    const coordinates = sharedFloat64(this.mesh.coordinates.length);
    this.mesh.coordinates.forEach((x, k) => coordinates[k] = x + displacements[k]);
    return Object.assign(new Model(), this, { mesh: Object.assign(new Mesh(), this.mesh, { coordinates }) });
  }

  /** Everything that acts in steps. */
  conditions(): Condition[] {
    return [...this.#conditionLists().flat(), ...this.tightenings];
  }

  conditionsIn(step: Step): Condition[] {
    return this.#conditionLists().flatMap((list) => actingIn(list, step)).concat(tighteningsIn(this, step));
  }

  /** The amplitudes of a step's conditions, and those of their ambients. */
  amplitudesIn(step: Step): Amplitude[] {
    return [
      ...this.conditionsIn(step).map(({ amplitude }) => amplitude),
      ...actingIn(this.loads, step).filter(isExchange).map(({ ambientScaling }) => ambientScaling?.amplitude),
    ].filter((amplitude) => amplitude !== undefined);
  }

  #conditionLists(): (readonly Condition[])[] {
    const { constraints, loads, temperatures, initialVelocities, initialTemperatures, walls, contacts } = this;
    return [
      constraints,
      loads,
      temperatures,
      initialVelocities,
      initialTemperatures,
      walls.values(),
      contacts.values(),
    ];
  }

  /** `sectionOf` gives an element a section of its own, where that differs from the common one. */
  assignSection(elements: readonly number[], section: Section, sectionOf?: (element: number) => Section): void {
    const taken = elements.find((element) => this.sections[element] !== undefined);
    if (taken !== undefined) {
      throw new InputError(`The ${this.mesh.describeElement(taken)} already has a section. Give each element one.`);
    }
    this.sections.length = this.mesh.elementCount;
    this.#changes.add(() => elements.forEach((element) => delete this.sections[element]));
    for (const element of elements) this.sections[element] = sectionOf?.(element) ?? section;
    this.#changes.add(this.mesh.retype(elements, section.kind));
  }

  /** The meshed CAD face nearest a point, of the elements `among` if those are given. The mesher supplies the search. */
  cadFaceNear: (point: Vec3, among?: readonly number[]) => Selection = () => {
    throw new InputError(
      `The "face" selector needs a mesh made by mesh.tet.generate or mesh.surface.generate. Use a name or another selector.`,
    );
  };
}

/** A material's density, for `purpose`, as in "gravity". */
export function densityOf(material: Material, purpose: string): number {
  requireGroup(material, "density", purpose);
  return material.density!;
}
