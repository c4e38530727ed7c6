// Which face of a wall a load acts on, and where across it a result is read.
import { InputError } from "../base/errors.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE, wallElements } from "../model/topology.ts";
import { behaving, integer, literal, mapped, object, oneOf, optional, type Param } from "../script/params.ts";

const across = oneOf(["top", "middle", "bottom"]);
const layerNumber = mapped(
  literal<number>({ type: "integer", minimum: 1 }),
  (layer): WallSide => ({ at: "middle", layer }),
);
const ofLayer = mapped(object({ layer: integer(), at: across }), (side): WallSide => side);

export const resultSide: Param<WallSide | undefined> = optional(
  behaving<WallSide>({
    schema: {
      ...ofLayer.schema,
      type: ["string", "integer", "object"],
      minimum: 1,
      pattern: "^(top|middle|bottom)$",
      title: `"top", "middle", "bottom", a layer's number, or an object {layer, at}`,
    },
    needsParser: (raw, scope) => typeof raw === "object" && ofLayer.needsParser(raw, scope),
    read: (raw, scope) =>
      typeof raw === "string"
        ? { at: across.read(raw, scope) }
        : (typeof raw === "number" ? layerNumber : ofLayer).read(raw, scope),
  }, { kind: "word" }),
  "Where a wall's stress is read; by default its top. Layers count from 1 at the bottom, and a number means the middle of one.",
);

export function checkHasWalls({ mesh }: Model, side?: unknown): void {
  if (side === undefined || mesh.derived(wallElements).length > 0) return;
  throw new InputError(`"side" belongs to shells and membranes, and the model has none. Leave it out.`);
}

export const pressedSide = optional(
  oneOf(["top", "bottom"]),
  "On a wall, the face that it acts on; by default the top.",
);
export const heatedSide = optional(
  oneOf(["top", "bottom", "both"]),
  "On a wall, the face that it acts on; by default the top.",
);

/** The faces picked, with those of walls changed to the given side. */
export function facesOnSide(mesh: Mesh, faces: readonly number[], side?: "top" | "bottom" | "both"): readonly number[] {
  if (side === undefined) return faces;
  const isOfWall = (face: number): boolean => mesh.typeOf(elementOfFace(face)).family.isWall;
  if (!faces.some(isOfWall)) {
    throw new InputError(`"side" belongs to shells and membranes, and the selection holds none. Leave it out.`);
  }
  const sides = { top: [0], bottom: [BOTTOM_FACE], both: [0, BOTTOM_FACE] }[side];
  return [
    ...new Set(
      faces.flatMap((face) => isOfWall(face) ? sides.map((own) => FACE_STRIDE * elementOfFace(face) + own) : [face]),
    ),
  ];
}
