import { deepEqual, match, ok } from "node:assert/strict";
import { seededRandom } from "../../../engine/base/math.ts";
import { readProfile } from "../../../engine/commands/design_profile.ts";
import { mergeBoundaries } from "../../../engine/geometry/assemble.ts";
import type { Boundary } from "../../../engine/geometry/boundary.ts";
import {
  IDENTITY,
  transformCurve,
  transformPoint,
  transformSurface,
} from "../../../engine/geometry/forms/transform.ts";
import { placementAlong } from "../../../engine/geometry/placement.ts";
import { combine, makeBox, makeCylinder, revolve } from "../../../engine/geometry/kernel/mod.ts";
import { UserError } from "../../../engine/mod.ts";
import { assertClose } from "../../unit/assert_close.ts";
import { refusal } from "../../unit/formats/importing.ts";
import { edited, imported, lineOf, refusalOf } from "../../unit/geometry/imported.ts";
import { asSplines } from "../../unit/geometry/restyle.ts";
import { boxBoundary, stepOf } from "../../unit/geometry/step_writer.ts";

const { boundary: PLATE } = await combine("subtract", [
  { name: "plate", body: await makeBox("plate", [1, 2, 3], [41, 32, 13]) },
  { name: "hole", body: await makeCylinder("hole", placementAlong([20, 15, 0], [0, 0, 1]), 8, 20) },
]);
const BORE = PLATE.faces.findIndex(({ surface }) => surface.kind === "cylinder");
const PLATE_VOLUME = 12000 - 640 * Math.PI;
const BOX = boxBoundary([1, 2, 3], [11, 22, 33]);

