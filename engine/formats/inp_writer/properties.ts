// The cards of material properties that may depend on the temperature, and on the direction.
import type { ElasticConstants } from "../../materials/material.ts";
import {
  componentsOf,
  type Property,
  propertyAt,
  rowTemperaturesOf,
  type TensorProperty,
} from "../../materials/property.ts";
import { ANISO_PLACES, DECK_ORDER, ENGINEERING_CONSTANTS, VALUES_PER_LINE } from "../deck_tensors.ts";
import { dataLine } from "./cards.ts";

/** One line for each temperature at which any of the properties has a row, so that all are kept exactly. */
export function propertyLines(properties: readonly Property[]): string[] {
  const temperatures = rowTemperaturesOf(properties);
  if (temperatures.length === 0) return [dataLine(...properties as number[])];
  return temperatures.map((at) => dataLine(...properties.map((property) => propertyAt(property, at)), at));
}

/** `opening` is the keyword line, but for its TYPE. */
export function tensorCards(opening: string, tensor: TensorProperty): string[] {
  const components = componentsOf(tensor);
  if (components.length === 1) return [opening, ...propertyLines(components)];
  if (components.length === 3) return [`${opening}, TYPE=ORTHO`, ...propertyLines(components)];
  return [`${opening}, TYPE=ANISO`, ...propertyLines(DECK_ORDER.map((c) => components[c]))];
}

export function elasticCards(elastic: ElasticConstants): string[] {
  if ("E" in elastic) return ["*ELASTIC", ...propertyLines([elastic.E, elastic.nu])];
  const [type, values] = "matrix" in elastic
    ? ["ANISO", ANISO_PLACES.map(([i, j]) => (elastic.matrix[i][j] + elastic.matrix[j][i]) / 2)]
    : ["ENGINEERING CONSTANTS", ENGINEERING_CONSTANTS.map((name) => elastic[name])];
  return [`*ELASTIC, TYPE=${type}`, ...constantLines(values)];
}

/** The constants of a law, over as many lines as they need. */
export function constantLines(values: readonly number[]): string[] {
  const lines: string[] = [];
  for (let k = 0; k < values.length; k += VALUES_PER_LINE) {
    lines.push(dataLine(...values.slice(k, k + VALUES_PER_LINE)));
  }
  return lines;
}
