// What walls and contacts between bodies did.
import { InputError } from "../base/errors.ts";
import { quote, suggest } from "../base/text.ts";
import type { ContactAction } from "../model/contact.ts";
import type { Contact } from "../model/dynamics.ts";
import type { Solution } from "../procedures/solution.ts";
import { name, optional, real } from "../script/params.ts";
import { command, type Context } from "./command.ts";
import { dynamicSolution } from "./explicit.ts";
import { MOMENT, type MomentLabel, viewOf } from "./moment.ts";

type WallAction = { meanForce: number } & Omit<Contact, "force">;

type ContactOutput = MomentLabel & { name: string } & Partial<WallAction & ContactAction>;

/** The names of a step's walls, then those of its contacts between bodies. */
function namesIn({ contacts, frames }: Solution): string[] {
  return [...new Set([...contacts?.keys() ?? [], ...frames.at(-1)!.contacts?.keys() ?? []])];
}

function chooseName(solution: Solution, given?: string): string {
  const known = namesIn(solution);
  const where = `The step ${quote(solution.step.name)}`;
  const noun = solution.frames.at(-1)!.contacts?.size ? "contact" : "wall";
  if (known.length === 0) {
    throw new InputError(`${where} has no wall or contact. Add one with contact.wall, contact.pair or contact.all.`);
  }
  if (given === undefined && known.length > 1) {
    throw new InputError(`${where} has the ${noun}s ${known.map(quote).join(", ")}. Give the "name" of one.`);
  }
  if (given === undefined || known.includes(given)) return given ?? known[0];
  throw new InputError(`${where} has no ${noun} ${quote(given)}. ${suggest(given, known)}`);
}

function overTheStep({ impulse, duration, peakForce, start, end }: Contact): WallAction {
  return { impulse, duration, meanForce: duration > 0 ? impulse / duration : 0, peakForce, start, end };
}

export const contactResult = command({
  name: "solve.contact",
  summary: "Gives what a wall did to the body, or what a contact between bodies does.",
  details:
    "`duration` is the whole time for which it pushed, from `start` to `end` less any gaps. `peakForce` is that " +
    "of one increment, and holds the ringing of the mesh. A pair's `force` acts on the faces of its `on`.",
  output:
    "For a wall, `{step, name, impulse, duration, meanForce, peakForce, start, end}`, along its normal. For a pair, " +
    "`{step, time, name, force, normalForce, frictionForce, area, slippingArea, peakPressure, penetration}` at that time; " +
    "an explicit step adds the keys of a wall, for the `normalForce` over the whole step.",
  params: {
    name: optional(name, "Needed where the step has several walls or contacts."),
    step: MOMENT.step,
    time: optional(real("time"), "For a contact between bodies: a stored time; by default the step's end."),
  },
  run(context: Context, { name: given, step, time }): ContactOutput {
    const solution = dynamicSolution(context, step, (one) => namesIn(one).some((name) => name === (given ?? name)));
    const name = chooseName(solution, given);
    const totals = solution.contacts?.get(name);
    const [{ frame }, label] = viewOf(context, { step: solution.step.name, time });
    const action = frame.contacts?.get(name);
    if (action) return { ...label, name, ...action(), ...totals && overTheStep(totals) };
    if (time === undefined) return { step: label.step, name, ...overTheStep(totals!) };
    throw new InputError(
      `The results of the wall ${quote(name)} cover the whole step. Leave "time" out, or use solve.history.`,
    );
  },
});
