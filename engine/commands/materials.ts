import { InputError } from "../base/errors.ts";
import { name, optional, positive, real } from "../script/params.ts";
import { orientation } from "./axes.ts";
import { command, type Context } from "./command.ts";
import { elastic } from "./elastic.ts";
import { materialWarnings } from "./material_slips.ts";
import { warnOfUnusedParts } from "./picked_region.ts";
import { plastic } from "./plastic.ts";
import { conductivity, property, tensorProperty } from "./properties.ts";
import { rubber } from "./rubber.ts";
import { pickElements, selector } from "./selector.ts";

const defineMaterial = command({
  name: "material.define",
  summary: "Defines a material.",
  details: "A table is linear between its rows, and constant beyond them. See [materials](materials.md).",
  params: {
    name,
    elastic: optional(
      elastic,
      "Needed for structural steps, and for beams. Give `E` and `nu`, the nine constants, or `matrix`.",
    ),
    density: optional(positive("density"), "Needed for gravity, modes, dynamics and transient heat."),
    plastic: optional(plastic, "Von Mises plasticity, which nonlinear and explicit steps use."),
    rubber: optional(
      rubber,
      "In place of `elastic`: a law for large elastic strains. Linear steps use its first slope.",
    ),
    conductivity: optional(conductivity, "Needed for heat steps."),
    specificHeat: optional(property(positive("specific heat")), "Needed for transient heat."),
    expansion: optional(
      tensorProperty(real("expansion"), real("expansion")),
      "The mean coefficient of thermal expansion.",
    ),
    expansionFrom: optional(
      real("temperature"),
      "The temperature from which `expansion` is measured; by default the `reference` of `load.temperature`.",
    ),
  },
  run({ model, scope, warn }: Context, { elastic, rubber, ...groups }): void {
    if (rubber && (elastic ?? groups.plastic)) {
      throw new InputError(
        `A "rubber" is a whole law, so it takes no "${elastic ? "elastic" : "plastic"}". Leave one out.`,
      );
    }
    if (groups.expansionFrom !== undefined && groups.expansion === undefined) {
      throw new InputError(`"expansionFrom" belongs to an "expansion". Add that, or leave it out.`);
    }
    const material = { ...groups, ...elastic, ...rubber };
    model.materials.define(groups.name, material);
    materialWarnings(material, scope.units).forEach(warn);
  },
});

const solidSection = command({
  name: "section.solid",
  summary: "Gives solid elements their material.",
  output: "`{elements}`: the count picked.",
  outdatesResults: true,
  params: {
    on: selector,
    material: name,
    orientation: optional(orientation, "The material's axes; by default the global ones."),
  },
  run(context: Context, { on, material, orientation }): { elements: number } {
    const { model } = context;
    const elements = pickElements(context, on, "solid");
    warnOfUnusedParts(context, on, "solid");
    model.assignSection(elements, { kind: "solid", material: model.materials.get(material), orientation });
    return { elements: elements.length };
  },
});

export const MATERIAL_COMMANDS = [defineMaterial, solidSection];
