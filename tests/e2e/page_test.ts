// The result page, in headless Chromium.
import { deepEqual, equal, match, notEqual, ok, rejects } from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { assertClose } from "../unit/assert_close.ts";
import { AWKWARD, bar, BENT, frame, IMPACT, MODES, Session } from "../unit/formats/export_models.ts";
import { BUCKLES, CHAIN, PUSHED, sheet, SHELL } from "../unit/formats/surface_models.ts";
import { SOLVE } from "../unit/models.ts";
import { block, flying, SOLIDS } from "../unit/procedures/explicit/contact_models.ts";
import { CYCLE, OVERLOADED, snap } from "../unit/results/path_models.ts";
import { PULLED, wall } from "../unit/results/step_models.ts";
import { inScratchFolder, onPath, testsWith } from "./programs.ts";

const [executablePath] = onPath("chromium", "chromium-browser", "google-chrome");
const test = testsWith(executablePath, "Chromium");

/** Opens a model's page from a file. It must log no error, open no dialog and ask for nothing else. */
async function inPage(session: Session, params: object, look: (page: Page) => Promise<void>): Promise<void> {
  const html = await session.exported("result.export", "a.html", params);
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
  try {
    await inScratchFolder(async (folder) => {
      const url = pathToFileURL(join(folder, "a.html"));
      const faults: string[] = [];
      await Deno.writeTextFile(url, html);
      const page = await browser.newPage({ viewport: { width: 1100, height: 600 }, offline: true });
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
      page.on("dialog", (dialog) => faults.push(dialog.message()));
      page.on("request", (request) => request.url() !== url.href && faults.push(request.url()));
      await page.goto(url.href);
      await page.waitForSelector("body[data-drawn]");
      await look(page);
      deepEqual(faults, []);
    });
  } finally {
    await browser.close();
  }
}

interface Picture {
  /** The shares of the canvas that are covered, clearly red and clearly blue. */
  covered: number;
  red: number;
  blue: number;
  /** Changes when the picture does. */
  checksum: number;
}

function picture(page: Page): Promise<Picture> {
  return page.evaluate(`(async () => {
    for (let k = 0; k < 2; k++) await new Promise(requestAnimationFrame);
    const canvas = document.getElementById("canvas"), { width, height } = canvas;
    const context = new OffscreenCanvas(width, height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, 0, width, height), share = 1 / (width * height);
    const found = { covered: 0, red: 0, blue: 0, checksum: 0 };
    for (let k = 0; k < data.length; k += 4) {
      if (data[k + 3] < 255) continue;
      found.covered += share;
      if (data[k] > 2 * data[k + 1] && data[k] > 100) found.red += share;
      if (data[k + 2] > 2 * data[k] && data[k + 2] > 100) found.blue += share;
      found.checksum += k * data[k];
    }
    return found;
  })()`);
}

async function numberIn(page: Page, selector: string): Promise<number> {
  return Number(/[−\d][\d.e+-]*/.exec(await page.locator(selector).first().innerText())![0].replace("−", "-"));
}

/** The page shows four digits. */
async function assertShows(page: Page, selector: string, value: number): Promise<void> {
  assertClose(await numberIn(page, selector), value, 5e-4 * Math.abs(value), selector);
}

