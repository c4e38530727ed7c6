// The parameters that steps in time share: their frames and their records.
import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import type { Vec3 } from "../base/vec3.ts";
import type { WallSide } from "../elements/shells/layup.ts";
import { boltNamed } from "../model/bolts/bolt.ts";
import type { RecordRequest, RecordSite } from "../model/explicit_step.ts";
import type { Selector } from "../model/selectors.ts";
import { QUANTITIES, quantitiesFor, type Quantity } from "../results/quantities.ts";
import { siteOfPoint } from "../results/sites.ts";
import { integer, list, name, object, oneOf, optional, type Param, point } from "../script/params.ts";
import type { Context } from "./command.ts";
import { pick, selector } from "./selector.ts";
import { checkHasWalls, resultSide } from "./sides.ts";

export const DEFAULT_FRAMES = 10;
export const MAX_FRAMES = 10_000;
const MAX_RECORDS = 200;

export const frames = optional(
  integer(1, MAX_FRAMES),
  `Results are stored at time 0 and after each of this many equal intervals; by default ${DEFAULT_FRAMES}.`,
);

interface RecordEntry {
  name: string;
  field: string;
  at?: Vec3;
  on?: Selector;
  material?: string;
  side?: WallSide;
  bolt?: string;
}

/** The parameter `record` of a step, which can record the quantities that pass a test. `mean` says how `on` averages. */
export function records(has: (quantity: Quantity) => boolean, mean: string): Param<RecordEntry[] | undefined> {
  const record = object({
    name,
    field: oneOf(quantitiesFor("record").filter(has).map(({ name }) => name)),
    at: optional(point, "Any point of a solid or of a beam's axis, or a node."),
    on: optional(selector, `In place of \`at\`: ${mean}, the sum.`),
    material: optional(name, "Picks the side of an interface between materials."),
    ...has(QUANTITIES.shellForce) && { side: resultSide },
    ...has(QUANTITIES.boltForce) && { bolt: optional(name, "For `boltForce`, where there are several bolts.") },
  });
  return optional(list(record, 0, MAX_RECORDS), "What to record at every increment, for `solve.history`.");
}

/** Whether a quantity is one of those that a heat step records. */
export function isOfHeat({ field: { source } }: Quantity): boolean {
  return ["temperature", "heatFlux", "heatReaction"].includes(source);
}

export function recordRequests(context: Context, given: readonly RecordEntry[]): RecordRequest[] {
  const repeated = given.find(({ name }, k) => given.findIndex((other) => other.name === name) < k);
  if (repeated) throw new InputError(`Two records are named ${quote(repeated.name)}. Rename one.`);
  return given.map((entry) => recordRequest(context, entry));
}

function recordRequest(context: Context, { name, field, at, on, material, side, bolt }: RecordEntry): RecordRequest {
  const { model, origin } = context;
  const { value } = QUANTITIES[field];
  const source = QUANTITIES[field].field.source as RecordRequest["source"];
  const places = [at, on].filter((place) => place !== undefined).length;
  if (places !== (source === "energy" ? 0 : 1)) {
    const remedy = source === "energy" ? `is of the whole model. Leave out "at" and "on"` : `needs either "at" or "on"`;
    throw new InputError(`The record ${quote(name)} ${remedy}.`);
  }
  if (bolt !== undefined && field !== "boltForce") {
    throw new InputError(`The record ${quote(name)} is of no bolt. Leave "bolt" out.`);
  }
  const locate = (): RecordSite => {
    const wanted = material === undefined ? undefined : model.materials.get(material);
    checkHasWalls(model, side);
    return at ? siteOfPoint(model, at, wanted) : { nodes: pick(context, on!, "nodes"), material: wanted };
  };
  return {
    name,
    field,
    source,
    side,
    value,
    locate,
    origin,
    ...field === "boltForce" && { bolt: () => boltNamed(model, bolt, "bolt") },
  };
}
