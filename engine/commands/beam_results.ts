import { InputError } from "../base/errors.ts";
import { formatNumber, formatPoint, plural } from "../base/text.ts";
import { distance, norm, scale, type Vec3, vec3At } from "../base/vec3.ts";
import type { SectionStress } from "../elements/beams/fibres.ts";
import { familyOf } from "../elements/families.ts";
import { holds } from "../model/selection.ts";
import { nearestStation, SolvedBeam, type Station, stationsAt } from "../results/beams.ts";
import type { View } from "../results/view.ts";
import { described, point } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { MOMENT, type MomentLabel, requireOfStep, viewOf } from "./moment.ts";
import { warnOfUnusedParts } from "./picked_region.ts";
import { pick, pickElements, selector } from "./selector.ts";

/** Two sides of a node differ when their forces do by this fraction. */
const JUMP = 1e-4;

/** What one beam carries at a point of its axis, in its local axes. */
type CrossSection = {
  element: number;
  force: Vec3;
  moment: Vec3;
  axes: { x: Vec3; y: Vec3; z: Vec3 };
  stress?: SectionStress;
};

const section = command({
  name: "solve.section",
  summary: "Gives the forces and stresses in a beam's cross-section, at any point of its axis.",
  details: "They are what the part toward local +x puts on the part before it, so tension is positive. At a node " +
    "that several of the beams share, the first gives the result, and `others` lists the rest.",
  output: "`{step, element, force: [N, Vy, Vz], moment: [T, My, Mz], axes: {x, y, z}, stress: {max, min, shear, " +
    "transverseShear, totalShear, vonMises, at: [y, z]}}`, in those local axes. Each stress is the greatest in the " +
    "section: `shear` that of the torque, `transverseShear` that of Vy and Vz, and `totalShear` that of both. `at` is " +
    "where the von Mises stress peaks.",
  params: { on: described(selector, "Beams."), at: point, ...MOMENT },
  run(context: Context, { on, at, ...moment }): MomentLabel & CrossSection & { others?: CrossSection[] } {
    const { model } = context;
    const [view, label] = viewOf(context, moment);
    requireOfStep(context, view, "section forces", ({ beams }) => beams);
    const picked = pick(context, on, "elements");
    const stations = stationsAt(model, at).filter(({ element }) => holds(picked, element));
    if (stations.length === 0) {
      const gap = pickElements(context, on, "beam").reduce(
        (least, beam) => Math.min(least, nearestStation(model.mesh, beam, at).gap),
        Infinity,
      );
      throw new InputError(
        `The point ${formatPoint(at)} is ${
          formatNumber(gap, 4)
        } from the beams picked. Give a point on the axis of one.`,
      );
    }
    warnOfUnusedParts(context, on, "beam");
    const [first, ...others] = stations.map((station) => sectionAt(view, station));
    if (others.length === 0) return { ...label, ...first };
    if (!isContinuous(view, stations)) {
      context.warn(
        `The section forces jump at ${
          formatPoint(at)
        }. Those given are of element ${first.element}; "others" has the rest.`,
      );
    }
    return { ...label, ...first, others };
  },
});

function sectionAt(view: View, { element, fraction }: Station): CrossSection {
  const solved = new SolvedBeam(view, element);
  const [x, y, z] = solved.axes(fraction);
  const forces = solved.forces(fraction);
  const stress = solved.stress(fraction);
  return {
    element: view.model.mesh.elementIds.idOf(element),
    force: vec3At(forces, 0),
    moment: vec3At(forces, 1),
    axes: { x, y, z },
    ...stress && { stress },
  };
}

/** Whether one beam runs on into the next with the same force and moment, in global axes. */
function isContinuous(view: View, stations: Station[]): boolean {
  if (stations.length > 2 || stations[0].fraction + stations[1].fraction !== 1) return false;
  const sides = stations.map(({ element }) => new SolvedBeam(view, element));
  const { length } = sides[0].beam;
  /** The force times the first beam's length, and the moment. */
  const carried = (side: SolvedBeam, fraction: number): Vec3[] =>
    [length, 1].map((lever, k) => scale(side.toGlobal(fraction, vec3At(side.forces(fraction), k)), lever));
  const [before, after] = sides.map((side, k) => carried(side, stations[k].fraction));
  const size = Math.max(...[0, 1].flatMap((end) => carried(sides[0], end)).map(norm));
  return before.every((vector, k) => distance(vector, after[k]) <= JUMP * size);
}

/** A stress read over many elements must not pass over some in silence. */
export function warnOfUnknownStress({ model: { sections }, warn }: Context, elements: Iterable<number>): void {
  const count = [...elements].map((element) => sections[element])
    .filter((section) => !familyOf(section).givesStress(section)).length;
  if (count === 0) return;
  warn(
    `The stress leaves out ${plural(count, "beam")} of a general profile. Give the profile "fibres" to include them.`,
  );
}

export const BEAM_RESULT_COMMANDS = [section];
