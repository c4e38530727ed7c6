// Springs are drawn as coils, and a node that only springs hold as a bead.
import { addScaled, AXES, norm, normalize, perpendiculars, scale, subtract, type Vec3 } from "../../base/vec3.ts";
import type { Model } from "../../model/model.ts";
import { nodesOfSprings } from "../../model/springs.ts";
import { elementsAt } from "../../model/topology.ts";
import { thinned } from "../../results/largest.ts";
import { awayFrom, coilOf, springPlaces } from "../spring_places.ts";

/** A vertex that takes a `share` of its motion from another node than its own, or from the ground. */
export interface Pull {
  readonly other?: number;
  readonly share: number;
}

/** What the coils are drawn into. */
export interface CoilDrawing {
  readonly centre: Vec3;
  readonly radius: number;
  readonly triangles: number[];
  /** Two vertices per line. */
  readonly coils: number[];
  vertexNear(node: number, offset: Vec3, pull?: Pull): number;
}

/** These are in model radii. */
const GROUND_LENGTH = 0.16;
const COIL_WIDTH = 0.02;
const BEAD_RADIUS = 0.035;

/** A bed is shown by at most this many coils in each of its directions. */
const BED_COILS = 60;

export function drawSprings(drawing: CoilDrawing, model: Model): void {
  const { mesh, springs } = model;
  for (const places of Map.groupBy(springPlaces(model), ({ index }) => index).values()) {
    for (const { node, other, axes, isBed } of places[0].isBed ? thinned(places, BED_COILS) : places) {
      const position = mesh.position(node);
      const length = GROUND_LENGTH * drawing.radius * (isBed ? 0.5 : 1);
      const span = subtract(mesh.position(other ?? node), position);
      // Between two nodes at one place, a coil stands out as one to the ground does.
      const spans = norm(span) > 1e-3 * length
        ? [span]
        : axes.map((axis) => scale(awayFrom(drawing.centre, position, axis), length));
      for (const own of spans) drawCoil(drawing, node, own, other);
    }
  }
  for (const node of nodesOfSprings(springs.values())) {
    if (elementsAt(mesh, node).length === 0) drawBead(drawing, node);
  }
}

function drawCoil(drawing: CoilDrawing, node: number, span: Vec3, other?: number): void {
  const width = Math.min(COIL_WIDTH * drawing.radius, norm(span) / 6);
  // It zigzags aslant, so that it shows from along every axis.
  const [u, v] = perpendiculars(normalize(span));
  const aside = scale(normalize(addScaled(u, v, 0.6)), width);
  const vertices = coilOf(norm(span), width).map(([share, side]) =>
    drawing.vertexNear(node, addScaled(scale(span, share), aside, side), { other, share })
  );
  for (let k = 1; k < vertices.length; k++) drawing.coils.push(vertices[k - 1], vertices[k]);
}

/** An octahedron. */
function drawBead(drawing: CoilDrawing, node: number): void {
  const [xs, ys, zs] = AXES.map((axis) =>
    [1, -1].map((sign) => drawing.vertexNear(node, scale(axis, sign * BEAD_RADIUS * drawing.radius)))
  );
  for (const x of xs) {
    for (const y of ys) for (const z of zs) drawing.triangles.push(x, y, z);
  }
}
