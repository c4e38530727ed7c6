// What the last three meshes of a study say of the place where each result lies.
import { memoized } from "../base/memo.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { Model } from "../model/model.ts";
import { traitsOf } from "../model/step_kinds.ts";
import type { StudyReading } from "./readings.ts";
import { type EnergyShare, refinementAt, unrefinedBulk } from "./refinement.ts";
import { causeAt } from "./singular_causes.ts";
import type { Place } from "./verdict.ts";

export interface Findings {
  /** The size of the elements at its position, on the last three meshes. */
  elementSizes?: number[];
  /** The count of directions in which the elements there were refined, if that is not all; and 2 if they are surfaces. */
  refinedDirections?: number;
  dimension?: number;
  /** A place on which it depends and at which the mesh did not get finer, with the size of the elements there. */
  unrefined?: { position: Vec3; elementSizes: number[] };
}

export function momentKey({ step, mode }: Pick<StudyReading, "step" | "mode">): string {
  return JSON.stringify([step, mode]);
}

export class Evidence {
  readonly #bulkOf = memoized((key: string): Vec3 | undefined =>
    unrefinedBulk(this.models, this.shares.get(key)!, this.ratio, this.#isLinearStatic(JSON.parse(key)[0]))
  );

  /** `shares` are those of the finest model, by `momentKey`. */
  constructor(readonly models: readonly Model[], readonly shares: Map<string, EnergyShare[]>, readonly ratio: number) {}

  /** In such a step a straight beam is exact, however it is divided. */
  #isLinearStatic(step: string): boolean {
    const { isLinear, hasInertia, axis } = traitsOf(this.models[2].steps.get(step));
    return isLinear && !hasInertia && axis === "none";
  }

  /** A stress or a strain depends on the elements at its place. Any other result depends on those that deform, too. */
  about(reading: StudyReading): { place: Place; findings: Findings; cause?: string } {
    const { models, ratio } = this;
    const { position, quantity, step } = reading;
    const measure = (point?: Vec3): ReturnType<typeof refinementAt> =>
      point && refinementAt(models, point, ratio, this.#isLinearStatic(step));
    const local = measure(position);
    const isLocal = local !== undefined && quantity?.field.isLocal === true;
    const stale = local?.isRefined === false ? position : isLocal ? undefined : this.#bulkOf(momentKey(reading));
    const cause = position && quantity?.field.canBeSingular ? causeAt(models[2], models[1], step, position) : undefined;
    return {
      place: {
        isRefined: !stale,
        ratios: isLocal ? local.ratios : undefined,
        isSurelySingular: cause?.isCertain,
      },
      findings: {
        ...local && { elementSizes: local.sizes },
        ...local?.isRefined && local.directions < local.dimension &&
          { refinedDirections: local.directions, ...local.dimension < 3 && { dimension: local.dimension } },
        ...stale && { unrefined: { position: stale, elementSizes: measure(stale)!.sizes } },
      },
      cause: cause?.text,
    };
  }
}
