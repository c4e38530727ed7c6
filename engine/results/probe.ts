import { InputError } from "../base/errors.ts";
import { formatPoint, plural, quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import { asWall } from "../elements/families.ts";
import type { Material } from "../materials/material.ts";
import { valueOnFace } from "../procedures/contact_sites.ts";
import { SolvedBeam, worstState } from "./beams.ts";
import type { FieldValues, Raw } from "./fields.ts";
import type { Averages } from "./nodal_averages.ts";
import { fieldsFor, isOfContact, type Quantity } from "./quantities.ts";
import type { Site } from "./sites.ts";
import { type Extreme, labelOfSide, TOP, type View } from "./view.ts";

/** The results at one place. A site at a node has its `id`, and `material` is the one whose values were read. */
export type ProbeRow =
  & { id?: number; position: Vec3; material?: string }
  & Pick<Extreme, "side" | "layer">
  & FieldValues<"probe">;

/** The numbers of a source at a site. */
interface SiteValues {
  readonly raw: Raw;
  readonly material?: Material;
}

/** Gives a row of results for each site. */
export async function probe(view: View, sites: readonly Site[]): Promise<ProbeRow[]> {
  const fields = inProbeOrder(fieldsFor("probe").filter((field) => view.gives(field)));
  const solidNodes = sites.flatMap((site) => site.material ? site.nodes : []);
  const readers: { fields: Quantity[]; read(site: Site): SiteValues | undefined }[] = [];
  for (const source of new Set(fields.map(({ field }) => field.source))) {
    const averages = await view.averages(source, solidNodes);
    readers.push({
      fields: fields.filter(({ field }) => field.source === source),
      read: (site) => averages ? sampleElements(view, source, averages, site) : sampleNodes(view, source, site),
    });
  }
  return sites.map((site) => {
    const { position, nodes } = site;
    const row: Record<string, unknown> = nodes.length === 1
      ? { id: view.model.mesh.nodeIds.idOf(nodes[0]), position }
      : { position };
    let material: Material | undefined;
    let isRead = false;
    for (const { fields, read } of readers) {
      const sample = read(site);
      if (!sample) continue;
      isRead = true;
      const raw = view.inAxes(sample.raw, position);
      for (const { name, value } of fields) row[name] = value(raw);
      material ??= sample.material;
    }
    if (!isRead) throw nothingAt(view, site);
    if (material) row.material = material.name;
    if (view.frame.walls && asWall(view.model.sections[site.solids?.[0] ?? -1])) {
      Object.assign(row, labelOfSide(view.options.side ?? TOP));
    }
    return row as ProbeRow;
  });
}

/** The numbers of one source at a site, if it has them. */
export async function rawAtSite(view: View, source: string, site: Site): Promise<Raw | undefined> {
  const averages = await view.averages(source, site.material ? site.nodes : []);
  return (averages ? sampleElements(view, source, averages, site) : sampleNodes(view, source, site))?.raw;
}

/** Whether zones of one material meet at a site, so that the side which is read is a matter of chance. */
export function isBetweenZones({ zones: { ofElement } }: View, { solids = [] }: Site): boolean {
  return solids.some((element) => ofElement[element] !== ofElement[solids[0]]);
}

function nothingAt({ solution: { step } }: View, { position, stations }: Site): InputError {
  const what = stations ? "beam" : "node";
  return new InputError(
    `The ${what} at ${formatPoint(position)} takes no part in the ${step.kind} step ${quote(step.name)}, so it has ` +
      `no results there. Pick a place in a solid or a surface, or name another step.`,
  );
}

function lacksLayer({ model: { sections }, options }: View, { position, solids }: Site): InputError {
  const { layers } = asWall(sections[solids![0]])!.layup;
  return new InputError(
    `The wall at ${formatPoint(position)} has ${plural(layers.length, "layer")}, and no layer ${
      options.side!.layer
    }. Correct "side".`,
  );
}

/** Fields that measure the same thing stand together, as the stresses do. */
function inProbeOrder(fields: readonly Quantity[]): Quantity[] {
  const firstAlike = (own: Quantity): number => fields.findIndex(({ field }) => field.measure === own.field.measure);
  return fields.toSorted((a, b) => firstAlike(a) - firstAlike(b));
}

function weightedSum(raws: readonly Float64Array[], weights: ArrayLike<number>): Float64Array {
  return new Float64Array(raws[0].length).map((_, c) => raws.reduce((sum, raw, a) => sum + weights[a] * raw[c], 0));
}

/** Between its nodes a beam bends, so its motion is not interpolated. One that takes no part has no values there. */
function sampleNodes(view: View, source: string, site: Site): SiteValues | undefined {
  const { nodes, weights, stations } = site;
  if (isOfContact(source)) {
    const value = valueOnFace(source, site, view.frame.nodal[source]!);
    return value === undefined ? undefined : { raw: [value] };
  }
  if (stations && nodes.length > 1) {
    if (!view.frame.beams) return undefined;
    const [{ element, fraction }] = stations;
    const isMotion = source === "displacement" || source === "rotation";
    if (isMotion) return { raw: new SolvedBeam(view, element).motion(fraction)[source] };
  }
  const raws = nodes.map((node) => view.frame.nodal[source]!(node));
  return raws.includes(undefined) ? undefined : { raw: weightedSum(raws as Float64Array[], weights) };
}

function sampleElements(view: View, source: string, averages: Averages, site: Site): SiteValues | undefined {
  const { nodes, weights, material, solids, stations } = site;
  if (material) {
    const rows = nodes.map((node) => averages.rowOf(node, solids![0]));
    if (rows[0] < 0 && source === "state") throw lacksLayer(view, site);
    if (rows[0] < 0) return undefined;
    const raw = weightedSum(rows.map((row) => averages.rawAt(row)), weights);
    averages.limitToYield(raw, material, rows);
    return { raw, material: averages.materialAt(rows[0]) };
  }
  const worst = stations && source === "state" ? worstState(view, stations) : undefined;
  return worst && { raw: worst.state, material: view.model.sections[worst.element].material };
}
