module m(s = 1) { for (i = [0:$children - 1]) translate([i, 0, 0]) children(i); children([0:1]); }
m($fn = 8) { cube([1, 2, 3], center = true); #sphere(d = 2); %cylinder(2, 1, 0); *square(1); }
if (true) mirror([1, 0, 0]) rotate(30, [1, 1, 0]) scale(2) resize([1, 0, 0], auto = true) cube(1); else !cube();
multmatrix([[1, 0, 0, 1], [0, 1, 0, 0], [0, 0, 1, 0]]) color("#f008", 0.5) render() hull() minkowski() cube();
intersection_for(a = [0, 9]) linear_extrude(2, twist = 9, scale = [1, 2], slices = 3) offset(delta = 1) circle(1);
rotate_extrude(angle = 90) polygon([[1, 0], [2, 0], [1, 1]], [[0, 1, 2]]);
let(p = 1) difference() { projection(cut = true) polyhedron([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]); }
union() intersection() { text("a", 3, halign = "center"); import("a.dxf", layer = "0"); surface("a.dat"); }
