import { InputError } from "../base/errors.ts";
import { quote } from "../base/text.ts";
import { elementType, SOLID_TYPES } from "../elements/types.ts";
import { formatOf } from "../formats/format_of.ts";
import type { ImportedDeck } from "../formats/inp/mod.ts";
import type { ImportedMesh } from "../formats/mesh_file.ts";
import { selectDefinition } from "../model/selectors.ts";
import { name, object, oneOf, optional, type Param, path } from "../script/params.ts";
import { command, type Context } from "./command.ts";

type Substitutes = Record<string, string | undefined>;

type AddedMesh = {
  nodes: number;
  elements: number;
  /** The number of elements of each type. */
  types: Record<string, number>;
  sets: string[];
  offsets?: ImportedMesh["offsets"];
};

type AddedModel = AddedMesh & { steps: string[]; ignored: string[] };

const types: Param<Substitutes> = object(Object.fromEntries(SOLID_TYPES.map(({ name, shape }) => {
  const alike = SOLID_TYPES.filter((type) => type.shape === shape);
  return [name, optional(oneOf(alike.map((type) => type.name)))];
})));

/** Read as its size in the model's unit of length. */
const lengthUnit: Param<number> = {
  schema: { ...name.schema, pattern: "^\\s*[A-Za-zµμ]+\\s*$", title: 'a unit of length, such as "mm"' },
  needsParser: () => true,
  read: (raw, scope) => scope.number(`1 ${raw}`, "length"),
};

const importMesh = command({
  name: "mesh.import",
  summary: "Reads a Gmsh mesh, or the mesh of a deck, with its ids and its named groups.",
  details: "The reader is chosen by the file's content. See [importing](importing.md).",
  output: "`{nodes, elements, types, sets}`: the counts added, the count of each type, and the names defined.",
  outdatesResults: true,
  params: {
    path,
    types: optional(types, 'Replaces types by others with the same nodes, as in {"hex8": "hex8i"}.'),
    unit: optional(lengthUnit, "The file's unit of length; by default the model's."),
  },
  async run(context: Context, { path, types, unit }): Promise<AddedMesh> {
    const file = context.resolvePath(path);
    const bytes = await context.files.read(file);
    const format = formatOf(bytes);
    refuseEmpty(file, bytes);
    if (format !== "msh" && format !== "deck") {
      const remedy = "Give a .msh or an .inp; a STEP file goes to design.import.";
      throw new InputError(`${file} is neither a Gmsh mesh nor a deck. ${remedy}`);
    }
    context.progress("Reading the mesh");
    const imported = format === "msh"
      ? (await import("../formats/msh/mod.ts")).readMsh(bytes, file)
      : await (await import("../formats/inp/mod.ts")).readDeckMesh(context.files, file, bytes);
    if (!imported.mesh.kinds.some(({ type }) => type)) {
      const remedy = "In Gmsh, mesh with -3 or -2, and put the volumes or surfaces in a physical group.";
      throw new InputError(`There are no solids, surfaces or beams in this file. ${remedy}`, { file });
    }
    return addMesh(context, imported, types, unit);
  },
});

const importModel = command({
  name: "model.import",
  summary: "Reads a whole deck: its mesh, materials, sections, steps, constraints and loads. It solves nothing.",
  details: "Steps are `Step-1`, `Step-2`, … unless the deck names them. See [importing](importing.md).",
  output: "As `mesh.import`, with `steps` and `ignored`: the keywords that cannot change the answer and were not read.",
  outdatesResults: true,
  params: { path },
  async run(context: Context, { path }): Promise<AddedModel> {
    const file = context.resolvePath(path);
    return (await importDeck(context, file, await context.files.read(file))).output;
  },
});

export async function importDeck(
  context: Context,
  file: string,
  bytes: Uint8Array,
): Promise<{ deck: ImportedDeck; output: AddedModel }> {
  const { model: { materials, steps, sets }, files } = context;
  refuseEmpty(file, bytes);
  if (formatOf(bytes) !== "deck") {
    throw new InputError(`${file} is not a deck: no line starts with a *keyword. A Gmsh .msh goes to mesh.import.`);
  }
  context.progress("Reading the deck");
  const deck = await (await import("../formats/inp/mod.ts")).readDeck(files, file, bytes);
  const registries = [materials, steps, sets];
  const before = registries.map(({ size }) => size);
  const output = addMesh(context, deck);
  await context.runScript(deck.definitions);
  registries.forEach((registry, k) => registry.names().slice(before[k]).forEach((name) => registry.matchAnyCase(name)));
  return { deck, output: { ...output, steps: steps.names().slice(before[1]), ignored: deck.ignored } };
}

function refuseEmpty(file: string, bytes: Uint8Array): void {
  if (bytes.length === 0) throw new InputError(`${file} is empty. Save or copy it again.`);
}

function addMesh(context: Context, imported: ImportedMesh, substitutes: Substitutes = {}, scale = 1): AddedMesh {
  const { model, model: { mesh } } = context;
  const { mesh: source, sets, warnings, offsets } = imported;
  const nodesBefore = mesh.nodeCount;
  const elementsBefore = mesh.elementCount;
  const blocks = source.blocks();
  const counts: Record<string, number> = {};
  for (const { name } of sets) model.sets.checkFree(name);
  const ids = Int32Array.from({ length: source.nodeIds.count }, (_, node) => source.nodeIds.idOf(node));
  mesh.addNodes(scale === 1 ? source.coordinates : source.coordinates.map((x) => scale * x), ids);
  for (const { type: written, cells } of blocks) {
    const type = elementType(substitutes[written.name] ?? written.name, written.kind);
    const size = type.shape.nodeCount;
    const nodes = new Int32Array(size * cells.length);
    cells.forEach((cell, k) => nodes.set(source.nodesOf(cell), size * k));
    mesh.addElements(type, nodes.map((node) => nodesBefore + node), cells.map((cell) => source.cellIds.idOf(cell)));
    counts[type.name] = (counts[type.name] ?? 0) + cells.length;
  }
  const places = Uint32Array.from(source.places.filter((_, cell) => source.kinds[cell].type));
  mesh.sources.push({ first: elementsBefore, places, originOf: source.originOf });
  for (const set of sets) model.sets.define(set.name, selectDefinition(model, set), set);
  for (const { message, origin } of warnings) context.warnAt(origin, message);
  for (const unused of Object.keys(substitutes).filter((name) => !blocks.some(({ type }) => type.name === name))) {
    context.warn(`The file has no ${quote(unused)}, so "types" replaces none.`);
  }
  return {
    nodes: mesh.nodeCount - nodesBefore,
    elements: mesh.elementCount - elementsBefore,
    types: counts,
    sets: sets.map(({ name }) => name),
    ...offsets?.length ? { offsets } : {},
  };
}

export const IMPORT_COMMANDS = [importMesh, importModel];
