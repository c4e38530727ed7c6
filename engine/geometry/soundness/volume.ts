// Checks that the solids of a body from a file enclose a volume, with their faces the right way out.
import { InputError } from "../../base/errors.ts";
import { lazy } from "../../base/memo.ts";
import { formatNumber } from "../../base/text.ts";
import { dot, type Vec3 } from "../../base/vec3.ts";
import { type Boundary, evaluateBoundary } from "../boundary.ts";
import type { Brep } from "../brep.ts";
import { boxOf, contains, type CornerBox, diagonal, faceBox } from "../extent.ts";
import type { Surface } from "../forms/surface.ts";
import { type BodyProperties, type BodySize, measureBrep, ROUGH_ACCURACY } from "../properties.ts";
import { REPAIR } from "./gaps.ts";
import { normalAtEdge, sidesOf } from "./shells.ts";

interface MeasuredShell extends BodyProperties {
  members: number[];
}

/**
 * Turns each solid's largest shell outward and its other shells inward, and refuses a solid that still has no volume.
 * It returns the body's size, and the name of one face of each solid that was inside out.
 */
export function orientShells(boundary: Boundary): { size: BodySize; turned: string[] } {
  const brep = evaluateBoundary(boundary);
  const sides = lazy(() => sidesOf(boundary));
  const size = { volume: 0, area: 0 };
  const turned: string[] = [];
  for (const solid of boundary.solids) {
    const shells = solid
      .map((members) => ({
        members,
        ...measureBrep({ ...brep, faces: members.map((face) => brep.faces[face]) }, ROUGH_ACCURACY),
      }))
      .sort((a, b) => Math.abs(b.volume) - Math.abs(a.volume));
    const [outer, ...cavities] = shells;
    for (const shell of shells) checkFaces(boundary, shell, shell === outer, (face) => foldsBack(brep, sides(), face));
    checkCavities(brep, outer, cavities);
    const volume = cavities.reduce((rest, cavity) => rest - Math.abs(cavity.volume), Math.abs(outer.volume));
    const area = shells.reduce((sum, shell) => sum + shell.area, 0);
    if (!(volume > 1e-9 * area * Math.sqrt(area))) {
      const amount = volume < 0 ? `a negative volume, ${formatNumber(volume, 3)} mm³` : "no volume";
      throw new InputError(`The solid with face ${outer.faces[0].name} has ${amount}. ${REPAIR}`);
    }
    if (outer.volume < 0) turned.push(outer.faces[0].name);
    const isWrongWayOut = (shell: MeasuredShell): boolean => (shell.volume > 0) !== (shell === outer);
    for (const { members } of shells.filter(isWrongWayOut)) {
      for (const face of members) boundary.faces[face].reversed = !boundary.faces[face].reversed;
    }
    size.volume += volume;
    size.area += area;
  }
  return { size, turned };
}

function checkCavities(brep: Brep, outer: MeasuredShell, cavities: MeasuredShell[]): void {
  if (cavities.length === 0) return;
  const boxOfShell = ({ members }: MeasuredShell): CornerBox =>
    boxOf(members.flatMap((face) => faceBox(brep, brep.faces[face])));
  const room = boxOfShell(outer);
  for (const cavity of cavities) {
    const box = boxOfShell(cavity);
    if (contains(room, box, 0.05 * diagonal(box))) continue;
    throw new InputError(`The cavity with face ${cavity.faces[0].name} lies outside its solid. ${REPAIR}`);
  }
}

/**
 * One wrong flag turns a face of a sphere or a torus into all the rest of that surface, which has the same edges. That
 * shows as a negative volume, or as a face that folds back where it should run on into its neighbours.
 */
function checkFaces(
  boundary: Boundary,
  { members, faces, volume }: MeasuredShell,
  isOuter: boolean,
  isFolded: (face: number) => boolean,
): void {
  faces.forEach(({ name, area }, i) => {
    if (!(area >= 0)) throw new InputError(`Face ${name} has a negative area, so the part is damaged. ${REPAIR}`);
    if (members.length === 1 || !(area > 0.49 * wholeArea(boundary.faces[members[i]].surface))) return;
    if (isOuter && volume < 0) {
      const amount = `${formatNumber(volume, 3)} mm³`;
      throw new InputError(
        `Face ${name} is turned inside out, and gives its solid a negative volume, ${amount}. ${REPAIR}`,
      );
    }
    if (isFolded(members[i])) {
      throw new InputError(`Face ${name} is turned inside out: it folds back onto its neighbours. ${REPAIR}`);
    }
  });
}

function wholeArea(surface: Surface): number {
  if (!("minor" in surface)) return Infinity;
  return 4 * Math.PI * surface.minor * Math.max(surface.minor, Math.PI * surface.major);
}

/** True if the face's normal is opposite to its neighbour's along two of its edges. */
function foldsBack(brep: Brep, sides: { face: number }[][], face: number): boolean {
  const normalAt = (index: number, edge: number): Vec3 => normalAtEdge(brep, index, edge);
  const folds = brep.faces[face].trims.filter(({ edge }) =>
    sides[edge].some((other) => other.face !== face && dot(normalAt(face, edge), normalAt(other.face, edge)) < -0.999)
  );
  return folds.length >= 2;
}
