// The weight of a shell that is offset, or whose layers differ, hangs on an arm. That arm turns with the nodes.
import { quaternionOf, rotate } from "../../base/rotation.ts";
import { addAt, type Vec3, vec3At } from "../../base/vec3.ts";
import { asWall, type Section } from "../../elements/families.ts";
import { type Load, usesTime } from "../../model/conditions.ts";
import type { Dofs } from "../dofs.ts";
import type { LocalResponse, Term } from "../term.ts";
import type { Level } from "./kind.ts";
import { loadKindOf } from "./kinds.ts";

type Levers = Map<number, Float64Array>;

/** The moments of a body load on such walls, with the sign of an internal force. */
export class WallWeight implements Term {
  #parts: { levers: Levers; factor: number }[] = [];
  #steady?: Levers;

  private constructor(private readonly dofs: Dofs, private readonly load: Load) {}

  static of(dofs: Dofs, load: Load): WallWeight | undefined {
    const isUneven = (section: Section): boolean => {
      const layup = asWall(section)?.layup;
      return layup !== undefined && (layup.layers.length > 1 || layup.offset !== 0);
    };
    const actsInVolume = load.kind === "body" || load.kind === "acceleration";
    return actsInVolume && dofs.model.sections.some(isUneven) ? new WallWeight(dofs, load) : undefined;
  }

  /** The load becomes the sum of itself at these levels. Its moments at rest are taken out of the `fixed` forces. */
  setLevels(levels: readonly Level[], fixed: Float64Array): void {
    this.#parts = levels.map(({ time, factor }) => ({
      levers: usesTime(this.load) ? this.#leversAt(time) : this.#steady ??= this.#leversAt(0),
      factor,
    }));
    for (const { levers, factor } of this.#parts) {
      for (const [block, lever] of levers) addAt(fixed, block, momentOf(lever), -factor);
    }
  }

  couples(): number[][] {
    return [];
  }

  matrices(): [] {
    return [];
  }

  /** With A = Σ arm fᵀ, a spin w changes the moment by (A − tr A) w. The matrix is the symmetric part. */
  *responses(values: Float64Array): Iterable<LocalResponse> {
    for (const { levers, factor } of this.#parts) {
      for (const [block, lever] of levers) {
        const turn = quaternionOf(vec3At(values, block));
        const columns = [0, 1, 2].map((j) => rotate(turn, [lever[j], lever[3 + j], lever[6 + j]]));
        const A = lever.map((_, k) => factor * columns[k % 3][k / 3 | 0]);
        const trace = A[0] + A[4] + A[8];
        yield {
          slots: [block],
          force: Float64Array.from(momentOf(A), (moment) => -moment),
          matrix: A.map((entry, k) => (k % 4 === 0 ? trace : 0) - (entry + A[3 * (k % 3) + (k / 3 | 0)]) / 2),
        };
      }
    }
  }

  #leversAt(time: number): Levers {
    const { dofs, load } = this;
    const levers: Levers = new Map();
    loadKindOf(load).addTo({ force: new Float64Array(dofs.size), dofs, time, factor: 1, levers }, load);
    return levers;
  }
}

function momentOf(A: Float64Array): Vec3 {
  return [A[5] - A[7], A[6] - A[2], A[1] - A[3]];
}
