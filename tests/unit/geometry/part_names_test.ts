import { deepEqual, equal, ok } from "node:assert/strict";
import * as fc from "fast-check";
import { nameSolids } from "../../../engine/geometry/parts/names.ts";

const ofProducts = (...products: string[]) =>
  nameSolids(products.map((product) => ({ product, solid: "Body1", isOneOfSeveral: false })));

Deno.test("instances are numbered in order, and share the bare name", () => {
  deepEqual(ofProducts("bolt", "plate", "bolt"), [["bolt.1", "bolt"], ["plate"], ["bolt.2", "bolt"]]);
});

Deno.test("names keep odd characters, but never those of a face or of another instance", () => {
  deepEqual(ofProducts(" M8×20\n(Träger) ", "f3", "a", "a", "a.1").map(([own]) => own), [
    "M8×20 (Träger)",
    "f3_",
    "a.1_",
    "a.2",
    "a.1",
  ]);
});

Deno.test("a solid's own name counts where its product has several solids, or no name", () => {
  const labels = [["frame", "rib", true], ["frame", "NONE", true], ["", "pin", false], ["", "", false]] as const;
  deepEqual(nameSolids(labels.map(([product, solid, isOneOfSeveral]) => ({ product, solid, isOneOfSeveral }))), [
    ["rib", "frame"],
    ["frame.1", "frame"],
    ["pin"],
    ["solid"],
  ]);
});

Deno.test("every solid gets a name that no other has", () => {
  const text = fc.constantFrom("", "a", "a.1", "a.1_", "a.2", "solid", "solid.1", "f0", "f0_", " a");
  fc.assert(
    fc.property(fc.array(fc.record({ product: text, solid: text, isOneOfSeveral: fc.boolean() })), (labels) => {
      const names = nameSolids(labels);
      for (const [own] of names) {
        ok(own !== "" && !/^f\d+$/.test(own));
        equal(names.flat().filter((name) => name === own).length, 1);
      }
    }),
    { seed: 17 },
  );
});
