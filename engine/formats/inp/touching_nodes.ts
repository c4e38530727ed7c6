// Slave nodes that make up no face. Each gets a gap to a new node, which equations hold at its foot on the master surface.
import { InputError } from "../../base/errors.ts";
import { add, addScaled, AXES, cross, dot, norm, normalize, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import { elementOfFace, FACE_STRIDE } from "../../model/topology.ts";
import { nodeSelector, nodesOfFace } from "../groups.ts";
import type { MeshFile } from "../mesh_file.ts";
import type { Deck, DeckSurface } from "./deck.ts";
import { DeckEquations } from "./equations.ts";
import type { ContactLaw } from "./keywords/interactions.ts";

/** A foot may lie this far outside its face, in natural coordinates. */
const MARGIN = 1e-3;
const ITERATIONS = 8;
/** For the tangents of a face, by central differences. They are exact for its polynomials. */
const STRIDE = 0.5;

/** The point of a face that lies under a node. */
interface Foot {
  readonly nodes: number[];
  readonly N: ArrayLike<number>;
  readonly position: Vec3;
  /** Outward. */
  readonly normal: Vec3;
  readonly gap: number;
  /** That of the whole face. */
  readonly area: number;
}

/** As in CalculiX, the pressure of such a node acts on the area of the face under it. */
export function emitTouchingNodes(
  deck: Deck,
  pair: { place: number; master: DeckSurface; adjust?: number; clearance?: number },
  nodes: readonly number[],
  { name, law, step }: { name: string; law: ContactLaw; step?: string[] },
): void {
  const { mesh } = deck;
  const { master, adjust = -Infinity } = pair;
  const first = `Node ${mesh.nodeIds.idOf(nodes[0])} of the slave surface lies on none of its faces`;
  if (master.items.some((face) => !mesh.kinds[elementOfFace(face)].type!.family.fillsVolume)) {
    throw new InputError(`${first}, and such a node can touch only solids. Give the slave as faces.`);
  }
  deck.report.warn(
    pair.place,
    `${first}. Each such node keeps the point and the normal of the master that it has at rest.`,
  );
  deck.spend(nodes.length * master.items.length);
  for (const node of nodes) {
    const id = mesh.nodeIds.idOf(node);
    const feet = master.items.flatMap((face) => footOn(mesh, face, mesh.position(node)) ?? []);
    if (feet.length === 0) {
      deck.report.warn(
        pair.place,
        `Node ${id} lies over no face of the master, and so touches nothing.`,
        `${name} beside`,
      );
      continue;
    }
    const foot = feet.reduce((nearest, next) => Math.abs(next.gap) < Math.abs(nearest.gap) ? next : nearest);
    const follower = mesh.addNode(mesh.nodeIds.highest + 1, ...foot.position);
    for (const axis of AXES) {
      const shares = foot.nodes.map((own, a): [number, Vec3] => [own, scale(axis, -foot.N[a])]);
      deck.state(DeckEquations).emitAlong(pair, [[follower, axis], ...shares]);
    }
    deck.state(DeckEquations).attachDummies();
    const { stiffness, friction } = law;
    deck.emit(pair, "contact.gap", {
      name: `${name}-${id}`,
      on: nodeSelector(mesh, [node]),
      to: nodeSelector(mesh, [follower]),
      direction: scale(foot.normal, -1),
      clearance: pair.clearance ?? (foot.gap <= adjust ? 0 : foot.gap),
      friction,
      stiffness: typeof stiffness === "number"
        ? stiffness * foot.area
        : stiffness?.map(([p, overlap]) => [p * foot.area, overlap]),
      step,
    });
  }
}

function footOn(mesh: MeshFile, face: number, point: Vec3): Foot | undefined {
  const { shape } = mesh.kinds[elementOfFace(face)].type!.shape.faces[face % FACE_STRIDE];
  const nodes = nodesOfFace(mesh, face);
  const positionAt = (natural: Vec3): Vec3 => {
    const N = shape.values(natural);
    return nodes.reduce<Vec3>((sum, node, a) => addScaled(sum, mesh.position(node), N[a]), [0, 0, 0]);
  };
  const tangentsAt = (natural: Vec3): Vec3[] =>
    AXES.slice(0, 2).map((axis) =>
      subtract(positionAt(addScaled(natural, axis, STRIDE)), positionAt(addScaled(natural, axis, -STRIDE)))
    );
  let natural = shape.centre;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const [r, s] = tangentsAt(natural);
    const across = cross(r, s);
    const way = scale(subtract(point, positionAt(natural)), 1 / dot(across, across));
    natural = add(natural, [dot(cross(way, s), across), dot(cross(r, way), across), 0]);
  }
  if (!shape.linear.values(natural).every((share) => share >= -MARGIN)) return undefined;
  const [r, s] = tangentsAt(natural);
  const normal = normalize(cross(r, s));
  const position = positionAt(natural);
  const area = norm(cross(r, s)) * (shape.cornerCount === 3 ? 1 / 2 : 4);
  return { nodes, N: shape.values(natural), position, normal, gap: dot(subtract(point, position), normal), area };
}
