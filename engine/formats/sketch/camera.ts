// The parallel projection of a sketch.
import { AXES, cross, dot, normalize, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import { isPlaneModel } from "../plane_view.ts";

/** The picture's units are half pixels, so that whole numbers are fine enough. */
export const WIDTH = 1040;
const MOST_HEIGHT = 680;
const LEAST_HEIGHT = 240;
const MARGIN = 90;

/** A model whose depth in z is less than this share of its width is seen from higher up. */
const FLAT = 0.153;

/** No edge or face of a box, or of its diagonals, is seen end on from these directions. */
const FROM_THE_SIDE: Vec3 = [0.53, -1, 0.61];
const FROM_ABOVE: Vec3 = [0.37, -0.83, 1];

/** Places are rounded to this, and off the round numbers that symmetry gives, so that last digits change no picture. */
const GRAIN = 1 / 16;
const GRAIN_OFFSET = 0.37;

/** A place in the picture: x to the right, y down, and z toward the viewer. */
export type Spot = Vec3;

export class Camera {
  readonly height: number;
  /** The unit vector from the model to the viewer. */
  readonly toViewer: Vec3;
  /** The model's extent along x, y and z. */
  readonly size: Vec3;
  readonly centre: Vec3;
  readonly #axes: Vec3[];
  readonly #middle: Vec3;
  readonly #zoom: number;

  constructor(mesh: Mesh) {
    const box = boxAlong(mesh, AXES);
    this.size = box.size;
    this.centre = box.middle;
    const slanted = box.size[2] < FLAT * Math.min(box.size[0], box.size[1]) ? FROM_ABOVE : FROM_THE_SIDE;
    const isFaceOn = isPlaneModel(mesh);
    this.toViewer = normalize(isFaceOn ? AXES[2] : slanted);
    const right = normalize(cross(AXES[isFaceOn ? 1 : 2], this.toViewer));
    this.#axes = [right, cross(right, this.toViewer), this.toViewer];
    const { size: [width, height], middle } = boxAlong(mesh, this.#axes);
    const zoom = Math.min((WIDTH - 2 * MARGIN) / width, (MOST_HEIGHT - 2 * MARGIN) / height);
    this.#zoom = Number.isFinite(zoom) ? zoom : 1;
    this.#middle = middle;
    this.height = Math.max(LEAST_HEIGHT, 2 * Math.round(height * this.#zoom / 2 + MARGIN));
  }

  spotOf(point: Vec3): Spot {
    const [x, y, z] = subtract(this.#along(point), this.#middle).map((length) => snap(length * this.#zoom));
    return [WIDTH / 2 + x, this.height / 2 + y, z];
  }

  /** How a direction of the model appears, for a length in the picture's units. */
  shiftOf(direction: Vec3, length: number): Spot {
    return this.#along(normalize(direction)).map((part) => snap(part * length)) as Spot;
  }

  #along(point: Vec3): Vec3 {
    return this.#axes.map((axis) => dot(axis, point)) as Vec3;
  }
}

function snap(length: number): number {
  return GRAIN * Math.floor(length / GRAIN + GRAIN_OFFSET);
}

/** The box round a mesh whose edges run along three perpendicular axes, in the coordinates of those axes. */
export function boxAlong(mesh: Mesh, axes: readonly Vec3[]): { size: Vec3; middle: Vec3 } {
  const low: Vec3 = [Infinity, Infinity, Infinity];
  const high: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let node = 0; node < mesh.nodeCount; node++) {
    const position = mesh.position(node);
    for (let i = 0; i < 3; i++) {
      const along = dot(axes[i], position);
      low[i] = Math.min(low[i], along);
      high[i] = Math.max(high[i], along);
    }
  }
  return { size: subtract(high, low), middle: low.map((least, i) => (least + high[i]) / 2) as Vec3 };
}
