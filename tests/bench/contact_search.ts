// How the time of the search for contact grows: two sheets of solids, whose meshes do not match, under contact.all.
import { Engine } from "../../engine/mod.ts";
import { Pairing } from "../../engine/system/contact/pairing.ts";
import { box } from "../unit/models.ts";
import { table } from "./process.ts";

async function timeOfSearch(cells: number): Promise<{ faces: number; seconds: number }> {
  const engine = new Engine();
  for (const [name, z, count] of [["a", 0, cells], ["b", 1, cells + 3]] as const) {
    await engine.execute("mesh.block", {
      name,
      part: name,
      type: "hex8",
      corners: box([0, 0, z], [cells, cells, z + 1]),
      divisions: [count, count, 1],
    });
  }
  await engine.execute("material.define", { name: "steel", elastic: { E: 210000, nu: 0.3 } });
  await engine.execute("section.solid", { on: "all", material: "steel" });
  await engine.execute("step.nonlinear", { name: "Load" });
  const { faces } = await engine.execute("contact.all");
  const { model } = engine;
  const atRest = new Float64Array(3 * model.mesh.nodeCount);
  const start = performance.now();
  new Pairing(model, model.steps.get("Load"), atRest.length, true).update(
    atRest,
    () => ({ isStart: true, frontOf: () => undefined }),
  );
  return { faces, seconds: (performance.now() - start) / 1000 };
}

export async function measureContactSearch(): Promise<string> {
  const rows: string[][] = [];
  await timeOfSearch(20);
  for (const cells of [25, 80, 250]) {
    const { faces, seconds } = await timeOfSearch(cells);
    rows.push([`${faces}`, `${seconds.toFixed(2)} s`, `${(1e6 * seconds / (faces * Math.log2(faces))).toFixed(1)} µs`]);
  }
  return table(["Faces", "Search and integration", "Over n log₂ n"], rows);
}
