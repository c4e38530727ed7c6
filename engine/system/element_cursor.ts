import { sharedFloat64, sharedInt32 } from "../base/shared_arrays.ts";
import type { Section } from "../elements/families.ts";
import type { Formulation, Heating } from "../elements/formulation.ts";
import type { Physics } from "../elements/physics.ts";
import { ELEMENT_TYPES, formulationOf, MAX_ELEMENT_NODES } from "../elements/types.ts";
import type { Lists } from "../linalg/lists.ts";
import type { ElementHistory } from "../materials/history.ts";
import { gather, type MeshArrays } from "../model/mesh.ts";
import type { Dofs, MeshHeating } from "./dofs.ts";

/** A model's elements and their unknowns, in a form that a worker thread can be handed. */
export interface ElementArrays extends MeshArrays {
  readonly physics: Physics;
  /** As in `Dofs`. */
  readonly width: number;
  readonly slots: Lists;
  /** Per element, its place in `sections`. */
  readonly sectionIndex: Int32Array;
  readonly sections: readonly Section[];
  readonly releases: ReadonlyMap<number, number>;
  readonly heating?: MeshHeating;
}

/** The histories of all the elements. Element e has the numbers from `start[e]` up to `start[e + 1]`. */
export interface MeshHistory extends ElementHistory {
  readonly start: Int32Array;
}

/** The part of an element, or undefined if it remembers nothing. */
export function historyOf(history: MeshHistory | undefined, element: number): ElementHistory | undefined {
  if (!history || history.start[element] === history.start[element + 1]) return undefined;
  const { start, accepted, trial } = history;
  return {
    accepted: accepted.subarray(start[element], start[element + 1]),
    trial: trial.subarray(start[element], start[element + 1]),
  };
}

/** The history of a structure before any load, or undefined if no element remembers anything. */
export function freshHistory(dofs: Dofs): MeshHistory | undefined {
  const { elementCount } = dofs.model.mesh;
  const cursor = new ElementCursor(elementArrays(dofs));
  const start = sharedInt32(elementCount + 1);
  for (let element = 0; element < elementCount; element++) {
    start[element + 1] = start[element] + (cursor.moveTo(element).historySize?.() ?? 0);
  }
  const size = start[elementCount];
  return size > 0 ? { start, accepted: sharedFloat64(size), trial: sharedFloat64(size) } : undefined;
}

const known = new WeakMap<Dofs, ElementArrays>();

/** Every element must have a section. */
export function elementArrays(dofs: Dofs): ElementArrays {
  if (known.has(dofs)) return known.get(dofs)!;
  const { model, physics, width, heating } = dofs;
  const { coordinates, connectivity, typeCodes, elementCount } = model.mesh;
  const placeOf = new Map<Section, number>();
  const sectionIndex = sharedInt32(elementCount);
  for (let element = 0; element < elementCount; element++) {
    const section = model.sections[element];
    if (!placeOf.has(section)) placeOf.set(section, placeOf.size);
    sectionIndex[element] = placeOf.get(section)!;
  }
  const arrays = {
    coordinates,
    connectivity,
    typeCodes,
    physics,
    width,
    slots: dofs.elementSlots(),
    sectionIndex,
    sections: [...placeOf.keys()],
    releases: model.releases,
    heating,
  };
  known.set(dofs, arrays);
  return arrays;
}

/** The temperatures of an element, if it has any. */
export function heatingOf({ heating, connectivity: { start } }: ElementArrays, element: number): Heating | undefined {
  if (!heating || Number.isNaN(heating.temperatures[start[element]])) return undefined;
  return {
    temperatures: heating.temperatures.subarray(start[element], start[element + 1]),
    references: heating.references.subarray(start[element], start[element + 1]),
    gradients: heating.gradients?.subarray(start[element], start[element + 1]),
  };
}

type TypeRoom = { formulation: Formulation<Section>; values: Float64Array; change: Float64Array };

/** Visits one element at a time. This is where the system meets the elements: it knows no family. */
export class ElementCursor {
  readonly #coordinates = new Float64Array(3 * MAX_ELEMENT_NODES);
  /** Per element type, its formulation and room for its unknowns. */
  readonly #ofType: TypeRoom[] = [];
  #element = -1;

  constructor(readonly arrays: ElementArrays) {}

  /** The formulation, moved to an element that takes part in the physics. It is valid until the next move. */
  moveTo(element: number): Formulation<Section> {
    const { coordinates, connectivity, typeCodes, sections, sectionIndex, releases } = this.arrays;
    const { formulation } = this.#ofType[typeCodes[element]] ?? this.#prepare(typeCodes[element]);
    const released = releases.size > 0 ? releases.get(element) ?? 0 : 0;
    gather(this.#coordinates, coordinates, connectivity, element);
    formulation.moveTo(this.#coordinates, sections[sectionIndex[element]], released, heatingOf(this.arrays, element));
    this.#element = element;
    return formulation;
  }

  /** The present element's entries of a global vector. They are valid until the next call with that `room`. */
  valuesOf(global: Float64Array, room: "values" | "change" = "values"): Float64Array {
    const { slots, width, typeCodes } = this.arrays;
    const values = this.#ofType[typeCodes[this.#element]][room];
    if (width === 3) gather(values, global, slots, this.#element);
    else for (let k = 0; k < values.length; k++) values[k] = global[slots.items[slots.start[this.#element] + k]];
    return values;
  }

  #prepare(code: number): TypeRoom {
    const formulation = formulationOf(ELEMENT_TYPES[code], this.arrays.physics)!;
    return this.#ofType[code] = {
      formulation,
      values: new Float64Array(formulation.size),
      change: new Float64Array(formulation.size),
    };
  }
}

/** An element that has no geometric stiffness of its own gives zeros. */
export function fillGeometric(out: Float64Array, formulation: Formulation<Section>, values: Float64Array): void {
  if (formulation.fillGeometric) formulation.fillGeometric(out, values);
  else out.fill(0, 0, formulation.size * formulation.size);
}
