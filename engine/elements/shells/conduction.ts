import { cross } from "../../base/vec3.ts";
import { axesAt, fillTurning, multiplySix } from "../../materials/orientation.ts";
import { fillTensorAt } from "../../materials/property.ts";
import type { SurfaceValues } from "../cell_values.ts";
import { type CapacityPart, ConductionFormulation } from "../conduction.ts";
import type { TypeDefinition } from "../family.ts";
import { positionFor } from "../point_places.ts";
import { firstAxisOf, orientedLayer, thicknessAt, type WallSection } from "./layup.ts";
import { fillInPlaneTensor } from "./wall_state.ts";

/** A wall has one temperature through its thickness. Its layers conduct side by side, and only along it. */
export class WallConduction extends ConductionFormulation<WallSection> {
  readonly #local = new Float64Array(6);
  readonly #turning = new Float64Array(36);
  readonly #inWall = new Float64Array(6);

  constructor(type: TypeDefinition) {
    super(type, (section, N) => thicknessAt(section, N));
  }

  /** The mean over the layers, with no flux along the normal. */
  protected override fillConductivity(k: Float64Array, q: number, temperature: number): void {
    const { section, section: { layup, orientation } } = this;
    const { normals, values } = this.cell as SurfaceValues;
    const own = this.#inWall;
    let k11 = 0;
    let k22 = 0;
    let k12 = 0;
    for (const layer of layup.layers) {
      const share = layer.thickness / layup.thickness;
      fillTensorAt(this.#local, layer.material.conductivity!, temperature);
      fillTurning(this.#turning, axesAt(orientedLayer(layer).orientation, normals[q]));
      multiplySix(own, this.#turning, this.#local);
      k11 += share * (own[0] - own[5] * own[5] / own[2]);
      k22 += share * (own[1] - own[4] * own[4] / own[2]);
      k12 += share * (own[3] - own[4] * own[5] / own[2]);
    }
    const first = firstAxisOf(orientation, positionFor(section, values[q], this.coordinates), normals[q]);
    fillInPlaneTensor(k, 0, first, cross(normals[q], first), k11, k22, k12);
  }

  protected override parts(): readonly CapacityPart[] {
    const { layers, thickness } = this.section.layup;
    return layers.map((layer) => ({ material: layer.material, share: layer.thickness / thickness }));
  }
}
