inner_x = 91;
inner_y = 46;
inner_z = 27;
wall = 2;
vents = 5;
post_height = 6;
module post(x, y) {
    translate([x, y, wall]) difference() {
        cylinder(r = 4, h = post_height, $fn = 24);
        /*hole*/ cylinder(r = 1.5, h = post_height + 1, $fn = 12);
    }
}
difference() {
    /*wall*/ cube([inner_x + 2 * wall, inner_y + 2 * wall, inner_z + wall]);
    /*pocket*/ translate([wall, wall, wall]) cube([inner_x, inner_y, inner_z + 1]);
    for (i = [0:vents - 1]) {
        /*slot*/ translate([8 + i * 5, -1, 6]) cube([2, wall + 2, inner_z / 2]);
    }
    /*hole*/ translate([-1, inner_y / 2, inner_z / 2]) rotate([0, 90, 0]) cylinder(d = 9, h = wall + 2);
}
post(10, 10);
post(inner_x - 6, 10);
post(10, inner_y - 6);
