// The temperatures that load.temperature gives to elements, as the one value for each node that a deck has.
import { InputError, UserError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { asWall, familyOf, materialsIn, materialsOf } from "../../elements/families.ts";
import { hasTabulatedElasticity, type Material, requireGroup } from "../../materials/material.ts";
import { componentsOf } from "../../materials/property.ts";
import { actingIn, amplitudeAt, type Step } from "../../model/conditions.ts";
import { STATIC_TIME, traitsOf } from "../../model/step_kinds.ts";
import { type AppliedTemperature, type HeatResult, temperatureByNode } from "../../model/temperatures.ts";
import { type DeckDraft, inexpressible, SEPARATE_DECKS } from "./deck.ts";

const SOLVE_HERE = "solve it here";

export function expands({ expansion }: Material): boolean {
  return expansion !== undefined && componentsOf(expansion).some((component) => component !== 0);
}

export class StructureTemperatures {
  /** By node, or NaN. CalculiX finds modes at these too. */
  readonly references: Float64Array;
  readonly #steps = new Map<Step, Float64Array | HeatResult>();
  readonly #gradients = new Map<Step, Float64Array>();
  /** The references at which each material is given a temperature. */
  readonly #byMaterial = new Map<Material, Set<number>>();

  constructor(private readonly deck: DeckDraft) {
    const { mesh, sections, temperatures } = deck.model;
    const softens = materialsIn(sections).some(hasTabulatedElasticity);
    this.references = new Float64Array(mesh.nodeCount).fill(NaN);
    for (const step of deck.structuralSteps) {
      const applied = softens || traitsOf(step).axis !== "mode" ? actingIn(temperatures, step) : [];
      if (applied.length > 0 || softens) this.#collect(step, applied);
      if (traitsOf(step).axis !== "mode" && applied.some(({ gradient }) => gradient)) {
        this.#collectGradients(step, applied);
      }
    }
  }

  /** A step's temperatures by node, which are NaN where it has none; or the heat step that gives them. */
  of(step: Step): Float64Array | HeatResult | undefined {
    return this.#steps.get(step);
  }

  /** A step's gradients across shells by node, if it has any. They are NaN where there is no heated shell. */
  gradientsOf(step: Step): Float64Array | undefined {
    return this.#gradients.get(step);
  }

  /** It is undefined for a material that no step gives a temperature. */
  referenceOf(material: Material): number | undefined {
    const [reference, other] = this.#byMaterial.get(material) ?? [];
    if (other === undefined) return reference;
    throw inexpressible(
      `a table of expansion that is measured from a reference which varies, as that of ${quote(material.name)} is`,
      `Give the material an "expansionFrom"`,
    );
  }

  #collect(step: Step, applied: AppliedTemperature[]): void {
    const { mesh, sections } = this.deck.model;
    const values = new Float64Array(mesh.nodeCount).fill(NaN);
    const isHeated = new Uint8Array(mesh.elementCount);
    const from = applied[0]?.from;
    for (const one of applied) {
      try {
        checkSource(step, one, from);
        this.#apply(step, one, values, isHeated);
      } catch (error) {
        throw error instanceof UserError ? error.locate(one.origin) : error;
      }
    }
    sections.forEach((section, element) => {
      if (isHeated[element]) return;
      const materials = materialsOf(section);
      const where = `${mesh.describeElement(element)} in step ${quote(step.name)}`;
      if (materials.some(hasTabulatedElasticity)) {
        const what = `moduli that depend on the temperature with no temperature, as on ${where}`;
        throw inexpressible(what, "Give it a load.temperature, in a static or modal step");
      }
      const isOff = (node: number): boolean => Math.abs(values[node] - this.references[node]) > 0;
      if (!materials.some(expands) || !(from || mesh.nodesOf(element).some(isOff))) return;
      const what = `an element with no temperature beside heated ones, such as ${where}, since nodes carry it there`;
      throw inexpressible(
        what,
        `Give that element a material with no "expansion", or ${SOLVE_HERE}`,
        applied[0].origin,
      );
    });
    this.#steps.set(step, from ?? values);
  }

  /** A node has one gradient, which every shell there takes. */
  #collectGradients(step: Step, applied: readonly AppliedTemperature[]): void {
    const { mesh, sections } = this.deck.model;
    const { origin, from } = applied.find(({ gradient }) => gradient)!;
    const refuse = (what: string): never => {
      throw inexpressible(what, `Leave "gradient" out, or ${SOLVE_HERE}`, origin);
    };
    if (from) refuse("a gradient beside a heat step's temperatures");
    const ofElements = new Map<number, (node: number) => number>();
    for (const { elements, gradient, amplitude } of applied) {
      const gradientAt = gradient && temperatureByNode(mesh, gradient);
      const scaled = (node: number): number => amplitudeAt(amplitude, STATIC_TIME) * (gradientAt?.(node) ?? 0);
      for (const element of elements ?? mesh.typeCodes.keys()) ofElements.set(element, scaled);
    }
    const values = new Float64Array(mesh.nodeCount).fill(NaN);
    sections.forEach((section, element) => {
      if (!familyOf(section).hasRotations || !materialsOf(section).some(expands)) return;
      for (const node of mesh.nodesOf(element)) {
        const gradient = asWall(section) ? ofElements.get(element)?.(node) ?? 0 : 0;
        if (!claim(values, node, gradient)) {
          refuse(`two gradients of temperature at ${mesh.describeNode(node)}, since nodes carry it there`);
        }
      }
    });
    this.#gradients.set(step, values);
  }

  #apply(step: Step, applied: AppliedTemperature, values: Float64Array, isHeated: Uint8Array): void {
    const { mesh, sections } = this.deck.model;
    const isModal = traitsOf(step).axis === "mode";
    const factor = amplitudeAt(applied.amplitude, STATIC_TIME);
    const referenceAt = temperatureByNode(mesh, applied.reference);
    const valueAt = applied.value && temperatureByNode(mesh, applied.value);
    for (const element of applied.elements ?? mesh.typeCodes.keys()) {
      const materials = materialsOf(sections[element]);
      isHeated[element] = 1;
      if (mesh.typeOf(element).family.hasAxis && applied.fields.some(({ constant }) => constant === undefined)) {
        const remedy = `Give beams a uniform one or values at their nodes, or ${SOLVE_HERE}`;
        throw inexpressible("a formula for the temperature of a beam, which may vary across its section", remedy);
      }
      for (const node of mesh.nodesOf(element)) {
        const reference = referenceAt(node);
        if (reference === undefined) {
          throw new InputError(`"reference" leaves out ${mesh.describeNode(node)}. Give one to every node picked.`);
        }
        const given = valueAt?.(node) ?? reference;
        const value = factor === 1 ? given : reference + factor * (given - reference);
        if (!claim(this.references, node, isModal ? value : reference)) {
          const what = `two reference temperatures at ${mesh.describeNode(node)}, or modes at another temperature`;
          throw inexpressible(what, `Give all steps and parts one reference. ${SEPARATE_DECKS}`);
        }
        if (isModal) continue;
        for (const material of materials) {
          if (applied.from || value !== reference) {
            requireGroup(material, "expansion", "a temperature off its reference");
          }
          this.#byMaterial.set(material, (this.#byMaterial.get(material) ?? new Set<number>()).add(reference));
        }
        if (claim(values, node, value)) continue;
        const what = `two temperatures at ${mesh.describeNode(node)}, since nodes carry it there and not elements`;
        throw inexpressible(what, `Give parts that meet one temperature where they do, or ${SOLVE_HERE}`);
      }
    }
  }
}

/** Sets a node's value. It fails if the node has another. */
function claim(values: Float64Array, node: number, value: number): boolean {
  if (Number.isNaN(values[node])) values[node] = value;
  return values[node] === value;
}

/** A deck's step takes a heat step's temperatures as they are, and on every node. */
function checkSource(step: Step, { from, amplitude }: AppliedTemperature, first: HeatResult | undefined): void {
  const refuse = (what: string, remedy: string): never => {
    throw inexpressible(`${what}, as ${quote(step.name)} has`, `${remedy}, or ${SOLVE_HERE}`);
  };
  if (from?.step !== first?.step || from?.time !== first?.time) {
    refuse("a heat step's temperatures beside others in one step", `Give the whole model one "from"`);
  }
  if (!from) return;
  if (traitsOf(step).axis === "mode") {
    refuse("a heat step's temperatures in a modal step", `Give it a "value"`);
  }
  if (amplitudeAt(amplitude, STATIC_TIME) !== 1) refuse("an amplitude on a heat step's temperatures", "Leave it out");
}
