// Turns a frame of results into the codes and ranges of page_data.ts.
import { addScaled, norm, scale, type Vec3 } from "../../base/vec3.ts";
import type { View } from "../../results/view.ts";
import { sideText } from "../report.ts";
import { type OfferedField, SiteResults } from "./fields.ts";
import { NO_VALUE, type PageExtreme, type PageFrame, type PageRange, TOP_CODE } from "./page_data.ts";
import type { Scene } from "./scene.ts";

export interface EncodedFrame extends Pick<PageFrame, "motion" | "ranges"> {
  readonly codes: Uint16Array;
}

export function codesPerFrame(scene: Scene, fields: readonly OfferedField[]): number {
  return scene.sites.length * (3 + fields.length);
}

export async function encodeFrame(view: View, scene: Scene, fields: readonly OfferedField[]): Promise<EncodedFrame> {
  const results = new SiteResults(view, scene);
  const vertexCount = scene.sites.length;
  const motionOf = (site: number, offset?: Vec3): Vec3 => scale(results.motionOf(site, offset), 1 / scene.radius);
  const codes = new Uint16Array(codesPerFrame(scene, fields));
  const motions = scene.sites.map((site, vertex) => motionOf(site, scene.offsets[vertex]));
  for (const [vertex, { other, share }] of scene.pulls) {
    motions[vertex] = addScaled(
      scale(motions[vertex], 1 - share),
      other === undefined ? [0, 0, 0] : motionOf(other),
      share,
    );
  }
  const motion = encodeMotion(codes, motions);
  const ranges = (await results.columns(fields)).map(({ values, sideAt }, field): PageRange => {
    const [min, max] = extremeSites(values).map((site): PageExtreme => ({
      value: values[site] || 0,
      place: [scene.describe(site), ...[sideAt(site) ?? []].flat().map(sideText)].join(", "),
      onBeam: scene.points.owners[site] === undefined,
      position: scene.positionOf(site),
      motion: motionOf(site),
    }));
    scene.sites.forEach((site, vertex) => {
      codes[(3 + field) * vertexCount + vertex] = codeOf(values[site], min.value, max.value);
    });
    return { min, max };
  });
  return { codes, motion, ranges };
}

function encodeMotion(codes: Uint16Array, motions: Vec3[]): PageFrame["motion"] {
  const low: Vec3 = [...motions[0]];
  const high: Vec3 = [...motions[0]];
  let largest = 0;
  for (const motion of motions) {
    largest = Math.max(largest, norm(motion));
    for (let i = 0; i < 3; i++) {
      low[i] = Math.min(low[i], motion[i]);
      high[i] = Math.max(high[i], motion[i]);
    }
  }
  motions.forEach((motion, vertex) => {
    for (let i = 0; i < 3; i++) codes[3 * vertex + i] = codeOf(motion[i], low[i], high[i]);
  });
  return { low, high, largest };
}

/** Where the least and the greatest value first stand. NaN stands for no value. */
function extremeSites(values: Float64Array): [number, number] {
  let least = Math.max(0, values.findIndex((value) => !Number.isNaN(value)));
  let greatest = least;
  for (let site = least; site < values.length; site++) {
    if (values[site] < values[least]) least = site;
    if (values[site] > values[greatest]) greatest = site;
  }
  return [least, greatest];
}

function codeOf(value: number, low: number, high: number): number {
  if (Number.isNaN(value)) return NO_VALUE;
  return high > low ? Math.round(TOP_CODE * (value - low) / (high - low)) : 0;
}
