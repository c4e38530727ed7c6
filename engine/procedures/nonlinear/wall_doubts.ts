// Warnings about shells and membranes that have moved far.
import { formatNumber } from "../../base/text.ts";
import { lockingWarnings } from "../../doubts/locking.ts";
import { isShell } from "../../doubts/surface_edges.ts";
import type { WallFormulation, WallSurvey } from "../../elements/shells/formulation.ts";
import { wallElements } from "../../model/topology.ts";
import type { Reduction } from "../../system/constraints/reduction.ts";
import type { Dofs } from "../../system/dofs.ts";
import { elementArrays, ElementCursor, historyOf } from "../../system/element_cursor.ts";
import { roundingEnergy } from "../../system/energy.ts";
import type { Frame } from "../frame.ts";
import { isOnMembranesAlone } from "./false_tension.ts";

/** The compression at which a membrane counts as wrinkled, as a share of the greatest tension in any. */
const WRINKLING = 0.05;

type Surveyor = (element: number) => WallSurvey;

/** For a frame with finite kinematics. `where` names the step. */
export function wallWarnings(reduction: Reduction, frame: Frame, where: string): string[] {
  const { walls } = frame;
  const { dofs } = reduction;
  if (walls?.from !== "unknowns" || !(frame.energy!().strain > roundingEnergy(dofs, walls.unknowns))) return [];
  const cursor = new ElementCursor(walls.arrays ?? elementArrays(dofs));
  const survey: Surveyor = (element) =>
    (cursor.moveTo(element) as WallFormulation).survey(
      cursor.valuesOf(walls.unknowns),
      historyOf(walls.history, element),
    );
  return [...ofLocking(dofs, frame, survey, where), ...ofWrinkles(reduction, survey, where)];
}

/** A flat mesh cannot lock, but it may once it has bent. One that locks at rest has had its warning. */
function ofLocking({ model, model: { mesh } }: Dofs, frame: Frame, survey: Surveyor, where: string): string[] {
  const shells = mesh.derived(wallElements).filter((element) => isShell(mesh, element));
  const judged = shells.filter((element) => mesh.typeOf(element).shape.order === 1);
  const even = shells.map((element) => ({ element, share: 1 / shells.length }));
  if (judged.length === 0 || lockingWarnings(mesh, even, where).length > 0) return [];
  const total = frame.energy!().strain;
  const bendings = judged.map((element) => ({ element, share: Math.max(0, survey(element).bendingEnergy) / total }));
  return lockingWarnings(model.displacedBy(frame.unknowns!).mesh, bendings, `the deformed shape of ${where}`);
}

/** A coarse mesh can bear a compression under which a real film would wrinkle. */
function ofWrinkles({ dofs, constrained }: Reduction, survey: Surveyor, where: string): string[] {
  const { mesh } = dofs.model;
  const held = new Set(Array.from(constrained, (unknown) => dofs.nodeOf(unknown)));
  const isLoose = (node: number): boolean => isOnMembranesAlone(mesh, node) && !held.has(node);
  const worst = { element: -1, compression: 0 };
  let tension = 0;
  for (const element of mesh.derived(wallElements).filter((element) => mesh.nodesOf(element).some(isLoose))) {
    const { greatestForce, leastForce } = survey(element);
    tension = Math.max(tension, greatestForce);
    if (-leastForce > worst.compression) Object.assign(worst, { element, compression: -leastForce });
  }
  if (!(worst.compression > WRINKLING * tension)) return [];
  return [
    `In ${where} the membrane ${mesh.describeElement(worst.element)} is compressed by ${
      formatNumber(worst.compression, 2)
    } per length, beside a greatest tension of ${formatNumber(tension, 2)}. A real film would wrinkle there, and be ` +
    `softer. Keep it under tension, or use section.shell on a fine mesh.`,
  ];
}
