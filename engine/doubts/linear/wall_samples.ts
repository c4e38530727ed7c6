// The strains of shells and membranes at a few points, straight from the displacements. They leave out the tying of the
// elements, so on a thin curved wall the stretch at one point is rough, though its mean over an element is sound.
import { memoized, weaklyMemoized } from "../../base/memo.ts";
import { dot, vec3At } from "../../base/vec3.ts";
import { asWall } from "../../elements/families.ts";
import { positionFor, temperatureAt } from "../../elements/point_places.ts";
import type { Shape } from "../../elements/shapes.ts";
import { type Laminate, laminateOf, UNHEATED } from "../../elements/shells/laminate.ts";
import { firstAxisOf, thicknessAt, type WallSection } from "../../elements/shells/layup.ts";
import { dotAt, FRAME, slopeAlong, TangentFrames } from "../../elements/shells/tangent_frames.ts";
import { MAX_ELEMENT_NODES } from "../../elements/types.ts";
import type { Lists } from "../../linalg/lists.ts";
import { gather } from "../../model/mesh.ts";
import { wallElements } from "../../model/topology.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, heatingOf } from "../../system/element_cursor.ts";

/** Where each part of a sample lies among its numbers. The slopes of the shape functions come last, two per node. */
const SAMPLE = { first: 0, second: 3, normal: 6, area: 9, scale: 10, slopes: 11, size: 29 } as const;

const framesOf = memoized((shape: Shape) => {
  const rule = shape.rule(shape.name === "tri3" ? 1 : 2);
  const points = new TangentFrames(shape, rule.map(({ point }) => point));
  return { rule, points, centre: new TangentFrames(shape, [shape.centre]) };
});

const UNTURNED = [1, 0] as const;

/** The components of a wall's axis 1 in a frame. Where its direction does not matter, it is the frame's own. */
export function firstAxisIn(
  frame: Float64Array,
  section: WallSection,
  N: Float64Array,
  x: Float64Array,
): readonly [number, number] {
  if (!laminateOf(section.layup).isDirectional) return UNTURNED;
  const axis = firstAxisOf(section.orientation, positionFor(section, N, x), vec3At(frame, FRAME.normal / 3));
  return [dot(axis, vec3At(frame, FRAME.first / 3)), dot(axis, vec3At(frame, FRAME.second / 3))];
}

/** A cursor over the samples. Strains and forces are in the wall's axes: 11, 22 and 12 of stretch, then of bending. */
export class WallSamples {
  readonly elements: readonly number[];
  /** The samples of the element at place k run from entry k to entry k + 1. */
  readonly start: Int32Array;
  /** What `read` has found: the slopes of the motion along axes 1 and 2, each in the axes 1, 2 and the normal. */
  readonly gradient = new Float64Array(6);
  /** And the strains. Curvatures are scaled to the thickness of the layup, so that its law applies. */
  readonly strains = new Float64Array(6);
  readonly #data: Float64Array;
  readonly #slots: Lists;
  readonly #sums = new Float64Array(6);

  constructor(readonly dofs: Dofs) {
    const { mesh } = dofs.model;
    this.elements = mesh.derived(wallElements);
    this.#slots = dofs.elementSlots();
    this.start = new Int32Array(this.elements.length + 1);
    this.elements.forEach((element, place) => {
      this.start[place + 1] = this.start[place] + framesOf(mesh.typeOf(element).shape).rule.length;
    });
    this.#data = new Float64Array(SAMPLE.size * this.count);
    const x = new Float64Array(3 * MAX_ELEMENT_NODES);
    this.elements.forEach((element, place) => {
      gather(x, mesh.coordinates, mesh.connectivity, element);
      this.#fill(place, x);
    });
  }

  get count(): number {
    return this.start[this.elements.length];
  }

