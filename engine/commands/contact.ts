import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { dot, subtract } from "../base/vec3.ts";
import type { Condition } from "../model/conditions.ts";
import type { ContactPair } from "../model/contact.ts";
import type { Selector } from "../model/selectors.ts";
import type { Role } from "../model/step_kinds.ts";
import { elementOfFace } from "../model/topology.ts";
import {
  described,
  direction,
  either,
  list,
  mapped,
  name,
  nonNegative,
  oneOf,
  optional,
  type Param,
  positive,
  real,
  tuple,
} from "../script/params.ts";
import type { Dimension } from "../script/units.ts";
import { checkOnBoundary } from "../system/loads/boundary.ts";
import { command, type Context } from "./command.ts";
import { condition, step, type Timing } from "./condition.ts";
import { nearestPairs } from "./nearest_pairs.ts";
import { pick, selector } from "./selector.ts";
import { facesOnSide } from "./sides.ts";

type Softness = NonNullable<ContactPair["softness"]>;

const friction = optional(nonNegative(), "Coulomb's coefficient; by default 0.");

const adjust = optional(
  nonNegative("length"),
  "Gaps under this, and all overlaps, count as closed at the start, with no stress.",
);

/** A slope, or rows of what it carries and the overlap that gives it. */
function law(slope: Dimension, carried: Dimension, noun: string): Param<number | Softness> {
  const rows = mapped(list(tuple(`[${noun}, overlap]`, nonNegative(carried), real("length")), 2, 1000), (rows) => {
    const ascends = rows.every((row, k) => k === 0 || row[0] > rows[k - 1][0] && row[1] > rows[k - 1][1]);
    if (rows[0][0] === 0 && ascends) return rows;
    throw new InputError(`The first ${noun} must be 0, and the ${noun}s and the overlaps must both increase.`);
  });
  return either(positive(slope), rows, `a number (${slope}), or [[${noun}, overlap], …]`);
}

function softnessOf(stiffness?: number | Softness): Softness | undefined {
  return typeof stiffness === "number" ? [[0, 0], [stiffness, 1]] : stiffness;
}

const side = oneOf(["top", "bottom", "both"]);

function facesOf(context: Context, on: Selector, given?: "top" | "bottom" | "both"): readonly number[] {
  const { mesh } = context.model;
  const faces = pick(context, on, "faces");
  checkOnBoundary(mesh, faces, context, "Contact");
  const hasWalls = faces.some((face) => mesh.typeOf(elementOfFace(face)).family.isWall);
  return facesOnSide(mesh, faces, given ?? (hasWalls ? "both" : undefined)).toSorted((a, b) => a - b);
}

function addPair(
  context: Context,
  timing: Timing,
  pair: Omit<ContactPair, keyof Condition> & { name: string },
  role: Role = "contact",
): void {
  const { contacts, walls } = context.model;
  contacts.checkFree(pair.name);
  walls.checkFree(pair.name);
  contacts.define(pair.name, { ...condition(context, timing, role), ...pair });
}

const pair = command({
  name: "contact.pair",
  summary: "Lets two sets of faces press on each other, slide and part.",
  details:
    "It acts in nonlinear and explicit steps. Faces that overlap at the start are an interference fit. See [contact](contact.md).",
  output: "`{faces, toFaces}`: the counts picked. Each side of a wall counts.",
  params: {
    name,
    on: described(selector, "The faces that carry the pressure's unknowns: best the smaller or the finer side."),
    to: selector,
    friction,
    side: optional(side, "Of the walls in `on`, the face that touches; by default both."),
    toSide: optional(side, "The same for `to`."),
    clearance: optional(
      real("length"),
      "The gap at the start, in place of the mesh's. A negative one is an interference.",
    ),
    adjust,
    stiffness: optional(
      law("force per volume", "stress", "pressure"),
      "For a soft layer between the faces: the pressure per overlap. By default the contact is hard.",
    ),
    stickStiffness: optional(
      positive("force per volume"),
      "For a soft layer: the shear stress per slip, before it slides.",
    ),
    step,
  },
  run(
    context: Context,
    { on, to, side, toSide, friction = 0, stiffness, step, ...rest },
  ): { faces: number; toFaces: number } {
    if (rest.clearance !== undefined && rest.adjust !== undefined) {
      throw new InputError(`Give either "clearance" or "adjust".`);
    }
    if (rest.stickStiffness !== undefined && friction === 0) {
      throw new InputError(
        `The faces of ${quote(rest.name)} cannot stick. Give them "friction", or leave "stickStiffness" out.`,
      );
    }

    const faces = { on: facesOf(context, on, side), to: facesOf(context, to, toSide) };
    addPair(context, { step }, { ...rest, ...faces, friction, softness: softnessOf(stiffness) });
    return { faces: faces.on.length, toFaces: faces.to.length };
  },
});

const all = command({
  name: "contact.all",
  summary: "Lets every boundary face touch every other, those of its own part included.",
  details: "Faces that a tie or a contact.pair joins are left to that. See [contact](contact.md).",
  output: "`{name, faces}`. Each side of a wall counts.",
  params: {
    on: optional(selector, "By default, all that the mesh holds now."),
    friction,
    adjust,
    name: optional(name, "By default `all`."),
    step,
  },
  run(context: Context, { on = "all", friction = 0, name = "all", adjust, step }): { name: string; faces: number } {
    const faces = facesOf(context, on);
    addPair(context, { step }, { name, on: faces, to: faces, friction, adjust, isGeneral: true });
    return { name, faces: faces.length };
  },
});

const gap = command({
  name: "contact.gap",
  summary: "Puts a gap between single nodes, or between nodes and the ground, that carries only compression.",
  details: "It acts in nonlinear steps, and keeps its direction. See [contact](contact.md).",
  output: "`{gaps}`: the count made.",
  params: {
    name,
    on: selector,
    to: optional(selector, "The nodes at the other end, each joined to the nearest of `on`; by default the ground."),
    direction: described(direction, "The gap closes as a node of `on` moves this way."),
    clearance: optional(
      real("length"),
      "By default the distance to the other node along the direction; to the ground, 0.",
    ),
    friction,
    stiffness: optional(
      law("force per length", "force", "force"),
      "Of each gap, once it is closed. By default it is hard.",
    ),
    step,
  },
  run(context: Context, { name, on, to, direction, clearance, friction = 0, stiffness, step }): { gaps: number } {
    const { mesh } = context.model;
    const own = pick(context, on, "nodes");
    const ends = to === undefined
      ? own.map((node) => [node])
      : nearestPairs(mesh, own, pick(context, to, "nodes"), "gap");
    const links = ends.map((nodes) => ({
      nodes,
      direction,
      clearance: clearance ?? dot(direction, subtract(mesh.position(nodes.at(-1)!), mesh.position(nodes[0]))),
    }));
    addPair(context, { step }, { name, on: [], to: [], links, friction, softness: softnessOf(stiffness) }, "gap");
    return { gaps: links.length };
  },
});

export const CONTACT_COMMANDS = [pair, all, gap];
