/** Fills the row-major H = Σ uₐ ⊗ ∇Nₐ, and returns it. */
export function fillGradient(H: Float64Array, dN: Float64Array, u: Float64Array): Float64Array {
  H.fill(0);
  for (let a = 0; a < dN.length; a += 3) {
    for (let i = 0; i < 3; i++) {
      H[3 * i] += u[a + i] * dN[a];
      H[3 * i + 1] += u[a + i] * dN[a + 1];
      H[3 * i + 2] += u[a + i] * dN[a + 2];
    }
  }
  return H;
}
