import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import { asWall } from "../elements/families.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import type { Material } from "../materials/material.ts";
import { axesAt, type Orientation } from "../materials/orientation.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { type StepTraits, traitsOf } from "../model/step_kinds.ts";
import type { Pool } from "../parallel/pool.ts";
import { type ElementValues, type Frame, hasSource, WALL_SOURCES } from "../procedures/frame.ts";
import type { Solution } from "../procedures/solution.ts";
import { beamOf } from "../system/beams/beam_of.ts";
import type { Dofs } from "../system/dofs.ts";
import { beamExtremes, type BeamPeak, type BeamValue, beamValueOf } from "./beam_extremes.ts";
import { solvedBeams, stationsAtNode, worstState } from "./beams.ts";
import type { Raw } from "./fields.ts";
import { rawInAxes } from "./in_axes.ts";
import { type Averages, type FamilyTest, NodalAverages } from "./nodal_averages.ts";
import { nounOf, type Quantity } from "./quantities.ts";
import { searchedSides, WallAverages, wallValuesFor } from "./wall_averages.ts";
import { type Zones, zonesOf } from "./zones.ts";

/** The numbers of a source at one node. A source that lives inside elements has a row for each zone there. */
export interface Row {
  readonly node: number;
  readonly material?: Material;
  readonly zone?: number;
  readonly raw: Raw;
}

export interface Extreme {
  readonly value: number;
  readonly position: Vec3;
  /** The node's id. It is null inside an element. */
  readonly node: number | null;
  /** The id of the beam that it was read from. */
  readonly element?: number;
  /** Where across a wall it was found. A wall of several layers also has the `layer`, whose side it is. */
  readonly side?: WallSide["at"];
  readonly layer?: number;
}

/** How a view reads its frame. */
export interface ViewOptions {
  /** Where the stress of walls is read. By default it is their top, and extremes search every side. */
  readonly side?: WallSide;
  /** The axes of vectors and tensors; by default the global ones. */
  readonly axes?: Orientation;
}

export const TOP: WallSide = { at: "top" };

const ROUNDING = 1e-9;

/** The last recovery at all nodes of each solution. Only one is kept, since a long run has many frames. */
const recovered = new WeakMap<Solution, NodalAverages>();
const recoveredWalls = new WeakMap<Solution, NodalAverages>();
const zoned = new WeakMap<Solution, Zones>();

/** Tells whether any of some elements has a node. */
function nodeTest(mesh: Mesh, elements: readonly number[]): (node: number) => boolean {
  const nodes = new Set<number>();
  for (const element of elements) for (const node of mesh.nodesOf(element)) nodes.add(node);
  return (node) => nodes.has(node);
}

/** One frame of a solution, as the result commands read it. */
export class View {
  readonly dofs: Dofs;
  readonly model: Model;
  /** What tells the frames of its step apart. */
  readonly axis: StepTraits["axis"];

  constructor(
    readonly solution: Solution,
    readonly frame: Frame,
    readonly pool: Pool,
    readonly options: ViewOptions = {},
  ) {
    this.dofs = solution.dofs;
    this.model = solution.dofs.model;
    this.axis = traitsOf(solution.step).axis;
  }

  /** It is undefined in a step that has no time. */
  get time(): number | undefined {
    return this.axis === "time" ? this.frame.at : undefined;
  }

  get zones(): Zones {
    const { solution } = this;
    if (!zoned.has(solution)) zoned.set(solution, zonesOf(this.model, solution.step));
    return zoned.get(solution)!;
  }

  /** Whether probes and files show a quantity of this frame, at the places that have it. */
  gives({ field: { source, isGivenBy } }: Quantity): boolean {
    return hasSource(this.frame, source) && (isGivenBy?.(this.frame) ?? true);
  }

  /** Recovers a source that lives inside elements, at least at the given nodes. It gives undefined for any other source. */
  async averages(
    name: string,
    picked?: Iterable<number>,
    side = this.options.side ?? TOP,
  ): Promise<Averages | undefined> {
    const { inElements: { [name]: source }, walls } = this.frame;
    const nodes = picked && [...picked];
    const isOfWalls = walls !== undefined && (name === "state" || WALL_SOURCES.includes(name));
    const others = source &&
      await this.#recover(recovered, source, nodes, ({ hasAxis, isWall }) => !hasAxis && !(isWall && isOfWalls));
    if (!isOfWalls) return others;
    return new WallAverages(
      await this.#recover(recoveredWalls, wallValuesFor(walls, name, side), nodes, ({ isWall }) => isWall),
      this.zones,
      name,
      side,
      others,
    );
  }

