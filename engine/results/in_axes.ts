// Results along the user's own axes.
import { dot, type Vec3, vec3At } from "../base/vec3.ts";
import { AXIS_PAIRS } from "../materials/orientation.ts";
import type { Raw } from "./fields.ts";

/** The numbers of a source, with its vectors and tensors along some axes. A source of one number stays as it is. */
export function rawInAxes(raw: Raw, axes: readonly Vec3[]): Raw {
  if (raw.length === 3) return axes.map((axis) => dot(axis, vec3At(raw, 0)));
  const turned = [...raw];
  // A state is two tensors and a number.
  for (let at = 0; at + 6 <= raw.length; at += 6) {
    const [xx, yy, zz, xy, yz, zx] = turned.slice(at, at + 6);
    AXIS_PAIRS.forEach(([i, j], c) => {
      const b = axes[j];
      turned[at + c] = dot(axes[i], [dot([xx, xy, zx], b), dot([xy, yy, yz], b), dot([zx, yz, zz], b)]);
    });
  }
  return turned;
}
