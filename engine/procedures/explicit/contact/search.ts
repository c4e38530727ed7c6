// Finds the faces that lie near each sensor, in n log n.
import { boxAround, BoxTree } from "../../../base/box_tree.ts";
import { memoized } from "../../../base/memo.ts";
import { norm, subtract, type Vec3 } from "../../../base/vec3.ts";
import { elementsAt } from "../../../model/topology.ts";
import { TilePoint } from "../../../system/mortar/placed_tile.ts";
import { Foot, type MovingSurface } from "./moving_surface.ts";
import type { ContactFace, Sensor, SensorPlace } from "./surface.ts";
import { inner } from "./vectors.ts";

/** A sensor that slides off a face is carried until it is this share of the face's width beyond it. */
export const MARGIN = 0.1;

/** A sensor feels a face in full if their normals have a cosine below −2 times this, and not at all above −1 times. */
const OPPOSED = 0.2;

/** A face whose normal has a greater cosine with a sensor's cannot come to oppose it before the next search. */
const ALIKE = 0.7;

/** An overlap under this share of the depths of both sides is one of these two faces, and not of the far sides of their bodies. */
const PLAUSIBLE = 0.4;

/** A foot this near to its face lies on it. It allows for faces of one size that swell differently. */
export const ON_FACE = 2e-3;

/** Whether a sensor may touch a face. */
export type MayTouch = (sensor: Sensor, face: ContactFace) => boolean;

/** How squarely a sensor meets a face of some normal: 1 in full, and 0 or less if it does not. */
export function facing(normal: Vec3, own: Vec3, tip?: Vec3): number {
  const cosine = Math.min(inner(normal, own), tip ? inner(normal, tip) : 1);
  return Math.min(1, -cosine / OPPOSED - 1);
}

/** How far the side of a wall that a sensor stands for reaches toward a face. */
export function reachOf({ lift }: Sensor, normal: Vec3, own: Vec3): number {
  return lift === 0 ? 0 : -lift * inner(normal, own);
}

export class NearFaces {
  readonly #tree: BoxTree;
  readonly #normalOf: (face: ContactFace) => Vec3;

  /** `reach` gives how far from a face a sensor counts as near. */
  constructor(readonly moving: MovingSurface, readonly pairing: MayTouch, reach: (face: ContactFace) => number) {
    const { x, surface: { faces } } = moving;
    const boxes = new Float64Array(6 * faces.length);
    faces.forEach((face, k) => {
      const { nodes, size, lifts = [0], shape } = face.tile;
      // A quadratic face may bulge beyond its nodes.
      const wider = reach(face) + Math.max(...lifts) + MARGIN * shape.order * size;
      for (let i = 0; i < 3; i++) {
        let low = Infinity;
        let high = -Infinity;
        for (const node of nodes) {
          low = Math.min(low, x[3 * node + i]);
          high = Math.max(high, x[3 * node + i]);
        }
        boxes[6 * k + i] = low - wider;
        boxes[6 * k + 3 + i] = high + wider;
      }
    });
    this.#tree = new BoxTree(boxes);
    this.#normalOf = memoized((face: ContactFace) => moving.meanNormalOf(face));
  }

  /** The faces that a place may touch, but for those of its own elements. It looks `further` than the reach. */
  near(place: SensorPlace, further = 0): ContactFace[] {
    const { moving, pairing } = this;
    const { faces, mesh } = moving.surface;
    const { sensors, node, isBlade, rims } = place;
    const own = node === undefined ? [sensors[0].faces[0].tile.element] : elementsAt(mesh, node);
    const reach = further + Math.max(...sensors.map(({ lift }) => lift));
    const atRest = node === undefined ? mesh.centreOf(sensors[0].faces[0].tile.nodes) : mesh.position(node);
    const found: ContactFace[] = [];
    this.#tree.visit(Float64Array.from(boxAround(moving.positionOf(place), reach)), (k) => {
      const face = faces[k];
      if (own.includes(face.tile.element) || isAcrossMaterial(atRest, sensors[0].faces[0], face)) return;
      const mayTouch = (sensor: Sensor): boolean =>
        pairing(sensor, face) &&
        (isBlade || rims !== undefined || inner(moving.normalOf(sensor), this.#normalOf(face)) < ALIKE);
      if (sensors.some(mayTouch)) found.push(face);
    });
    return found;
  }

  /**
   * For each sensor of a place, the gap to the nearest face that lies opposite. `isBehind` tells that the only such faces
   * have it far behind them.
   */
  gapsAt(place: SensorPlace): { gap?: number; isBehind: boolean }[] {
    const { moving } = this;
    const position = moving.positionOf(place);
    const tip = moving.tipOf(place);
    const found = place.sensors.map((): { gap?: number; isBehind: boolean } => ({ isBehind: false }));
    for (const face of this.near(place)) {
      const [r, s] = face.tile.shape.centre;
      if (!moving.project(FOOT, face, position, r, s) || FOOT.outside > ON_FACE) continue;
      place.sensors.forEach((sensor, k) => {
        const own = moving.normalOf(sensor);
        if (!this.pairing(sensor, face) || !(facing(FOOT.normal, own, tip) > 0)) return;
        const gap = FOOT.height - FOOT.lift - reachOf(sensor, FOOT.normal, own);
        if (-gap > PLAUSIBLE * (sensor.depth + face.tile.depth)) found[k].isBehind = true;
        else found[k].gap = Math.min(gap, found[k].gap ?? Infinity);
      });
    }
    return found.map(({ gap, isBehind }) => ({ gap, isBehind: isBehind && gap === undefined }));
  }
}

const FOOT = new Foot();
const POINT = new TilePoint();

/** Whether a place on the face `own` lies near and behind a face of the same solid at rest, as it does across a blade. */
function isAcrossMaterial(atRest: Vec3, own: ContactFace, { body, tile }: ContactFace): boolean {
  if (body !== own.body || tile.lifts) return false;
  const [r, s] = tile.shape.centre;
  const { position, normal } = POINT.moveTo({ tile, x: tile.rest }, r, s);
  const arm = subtract(atRest, position);
  return inner(arm, normal) < -1e-6 * tile.size && norm(arm) < own.tile.size + tile.size;
}

/** A gap is known up to this many times the size of the face that lies opposite. */
const SURVEYED = 2;

/** A search for the gaps that results give, and that `adjust` closes. */
export function surveyOf(moving: MovingSurface, pairing: MayTouch, adjust = 0): NearFaces {
  return new NearFaces(moving, pairing, ({ tile }) => Math.max(adjust, SURVEYED * tile.size));
}
