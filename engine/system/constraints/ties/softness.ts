// Which side of a seam follows. The motions of the leading side that the other cannot see are resisted only by the leading side
// itself, so a far softer one would flap. A far stiffer one that follows is forced into the other's kinks, and locks.
import { exp, log } from "../../../base/math.ts";
import { memoized } from "../../../base/memo.ts";
import { formatPoint } from "../../../base/text.ts";
import { cross, dot, norm, subtract } from "../../../base/vec3.ts";
import { asWall } from "../../../elements/families.ts";
import type { Physics } from "../../../elements/physics.ts";
import { type Material, meanModulusOf } from "../../../materials/material.ts";
import { greatestOf } from "../../../materials/property.ts";
import type { Mesh } from "../../../model/mesh.ts";
import { elementsAt } from "../../../model/topology.ts";
import type { PlacedTile } from "../../mortar/placed_tile.ts";
import { areaOfTile, densityOf } from "./face_pairs.ts";
import { isWall, type Seam } from "./patch.ts";

/** A side is far softer from this factor on. Steel on aluminium is not. */
const SOFTER = 4.3;
/** A side cannot follow one with this many times as many nodes, since its rows would fill the matrix. */
const DENSEST = 17;
/** The wrong side is warned of from this factor on, if it follows on this share of the seam. */
const DOUBTFUL = { contrast: 30, share: 0.02 };
/** A membrane counts as a shell with this share of its stiffness in bending. */
const SLACK = 1e-6;

interface Resistance {
  modulusOf(material: Material): number;
  /** What a thin layer of unit modulus sets against a wave whose crests and troughs are `span` apart, per area. */
  ofLayer(thickness: number, span: number, bends: boolean): number;
}

const RESISTANCES: Record<Physics, Resistance> = {
  structure: {
    modulusOf: (material) => material.elastic ? meanModulusOf(material) : NaN,
    ofLayer: (thickness, span, bends) =>
      (bends ? 8 : 8 * SLACK) * thickness * thickness * thickness / (span * span * span * span),
  },
  heat: {
    modulusOf: ({ conductivity }) => conductivity === undefined ? NaN : greatestOf(conductivity),
    ofLayer: (thickness, span) => 5 * thickness / (span * span),
  },
};

/** The same of a deep body, times the span. */
const DEEP = 1.5;

/** How two faces compare that lie opposite each other. The ratios are the leading side's over the following side's. */
interface Match {
  readonly tile: PlacedTile;
  readonly area: number;
  readonly stiffness: number;
  readonly density: number;
}

export interface SeamChoice {
  readonly seam: Seam;
  /** Whether its following side is far softer than the other. */
  readonly isSoft: boolean;
  readonly matches: readonly Match[];
}

/** How far the material reaches behind a face. The walk goes from node to node, and stops at `enough`. */
function thicknessBehind(mesh: Mesh, placed: PlacedTile, enough: number): number {
  const { tile, normal } = placed;
  if (isWall(placed) || tile.depth >= enough) return tile.depth;
  return tile.nodes.slice(0, tile.shape.cornerCount).reduce((most, start) => {
    const depthOf = (node: number): number => dot(normal, subtract(mesh.position(start), mesh.position(node)));
    // It keeps within a cone, or it would run on round a curved layer.
    const isUnder = (node: number): boolean =>
      norm(cross(normal, subtract(mesh.position(start), mesh.position(node)))) <
        0.53 * depthOf(node) + 0.83 * tile.depth;
    let node = start;
    while (most < enough) {
      const least = depthOf(node) + tile.depth / 100;
      const deeper = [...elementsAt(mesh, node)].filter((element) => !mesh.typeOf(element).family.hasAxis)
        .flatMap((element) => [...mesh.nodesOf(element)])
        .filter((next) => depthOf(next) > least && isUnder(next));
      if (deeper.length === 0) break;
      node = deeper.reduce((a, b) => depthOf(b) > depthOf(a) ? b : a);
      most = Math.max(most, depthOf(node));
    }
    return most;
  }, tile.depth);
}

