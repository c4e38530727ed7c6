// The product structure of a STEP file: which shapes it holds, and where each stands in the whole.
import { InputError } from "../../base/errors.ts";
import { listUnder } from "../../base/list_map.ts";
import { memoized } from "../../base/memo.ts";
import { compose, IDENTITY, invert, type Transform } from "../forms/transform.ts";
import type { Entity, StepFile } from "./entity.ts";
import { readTransform } from "./placements.ts";
import { readUnits, type Units, type Warn } from "./units.ts";

export const MAX_NESTING = 100;
export const MAX_OCCURRENCES = 100_000;

const SOLID = "MANIFOLD_SOLID_BREP";
const SHEETS = ["SHELL_BASED_SURFACE_MODEL", "FACE_BASED_SURFACE_MODEL", "FACE_SURFACE"];
/** Solids that are not given by their boundary. */
const OTHER_SOLIDS = /^(\w+_SOLID|TESSELLATED_SHELL|SOLID_REPLICA|BOOLEAN_RESULT)$/;

/** One use of a solid, or of faces that belong to no solid. */
export interface Occurrence {
  item: Entity;
  isSolid: boolean;
  units: Units;
  /** The transform from the item's own coordinates to those of the whole assembly, both in millimetres. */
  placement: Transform;
  /** The name of its product, or "". */
  product: string;
  /** True if that product has other solids too. */
  isOneOfSeveral: boolean;
}

/** A component of an assembly that has no shape in this file. */
export interface AbsentPart {
  definition: Entity;
  placement: Transform;
  product: string;
  /** The names of the files that it refers to. */
  documents: string[];
}

/**
 * Lists a file's shapes in the order in which the CAD kernel numbers faces: a product's components first, and then its
 * own shapes.
 */
export function readProducts(file: StepFile, warn: Warn): (Occurrence | AbsentPart)[] {
  const structure = new ProductTree(file, warn);
  const usages = file.all("NEXT_ASSEMBLY_USAGE_OCCURRENCE");
  const components = new Set(usages.map((usage) => usage.entity("related_product_definition")));
  const definitions = file.all("PRODUCT_DEFINITION");
  for (const root of definitions) if (!components.has(root)) structure.addProduct(root, IDENTITY, 0);
  if (structure.found.length === 0 && usages.length > 0) structure.checkAcyclic(definitions);
  if (structure.found.length === 0) structure.addLooseRepresentations();
  structure.warnOfUnusedSolids();
  return structure.found;
}

/** Returns a function that finds the entities which refer to a given one. `keysOf` says what each entity refers to. */
function indexBy(entities: Entity[], keysOf: (entity: Entity) => (Entity | undefined)[]): (key: Entity) => Entity[] {
  const index = new Map<Entity | undefined, Entity[]>();
  for (const entity of entities) {
    for (const key of keysOf(entity)) listUnder(index, key).push(entity);
  }
  return (key) => index.get(key) ?? [];
}

function listed(entity: Entity, attribute: string): (Entity | undefined)[] {
  const values = entity.value(attribute);
  return Array.isArray(values) ? values.map((value) => entity.optional(attribute, value)) : [];
}

/** The product definition, the usage or the aspect whose property this is. */
function ownerOf(property: Entity | undefined): Entity | undefined {
  return property?.is("PROPERTY_DEFINITION") ? property.optional("definition") : property;
}

class ProductTree {
  readonly found: (Occurrence | AbsentPart)[] = [];
  readonly #unitsOf: (representation: Entity) => Units;
  readonly #usagesIn: (definition: Entity) => Entity[];
  readonly #placingsOf: (usage: Entity) => Entity[];
  readonly #shapesOf: (definition: Entity) => Entity[];
  readonly #aspectShapesOf: (definition: Entity) => Entity[];
  readonly #linksOf: (representation: Entity) => Entity[];
  readonly #referencesOf: (definition: Entity) => Entity[];
  readonly #locationsOf: (document: Entity) => Entity[];
  #visits = 0;

