// Cuts solids by each other, so that they share the faces at which they touch.
import { InputError } from "../../base/errors.ts";
import { memoized } from "../../base/memo.ts";
import { kernelBody } from "../body.ts";
import type { Boundary } from "../boundary.ts";
import { withInheritedNames } from "./booleans.ts";
import { withKernel } from "./kernel.ts";
import { checkValid, explore, fromList, partsOf, restore, store, toList } from "./shapes.ts";

/** Solids that do not overlap. A face that two of them share is listed in both, and faces out of the first. */
export interface Cells {
  boundary: Boundary;
  /** For each solid of the boundary, the given solids that it lies in. */
  sources: number[][];
}

/** Faces and edges within `tolerance` of each other are taken to coincide. */
export function cutIntoCells(solids: Boundary[], tolerance: number): Promise<Cells> {
  return withKernel("find where the parts touch", (kernel) => {
    const shapes = solids.map((solid) => restore(kernel, kernelBody(solid)));
    const algorithm = kernel.own(new kernel.oc.BRepAlgoAPI_BuilderAlgo());
    algorithm.SetFuzzyValue(tolerance);
    algorithm.SetArguments(toList(kernel, shapes.flatMap(({ shape }) => explore(kernel, shape, "SOLID"))));
    algorithm.Build(kernel.own(new kernel.oc.Message_ProgressRange()));
    if (!algorithm.IsDone()) throw new InputError("The CAD kernel could not find where the parts touch.");
    const result = withInheritedNames(kernel, algorithm, shapes);
    checkValid(kernel, result, "What the parts leave of each other", "Look for faces that barely touch.");
    const cells = partsOf(kernel, result.shape, "SOLID");
    const sources = cells.all.map((): number[] => []);
    shapes.forEach(({ shape }, source) => {
      const images = explore(kernel, shape, "SOLID")
        .flatMap((solid) => [solid, ...fromList(kernel, algorithm.Modified(solid))]);
      for (const cell of new Set(images.map(cells.indexOf))) sources[cell]?.push(source);
    });
    return { boundary: store(kernel, result).boundary, sources };
  });
}

/** The least distance between the two solids of each pair, or Infinity where the kernel finds none. */
export function measureGaps(solids: Boundary[], pairs: [number, number][]): Promise<number[]> {
  return withKernel("measure the gaps between the parts", (kernel) => {
    const shapeOf = memoized((index: number) => restore(kernel, kernelBody(solids[index])).shape);
    return pairs.map(([one, other]) => {
      const search = kernel.own(new kernel.oc.BRepExtrema_DistShapeShape());
      search.LoadS1(shapeOf(one));
      search.LoadS2(shapeOf(other));
      search.Perform(kernel.own(new kernel.oc.Message_ProgressRange()));
      return search.IsDone() ? search.Value() : Infinity;
    });
  });
}
