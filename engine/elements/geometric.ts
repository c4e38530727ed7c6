/**
 * Adds w σ : (∇vᵀ ∇v) of one point to the geometric stiffness `out`, which has `size` rows. The stress lies at
 * `stress[at]`, as xx, yy, zz, xy, yz, zx. `dN` holds a gradient per node, and each node has `stride` unknowns.
 */
export function addGeometric(
  out: Float64Array,
  { size, stride }: { size: number; stride: number },
  dN: Float64Array,
  stress: Float64Array,
  at: number,
  weight: number,
): void {
  for (let row = 0, a = 0; row < size; row += stride, a += 3) {
    const x = weight * (stress[at] * dN[a] + stress[at + 3] * dN[a + 1] + stress[at + 5] * dN[a + 2]);
    const y = weight * (stress[at + 3] * dN[a] + stress[at + 1] * dN[a + 1] + stress[at + 4] * dN[a + 2]);
    const z = weight * (stress[at + 5] * dN[a] + stress[at + 4] * dN[a + 1] + stress[at + 2] * dN[a + 2]);
    for (let column = row, b = a; column < size; column += stride, b += 3) {
      const entry = x * dN[b] + y * dN[b + 1] + z * dN[b + 2];
      for (let i = 0; i < 3; i++) {
        out[(column + i) * size + row + i] = out[(row + i) * size + column + i] += entry;
      }
    }
  }
}
