// Reads the `sizes` of the meshers of bodies. There are no nodes yet, so its selectors pick geometry.
import { InputError } from "../base/errors.ts";
import { formatNumber, formatPoint, quote, suggest } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Selector } from "../model/selectors.ts";
import { distanceToZone, type Zone } from "./size_field.ts";

export interface SizeRequest {
  on: Selector;
  size: number;
}

export interface LocalSizes {
  /** The size asked for each face, or Infinity. */
  faceSizes: number[];
  /** Likewise for each edge of a sheet. */
  edgeSizes: number[];
  zones: Zone[];
  /** The size asked for the whole body, or Infinity. */
  everywhere: number;
}

export function readSizeRequests(
  requests: SizeRequest[],
  { faces }: { faces: { names: string[] }[] },
  body: string,
  faceNear: (point: Vec3) => number,
  edgeNames: string[][] = [],
): LocalSizes {
  const faceSizes = faces.map(() => Infinity);
  const edgeSizes = edgeNames.map(() => Infinity);
  const allEdgeNames = new Set(edgeNames.flat());
  const zones: Zone[] = [];
  let everywhere = Infinity;
  const add = (on: Selector, size: number): void => {
    const sizeFace = (face: number): number => faceSizes[face] = Math.min(faceSizes[face], size);
    if (Array.isArray(on)) on.forEach((part) => add(part, size));
    else if (on === body || on === "all") everywhere = Math.min(everywhere, size);
    else if (typeof on === "string" && allEdgeNames.has(on)) {
      edgeNames.forEach((names, edge) =>
        edgeSizes[edge] = Math.min(edgeSizes[edge], names.includes(on) ? size : Infinity)
      );
    } else if (typeof on === "string") facesWithName(faces, body, on, allEdgeNames).forEach(sizeFace);
    else if (on.face) sizeFace(faceNear(on.face));
    else if (on.at) zones.push(boxZone(size, on.at, on.at));
    else if (on.box) zones.push(boxZone(size, on.box.min, on.box.max));
    else if (on.plane) zones.push({ size, point: on.plane.point, normal: on.plane.normal });
    else {
      throw new InputError(
        `"sizes" cannot use "${
          Object.keys(on)[0]
        }", as there is no mesh yet. Use names, "face", "at", "box" or "plane".`,
      );
    }
  };
  for (const { on, size } of requests) add(on, size);
  return { faceSizes, edgeSizes, zones, everywhere };
}

/** The faces that have a name, of which there must be some. `others` are further names that may have been meant. */
export function facesWithName(
  faces: { names: string[] }[],
  body: string,
  name: string,
  others: Iterable<string> = [],
): number[] {
  const found = [...faces.keys()].filter((face) => faces[face].names.includes(name));
  if (found.length > 0) return found;
  const known = new Set([...faces.flatMap(({ names }) => names), ...others]);
  throw new InputError(`The body ${quote(body)} has no face ${quote(name)}. ${suggest(name, known)}`);
}

/**
 * Refuses a zone that has no node close by. Such a zone misses the body, and has refined nothing that the user meant.
 */
export function checkZonesReached(zones: Zone[], clouds: Float64Array[], largest: number): void {
  for (const zone of zones) {
    const { size } = zone;
    let nearest = Infinity;
    for (const points of clouds) {
      for (let k = 0; k < points.length; k += 3) {
        nearest = Math.min(nearest, distanceToZone(zone, points[k], points[k + 1], points[k + 2]));
      }
    }
    if (nearest <= 3 * Math.min(size, largest)) continue;
    throw new InputError(
      `The entry of "sizes" with the size ${formatNumber(size)} misses the body, by about ${
        formatNumber(nearest, 2)
      }. ` +
        "Check its coordinates and units.",
    );
  }
}

function boxZone(size: number, min: Vec3, max: Vec3): Zone {
  if (min.some((low, k) => low > max[k])) {
    throw new InputError(`The box's "min" ${formatPoint(min)} is above its "max" ${formatPoint(max)}. Swap them.`);
  }
  return { size, min, max };
}