test("a static step is drawn with the engine's extremes, turns and is probed; modes swing", async () => {
  const session = await Session.of(bar(), BENT, MODES, [SOLVE]);
  await inPage(session, {}, async (page) => {
    const extreme = (field: string) => session.run("solve.extreme", { field, step: "Bend" });
    const { max } = await extreme("vonMises");
    await assertShows(page, "#max b", max.value);
    await assertShows(page, ".ticks span", max.value);
    match(await page.innerText("#legend"), /von Mises stress\s+MPa/);
    match(await page.innerText("aside"), /Reactions\s+\(0, 0, 100\) N[^]*Mode 3[^]*Dihedral angles\s+90° to 90°/);

    await page.selectOption("#field", "uz");
    await assertShows(page, "#min b", (await extreme("uz")).min.value);
    const first = await picture(page);
    ok(first.covered > 0.1 && first.red > 0.01 && first.blue > 0.005, JSON.stringify(first));

    await page.mouse.click(400, 300);
    await picture(page);
    const node = await numberIn(page, "#probe small");
    const [{ displacement }] = (await session.run("solve.probe", { on: { nodes: [node] }, step: "Bend" })).nodes;
    assertClose(await numberIn(page, "#probe b"), displacement[2], 1e-5);

    await page.mouse.down();
    await page.mouse.move(460, 330);
    await page.mouse.up();
    notEqual((await picture(page)).checksum, first.checksum);

    await page.selectOption("#step", "Modes");
    await page.selectOption("#mode", { index: 1 });
    const { frequencies } = await session.run("solve.modes");
    equal(await page.inputValue("#mode"), `2: ${Number(frequencies[1].toPrecision(5))} Hz`);
    notEqual((await picture(page)).checksum, (await picture(page)).checksum);
    await page.click("#play");
    equal((await picture(page)).checksum, (await picture(page)).checksum);
  });
});

test("a heat step shows its temperature to the digits that its range needs, and offers no deformation", async () => {
  const session = await Session.of(wall({ base: 20000.25, scale: "K" }), PULLED, [SOLVE]);
  await inPage(session, {}, async (page) => {
    match(await page.innerText("#legend"), /Temperature\s+K/);
    assertClose(await numberIn(page, "#max b"), 20056.25, 0.06);
    ok(!await page.isVisible("#scale"));
    await page.selectOption("#step", "Pull");
    ok(await page.isVisible("#scale"));
  });
});

test("an explicit step has a time slider, and plots with a cursor", async () => {
  const session = await Session.of(bar("hex8", [6, 2, 2], { plastic: { yield: 300 } }), IMPACT, [SOLVE]);
  await inPage(session, {}, async (page) => {
    await page.selectOption("#field", "plasticStrain");
    await page.fill("#time", "2");
    equal(await page.innerText("#time-label"), "t = 4e-6 s");
    await assertShows(
      page,
      "#max b",
      (await session.run("solve.extreme", { field: "plasticStrain", time: 4e-6 })).max.value,
    );
    await assertShows(page, ".ticks span", (await session.run("solve.extreme", { field: "plasticStrain" })).max.value);
    match(
      (await page.locator("figcaption").allInnerTexts()).join("|"),
      /Energy \(mJ\).*\|tail: velocity \(mm\/s\).*\|floor/s,
    );
    const cursor = await page.locator(".cursor").last().boundingBox();
    const curve = await page.locator(".curve").last().boundingBox();
    assertClose(cursor!.x + cursor!.width / 2, curve!.x + curve!.width / 2, 2, "the cursor at half time");
  });
});

test("a snap has a curve of load against deflection, whose ring follows the frames as they play", async () => {
  await inPage(await Session.of(snap(), [SOLVE]), {}, async (page) => {
    match(await page.innerText(".path figcaption"), /Applied force along -z \(N\).*unstable/s);
    equal(await page.locator("path.limit").count(), 2);
    const ring = () => page.locator(".state.present").getAttribute("data-time");
    equal(await ring(), "1");
    const time = await page.locator(".state.unstable").first().getAttribute("data-time");
    await page.fill("#time", String(Math.round(12 * Number(time))));
    equal(await ring(), time);
    match(await page.innerText("#time-label"), /load factor \S+, unstable$/);
    await page.click("#play");
    await page.waitForSelector(".state.present:not(.unstable)");
  });
});

