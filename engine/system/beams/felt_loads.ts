// Hands to the beams what they feel between their nodes: any thermal strain, and their loads if they may yield.
import { sharedFloat64, sharedInt32 } from "../../base/shared_arrays.ts";
import { fillSpan, SPAN } from "../../elements/beams/span.ts";
import type { Load } from "../../model/conditions.ts";
import type { Dofs } from "../dofs.ts";
import { beamElements, beamOf } from "./beam_of.ts";
import { type BeamLoads, beamLoadsAt } from "./loads.ts";
import { type MeshSpans, spanOf } from "./spans.ts";

/** It is undefined if no beam feels anything. */
export function freshSpans({ model, heating }: Dofs, loads: readonly Load[]): MeshSpans | undefined {
  const whole = beamLoadsAt(model, loads, () => [{ time: 1, factor: 1 }]);
  const elements = model.mesh.derived(beamElements).filter((element) =>
    heating || model.sections[element].material.plastic && whole(element, beamOf(model, element))
  );
  if (elements.length === 0) return undefined;
  const starts = sharedInt32(model.mesh.elementCount).fill(-1);
  elements.forEach((element, place) => starts[element] = SPAN.size * place);
  return { starts, values: sharedFloat64(SPAN.size * elements.length) };
}

export function fillSpans(spans: MeshSpans, { model }: Dofs, loads: BeamLoads, isFinite: boolean): void {
  for (const element of model.mesh.derived(beamElements)) {
    const span = spanOf(spans, element);
    if (!span) continue;
    const beam = beamOf(model, element);
    fillSpan(span, beam, loads(element, beam), isFinite);
  }
}
