// Makes one body of a file's solids, bonded where they touch, and says which those are.
import { InputError } from "../../base/errors.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { mergeBoundaries } from "../assemble.ts";
import { type Boundary, evaluateBoundary } from "../boundary.ts";
import { nearPairs } from "../extent.ts";
import { groupsOf } from "../groups.ts";
import { loadKernel } from "../load_kernel.ts";
import { LEAST_TOLERANCE } from "../parts/assembly.ts";
import { nameSolids } from "../parts/names.ts";
import type { Assembly, Shaped } from "../parts/types.ts";
import { type BodySize, measureBrep, ROUGH_ACCURACY, totalSize } from "../properties.ts";
import type { ImportedSolid, ImportListener } from "./solids.ts";

/** A tolerance above this share of a solid's thickness would merge the solid's own features. */
const MOST_TOLERANCE = 0.05;
const MOST_LISTED = 20;

export interface Bonded {
  boundary: Boundary;
  size: BodySize;
  assembly: Assembly;
  unionFailure?: string;
}

/** Bonds the solids that touch. It works in millimetres, so the model's units do not affect what is bonded. */
export async function bondSolids(solids: ImportedSolid[], progress: ImportListener["progress"]): Promise<Bonded> {
  const stated = solids.reduce((most, { tolerance }) => Math.max(most, tolerance), 0);
  const thinnest = solids.reduce((least, { size }) => Math.min(least, 2 * size.volume / size.area), Infinity);
  const tolerance = Math.max(LEAST_TOLERANCE, Math.min(stated, MOST_TOLERANCE * thinnest));
  const pairs = nearPairs(solids.map(({ boundary }) => evaluateBoundary(boundary)), 3 * tolerance);
  const groups = groupsOf(solids.length, pairs);
  let united: { pieces: Shaped[]; doubt: string };
  try {
    united = await fuseGroups(groups.map((group) => group.map((index) => solids[index])), tolerance, progress);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      boundary: mergeBoundaries(solids.map(({ boundary }) => boundary)),
      size: totalSize(solids),

      assembly: assemblyOfSolids(solids, () => false, tolerance),
      unionFailure: error.message,
    };
  }
  const boundary = mergeBoundaries(united.pieces.map((piece) => piece.boundary));
  const bonds = findBonds(solids, boundary);
  // A solid that lies inside another leaves no face to say which that is.
  const unsure = groups.filter((group) => group.some((index) => bonds.inside.includes(index)));
  const fused = new Set([...bonds.bonded, ...unsure].flat());
  return {
    boundary,
    size: totalSize(united.pieces),
    assembly: {
      ...assemblyOfSolids(solids, (index) => !fused.has(index), tolerance),
      fusion: describeBonds(solids, bonds, tolerance) + united.doubt,
    },
  };
}

export function assemblyOfSolids(
  solids: ImportedSolid[],
  isAlone: (index: number) => boolean,
  tolerance?: number,
): Assembly {
  const names = nameSolids(solids.map(({ label }) => label));
  const parts = solids.map(({ boundary, size }, index) => ({
    names: names[index],
    faceNames: boundary.faces.map((face) => face.names[0]),
    isAlone: isAlone(index),
    shape: () => Promise.resolve({ boundary, size }),
  }));
  return { parts, tolerance, millimetre: 1 };
}

async function fuseGroups(
  groups: ImportedSolid[][],
  tolerance: number,
  progress: ImportListener["progress"],
): Promise<{ pieces: Shaped[]; doubt: string }> {
  const pieces: Shaped[] = [];
  let doubt = "";
  for (const members of groups) {
    if (members.length === 1) {
      pieces.push(members[0]);
      continue;
    }
    progress(`bonding ${members.length} solids`, pieces.length / groups.length);
    try {
      pieces.push(await fuse(members, tolerance));
    } catch (error) {
      if (!(error instanceof InputError) || tolerance === LEAST_TOLERANCE) throw error;
      pieces.push(await fuse(members, LEAST_TOLERANCE));
      doubt =
        " The CAD kernel could not close gaps of that width, so some solids are bonded only where they meet exactly.";
    }
  }
  return { pieces, doubt };
}

/**
 * Unites solids, and checks the volume of the result. The kernel can fail without saying so, mostly by losing a solid.
 */
async function fuse(solids: ImportedSolid[], tolerance: number): Promise<Shaped> {
  const boundary = await (await loadKernel()).fuseSolids(solids.map((solid) => solid.boundary), tolerance);
  const { volume, area } = measureBrep(evaluateBoundary(boundary), ROUGH_ACCURACY);
  const total = totalSize(solids);
  const slack = 1e-4 * total.volume + tolerance * total.area;
  if (volume < total.volume + slack && solids.every(({ size }) => volume > size.volume - slack)) {
    return { boundary, size: { volume, area } };
  }
  throw new InputError(
    "The CAD kernel's union has a volume that the file's solids cannot give.",
  );
}

/** The solids, by what the union has made of them. */
interface Bonds {
  bonded: number[][];
  inside: number[];
  apart: number[];
}

function findBonds(solids: ImportedSolid[], { faces, solids: results }: Boundary): Bonds {
  const owners = new Map(solids.flatMap(({ boundary }, index) => boundary.faces.map(({ names }) => [names[0], index])));
  const sources = results.map((shells) => [
    ...new Set(shells.flat().flatMap((face) => faces[face].names.map((name) => owners.get(name)!))),
  ]);
  const seen = new Set(sources.flat());
  const groups = groupsOf(
    solids.length,
    sources.flatMap((all) => all.map((other): [number, number] => [all[0], other])),
  );
  const single = groups.filter((group) => group.length === 1).flat();
  return {
    bonded: groups.filter((group) => group.length > 1),
    inside: single.filter((index) => !seen.has(index)),
    apart: single.filter((index) => seen.has(index)),
  };
}

function describeBonds(solids: ImportedSolid[], { bonded, inside, apart }: Bonds, tolerance: number): string {
  const label = (index: number): string => {
    const { label: { product }, boundary } = solids[index];
    const first = boundary.faces[0].names[0];
    const last = boundary.faces.at(-1)!.names[0];
    const range = first === last ? first : `${first} to ${last.slice(last.lastIndexOf(".") + 1)}`;
    return product ? `${quote(product)} (${range})` : range;
  };

  const within = `within ${formatNumber(tolerance, 3)} mm`;
  const sentences = [
    `The STEP file holds ${solids.length} solids, which are taken as one body here.`,
    ...bonded.length > 0
      ? [`These are bonded, as they touch to ${within}: ${list(bonded, (group) => list(group, label, " + "), "; ")}.`]
      : [],
    ...inside.length > 0 ? [`These lie inside others, and add nothing: ${list(inside, label, ", ")}.`] : [],
    ...apart.length > 0
      ? [`These share no face with another to ${within}, and stay apart: ${list(apart, label, ", ")}.`]
      : [],
  ];
  return sentences.join(" ");
}

function list<T>(items: T[], describe: (item: T) => string, separator: string): string {
  const rest = items.length > MOST_LISTED ? [`${items.length - MOST_LISTED} more`] : [];
  return [...items.slice(0, MOST_LISTED).map(describe), ...rest].join(separator);
}
