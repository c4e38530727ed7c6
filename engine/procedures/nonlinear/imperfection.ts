import { InputError } from "../../base/errors.ts";
import { formatNumber, plural, quote } from "../../base/text.ts";
import { invertedElements } from "../../model/inversion.ts";
import type { NonlinearStep } from "../../model/nonlinear_step.ts";
import { Dofs } from "../../system/dofs.ts";
import type { Solution } from "../solution.ts";
import { MotionSizes } from "./motion_sizes.ts";

/** The structure with its nodes moved by a step's imperfection. `source` is the solution that has the mode. */
export function imperfect(perfect: Dofs, { name, imperfection }: NonlinearStep, source: Solution): Dofs {
  const { step, mode, size } = imperfection!;
  const refuse = (cause: string): never => {
    throw new InputError(`The imperfection of step ${quote(name)} ${cause}`);
  };
  const shape = source.frames[mode - 1]?.unknowns ??
    refuse(
      `is mode ${mode} of step ${quote(step)}, which has ${plural(source.frames.length, "mode")}. Ask that for more.`,
    );
  const sizes = new MotionSizes(perfect);
  const largest = sizes.of(shape, 0);
  if (!(largest > 1e-6 * sizes.of(shape))) {
    refuse(`is mode ${mode}, which only turns the nodes. Choose a mode that moves them.`);
  }
  const model = perfect.model.displacedBy(shape.map((value) => value * size / largest));
  const [inverted] = model.mesh.derived(invertedElements);
  if (inverted !== undefined) {
    refuse(`turns ${model.mesh.describeElement(inverted)} inside out. Make its size less than ${formatNumber(size)}.`);
  }
  return new Dofs(model, perfect.physics);
}
