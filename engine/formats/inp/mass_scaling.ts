// CalculiX adds mass to each element whose stable increment is under the fourth field of *FREQUENCY.
import { InputError } from "../../base/errors.ts";
import { distance } from "../../base/vec3.ts";
import type { Deck } from "./deck.ts";
import { waveModulusOf } from "./keywords/elasticity.ts";
import type { DeckMaterial } from "./keywords/materials.ts";

/** No usable element has a stable increment under this share of a wave's time along the mesh's shortest edge. */
const SURELY_STABLE = 1e-3;

export function refuseMassScaling({ mesh }: Deck, materials: readonly DeckMaterial[], leastIncrement: number): void {
  let speed = 0;
  for (const { elastic, density = Infinity } of materials) {
    speed = Math.max(speed, elastic ? Math.sqrt(waveModulusOf(elastic) / density) : Infinity);
  }
  const run = speed * leastIncrement / SURELY_STABLE;
  const mayScale = mesh.kinds.some(({ type }, cell) => {
    const corners = type ? mesh.cornersOf(cell).map((node) => mesh.position(node)) : [];
    return corners.some((a, k) => corners.slice(k + 1).some((b) => distance(a, b) < run));
  });
  if (!mayScale) return;
  throw new InputError(
    "The fourth field is a least increment, for which CalculiX scales the mass. Mass scaling is not supported. " +
      "Remove the field for the frequencies of the true mass.",
  );
}
