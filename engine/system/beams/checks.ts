// The beams that a step with yielding or large rotations refuses.
import { InputError } from "../../base/errors.ts";
import { quote } from "../../base/text.ts";
import { isReleased } from "../../elements/beams/releases.ts";
import { sectionAs } from "../../elements/families.ts";
import type { Load } from "../../model/conditions.ts";
import { isBetweenNodes } from "../../model/load_kinds.ts";
import type { Model } from "../../model/model.ts";

/** `step` names the step, at the start of a sentence. */
export function checkYieldingProfiles({ mesh, sections }: Model, step: string): void {
  const element = sections.findIndex((section) =>
    section.material.plastic && sectionAs("beam", section)?.profile.shape === "general"
  );
  if (element < 0) return;
  throw new InputError(
    `${step} does not support a general profile of a plastic material, such as ${mesh.describeElement(element)} of ` +
      `${quote(sections[element].material.name)}, since it has no outline to divide into fibres. Give it another ` +
      `"shape", or an elastic material.`,
  );
}

/** For a step with finite kinematics, and the loads that act in it. */
export function checkTurningBeams({ mesh, releases }: Model, loads: readonly Load[], step: string): void {
  for (const [element, mask] of releases) {
    if (![0, 1].some((end) => [0, 1, 2].some((dof) => isReleased(mask, end, dof)))) continue;
    throw new InputError(
      `${step} does not support a beam.release of a translation with finite kinematics, as on ` +
        `${mesh.describeElement(element)}. Release rotations only, or give it "kinematics": "small".`,
    );
  }
  const couple = loads.filter(isBetweenNodes).find(({ moment }) => moment.some((part) => part !== 0));
  if (!couple) return;
  throw new InputError(
    `${step} does not support a moment between the nodes of a beam with finite kinematics. Mesh the beam so that a ` +
      `node lies there.`,
    couple.origin,
  );
}
