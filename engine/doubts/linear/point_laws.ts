import { weaklyMemoized } from "../../base/memo.ts";
import type { Vec3 } from "../../base/vec3.ts";
import { type Section, sectionAs } from "../../elements/families.ts";
import { positionFor, temperatureAt } from "../../elements/point_places.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import type { Lame } from "../../materials/elasticity.ts";
import { multiplySix } from "../../materials/orientation.ts";
import { PointElasticity } from "../../materials/point_elasticity.ts";
import { gather } from "../../model/mesh.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, heatingOf } from "../../system/element_cursor.ts";

function isInPlaneStress(section: Section): boolean {
  return sectionAs("plane", section)?.theory === "stress";
}

/** The constants that give the stresses in the plane, where nothing resists a strain across it. */
const inPlaneStress = weaklyMemoized(({ lambda, mu }: Lame): Lame => ({
  lambda: 2 * lambda * mu / (lambda + 2 * mu),
  mu,
}));

/** A material's constants, as a section uses them. */
export function lameIn<L extends Lame | undefined>(section: Section, lame: L): Lame | L {
  return lame && isInPlaneStress(section) ? inPlaneStress(lame) : lame;
}

/** The law at a point of a solid that is heated, or has no Lamé constants. Its strains have tensor shear. */
export class PointLaw {
  readonly #point = new PointElasticity();
  readonly #x = new Float64Array(3 * MAX_ELEMENT_NODES);
  readonly #engineering = new Float64Array(6);
  readonly #stress = new Float64Array(6);

  #isInPlaneStress = false;

  constructor(private readonly dofs: Dofs) {}

  /** Moves to a natural point of an element, by default its centre. It gives undefined where Lamé's law holds. */
  at(element: number, natural?: Vec3): this | undefined {
    const { mesh, sections } = this.dofs.model;
    const section = sections[element];
    const heating = this.dofs.heating && heatingOf(elementArrays(this.dofs), element);
    if (section.material.lame && !heating) return undefined;
    const { shape } = mesh.typeOf(element);
    const N = shape.values(natural ?? shape.centre);
    gather(this.#x, mesh.coordinates, mesh.connectivity, element);
    const [temperature, reference] = heating
      ? [temperatureAt(N, heating.temperatures), temperatureAt(N, heating.references)]
      : [NaN, NaN];
    this.#point.moveTo(section, positionFor(section, N, this.#x), temperature, reference);
    this.#isInPlaneStress = isInPlaneStress(section);
    return this;
  }

  /** Leaves the elastic part of a strain. */
  removeFreeStrain(strain: Float64Array): void {
    for (let c = 0; c < 6; c++) strain[c] -= this.#point.freeStrain[c] / (c < 3 ? 1 : 2);
    if (this.#isInPlaneStress) strain[2] = 0;
  }

  /** Writes the stress of an elastic strain at `stress[at]`. */
  fillStress(stress: Float64Array, at: number, strain: Float64Array): void {
    for (let c = 0; c < 6; c++) this.#engineering[c] = strain[c] * (c < 3 ? 1 : 2);
    const { moduli } = this.#point;
    multiplySix(stress.subarray(at), moduli, this.#engineering);
    const relief = this.#isInPlaneStress ? stress[at + 2] / moduli[14] : 0;
    for (let c = 0; relief !== 0 && c < 6; c++) stress[at + c] -= relief * moduli[6 * c + 2];
  }

  energyDensity(strain: Float64Array): number {
    this.fillStress(this.#stress, 0, strain);
    return this.#stress.reduce((energy, stress, c) => energy + stress * this.#engineering[c] / 2, 0);
  }
}
