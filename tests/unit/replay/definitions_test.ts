// A new parameter, output or field must say how it behaves in a replay. docs/replay.md tells how.
import { deepEqual } from "node:assert/strict";
import { command } from "../../../engine/commands/command.ts";
import { selector, SELECTOR_FORMS } from "../../../engine/commands/selector.ts";
import { type Command, COMMANDS } from "../../../engine/mod.ts";
import { EXCEPTIONS } from "../../../engine/replay/exceptions.ts";
import { ruleOf } from "../../../engine/replay/outputs.ts";
import { QUANTITIES } from "../../../engine/results/quantities.ts";
import {
  field,
  integer,
  list,
  literal,
  oneOf,
  type Param,
  path,
  point,
  real,
  triple,
  unchanged,
  vector,
} from "../../../engine/script/params.ts";

/** As in "x", "ux" and "sxy". */
const AXIS = /^[a-z]?[xyz]{1,2}$/;
const ID = /(node|element|face|edge|\bid)s?(\/\*)*$/i;

/** Why a parameter's behaviour is not known, or is likely not what it says. */
function doubtOf({ behaviour, parts, schema }: Param<unknown>, where: string) {
  const measures = (part?: Param<unknown>) =>
    (part?.behaviour?.kind === "number" || part?.behaviour?.kind === "field") && part.behaviour.dimension !== "number";
  if (!behaviour && !parts) return "it has no behaviour";
  if (!behaviour && measures(parts!["*"]) && [3, 6].includes(schema.maxItems as number)) return "it may be a vector";
  if (behaviour?.kind === "word" && (schema.enum as string[])?.some((word) => AXIS.test(word))) {
    return "it may name an axis";
  }
  if (behaviour?.kind === "field" && AXIS.test(where.split("/").at(-1)!)) return "it may lie along an axis";
  if (schema.title === "a whole number" && behaviour?.kind === "number" && ID.test(where)) return "it may be an id";
}

function doubtsOf(param: Param<unknown>, where: string, handled: readonly string[]): string[] {
  if (handled.includes(where) || param.read === selector.read) return [];
  const doubt = doubtOf(param, where);
  if (doubt) return [`${where}: ${doubt}`];
  return Object.entries(param.behaviour ? {} : param.parts!)
    .flatMap(([key, part]) => doubtsOf(part, where ? `${where}/${key}` : key, handled));
}

function doubtfulParameters({ name, params }: Command) {
  return doubtsOf(params, "", EXCEPTIONS[name]?.handles ?? []).map((doubt) => `${name} ${doubt}`);
}

/** The keys in the braces of a command's description of its output, with those of the objects round them. */
function documentedKeys(output = "") {
  const found: string[][] = [];
  for (const [, shape] of output.matchAll(/`(\{[^`]*)`/g)) {
    const enclosing: string[] = [];
    for (const [token, key, opens] of shape.matchAll(/(\w+)(: \[?\{)?(?:: \[[^\]]*\])?|\}/g)) {
      if (token === "}") enclosing.pop();
      else if (opens) enclosing.push(key);
      else found.push([...enclosing, key]);
    }
  }
  return found;
}

/** These hold objects, whose members tests/e2e/replay/commands_test.ts meets. */
const OBJECTS = new Set(["largest", "least", "applied", "reactions", "energy"]);

function unknownOutputs({ name, output }: Command) {
  return documentedKeys(output)
    .filter((keys) =>
      !OBJECTS.has(keys.at(-1)!) && keys[0] !== "bound" && !(name === "solve.extreme" && /^(max|min)$/.test(keys[0]))
    )
    .filter((keys) => !ruleOf(name, keys, "displacement")).map((keys) => `${name} ${keys.join("/")}`);
}

Deno.test("every parameter has a known behaviour", () => {
  deepEqual([...COMMANDS.flatMap(doubtfulParameters), ...doubtsOf(SELECTOR_FORMS, "", [])], []);
});

Deno.test("every output that a command describes has a known behaviour", () => {
  deepEqual(COMMANDS.flatMap(unknownOutputs), []);
});

Deno.test("every result field, and every field that can be recorded, has a known behaviour", () => {
  const { record } = COMMANDS.find(({ name }) => name === "step.explicit")!.params.parts!;
  const fields = [...Object.keys(QUANTITIES), ...record.parts!["*"].parts!.field.schema.enum as string[]];
  deepEqual(fields.filter((name) => !ruleOf("solve.field", ["values"], name)), []);
});

Deno.test("every exception is of a command, and of parameters that it has", () => {
  const has = (param: Param<unknown> | undefined, where: string) =>
    where.split("/").filter(Boolean).reduce((outer, key) => outer?.parts?.[key], param) !== undefined;
  const stale = Object.entries(EXCEPTIONS).filter(([name, { handles }]) =>
    !["", ...handles].every((where) => has(COMMANDS.find((known) => known.name === name)?.params, where))
  );
  deepEqual(stale, []);
});

Deno.test("a new command is doubted wherever its definition does not settle its behaviour", () => {
  const added = command({
    name: "load.new",
    summary: "",
    output: "`{nodes, rows: [{position, wobble}]}`",
    params: {
      at: point,
      push: vector("force"),
      local: unchanged(oneOf(["ux", "uy"])),
      own: literal({}),
      anything: real("any"),
      file: path,
      stiffness: triple(real("force per length"), ""),
      axis: oneOf(["x", "y"]),
      vx: field("velocity"),
      nodes: list(integer()),
    },
    run() {},
  });
  deepEqual(doubtfulParameters(added), [
    "load.new own: it has no behaviour",
    "load.new anything: it has no behaviour",
    "load.new file: it has no behaviour",
    "load.new stiffness: it may be a vector",
    "load.new axis: it may name an axis",
    "load.new vx: it may lie along an axis",
    "load.new nodes/*: it may be an id",
  ]);
  deepEqual(unknownOutputs(added), ["load.new rows/wobble"]);
});
