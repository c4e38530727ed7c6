// The temperatures of a structure in one step, from its load.temperature conditions.
import { InputError, UserError } from "../../base/errors.ts";
import { sharedFloat64 } from "../../base/shared_arrays.ts";
import { quote } from "../../base/text.ts";
import { add, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Beam } from "../../elements/beams/beam.ts";
import { asWall } from "../../elements/families.ts";
import { thermalStrain } from "../../materials/point_elasticity.ts";
import type { Property } from "../../materials/property.ts";
import type { Amplitude } from "../../model/amplitude.ts";
import { actingIn, amplitudeAt, describeCondition, type Step } from "../../model/conditions.ts";
import { cellOf, faceNormal } from "../../model/integration.ts";
import type { Mesh } from "../../model/mesh.ts";
import { STATIC_TIME, traitsOf } from "../../model/step_kinds.ts";
import {
  type AppliedTemperature,
  isByNode,
  type TemperatureByNode,
  temperatureByNode,
} from "../../model/temperatures.ts";
import { wallElements } from "../../model/topology.ts";
import type { StrainInBeam } from "../../system/beams/thermal_strain.ts";
import { Dofs, type MeshHeating } from "../../system/dofs.ts";
import type { NodalValues } from "../frame.ts";
import { frameAt, type Solution } from "../solution.ts";

type NodalTemperature = "temperatures" | "references";

export class StepHeating {
  /** The unknowns of the structure, with the temperatures of its elements. */
  readonly dofs: Dofs;
  /** By element, the condition that picks it. A heat step gives no temperature to a beam, though it is picked. */
  readonly conditions: (AppliedTemperature | undefined)[];
  readonly #mesh: Mesh;
  readonly #heating: MeshHeating;

