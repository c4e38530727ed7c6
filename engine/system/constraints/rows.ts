import { UserError } from "../../base/errors.ts";
import { actingIn, type Step, usesTime } from "../../model/conditions.ts";
import { isSteady, traitsOf } from "../../model/step_kinds.ts";
import { boltRows } from "../bolts/rows.ts";
import type { Dofs } from "../dofs.ts";
import { withMirroredBodies } from "./couplings/mirrors.ts";
import { idleRows } from "./idle_freedoms.ts";
import { rowsOfConstraint } from "./kinds.ts";
import { planeRows } from "./plane_rows.ts";
import type { ConstraintRow } from "./row.ts";
import { tieRows } from "./ties/rows.ts";

/** The rows of all constraints that act in a step. Those on a single unknown come first, and those of ties and wide ones last. */
export function constraintRows(dofs: Dofs, step: Step): ConstraintRow[] {
  const written = actingIn(dofs.model.constraints, step)
    .flatMap((constraint) => rowsOfConstraint(dofs, constraint, step));
  const rows = isSteady(traitsOf(step)) ? withoutOverruledMotions(written) : written;
  const rank = (row: ConstraintRow): number => row.isWide ? 2 : row.unknowns.length > 1 ? 1 : 0;
  const isStructure = dofs.physics === "structure";
  const others = isStructure ? withMirroredBodies(dofs, step, rows).concat(planeRows(dofs, step)) : rows;
  const ties = tieRows(dofs, step, others);
  const all = isStructure ? others.concat(idleRows(dofs, step, rows.concat(ties)), boltRows(dofs, step)) : others;
  const [single, narrow, wide] = [0, 1, 2].map((wanted) => all.filter((row) => rank(row) === wanted));
  return single.concat(narrow, ties, wide);
}

/** In a step without time, a motion in time gives way on the unknowns to which another support gives a value. */
function withoutOverruledMotions(rows: ConstraintRow[]): ConstraintRow[] {
  if (!rows.some(({ source }) => usesTime(source))) return rows;
  const keyOf = ({ unknowns, factors }: ConstraintRow): number | string =>
    unknowns.length === 1 ? unknowns[0] : `${unknowns} ${factors}`;
  const taken = new Set(rows.filter(({ source }) => !usesTime(source)).map(keyOf));
  const isOverruled = (row: ConstraintRow): boolean =>
    taken.has(keyOf(row)) || row.unknowns.every((unknown) => taken.has(unknown));
  return rows.filter((row) => !usesTime(row.source) || !isOverruled(row));
}

/** The rows' values at a time. */
export function rowValues(rows: readonly ConstraintRow[], time: number): Float64Array {
  return Float64Array.from(rows, ({ valueAt, source }) => {
    try {
      return valueAt?.(time) ?? 0;
    } catch (error) {
      throw error instanceof UserError ? error.locate(source.origin) : error;
    }
  });
}
