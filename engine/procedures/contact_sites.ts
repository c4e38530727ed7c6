// Reads the fields that only the nodes of contact faces have.
import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { RecordRequest, RecordSite } from "../model/explicit_step.ts";
import type { NodalValues } from "./frame.ts";

/** A point counts as on a face if the element's other nodes weigh less than this, since a mesh cuts the corners of a curve. */
const OFF_FACE = 0.02;

interface Interpolation {
  readonly nodes: readonly number[];
  readonly weights: ArrayLike<number>;
}

/** `holders` has the place in each element that holds it. */
export type SiteOnFace = Interpolation & { readonly holders?: readonly Interpolation[] };

/** The nodes and the weights by which the first element that can do so interpolates a site from nodes that have a value. */
function weightsOnFace(
  site: SiteOnFace,
  has: (node: number) => boolean,
): [number, number][] | undefined {
  for (const { nodes, weights } of site.holders ?? [site]) {
    const terms = nodes.map((node, a): [number, number] => [node, weights[a]]);
    const lost = terms.reduce((sum, [node, weight]) => has(node) ? sum : sum + Math.abs(weight), 0);
    if (lost > OFF_FACE) continue;
    const kept = terms.filter(([node]) => has(node));
    const total = kept.reduce((sum, [, weight]) => sum + weight, 0);
    return kept.map(([node, weight]) => [node, weight / total]);
  }
  return undefined;
}

/** The value of a source of contact at a site. Between the nodes of a quadratic face, only a gap may fall below 0. */
export function valueOnFace(
  source: string,
  site: SiteOnFace,
  valuesAt: NodalValues,
): number | undefined {
  const value = weightsOnFace(site, (node) => valuesAt(node) !== undefined)
    ?.reduce((sum, [node, weight]) => sum + weight * valuesAt(node)![0], 0);
  return value === undefined || source === "gap" ? value : Math.max(0, value);
}

/** Refuses a record of contact that lies on no face of the step's contacts. */
export function checkOnContact(
  { name, field, origin }: RecordRequest,
  site: RecordSite,
  has: (node: number) => boolean,
): void {
  if (site.weights ? weightsOnFace(site as SiteOnFace, has) : site.nodes.some(has)) return;
  throw new InputError(
    `In the record ${quote(name)}: only the faces of the step's contacts have the field ${
      quote(field)
    }. Pick a place on one.`,
    origin,
  );
}

/** What a record reads: the value at a point, or the mean over those of its nodes that have one. */
export function recordOnFace(source: string, site: RecordSite, valuesAt: NodalValues): number | undefined {
  if (site.weights) return valueOnFace(source, site as SiteOnFace, valuesAt);
  const values = site.nodes.flatMap((node) => valuesAt(node)?.[0] ?? []);
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : undefined;
}
