// Results anywhere along beams, and the places on beams at which they are read.
import { BoxTree } from "../base/box_tree.ts";
import { addScaled, cross, distance, nearestFraction, subtract, type Vec3 } from "../base/vec3.ts";
import type { Beam } from "../elements/beams/beam.ts";
import {
  fibreState,
  limitedFibre,
  limitedStress,
  measuresOf,
  type SectionStress,
  sectionStress,
  worstFibre,
  yieldedStress,
} from "../elements/beams/fibres.ts";
import { type Fibre, fibreSearchOf, measure } from "../elements/beams/section_stress.ts";
import { STATE } from "../materials/material.ts";
import { yieldStress } from "../materials/plasticity.ts";
import type { Station } from "../model/explicit_step.ts";
import type { Mesh } from "../model/mesh.ts";
import type { Model } from "../model/model.ts";
import { elementsTouching } from "../model/selection.ts";
import { TOLERANCE } from "../model/topology.ts";
import type { BeamState, Frame } from "../procedures/frame.ts";
import { beamElements, beamOf } from "../system/beams/beam_of.ts";
import { vonMises } from "./tensors.ts";

export type { Station };

/** A frame and its model. A `View` is one. */
export interface FrameOfModel {
  readonly model: Model;
  readonly frame: Frame;
}

/** The beams that carry forces in a frame. */
export function solvedBeams({ model, frame }: FrameOfModel): readonly number[] {
  return frame.beams ? model.mesh.derived(beamElements) : [];
}

/** One of the `solvedBeams` of a frame. */
export class SolvedBeam {
  readonly beam: Beam;
  /** Whether anything acts on it between its nodes. */
  readonly isLoaded: boolean;
  /** The places at which its forces jump. */
  readonly jumps: readonly number[];
  readonly #state: BeamState;

  constructor({ model, frame }: FrameOfModel, element: number) {
    this.beam = beamOf(model, element);
    this.#state = frame.beams!(element, this.beam);
    this.isLoaded = this.#state.isLoaded;
    this.jumps = this.#state.jumps ?? [];
  }

  /** N, Vy, Vz, T, My and Mz, along the section's `axes`. */
  forces(fraction: number): number[] {
    return this.#state.forces(fraction);
  }

  /** Both are in global axes. */
  motion(fraction: number): { displacement: Vec3; rotation: Vec3 } {
    return this.#state.motion(fraction);
  }

  /** The section's own axes. They turn with it only where rotations are large. */
  axes(fraction: number): [Vec3, Vec3, Vec3] {
    return this.#state.turnedAxes?.(fraction) ?? this.beam.axes;
  }

  /** Turns a vector from the section's own axes into global ones. */
  toGlobal(fraction: number, vector: Vec3): Vec3 {
    return this.axes(fraction).reduce((sum, axis, i) => addScaled(sum, axis, vector[i]), [0, 0, 0]);
  }

  /** How far the section's rotation moves a place that lies at an `offset` from the axis. */
  swingOf(fraction: number, offset: Vec3): Vec3 {
    if (!this.#state.turnedAxes) return cross(this.motion(fraction).rotation, offset);
    return subtract(this.toGlobal(fraction, this.beam.toLocal(offset)), offset);
  }

  /** The places at which a beam that has yielded has its fibres. */
  get stations(): number[] {
    return this.#state.yielded?.stations.map(([fraction]) => fraction) ?? [];
  }

  /** The stress that a section which has not yielded stays within. */
  get #limit(): number {
    return this.#state.mayYield ? yieldStress(this.beam.section.material.plastic!, 0) : Infinity;
  }

