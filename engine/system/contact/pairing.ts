// The sites of all the contacts of a step, found anew as the faces slide.
import { distance, scale, vec3At } from "../../base/vec3.ts";
import { actingIn, type Step } from "../../model/conditions.ts";
import { couplingsOf, tiesAmong } from "../../model/constraint_kinds.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Model } from "../../model/model.ts";
import { faceOf } from "../../model/topology.ts";
import type { Combination } from "../constraints/echelon.ts";
import { unknownsOf } from "../dofs.ts";
import { guardSites } from "./guard_sites.ts";
import { linkSites } from "./link_sites.ts";
import { mortarSites } from "./mortar_sites.ts";
import { largestMotion, PlacedSurface } from "./placed_surface.ts";
import type { Past } from "./search.ts";
import type { ContactSite } from "./site.ts";
import { ContactSurface } from "./surface.ts";

/** Sites serve until a node has moved by this share of its face. Friction then errs by up to as much, and the rest by its square. */
const STILL = 1e-5;
/** The matrix has room for the sites whose gap is under this share of their size. */
const NEAR = 0.25;
/** A motion of this share of a face's size may bring it opposite another. */
const FAR = 0.5;

export class Pairing {
  readonly pairs: readonly ContactPair[];
  readonly surfaces: ReadonlyMap<ContactPair, ContactSurface>;
  sites: readonly ContactSite[] = [];
  /** The unknowns at which the sites were found. With small kinematics they are zero. */
  at: Float64Array;
  readonly #links: ContactSite[];
  /** With small kinematics: the motion that the search for single nodes has allowed for. */
  #reach = -1;
  /** By a site's key, the nodes that the matrix can join for it. */
  #room = new Map<string, Set<number>>();

  constructor(private readonly model: Model, step: Step, size: number, private readonly isFinite: boolean) {
    this.pairs = actingIn(model.contacts.values(), step);
    const constraints = actingIn(model.constraints, step);
    const rigid = new Set(
      couplingsOf(constraints).flatMap(({ coupling, nodes }) => coupling === "kinematic" ? nodes : []),
    );
    const others = [
      ...tiesAmong(constraints),
      ...this.pairs.filter(({ isGeneral }) => !isGeneral),
    ];
    this.surfaces = new Map(
      this.pairs.map((pair) => [pair, new ContactSurface(model.mesh, pair, pair.isGeneral ? others : [], rigid)]),
    );
    this.#links = this.pairs.flatMap((pair) => linkSites(model, pair));
    this.at = new Float64Array(size);
  }

  /** Finds the sites anew if those that it has no longer serve a state. `pastOf` tells what is known of each contact. */
  update(values: Float64Array, pastOf: (pair: ContactPair) => Past): void {
    if (this.#reach >= 0 && this.#serves(values)) return;
    this.#reach = this.isFinite ? 0 : 8 * largestMotion(this.model.mesh, values);
    if (this.isFinite) this.at = values.slice();
    this.sites = [...this.surfaces].flatMap(([pair, surface]) =>
      sitesOf(new PlacedSurface(surface, this.isFinite ? this.at : undefined), pastOf(pair), this.#reach)
    ).concat(this.#links);
  }

  sitesAtRest(pair: ContactPair): ContactSite[] {
    return sitesOf(new PlacedSurface(this.surfaces.get(pair)!), { isStart: true, frontOf: () => undefined }, 0);
  }

  /** With small kinematics: the sites that the faces would have at a state, and lack since they did not lie opposite at rest. */
  missedAt(values: Float64Array): ContactSite[] {
    const known = new Set(this.sites.map(({ key }) => key));
    const past = { motion: values, isStart: false, frontOf: () => undefined };
    return [...this.surfaces.values()].flatMap((surface) => {
      const largest = largestMotion(surface.mesh, values);
      const hasMoved = surface.tiles.some(({ tile }) => largest > FAR * tile.size);
      return hasMoved ? mortarSites(new PlacedSurface(surface, values), past).filter(({ key }) => !known.has(key)) : [];
    });
  }

  #serves(values: Float64Array): boolean {
    return this.surfaces.values().every(({ spots }) =>
      spots.every(({ node, tiles: [{ tile }] }) => {
        const allowed = this.isFinite ? STILL * tile.size : (this.#reach + tile.size / 2) / 4;
        return distance(vec3At(values, node), vec3At(this.at, node)) <= allowed;
      })
    );
  }

  /** The groups of nodes that the matrix must be able to join, if those that it was last given do not hold the `closed` sites. */
  furtherRoom(closed: readonly ContactSite[]): number[][] | undefined {
    if (closed.every(({ key, nodes }) => nodes.every((node) => this.#room.get(key)?.has(node)))) return undefined;
    const near = new Set([...closed, ...this.sites.filter(({ gap, size }) => gap < NEAR * size)]);
    const wider = (site: ContactSite): number[] =>
      this.isFinite ? site.faces?.nearby().flatMap(({ tile }) => tile.nodes) ?? [] : [];
    this.#room = new Map(near.values().map((site) => [site.key, new Set([...site.nodes, ...wider(site)])]));
    return [...this.#room.values()].map((nodes) => [...nodes]);
  }
}

function sitesOf(placedSurface: PlacedSurface, past: Past, reach: number): ContactSite[] {
  return [...mortarSites(placedSurface, past), ...guardSites(placedSurface, past, reach)];
}

/** Rows that stand for the contacts of a step as if they were glued, for the check that something may hold each part. */
export function gluedRows({ contacts, mesh }: Model, step: Step): Combination[] {
  return actingIn(contacts.values(), step).flatMap(({ on, to, links = [] }) => {
    const nodes = [...new Set([...on, ...to].flatMap((face) => faceOf(mesh, face).nodes))];
    const ofLinks = links.map(({ nodes, direction }) => ({
      unknowns: [...unknownsOf(nodes, 3)],
      factors: nodes.flatMap((_, end) => scale(direction, end === 0 ? 1 : -1)),
    }));
    return [
      ...ofLinks,
      ...nodes.slice(1).flatMap((node) =>
        [0, 1, 2].map((i) => ({ unknowns: [3 * node + i, 3 * nodes[0] + i], factors: [1, -1] }))
      ),
    ];
  });
}
