// The loads of conduction. Their nodal values are powers, positive into the body.
import { InputError } from "../../base/errors.ts";
import type { Load } from "../../model/conditions.ts";
import { type Sample, sampleFacet, sampleMaterial } from "../../model/integration.ts";
import type { LoadOf } from "../../model/load_kinds.ts";
import { faceOf } from "../../model/topology.ts";
import { checkOnBoundary } from "./boundary.ts";
import { Exchange } from "./exchange.ts";
import type { LoadKind, LoadSum } from "./kind.ts";
import { piecesFor } from "./sampling.ts";

export const fluxLoad: LoadKind<"flux"> = {
  addTo(sum, load): void {
    const { mesh } = sum.dofs.model;
    const pieces = piecesFor(mesh, load);
    for (const face of load.faces) {
      sampleFacet(mesh, faceOf(mesh, face), (at) => spreadHeat(sum, at, load.value(...at.position, sum.time)), pieces);
    }
  },
  check: ({ mesh }, load) => checkOnBoundary(mesh, load.faces, load, "A heat flux"),
};

export const heatSourceLoad: LoadKind<"heatSource"> = {
  addTo(sum, load): void {
    const { mesh } = sum.dofs.model;
    const pieces = piecesFor(mesh, load);
    for (const element of load.elements) {
      sampleMaterial(mesh, element, (at) => spreadHeat(sum, at, load.value(...at.position, sum.time)), pieces);
    }
  },
};

export const nodalHeatLoad: LoadKind<"nodalHeat"> = {
  addTo({ force, dofs, factor }, { nodes, each }): void {
    for (const node of nodes) {
      const unknown = dofs.slotOf(node, "temperature");
      if (unknown < 0) {
        throw new InputError(
          `No element that conducts holds ${
            dofs.model.mesh.describeNode(node)
          }, so it cannot take heat. Pick nodes of solids or surfaces.`,
        );
      }
      force[unknown] += factor * each;
    }
  },
};

/** Its nodal values are the heat that it puts into a body at 0. `Exchange` has the part that depends on the temperature. */
function addExchange({ force, dofs, time, factor }: LoadSum, load: Load & LoadOf<"convection" | "radiation">): void {
  new Exchange(dofs, load).moveTo(time, factor).addInput(force);
}

export const convectionLoad: LoadKind<"convection"> = {
  addTo: addExchange,
  check: ({ mesh }, load) => checkOnBoundary(mesh, load.faces, load, "Convection"),
};

export const radiationLoad: LoadKind<"radiation"> = {
  addTo: addExchange,
  check: ({ mesh }, load) => checkOnBoundary(mesh, load.faces, load, "Radiation"),
};

/** Shares the heat at an integration point among the nodes of its cell. `intensity` is per unit of the cell's size. */
function spreadHeat({ force, dofs, factor }: LoadSum, { weight, nodes, N }: Sample, intensity: number): void {
  for (let a = 0; a < N.length; a++) force[dofs.slotOf(nodes[a], "temperature")] += factor * weight * N[a] * intensity;
}