test("a chain of steps has one curve, and shows its plastic strain", async () => {
  await inPage(await Session.of(CYCLE, [SOLVE]), {}, async (page) => {
    deepEqual([await page.locator(".path").count(), await page.locator(".path .curve").count()], [1, 2]);
    await page.selectOption("#step", "Release");
    await page.selectOption("#field", "plasticStrain");
    await assertShows(page, ".ticks span", 0.005);
    equal(await page.locator(".state.present").getAttribute("data-step"), "1");
  });
});

test("the page of a step that stopped says so first", async () => {
  const session = await Session.of(OVERLOADED);
  await rejects(session.run("solve.run"), /limit load/);
  await inPage(session, {}, async (page) => {
    match(await page.locator("aside section").first().innerText(), /^Incomplete\s+The step "Over"/);
    equal(await page.locator(".stop").count(), 1);
    await page.selectOption("#step", "Over");
    match(await page.innerText("#time-label"), /^t = 0\.41\d+, .*incomplete$/);
  });
});

test("the legend of an explicit step reaches the summary's peak, which no frame holds", async () => {
  const session = await Session.of(bar("hex8", [6, 1, 1]), [
    ["step.explicit", { name: "Hit", duration: 1e-4, frames: 1 }],
    ...IMPACT.slice(1),
    SOLVE,
  ]);
  const { value } = (await session.run("solve.summary")).steps[0].largest.vonMises;
  const { max } = await session.run("solve.extreme", { field: "vonMises" });
  ok(value > 1.5 * max.value);
  await inPage(session, {}, async (page) => {
    await assertShows(page, ".ticks span", value);
    match(await page.innerText("#legend"), /MPa, peak at t = \S+ s/);
    await page.uncheck("#fixed-legend");
    await assertShows(page, ".ticks span", max.value);
  });
});

test("beams are drawn with their section forces, and the user's text stays text", async () => {
  const session = await Session.of(frame({ shape: "I", width: 40, height: 60, web: 4, flange: 5 }, 2), [
    ["step.static", { name: AWKWARD }],
    ["load.force", { on: "arm.end", force: [0, 0, -10], amplitude: [[0, 0], [1, 2]] }],
    SOLVE,
  ]);
  await inPage(session, { title: AWKWARD }, async (page) => {
    await page.selectOption("#field", "fx");
    await assertShows(page, "#min b", -20);
    ok((await picture(page)).blue > 0.005);
    equal(await page.textContent("h1"), AWKWARD);
    equal(await page.textContent("#step option"), AWKWARD);
    match(await page.innerText(".warnings"), /<\/script><img.*reads the amplitude/);
    equal(await page.locator("img").count(), 0);
    match(await page.content(), /three\.js authors[^]*Permission is hereby granted/);
  });
});

test("a model with no step shows its mesh", async () => {
  await inPage(await Session.of(bar("wedge6").slice(0, 2)), {}, async (page) => {
    const { covered, red, blue } = await picture(page);
    ok(covered > 0.1 && red + blue === 0);
    ok(!await page.isVisible("#field"));
  });
});

