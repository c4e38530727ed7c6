import { InputError } from "../base/errors.ts";
import { formatPoint } from "../base/text.ts";
import { AXES, cross, distance, norm, subtract, type Vec3 } from "../base/vec3.ts";
import type { BeamSection } from "../elements/beams/beam.ts";
import { hasThickWalls, type Profile, propertiesOf, type SectionConstants } from "../elements/beams/profiles.ts";
import { looseMotion, releaseMask } from "../elements/beams/releases.ts";
import { sectionAs } from "../elements/families.ts";
import { asIsotropic } from "../materials/material.ts";
import { DOF_NAMES } from "../model/conditions.ts";
import type { Mesh } from "../model/mesh.ts";
import { elementsTouching, holds, selectElements, selectNodes } from "../model/selection.ts";
import { select } from "../model/selectors.ts";
import {
  described,
  direction,
  integer,
  list,
  name,
  object,
  oneOf,
  optional,
  type Param,
  point,
  positive,
  unchanged,
  variant,
} from "../script/params.ts";
import { type AsOutput, command, type Context } from "./command.ts";
import { warnOfUnusedParts } from "./picked_region.ts";
import { pick, pickElements, selector } from "./selector.ts";

/** The sine of the least angle between a beam and its `up`; nearer than that, rounded input would turn the profile. */
const LEAST_TILT = 1e-3;

const line = command({
  name: "mesh.line",
  summary: "Meshes a straight line or a circular arc with `beam2` elements.",
  details: "It names its elements `<name>`, and its end nodes `<name>.start` and `<name>.end`. Local x runs from " +
    "`from` to `to`. Lines share the nodes at which they meet; one that ends inside another's element is an error. " +
    "It shares the nodes of the surfaces that it meets, but never a solid's: join it with `constraint.coupling`.",
  output: "`{nodes, elements}`: the counts added.",
  outdatesResults: true,
  params: {
    name,
    from: point,
    to: point,
    divisions: integer(),
    through: optional(point, "A third point, which makes the line an arc."),
  },
  async run({ model }: Context, { name, ...line }): Promise<{ nodes: number; elements: number }> {
    const { meshLine } = await import("../meshing/line.ts");
    const { mesh, sets } = model;
    const before = mesh.nodeCount;
    for (const suffix of ["", ".start", ".end"]) sets.checkFree(name + suffix);
    const { nodes, elements } = meshLine(model, line);
    sets.define(name, selectElements(mesh, elements));
    sets.define(`${name}.start`, selectNodes(mesh, nodes.slice(0, 1)));
    sets.define(`${name}.end`, selectNodes(mesh, nodes.slice(-1)));
    return { nodes: mesh.nodeCount - before, elements: elements.length };
  },
});

const size = positive("length");
const outline = { width: described(size, "Along local y."), height: described(size, "Along local z.") };
const walls = {
  ...outline,
  web: described(size, "The thickness of a wall that runs along the height."),
  flange: described(size, "The thickness of a wall that runs along the width."),
};

const profile: Param<Profile> = variant("shape", {
  rectangle: outline,
  circle: { radius: size },
  tube: { radius: described(size, "The outer radius."), thickness: size },
  box: walls,
  I: walls,
  general: {
    A: positive("area"),
    Iy: described(positive("second moment of area"), "∫z² dA"),
    Iz: described(positive("second moment of area"), "∫y² dA"),
    J: described(positive("second moment of area"), "The torsion constant."),
    ky: described(positive(), "The factor for shear along y."),
    kz: described(positive(), "The factor for shear along z."),
    fibres: optional(
      object({
        cy: size,
        cz: size,
        Wt: positive("section modulus"),
        Ay: optional(
          positive("area"),
          "The force along y per unit of the greatest shear stress that it causes; by default 0.75 ky A.",
        ),
        Az: optional(positive("area"), "Likewise along z; by default 0.75 kz A."),
      }),
      "For stress: the greatest |y| and |z|, and the torque per unit of greatest shear stress.",
    ),
  },
});

const section = command({
  name: "section.beam",
  summary: "Gives beams a material and a profile.",
  details: "Local z, the profile's height, points toward `up`; y = z × x. See [beams](beams.md) for the constants.",
  output: "`{elements, A, Iy, Iz, J, ky, kz}`: the count picked, and the section's constants.",
  outdatesResults: true,
  params: { on: selector, material: name, profile, up: direction },
  run(context: Context, { on, profile, up, ...params }): AsOutput<{ elements: number } & SectionConstants> {
    const { model } = context;
    const material = asIsotropic(model.materials.get(params.material), "section.beam");
    const elements = pickElements(context, on, "beam");
    warnOfUnusedParts(context, on, "beam");
    for (const element of elements) checkOrientation(model.mesh, element, up);
    const properties = propertiesOf(profile, material.elastic.nu);
    model.assignSection(elements, { kind: "beam", material, profile, properties, up });
    if (hasThickWalls(profile)) {
      context.warn(
        `The torsion constant and shear factors are those of thin walls, and may be over 5% off for walls this thick. ` +
          `Where they matter, give them in a "general" profile.`,
      );
    }
    const { fibres: _, ...constants } = properties;
    return { elements: elements.length, ...constants };
  },
});

