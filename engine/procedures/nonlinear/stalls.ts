// What the user is told when the path of equilibria ends before the step does.
import { formatNumber, quote } from "../../base/text.ts";
import type { Plasticity } from "../../materials/plasticity.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { largestMotion } from "../../system/contact/placed_surface.ts";
import { elementArrays, ElementCursor, historyOf } from "../../system/element_cursor.ts";
import { artificialEnergies, elasticEnergy } from "../../system/energy.ts";
import type { Stall } from "../../system/newton/equations.ts";
import { MAX_INCREMENTS } from "../../system/newton/path.ts";
import { contactCause, contactThatLocks } from "./contact_stalls.ts";
import type { Equilibrium } from "./equilibrium.ts";
import { isOnMembranesAlone } from "./false_tension.ts";
import { softestMode } from "./softest_mode.ts";

/** A mode may be false if these shares of its energy lie in a stabilisation. That of hex20r is 1e-4 of a real stiffness. */
const FALSE_SHARES: Record<string, number> = { hourglass: 0.2, stabilisation: 2e-6 };

/** `equilibrium` must be linearised at the last state that was reached, which is that of `time`. */
export function stallCause(stall: Stall, equilibrium: Equilibrium, step: NonlinearStep, time: number): string {
  return `The step ${quote(step.name)} stops ${describeTime(time)}: ${describeStall(stall, equilibrium, step.control)}${
    falseBuckling(equilibrium)
  }`;
}

/** A mode that a reduced rule misses has little stiffness, which a compression can use up. */
function falseBuckling(equilibrium: Equilibrium): string {
  const { dofs } = equilibrium.reduction;
  const mode = softestMode(equilibrium);
  const [artificial] = artificialEnergies(dofs, [mode]);
  const total = elasticEnergy(dofs, mode);
  if (
    !equilibrium.isFinite || !Object.entries(artificial).some(([key, energy]) => energy > FALSE_SHARES[key] * total)
  ) return "";
  return " That may be false, since it gives way in a mode that hex8r and hex20r hardly resist. Use hex8b or hex20, or two elements across.";
}

export function describeStall(
  stall: Stall,
  equilibrium: Equilibrium,
  control: NonlinearStep["control"] = "load",
): string {
  const { dofs } = equilibrium.reduction;
  const ofContact = stall === "lost" && equilibrium.contacts &&
    contactCause(equilibrium.contacts, dofs.model.mesh, equilibrium.schedule.changesForces);
  if (ofContact) return ofContact;
  const maySlacken = equilibrium.isFinite && stall !== "impossible" &&
    isOnMembranesAlone(dofs.model.mesh, dofs.nodeOf(weakestUnknown(equilibrium)));
  return causeOf(stall, equilibrium, control) + (maySlacken ? SLACKENING : "");
}

const SLACKENING =
  " Or the membrane there goes slack or wrinkles, and so has no stiffness. If so, keep it under tension, or " +
  "use section.shell.";

function causeOf(stall: Stall, equilibrium: Equilibrium, control: NonlinearStep["control"]): string {
  const yielded = equilibrium.yielded;
  const place = yielded === undefined ? undefined : equilibrium.reduction.dofs.model.mesh.describeElement(yielded);
  if (control === "arcLength" && stall !== "impossible") {
    return `no equilibrium lies further along its path, which may end or fold sharply there, most of all in ${
      place ?? weakestPlace(equilibrium)
    }. ` +
      `Refine the mesh there, or give the step an "imperfection".`;
  }
  if (!place || stall === "slow" || stall === "impossible" && !equilibrium.schedule.changesForces) {
    return CAUSES[stall](equilibrium);
  }
  if (hasPlateau(equilibrium.reduction.dofs.model.sections[yielded!].material.plastic) && stall !== "unstable") {
    return `no equilibrium lies just beyond. It flows most in ${place}, whose yield stress has a plateau and then rises again, so it may ` +
      `carry more further on. To find out, use "control": "arcLength", prescribe a displacement, or give the plateau a slight slope.`;
  }
  const cause = stall === "unstable"
    ? "its equilibrium becomes unstable there, so it buckles or collapses as it yields"
    : "no equilibrium lies just beyond. It has probably reached its plastic limit load";
  return `${cause}. It flows most in ${place}, and moves most in ${
    weakestPlace(equilibrium)
  }. Lower the loads, or strengthen it ` +
    `there. To follow the collapse, prescribe a displacement or use "control": "arcLength".`;
}

function hasPlateau(law?: Plasticity): boolean {
  if (law?.kind !== "table" || law.kinematic) return false;
  const stresses = law.table.map(([stress]) => stress);
  const flat = stresses.findIndex((stress, row) => stress <= stresses[row - 1]);
  return flat > 0 && stresses.slice(flat).some((stress) => stress > stresses[flat - 1]);
}

