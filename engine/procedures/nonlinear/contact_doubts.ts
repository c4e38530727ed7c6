// What a nonlinear step says about its contacts, where they may not do what the user meant.
import { formatNumber, quote } from "../../base/text.ts";
import { distance, norm, vec3At } from "../../base/vec3.ts";
import { meanModulusOf } from "../../materials/material.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Contacts } from "../../system/contact/contacts.ts";
import { inSpace } from "../../system/contact/grip.ts";
import { type ContactSite, times } from "../../system/contact/site.ts";

/** With small kinematics a face keeps its first partner, which is sound while it slides by under this share of its size. */
const SMALL_SLIP = 0.5;
/** The share of the bodies' compression that the facets of a curved face may amount to. */
const TOLERATED_ROUGHNESS = 0.05;
/** A force of this share along a loose motion is worth telling. */
const NOTICEABLE_FORCE = 1e-4;

/** Looks at each frame while its state is the present one, and keeps the last warning of each kind for each contact. */
export class ContactDoubts {
  readonly #warnings = new Map<string, string>();
  readonly #met = new Set<ContactPair>();

  constructor(
    private readonly contacts: Contacts,
    private readonly mesh: Mesh,
    private readonly isFinite: boolean,
    private readonly where: string,
  ) {
    for (const [pair, sites] of Map.groupBy(contacts.pairing.sites, ({ pair }) => pair)) {
      this.#note("walls", pair, this.#wallOverlap(pair, sites));
    }
  }

  see(motion: Float64Array): void {
    const { pairing, records } = this.contacts;
    for (const [pair, sites] of Map.groupBy(pairing.sites, ({ pair }) => pair)) {
      const pressing = sites.filter(({ key, faces }) => faces && records.get(key)!.pressure > 0);
      this.#met.add(pair);
      if (pressing.length === 0) continue;
      this.#warnings.delete(`facets ${pair.name}`);
      this.#note("facets", pair, this.#roughness(pair, pressing));
      if (!this.isFinite) this.#note("slip", pair, this.#largeSlip(pair, pressing, motion));
    }
  }

  warnings(): string[] {
    const unmet = this.contacts.pairing.pairs.filter((pair) => !this.#met.has(pair)).map(({ name }) =>
      `In ${this.where} no face of the contact ${
        quote(name)
      } lies in front of another, so it does nothing. Check its selectors` +
      `${this.isFinite ? "" : `, or give the step finite "kinematics" if the faces slide into place`}.`
    );
    return [...unmet, ...this.#warnings.values(), ...this.#looseParts()];
  }

  #note(kind: string, { name }: ContactPair, warning?: string): void {
    if (warning) this.#warnings.set(`${kind} ${name}`, warning);
  }

  #placeOf({ nodes }: ContactSite): string {
    return this.mesh.describeNode(nodes[0]);
  }

  #looseParts(): string[] {
    const { settled, free } = this.contacts;
    if (!settled?.loose.length) return [];
    const { part, motions } = free!.describe(settled.loose);
    const force = settled.unbalanced > NOTICEABLE_FORCE
      ? `, which takes ${formatNumber(100 * settled.unbalanced, 2)}% of the forces`
      : "";
    return [
      `${part} is free to ${motions} at the end of ${this.where}. No load moves it that way, so it is kept in place${force}. ` +
      `If that is not meant, press it on faces that have "friction", or add a support.`,
    ];
  }

  /** Walls are often meshed on the face that they touch, although their nodes lie in their middle. */
  #wallOverlap({ name, clearance }: ContactPair, sites: readonly ContactSite[]): string | undefined {
    const overlapOf = (site: ContactSite): number => this.contacts.openingBy(site, 1);
    const site = sites.find((site) =>
      [site.faces?.own, site.faces?.other].some((own) => own?.tile.lifts && overlapOf(site) > own.tile.depth / 10)
    );
    if (!site || clearance !== undefined) return undefined;
    return `With their thickness, the walls of the contact ${quote(name)} overlap by ${
      formatNumber(overlapOf(site), 3)
    } at ${this.#placeOf(site)}, and ` +
      `${this.where} presses them apart. If that is not meant, move them, give their section an "offset", or give the contact "adjust": 0.`;
  }

  #largeSlip({ name }: ContactPair, pressing: readonly ContactSite[], motion: Float64Array): string | undefined {
    const slipOf = (site: ContactSite): number =>
      norm(inSpace(site, site.sliding.map((row) => times(row, site.nodes, motion))));
    const site = pressing.reduce((most, own) => slipOf(own) / own.size > slipOf(most) / most.size ? own : most);
    if (slipOf(site) <= SMALL_SLIP * site.size) return undefined;
    return `In ${this.where} the contact ${quote(name)} slides by ${formatNumber(slipOf(site), 3)} at ${
      this.#placeOf(site)
    }, which is not small beside its faces. ` +
      `With small kinematics each face presses where it started. Give the step finite "kinematics".`;
  }

  /** The bodies give way by about the peak pressure times the width of the contact, over their modulus. */
  #roughness({ name, clearance, softness }: ContactPair, pressing: readonly ContactSite[]): string | undefined {
    if (clearance !== undefined || softness) return undefined;
    const box = this.mesh.boxOf(pressing.map(({ nodes }) => nodes[0]));
    const width = Math.max(pressing[0].size, distance(vec3At(box, 0), vec3At(box, 1)));
    const sums = { force: 0, roughness: 0, strain: 0 };
    for (const { key, area, faces } of pressing) {
      const { own, other } = faces!;
      const { pressure } = this.contacts.records.get(key)!;
      const moduli = [own, other].map(({ tile }) =>
        meanModulusOf(tile.section.material) * (tile.lifts ? tile.depth / Math.max(width, tile.depth) : 1)
      );
      sums.force += area * pressure;
      sums.roughness += area * pressure * Math.abs(own.bulge + other.bulge);
      sums.strain = Math.max(sums.strain, pressure / Math.min(...moduli));
    }
    const roughness = sums.roughness / sums.force;
    if (!(roughness > TOLERATED_ROUGHNESS * sums.strain * width)) return undefined;
    return `In ${this.where} the faces of the contact ${quote(name)} miss their curve by about ${
      formatNumber(roughness, 2)
    }, which is much beside ` +
      `what the parts give way by. Its pressure is rough. Use quadratic elements or smaller ones there; or, for faces that fit each other, give it a "clearance".`;
  }
}