  #fill(place: number, x: Float64Array): void {
    const data = this.#data;
    const section = this.sectionOf(place);
    const { rule, points, centre } = framesOf(this.dofs.model.mesh.typeOf(this.elements[place]).shape);
    centre.moveTo(x);
    points.moveTo(x, centre.frames[0]);
    for (let q = 0; q < rule.length; q++) {
      const frame = points.frames[q];
      const dN = points.gradients[q];
      const at = SAMPLE.size * (this.start[place] + q);
      const [c, s] = firstAxisIn(frame, section, points.values[q], x);
      for (let i = 0; i < 3; i++) {
        data[at + SAMPLE.first + i] = c * frame[FRAME.first + i] + s * frame[FRAME.second + i];
        data[at + SAMPLE.second + i] = c * frame[FRAME.second + i] - s * frame[FRAME.first + i];
        data[at + SAMPLE.normal + i] = frame[FRAME.normal + i];
      }
      data[at + SAMPLE.area] = rule[q].weight * frame[FRAME.area];
      data[at + SAMPLE.scale] = thicknessAt(section, points.values[q]) / section.layup.thickness;
      for (let a = 0, to = at + SAMPLE.slopes; a < dN.length; a += 3, to += 2) {
        const along1 = slopeAlong(frame, 0, dN[a], dN[a + 1]);
        const along2 = slopeAlong(frame, 1, dN[a], dN[a + 1]);
        data[to] = c * along1 + s * along2;
        data[to + 1] = c * along2 - s * along1;
      }
    }
  }

  sectionOf(place: number): WallSection {
    return asWall(this.dofs.model.sections[this.elements[place]])!;
  }

  bends(place: number): boolean {
    return this.dofs.model.mesh.typeOf(this.elements[place]).family.hasRotations;
  }

  areaOf(sample: number): number {
    return this.#data[SAMPLE.size * sample + SAMPLE.area];
  }

  /** The thickness there over that of the layup. */
  scaleOf(sample: number): number {
    return this.#data[SAMPLE.size * sample + SAMPLE.scale];
  }

  /** The layup's law, set to the temperature of a sample. `dofs` holds the temperatures. */
  lawAt(place: number, sample: number, dofs: Dofs): Laminate {
    const element = this.elements[place];
    const laminate = laminateOf(this.sectionOf(place).layup);
    const heating = dofs.heating && heatingOf(elementArrays(dofs), element);
    const N = heating && framesOf(dofs.model.mesh.typeOf(element).shape).points.values[sample - this.start[place]];
    laminate.setHeating(
      !heating || !N ? UNHEATED : {
        temperature: temperatureAt(N, heating.temperatures),
        reference: temperatureAt(N, heating.references),
        gradient: heating.gradients && this.bends(place)
          ? this.scaleOf(sample) * temperatureAt(N, heating.gradients)
          : 0,
      },
    );
    return laminate;
  }

  /** Fills `gradient` and `strains`. The bending strains come from the slopes of θ × n. */
  read(place: number, sample: number, u: Float64Array): void {
    const { gradient, strains } = this;
    const scale = this.bends(place) ? this.scaleOf(sample) : 0;
    if (scale > 0) this.#fillGradient(place, sample, u, 1);
    strains[3] = scale * gradient[1];
    strains[4] = -scale * gradient[3];
    strains[5] = scale * (gradient[4] - gradient[0]);
    this.#fillGradient(place, sample, u, 0);
    strains[0] = gradient[0];
    strains[1] = gradient[4];
    strains[2] = gradient[1] + gradient[3];
  }

  /** Field 0 is the displacement, and field 1 the rotation. */
  #fillGradient(place: number, sample: number, u: Float64Array, field: number): void {
    const { start, items } = this.#slots;
    const data = this.#data;
    const sums = this.#sums;
    const element = this.elements[place];
    const stride = this.bends(place) ? 2 : 1;
    const at = SAMPLE.size * sample;
    for (let i = 0; i < 3; i++) {
      let along1 = 0;
      let along2 = 0;
      for (let k = start[element] + field, from = at + SAMPLE.slopes; k < start[element + 1]; k += stride, from += 2) {
        along1 += data[from] * u[3 * items[k] + i];
        along2 += data[from + 1] * u[3 * items[k] + i];
      }
      sums[i] = along1;
      sums[3 + i] = along2;
    }
    for (let axis = 0; axis < 3; axis++) {
      this.gradient[axis] = dotAt(sums, 0, data, at + 3 * axis);
      this.gradient[3 + axis] = dotAt(sums, 3, data, at + 3 * axis);
    }
  }

  /** Fills the second-order stretch of the last reading, which bends nothing. */
  fillStretch(stretch: Float64Array): void {
    const { gradient } = this;
    stretch[0] = dotAt(gradient, 0, gradient, 0) / 2;
    stretch[1] = dotAt(gradient, 3, gradient, 3) / 2;
    stretch[2] = dotAt(gradient, 0, gradient, 3);
  }

  /** Adds the nodal moments that do the work of the last three of a sample's six forces. */
  addMoments(f: Float64Array, place: number, sample: number, forces: Float64Array): void {
    const { start, items } = this.#slots;
    const data = this.#data;
    const element = this.elements[place];
    const at = SAMPLE.size * sample;
    if (!this.bends(place)) return;
    for (let k = start[element] + 1, from = at + SAMPLE.slopes; k < start[element + 1]; k += 2, from += 2) {
      const aboutSecond = this.scaleOf(sample) * (data[from] * forces[3] + data[from + 1] * forces[5]);
      const aboutFirst = -this.scaleOf(sample) * (data[from + 1] * forces[4] + data[from] * forces[5]);
      for (let i = 0; i < 3; i++) {
        f[3 * items[k] + i] += aboutFirst * data[at + SAMPLE.first + i] + aboutSecond * data[at + SAMPLE.second + i];
      }
    }
  }

  /** Adds ∇Nₐ · N ∇N_b to the square matrix over the element's nodes at `out[to]`. N lies at `forces[at]`. */
  addGeometric(
    out: Float64Array,
    to: number,
    nodeCount: number,
    sample: number,
    forces: Float64Array,
    at: number,
  ): void {
    const data = this.#data;
    const first = SAMPLE.size * sample + SAMPLE.slopes;
    const end = first + 2 * nodeCount;
    for (let a = first, entry = to; a < end; a += 2) {
      const along1 = forces[at] * data[a] + forces[at + 2] * data[a + 1];
      const along2 = forces[at + 2] * data[a] + forces[at + 1] * data[a + 1];
      for (let b = first; b < end; b += 2) out[entry++] += along1 * data[b] + along2 * data[b + 1];
    }
  }
}

/** The load cases of a model share their samples. */
export const wallSamplesOf: (dofs: Dofs) => WallSamples = weaklyMemoized((dofs: Dofs) => new WallSamples(dofs));

/** Fills the six forces of some strains, times a weight. */
export function fillWallForces(
  forces: Float64Array,
  { moduli }: Laminate,
  strains: Float64Array,
  weight: number,
): void {
  for (let c = 0, at = 0; c < 6; c++) {
    let sum = 0;
    for (let d = 0; d < 6; d++) sum += moduli[at++] * strains[d];
    forces[c] = weight * sum;
  }
}