/** The warning for a yielding step that goes on along an unstable path. */
export function passedInstability(equilibrium: Equilibrium, step: NonlinearStep, time: number): string {
  const place = equilibrium.reduction.dofs.model.mesh.describeElement(equilibrium.yielded!);
  return `The equilibrium of step ${quote(step.name)} is unstable from ${
    describeTime(time).replace(/^at /, "")
  }, where it flows most in ` +
    `${place}. A real part would neck or buckle from there, and carry less. To follow that, taper the part slightly or give it an "imperfection".`;
}

/** The warning for an instability that sliding friction alone brings about, if it is one. */
export function lockedInstability(equilibrium: Equilibrium, step: NonlinearStep, time: number): string | undefined {
  if (!equilibrium.contacts) return undefined;
  const mode = softestMode(equilibrium);
  const name = contactThatLocks(equilibrium.contacts, mode, largestMotion(equilibrium.reduction.dofs.model.mesh, mode));
  return name &&
    `From ${describeTime(time).replace(/^at /, "")} only the friction of the contact ${quote(name)} keeps step ${
      quote(step.name)
    } stable, most of all in ${
      weakestPlace(equilibrium)
    }. It goes on, but no longer tests for buckling. To see whether that matters, give it an "imperfection".`;
}

const CAUSES: Record<Stall, (equilibrium: Equilibrium) => string> = {
  coarse: (equilibrium) => CAUSES.lost(equilibrium),
  unstable: (equilibrium) =>
    `its equilibrium becomes unstable there, and it buckles, most of all in ${weakestPlace(equilibrium)}. Brace it ` +
    `or lower the loads. To follow it into the buckled shape, give the step an "imperfection", or add a small load in that direction.`,
  lost: (equilibrium) =>
    `no equilibrium lies just beyond. It has probably reached a limit load, at which it snaps or collapses, most of ` +
    `all in ${
      weakestPlace(equilibrium)
    }. Lower the loads, prescribe a displacement in place of the force, or use "control": "arcLength".`,
  impossible: (equilibrium) => describeImpossible(equilibrium),
  slow: (equilibrium) =>
    `${MAX_INCREMENTS} increments did not reach its next frame. It is softest in ${weakestPlace(equilibrium)}. Look ` +
    `there for a part that is nearly free, or give more "frames" if a formula varies that fast.`,
};

/** The warning for a step that goes on past a state in which only the symmetric part of its tangent is singular. */
export function doubtOfStability(equilibrium: Equilibrium, step: NonlinearStep, time: number): string {
  return `The equilibrium of step ${quote(step.name)} may be unstable from ${
    describeTime(time).replace(/^at /, "")
  }, ` +
    `most of all in ${
      weakestPlace(equilibrium)
    }. A moment about a fixed axis, or a pressure with a free edge, has no ` +
    `potential, so statics cannot tell. Brace the model there, or apply forces in its place.`;
}

function describeTime(time: number): string {
  if (time >= 0) return `at time ${formatNumber(time, 4)} of 1`;
  return `at time 0, ${formatNumber(100 * (1 + time), 4)}% of the way to the values that its conditions start with`;
}

function weakestPlace(equilibrium: Equilibrium): string {
  return equilibrium.reduction.dofs.describe(weakestUnknown(equilibrium));
}

/** The unknown that moves most in the softest mode. A rotation is named only where next to nothing translates. */
function weakestUnknown(equilibrium: Equilibrium): number {
  const { dofs } = equilibrium.reduction;
  // At rest a yielded body has the stiffness of unloading, so its last motion shows more.
  const mode =
    (equilibrium.yielded === undefined ? softestMode(equilibrium) : equilibrium.lastChange ?? equilibrium.travel)
      .map(Math.abs);
  const largestOf = (end: number): number =>
    mode.subarray(0, end).reduce((best, size, unknown) => size > mode[best] ? unknown : best, 0);
  const translation = largestOf(3 * dofs.model.mesh.nodeCount);
  return mode[translation] > 1e-3 * equilibrium.sizeOf(mode) ? translation : largestOf(mode.length);
}

function describeImpossible({ reduction: { dofs }, impossibleValues, isFinite, history }: Equilibrium): string {
  const { mesh } = dofs.model;
  const cursor = new ElementCursor(elementArrays(dofs));
  const element = mesh.typeCodes.findIndex((_, element) => {
    const formulation = cursor.moveTo(element);
    const state = { values: cursor.valuesOf(impossibleValues!), isFinite, history: historyOf(history, element) };
    return formulation.fillResponse?.(new Float64Array(formulation.size), undefined, state) === false;
  });
  if (element < 0) return "an element would be too distorted. Check the loads and their units.";
  const fault = mesh.typeOf(element).family.hasAxis
    ? "would bend or twist by over 120°, or shrink to nothing. Divide the beam into more elements"
    : "would be crushed or turned inside out. Spread the load there, or improve the mesh";
  return `${mesh.describeElement(element)} ${fault}, and check the loads and their units.`;
}
