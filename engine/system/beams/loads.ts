import { InputError } from "../../base/errors.ts";
import { valueAt, type VectorField } from "../../base/field.ts";
import { quote } from "../../base/text.ts";
import { addAt, scale, type Vec3, vec3At } from "../../base/vec3.ts";
import type { Beam, BeamSection, LineLoad } from "../../elements/beams/beam.ts";
import { zeros } from "../../linalg/dense.ts";
import { actingIn, amplitudeAt, type Load, type Step } from "../../model/conditions.ts";
import { stepsOf } from "../../model/load_cases.ts";
import {
  isBetweenNodes,
  isForceField,
  loaded,
  type LoadOf,
  loadTraitsOf,
  placesOf,
  spinOf,
} from "../../model/load_kinds.ts";
import { densityOf, type Model } from "../../model/model.ts";
import { traitsOf } from "../../model/step_kinds.ts";
import { edgeOf } from "../../model/topology.ts";
import type { Dofs } from "../dofs.ts";
import type { Level, LoadKind } from "../loads/kind.ts";
import { spinMoment } from "../point_masses.ts";
import { beamElements, beamOf } from "./beam_of.ts";

/** A force per unit length in global axes: a factor times a field. */
interface Intensity extends Level {
  readonly field: VectorField;
  /** The angular velocity of a centrifugal load, which also turns each section toward the plane of the spin. */
  readonly spin?: Vec3;
}

/** The beams that a load acts along, each with its intensity. */
function loadedBeams(model: Model, load: Load, { time, factor }: Level): [number, Intensity][] {
  const { mesh, sections } = model;
  const { actsOn, isPerMass } = loadTraitsOf(load);
  if (!isForceField(load) || actsOn === "faces") return [];
  const elements = actsOn === "edges"
    ? loaded("edges", load).map((edge) => edgeOf(mesh, edge)!.element)
    : placesOf(load) ?? mesh.derived(beamElements);
  const perLength = ({ properties, material }: BeamSection): number => {
    if (actsOn === "edges") return 1;
    return isPerMass ? properties.A * densityOf(material, load.command) : properties.A;
  };
  const spin = spinOf(load);
  return elements.filter((element) => mesh.typeOf(element).family.hasAxis).map((element) => [
    element,
    { time, factor: factor * perLength(sections[element] as BeamSection), field: load.value, spin },
  ]);
}

function lineLoad(beam: Beam, intensities: Intensity[]): LineLoad {
  const { A, Iy, Iz } = beam.section.properties;
  const inertiaPerMass = Float64Array.of((Iy + Iz) / A, 0, 0, 0, Iy / A, 0, 0, 0, Iz / A);
  const loadAt: LineLoad = (s) => {
    const load = zeros(6);
    for (const { time, factor, field, spin } of intensities) {
      addAt(load, 0, beam.toLocal(scale(valueAt(field, beam.position(s), time), factor)));
      if (spin && !beam.section.isTruss) addAt(load, 1, spinMoment(inertiaPerMass, beam.toLocal(spin)), factor);
    }
    return load;
  };
  if (intensities.some(({ field }) => field.some(({ constant }) => constant === undefined))) return loadAt;
  const uniform = loadAt(0);
  return () => uniform.slice();
}

/** Adds `factor` times the consistent nodal forces and moments of whatever part of a load acts along beams. */
export function addBeamLoad(f: Float64Array, dofs: Dofs, load: Load, time: number, factor: number): void {
  for (const [element, intensity] of loadedBeams(dofs.model, load, { time, factor })) {
    const beam = beamOf(dofs.model, element);
    const nodal = beam.nodalLoads(lineLoad(beam, [intensity]));
    Array.from(dofs.blocksOf(element)).forEach((block, k) => addAt(f, block, vec3At(nodal, k)));
  }
}

/** Gives the load that acts along a beam between its nodes, if there is one. */
export type BeamLoads = (element: number, beam: Beam) => LineLoad | undefined;

/** The beams that a load acts along. */
export function beamsUnder(model: Model, load: Load): number[] {
  return loadedBeams(model, load, { time: 0, factor: 1 }).map(([element]) => element);
}

/** The loads along the beams in a step at a time. `loads` may narrow them to some of the model's. */
export function beamLoadsOf(model: Model, step: Step, time: number, loads: readonly Load[] = model.loads): BeamLoads {
  return beamLoadsAt(model, actingIn(loads, step), (load) => [{ time, factor: amplitudeAt(load.amplitude, time) }]);
}

/** The sum of some loads, each at any number of levels. */
export function beamLoadsAt(model: Model, loads: readonly Load[], levelsOf: (load: Load) => Level[]): BeamLoads {
  const byElement = new Map<number, Intensity[]>();
  for (const load of loads) {
    for (const [element, intensity] of levelsOf(load).flatMap((level) => loadedBeams(model, load, level))) {
      byElement.set(element, [...byElement.get(element) ?? [], intensity]);
    }
  }
  const atPoints = new Map<number, (Load & LoadOf<"point">)[]>();
  for (const load of loads.filter(isBetweenNodes)) {
    atPoints.set(load.elements[0], [...atPoints.get(load.elements[0]) ?? [], load]);
  }
  return (element, beam) => {
    const points = atPoints.get(element)?.flatMap((load) =>
      levelsOf(load).map(({ factor }) => pointOf(beam, load, factor))
    );
    if (points) return Object.assign(lineLoad(beam, byElement.get(element) ?? []), { points });
    return byElement.has(element) ? lineLoad(beam, byElement.get(element)!) : undefined;
  };
}

function pointOf(
  beam: Beam,
  { fraction, force, moment }: LoadOf<"point">,
  factor: number,
): NonNullable<LineLoad["points"]>[number] {
  return { s: fraction * beam.length, load: [force, moment].flatMap((vector) => scale(beam.toLocal(vector), factor)) };
}

export const pointLoad: LoadKind<"point"> = {
  addTo({ force, dofs, factor }, load): void {
    const [element] = load.elements;
    const beam = beamOf(dofs.model, element);
    const nodal = beam.nodalLoads(Object.assign(() => zeros(6), { points: [pointOf(beam, load, factor)] }));
    dofs.blocksOf(element).forEach((block, k) => addAt(force, block, vec3At(nodal, k)));
  },
  check(model, load): void {
    const timed = stepsOf(model, load).find((step) => !traitsOf(step).isLinear && traitsOf(step).hasInertia);
    if (!timed) return;
    throw new InputError(
      `The ${timed.kind} step ${
        quote(timed.name)
      } does not support a load between the nodes of a beam. Mesh the beam so that a node lies there.`,
      load.origin,
    );
  },
};