  async #recover(
    kept: WeakMap<Solution, NodalAverages>,
    source: ElementValues,
    nodes: number[] | undefined,
    has: FamilyTest,
  ): Promise<NodalAverages> {
    const known = kept.get(this.solution);
    if (known?.source === source) return known;
    const averages = await NodalAverages.recover(this.dofs, source, this.zones, this.pool, nodes, has);
    if (!nodes) kept.set(this.solution, averages);
    return averages;
  }

  /** The numbers of a source at a place, along the view's axes. */
  inAxes(raw: Raw, position: Vec3): Raw {
    return this.options.axes ? rawInAxes(raw, axesAt(this.options.axes, position)) : raw;
  }

  /** Visits the rows of a source at some nodes, and by default at all. It refuses if there are none. */
  async visitRows(source: string, nodes: readonly number[] | undefined, visit: (row: Row) => void): Promise<void> {
    let count = 0;
    await this.#visitNodes(source, nodes, (row) => {
      visit(row);
      return count++;
    }, source === "state");
    if (count === 0) throw this.#nothing(source);
  }

  /** `withBeams` adds a row for each node and material of beams, with the state of the most stressed fibre. */
  async #visitNodes(
    source: string,
    nodes: readonly number[] | undefined,
    see: (row: Row) => void,
    withBeams: boolean,
    side?: WallSide,
  ): Promise<void> {
    const averages = await this.averages(source, nodes, side);
    const visit = this.options.axes
      ? (row: Row): void => see({ ...row, raw: this.inAxes(row.raw, this.model.mesh.position(row.node)) })
      : see;
    const { [source]: nodal, rotation } = this.frame.nodal;
    for (const node of nodes ?? this.dofs.attached.keys()) {
      const raw = nodal?.(node);
      if (raw) visit({ node, raw });
      for (let row = averages?.rowOf(node) ?? -1; row >= 0; row = averages!.rowAfter(row)) {
        visit({ node, material: averages!.materialAt(row), zone: averages!.zoneAt(row), raw: averages!.rawAt(row) });
      }
      if (withBeams && rotation?.(node)) this.#beamRows(node).forEach(visit);
    }
  }

  #beamRows(node: number): Row[] {
    const { mesh, sections } = this.model;
    const stations = stationsAtNode(mesh, node);
    return [...new Set(stations.map(({ element }) => sections[element].material))].flatMap((material) => {
      const worst = worstState(this, stations.filter(({ element }) => sections[element].material === material));
      return worst ? [{ node, material, raw: worst.state }] : [];
    });
  }

  #nothing(source: string): InputError {
    const { kind, name } = this.solution.step;
    const what = `a ${nounOf(source)}`;
    return new InputError(`No node picked has ${what} in the ${kind} step ${quote(name)}. Ask for another field.`);
  }

  /**
   * Finds the greatest and the least value at some nodes and along the beams between them. A tie goes to the lowest node id.
   * At a node of one of the `elements`, only the beams and the zones of those elements count.
   */
  async extremes(
    quantity: Quantity,
    nodes?: readonly number[],
    elements: readonly number[] = [],
  ): Promise<{ max: Extreme; min: Extreme }> {
    const { mesh } = this.model;
    const { source } = quantity.field;
    const best: { value: number; node: number; side?: WallSide }[] = [{ value: -Infinity, node: 0 }, {
      value: Infinity,
      node: 0,
    }];
    const isFirst = (node: number, other: number): boolean => mesh.nodeIds.idOf(node) < mesh.nodeIds.idOf(other);
    const zones = new Set(elements.map((element) => this.zones.ofElement[element]));
    const isOfElements = nodeTest(mesh, elements);
    const { side: asked } = this.options;
    const hasSides = source === "state" && this.frame.walls !== undefined;
    for (const side of hasSides && !asked ? searchedSides(this.zones.sections) : [asked]) {
      await this.#visitNodes(
        source,
        nodes,
        ({ node, zone, raw }) => {
          if (zone !== undefined && isOfElements(node) && !zones.has(zone)) return;
          const value = quantity.size!(raw);
          const [max, min] = best;
          const own = hasSides && asWall(this.zones.sections[zone!]) ? side : undefined;
          if (value > max.value || value === max.value && isFirst(node, max.node)) best[0] = { value, node, side: own };
          if (value < min.value || value === min.value && isFirst(node, min.node)) best[1] = { value, node, side: own };
        },
        false,
        side,
      );
    }
    const peaks = this.beamPeaks(beamValueOf(quantity, this.options.axes), nodes, elements);
    if (peaks.length === 0 && best[0].value < best[1].value) throw this.#nothing(source);
    // A beam's end repeats its node's motion, to rounding.
    const noise = source === "state" ? 0 : ROUNDING * Math.max(...peaks.map(({ value }) => Math.abs(value)));
    const [max, min] = best.map(({ value, node, side }, k): Extreme =>
      peaks[k] && (k === 0 ? 1 : -1) * (peaks[k].value - value) > noise
        ? this.extremeOnBeam(peaks[k])
        : { value, position: mesh.position(node), node: mesh.nodeIds.idOf(node), ...side && labelOfSide(side) }
    );
    return { max, min };
  }

  /** The greatest and the least value on the beams among `elements` and at the other `nodes`, as far as those pick them. */
  beamPeaks(value: BeamValue, nodes?: readonly number[], elements: readonly number[] = []): BeamPeak[] {
    const { mesh } = this.model;
    const all = solvedBeams(this);
    if (all.length === 0) return [];
    const picked = nodes && new Set(nodes);
    const within = new Set(elements);
    const isOfElements = nodeTest(mesh, elements);
    const isPicked = (node: number): boolean => picked?.has(node) ?? true;
    const beams = all.filter((beam) =>
      mesh.nodesOf(beam).some((node) => isPicked(node) && (within.has(beam) || !isOfElements(node)))
    );
    return beamExtremes(this, value, beams, isPicked);
  }

  extremeOnBeam({ element, fraction, value }: BeamPeak): Extreme {
    const { mesh } = this.model;
    const node = mesh.nodesOf(element)[fraction];
    const beam = beamOf(this.model, element);
    return {
      value,
      position: node === undefined ? beam.position(fraction * beam.length) : mesh.position(node),
      node: node === undefined ? null : mesh.nodeIds.idOf(node),
      element: mesh.elementIds.idOf(element),
    };
  }
}

/** The keys by which an output names a side. */
export function labelOfSide({ at, layer }: WallSide): Pick<Extreme, "side" | "layer"> {
  return { side: at, ...layer !== undefined && { layer } };
}
