import { square } from "../../base/math.ts";
import { asWall, isAxisymmetric, materialsOf } from "../../elements/families.ts";
import { thicknessAt } from "../../elements/shells/layup.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import { sampleMaterial } from "../../model/integration.ts";
import { meanDensityOf } from "../../model/mass.ts";
import { densityOf, type Model } from "../../model/model.ts";
import { surfaceElements } from "../../model/topology.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, ElementCursor } from "../../system/element_cursor.ts";
import type { Arena } from "./arena.ts";
import { highestFrequency } from "./frequency_bound.ts";
import type { Inertia } from "./inertia.ts";

/** Each node's share of a surface element's volume. A quadratic shape takes ∫N² scaled to the volume, as a solid does. */
export function surfaceVolumes(model: Model, element: number): Float64Array {
  const { order, nodeCount } = model.mesh.typeOf(element).shape;
  const shares = new Float64Array(nodeCount);
  let volume = 0;
  sampleMaterial(model.mesh, element, ({ N, weight }) => {
    N.forEach((value, a) => shares[a] += weight * (order === 1 ? value : value * value));
    volume += weight;
  });
  const sum = shares.reduce((a, b) => a + b);
  return shares.map((share) => share * volume / sum);
}

/** The internal forces of the shells, membranes and plane elements, which are linear. */
export class SurfaceForces {
  /** The blocks that `forces` act on, element by element. */
  readonly blocks: Int32Array;
  readonly forces: Float64Array;
  /** A bound on the highest frequency of any of them, and that element. */
  readonly frequency: number = 0;
  readonly critical: number = -1;
  strainEnergy = 0;
  readonly #elements: { stiffness: Float64Array; size: number; stride: number; isRing: boolean }[] = [];
  readonly #motion = new Float64Array(3 * MAX_ELEMENT_NODES);

  constructor(dofs: Dofs, inertia: Inertia, arena: Arena) {
    const { model, model: { mesh, sections } } = dofs;
    const elements = mesh.derived(surfaceElements);
    const cursor = new ElementCursor(elementArrays(dofs));
    this.blocks = Int32Array.from(elements.flatMap((element) => [...dofs.blocksOf(element)]));
    this.forces = arena.float64(3 * this.blocks.length);
    for (const element of elements) {
      const formulation = cursor.moveTo(element);
      const { size } = formulation;
      const stiffness = new Float64Array(size * size);
      formulation.fillMatrix(stiffness, "stiffness");
      const masses = lumpedMasses(model, element, inertia);
      const frequency = highestFrequency(stiffness.map((entry, at) => entry / masses[at / (3 * size) | 0]), size);
      this.#elements.push({
        stiffness,
        size,
        stride: 3 * formulation.fields.length,
        isRing: isAxisymmetric(sections[element]),
      });
      if (frequency <= this.frequency) continue;
      this.frequency = frequency;
      this.critical = element;
    }
  }

  /** The nodes move relative to the first, so that a translation gives exactly no force. */
  update(u: Float64Array): void {
    const { blocks, forces } = this;
    const motion = this.#motion;
    let twiceEnergy = 0;
    let row = 0;
    for (const { stiffness, size, stride, isRing } of this.#elements) {
      const first = row / 3;
      for (let i = 0; i < size; i++) {
        motion[i] = u[3 * blocks[first + (i / 3 | 0)] + i % 3] -
          (i % stride < 3 && !isRing ? u[3 * blocks[first] + i % 3] : 0);
      }
      for (let i = 0, at = 0; i < size; i++) {
        let sum = 0;
        for (let j = 0; j < size; j++) sum += stiffness[at++] * motion[j];
        forces[row++] = sum;
        twiceEnergy += sum * motion[i];
      }
    }
    this.strainEnergy = twiceEnergy / 2;
  }
}

/**
 * Adds an element's masses to its nodes, and returns that of each of its blocks. A shell's rotary inertia is raised to that
 * of a node's own patch of it, or the rotations would set the increment (Hughes, Cohen and Haroun, 1978).
 */
function lumpedMasses(model: Model, element: number, inertia: Inertia): number[] {
  const { mesh, sections } = model;
  for (const material of materialsOf(sections[element])) densityOf(material, "an explicit step");
  const volumes = surfaceVolumes(model, element);
  const { shape, family } = mesh.typeOf(element);
  const thickness = family.hasRotations ? thicknessAt(asWall(sections[element])!, shape.values(shape.centre)) : 0;
  const area = volumes.reduce((a, b) => a + b) / thickness;
  return [...mesh.nodesOf(element)].flatMap((node, a) => {
    const mass = meanDensityOf(sections[element]) * volumes[a];
    const rotary = mass * Math.max(square(thickness), 4 * area / volumes.length) / 12;
    inertia.add(node, mass, thickness > 0 ? Float64Array.of(rotary, 0, 0, 0, rotary, 0, 0, 0, rotary) : undefined);
    return thickness > 0 ? [mass, rotary] : [mass];
  });
}
