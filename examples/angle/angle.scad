width = 80;
depth = 50;
height = 40;
wall = 10;
screw = 5.2;

difference() {
    union() {
        cube([width, depth, wall]);
        translate([0, depth - wall, 0]) cube([width, wall, height]);
    }
    for (x = [20, 60]) translate([x, 15, -1]) cylinder(d = screw, h = wall + 2);
    translate([40, 28, -1]) cylinder(d = 8, h = wall + 2);
    translate([40, 28, 6]) cylinder(d = 14, h = 5);
    translate([30, depth + 1, 26]) rotate([90, 0, 0]) cylinder(d = 12, h = wall + 2);
}