  private constructor(cold: Dofs, readonly step: Step, private readonly solutions: ReadonlyMap<string, Solution>) {
    const { model, model: { mesh } } = cold;
    const blank = (): Float64Array => sharedFloat64(mesh.connectivity.items.length).fill(NaN);
    this.#mesh = mesh;
    const gradients = mesh.derived(wallElements).length > 0 ? blank().fill(0) : undefined;
    this.#heating = { temperatures: blank(), references: blank(), gradients };
    this.conditions = new Array(mesh.elementCount);
    this.dofs = new Dofs(model, cold.physics, this.#heating);
    for (const applied of actingIn(model.temperatures, step)) {
      try {
        this.#apply(applied);
      } catch (error) {
        throw error instanceof UserError ? error.locate(applied.origin) : error;
      }
    }
  }

  /** It is undefined for a step that is given no temperature. `solutions` holds the heat steps that it reads. */
  static of(cold: Dofs, step: Step, solutions: ReadonlyMap<string, Solution>): StepHeating | undefined {
    return actingIn(cold.model.temperatures, step).length > 0 ? new StepHeating(cold, step, solutions) : undefined;
  }

  /** The temperatures at an element's nodes. They are NaN if it has none. */
  temperaturesOf(element: number, which: NodalTemperature = "temperatures"): Float64Array {
    const { start } = this.#mesh.connectivity;
    return this.#heating[which].subarray(start[element], start[element + 1]);
  }

  isHeated(element: number): boolean {
    return !Number.isNaN(this.#heating.temperatures[this.#mesh.connectivity.start[element]]);
  }

  /** A formula is read across a beam's section too. Values at nodes run linearly along its axis. */
  readonly beamStrains = (element: number, beam: Beam): StrainInBeam | undefined => {
    if (!this.isHeated(element)) return undefined;
    const { value, reference, amplitude, origin } = this.conditions[element]!;
    const { material } = beam.section;
    const factor = amplitudeFactorOf(this.step, amplitude);
    const along = (which: NodalTemperature, s: number): number => {
      const [first, second] = this.temperaturesOf(element, which);
      return first + (second - first) * s / beam.length;
    };
    const strainAt = (s: number, [x, y, z]: Vec3): number => {
      const from = isByNode(reference) ? along("references", s) : reference(x, y, z, 0);
      const rise = typeof value === "function"
        ? factor * (value(x, y, z, 0) - from)
        : along("temperatures", s) - along("references", s);
      return thermalStrain(material, material.expansion as Property ?? 0, from + rise, from);
    };
    return (s, offset) => {
      try {
        return strainAt(s, add(beam.position(s), offset));
      } catch (error) {
        throw error instanceof UserError ? error.locate(origin) : error;
      }
    };
  };

  #apply(applied: AppliedTemperature): void {
    const mesh = this.#mesh;
    const { start, items } = mesh.connectivity;
    const { temperatures, references } = this.#heating;
    const factor = amplitudeFactorOf(this.step, applied.amplitude);
    const referenceAt = temperatureByNode(mesh, applied.reference);
    const solved = applied.from && frameAt(this.solutions.get(applied.from.step), applied.from.time)!.nodal.temperature;
    const valueAt: TemperatureByNode = solved
      ? (node): number | undefined => solved(node)?.[0]
      : temperatureByNode(mesh, applied.value!);
    const gradientAt = applied.gradient && temperatureByNode(mesh, applied.gradient);
    for (const element of applied.elements ?? mesh.typeCodes.keys()) {
      this.#claim(element, applied);
      if (solved && !mesh.typeOf(element).family.formulations.heat) continue;
      for (let k = start[element]; k < start[element + 1]; k++) {
        const reference = referenceAt(items[k]);
        if (reference === undefined) {
          throw new InputError(`"reference" leaves out ${mesh.describeNode(items[k])}. Give one to every node picked.`);
        }
        const value = valueAt(items[k]) ?? reference;
        references[k] = reference;
        temperatures[k] = factor === 1 ? value : reference + factor * (value - reference);
      }
      if (mesh.typeOf(element).family.isWall) this.#applyAcross(element, applied, factor, gradientAt);
    }
  }

  /** A formula is read on both faces of a wall. Its gradient between them adds to the one that is given. */
  #applyAcross(
    element: number,
    { value, reference }: AppliedTemperature,
    factor: number,
    gradientAt?: TemperatureByNode,
  ): void {
    const mesh = this.#mesh;
    const cell = cellOf(mesh, "elements", element);
    const wall = asWall(mesh.sections[element])!;
    const formulas = [value, reference].map((given) =>
      typeof given === "function" && given.constant === undefined ? given : undefined
    );
    cell.nodes.forEach((node, a) => {
      const slopes = formulas.map((formula) => {
        if (!formula) return 0;
        const half = (wall.thicknesses?.[a] ?? wall.layup.thickness) / 2;
        const normal = faceNormal(mesh, cell, cell.shape.nodes[a]);
        // A collapsed corner has no normal of its own.
        const arm = scale(Number.isNaN(normal[0]) ? faceNormal(mesh, cell) : normal, half);
        return (formula(...add(mesh.position(node), arm), 0) - formula(...subtract(mesh.position(node), arm), 0)) /
          (2 * half);
      });
      this.#heating.gradients![mesh.connectivity.start[element] + a] = factor *
        (slopes[0] - (value ? slopes[1] : 0) + (gradientAt?.(node) ?? 0));
    });
  }

  #claim(element: number, applied: AppliedTemperature): void {
    const other = this.conditions[element];
    this.conditions[element] = applied;
    if (!other) return;
    throw new InputError(
      `In step ${quote(this.step.name)}, ${this.#mesh.describeElement(element)} already has its temperature from ` +
        `${describeCondition(other)}. Give each element one, with "on" or "step".`,
    );
  }
}

/** A step in time applies an amplitude itself, as it goes. */
export function amplitudeFactorOf(step: Step, amplitude?: Amplitude): number {
  return traitsOf(step).axis === "time" ? 1 : amplitudeAt(amplitude, STATIC_TIME);
}

/** Where parts of different temperatures meet, a node has the mean of its elements'. */
export function nodalTemperatures({ model: { mesh }, heating }: Dofs): NodalValues {
  const { nodeCount, connectivity: { items } } = mesh;
  const means = new Float64Array(nodeCount);
  const counts = new Int32Array(nodeCount);
  heating!.temperatures.forEach((value, k) => {
    if (!Number.isNaN(value)) means[items[k]] += (value - means[items[k]]) / ++counts[items[k]];
  });
  return (node) => counts[node] > 0 ? means.subarray(node, node + 1) : undefined;
}
