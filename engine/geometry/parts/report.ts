// What design.inspect says of a body's parts.
import { InputError } from "../../base/errors.ts";
import type { Vec3 } from "../../base/vec3.ts";
import type { Body } from "../body.ts";
import { evaluateBoundary } from "../boundary.ts";
import { type BodyProperties, measureBrep } from "../properties.ts";
import { assemblyOf, namedParts } from "./assembly.ts";
import { layoutOf, type PartPair, touchingPairs } from "./clusters.ts";

/** The last three are missing if the CAD kernel cannot find them. */
export interface PartProperties {
  name: string;
  volume: number;
  center: Vec3;
  touches?: string[];
  overlaps?: string[];
  floats?: boolean;
}

/** `whole` is the body's own measure. */
export async function inspectParts(
  name: string,
  body: Body,
  whole: BodyProperties,
  warn: (message: string) => void,
): Promise<PartProperties[]> {
  const parts = await namedParts(name, body);
  const listed = parts.map(({ names, boundary }): PartProperties => {
    const { volume, center } = parts.length === 1 ? whole : measureBrep(evaluateBoundary(boundary));
    return { name: names[0], volume, center };
  });
  const assembly = assemblyOf(body);
  const neighbours = (pairs: PartPair[]): string[][] => {
    const lists = parts.map((): string[] => []);
    for (const [a, b] of pairs) lists[b].push(listed[a].name);
    for (const [a, b] of pairs) lists[a].push(listed[b].name);
    return lists;
  };
  try {
    const touches = neighbours(await touchingPairs(assembly, parts));
    const overlaps = neighbours((await layoutOf(assembly, parts)).overlaps);
    return listed.map((part, k) => ({
      ...part,
      touches: touches[k],
      overlaps: overlaps[k],
      floats: touches[k].length + overlaps[k].length === 0,
    }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    warn(`${error.message} The parts are listed without their neighbours.`);
    return listed;
  }
}
