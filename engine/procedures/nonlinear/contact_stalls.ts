// Why a step has stopped, where contact is the cause.
import { quote } from "../../base/text.ts";
import { norm } from "../../base/vec3.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Contacts } from "../../system/contact/contacts.ts";
import { inner } from "../../system/contact/grip.ts";
import { patchesOf } from "../../system/contact/guard_sites.ts";
import { times } from "../../system/contact/site.ts";

/** A contact whose friction is this share of all that it can give slides as a whole. */
const USED_UP = 0.99;
/** A site takes part in a mode if it slips by this share of the mode's largest motion. */
const LOCKING = 0.05;

/** `contacts` must be at the last equilibrium. */
export function contactCause(contacts: Contacts, mesh: Mesh, changesForces: boolean): string | undefined {
  const { runaway, restless } = contacts.trouble;
  const sliding = changesForces && contacts.free ? slidingContact(contacts) : undefined;
  if (sliding !== undefined) {
    return `the loads have overcome the friction of the contact ${quote(sliding)}, so that a part slides away. ` +
      `Lower the loads, press it harder, or prescribe its displacement.`;
  }
  if (runaway) {
    return `nothing holds a part. ${runaway.part} starts to ${runaway.motions}, since its loads lift it off or push it ` +
      `along, and no face lies in its way. Check the loads and the contact's faces, give that "friction", or add a support.`;
  }
  if (!restless) return undefined;
  return `the contact ${quote(restless.pair.name)} keeps opening and closing, or sticking and slipping, at ${
    mesh.describeNode(restless.nodes[0])
  }. ` +
    `A part may snap, jam or slip off an edge there. Refine the mesh or round the edge, swap "on" and "to", or lower its "friction".`;
}

/**
 * The tangent takes a site that slips to go on slipping, whichever way it moves. So it may give way in a mode that friction
 * in fact stops, since in either sense that turns the slip of some sites back. This gives such a contact's name.
 */
export function contactThatLocks(
  { linearised: { grips } }: Contacts,
  mode: Float64Array,
  largest: number,
): string | undefined {
  const rates = grips.flatMap(({ site, direction }) =>
    direction
      ? [{ site, rate: inner(direction, site.sliding.map((row) => times(row, site.nodes, mode))) / largest }]
      : []
  );
  return rates.some(({ rate }) => rate < -LOCKING)
    ? rates.find(({ rate }) => rate > LOCKING)?.site.pair.name
    : undefined;
}

function slidingContact({ pairing: { sites }, records, free }: Contacts): string | undefined {
  const ofFreeParts = sites.filter(({ nodes }) => free!.partsOf(nodes).length > 0);
  return Map.groupBy(ofFreeParts, patchesOf).values().find((own) => {
    const sums = { used: 0, available: 0 };
    for (const { key, area, pair: { friction } } of own) {
      const { pressure = 0, shear = [0, 0, 0] } = records.get(key) ?? {};
      sums.used += area * norm(shear);
      sums.available += area * friction * pressure;
    }
    return sums.available > 0 && sums.used > USED_UP * sums.available;
  })?.[0].pair.name;
}
