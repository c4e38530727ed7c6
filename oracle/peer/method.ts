/** The comparison page's account of how it was made. */
export const METHOD = `\
\`modelcraft oracle --solver calculix\` runs each case's recipe, and so builds its mesh, as always. It then exports each step
that a quantity reads as a deck of its own, as \`model.export\` would, and runs CalculiX on it: the first \`ccx\` on \`PATH\`,
or a name such as \`ccx_2.22\`. A refinement study does so at each level.

| Result | Is taken from CalculiX as |
| --- | --- |
| Displacements, extents | \`U\` at the nodes, interpolated by the element's shape functions |
| Stresses, strains, velocities | \`S\`, \`E\`, \`PEEQ\` and \`V\` at the nodes, as CalculiX itself extrapolates and averages them |
| Reactions | \`RF\`, less the loads on those nodes, which \`RF\` includes |
| Temperatures, heat fluxes | \`NT\` and \`HFL\` at the nodes |
| Heat of fixed temperatures | \`RFL\`, less the loads on those nodes; it is not given where convection acts on them |
| Energies | the totals of \`ELSE\` and \`ELKE\` |
| Frequencies, effective masses | its tables of them |
| Load factors | the positive ones in its table, unless the lowest lies below 1, where it does not seek them |
| Error norms | ModelCraft's integral over CalculiX's displacements or temperatures |

CalculiX prints seven digits of a displacement, a force or a frequency, and six of a stress. Where a tolerance is finer than
that, CalculiX meets it if it does so to those digits. A mark of a known failure is about ModelCraft, so CalculiX is judged
without it. No fixture is read, and nothing is blessed. The run has the exit status 1 if CalculiX misses a reference or
stops, or if nothing can be compared. It also takes \`--dir\`, \`--case\`, \`--quick\`, \`--jobs\`, \`--shard\`, \`--json\` and \`--junit\`.

The comparison leans toward ModelCraft in these ways:

- The cases are those that ModelCraft was developed against. CalculiX does much that ModelCraft cannot.
- The meshes and the tolerances were chosen for ModelCraft. A user of CalculiX would choose other elements for some cases.
- Each element becomes CalculiX's of the same shape and rule, which need not be the same formulation. C3D8R has another
  hourglass control, and C3D6 has two integration points where wedge6 has six.
- Beams keep their divisions, and CalculiX makes one brick of each. The references of most beam cases are those of beam
  theory, which a brick is not meant to meet. Rectangular beams are written as B31, where CalculiX's manual recommends B32R.
- CalculiX makes solids of shells, so their stress, rotations and forces per length are not compared. Nor are the totals
  of an axisymmetric model, or any case with a \`quad9\` or an elastic bed, which a deck cannot hold.
- Modes are matched by their order, and not by their shapes. One extra mode shifts all those after it.
- Many tolerances are those of an exact result, which any small error misses. C3D8's nodal stresses, for one, are 0.004% low
  in a patch test in which its integration points are exact.
- An explicit step runs with CalculiX's own increment and its default numerical damping.

A load that has no keyword goes into the deck as the nodal forces that ModelCraft works out. There a pass tells of CalculiX's
elements and solver, and not of its loads.`;
