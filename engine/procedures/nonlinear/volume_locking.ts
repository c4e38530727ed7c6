// Rubber and plastic flow keep their volume. Some elements can do that only under a uniform strain, and are otherwise too stiff.
import { formatNumber } from "../../base/text.ts";
import { sectionAs } from "../../elements/families.ts";
import { MAX_ELEMENT_POINTS } from "../../elements/types.ts";
import { meanModulusOf, STATE } from "../../materials/material.ts";
import { yieldStress } from "../../materials/plasticity.ts";
import { vonMises } from "../../materials/yield_surface.ts";
import type { Model } from "../../model/model.ts";
import { ElementCursor, historyOf } from "../../system/element_cursor.ts";
import type { Frame } from "../frame.ts";

/** The types that lock, each with one that does not. */
const REMEDIES: Readonly<Record<string, string | undefined>> = {
  tet4: "tet10",
  wedge6: "wedge15",
  hex8: "hex8b",
  tri3: "tri6",
};
/** The types in which the uneven part of the change of volume meets less than the bulk modulus, but not nothing. */
const GIVING_TYPES = ["tet10", "wedge15", "hex20", "tri6"];
/** A rubber whose bulk modulus is under this many times its shear modulus is compressible enough. */
const COMPRESSIBLE = 50;
/** The strain counts as uniform while the pressures differ by under this share of the largest von Mises stress. */
const UNIFORM = 0.1;

export function volumeLockingWarnings({ mesh, sections }: Model, frame: Frame, where: string): string[] {
  const source = frame.inElements.state;
  if (source?.from !== "unknowns") return [];
  const cursor = new ElementCursor(source.arrays!);
  const states = new Float64Array(MAX_ELEMENT_POINTS * STATE.size);
  const pressures = { least: Infinity, most: -Infinity };
  const worst = { element: -1, stress: 0 };
  sections.forEach((section, element) => {
    const { name, family } = mesh.typeOf(element);
    const { plastic, rubber, lame } = section.material;
    const isConfined = family.fillsVolume || family.isPlane && sectionAs("plane", section)!.theory !== "stress";
    const isRubber = rubber !== undefined && rubber.bulkModulus > COMPRESSIBLE * lame!.mu;
    if (!REMEDIES[name] || !isConfined || !plastic && !isRubber) return;
    const outputs = cursor.moveTo(element).outputs!;
    outputs.fill(states, cursor.valuesOf(source.unknowns), source.isFinite, historyOf(source.history, element));
    for (let at = 0; at < outputs.rule.length * STATE.size; at += STATE.size) {
      const flows = plastic &&
        states[at + STATE.plasticStrain] > yieldStress(plastic, 0) / meanModulusOf(section.material);
      if (!flows && !isRubber) continue;
      const pressure = (states[at] + states[at + 1] + states[at + 2]) / 3;
      const stress = vonMises(states.subarray(at));
      pressures.least = Math.min(pressures.least, pressure);
      pressures.most = Math.max(pressures.most, pressure);
      if (stress > worst.stress) Object.assign(worst, { element, stress });
    }
  });
  if (!(pressures.most - pressures.least > UNIFORM * worst.stress) || worst.element < 0) return [];
  const { name } = mesh.typeOf(worst.element);
  const cause = sections[worst.element].material.rubber ? "rubber" : "plastic flow";
  return [
    `In ${where}, elements such as ${
      mesh.describeElement(worst.element)
    } lock, since ${cause} keeps its volume and a ${name} cannot. ` +
    `The model is too stiff, perhaps by far, and its pressures are rough. Use ${REMEDIES[name]}.`,
  ];
}

/** The share of the work that may go into the change of volume that the elements allow so as not to lock. */
const TOLERATED_GIVE = 0.1;

/** The opposite fault: an element that keeps only its mean volume gives way under a pressure that varies steeply. */
export function volumeGiveWarnings({ mesh, sections }: Model, frame: Frame, where: string): string[] {
  const source = frame.inElements.state;
  if (source?.from !== "unknowns") return [];
  const cursor = new ElementCursor(source.arrays!);
  const worst = { element: -1, give: 0 };
  let sum = 0;
  sections.forEach(({ material: { plastic, rubber } }, element) => {
    if (!GIVING_TYPES.includes(mesh.typeOf(element).name) || !plastic && !(rubber && source.isFinite)) return;
    const formulation = cursor.moveTo(element);
    const give = formulation.volumeGive?.(
      cursor.valuesOf(source.unknowns),
      source.isFinite === true,
      historyOf(source.history, element),
    ) ?? 0;
    sum += give;
    if (give > worst.give) Object.assign(worst, { element, give });
  });
  const work = sum > 0 ? frame.energy!().external : 0;
  if (!(sum > TOLERATED_GIVE * work)) return [];
  return [
    `In ${where}, the pressure varies too steeply across elements such as ${
      mesh.describeElement(worst.element)
    }, so they give way ` +
    `where the material would not. That takes ${
      formatNumber(100 * sum / work, 2)
    }% of the work, and the displacements may be off by more. ` +
    `Refine the mesh there, or use hex20r or quad8.`,
  ];
}
