// The words for the two axes of a curve of load against deflection.
import { formatPoint } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { LoadPath } from "../results/load_path.ts";
import type { UnitLabels } from "./unit_labels.ts";

export interface AxisLabel {
  readonly text: string;
  readonly unit: string;
}

export function pathLabels(
  { node, direction, measure }: LoadPath,
  units: UnitLabels,
): [deflection: AxisLabel, load: AxisLabel] {
  const sense = measure.direction
    ? ` ${measure.unit === "moment" ? "about" : "along"} ${directionText(measure.direction)}`
    : "";
  return [
    { text: `displacement of node ${node} along ${directionText(direction)}`, unit: units.length },
    { text: measure.name + sense, unit: measure.unit ? units[measure.unit] : "" },
  ];
}

/** As in "-z", or "(0.6, 0, -0.8)". */
function directionText(direction: Vec3): string {
  const rounded = direction.map((x) => Math.round(100 * x) / 100 || 0);
  const axes = [0, 1, 2].filter((i) => rounded[i] !== 0);
  return axes.length === 1 ? `${rounded[axes[0]] < 0 ? "-" : ""}${"xyz"[axes[0]]}` : formatPoint(rounded);
}
