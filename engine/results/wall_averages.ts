// The stress, the forces and the moments of walls at their nodes. In a linear wall they follow from one recovery, whatever the
// side. One that has moved far or may yield takes a recovery for each layer.
import { memoized, weaklyMemoized } from "../base/memo.ts";
import { LAYER_STATE, LayerPoint, stressLimitOf } from "../elements/shells/layer_state.ts";
import { vonMises } from "../materials/yield_surface.ts";
import type { ElementValues } from "../procedures/frame.ts";
import { asWall, type Section } from "../elements/families.ts";
import { levelOf, type WallSection, type WallSide } from "../elements/shells/layup.ts";
import { WallPoint } from "../elements/shells/wall_state.ts";
import { type Material, STATE } from "../materials/material.ts";
import type { Averages, NodalAverages } from "./nodal_averages.ts";
import type { Zones } from "./zones.ts";

const layersOf = weaklyMemoized((walls: ElementValues) =>
  memoized((layer: number): ElementValues => ({ ...walls, layer, size: LAYER_STATE.size }))
);

/** What must be recovered to read a source of a frame's walls at a side. */
export function wallValuesFor(walls: ElementValues, source: string, side: WallSide): ElementValues {
  if (walls.from !== "unknowns" || !walls.isFinite && !walls.history) return walls;
  return layersOf(walls)(source === "state" ? side.layer ?? 0 : 0);
}

/** The rows of the `others`, which are solids and plane elements, and then those of the walls. */
export class WallAverages implements Averages {
  readonly #point = new WallPoint();
  readonly #layerPoint = new LayerPoint();
  readonly #offset: number;

  /** `source` is "state", "shellForce" or "shellMoment". A wall that lacks the `side` has no rows of the first. */
  constructor(
    private readonly walls: NodalAverages,
    private readonly zones: Zones,
    private readonly source: string,
    private readonly side: WallSide,
    private readonly others?: NodalAverages,
  ) {
    this.#offset = others?.nodes.length ?? 0;
  }

  rowOf(node: number, element?: number): number {
    const other = this.others?.rowOf(node, element) ?? -1;
    if (other >= 0) return other;
    const own = this.walls.rowOf(node, element);
    return element === undefined || own < 0 || this.#has(own) ? this.#firstFrom(own) : -1;
  }

  rowAfter(row: number): number {
    if (row >= this.#offset) return this.#firstFrom(this.walls.rowAfter(row - this.#offset));
    const next = this.others!.rowAfter(row);
    return next >= 0 ? next : this.#firstFrom(this.walls.rowOf(this.others!.nodes[row]));
  }

  rawAt(row: number): Float64Array {
    if (row < this.#offset) return this.others!.rawAt(row);
    const { walls, source } = this;
    const own = row - this.#offset;
    const raw = new Float64Array(source === "state" ? STATE.size : 6);
    const point = walls.source.layer === undefined ? this.#point : this.#layerPoint;
    point.moveTo(walls.rawAt(own), this.#sectionAt(own), walls.dofs.model.mesh.position(walls.nodes[own]));
    if (source === "shellForce") point.fillForce(raw);
    else if (source === "shellMoment") point.fillMoment(raw);
    else if (point instanceof LayerPoint) point.fillState(raw, this.side.at, this.materialAt(row));
    else {
      const { layer, share } = levelOf(this.#sectionAt(own).layup, this.side)!;
      this.#point.fillState(raw, layer, share);
    }
    return raw;
  }

  materialAt(row: number): Material {
    if (row < this.#offset) return this.others!.materialAt(row);
    const { layup } = this.#sectionAt(row - this.#offset);
    return layup.layers[levelOf(layup, this.side)?.layer ?? 0].material;
  }

  zoneAt(row: number): number {
    return row < this.#offset ? this.others!.zoneAt(row) : this.walls.zoneAt(row - this.#offset);
  }

  limitToYield(raw: Float64Array, material: Material, rows: readonly number[]): void {
    if (rows[0] < this.#offset) return this.others!.limitToYield(raw, material, rows);
    if (this.source !== "state" || this.walls.source.layer === undefined) return;
    raw[STATE.plasticStrain] = Math.max(0, raw[STATE.plasticStrain]);
    // The whole stress is scaled, so that none acts along the normal. The transverse shear of the nodes may pass the limit.
    const ofNodes = rows.map((row) => vonMises(this.rawAt(row)));
    const limit = Math.max(stressLimitOf(this.materialAt(rows[0]), raw[STATE.plasticStrain]), ...ofNodes);
    const kept = Math.min(1, limit / vonMises(raw));
    for (let c = 0; c < 6; c++) raw[STATE.stress + c] *= kept;
  }

  #sectionAt(own: number): WallSection {
    return asWall(this.zones.sections[this.walls.zoneAt(own)])!;
  }

  #has(own: number): boolean {
    return this.source !== "state" || (this.side.layer ?? 1) <= this.#sectionAt(own).layup.layers.length;
  }

  /** The first row that has the side, among those of a node from one of the walls' own on. */
  #firstFrom(first: number): number {
    let own = first;
    while (own >= 0 && !this.#has(own)) own = this.walls.rowAfter(own);
    return own < 0 ? -1 : own + this.#offset;
  }
}

/** Every side at which an extreme is sought: both faces and the middle of each layer. */
export function searchedSides(sections: readonly Section[]): WallSide[] {
  const most = sections.reduce((most, section) => Math.max(most, asWall(section)?.layup.layers.length ?? 0), 0);
  const layers = most > 1 ? Array.from({ length: most }, (_, k) => ({ layer: most - k })) : [{}];
  return layers.flatMap((layer) => (["top", "bottom", "middle"] as const).map((at) => ({ at, ...layer })));
}
