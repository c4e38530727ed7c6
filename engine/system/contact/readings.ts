// What the results tell of contact at an equilibrium.
import { lazy } from "../../base/memo.ts";
import { addScaled, dot, norm, type Vec3, vec3At } from "../../base/vec3.ts";
import type { ContactAction } from "../../model/contact.ts";
import { TilePoint } from "../mortar/placed_tile.ts";
import type { Contacts, SiteRecord } from "./contacts.ts";
import { lawAt, stickStiffnessOf } from "./grip.ts";
import { liftAt, SINKING } from "./guard_sites.ts";
import { deepestOverlap, gapTo, PlacedSurface } from "./placed_surface.ts";
import { type ContactSite, GRAZING } from "./site.ts";
import type { ContactSurface } from "./surface.ts";

/** By node. */
type Values = Map<number, number>;

export interface ContactReadings {
  readonly pressures: Values;
  readonly slips: Values;
  gaps(): Values;
  readonly actions: ReadonlyMap<string, () => ContactAction>;
  /** The work that is stored in the contacts. */
  readonly energy: number;
}

/** A spot's pressure is spread over no less than this share of its area, however little of that is covered. */
const LEAST_COVER = 0.25;

/** `displacement` must stay as it is, since the gaps are worked out when they are asked for. */
export function readingsOf(contacts: Contacts, displacement: Float64Array): ContactReadings {
  const sitesOf = Map.groupBy(contacts.pairing.sites, ({ pair }) => pair);
  const pressures: Values = new Map();
  const slips: Values = new Map();
  const gapsOfPairs: (() => Values)[] = [];
  const actions = new Map<string, () => ContactAction>();
  for (const [pair, surface] of contacts.pairing.surfaces) {
    const sites = sitesOf.get(pair) ?? [];
    const means = meansAtSpots(contacts, surface, sites);
    const totals = totalsOf(contacts, sites, means);
    const peakPressure = means.reduce((most, { pressure }) => Math.max(most, pressure), 0);
    const ofLinks = sites.filter(({ faces }) => !faces).map((
      site,
    ): [number, number] => [site.nodes[0], contacts.gapOf(site)]);
    const gaps = lazy(() => new Map([...gapsAtNodes(surface, means, displacement), ...ofLinks]));
    surface.spots.forEach(({ node }, spot) => {
      pressures.set(node, Math.max(pressures.get(node) ?? 0, means[spot].pressure));
      slips.set(node, Math.max(slips.get(node) ?? 0, means[spot].slip));
    });
    gapsOfPairs.push(gaps);
    actions.set(
      pair.name,
      () => ({ ...totals, peakPressure, penetration: gaps().values().reduce((most, gap) => Math.max(most, -gap), 0) }),
    );
  }
  const gaps = lazy(() => new Map(gapsOfPairs.flatMap((own) => [...own()]).sort((a, b) => b[1] - a[1])));
  const energy = contacts.pairing.sites.reduce((sum, site) => sum + energyOf(site, contacts.records.get(site.key)!), 0);
  return { pressures, slips, gaps, actions, energy };
}

function energyOf(site: ContactSite, { pressure, shear }: SiteRecord): number {
  const levels = [...site.pair.softness?.map(([own]) => own).filter((own) => own < pressure) ?? [0], pressure];
  const pressing = levels.slice(1).reduce(
    (sum, high, k) => sum + (levels[k] + high) / 2 * (lawAt(site, high).overlap - lawAt(site, levels[k]).overlap),
    0,
  );
  return site.area * (pressing + dot(shear, shear) / (2 * stickStiffnessOf(site)));
}

function totalsOf(
  contacts: Contacts,
  sites: readonly ContactSite[],
  means: readonly SpotMeans[],
): Omit<ContactAction, "peakPressure" | "penetration"> {
  const totals = { force: [0, 0, 0] as Vec3, normalForce: 0, frictionForce: 0, area: 0, slippingArea: 0 };
  let pressedArea = 0;
  for (const site of sites) {
    const { area, opening, nodes, faces, pair } = site;
    const { pressure, shear, status } = contacts.records.get(site.key)!;
    const isAmongPressed = faces && contacts.gapOf(site) * site.elasticity < GRAZING * means[faces.spot].pressure &&
      means[faces.spot].pressure > 0;
    if (!(pressure > 0 || isAmongPressed)) continue;
    const isOwn = (a: number): boolean => faces ? faces.isOwn[a] : a === 0;
    const push = nodes.reduce<Vec3>(
      (sum, _, a) => isOwn(a) ? addScaled(sum, vec3At(opening, a), pressure) : sum,
      shear,
    );
    const touching = faces && !faces.guard ? area * faces.stretch : 0;
    totals.force = addScaled(totals.force, push, faces?.isReversed ? -area : area);
    totals.normalForce += area * pressure;
    totals.frictionForce += area * norm(shear);
    totals.area += touching;
    if (!(pressure > 0)) continue;
    pressedArea += area * (faces?.stretch ?? 0);
    if (status === "slip" || pair.friction === 0) totals.slippingArea += area * (faces?.stretch ?? 0);
  }
  // The open sites that count in the area slip in the same share as the others.
  if (pressedArea > 0) totals.slippingArea *= totals.area / pressedArea;
  return totals;
}

