// A plate of 8 × 5 with its corner at (X, 2). It is meshed by the commands in README.md.
Point(1) = {X, 2, 0}; Point(2) = {X + 8, 2, 0}; Point(3) = {X + 8, 7, 0}; Point(4) = {X, 7, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1};
Transfinite Curve{1, 3} = 3 Using Progression 1.6; Transfinite Curve{2, 4} = 3; Transfinite Surface{1};
If (Quads) Recombine Surface{1}; EndIf
Mesh.FirstNodeTag = 10 * X; Mesh.FirstElementTag = 10 * X;
Physical Surface(Sprintf("plate%g", X)) = {1};
Physical Curve(Sprintf("left%g", X)) = {4};
Physical Curve(Sprintf("right%g", X)) = {2};
Physical Point(Sprintf("corner%g", X)) = {1};
