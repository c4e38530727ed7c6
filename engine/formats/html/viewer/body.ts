import { BufferAttribute, BufferGeometry, Group, LineSegments, Mesh, type Raycaster, Vector3 } from "three";
import { DATA_IDS } from "../page_data.ts";
import { bufferOf, type FrameData, ids, positions } from "./data.ts";
import { exaggeration, lineMaterial, NO_LEVEL, surfaceMaterial } from "./materials.ts";
import { entriesShown } from "./parts.ts";

/** With more lines than this, element edges fade, so that they do not hide the contours. */
const CROWDED_LINES = 6000;
const COIL_INK = [0.45, 0.16, 0.6];

/** The model's skin, with its element edges and its outline. The graphics card deforms it. */
export class DrawnModel extends Group {
  readonly #attributes = {
    position: new BufferAttribute(positions, 3),
    motion: new BufferAttribute(new Float32Array(positions.length), 3),
    // The front of a triangle has the first level, and its back the second.
    level: new BufferAttribute(new Float32Array(2 * ids.length).fill(NO_LEVEL), 2),
  };
  readonly #surface = new Mesh(this.#geometry(DATA_IDS.triangles), surfaceMaterial());
  readonly edges: LineSegments;
  readonly undeformed: LineSegments;

  constructor() {
    super();
    const edges = this.#geometry(DATA_IDS.edges);
    const outline = this.#geometry(DATA_IDS.outline);
    const fade = Math.min(1, Math.sqrt(2 * CROWDED_LINES / edges.index!.count));
    this.edges = new LineSegments(edges, lineMaterial(Math.max(0.3 * fade, 0.1), true));
    this.undeformed = new LineSegments(outline, lineMaterial(0.25, false));
    this.add(this.#surface, this.edges, new LineSegments(outline, lineMaterial(0.7, true)), this.undeformed);
    this.add(new LineSegments(this.#geometry(DATA_IDS.coils), lineMaterial(1, true, COIL_INK)));
    for (const child of this.children) child.frustumCulled = false;
  }

  /** Draws all parts but these. */
  hide(parts: readonly number[]): void {
    for (
      const [list, { geometry }] of [["triangles", this.#surface], ["edges", this.edges], [
        "outline",
        this.undeformed,
      ]] as const
    ) {
      const entries = entriesShown(list, parts);
      geometry.index!.set(entries).needsUpdate = true;
      geometry.setDrawRange(0, entries.length);
    }
  }

  /** Shows a frame's fields on the two faces, with the bands spread from `low` to `high`. */
  show(data: FrameData, faces: readonly number[], low: number, high: number): void {
    const { motion, level } = this.#attributes;
    data.fillMotion(motion.array as Float32Array);
    for (let k = 0; k < level.array.length; k++) {
      const value = data.value(faces[k % 2], k >> 1);
      level.array[k] = Number.isNaN(value) ? NO_LEVEL : high > low ? (value - low) / (high - low) : 0.5;
    }
    motion.needsUpdate = level.needsUpdate = true;
  }

  /** Where the vertices are drawn, given the factor on the motion. */
  drawnPositions(factor: number): Float32Array {
    return positions.map((x, k) => x + factor * this.#attributes.motion.array[k]);
  }

  drawnPosition(vertex: number): Vector3 {
    const motion = new Vector3().fromBufferAttribute(this.#attributes.motion, vertex);
    return new Vector3().fromArray(positions, 3 * vertex).addScaledVector(motion, exaggeration.value);
  }

  /** The skin as it is drawn, for rays to meet. */
  drawnSurface(): Mesh {
    const drawn = new BufferGeometry().setIndex(this.#surface.geometry.index)
      .setAttribute("position", new BufferAttribute(this.drawnPositions(exaggeration.value), 3));
    drawn.setDrawRange(0, this.#surface.geometry.drawRange.count);
    return new Mesh(drawn, this.#surface.material);
  }

  /** The vertex nearest to where a ray first meets the skin, and the face that it meets: 0 the front, and 1 the back. */
  pick(raycaster: Raycaster): { vertex: number; face: number } | undefined {
    const [hit] = raycaster.intersectObject(this.drawnSurface());
    if (!hit?.face) return undefined;
    const distance = (vertex: number): number => this.drawnPosition(vertex).distanceTo(hit.point);
    const [vertex] = [hit.face.a, hit.face.b, hit.face.c].sort((a, b) => distance(a) - distance(b));
    return { vertex, face: Number(hit.face.normal.dot(raycaster.ray.direction) > 0) };
  }

  #geometry(indexId: string): BufferGeometry {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(bufferOf(indexId)), 1));
    for (const [name, attribute] of Object.entries(this.#attributes)) geometry.setAttribute(name, attribute);
    return geometry;
  }
}
