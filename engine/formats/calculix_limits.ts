/** CalculiX replaces a longer hardening table by this many evenly spaced rows. */
export const CALCULIX_HARDENING_ROWS = 200;

/** CalculiX reads this many characters of a number, and drops the rest without a word. */
export const NUMBER_LENGTH = 20;

/** The most terms of Ogden's law, or of a polynomial, that CalculiX reads. */
export const CALCULIX_RUBBER_TERMS = 3;

/** CalculiX takes a smaller D1 of rubber for a missing one. */
export const CALCULIX_LEAST_COMPRESSIBILITY = 1e-10;

export const WRONG_KINEMATIC_HARDENING =
  "Without NLGEOM, CalculiX 2.23 gives kinematic hardening far too low a stress. For it, use finite deformations.";

/** A D2 or a D3 that adds no energy. CalculiX would put values of its own in place of a 0. */
export const NO_VOLUME_TERM = 1e30;
