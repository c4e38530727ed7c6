// The parameters that design.extrude, design.revolve and design.face share.
import type { Vec2 } from "../geometry/brep.ts";
import { type Placement, placementAlong } from "../geometry/placement.ts";
import { type ProfileLoop, readLoop } from "../geometry/profile.ts";
import {
  direction,
  either,
  list,
  name,
  object,
  optional,
  type Param,
  point,
  positive,
  real,
  tuple,
  type ValuesOf,
} from "../script/params.ts";

const MAX_SEGMENTS = 5000;
const MAX_HOLES = 5000;

const planePoint: Param<Vec2> = tuple("a point [x, y] of the profile's plane", real("length"), real("length"));
const ellipse = optional(
  object({ center: planePoint, a: planePoint, b: planePoint }),
  "a and b are semi-axis vectors.",
);
const faceName = optional(name, "Names the swept face `<body>.<name>`.");

const segment = object({
  to: planePoint,
  arc: optional(object({ center: optional(planePoint), through: optional(planePoint) })),
  ellipse,
  name: faceName,
});

const loop = either(
  list(either(planePoint, segment, "a point [x, y] or a segment {to, arc?, ellipse?, name?}"), 2, MAX_SEGMENTS),
  object({ circle: optional(object({ center: planePoint, radius: positive("length") })), ellipse, name: faceName }),
  "a list of points and segments, or an object {circle} or {ellipse}",
);

export const sweepParams = {
  profile: loop,
  holes: optional(list(loop, 0, MAX_HOLES)),
  base: optional(point, "The origin of the profile's plane. Default: [0, 0, 0]."),
  axis: optional(direction, "Default: [0, 0, 1]."),
  xAxis: optional(direction, "The profile's first axis. Default: the global x, or y for an axis near x."),
};

export const SWEEP_DETAILS = "A profile is a start point, then points reached by lines and segments " +
  '`{"to", "arc": {"center" or "through"}}` or `{"to", "ellipse"}`, the short way round; a line closes it. It may ' +
  'also be one `{"circle"}` or `{"ellipse"}`. Its segments sweep the faces `.side0`, `.side1`, …, together `.side`; ' +
  "the holes sweep `.hole0`, `.hole1`, ….";

export function readProfile(params: ValuesOf<typeof sweepParams>): { placement: Placement; loops: ProfileLoop[] } {
  const { profile, holes = [], base = [0, 0, 0], axis = [0, 0, 1], xAxis } = params;
  return {
    placement: placementAlong(base, axis, xAxis),
    loops: [readLoop(profile, "The profile"), ...holes.map((hole, index) => readLoop(hole, `Hole ${index}`))],
  };
}
