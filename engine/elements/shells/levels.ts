// The heights at which a nonlinear step follows the material of a wall.
import { weaklyMemoized } from "../../base/memo.ts";
import { pointHistorySize } from "../../materials/material_point.ts";
import { lineRule } from "../quadrature.ts";
import { heightsOf, type Layup } from "./layup.ts";

/** Simpson's rule has this many panels in a plastic layer that fills the wall. A thinner layer has its share of them. */
const PANELS = 4;

export interface WallLevel {
  readonly layer: number;
  readonly height: number;
  /** The thickness that it stands for. */
  readonly weight: number;
  /** Where its history starts within that of an integration point. */
  readonly at: number;
}

export interface WallLevels {
  readonly all: readonly WallLevel[];
  /** Those of a plastic layer are evenly spaced, from its bottom to its top. A membrane has one in each layer. */
  readonly ofLayer: readonly (readonly WallLevel[])[];
  readonly historySize: number;
}

/** Places in a layer, as shares of the way up it, and their weights. */
function ruleOf(layup: Layup, layer: number, bends: boolean): [number, number][] {
  const { material, thickness } = layup.layers[layer];
  if (!bends) return [[0.5, 1]];
  if (!material.plastic) return lineRule(3).map(({ point: [r] }) => [(1 + r) / 2, 0.5]);
  const parts = 2 * Math.ceil(PANELS * thickness / layup.thickness - 1e-9) || 2;
  return Array.from({ length: parts + 1 }, (_, k) => [k / parts, (k % parts === 0 ? 1 : 2 + k % 2 * 2) / (3 * parts)]);
}

function find(layup: Layup, bends: boolean): WallLevels {
  let historySize = 0;
  const ofLayer = layup.layers.map(({ material, thickness }, layer) =>
    ruleOf(layup, layer, bends).map(([share, weight]): WallLevel => {
      const at = historySize;
      historySize += pointHistorySize(material);
      return { layer, height: heightsOf(layup)[layer] + share * thickness, weight: weight * thickness, at };
    })
  );
  return { all: ofLayer.flat(), ofLayer, historySize };
}

const ofShell = weaklyMemoized((layup: Layup) => find(layup, true));
const ofMembrane = weaklyMemoized((layup: Layup) => find(layup, false));

export function materialLevelsOf(layup: Layup, bends: boolean): WallLevels {
  return bends ? ofShell(layup) : ofMembrane(layup);
}
