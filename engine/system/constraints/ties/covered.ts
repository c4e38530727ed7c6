// Loads that come from the surroundings, but lie on faces that a tie covers. Parts that share their nodes have no such faces.
import { formatNumber, formatPoint, quote } from "../../../base/text.ts";
import { actingIn, describeCondition, type Load, type Step } from "../../../model/conditions.ts";
import { tiesAmong } from "../../../model/constraint_kinds.ts";
import { sampleFacet } from "../../../model/integration.ts";
import { followsSurface, loaded, loadTraitsOf } from "../../../model/load_kinds.ts";
import type { Mesh } from "../../../model/mesh.ts";
import type { Model } from "../../../model/model.ts";
import { faceOf } from "../../../model/topology.ts";
import { isWall, type TiePatch } from "./patch.ts";
import { knownTie } from "./rows.ts";

/** A smaller share of a load's area is not worth a warning. */
const NOTABLE = 0.01;

function areaOf(mesh: Mesh, face: number): number {
  let area = 0;
  sampleFacet(mesh, faceOf(mesh, face), ({ weight }) => area += weight);
  return area;
}

/** The faces of solids and plane elements that the ties of a step cover, on either side. */
function coveredIn(model: Model, step: Step, faces: ReadonlySet<number>): TiePatch[] {
  return tiesAmong(actingIn(model.constraints, step))
    .filter(({ on, to }) => [...on, ...to].some((face) => faces.has(face)))
    .flatMap((tie) => knownTie(model, tie).seams)
    .flatMap(({ patches, reversed }) => reversed ? [...patches, ...reversed().patches] : [])
    .filter(({ tile }) => !isWall(tile!));
}

export function coveredLoadWarnings(model: Model, step: Step): string[] {
  const { mesh } = model;
  if (tiesAmong(model.constraints).length === 0) return [];
  const loads = actingIn(model.loads, step).filter((load) => loadTraitsOf(load).isFromOutside);
  const facesOf = (some: Load[]): Set<number> => new Set(some.flatMap((load) => loaded("faces", load)));
  const patches = Map.groupBy(coveredIn(model, step, facesOf(loads)), ({ tile }) => tile!.tile.face);
  const pressed = facesOf(loads.filter(followsSurface));
  // Pressures on both sides of a tie cancel.
  const counts = (load: Load, { partners }: TiePatch): boolean =>
    !followsSurface(load) || !partners.every(({ tile }) => pressed.has(tile.face));
  for (const load of patches.size > 0 ? loads : []) {
    const faces = loaded("faces", load);
    const covers = faces.map((face) =>
      Math.min(1, (patches.get(face) ?? []).reduce((sum, patch) => sum + (counts(load, patch) ? patch.cover : 0), 0))
    );
    const areas = faces.map((face) => areaOf(mesh, face));
    const share = areas.reduce((sum, area, k) => sum + area * covers[k], 0) / areas.reduce((a, b) => a + b, 0);
    // A pressure or a flux on the joint alone is put there on purpose.
    if (!(share > NOTABLE) || share > 1 - NOTABLE && !("ambient" in load)) continue;
    const place = mesh.centreOf(faceOf(mesh, faces[covers.findIndex((cover) => cover > NOTABLE)]).nodes);
    return [
      `In step ${quote(step.name)} a tie covers ${formatNumber(100 * share, 2)}% of the area of ${
        describeCondition(load)
      }, as near ${
        formatPoint(place)
      }. The load acts there too, as if the joint were open. Leave those faces out with ` +
      `"except", or mesh the parts with "join": "bonded".`,
    ];
  }
  return [];
}
