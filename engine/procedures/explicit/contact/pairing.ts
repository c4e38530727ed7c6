// Which faces of a contact may touch which.
import { actsIn, type Step } from "../../../model/conditions.ts";
import { tiesAmong } from "../../../model/constraint_kinds.ts";
import type { ContactPair } from "../../../model/contact.ts";
import type { Model } from "../../../model/model.ts";
import { BOTTOM_FACE, elementOfFace, FACE_STRIDE } from "../../../model/topology.ts";
import type { MayTouch } from "./search.ts";
import { ON, TO } from "./surface.ts";

interface Joined {
  readonly on: ReadonlySet<number>;
  readonly to: ReadonlySet<number>;
}

/** A soft layer is measured on the faces of `on` alone. Otherwise the sensors of both sides feel the other side. */
export function isOneWay({ softness, stickStiffness }: ContactPair): boolean {
  return softness !== undefined || stickStiffness !== undefined;
}

/** What the step's ties and other pairs join, which a contact of all faces leaves to them. */
function joinedIn(model: Model, step: Step): Joined[] {
  const { mesh } = model;
  const bothSides = (faces: readonly number[]): number[] =>
    faces.flatMap((face) => {
      const element = elementOfFace(face);
      return mesh.typeOf(element).family.isWall ? [FACE_STRIDE * element, FACE_STRIDE * element + BOTTOM_FACE] : [face];
    });
  const ties = tiesAmong(model.constraints).filter((tie) => actsIn(tie, step));
  const pairs = model.contacts.values().filter((pair) => actsIn(pair, step) && !pair.isGeneral);
  return [...ties.map(({ on, to }) => ({ on: bothSides(on), to: bothSides(to) })), ...pairs]
    .map(({ on, to }) => ({ on: new Set(on), to: new Set(to) }));
}

export function pairingOf(model: Model, step: Step, pair: ContactPair): MayTouch {
  const joined = pair.isGeneral ? joinedIn(model, step) : [];
  const isBothWays = !isOneWay(pair);
  return ({ sides, faces }, face) => {
    const isListed = sides & ON && face.sides & TO || isBothWays && sides & TO && face.sides & ON;
    if (!isListed) return false;
    const { face: other } = face.tile;
    return !joined.some(({ on, to }) =>
      faces.some(({ tile }) => on.has(tile.face) && to.has(other) || to.has(tile.face) && on.has(other))
    );
  };
}
