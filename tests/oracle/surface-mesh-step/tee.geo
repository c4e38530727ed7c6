// A tee of three flat faces along y. Run: gmsh tee.geo -parse_and_exit
SetFactory("OpenCASCADE");
Rectangle(1) = {2, 3, 4, 40, 60};
Rectangle(2) = {17, 3, 4, 12, 60};
Rotate {{0, 1, 0}, {17, 3, 4}, -Pi / 2} { Surface{2}; }
BooleanFragments { Surface{1, 2}; Delete; } {}
Save "tee.step";
