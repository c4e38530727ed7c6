// Neighbouring walls whose tops lie on opposite sides.
import { sin } from "../../base/math.ts";
import { Groups } from "../../base/groups.ts";
import { plural } from "../../base/text.ts";
import { asWall } from "../../elements/families.ts";
import type { Layup } from "../../elements/shells/layup.ts";
import { actsIn, type Step } from "../../model/conditions.ts";
import { followsSurface } from "../../model/load_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Model } from "../../model/model.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE, wallElements } from "../../model/topology.ts";
import { wallJoints } from "../../model/wall_joints.ts";
import { isShell, surfaceEdges } from "../surface_edges.ts";
import { andMore, elementAndOrigin } from "./wording.ts";

/** Per wall, the sign of the push that the pressures of some steps give it along its normal. */
function pushes({ mesh, loads }: Model, steps: readonly Step[]): Int8Array {
  const signs = new Int8Array(mesh.elementCount);
  for (const load of loads.filter(followsSurface).filter((load) => steps.some((step) => actsIn(load, step)))) {
    const sign = Math.sign(load.value.constant ?? 1);
    for (const face of load.faces) signs[elementOfFace(face)] = face % FACE_STRIDE === BOTTOM_FACE ? sign : -sign;
  }
  return signs;
}

/** What depends on the normals of both of two walls, in words. */
function consequencesOf(model: Model, steps: readonly Step[]): (elements: readonly number[]) => string[] {
  const signs = pushes(model, steps);
  const graded = model.temperatures.filter((applied) => applied.gradient && steps.some((step) => actsIn(applied, step)))
    .map(({ elements }) => elements && new Set(elements));
  const isLayered = ({ layers }: Layup): boolean =>
    layers.some(({ material, thickness, angle }, k) => {
      const mirror = layers[layers.length - 1 - k];
      return material !== mirror.material || thickness !== mirror.thickness ||
        Math.abs(sin(angle + mirror.angle)) > 1e-9;
    });
  return (elements) => {
    const [one, other] = elements.map((element) => asWall(model.sections[element])!.layup);
    const effects: [boolean, string][] = [
      [signs[elements[0]] * signs[elements[1]] > 0, "the pressure pushes them opposite ways"],
      [isLayered(one) && isLayered(other), "their layers are stacked opposite ways"],
      [one.offset * other.offset > 0, "their offsets lie on opposite sides"],
      [
        elements.every((element) => graded.some((set) => set?.has(element) ?? true)),
        "the temperature gradient bends them opposite ways",
      ],
    ];
    return effects.filter(([holds]) => holds).map(([, words]) => words);
  };
}

/** The walls on the lesser side of a joint, as far as they reach without crossing another such joint. */
function lesserSide(mesh: Mesh, elements: readonly number[]): { element: number; count: number } {
  const groups = new Groups(mesh.elementCount);
  for (const joint of mesh.derived(wallJoints)) if (!joint.isOpposed) groups.uniteAll(joint.elements);
  return elements.map((element) => ({
    element,
    count: mesh.derived(wallElements).filter((other) => groups.of(other) === groups.of(element)).length,
  })).reduce((first, second) => first.count < second.count ? first : second);
}

/** `steps` are the structural ones. Across a fold, the sides of results are parted anyway. */
export function opposedNormalWarnings(model: Model, steps: readonly Step[]): string[] {
  const { mesh } = model;
  if (steps.length === 0 || !mesh.derived(surfaceEdges).hasOpposed) return [];
  const consequences = consequencesOf(model, steps);
  const found = mesh.derived(wallJoints).filter(({ isOpposed }) => isOpposed).map(({ elements, isFold }) => {
    const hasSides = !isFold && elements.every((element) => isShell(mesh, element));
    return {
      elements,
      effects: [...consequences(elements), ...hasSides ? [`results on "top" are those of opposite faces`] : []],
    };
  }).filter(({ effects }) => effects.length > 0).sort((a, b) => b.effects.length - a.effects.length);
  return found.slice(0, 1).map(({ elements, effects }) => {
    const [one, other] = elements.map((element) => elementAndOrigin(mesh, element));
    const { element, count } = lesserSide(mesh, elements);
    const others = count > 1 ? ` and the ${plural(count - 1, "other")} that face its way` : "";
    return `The neighbours ${one} and ${other} have opposed normals, so ${effects.join(", and ")}.${
      andMore(found.length, "edge")
    } ` +
      `Turn over element ${
        mesh.elementIds.idOf(element)
      }${others}: list their corners, or those of their patch, the other way round.`;
  });
}