test("a shell shows its worst side, either face, or each face as it is seen", async () => {
  const session = await Session.of(sheet(), SHELL, PUSHED, BUCKLES, [SOLVE]);
  await inPage(session, {}, async (page) => {
    const extreme = (field: string, side?: string) =>
      session.run("solve.extreme", { field, step: "Push", ...side && { side } });
    await assertShows(page, "#max b", (await extreme("vonMises")).max.value);
    match(await page.innerText("#max small"), /bottom/);
    await page.selectOption("#side", "top");
    await assertShows(page, "#max b", (await extreme("vonMises", "top")).max.value);

    await page.selectOption("#field", "sxx");
    await page.selectOption("#side", "both");
    await assertShows(page, "#min b", (await extreme("sxx")).min.value);
    for (const [side, drag] of [["top", -110], ["bottom", 0]] as const) {
      const { red, blue } = await picture(page);
      ok(side === "top" ? red > 0.005 && blue === 0 : blue > 0.005 && red === 0, `${side}: ${red}, ${blue}`);
      await page.mouse.click(395, 300);
      await picture(page);
      match(await page.innerText("#probe small"), new RegExp(`seen from its ${side}`));
      const on = { nodes: [await numberIn(page, "#probe small")] };
      const [{ stress }] = (await session.run("solve.probe", { on, step: "Push", side })).nodes;
      assertClose(await numberIn(page, "#probe b"), stress[0], 0.02);
      await page.mouse.down();
      await page.mouse.move(395, 300 + drag);
      await page.mouse.up();
    }

    await page.selectOption("#field", "mxx");
    ok(!await page.isVisible("#side"));
    await assertShows(page, "#max b", (await extreme("mxx")).max.value);
    await page.selectOption("#step", "Buckle");
    const { factors } = await session.run("solve.buckling");
    equal(await page.inputValue("#mode"), `1: load factor ${Number(factors[0].toPrecision(5))}`);
    match(await page.innerText("#legend"), /for a largest motion of 1/);
  });
});

test("springs and masses alone are drawn, and swing", async () => {
  await inPage(await Session.of(CHAIN, [SOLVE]), { step: "Modes" }, async (page) => {
    ok((await picture(page)).covered > 0);
    notEqual((await picture(page)).checksum, (await picture(page)).checksum);
  });
});

test("hiding a part reveals the contact under it, and the legend and the probe follow", async () => {
  const session = await Session.of([
    block("punch", "hex8", [0.5, 0.4, 0], [1.5, 1.2, 0.8], [4, 4, 2]),
    block("base", "hex8", [0, 0, -0.5], [2, 1.6, 0], [8, 8, 2]),
    ...SOLIDS,
    ["step.explicit", { name: "Hit", duration: 0.05, frames: 2 }],
    ["constraint.fix", { on: "base.k0" }],
    flying("punch", [0.1, 0, -0.2]),
    ["contact.pair", { name: "seat", on: "punch.k0", to: "base.k1", friction: 0.1 }],
    SOLVE,
  ]);
  const extreme = (field: string, on: string) => session.run("solve.extreme", { field, on });
  await inPage(session, {}, async (page) => {
    match(await page.innerText("aside"), /Contact "seat"[^]*peak pressure/);
    await page.uncheck("#fixed-legend");
    await page.selectOption("#field", "contactPressure");
    match(await page.innerText("#legend"), /hide a part to see it/);
    const whole = await picture(page);
    await page.mouse.click(395, 200);
    await picture(page);
    equal(await page.innerText("#probe b"), "no value");

    await page.getByLabel("punch", { exact: true }).focus();
    await page.keyboard.press("Space");
    const opened = await picture(page);
    ok(opened.covered < whole.covered && opened.red > whole.red, JSON.stringify([whole, opened]));
    ok(!await page.isVisible("#probe"));
    const { max } = await extreme("contactPressure", "base");
    await assertShows(page, ".ticks span", max.value);
    await assertShows(page, "#max b", max.value);
    await page.mouse.click(395, 290);
    await picture(page);
    const on = { nodes: [await numberIn(page, "#probe small")] };
    const [{ contactPressure }] = (await session.run("solve.probe", { on })).nodes;
    ok(contactPressure > 0);
    assertClose(await numberIn(page, "#probe b"), contactPressure, 1e-3 * max.value);

    await page.selectOption("#field", "ux");
    await page.getByLabel("Show only punch").press("Enter");
    assertClose(await numberIn(page, "#min b"), (await extreme("ux", "punch")).min.value, 2e-6);
    await page.getByLabel("punch", { exact: true }).uncheck();
    equal((await picture(page)).covered, 0);
    match(await page.innerText("#legend"), /no values on the parts shown/);
    await page.click("#all-parts");
    await page.selectOption("#field", "contactPressure");
    equal((await picture(page)).checksum, whole.checksum);
  });
});