function checkOrientation(mesh: Mesh, element: number, up: Vec3): void {
  const [a, b] = Array.from(mesh.nodesOf(element), (node) => mesh.position(node));
  if (distance(a, b) === 0) throw new InputError(`The ${mesh.describeElement(element)} has no length. Part its nodes.`);
  if (norm(cross(subtract(b, a), up)) > LEAST_TILT * distance(a, b)) return;
  throw new InputError(
    `"up" ${formatPoint(up)} is parallel to ${mesh.describeElement(element)}, so it cannot orient the profile. ` +
      `Give a direction across the beam.`,
  );
}

/** Both ends are pinned, and the second may twist too. */
const TRUSS_RELEASES = releaseMask(0, [4, 5]) | releaseMask(1, [3, 4, 5]);

const truss = command({
  name: "section.truss",
  summary: "Makes `beam2` elements the bars of a truss, which carry only a force along their axis.",
  details: "Mesh each bar as one element. See [beams](beams.md#trusses).",
  output: "`{elements}`: the count picked.",
  outdatesResults: true,
  params: { on: selector, material: name, area: positive("area") },
  run(context: Context, { on, area, ...params }): { elements: number } {
    const { model, model: { mesh, releases } } = context;
    const material = asIsotropic(model.materials.get(params.material), "section.truss");
    const elements = pickElements(context, on, "beam");
    warnOfUnusedParts(context, on, "beam");
    const profile: Profile = { shape: "circle", radius: Math.sqrt(area / Math.PI) };
    const properties = { ...propertiesOf(profile, material.elastic.nu), A: area };
    // Any direction across a bar serves, and one of the axes always is.
    const sections = AXES.map((up): BeamSection => ({
      kind: "beam",
      material,
      profile,
      properties,
      up,
      isTruss: true,
    }));
    model.assignSection(elements, sections[0], (element) => {
      const [a, b] = Array.from(mesh.nodesOf(element), (node) => mesh.position(node));
      const sizes = subtract(b, a).map(Math.abs);
      const section = sections[sizes.lastIndexOf(Math.min(...sizes))];
      checkOrientation(mesh, element, section.up);
      if (releases.has(element)) {
        throw new InputError(
          `The ${mesh.describeElement(element)} has a beam.release, and a truss needs none. Remove that.`,
        );
      }
      return section;
    });
    for (const element of elements) releases.set(element, TRUSS_RELEASES);
    return { elements: elements.length };
  },
});

const release = command({
  name: "beam.release",
  summary: "Frees the ends of beams from their node in some local directions, as a hinge does.",
  details:
    'A pin is `["ry", "rz"]`. Releases that leave an element free to move, such as `rx` at both ends, are refused.',
  output: "`{elements}`: how many ends were released.",
  outdatesResults: true,
  params: {
    on: selector,
    at: described(point, "The node at the end to release."),
    dofs: described(unchanged(list(oneOf(DOF_NAMES))), "In the beam's local axes."),
  },
  run(context: Context, { on, at, dofs }): { elements: number } {
    const { model, model: { mesh, releases } } = context;
    const nodes = select(model, { at })("nodes");
    const there = elementsTouching(mesh, nodes).filter((element) => mesh.typeOf(element).family.hasAxis);
    const picked = on === "all" ? there : pick(context, on, "elements");
    const masks = there.filter((element) => holds(picked, element)).map((element): [number, number] => {
      const end = mesh.nodesOf(element).findIndex((node) => nodes.includes(node));
      return [element, (releases.get(element) ?? 0) | releaseMask(end, dofs.map((dof) => DOF_NAMES.indexOf(dof)))];
    });
    if (masks.length === 0) {
      // A selector that holds no beam at all is refused for that.
      pickElements(context, on, "beam");
      throw new InputError(`None of the beams picked has an end at ${formatPoint(at)}. Correct "on" or "at".`);
    }
    for (const [element, mask] of masks) {
      if (sectionAs("beam", model.sections[element])?.isTruss) {
        throw new InputError(
          `The ${mesh.describeElement(element)} is a truss, whose ends are free already. Leave it out of "on".`,
        );
      }
      const motion = looseMotion(mask);
      if (motion) {
        throw new InputError(`The ${mesh.describeElement(element)} could then ${motion}. Release less of it.`);
      }
    }
    warnOfUnusedParts(context, on, "beam");
    for (const [element, mask] of masks) releases.set(element, mask);
    return { elements: masks.length };
  },
});

export const BEAM_COMMANDS = [line, section, truss, release];
