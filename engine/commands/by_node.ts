import { InputError } from "../base/errors.ts";
import { behaving, integer, list, mapped, object, type Param } from "../script/params.ts";

/** A value for each of some nodes, by their ids. */
export function valuesByNode(value: Param<number>): Param<{ nodes: number[]; values: number[] }> {
  return mapped(object({ nodes: behaving(list(integer()), { kind: "nodeIds" }), values: list(value) }), (given) => {
    if (given.nodes.length === given.values.length) return given;
    throw new InputError(`There are ${given.nodes.length} nodes but ${given.values.length} values. Give one for each.`);
  });
}
