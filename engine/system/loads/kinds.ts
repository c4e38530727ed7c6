import type { LoadData } from "../../model/conditions.ts";
import { pointLoad } from "../beams/loads.ts";
import { convectionLoad, fluxLoad, heatSourceLoad, nodalHeatLoad, radiationLoad } from "./heat.ts";
import type { LoadKind } from "./kind.ts";
import { nodalLoad } from "./nodal.ts";
import { lineLoad, pressureLoad, tractionLoad } from "./surface.ts";
import { accelerationLoad, bodyLoad, manufacturedLoad } from "./volume.ts";

const LOAD_KINDS: { [Kind in LoadData["kind"]]: LoadKind<Kind> } = {
  nodal: nodalLoad,
  point: pointLoad,
  pressure: pressureLoad,
  traction: tractionLoad,
  line: lineLoad,
  body: bodyLoad,
  acceleration: accelerationLoad,
  manufactured: manufacturedLoad,
  flux: fluxLoad,
  heatSource: heatSourceLoad,
  nodalHeat: nodalHeatLoad,
  convection: convectionLoad,
  radiation: radiationLoad,
};

export function loadKindOf({ kind }: LoadData): LoadKind<LoadData["kind"]> {
  return LOAD_KINDS[kind] as LoadKind<LoadData["kind"]>;
}