  constructor(readonly file: StepFile, readonly warn: Warn) {
    const placings = file.all("CONTEXT_DEPENDENT_SHAPE_REPRESENTATION");
    const placing = new Set(placings.map((entity) => entity.entity("representation_relation")));
    const shapes = file.all("SHAPE_DEFINITION_REPRESENTATION");
    this.#unitsOf = memoized((representation) => readUnits(representation, warn));
    this.#usagesIn = indexBy(
      file.all("NEXT_ASSEMBLY_USAGE_OCCURRENCE"),
      (usage) => [usage.entity("relating_product_definition")],
    );
    this.#placingsOf = indexBy(placings, (entity) => [ownerOf(entity.entity("represented_product_relation"))]);
    this.#shapesOf = indexBy(shapes, (shape) => [ownerOf(shape.optional("definition"))]);
    this.#aspectShapesOf = indexBy(shapes, (shape) => {
      const owner = ownerOf(shape.optional("definition"));
      return owner?.is("SHAPE_ASPECT") ? [ownerOf(owner.optional("of_shape"))] : [];
    });
    this.#linksOf = indexBy(
      file.all("SHAPE_REPRESENTATION_RELATIONSHIP")
        .filter((link) => !placing.has(link) && !link.is("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")),
      (link) => [link.optional("rep_1"), link.optional("rep_2")],
    );
    this.#referencesOf = indexBy(
      [...file.all("APPLIED_DOCUMENT_REFERENCE"), ...file.all("CC_DESIGN_SPECIFICATION_REFERENCE")],
      (reference) => listed(reference, "items"),
    );
    this.#locationsOf = indexBy(
      file.all("APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT"),
      (assignment) => listed(assignment, "items"),
    );
  }

  addProduct(definition: Entity, placement: Transform, depth: number): void {
    this.#countVisit(definition, depth);
    const before = this.found.length;
    const product = productName(definition);
    const usages = this.#usagesIn(definition);
    for (const usage of usages) {
      const component = usage.entity("related_product_definition");
      // A usage with no placing is placed by a mapped item of the assembly's shape.
      const [placing] = this.#placingsOf(usage);
      if (!placing) continue;
      const relation = placing.entity("representation_relation");
      const isReversed = this.#isReversed(relation, definition, component);
      const forward = this.#relativePlacement(relation);
      const inWhole = compose(placement, isReversed ? invert(forward) : forward);
      if (this.#shapesOf(component).length > 0 || this.#usagesIn(component).length > 0) {
        this.addProduct(component, inWhole, depth + 1);
      } else {
        const count = this.found.length;
        this.#addShapes([relation.entity(isReversed ? "rep_2" : "rep_1")], inWhole, productName(component), depth + 1);
        if (this.found.length === count) this.addProduct(component, inWhole, depth + 1);
      }
    }
    const aspects = usages.length > 0 ? [] : this.#aspectShapesOf(definition);
    const representations = (shapes: Entity[]): Entity[] => shapes.map((shape) => shape.entity("used_representation"));
    this.#addShapes(representations(this.#shapesOf(definition)), placement, product, depth, representations(aspects));
    if (this.found.length > before || usages.length > 0) return;
    const documents = this.#documentsOf(definition);
    if (depth > 0 || documents.length > 0) this.found.push({ definition, placement, product, documents });
  }

  /**
   * Refuses products that contain each other. A file with no root product has such a cycle, and a walk from each
   * product finds it.
   */
  checkAcyclic(definitions: Entity[]): void {
    for (const definition of definitions) this.addProduct(definition, IDENTITY, 0);
    this.found.length = 0;
  }

  /** Adds the shapes of a file in which they belong to no product. */
  addLooseRepresentations(): void {
    const mapped = new Set(this.file.all("REPRESENTATION_MAP").map((map) => map.optional("mapped_representation")));
    this.#addShapes(this.file.all("SHAPE_REPRESENTATION").filter((shape) => !mapped.has(shape)), IDENTITY, "", 0);
  }

  warnOfUnusedSolids(): void {
    const used = new Set(this.found.map((found) => "item" in found ? found.item : undefined));
    const unused = this.file.all(SOLID).filter((solid) => !used.has(solid));
    if (unused.length === 0) return;
    const more = unused.length > 1 ? ` and ${unused.length - 1} more` : "";
    this.warn(unused[0], `Left out the solid #${unused[0].id}${more}, which no product of the file places.`);
  }

  #countVisit(entity: Entity, depth: number): void {
    if (depth > MAX_NESTING) throw entity.damaged(`it holds itself, or assemblies nested over ${MAX_NESTING} deep`);
    if (++this.#visits > MAX_OCCURRENCES) throw tooManyOccurrences(this.file);
  }

  /** The representations, and those that are linked to them without a transformation. */
  #withLinked(representations: Entity[]): Set<Entity> {
    const all = new Set(representations);
    for (const representation of all) {
      for (const link of this.#linksOf(representation)) all.add(link.entity("rep_1")).add(link.entity("rep_2"));
    }
    return all;
  }

  /**
   * Adds the items of a product's shapes. Of its `aspects` only the solids are added, since an aspect mostly points at
   * faces of the main shape.
   */
  #addShapes(shapes: Entity[], placement: Transform, product: string, depth: number, aspects: Entity[] = []): void {
    const before = this.found.length;
    const seen = new Set<Entity>();
    const main = this.#withLinked(shapes);
    for (const representation of new Set([...main, ...aspects])) {
      if (!representation.is("REPRESENTATION")) continue;
      const items = main.has(representation)
        ? representation.entities("items")
        : listed(representation, "items").filter((item): item is Entity => item?.is(SOLID) === true);
      for (const item of items) {
        if (seen.has(item)) continue;
        seen.add(item);
        this.#addItem(item, representation, placement, product, depth);
      }
    }
    const solids = this.found.slice(before).filter((found): found is Occurrence => "item" in found && found.isSolid);
    if (solids.length > 1) { for (const solid of solids) solid.isOneOfSeveral = true; }
  }

  #addItem(item: Entity, representation: Entity, placement: Transform, product: string, depth: number): void {
    const isSolid = item.is(SOLID);
    if (isSolid || SHEETS.some((type) => item.is(type))) {
      this.#countVisit(item, depth);
      this.found.push({
        item,
        isSolid,
        units: this.#unitsOf(representation),
        placement,
        product,
        isOneOfSeveral: false,
      });
    } else if (item.is("MAPPED_ITEM")) {
      this.#countVisit(item, depth);
      const map = item.entity("mapping_source");
      const mapped = map.entity("mapped_representation");
      if (!mapped.is("SHAPE_REPRESENTATION")) return;
      const from = readTransform(map.entity("mapping_origin"), this.#unitsOf(mapped));
      const to = readTransform(item.entity("mapping_target"), this.#unitsOf(representation));
      this.#addShapes([mapped], compose(placement, compose(to, invert(from))), product, depth + 1);
    } else if (item.records.some(({ type }) => OTHER_SOLIDS.test(type))) {
      this.warn(item, `Left out the ${item.type} #${item.id}: only solids that are given by exact faces are read.`);
    }
  }

  /**
   * Says whether a relation lists the assembly's shape first. The standard puts the component's first, but some
   * programs swap them.
   */
  #isReversed(relation: Entity, assembly: Entity, component: Entity): boolean {
    const owns = (definition: Entity, attribute: string): boolean =>
      this.#withLinked(this.#shapesOf(definition).map((shape) => shape.entity("used_representation")))
        .has(relation.entity(attribute));
    return !owns(component, "rep_1") && (owns(component, "rep_2") || owns(assembly, "rep_1"));
  }

  /** The transform from a relation's first representation to its second. */
  #relativePlacement(relation: Entity): Transform {
    if (!relation.is("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")) return IDENTITY;
    const first = relation.entity("rep_1");
    const second = relation.entity("rep_2");
    const operator = relation.entity("transformation_operator");
    if (!operator.is("ITEM_DEFINED_TRANSFORMATION")) return readTransform(operator, this.#unitsOf(second));
    let from = operator.entity("transform_item_1");
    let to = operator.entity("transform_item_2");
    const holds = (representation: Entity, item: Entity): boolean => listed(representation, "items").includes(item);
    if (!holds(first, from) && holds(first, to) && holds(second, from)) [from, to] = [to, from];
    return compose(readTransform(to, this.#unitsOf(second)), invert(readTransform(from, this.#unitsOf(first))));
  }

  #documentsOf(definition: Entity): string[] {
    const documents = [
      ...this.#referencesOf(definition).map((reference) => reference.optional("assigned_document")),
      ...definition.is("PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS") ? listed(definition, "documentation_ids") : [],
    ].filter((document): document is Entity => document?.is("DOCUMENT") === true);
    const names = documents.flatMap((document) => [
      ...this.#locationsOf(document).map((assignment) => assignment.text("assigned_id")),
      document.text("id"),
      document.text("name"),
    ]);
    return [...new Set(names)].filter((name) => name !== "");
  }
}

export function tooManyOccurrences({ path }: StepFile): InputError {
  const limit = MAX_OCCURRENCES.toLocaleString("en");
  return new InputError(`The assembly is over the limit of ${limit} parts. Export one part alone.`, { file: path });
}

function productName(definition: Entity): string {
  const formation = definition.is("PRODUCT_DEFINITION") ? definition.optional("formation") : undefined;
  const product = formation?.is("PRODUCT_DEFINITION_FORMATION") ? formation.optional("of_product") : undefined;
  return product?.is("PRODUCT") ? product.text("name") || product.text("id") : "";
}
