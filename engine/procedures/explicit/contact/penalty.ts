// The pressure that an overlap gives.
import type { ContactPair } from "../../../model/contact.ts";
import type { ContactFace, SensedSurface, Sensor } from "./surface.ts";
import type { Onset, SensorTouch } from "./touch.ts";

/** The share of critical damping in the fastest mode of a hard contact. Without it, nodes that chatter gain energy. */
const DAMPING = 0.1;

export interface PenaltyLaw {
  readonly onset: Onset;
  /** What the square of its highest frequency is expected to be. */
  readonly squaredFrequency: number;
  /** The greatest pressure per overlap between a sensor and a face. */
  stiffness(sensor: Sensor, face: ContactFace): number;
  pressure(touch: SensorTouch, stiffness: number): number;
}

/**
 * For each face, the stiffness per area at which the nodes would have a frequency of 1 against a mirror image of themselves.
 * It is the same throughout each section of a body, so a uniform pressure gives a uniform overlap.
 */
function capacitiesOf({ sensors, corners, faces }: SensedSurface, masses: Float64Array): Map<ContactFace, number> {
  const rows = new Float64Array(corners.length);
  for (const { corners, N, area } of sensors) {
    const sum = N.reduce((sum, value) => sum + Math.abs(value), 0);
    corners.forEach(({ index }, a) => rows[index] += 2 * sum * area * Math.abs(N[a]));
  }
  const capacities = new Map<ContactFace, number>();
  for (const ofBody of Map.groupBy(faces, ({ body }) => body).values()) {
    for (const alike of Map.groupBy(ofBody, ({ tile }) => tile.section).values()) {
      const least = alike.flatMap(({ corners }) => corners)
        .reduce((least, { node, index }) => Math.min(least, masses[node] / rows[index]), Infinity);
      for (const face of alike) capacities.set(face, least);
    }
  }
  return capacities;
}

/** A hard contact is as stiff as it can be without a frequency above `frequency`. */
export function penaltyOf(
  surface: SensedSurface,
  pair: ContactPair,
  masses: Float64Array,
  frequency: number,
): PenaltyLaw {
  const { softness, stickStiffness = 0 } = pair;
  const capacities = capacitiesOf(surface, masses);
  const least = capacities.values().reduce((a, b) => Math.min(a, b));
  if (softness) {
    const slopes = softness.slice(1).map(([pressure, overlap], k) =>
      (pressure - softness[k][0]) / (overlap - softness[k][1])
    );
    const steepest = Math.max(...slopes);
    return {
      onset: { overlap: softness[0][1], lead: 0 },
      squaredFrequency: Math.max(steepest, stickStiffness) / least,
      stiffness: () => steepest,
      pressure(touch): number {
        const overlap = touch.overlap - touch.waived;
        let row = 0;
        while (row < slopes.length - 1 && overlap > softness[row + 1][1]) row++;
        return Math.max(0, softness[row][0] + slopes[row] * (overlap - softness[row][1]));
      },
    };
  }
  const squared = frequency * frequency;
  const lead = 2 * DAMPING / frequency;
  const ofSensors = surface.sensors.map(({ faces }) => Math.min(...faces.map((face) => capacities.get(face)!)));
  return {
    onset: { overlap: 0, lead },
    squaredFrequency: Math.max(squared, stickStiffness / least),
    stiffness: ({ index }, face) => squared * Math.min(ofSensors[index], capacities.get(face)!),
    pressure: ({ overlap, waived, rate }, stiffness) => stiffness * Math.max(0, overlap - waived + lead * rate),
  };
}
