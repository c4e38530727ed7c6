// Makes everything that names nodes, elements or faces by index follow a renumbering. Selections follow by themselves.
import { boltsOf, renumberedBolt } from "./bolts/bolt.ts";
import { renumberedConstraint } from "./constraint_kinds.ts";
import { renumberedLoad } from "./load_kinds.ts";
import type { Renumbering } from "./mesh.ts";
import type { Model } from "./model.ts";
import { eachOnce } from "./new_indices.ts";
import { renumberedLinks } from "./springs.ts";
import { renumberedTemperature } from "./temperatures.ts";

/** Renumbers what the model says about its mesh. The mesh itself must already be renumbered. */
export function followRenumbering(model: Model, renumbering: Renumbering): void {
  const { nodes, elements, faces } = renumbering;
  for (const set of [model.lineEnds, model.referenceNodes]) {
    const old = [...set];
    set.clear();
    for (const node of old) set.add(nodes[node]);
  }
  for (const mass of model.pointMasses) Object.assign(mass, { node: nodes[mass.node] });
  for (const spring of model.springs.values()) Object.assign(spring, { links: renumberedLinks(spring, nodes) });
  for (const constraint of model.constraints) Object.assign(constraint, renumberedConstraint(constraint, renumbering));
  for (const load of model.loads) Object.assign(load, renumberedLoad(load, renumbering));
  for (const applied of model.temperatures) Object.assign(applied, renumberedTemperature(applied, renumbering));
  for (const condition of [...model.initialVelocities, ...model.initialTemperatures, ...model.walls.values()]) {
    if (condition.nodes) Object.assign(condition, { nodes: eachOnce(condition.nodes, nodes) });
  }
  for (const link of model.contacts.values().flatMap(({ links = [] }) => links)) {
    Object.assign(link, { nodes: link.nodes.map((node) => nodes[node]) });
  }
  if (!elements) return;
  for (const pair of model.contacts.values()) {
    Object.assign(pair, { on: eachOnce(pair.on, faces), to: eachOnce(pair.to, faces) });
  }
  for (const bolt of boltsOf(model)) Object.assign(bolt, renumberedBolt(bolt, renumbering));
  for (const cadFace of model.cadFaces) Object.assign(cadFace, { faces: eachOnce(cadFace.faces, faces) });
  for (const byElement of [model.releases, model.sagittas]) {
    const old = [...byElement];
    byElement.clear();
    for (const [element, value] of old) byElement.set(elements[element], value);
  }
  const sections = model.sections.splice(0);
  sections.forEach((section, element) => model.sections[elements[element]] = section);
}
