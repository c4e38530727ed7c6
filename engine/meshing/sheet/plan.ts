// Chooses the sizes for a mesh of surface elements.
import { InputError } from "../../base/errors.ts";
import { formatNumber, formatPoint } from "../../base/text.ts";
import type { Shape } from "../../elements/shapes.ts";
import type { Selector } from "../../model/selectors.ts";
import type { Pool } from "../../parallel/pool.ts";
import { faceFinder, type MeshPlan, planMesh, type SurfaceSurvey, surveyBody } from "../plan.ts";
import type { Zone } from "../size_field.ts";
import { readSizeRequests, type SizeRequest } from "../size_requests.ts";
import type { Shell } from "../surface/shell.ts";
import { COARSEST_TURN } from "../surface/site.ts";

/** The default size is this share of the square root of the area, which gives about a thousand triangles. */
const DEFAULT_SHARE = 1 / 20;
/** With no size given, features are resolved only as far as this many elements allow. */
const DEFAULT_BUDGET = 20_000;
/** Without a `minSize`, the floor under the element size is this fraction of the size. */
const FLOOR_RATIO = 1 / 20;
/** The default number of elements round a circle, for linear and for quadratic types. */
const PER_CIRCLE = [32, 24];
/** A mesh of this many elements is announced. */
const HUGE = 200_000;
const MOST_ELEMENTS = 2_000_000;
/** About how many quadrilaterals come of one triangle. */
const QUADS_PER_TRIANGLE = 2.1;

export interface SheetOptions {
  /** The body's name. */
  name: string;
  shape: Shape;
  on?: Selector;
  size?: number;
  minSize?: number;
  elementsPerCircle?: number;
  sizes?: SizeRequest[];
  pool?: Pool;
  onProgress?(activity: string, fraction?: number): void;
  warn?(message: string): void;
}

export interface SheetPlan {
  survey: SurfaceSurvey;
  /** The plan of the triangles. */
  plan: MeshPlan;
  /** How many times as large the triangles are as the elements, since those for quadrilaterals are cut up. */
  coarsening: number;
  /** The elements' largest size, and the user's zones. */
  size: number;
  zones: Zone[];
}

export async function planSheet(shell: Shell, area: number, options: SheetOptions): Promise<SheetPlan> {
  const { name, shape, minSize, elementsPerCircle, warn } = options;
  const isQuad = shape.cornerCount === 4;
  const coarsening = isQuad ? 2 : 1;
  const perTriangle = isQuad ? QUADS_PER_TRIANGLE : 1;
  const largest = options.size ?? DEFAULT_SHARE * Math.sqrt(area);
  checkCount(largest, area);
  const angle = coarsening * 2 * Math.PI / (elementsPerCircle ?? PER_CIRCLE[shape.order - 1]);
  const defaultFloor = coarsening * FLOOR_RATIO * Math.min(largest, Math.sqrt(area) / 2);
  const survey = await surveyBody(shell, area, Math.min(angle, COARSEST_TURN), defaultFloor);

  const edgeNames = shell.boundary.edges.map(({ names = [] }) => names);
  const local = readSizeRequests(options.sizes ?? [], shell.brep, name, faceFinder(shell, survey, warn), edgeNames);
  const size = Math.min(largest, local.everywhere);
  checkCount(size, area);
  const isLeftToUs = [options.size, minSize, elementsPerCircle].every((given) => given === undefined);
  const plan = planMesh(shell, survey, {
    size: coarsening * size,
    angle,
    minSize: minSize && coarsening * minSize,
    defaultFloor,
    followsCurves: elementsPerCircle !== undefined,
    faceSizes: local.faceSizes.map((own) => coarsening * own),
    edgeSizes: local.edgeSizes.map((own) => coarsening * own),
    zones: local.zones.map((zone) => ({ ...zone, size: coarsening * zone.size })),
    budget: isLeftToUs && local.everywhere === Infinity ? DEFAULT_BUDGET / perTriangle : undefined,
  }, { volume: 0, area });

  const count = perTriangle * plan.estimate.triangles.reduce((sum, triangles) => sum + triangles);
  if (count >= HUGE) {
    const densest = plan.estimate.samples.reduce((a, b) => b.size < a.size ? b : a);
    const cause = `The finest, of size ${formatNumber(densest.size / coarsening, 2)}, lie near ` +
      `${formatPoint(densest.point)}. For fewer, raise "size", "sizes" or "minSize".`;
    if (count > MOST_ELEMENTS) {
      throw new InputError(`The mesh needs more elements than the limit of ${MOST_ELEMENTS}. ${cause}`);
    }
    warn?.(`The mesh will have about ${formatNumber(count, 2)} elements. ${cause}`);
  }
  return { survey, plan, coarsening, size, zones: local.zones };
}

/** A square of the element size holds at least one element. */
function checkCount(size: number, area: number): void {
  if (area / (size * size) <= MOST_ELEMENTS) return;
  throw new InputError(
    `A size of ${formatNumber(size)}, on an area of ${formatNumber(area, 3)}, needs more elements than the limit of ` +
      `${MOST_ELEMENTS}. Give a larger "size", and refine with "sizes" where it matters.`,
  );
}
