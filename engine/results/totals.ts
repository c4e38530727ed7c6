// Sums and bounds over many nodes.
import { add, cross, subtract, type Vec3, vec3At } from "../base/vec3.ts";
import type { NodalValues } from "../procedures/frame.ts";
import type { FrameOfModel, SolvedBeam } from "./beams.ts";
import type { View } from "./view.ts";

export type Resultant = { readonly force: Vec3; readonly moment: Vec3 };

/** The names of the sources that hold a frame's forces and moments at nodes. */
export const FORCE_SOURCES = {
  applied: ["load", "loadMoment"],
  reactions: ["reaction", "reactionMoment"],
} as const;

/** Sums a frame's loads or reactions over some nodes, and takes their moment about a point. */
export function resultant(
  { model: { mesh }, frame: { nodal, nodal: { restingPlace }, isMoved } }: FrameOfModel,
  which: keyof typeof FORCE_SOURCES,
  nodes: Iterable<number>,
  about: Vec3,
): Resultant {
  const [forces, moments] = FORCE_SOURCES[which].map((source) => nodal[source]!);
  let force: Vec3 = [0, 0, 0];
  let moment: Vec3 = [0, 0, 0];
  for (const node of nodes) {
    const couple = moments(node);
    if (couple) moment = add(moment, vec3At(couple, 0));
    const raw = forces(node);
    if (!raw || raw[0] === 0 && raw[1] === 0 && raw[2] === 0) continue;
    const own = vec3At(raw, 0);
    force = add(force, own);
    const arm = subtract(restingPlace ? vec3At(restingPlace(node)!, 0) : mesh.position(node), about);
    moment = add(moment, cross(isMoved ? add(arm, vec3At(nodal.displacement!(node)!, 0)) : arm, own));
  }
  return { force, moment };
}

/** Sums a source that is one number at a node, such as the heat that a fixed temperature puts in. */
export function totalOf(valuesAt: NodalValues, nodes: Iterable<number>): number {
  let sum = 0;
  for (const node of nodes) sum += valuesAt(node)?.[0] ?? 0;
  return sum;
}

/** `change` is the box's size less that of the undeformed box. */
export type Extent = { min: Vec3; max: Vec3; size: Vec3; change: Vec3 };

/** The box round the deformed positions of some nodes, by default all, and of the axes of the beams between them. */
export async function extent(view: View, nodes?: readonly number[], elements?: readonly number[]): Promise<Extent> {
  const deformed = emptyBox();
  const undeformed = emptyBox();
  await view.visitRows("displacement", nodes, ({ node, raw }) => {
    for (let i = 0; i < 3; i++) {
      const x = view.model.mesh.coordinates[3 * node + i];
      include(undeformed, i, x);
      include(deformed, i, x + raw[i]);
    }
  });
  for (let i = 0; i < 3; i++) {
    const along = (solved: SolvedBeam) => (fraction: number): number =>
      solved.beam.position(fraction * solved.beam.length)[i] + solved.motion(fraction).displacement[i];
    for (const { fraction, value } of view.beamPeaks({ along }, nodes, elements)) {
      if (fraction > 0 && fraction < 1) include(deformed, i, value);
    }
  }
  const size = subtract(deformed.max, deformed.min);
  return { ...deformed, size, change: subtract(size, subtract(undeformed.max, undeformed.min)) };
}

interface Corners {
  min: Vec3;
  max: Vec3;
}

function emptyBox(): Corners {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

function include({ min, max }: Corners, axis: number, x: number): void {
  min[axis] = Math.min(min[axis], x);
  max[axis] = Math.max(max[axis], x);
}