const withRadius = (radius: string) => edited(stepOf(PLATE), /(CYLINDRICAL_SURFACE\('',#\d+,).*\)/, `$1${radius})`);
const turned = (boundary: Boundary) => ({
  ...boundary,
  faces: boundary.faces.map((face) => ({ ...face, reversed: !face.reversed })),
});

Deno.test("a surface that is off its edges is refused, with the face", async () => {
  for (const [radius, gap] of [["9.", "1"], ["7.8", "0.2"], ["99999.", "100000"]]) {
    match(
      await refusalOf(withRadius(radius)),
      new RegExp(`^cad/part.step:\\d+: .*Face p.f${BORE} is ${gap} mm off its edge`),
    );
  }
  const oval = asSplines(PLATE, { ...IDENTITY, x: [1.5, 0, 0] });
  for (const face of [0, BORE]) {
    const surface = transformSurface({ ...IDENTITY, origin: [2, 2, 2] }, oval.faces[face].surface);
    const text = stepOf({ ...oval, faces: oval.faces.with(face, { ...oval.faces[face], surface }) });
    match(await refusalOf(text), new RegExp(`Face p.f${face} is [\\d.]+ mm off its edge`));
  }
  const moved = edited(stepOf(BOX), /#1=.*/, "#1=CARTESIAN_POINT('',(0.,1.,2.));");
  match(await refusalOf(moved), /An edge of face p.f0 passes 1.41 mm from its vertex at \(0, 1, 2\)/);
});

Deno.test("a narrow gap is read, and gets a warning if it is over the file's tolerance", async () => {
  deepEqual((await imported(withRadius("8.0001"))).warnings, []);
  match((await imported(withRadius("8.02"))).warnings.join(), new RegExp(`Face p.f${BORE} is 0.02 mm off its edge`));
});

Deno.test("an open shell is refused, with a face beside the gap", async () => {
  const open = { ...BOX, solids: [[[0, 1, 2, 3, 4]]] };
  const text = stepOf(open);
  match(
    await refusalOf(text),
    new RegExp(`^cad/part.step:${lineOf(text, "MANIFOLD")}: .*open: face p.f0 .* \\(1, 12, 33\\)`),
  );
  match(await refusalOf(stepOf(mergeBoundaries([boxBoundary([50, 0, 0], [60, 5, 5]), open]))), /open: face p.f6 /);
  const { engine } = await imported(
    edited(text, /MANIFOLD_SOLID_BREP\('',(#\d+)/, "SHELL_BASED_SURFACE_MODEL('',($1)"),
  );
  match(await refusal(engine.execute("mesh.tet.generate", { body: "p" })), /"p" is a surface.*open: face p.f0/);
});

Deno.test("a cavity is subtracted whichever way it is written, and refused outside its solid", async () => {
  const hollow = (...cavities: Boundary[]) => {
    const merged = mergeBoundaries([BOX, ...cavities]);
    return stepOf({ ...merged, solids: [merged.solids.flat()] });
  };
  const cavity = boxBoundary([2, 3, 4], [10, 21, 32]);
  for (const shell of [cavity, turned(cavity)]) assertClose((await imported(hollow(shell))).volume, 6000 - 4032, 1e-9);
  match(await refusalOf(hollow(turned(boxBoundary([20, 3, 4], [22, 5, 6])))), /cavity with face p.f6 lies outside/);
  match(await refusalOf(hollow(turned(cavity), turned(cavity))), /face p.f0 has a negative volume, -2060 mm³/);
});

Deno.test("a solid that is inside out as a whole is turned, with a warning", async () => {
  const { volume, warnings } = await imported(stepOf(turned(PLATE)));
  assertClose(volume, PLATE_VOLUME, 1e-8);
  match(warnings.join(), /face p.f0 is inside out/);
});

Deno.test("a fillet that one wrong flag turns into the rest of its torus is refused", async () => {
  for (const [height, cause] of [[40, /folds back/], [3, /negative volume/]] as const) {
    const profile = [[0, 0], [5, 0], [5, height - 2], { to: [3, height], arc: { center: [3, height - 2] } }, [
      0,
      height,
    ]];
    const { placement, loops } = readProfile({ profile } as Parameters<typeof readProfile>[0]);
    const text = stepOf((await revolve("a", placement, loops)).boundary, { seamless: true });
    const sense = /(TOROIDAL.*\n.*ADVANCED_FACE.*)(\.[TF]\.)/;
    const message = await refusalOf(edited(text, sense, sense.exec(text)![2] === ".T." ? "$1.F." : "$1.T."));
    match(message, /Face p.f\d is turned inside out/);
    match(message, cause);
  }
});

Deno.test("a hole that has moved out of its face is refused", async () => {
  for (const x of [18, 60]) {
    const shift = { ...IDENTITY, origin: [x, 0, 0] as [number, number, number] };
    const edges = new Set(PLATE.faces[BORE].trims.map(({ edge }) => edge));
    const vertices = new Set([...edges].flatMap((edge) => PLATE.edges[edge].vertices));
    const text = stepOf({
      vertices: PLATE.vertices.map((point, i) => vertices.has(i) ? transformPoint(shift, point) : point),
      edges: PLATE.edges.map((edge, i) => edges.has(i) ? { ...edge, curve: transformCurve(shift, edge.curve!) } : edge),
      faces: PLATE.faces.with(BORE, {
        ...PLATE.faces[BORE],
        surface: transformSurface(shift, PLATE.faces[BORE].surface),
      }),
      solids: PLATE.solids,
    });
    match(await refusalOf(text), /[Ff]ace p.f\d/);
  }
});

Deno.test("a file with one wrong value is refused, gets a warning or gives the right volume", async () => {
  const text = stepOf(PLATE);
  const random = seededRandom(7);
  const tokens = [...text.slice(0, text.indexOf("SI_UNIT")).matchAll(/(?<=[(,])(#\d+|\.[TF]\.|-?\d\.\d*E[+-]\d+)/g)];
  let refused = 0;
  for (let round = 0; round < 150; round++) {
    const { 0: old, index } = tokens[Math.floor(random() * tokens.length)];
    const wrong = old[0] === "#"
      ? `#${Number(old.slice(1)) + 1}`
      : { ".T.": ".F.", ".F.": ".T." }[old] ?? `${Number(old) + 1.5}`;
    try {
      const { volume, warnings } = await imported(text.slice(0, index) + wrong + text.slice(index + old.length));
      if (warnings.length === 0) assertClose(volume, PLATE_VOLUME, 1e-6, `${old} at ${index}`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      refused++;
    }
  }
  ok(refused > 30);
});