  #yieldedFibres(fraction: number): Fibre[] | undefined {
    return this.#state.yielded?.fibres(fraction, (at) => this.forces(at));
  }

  /** It is undefined where the profile gives no stress. */
  stress(fraction: number): SectionStress | undefined {
    const stress = sectionStress(this.beam.section, this.forces(fraction));
    if (!stress || !this.#state.mayYield) return stress;
    const fibres = this.#yieldedFibres(fraction);
    const limited = limitedStress(stress, this.#limit);
    return fibres ? yieldedStress(fibres, limited) : limited;
  }

  /** The state of the fibre with the greatest von Mises stress, if the profile gives a stress. */
  state(fraction: number): number[] | undefined {
    const fibre = worstFibre(this.beam.section, this.#state, fraction);
    return fibre && this.#stateOf(fibre, fraction);
  }

  /** Gives the greatest `size` of a section's states for the `sign` 1, and the least for −1. */
  extremeOverSection(size: (state: number[]) => number, sign: number): ((fraction: number) => number) | undefined {
    const { section } = this.beam;
    const search = fibreSearchOf(section);
    if (!search) return undefined;
    const height = (state: number[]): number => sign * size(state);
    const unturned = this.#state.turnedAxes ? undefined : measuresOf(this.beam, height);
    const elasticFibres = (fraction: number, axes: [Vec3, Vec3, Vec3]): Fibre[] => {
      const forces = this.forces(fraction);
      const measures = unturned ?? measuresOf({ axes, section }, height);
      return [...measures.map((by) => search(forces, by)), ...this.#stretchedFibres(fraction, forces)]
        .map((fibre) => limitedFibre(fibre, this.#limit));
    };
    return (fraction) => {
      const axes = this.axes(fraction);
      const free = this.#state.freeStrain?.(fraction);
      const fibres = this.#yieldedFibres(fraction) ?? elasticFibres(fraction, axes);
      return sign * Math.max(...fibres.map((fibre) => height(this.#stateOf(fibre, fraction, axes, free))));
    };
  }

  /** Its strain is the whole one, with any thermal part. */
  #stateOf(
    fibre: Fibre,
    fraction: number,
    axes = this.axes(fraction),
    free = this.#state.freeStrain?.(fraction),
  ): number[] {
    const state = fibreState({ axes, section: this.beam.section }, fibre);
    for (let c = 0; free && c < 3; c++) state[STATE.strain + c] += strainOf(free, fibre);
    return state;
  }

  /** In a heated beam, the fibres that stretch most and least need not be those of the greatest stress. */
  #stretchedFibres(fraction: number, forces: number[]): Fibre[] {
    const free = this.#state.freeStrain?.(fraction);
    if (!free) return [];
    const { section, section: { material: { elastic: { E } }, properties: { A, Iy, Iz } } } = this.beam;
    const asIfElastic = forces.map((force, k) => force + E * [A, 0, 0, 0, Iy, Iz][k] * free[k]);
    return [1, -1].map((normal) => fibreSearchOf(section)!(asIfElastic, measure({ normal }))).filter(({ at }) => at)
      .map((fibre) => ({ ...fibre, normal: fibre.normal - E * strainOf(free, fibre) }));
  }
}

/** The free strain of a fibre. One whose place is not known has that of the axis. */
function strainOf([stretch, , , , aboutY, aboutZ]: number[], { at: [y, z] = [0, 0] }: Fibre): number {
  return stretch + z * aboutY - y * aboutZ;
}

/** The ends of the beams that meet at a node. */
export function stationsAtNode(mesh: Mesh, node: number): Station[] {
  return elementsTouching(mesh, [node]).filter((element) => mesh.typeOf(element).family.hasAxis)
    .map((element) => ({ element, fraction: mesh.nodesOf(element).indexOf(node) }));
}

/** The state of the most stressed fibre at any of the stations, if one has a stress. */
export function worstState(
  view: FrameOfModel,
  stations: readonly Station[],
): { element: number; state: number[] } | undefined {
  if (!view.frame.beams) return undefined;
  const states = stations.flatMap(({ element, fraction }) => {
    const state = new SolvedBeam(view, element).state(fraction);
    return state ? [{ element, state }] : [];
  });
  if (states.length === 0) return undefined;
  const worst = states.reduce((a, b) => vonMises(b.state) > vonMises(a.state) ? b : a);
  worst.state[STATE.plasticStrain] = Math.max(...states.map(({ state }) => state[STATE.plasticStrain]));
  return worst;
}

function endsOf(mesh: Mesh, element: number): [Vec3, Vec3] {
  const [a, b] = mesh.nodesOf(element);
  return [mesh.position(a), mesh.position(b)];
}

/** The place on a beam that is nearest a point, and its distance. */
export function nearestStation(mesh: Mesh, element: number, point: Vec3): Station & { gap: number } {
  const [a, b] = endsOf(mesh, element);
  const { fraction, gap } = nearestFraction(point, a, b);
  const isEnd = Math.min(fraction, 1 - fraction) <= TOLERANCE;
  return { element, fraction: isEnd ? Math.round(fraction) : fraction, gap };
}

function beamTree(mesh: Mesh): BoxTree {
  return new BoxTree(Float64Array.from(
    mesh.derived(beamElements).flatMap((element) => {
      const [a, b] = endsOf(mesh, element);
      const reach = distance(a, b) / 2;
      return [-reach, reach].flatMap((offset) => a.map((x, i) => (x + b[i]) / 2 + 1.5 * offset));
    }),
  ));
}

/** The places on beams at a point. A point of the arc that a beam is a chord of counts as on it. */
export function stationsAt({ mesh, sagittas }: Model, point: Vec3): Station[] {
  const beams = mesh.derived(beamElements);
  if (beams.length === 0) return [];
  return mesh.derived(beamTree).near(point).map((k) => nearestStation(mesh, beams[k], point))
    .filter(({ element, fraction, gap }) => {
      const bulge = (sagittas.get(element) ?? 0) * Math.min(1, 8 * fraction * (1 - fraction));
      return gap <= TOLERANCE * distance(...endsOf(mesh, element)) + bulge;
    });
}