function matchesOf(mesh: Mesh, physics: Physics, { pairs = [], patches }: Seam): Match[] {
  const { modulusOf, ofLayer } = RESISTANCES[physics];
  const widest = new Map<PlacedTile, number>();
  for (const { own, other } of pairs) {
    for (const placed of [own, other]) {
      widest.set(placed, Math.max(widest.get(placed) ?? 0, own.tile.size, other.tile.size));
    }
  }
  const bodyOf = memoized((placed: PlacedTile) => {
    const { section, element } = placed.tile;
    const layup = asWall(section)?.layup;
    const modulus = layup
      ? layup.layers.reduce((sum, { material, thickness }) => sum + modulusOf(material) * thickness, 0) /
        layup.thickness
      : modulusOf(section.material);
    const bends = !layup || mesh.typeOf(element).family.hasRotations;
    return { modulus, bends, thickness: thicknessBehind(mesh, placed, 0.6 * widest.get(placed)!) };
  });
  const resistanceOf = (placed: PlacedTile, span: number): number => {
    const { modulus, bends, thickness } = bodyOf(placed);
    return modulus * Math.min(DEEP / span, ofLayer(thickness, span, bends));
  };
  const isForward = patches.some(({ tile }) => tile === pairs[0].own);
  return pairs.map(({ own, other, share }) => {
    const [follower, leader] = isForward ? [own, other] : [other, own];
    const span = Math.max(...[own, other].map(({ tile }) => tile.size / tile.shape.order));
    return {
      tile: own,
      area: share * areaOfTile(own),
      stiffness: resistanceOf(leader, span) / resistanceOf(follower, span),
      density: densityOf(leader) / densityOf(follower),
    };
  }).filter(({ stiffness }) => stiffness > 0 && stiffness < Infinity);
}

function areaOf(matches: readonly Match[]): number {
  return matches.reduce((sum, { area }) => sum + area, 0);
}

/** The seam as seen from its far softer side, if it has one that can follow. Otherwise it stays as it is. */
export function softerFollowing(mesh: Mesh, physics: Physics, seam: Seam): SeamChoice {
  const matches = seam.reversed ? matchesOf(mesh, physics, seam) : [];
  const meanOf = (ratio: "stiffness" | "density"): number =>
    exp(matches.reduce((sum, match) => sum + match.area * log(match[ratio]), 0) / areaOf(matches));
  const suits = (stiffness: number, density: number): boolean =>
    stiffness > Math.max(SOFTER, density) && density < DENSEST;
  const stiffness = meanOf("stiffness");
  const density = meanOf("density");
  if (!suits(1 / stiffness, 1 / density)) return { seam, isSoft: stiffness > SOFTER, matches };
  return {
    seam: seam.reversed!(),
    isSoft: true,
    matches: matches.map((match) => ({ ...match, stiffness: 1 / match.stiffness, density: 1 / match.density })),
  };
}

/** What is wrong where the far stiffer side has to follow, as the rest of a sentence about the tie. */
export function softnessDoubts({ matches }: SeamChoice): string[] {
  const wrong = matches.filter(({ stiffness }) => stiffness < 1 / DOUBTFUL.contrast);
  const told = (own: Match[], text: (place: string) => string): string[] =>
    areaOf(own) > DOUBTFUL.share * areaOf(matches) ? [text(formatPoint(own[0].tile.centre))] : [];
  return [
    ...told(
      wrong.filter(({ density }) => density > 1.1),
      (place) =>
        `holds the softer side near ${place} only loosely, so it may flap between the other's nodes. Elsewhere the ` +
        `other side is the softer one. Give each two parts a tie of their own.`,
    ),
    ...told(
      wrong.filter(({ density }) => density <= 1 / DENSEST),
      (place) =>
        `makes the stiffer side near ${place} follow a far coarser mesh, which may make it too stiff. Refine the ` +
        `softer side until its faces are under 4 times as long as those opposite.`,
    ),
  ];
}
