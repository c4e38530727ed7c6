// What makes a load factor doubtful. docs/buckling.md lists these.
import { square } from "../../base/math.ts";
import { formatNumber, plural, quote } from "../../base/text.ts";
import { distance, vec3At } from "../../base/vec3.ts";
import type { Beam } from "../../elements/beams/beam.ts";
import { isAxisymmetric, sectionAs } from "../../elements/families.ts";
import { planeElements, wallElements } from "../../model/topology.ts";
import { beamElements, beamOf } from "../../system/beams/beam_of.ts";
import { artificialEnergies, artificialEnergyWarnings, elasticEnergy } from "../../system/energy.ts";
import type { Solution } from "../solution.ts";

/** A beam element that carries this share of its own Euler load makes a factor about 1% too high. */
const COARSE_SHARE = 0.3;
/** A released end leaves an element fewer shapes to buckle in. */
const COARSE_SHARE_IF_RELEASED = 0.1;
/** Twist holds this share of a mode's energy before the lack of warping is worth a word. */
const TWIST_SHARE = 0.05;
/** A mode that turns by this angle between neighbouring nodes of a surface, at its peak, is about 5% too stiff. */
const COARSE_WAVE = [0, 0.6, 0.9];

/** `loaded` is the static answer to the step's own loads, and `preloaded` that of its preload. */
export function bucklingWarnings(solution: Solution, asked: number, loaded: Solution, preloaded?: Solution): string[] {
  const { step, dofs, frames: [first], summary: { factors = [], reversed = [] } } = solution;
  const where = `step ${quote(step.name)}`;
  const [artificial] = artificialEnergies(dofs, [first.unknowns!]);
  const total = Object.keys(artificial).length > 0 ? elasticEnergy(dofs, first.unknowns!) : 0;
  return [
    ...factors.length === 0
      ? [
        `The loads of ${where} do not buckle the model at any size. Reversed, they do at ${
          formatNumber(-reversed[0], 4)
        } times their size. Check their signs.`,
      ]
      : factors.length < asked
      ? [
        `The mesh has only ${
          plural(factors.length, "buckling mode")
        } in ${where}, where ${asked} were asked for. Refine it to find more.`,
      ]
      : [],
    ...coarseBeams(solution, loaded, preloaded),
    ...coarseWalls(solution),
    ...twistedOpenSections(solution),
    ...planesOnly(solution),
    ...artificialEnergyWarnings(artificial, total, `mode 1 of ${where}`),
  ];
}

function compressionIn(solution: Solution | undefined, element: number, beam: Beam, factor: number): number[] {
  const state = solution?.frames[0].beams?.(element, beam);
  return [0, 0.5, 1].map((fraction) => -factor * (state?.forces(fraction)[0] ?? 0));
}

/** An element cannot show the buckling between its own nodes. */
function coarseBeams(
  { step, dofs: { model }, frames: [{ at }] }: Solution,
  loaded: Solution,
  preloaded?: Solution,
): string[] {
  const overloaded = model.mesh.derived(beamElements).flatMap((element) => {
    const beam = beamOf(model, element);
    const constant = compressionIn(preloaded, element, beam, 1);
    const compression = Math.max(...compressionIn(loaded, element, beam, at!).map((own, k) => own + constant[k]));
    const share = compression * square(beam.length / Math.PI) / Math.min(...beam.local.planes.map(({ EI }) => EI));
    const isTruss = beam.section.isTruss === true;
    const limit = isTruss ? 1 : beam.released ? COARSE_SHARE_IF_RELEASED : COARSE_SHARE;
    return share > limit ? [{ element, share, isTruss }] : [];
  }).sort((a, b) => b.share - a.share);
  return [true, false].flatMap((ofTrusses) => overloaded.find(({ isTruss }) => isTruss === ofTrusses) ?? []).map((
    { element, share, isTruss },
  ) =>
    isTruss
      ? `A truss cannot buckle between its ends, so step ${quote(step.name)} leaves that out. At the first factor, ${
        model.mesh.describeElement(element)
      } carries ${
        formatNumber(share, 2)
      } times the Euler load of a round bar of its area. To check the bars, mesh them as beams.`
      : `The first factor of step ${quote(step.name)} may be too high: at that load, ${
        model.mesh.describeElement(element)
      } carries ${
        formatNumber(100 * share, 2)
      }% of its own Euler load. Give each member in compression at least four elements.`
  );
}

/**
 * A wave of length λ over nodes h apart has neighbours that differ by about 2π h / λ of its amplitude. Nodes on a support
 * count too, since a buckle beside one needs as many nodes.
 */
function coarseWalls({ step, dofs: { model: { mesh } }, frames: [{ unknowns }] }: Solution): string[] {
  const worst = { element: -1, excess: 1 };
  for (const element of mesh.derived(wallElements)) {
    const { shape } = mesh.typeOf(element);
    const nodes = mesh.nodesOf(element);
    for (const edge of shape.edges) {
      const [a, b, middle] = edge.nodes.map((local) => vec3At(unknowns!, nodes[local]));
      const excess = (middle ? Math.max(distance(a, middle), distance(b, middle)) : distance(a, b)) /
        COARSE_WAVE[shape.order];
      if (excess > worst.excess) Object.assign(worst, { element, excess });
    }
  }
  if (worst.element < 0) return [];
  return [
    `The first mode of step ${quote(step.name)} has waves that span only a few nodes, as at ${
      mesh.describeElement(worst.element)
    }. Its factor may be over 5% too high. Refine the mesh there.`,
  ];
}

function twistedOpenSections({ step, dofs, frames: [frame] }: Solution): string[] {
  const { model } = dofs;
  const open = model.mesh.derived(beamElements).filter((element) =>
    ["I", "general"].includes(sectionAs("beam", model.sections[element])!.profile.shape)
  );
  const twist = open.reduce((sum, element) => {
    const beam = beamOf(model, element);
    return sum + beam.length * square(frame.beams!(element, beam).forces(0.5)[3]) / (2 * beam.local.rods[1][1]);
  }, 0);
  if (!(twist > 0 && twist > TWIST_SHARE * elasticEnergy(dofs, frame.unknowns!))) return [];
  return [
    `The first mode of step ${
      quote(step.name)
    } twists beams whose profile may be open. A beam has no warping stiffness, so the factor may be far too low. Mesh such members with shells.`,
  ];
}

function planesOnly({ step, dofs: { model: { mesh, sections } } }: Solution): string[] {
  const free = mesh.derived(planeElements).find((element) =>
    sectionAs("plane", sections[element])!.theory !== "strain"
  );
  if (free === undefined) return [];
  const [found, missed] = isAxisymmetric(sections[free])
    ? ["are axisymmetric", "with waves round the axis"]
    : ["stay in the plane", "out of it"];
  return [
    `The step ${
      quote(step.name)
    } finds only the modes that ${found}. The part may buckle ${missed} at a far lower load. To check that, mesh it with shells or solids.`,
  ];
}
