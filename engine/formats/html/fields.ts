// The fields that the page offers, and their values at a scene's sites.
import { add, type Vec3, vec3At } from "../../base/vec3.ts";
import type { WallSide } from "../../elements/shells/layup.ts";
import { SolvedBeam, solvedBeams } from "../../results/beams.ts";
import type { PageEntry, Raw } from "../../results/fields.ts";
import type { FieldMeasure } from "../../results/measures.ts";
import { ENTRY_NAMES, QUANTITIES, type Quantity, WHOLE_FIELDS } from "../../results/quantities.ts";
import { arisesIn } from "../../results/summary.ts";
import type { View } from "../../results/view.ts";
import { overSides, pointReader } from "../points.ts";
import type { PageSide } from "./page_data.ts";
import type { Scene } from "./scene.ts";

/** An entry of the page's list of fields. */
export interface OfferedField {
  readonly name: string;
  readonly label: string;
  readonly group: string;
  readonly measure: FieldMeasure;
  /** It shows a quantity, or else the section force at this place in N, Vy, Vz, T, My, Mz. */
  readonly shows: Quantity | number;
  /** In a model with walls, a stress or a plastic strain has an entry for each side. */
  readonly side?: PageSide;
}

/** A field at every site. NaN stands for no value. */
export interface SiteColumn {
  readonly values: Float64Array;
  /** Where across a wall the value of a site was read. */
  sideAt(site: number): WallSide | undefined;
}

const WALL_PAGES: Readonly<Record<string, PageEntry>> = {
  shellForce: { group: "Shell forces", label: "Shell force", rank: 7 },
  shellMoment: { group: "Shell moments", label: "Shell moment", rank: 8 },
};

function pageOf({ field }: Quantity): PageEntry | undefined {
  return field.page ?? WALL_PAGES[field.source];
}

const SECTION_FORCES = [
  ["fx", "Axial force"],
  ["fy", "Shear force y"],
  ["fz", "Shear force z"],
  ["mx", "Torque"],
  ["my", "Bending moment y"],
  ["mz", "Bending moment z"],
].map(([name, label], place): OfferedField => (
  { name, label, group: "Beams", measure: place < 3 ? "force" : "moment", shows: place }
));

/** The first of them is shown when the page opens. */
export function offeredFields(view: View, scene: Scene): OfferedField[] {
  const hasOwners = scene.points.owners.some((owner) => owner !== undefined);
  const isOffered = (quantity: Quantity): boolean => {
    const { size, componentOf, field: { source } } = quantity;
    const page = pageOf(quantity);
    const isWholeOrComponent = componentOf !== undefined || WHOLE_FIELDS.includes(quantity);
    if (!page || !size || !isWholeOrComponent || !view.gives(quantity)) return false;
    // The nodes of springs move although no element is there.
    if (view.frame.nodal[source]) return true;
    return arisesIn(view.model, quantity) && (hasOwners || page.overSection !== undefined);
  };
  // The size of a mode is arbitrary, so its shape comes before its stress.
  const rankOf = (quantity: Quantity): number =>
    view.axis === "mode" && quantity.field.source === "displacement" ? 0 : pageOf(quantity)!.rank;
  const quantities = Object.values(QUANTITIES).filter(isOffered).sort((a, b) => rankOf(a) - rankOf(b));
  const entries = quantities.flatMap((quantity) =>
    sidesOf(view, quantity).map((side) => ({ ...entryOf(quantity), side }))
  );
  return [...entries, ...solvedBeams(view).length > 0 ? SECTION_FORCES : []];
}

/** A component has two signs, so none of its sides is the worst. */
function sidesOf({ frame }: View, { field: { source, page } }: Quantity): (PageSide | undefined)[] {
  if (!frame.walls || source !== "state") return [undefined];
  return [...page!.overSection ? ["worst" as const] : [], "top", "middle", "bottom"];
}

function entryOf(quantity: Quantity): OfferedField {
  const { name, componentOf, field: { form, measure } } = quantity;
  const { label, group } = pageOf(quantity)!;
  const ending = componentOf ? ` ${ENTRY_NAMES[form][componentOf[1]]}` : "";
  return { name, label: label + ending, group, measure, shows: quantity };
}

/** A column that takes the entry of a field at a place, or else the field's size. */
type Target = [Float64Array, number | undefined];

