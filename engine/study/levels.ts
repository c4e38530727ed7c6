import { InputError } from "../base/errors.ts";
import { formatNumber, quote } from "../base/text.ts";
import { refinementRatio } from "./convergence.ts";

const MAX_LEVELS = 12;
/** The least that mesh.tet.generate takes. */
const LEAST_PER_CIRCLE = 8;

/** The meshes of a study: values of a parameter or, with none, factors on the fineness of every generated mesh. */
export interface Levels {
  parameter?: string;
  values: number[];
  ratio: number;
}

/** Reads `n=2,4,8` or `1,2,4`. */
export function parseLevels(text: string): Levels {
  const [, parameter, list] = /^(?:([^=]+)=)?(.*)$/s.exec(text)!;
  const values = list.split(",").map(Number);
  const ratio = refinementRatio(values);
  if (values.length >= 3 && values.length <= MAX_LEVELS && ratio !== undefined) {
    return { parameter: parameter?.trim(), values, ratio };
  }
  throw new InputError(
    `--refine takes 3 to ${MAX_LEVELS} positive values in a constant ratio, not ${quote(text)}. ` +
      "Name a parameter, as in --refine n=2,4,8, or give factors on every mesh, as in --refine 1,2,4.",
  );
}

export function describeLevel({ parameter }: Pick<Levels, "parameter">, value: number): string {
  return parameter === undefined ? `× ${value}` : `${parameter} = ${value}`;
}

interface MeshParams {
  divisions?: number | number[];
  size?: number;
  sizes?: { size: number }[];
  minSize?: number;
  elementsPerCircle?: number;
}

/** A command's parameters for a mesh that is `factor` times as fine. */
export function refinedParams(command: string, params: MeshParams, factor: number): MeshParams {
  const { divisions, size, sizes, minSize, elementsPerCircle } = params;
  if (command === "mesh.tet.generate" || command === "mesh.surface.generate") {
    if (size === undefined) throw new InputError(`--refine has no "size" to divide. Give one.`);
    return {
      ...params,
      size: size / factor,
      sizes: sizes?.map((local) => ({ ...local, size: local.size / factor })),
      ...minSize && { minSize: minSize / factor },
      ...elementsPerCircle && { elementsPerCircle: Math.max(LEAST_PER_CIRCLE, Math.round(elementsPerCircle * factor)) },
    };
  }
  if (!command.startsWith("mesh.") || divisions === undefined) return params;
  const scale = (count: number): number => {
    const scaled = Math.round(count * factor);
    if (Math.abs(scaled - count * factor) < 1e-9) return scaled;
    throw new InputError(
      `--refine makes ${count} divisions ${formatNumber(count * factor)}. Choose factors that keep them whole.`,
    );
  };
  return { ...params, divisions: Array.isArray(divisions) ? divisions.map(scale) : scale(divisions) };
}
