// cadreview: a.png, "b, c.pdf"
/* CADREVIEW: d.stl */
include <b.scad>
use <f.ttf>
import("e.stl");
