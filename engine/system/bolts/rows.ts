// The equations of bolts: each twin lies behind its node by the shortening, and that is held unless a force drives it.
import { amplitudeAt } from "../../model/amplitude.ts";
import { type Tightening, tighteningsIn } from "../../model/bolts/tightening.ts";
import type { Condition, Step } from "../../model/conditions.ts";
import type { ConstraintRow } from "../constraints/row.ts";
import type { Dofs } from "../dofs.ts";

export function boltRows(dofs: Dofs, step: Step): ConstraintRow[] {
  const tightenings = dofs.cuts.length > 0 ? tighteningsIn(dofs.model, step) : [];
  return dofs.cuts.flatMap(({ bolt, nodes, firstTwin, shortening }) => {
    const source: Condition = { command: "load.bolt", name: bolt.name, origin: bolt.origin, takenBy: [], fields: [] };
    const joints = nodes.flatMap((node, k) =>
      bolt.axis.map((part, i): ConstraintRow => ({
        source,
        unknowns: [3 * (firstTwin + k) + i, 3 * node + i, ...part === 0 ? [] : [shortening]],
        factors: [1, -1, ...part === 0 ? [] : [part]],
        isJoint: true,
      }))
    );
    const own = tightenings.find((tightening) => tightening.bolt === bolt);
    const held = { unknowns: [shortening], factors: [1] };
    if (!own) return [{ ...held, source, isKept: true }, ...joints];
    if (own.shortening === undefined) return joints;
    return [{ ...held, source: own, valueAt: (time) => amplitudeAt(own.amplitude, time) * own.shortening! }, ...joints];
  });
}

/** The force of a tightening does work on the bolt's shortening. */
export interface BoltDrive {
  readonly tightening: Tightening;
  readonly unknown: number;
  readonly force: number;
}

export function boltDrives({ model, cuts }: Dofs, step: Step): BoltDrive[] {
  return (cuts.length > 0 ? tighteningsIn(model, step) : []).flatMap((tightening) => {
    const { shortening } = cuts.find(({ bolt }) => bolt === tightening.bolt)!;
    return tightening.force === undefined ? [] : [{ tightening, unknown: shortening, force: tightening.force }];
  });
}
