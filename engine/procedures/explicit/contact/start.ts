// The gaps that a contact starts with.
import { InputError } from "../../../base/errors.ts";
import { formatNumber, formatPoint, quote } from "../../../base/text.ts";
import { addScaled, subtract, type Vec3 } from "../../../base/vec3.ts";
import type { Step } from "../../../model/conditions.ts";
import type { ContactPair } from "../../../model/contact.ts";
import { locate } from "../../../model/locate.ts";
import { elementsAt } from "../../../model/topology.ts";
import type { MovingSurface } from "./moving_surface.ts";
import { type MayTouch, surveyOf } from "./search.ts";
import type { SensedSurface, Sensor, SensorPlace } from "./surface.ts";

/** An overlap under this share of a face's size is that of a mesh, or of its rounded coordinates, and gets no warning. */
const SLIGHT = 1e-3;

/** A node is tried this share of the way to its element's centre, where only an overlapping body can also be. */
const INWARD = 0.05;

function refuse({ name, origin }: ContactPair, step: Step, what: string, remedy: string): never {
  throw new InputError(
    `In the explicit step ${quote(step.name)}, the contact ${quote(name)} ${what}. ${remedy}`,
    origin,
  );
}

export function refusePressedStart(pair: ContactPair, step: Step): never {
  refuse(
    pair,
    step,
    `presses at the start, since its "stiffness" acts across a gap`,
    "Start its table at an overlap of 0, or move the bodies apart.",
  );
}

function checkPair({ faces }: SensedSurface, pair: ContactPair, step: Step): void {
  if (pair.clearance !== undefined && pair.clearance < 0) {
    refuse(
      pair,
      step,
      `has a negative "clearance", which would act as a blow`,
      "Solve an interference fit with step.nonlinear.",
    );
  }
  if (new Set(faces.map(({ tile }) => tile.sense === 0)).size > 1) {
    refuse(pair, step, "has both edges of plane elements and faces in space", "Pick only one kind.");
  }
}

/** What is added to the gap of each sensor throughout the step, so that it starts as `clearance` or `adjust` says, and with no overlap. */
export function startingShifts(
  atRest: MovingSurface,
  pairing: MayTouch,
  pair: ContactPair,
  step: Step,
  warn: (message: string) => void,
): Float64Array {
  const { surface, surface: { mesh } } = atRest;
  const { clearance, adjust } = pair;
  checkPair(surface, pair, step);
  const survey = surveyOf(atRest, pairing, adjust);
  const shifts = new Float64Array(surface.sensors.length);
  let deepest: { overlap: number; position: Vec3 } | undefined;
  let buried: number | undefined;
  let isOpposed = false;
  for (const place of surface.places) {
    survey.gapsAt(place).forEach(({ gap, isBehind }, k) => {
      const sensor = place.sensors[k];
      if (isBehind && buried === undefined && isBuried(atRest, place, sensor)) buried = place.node;
      if (gap === undefined) return;
      isOpposed = true;
      shifts[sensor.index] = clearance !== undefined ? clearance - gap : gap < (adjust ?? 0) ? -gap : 0;
      if (-gap > Math.max(SLIGHT * sensor.faces[0].tile.size, deepest?.overlap ?? 0)) {
        deepest = { overlap: -gap, position: atRest.positionOf(place) };
      }
    });
  }
  if (clearance !== undefined && !isOpposed) {
    refuse(
      pair,
      step,
      `has a "clearance", but its faces do not lie opposite and near one another`,
      "Mesh them closer, or leave it out.",
    );
  }
  const where = `In step ${quote(step.name)}, the faces of the contact ${quote(pair.name)}`;
  if (buried !== undefined) {
    warn(
      `${where} start so deep in one another, as at ${mesh.describeNode(buried)}, that they do not feel each other ` +
        `there. Move the bodies apart.`,
    );
  } else if (deepest && clearance === undefined && adjust === undefined) {
    warn(
      `${where} start with an overlap of up to ${formatNumber(deepest.overlap, 3)}, at ${
        formatPoint(deepest.position)
      }. ` +
        `An explicit step takes that as touching, with no stress. Give "adjust" if you mean that, or move the bodies apart.`,
    );
  }
  return shifts;
}

function isBuried(atRest: MovingSurface, place: SensorPlace, sensor: Sensor): boolean {
  const { mesh } = atRest.surface;
  if (place.node === undefined || sensor.lift > 0) return false;
  const inward = subtract(mesh.centreOf(mesh.nodesOf(sensor.faces[0].tile.element)), atRest.positionOf(place));
  const own = elementsAt(mesh, place.node);
  return locate(mesh, addScaled(atRest.positionOf(place), inward, INWARD)).some(({ element }) =>
    !own.includes(element)
  );
}
