// A bed on beams follows straight lines between their nodes, and so misses the bending between them.
import { square } from "../../base/math.ts";
import { formatNumber, quote } from "../../base/text.ts";
import { dot } from "../../base/vec3.ts";
import type { Model } from "../../model/model.ts";
import type { Spring, SpringLink } from "../../model/springs.ts";
import { elementsAt } from "../../model/topology.ts";
import { beamOf } from "../../system/beams/beam_of.ts";

/** An element of this share of the length (4 E I / k)^¼ errs by about 3% under a point load. */
const LONGEST = 0.5;

export function bedWarnings(model: Model): string[] {
  return model.springs.values().filter(({ isGrounded }) => isGrounded).flatMap((spring) => {
    for (const [element, links] of linksByBeam(model, spring)) {
      const { length, axes, section: { properties, material, isTruss } } = beamOf(model, element);
      const modulus = (across: number): number =>
        links.flatMap(({ share, axes: own }) =>
          own.map((axis, k) => share * spring.stiffness[k] * square(dot(axis, axes[across])) / length)
        ).reduce((sum, part) => sum + part, 0);
      const ratio = Math.max(modulus(1) / properties.Iz, modulus(2) / properties.Iy) / (4 * material.elastic.E);
      const longest = LONGEST / Math.sqrt(Math.sqrt(ratio));
      if (isTruss || length <= longest) continue;
      return `The bed ${quote(spring.name)} acts only through the nodes of beams, and ${
        model.mesh.describeElement(element)
      } is long enough to bend between them, so the results may err by over 3%. Make the elements there no longer than ${
        formatNumber(longest, 3)
      }.`;
    }
    return [];
  });
}

function linksByBeam({ mesh }: Model, { links }: Spring): Map<number, SpringLink[]> {
  const found = new Map<number, SpringLink[]>();
  for (const link of links.filter(({ nodes }) => nodes.length === 2)) {
    const [a, b] = link.nodes;
    const beam = elementsAt(mesh, a).find((element) =>
      mesh.typeOf(element).family.hasAxis && mesh.nodesOf(element).includes(b)
    );
    if (beam !== undefined) found.set(beam, [...found.get(beam) ?? [], link]);
  }
  return found;
}
