// Ties. CalculiX ties each node of the slave to the face under it, where ours match the faces in the mean.
import { quote } from "../../base/text.ts";
import { distance, type Vec3 } from "../../base/vec3.ts";
import { actsIn, type Constraint, describeCondition } from "../../model/conditions.ts";
import { isSupport, isTie, nodesOfConstraint, tiesAmong } from "../../model/constraint_kinds.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Tie } from "../../model/tie.ts";
import { edgeKey, elementOfFace, endsOfEdge, FACE_STRIDE } from "../../model/topology.ts";
import { nodesOfSide, wallsOnEdge } from "../../system/constraints/ties/seams.ts";
import { Tile } from "../../system/mortar/tile.ts";
import { dataLine, deckNumber, type Lines } from "./cards.ts";
import { type DeckDraft, inexpressible, SEPARATE_DECKS } from "./deck.ts";
import { facingSides, middlesOf } from "./facing.ts";
import { surface } from "./mesh.ts";

/** A tie's own reach, as a share of its largest face. */
const REACH = 0.1;

export function* tieCards(deck: DeckDraft): Lines {
  const { model, model: { mesh }, options: { steps } } = deck;
  for (const tie of tiesAmong(model.constraints)) {
    const lacking = steps.filter((step) => !actsIn(tie, step));
    if (lacking.length > 0 && lacking.length === steps.length) continue;
    if (lacking.length > 0) {
      throw inexpressible(`a tie that does not act in the step ${quote(lacking[0].name)}`, SEPARATE_DECKS, tie.origin);
    }
    warnOfTie(deck, tie);
    const wanted = tie.name ?? "Tie";
    const master = deck.names.take(`${wanted}_to`);
    const ownPoints = [...middlesOf(mesh, tie.on), ...pointsOf(mesh, tie.onEdges, tie.onNodes)];
    const otherPoints = [...middlesOf(mesh, tie.to), ...pointsOf(mesh, tie.toEdges, [])];
    yield* surfaceCards(deck, master, facingSides(mesh, tie.to, ownPoints), tie.toEdges);
    const slaves: string[] = [];
    if (tie.on.length + tie.onEdges.length > 0) {
      slaves.push(deck.names.take(`${wanted}_on`));
      yield* surfaceCards(deck, slaves[0], facingSides(mesh, tie.on, otherPoints), tie.onEdges);
    }
    if (tie.onNodes.length > 0) {
      slaves.push(deck.names.take(`${wanted}_nodes`));
      yield* [`*SURFACE, NAME=${slaves.at(-1)}, TYPE=NODE`, ...tie.onNodes.map((node) => dataLine(deck.nodeId(node)))];
    }
    const tolerance = deckNumber(tie.gap || reachOf(mesh, tie));
    for (const slave of slaves) {
      yield* [
        `*TIE, NAME=${deck.names.take(wanted)}, POSITION TOLERANCE=${tolerance}, ADJUST=NO`,
        dataLine(slave, master),
      ];
    }
  }
}

function reachOf(mesh: Mesh, { on, to, toEdges }: Tie): number {
  const sizes = [
    ...[...on, ...to].map((face) => new Tile(mesh, face).size),
    ...toEdges.map(endsOfEdge).map(([a, b]) => distance(mesh.position(a), mesh.position(b))),
  ];
  return REACH * sizes.reduce((most, size) => Math.max(most, size));
}

/** The middles of the walls at some edges, and the places of some nodes. */
function pointsOf(mesh: Mesh, edges: readonly number[], nodes: readonly number[]): Vec3[] {
  const walls = edges.map((key) => FACE_STRIDE * wallsOnEdge(mesh, key)[0]);
  return [...middlesOf(mesh, walls), ...nodes.map((node) => mesh.position(node))];
}

/** CalculiX numbers the edges of a wall from 3. */
function* surfaceCards(deck: DeckDraft, name: string, faces: readonly number[], edges: readonly number[]): Lines {
  const { mesh } = deck.model;
  yield* surface(deck, name, faces);
  for (const key of edges) {
    const [element] = wallsOnEdge(mesh, key);
    if (faces.some((face) => elementOfFace(face) === element)) continue;
    const all = mesh.nodesOf(element);
    const edge = mesh.typeOf(element).shape.edges.findIndex(({ nodes: [a, b] }) => edgeKey(all[a], all[b]) === key);
    yield dataLine(mesh.elementIds.idOf(element), `S${edge + 3}`);
  }
}

function warnOfTie(deck: DeckDraft, tie: Constraint & Tie): void {
  const { mesh, constraints } = deck.model;
  deck.warnOnce(
    "CalculiX ties nodes to faces, so its stress ripples at a tie between meshes that do not match. That is least " +
      `where "on" is the finer side.`,
  );
  const slaves = new Set(nodesOfSide(mesh, tie.on, tie.onEdges, tie.onNodes));
  const other = constraints.find((other) =>
    other !== tie && deck.options.steps.some((step) => actsIn(other, step)) &&
    !isTie(other) && !isSupport(other) &&
    nodesOfConstraint(other).some((node) => slaves.has(node))
  );
  if (!other) return;
  deck.options.warn(
    `CalculiX may leave the nodes untied that ${describeCondition(tie)} shares with ${describeCondition(other)}. ` +
      `For it, swap "on" and "to".`,
  );
}