/** One frame's results at the sites of a scene. */
export class SiteResults {
  /** The solved beam of each station, where beams carry forces. */
  readonly #beams: SolvedBeam[] = [];

  constructor(readonly view: View, readonly scene: Scene) {
    if (!view.frame.beams) return;
    for (const { element, fraction } of scene.stations) {
      this.#beams.push(fraction === 0 ? new SolvedBeam(view, element) : this.#beams.at(-1)!);
    }
  }

  /** The displacement of a site, or of a place that lies at an `offset` from the axis of its beam. */
  motionOf(site: number, offset?: Vec3): Vec3 {
    const { nodes } = this.scene.points;
    if (site < nodes.length) return vec3At(this.view.frame.nodal.displacement?.(nodes[site]) ?? [0, 0, 0], 0);
    const solved = this.#beams[site - nodes.length];
    if (!solved) return [0, 0, 0];
    const { fraction } = this.scene.stationOf(site)!;
    const { displacement } = solved.motion(fraction);
    return offset ? add(displacement, solved.swingOf(fraction, offset)) : displacement;
  }

  async columns(fields: readonly OfferedField[]): Promise<SiteColumn[]> {
    const { view, scene } = this;
    const columns = fields.map(({ side }): SiteColumn => ({
      values: new Float64Array(scene.siteCount).fill(NaN),
      sideAt: (site) => side && side !== "worst" && scene.isOnWall(site) ? { at: side } : undefined,
    }));
    const worst = [...fields.keys()].filter((k) => fields[k].side === "worst");
    const wanted = worst.map((k) => fields[k].shows as Quantity).map(({ size, field }) => ({
      size: size!,
      sign: field.page!.overSection!,
    }));
    const envelopes = worst.length > 0 ? await overSides(view, scene.points, wanted) : [];
    envelopes.forEach(({ values, sides }, k) => {
      columns[worst[k]].values.set(values);
      columns[worst[k]].sideAt = (site): WallSide | undefined => sides[site];
    });
    const groups = new Map<string, { whole: Quantity; side?: WallSide; targets: Target[] }>();
    fields.forEach(({ shows, side }, k) => {
      this.#fillStations(columns[k].values, shows);
      if (typeof shows === "number" || side === "worst") return;
      const [name, place] = shows.componentOf ?? shows.field.entryOf ?? [shows.name];
      const group = groups.get(name + side) ?? { whole: QUANTITIES[name], side: side && { at: side }, targets: [] };
      groups.set(name + side, group);
      group.targets.push([columns[k].values, place]);
    });
    for (const { whole, side, targets } of groups.values()) await this.#fillPoints(whole, targets, side);
    return columns;
  }

  /** Works a field out once for each point. */
  async #fillPoints(whole: Quantity, targets: readonly Target[], side?: WallSide): Promise<void> {
    const { points } = this.scene;
    const rawAt = await pointReader(this.view, whole.field.source, points, side);
    points.nodes.forEach((_, point) => {
      const raw = rawAt(point);
      if (!raw) return;
      let entries: number[] | undefined;
      for (const [column, place] of targets) {
        column[point] = place === undefined ? whole.size!(raw) : (entries ??= whole.value(raw) as number[])[place];
      }
    });
  }

  #fillStations(column: Float64Array, shows: OfferedField["shows"]): void {
    const first = this.scene.points.nodes.length;
    let valueAt: ((fraction: number) => number) | undefined;
    this.scene.stations.forEach(({ element, fraction }, k) => {
      if (fraction === 0) valueAt = this.#alongBeam(shows, element, this.#beams[k]);
      if (valueAt) column[first + k] = valueAt(fraction);
    });
  }

  #alongBeam(
    shows: OfferedField["shows"],
    element: number,
    solved?: SolvedBeam,
  ): ((fraction: number) => number) | undefined {
    if (!solved) return undefined;
    if (typeof shows === "number") return (fraction) => solved.forces(fraction)[shows];
    const { size, field: { source, page } } = shows;
    if (page?.overSection) return solved.extremeOverSection(size!, page.overSection);
    if (source === "displacement") return (fraction) => size!(solved.motion(fraction).displacement);
    const [a, b] = Array.from(this.view.model.mesh.nodesOf(element), (node) => this.view.frame.nodal[source]?.(node));
    const between = (fraction: number): Raw => a!.map((value, c) => value * (1 - fraction) + fraction * b![c]);
    return a && b && ((fraction): number => size!(between(fraction)));
  }
}
