import { InputError } from "../base/errors.ts";
import { quote, shortFor, slipFor } from "../base/text.ts";
import { type Schema, SchemaSet, ValueError } from "../script/schemas.ts";
import { ENTRY_SCHEMA } from "../script/script.ts";
import { BEAM_RESULT_COMMANDS } from "./beam_results.ts";
import { BEAM_COMMANDS } from "./beams.ts";
import { BOLT_COMMANDS } from "./bolts.ts";
import type { Command } from "./command.ts";
import { constantsCommand } from "./constants.ts";
import { CONSTRAINT_COMMANDS } from "./constraints.ts";
import { CONTACT_COMMANDS } from "./contact.ts";
import { contactResult } from "./contact_results.ts";
import { COUPLING_COMMANDS } from "./couplings.ts";
import { DESIGN_COMMANDS } from "./design.ts";
import { EXPLICIT_COMMANDS } from "./explicit.ts";
import { EXPORT_COMMANDS } from "./export.ts";
import { HEAT_COMMANDS } from "./heat.ts";
import { heatStep } from "./heat_step.ts";
import { IMPORT_COMMANDS } from "./import.ts";
import { LOAD_COMMANDS } from "./loads.ts";
import { MASS_COMMANDS } from "./masses.ts";
import { MATERIAL_COMMANDS } from "./materials.ts";
import { MESH_COMMANDS } from "./mesh.ts";
import { MODEL_COMMANDS } from "./model.ts";
import { MODE_COMMANDS } from "./modes.ts";
import { nonlinearStep } from "./nonlinear.ts";
import { RESULT_COMMANDS } from "./results.ts";
import { SELECTOR_SCHEMA } from "./selector.ts";
import { SPRING_COMMANDS } from "./springs.ts";
import { STEP_COMMANDS } from "./steps.ts";
import { generateSurface } from "./surface_mesh.ts";
import { SURFACE_COMMANDS } from "./surfaces.ts";
import { TEMPERATURE_COMMANDS } from "./temperatures.ts";
import { generateTets } from "./tet_mesh.ts";
import { TIE_COMMANDS } from "./ties.ts";
import { remedyForCommand, remedyForKey, remedyForValue } from "./unsupported.ts";

/** This list and those in it have no type annotation, which would hide each command's name and output type. */
const DEFINITIONS = [
  ...MODEL_COMMANDS,
  constantsCommand,
  ...MESH_COMMANDS,
  ...IMPORT_COMMANDS,
  ...MATERIAL_COMMANDS,
  ...DESIGN_COMMANDS,
  generateTets,
  generateSurface,
  ...BEAM_COMMANDS,
  ...SURFACE_COMMANDS,
  ...SPRING_COMMANDS,
  ...MASS_COMMANDS,
  ...STEP_COMMANDS,
  ...MODE_COMMANDS,
  nonlinearStep,
  ...CONSTRAINT_COMMANDS,
  ...COUPLING_COMMANDS,
  ...TIE_COMMANDS,
  ...LOAD_COMMANDS,
  ...EXPLICIT_COMMANDS,
  contactResult,
  ...CONTACT_COMMANDS,
  ...BOLT_COMMANDS,
  heatStep,
  ...HEAT_COMMANDS,
  ...TEMPERATURE_COMMANDS,
  ...RESULT_COMMANDS,
  ...BEAM_RESULT_COMMANDS,
  ...EXPORT_COMMANDS,
];

export type CommandDefinition = typeof DEFINITIONS[number];

/** Every command, in the order of the command reference. */
export const COMMANDS: readonly Command[] = DEFINITIONS;

/** A key or a value that asks for what the engine lacks is told so, in place of the nearest name. */
class CommandSchemas extends SchemaSet {
  override check(command: string, params: unknown): void {
    try {
      super.check(command, params);
    } catch (error) {
      if (!(error instanceof ValueError)) throw error;
      const [, fault, key, value] = /^(Unknown key "(\w+)"\.|"(\w+)" is not known\.)/.exec(error.reason) ?? [];
      const remedy = key
        ? remedyForKey(command, key)
        : value && remedyForValue(command, String(error.path.at(-1)), value);
      if (!remedy) throw error;
      const refusal = new ValueError(key ? error.path.slice(0, -1) : error.path, `${fault} ${remedy}`);
      refusal.path = error.path;
      throw refusal;
    }
  }
}

export const COMMAND_SCHEMAS: SchemaSet = new CommandSchemas("commands", {
  selector: SELECTOR_SCHEMA,
  ...Object.fromEntries(COMMANDS.map(({ name, params }) => [name, params.schema])),
});

export function findCommand(name: string): Command {
  const found = COMMANDS.find((command) => command.name === name);
  if (found) return found;
  // A remedy that would fit the command that was meant is only about a word in its name.
  const meant = slipFor(name, COMMANDS.map((command) => command.name));
  const remedy = meant && remedyForCommand(meant) === remedyForCommand(name) ? undefined : remedyForCommand(name);
  throw new InputError(`Unknown command ${quote(name)}. ${remedy ?? hintForCommand(name)}`);
}

function hintForCommand(typed: string): string {
  const names = COMMANDS.map(({ name }) => name);
  const meant = slipFor(typed, names) ?? shortFor(typed, names);
  if (meant) return `Did you mean ${quote(meant)}?`;
  const family = slipFor(typed.split(".")[0], names.map((name) => name.split(".")[0]));
  const kin = names.filter((name) => name.startsWith(`${family}.`));
  return family ? `The ${family} commands are ${kin.join(", ")}.` : `"modelcraft commands" lists them all.`;
}

/** The JSON Schema of a recipe or a design, for editors. */
export function recipeSchema(): Schema {
  const command = { enum: COMMANDS.map(({ name }) => name), enumDescriptions: COMMANDS.map(({ summary }) => summary) };
  const perCommand = COMMANDS.map(({ name }) => ({
    if: { properties: { command: { const: name } }, required: ["command"] },
    then: { properties: { params: { $ref: `#/definitions/${name}` } } },
  }));
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "ModelCraft recipe",
    allowComments: true,
    allowTrailingCommas: true,
    type: "array",
    items: { ...ENTRY_SCHEMA, properties: { ...ENTRY_SCHEMA.properties, command }, allOf: perCommand },
    definitions: COMMAND_SCHEMAS.definitions,
  };
}
