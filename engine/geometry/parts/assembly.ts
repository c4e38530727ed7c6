// A body's parts: the solids of a STEP file as they were before they were united, or else the body's own solids.
import { lazy, weaklyMemoized } from "../../base/memo.ts";
import { compactBoundary, transformBoundary } from "../assemble.ts";
import { type Body, type KernelBody, kernelBody } from "../body.ts";
import type { Boundary } from "../boundary.ts";
import { factorOf, type Transform } from "../forms/transform.ts";
import { boundaryOf, sizeOf } from "../inspect.ts";
import { polyhedronSolids } from "../polyhedron.ts";
import { scaleSize } from "../properties.ts";
import { nameSolids, UNNAMED } from "./names.ts";
import type { Assembly, BodyPart, Shaped } from "./types.ts";

/** The kernel treats points that are nearer than this many millimetres as one, whatever the file says. */
export const LEAST_TOLERANCE = 1e-7;

/** A part that has a solid. Its names are whole: they start with the body's. */
export interface NamedPart extends Shaped {
  names: string[];
}

/** The faces of each shell of each of a body's own solids. */
const solidsOf = weaklyMemoized((body: Body): number[][][] =>
  body.kind === "kernel" ? body.boundary.solids : polyhedronSolids(body)
);

const ownAssembly = weaklyMemoized((body: Body): Assembly => {
  const solids = solidsOf(body);
  const names = solids.length === 1 ? [[]] : nameSolids(solids.map(() => UNNAMED));
  const whole = lazy(() => boundaryOf(body));
  const parts = solids.map((shells, index): BodyPart => ({
    names: names[index],
    faceNames: [],
    isAlone: true,
    shape: lazy(() =>
      Promise.resolve(solids.length === 1 ? { boundary: whole(), size: sizeOf(body) } : solidOf(whole(), shells))
    ),
  }));
  return { parts, millimetre: 1 };
});

function solidOf(whole: Boundary, shells: number[][]): Shaped {
  let count = 0;
  const faces = shells.flat().map((face) => whole.faces[face]);
  const boundary = compactBoundary({ ...whole, faces, solids: [shells.map((shell) => shell.map(() => count++))] });
  return { boundary, size: sizeOf(kernelBody(boundary)) };
}

function importedAssembly(body: Body): Assembly | undefined {
  return body.kind === "kernel" ? body.assembly : undefined;
}

export function assemblyOf(body: Body): Assembly {
  return importedAssembly(body) ?? ownAssembly(body);
}

export function wholeNames(body: string, { names }: BodyPart): string[] {
  return names.length === 0 ? [body] : names.map((name) => `${body}.${name}`);
}

/** The parts that are left of a body. */
export async function namedParts(name: string, body: Body): Promise<NamedPart[]> {
  const named: NamedPart[] = [];
  for (const part of assemblyOf(body).parts) {
    const shape = await part.shape();
    if (shape) named.push({ ...shape, names: wholeNames(name, part) });
  }
  return named;
}

/** For each of the body's own solids, its faces and the parts that they come from. */
export function originsOf(body: Body): { faces: number[]; parts: BodyPart[] }[] {
  const { parts } = assemblyOf(body);
  const owners = new Map(parts.flatMap((part) => part.faceNames.map((name) => [name, part])));
  return solidsOf(body).map((shells, index) => {
    const faces = shells.flat();
    if (!importedAssembly(body)) return { faces, parts: [parts[index]] };
    const found = faces.flatMap((face) => body.faceNames[face].flatMap((name) => owners.get(name) ?? []));
    return { faces, parts: [...new Set(found)] };
  });
}

/** The same assembly, with each part that is left changed. */
function changeParts(assembly: Assembly, change: (shape: Shaped) => Promise<Shaped | undefined>): Assembly {
  const parts = assembly.parts.map((part) => ({
    ...part,
    shape: lazy(async () => {
      const before = await part.shape();
      return before && change(before);
    }),
  }));
  return { ...assembly, parts };
}

export function transformShape(transform: Transform, { boundary, size }: Shaped): Shaped {
  return { boundary: transformBoundary(transform, boundary), size: scaleSize(size, factorOf(transform)) };
}

export function transformAssembly(transform: Transform, assembly: Assembly): Assembly {
  const moved = changeParts(assembly, (shape) => Promise.resolve(transformShape(transform, shape)));
  return { ...moved, millimetre: assembly.millimetre * factorOf(transform) };
}

export function transformBody(transform: Transform, { boundary, assembly, unionFailure }: KernelBody): KernelBody {
  const moved = kernelBody(transformBoundary(transform, boundary));
  return { ...moved, assembly: assembly && transformAssembly(transform, assembly), unionFailure };
}

export function hasImportedParts(body: Body): boolean {
  return (importedAssembly(body)?.parts.length ?? 0) > 1;
}

/** Gives the `result` of cutting a body the body's imported parts, each cut in the same way. */
export function withCutParts(
  result: KernelBody,
  body: Body,
  cut: (part: Body) => Promise<Body | undefined>,
): KernelBody {
  if (!hasImportedParts(body)) return result;
  const assembly = changeParts(assemblyOf(body), async ({ boundary, size }) => {
    const left = await cut({ ...kernelBody(boundary), size });
    return left && { boundary: boundaryOf(left), size: sizeOf(left) };
  });
  return { ...result, assembly };
}