interface SpotMeans {
  readonly pressure: number;
  readonly slip: number;
  /** These are NaN where no face lies opposite. */
  readonly gap: number;
  readonly raise: number;
}

/** The means over the sites that share area with each spot, on both sides. Where layers lie behind one another, the nearest counts. */
function meansAtSpots(contacts: Contacts, { spots }: ContactSurface, sites: readonly ContactSite[]): SpotMeans[] {
  const nearest = spots.map(() => Infinity);
  const sums = spots.map(() => ({ force: 0, area: 0, presentArea: 0, slip: 0, gap: 0, raise: 0 }));
  const gaps = sites.map((site) => contacts.gapOf(site));
  sites.forEach(({ faces }, k) => faces?.spots.forEach((spot) => nearest[spot] = Math.min(nearest[spot], gaps[k])));
  sites.forEach(({ key, faces, size }, k) => {
    const { pressure, slipped, raise } = contacts.records.get(key)!;
    faces?.spots.forEach((spot, a) => {
      const share = faces.shares[a];
      const sum = sums[spot];
      sum.force += share * Math.max(0, pressure);
      if (faces.guard || gaps[k] > nearest[spot] + 2 * size) return;
      sum.area += share;
      sum.presentArea += share * faces.stretch;
      sum.slip += share * slipped;
      sum.gap += share * gaps[k];
      sum.raise += share * raise;
    });
  });
  return sums.map(({ force, area, presentArea, slip, gap, raise }, spot) => {
    const covered = Math.max(LEAST_COVER * spots[spot].area, Math.min(area, spots[spot].area));
    return {
      // A spot on the axis of a ring may have no area.
      pressure: force / (covered * (presentArea / area || 1)) || 0,
      slip: slip / area || 0,
      gap: gap / area,
      raise: raise / area,
    };
  });
}

/** The distance from each node to the face opposite it. Where that is far, the mean gap of the sites stands in. */
function gapsAtNodes(surface: ContactSurface, means: readonly SpotMeans[], displacement: Float64Array): Values {
  const placedSurface = new PlacedSurface(surface, displacement);
  const onset = surface.pair.softness?.[0][1] ?? 0;
  const foot = new TilePoint();
  const gaps: Values = new Map();
  surface.spots.forEach(({ node, tiles, tiles: [own] }, spot) => {
    const size = Math.max(...tiles.map(({ tile }) => tile.size));
    const position = placedSurface.positionOf(node);
    const lift = liftAt(placedSurface, spot);
    const raise = means[spot].raise - onset || 0;
    const found = placedSurface.near(position, size / 2 + lift + Math.abs(raise)).flatMap((other) => {
      const placed = placedSurface.of(other);
      const faces = dot(placed.normal, vec3At(placedSurface.normals, spot)) < -0.3 && surface.mayTouch(own, other) &&
        !surface.isJoined(own, other);
      if (!faces || other.tile.nodes.includes(node)) return [];
      const outside = placed.project(foot, position);
      const gap = gapTo(position, lift, foot) + raise;
      const deepest = own.body === other.body
        ? SINKING * size * +(means[spot].pressure > 0)
        : deepestOverlap(own, other);
      return outside <= 0.02 && gap >= -deepest ? [{ gap, score: Math.abs(gap) + outside * size }] : [];
    }).sort((a, b) => a.score - b.score);
    const gap = found[0]?.gap ?? means[spot].gap - onset;
    // A node on an edge is no deeper in a part than the nearest of its faces says.
    if (Math.abs(gap) < Math.abs(gaps.get(node) ?? Infinity)) gaps.set(node, gap);
  });
  return gaps;
}
