// What a nonlinear step says about its contacts, where they may not do what the user meant.
import { formatNumber, quote } from "../../base/text.ts";
import { distance, norm, vec3At } from "../../base/vec3.ts";
import { meanModulusOf } from "../../materials/material.ts";
import type { ContactPair } from "../../model/contact.ts";
import type { Mesh } from "../../model/mesh.ts";
import type { Contacts } from "../../system/contact/contacts.ts";
import { inSpace } from "../../system/contact/grip.ts";
import { isGuard, patchesOf } from "../../system/contact/guard_sites.ts";
import { type ContactSite, times } from "../../system/contact/site.ts";

/** With small kinematics a face keeps its first partner, which is sound while it slides by under this share of its size. */
const SMALL_SLIP = 0.5;
/** The share of the bodies' compression that the facets of a curved face may amount to. */
const TOLERATED_ROUGHNESS = 0.05;
/** A strain under this is rounding. */
const FAINT = 1e-10;
/** An overlap of this share of a face's size is worth telling, where no site has felt it. */
const MISSED = 1e-4;
/** A force of this share along a loose motion is worth telling. */
const NOTICEABLE_FORCE = 1e-4;

/** Looks at each frame while its state is the present one, and keeps the last warning of each kind for each contact. */
export class ContactDoubts {
  readonly #warnings = new Map<string, string>();
  readonly #met = new Set<ContactPair>();
  /** That of the last frame. */
  #motion?: Float64Array;
  /** The most that the bodies of each contact have given way by, since the step started. */
  readonly #gives = new Map<ContactPair, number>();

  constructor(
    private readonly contacts: Contacts,
    private readonly mesh: Mesh,
    private readonly isFinite: boolean,
    private readonly where: string,
  ) {
    for (const [pair, sites] of Map.groupBy(contacts.pairing.sites, ({ pair }) => pair)) {
      this.#note("walls", pair, this.#wallOverlap(pair, sites));
      this.#note("fit", pair, this.#falseFit(pair, sites));
      this.#roughness(pair, this.#pressing(sites));
    }
  }

  see(motion: Float64Array): void {
    this.#motion = motion.slice();
    for (const [pair, sites] of Map.groupBy(this.contacts.pairing.sites, ({ pair }) => pair)) {
      const pressing = this.#pressing(sites);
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
    return [...unmet, ...this.#warnings.values(), ...this.#missed(), ...this.#looseParts()];
  }

  #pressing(sites: readonly ContactSite[]): ContactSite[] {
    return sites.filter(({ key, faces, elasticity, size }) =>
      faces && this.contacts.records.get(key)!.pressure > FAINT * elasticity * size
    );
  }

  #note(kind: string, { name }: ContactPair, warning?: string): void {
    if (warning) this.#warnings.set(`${kind} ${name}`, warning);
  }

  #placeOf({ nodes }: ContactSite): string {
    return this.mesh.describeNode(nodes[0]);
  }

  /** With small kinematics, faces that come from aside pass through each other. Those that slide there have their own warning. */
  #missed(): string[] {
    if (this.isFinite || !this.#motion) return [];
    const site = this.contacts.pairing.missedAt(this.#motion).find(({ gap, size, pair, faces }) =>
      gap < -(MISSED * size + faces!.own.roughness + faces!.other.roughness) && faces!.isInner && this.#met.has(pair) &&
      !this.#warnings.has(`slip ${pair.name}`)
    );
    if (!site) return [];
    return [
      `In ${this.where} the faces of the contact ${quote(site.pair.name)} pass through each other at ${
        this.#placeOf(site)
      }. ` +
      `With small kinematics only faces that start opposite can touch. Give the step finite "kinematics".`,
    ];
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

  /** Two meshes of one curved face cross each other. Their overlaps are pressed out, although the parts only touch. */
  #falseFit({ name, clearance }: ContactPair, sites: readonly ContactSite[]): string | undefined {
    if (clearance !== undefined) return undefined;
    const misfitOf = (site: ContactSite): number => this.contacts.openingBy(site, 1);
    const roughnessOf = ({ faces }: ContactSite): number => faces!.own.roughness + faces!.other.roughness;
    const overlapping = sites.filter((site) => site.faces && !isGuard(site) && misfitOf(site) > FAINT * site.size);
    for (const own of Map.groupBy(overlapping, patchesOf).values()) {
      const site = own.reduce((most, next) => misfitOf(next) > misfitOf(most) ? next : most);
      if (misfitOf(site) > own.reduce((most, next) => Math.max(most, roughnessOf(next)), 0)) continue;
      return `The curved faces of the contact ${quote(name)} overlap by up to ${formatNumber(misfitOf(site), 2)}, at ${
        this.#placeOf(site)
      }. Their meshes miss the curve by as much, and ${this.where} presses the overlap out, which gives stress without load. ` +
        `Give a contact.pair there its true "clearance", or give "adjust": 0 if the parts only touch.`;
    }
    return undefined;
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
  #roughness(pair: ContactPair, pressing: readonly ContactSite[]): string | undefined {
    const { name, clearance, softness } = pair;
    if (clearance !== undefined || softness || pressing.length === 0) return undefined;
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
    const give = Math.max(sums.strain * width, this.#gives.get(pair) ?? 0);
    this.#gives.set(pair, give);
    if (!(roughness > TOLERATED_ROUGHNESS * give)) return undefined;
    return `In ${this.where} the faces of the contact ${quote(name)} miss their curve by about ${
      formatNumber(roughness, 2)
    }, which is much beside ` +
      `what the parts give way by. Its pressure is rough. Use quadratic elements or smaller ones there; or, for faces that fit each other, give it a "clearance".`;
  }
}
