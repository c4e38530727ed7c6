// Slave nodes that make up no face. Each gets a gap to a new node, which equations hold at its foot on the master surface.
import { BoxTree } from "../../base/box_tree.ts";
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
/** Gaps within this factor of ADJUST are those round the edge of what it closes. */
const NEAR = 10;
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

export function emitTouchingNodes(
  deck: Deck,
  pair: { place: number; master: DeckSurface; adjust?: number; clearance?: number },
  nodes: readonly number[],
  { name, law, step, hasFaces }: { name: string; law: ContactLaw; step?: string[]; hasFaces: boolean },
): void {
  const { mesh } = deck;
  const { master, adjust = -Infinity } = pair;
  const first = `Node ${mesh.nodeIds.idOf(nodes[0])} of the slave surface lies on none of its faces`;
  if (!isOfSolids(mesh, master)) {
    const limit = "such a node can touch only solids";
    if (!hasFaces) throw new InputError(`${first}, and ${limit}. Give the slave as faces.`);
    return deck.report.warn(pair.place, `${first}. Only its faces touch, since ${limit}.`);
  }
  deck.report.warn(
    pair.place,
    `${first}. Each such node keeps the point and the normal of the master that it has at rest.`,
  );
  deck.spend(nodes.length * master.items.length);
  for (const node of nodes) {
    const id = mesh.nodeIds.idOf(node);
    const foot = nearestFoot(mesh, master, node);
    if (!foot) {
      deck.report.warn(
        pair.place,
        `Node ${id} lies over no face of the master, and so touches nothing.`,
        `${name} beside`,
      );
      continue;
    }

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
      stiffness: stiffness && overArea(stiffness, areaAt(mesh, node) || foot.area),
      step,
    });
  }
}

function overArea(law: NonNullable<ContactLaw["stiffness"]>, area: number): typeof law {
  return typeof law === "number" ? law * area : law.map(([pressure, overlap]) => [pressure * area, overlap]);
}

/** As in CalculiX, a node's pressure acts on its share of all the outer faces at it, or else on the face under it. */
function areaAt(mesh: MeshFile, node: number): number {
  const solids = [...mesh.cellsAt(node)].filter((cell) => mesh.kinds[cell].type?.family.fillsVolume);
  const faces = solids.flatMap((cell) => mesh.freeFacesOf(cell)).filter((face) =>
    nodesOfFace(mesh, face).includes(node)
  );
  return faces.reduce(
    (sum, face) => sum + (footOn(mesh, face, mesh.position(node))?.area ?? 0) / nodesOfFace(mesh, face).length,
    0,
  );
}

export function isOfSolids(mesh: MeshFile, { items }: DeckSurface): boolean {
  return items.every((face) => mesh.kinds[elementOfFace(face)].type!.family.fillsVolume);
}

/** Whether `adjust` closes the gaps of some nodes and leaves others near them open. The master must be one of solids. */
export function adjustsPartly(
  mesh: MeshFile,
  { items }: DeckSurface,
  nodes: readonly number[],
  adjust: number,
): boolean {
  const boxes = items.flatMap((face) => {
    const points = nodesOfFace(mesh, face).map((node) => mesh.position(node));
    return [Math.min, Math.max].flatMap((end) => [0, 1, 2].map((i) => end(...points.map((point) => point[i]))));
  });
  const tree = new BoxTree(Float64Array.from(boxes));
  const gaps = nodes.flatMap((node) => {
    const near = tree.near(mesh.position(node), NEAR * adjust).map((place) => items[place]);
    return nearestFoot(mesh, { holds: "faces", items: near }, node)?.gap ?? [];
  });
  return gaps.some((gap) => gap > adjust) && gaps.some((gap) => gap > adjust / NEAR && gap <= adjust);
}

/** The surface must be one of solids. */
export function nearestFoot(mesh: MeshFile, { items }: DeckSurface, node: number): Foot | undefined {
  const feet = items.flatMap((face) => footOn(mesh, face, mesh.position(node)) ?? []);
  return feet.toSorted((a, b) => Math.abs(a.gap) - Math.abs(b.gap))[0];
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
