// An angle bracket for a small motor.
width = 50;
depth = 36;
height = 48;
wall = 4;
$fn = 48;

module screw_hole() translate([0, 0, -1]) cylinder(d = 5, h = wall + 2);

module foot() difference() {
    cube([width, depth, wall]);
    translate([12, 10, 0]) screw_hole();
    translate([width - 16, 10, 0]) screw_hole();
}

module upright() difference() {
    translate([0, depth - wall, 0]) cube([width, wall, height]);
    // shaft opening
    translate([width / 2, depth + 1, 28]) rotate([90, 0, 0]) cylinder(d = 22, h = wall + 2);
}

module gusset() hull() {
    translate([0, depth - 22, 0]) cube([3, 22, wall]);
    translate([0, depth - wall, 0]) cube([3, wall, 30]);
}

foot();
upright();
for (x = [0, width - 3]) translate([x, 0, 0]) gusset();
