// The temperatures from which a heat step starts, and those that are given to a structure, as plain data.
import { InputError } from "../base/errors.ts";
import type { Field } from "../base/field.ts";
import { formatNumber } from "../base/text.ts";
import type { Condition } from "./conditions.ts";
import type { Mesh, Renumbering } from "./mesh.ts";
import { eachOnce } from "./new_indices.ts";

export interface InitialTemperature extends Condition {
  readonly nodes: readonly number[];
  readonly value: Field;
}

/** A temperature for each of some nodes. */
export interface NodeTemperatures {
  readonly nodes: readonly number[];
  readonly values: readonly number[];
}

export type GivenTemperatures = Field | NodeTemperatures;

export function isByNode(given: GivenTemperatures | undefined): given is NodeTemperatures {
  return typeof given === "object";
}

/** Gives the temperature of a node, or undefined if there is none. */
export type TemperatureByNode = (node: number) => number | undefined;

export function temperatureByNode(mesh: Mesh, given: GivenTemperatures): TemperatureByNode {
  const known = new Map<number, number>();
  if (!isByNode(given)) {
    return (node) => given.constant ?? known.get(node) ?? known.set(node, given(...mesh.position(node), 0)).get(node);
  }
  given.nodes.forEach((node, k) => {
    const value = given.values[k];
    if ((known.get(node) ?? value) === value) return void known.set(node, value);
    throw new InputError(
      `The ${mesh.describeNode(node)} is given both ${formatNumber(known.get(node)!)} and ${formatNumber(value)}. ` +
        `List it once.`,
    );
  });
  return (node) => known.get(node);
}

/** The heat step that gives a structure its temperatures, at a time or else at its end. */
export interface HeatResult {
  readonly step: string;
  readonly time?: number;
}

/** It has either a `value` or a `from`. Its amplitude scales the rise above the reference. */
export interface AppliedTemperature extends Condition {
  /** Left out, it is on every element. */
  readonly elements?: readonly number[];
  readonly value?: GivenTemperatures;
  readonly from?: HeatResult;
  readonly reference: GivenTemperatures;
  /** In shells, the rise per unit of height along the normal. */
  readonly gradient?: GivenTemperatures;
}

/** The members that change when the mesh is renumbered. */
export function renumberedTemperature(
  { elements, value, reference, gradient }: AppliedTemperature,
  newIndex: Renumbering,
): Partial<AppliedTemperature> {
  const follow = (given?: GivenTemperatures): GivenTemperatures | undefined =>
    isByNode(given) ? { ...given, nodes: given.nodes.map((node) => newIndex.nodes[node]) } : given;
  return {
    elements: elements && eachOnce(elements, newIndex.elements),
    value: follow(value),
    reference: follow(reference),
    gradient: follow(gradient),
  };
}
