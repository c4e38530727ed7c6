import { add, addScaled, distance, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Model } from "../../model/model.ts";
import type { Station } from "../../results/beams.ts";
import { boundsOf } from "../../results/summary.ts";
import { beamElements, beamOf } from "../../system/beams/beam_of.ts";
import { Points } from "../points.ts";
import { drawBar, outlinesOf } from "./beam_bars.ts";
import { type CoilDrawing, drawSprings, type Pull } from "./coils.ts";
import type { PagePart } from "./page_data.ts";
import { shownParts } from "./parts.ts";
import { type Drawing, drawSkin, skinFaces } from "./skin.ts";

interface PlacedStation extends Station {
  readonly position: Vec3;
}

/**
 * Each beam is drawn in up to this many pieces, and in fewer where there would be more than `ALL_PIECES`. The number is
 * even, since a beam loaded along its length bends most about its middle.
 */
const BEAM_PIECES = 8;
const ALL_PIECES = 4000;
/** A beam is drawn at least this many model radii thick, since a thinner one could not show its colour. */
const THINNEST_BEAM = 0.012;

/** What is drawn. Results are known at sites: the `points`, then the `stations`. Each vertex shows one site. */
export class Scene implements Drawing, CoilDrawing {
  readonly centre: Vec3;
  readonly radius: number;
  readonly points: Points;
  readonly stations: PlacedStation[] = [];
  /** Each vertex has a site, and one on a beam or a spring also has an offset from it. */
  readonly sites: number[] = [];
  readonly offsets: (Vec3 | undefined)[] = [];
  readonly triangles: number[] = [];
  readonly edges: number[] = [];
  readonly outline: number[] = [];
  readonly coils: number[] = [];
  readonly parts: PagePart[] = [];
  /** By vertex, for those of coils. */
  readonly pulls = new Map<number, Pull>();
  /** The vertex of each point, or −1 for a point that is not drawn. */
  readonly #vertexOfPoint: Int32Array;

  constructor(readonly model: Model) {
    const { mesh } = model;
    const [low, high] = mesh.derived(boundsOf);
    this.centre = scale(add(low, high), 0.5);
    this.radius = distance(low, high) / 2 || 1;
    this.points = new Points(model);
    this.#vertexOfPoint = new Int32Array(this.points.nodes.length).fill(-1);
    const parts = shownParts(model);
    const partOf = new Int32Array(mesh.elementCount);
    parts.forEach(({ elements }, part) => elements.forEach((element) => partOf[element] = part));
    const faces = Map.groupBy(skinFaces(mesh, partOf), ({ element }) => partOf[element]);
    const beams = mesh.derived(beamElements);
    const beamsOfParts = Map.groupBy(beams, (element) => partOf[element]);
    const pieces = Math.min(BEAM_PIECES, 2 * Math.ceil(ALL_PIECES / 2 / beams.length));
    parts.forEach(({ name }, part) => {
      drawSkin(this, model, faces.get(part) ?? [], (entry) => this.#vertexAt(this.points.connectivity[entry]));
      for (const element of beamsOfParts.get(part) ?? []) this.#drawBeam(element, pieces);
      this.parts.push({
        name,
        triangles: this.triangles.length,
        edges: this.edges.length,
        outline: this.outline.length,
      });
    });
    drawSprings(this, model);
  }

  vertexNear(node: number, offset: Vec3, pull?: Pull): number {
    const vertex = this.#addVertex(node, offset);
    if (pull) this.pulls.set(vertex, pull);
    return vertex;
  }

  /** Whether a site lies in a shell or a membrane, and so has sides. */
  isOnWall(site: number): boolean {
    const owner = this.points.owners[site];
    return owner !== undefined && this.model.mesh.typeOf(owner).family.isWall;
  }

  get siteCount(): number {
    return this.points.nodes.length + this.stations.length;
  }

  stationOf(site: number): PlacedStation | undefined {
    return site < this.points.nodes.length ? undefined : this.stations[site - this.points.nodes.length];
  }

  /** The position of a site, in view coordinates. */
  positionOf(site: number, offset: Vec3 = [0, 0, 0]): Vec3 {
    const position = this.stationOf(site)?.position ?? this.model.mesh.position(this.points.nodes[site]);
    return scale(add(subtract(position, this.centre), offset), 1 / this.radius);
  }

  /** A point's node id, or the negated element id of a station. */
  idOf(site: number): number {
    const { nodeIds, elementIds } = this.model.mesh;
    const station = this.stationOf(site);
    return station ? -elementIds.idOf(station.element) : nodeIds.idOf(this.points.nodes[site]);
  }

  describe(site: number): string {
    if (this.stationOf(site)) return `element ${-this.idOf(site)}`;
    const isInside = this.#vertexOfPoint[site] < 0 && this.points.owners[site] !== undefined;
    return `node ${this.idOf(site)}${isInside ? ", inside" : ""}`;
  }

  #vertexAt(point: number): number {
    if (this.#vertexOfPoint[point] < 0) this.#vertexOfPoint[point] = this.#addVertex(point);
    return this.#vertexOfPoint[point];
  }

  #addVertex(site: number, offset?: Vec3): number {
    this.offsets.push(offset);
    return this.sites.push(site) - 1;
  }

  #drawBeam(element: number, pieces: number): void {
    const { mesh, sections } = this.model;
    if (!sections[element]) {
      return void this.outline.push(...Array.from(mesh.nodesOf(element), (node) => this.#vertexAt(node)));
    }
    const beam = beamOf(this.model, element);
    const [, yAxis, zAxis] = beam.axes;
    const sites = Array.from({ length: pieces + 1 }, (_, k) => {
      this.stations.push({ element, fraction: k / pieces, position: beam.position(beam.length * k / pieces) });
      return this.siteCount - 1;
    });
    const axis = sites.map((site) => this.#addVertex(site));
    for (let k = 0; k < pieces; k++) this.outline.push(axis[k], axis[k + 1]);
    for (const outline of outlinesOf(beam.section.profile, THINNEST_BEAM * this.radius)) {
      const offsets = outline.map(([y, z]) => addScaled(scale(yAxis, y), zAxis, z));
      drawBar(this, sites.map((site) => offsets.map((offset) => this.#addVertex(site, offset))));
    }
  }
}
