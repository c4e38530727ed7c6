// Every feature of the product, from its definitions, so that a new command, type or keyword joins by itself.
import { RESULT_EXTENSIONS } from "../commands/export_results.ts";
import { COMMANDS } from "../commands/mod.ts";
import { ELEMENT_TYPES, fullNameOf } from "../elements/types.ts";
import { formsWhere, takesType } from "../model/step_kinds.ts";
import { areaOf, AREAS, type Feature } from "./feature.ts";
import { definedFileFeatures } from "./files.ts";
import { definedNumberFeatures } from "./numbers.ts";
import { promisedKeys } from "./outputs.ts";
import { definedParameters } from "./parameters.ts";

/**
 * Lists every feature, area by area. `seen` holds the members of outputs and of exported files that runs have shown,
 * since no table lists those.
 */
export function catalogue(seen: readonly Feature[]): Feature[] {
  const features = new Set<Feature>([
    ...COMMANDS.map(({ name }): Feature => `command: ${name}`),
    ...definedParameters(),
    ...ELEMENT_TYPES.flatMap((type) =>
      formsWhere((traits) => takesType(traits, type)).map((form): Feature => `element: ${fullNameOf(type)} in ${form}`)
    ),
    ...definedNumberFeatures(),
    ...definedFileFeatures(),
    ...[...RESULT_EXTENSIONS, ".inp"].map((extension): Feature => `export: ${extension}`),
    ...[...seen, ...unseenPromises(seen)].sort(),
  ]);
  return AREAS.flatMap((area) => [...features].filter((feature) => areaOf(feature) === area));
}

/** The keys that a command's reference page promises, and that no output has shown. */
function unseenPromises(seen: readonly Feature[]): Feature[] {
  return COMMANDS.flatMap((command) => {
    const shown = seen.filter((feature) => feature.startsWith(`output: ${command.name} `));
    const keys = new Set(shown.flatMap((feature) => feature.split("/").slice(1)));
    const unseen = promisedKeys(command).filter((key) => !keys.has(key));
    return unseen.map((key): Feature => `output: ${command.name} …/${key}`);
  });
}
