//! What programs echo. Each expected text is what OpenSCAD 2021.01 prints.

mod common;

fn check(cases: &[(&str, &str)]) {
    for (program, expected) in cases {
        assert_eq!(common::echoed(common::run(program)), *expected, "{program}");
    }
}

#[test]
fn numbers_print_with_six_digits() {
    check(&[
        ("echo(1/3, 100000.5, 999999.5, 1234567, 1e21);", "0.333333, 100001, 1e+6, 1.23457e+6, 1e+21"),
        ("echo(0.00001, 0.000001, -1.5e-7, 1.015625, -0);", "0.00001, 1e-6, -1.5e-7, 1.01563, 0"),
        ("echo(1/0, -1/0, 0/0, [0:0.5:2], a = undef);", "inf, -inf, nan, [0 : 0.5 : 2], a = undef"),
    ]);
}

#[test]
fn operators() {
    check(&[
        ("echo(-2^2, 2^3^2, 2^-1, 7 - 2 - 1, -7 % 4, 1 < 2 == true, !0 && 1 || 0);", "-4, 512, 0.5, 4, -3, true, true"),
        ("echo([1,2,3] + [1,1], 6 / [2,[3]], -[1,[2]], [1,true] * 2);", "[2, 3], [3, [2]], [-1, [-2]], [2, undef]"),
        (
            "m = [[1,2],[3,4]]; echo([1,2] * [3,4], m * [1,1], [1,1] * m, m * m);",
            "11, [3, 7], [4, 6], [[7, 10], [15, 22]]",
        ),
        ("echo([[1,2],[3]] * [1,1], [1,1] * [[1,2],[3]], [] * [], 1 + true);", "undef, undef, undef, undef"),
        (r#"echo([1,2] < [1,3], "a" < "b", 1 < "a", 0/0 <= 1, [0:2] == [0:2.5]);"#, "true, true, undef, false, true"),
        (r#"v = [4,5,6]; echo(v[1.9], v[-1], v[3], v.z, "añb"[1], [2:3:9].step);"#, r#"5, undef, undef, 6, "ñ", 3"#),
    ]);
}

#[test]
fn tokens() {
    check(&[
        ("3d = 2; 1e = 3; echo(3d, 1e, 1e1, .5, 5.);", "2, 3, 10, 0.5, 5"),
        (r#"echo("\x41\u00e9\U01F600\q", len("a\tb\\"));"#, r#""Aé😀q", 4"#),
        ("/* * / */ echo([1,,2,], // 3\n 4);", "[1, 2], 4"),
    ]);
}

#[test]
fn scopes() {
    check(&[
        ("a = 1; b = a; echo(a, b); a = 2;", "2, 2"),
        ("b = a; a = 1; echo(b); { c = 3; } echo(c);", "undef|3"),
        ("a = 1; if (true) { a = a + 1; echo(a); } echo(a);", "2|1"),
        ("a = 1; module m(a, b = a) echo(a, b); m(5); m(b = 2, 3);", "5, 1|3, 2"),
        ("x = 1; module m() echo(x); m(x = 3); m();", "3|1"),
        ("module m(a) echo(a); a = 1; m(a) { a = 5; }", "5"),
        ("module m() { function f() = 2; echo(f()); } function f() = 1; m(); echo(f());", "2|1"),
        ("module m() { function abs(x) = 7; echo(abs(1)); } echo(abs(-1)); m(); echo(abs(-2));", "1|7|2"),
        ("echo(let(a = 1, b = a + 1, a = 7) [a, b]); a = 4; assign(a = 1, b = a) echo(b);", "[1, 2]|4"),
    ]);
}

#[test]
fn special_variables_follow_the_calls() {
    check(&[
        (
            "function f() = $x; module m() { $x = 2; children(); } $x = 1; m() echo(f()); echo(f(), f($x = 3));",
            "2|1, 3",
        ),
        ("translate([0,0,0], $fn = 5) echo($fn); union($fn = 5) echo($fn);", "5|0"),
        ("module m(r) echo(r); m($fn, $fn = 6); m($fn = 6, r = $fn);", "6|0"),
        ("function f(r, n = $fn, $fa = 3) = [r, n]; echo(f($fa, $fn = 6));", "[3, 0]"),
        ("for ($i = [1,2]) echo($i); echo(is_undef($i));", "1|2|true"),
        ("module a() b(); module b() echo($parent_modules, parent_module(1)); a();", r#"2, "a""#),
    ]);
}

#[test]
fn children() {
    check(&[
        (
            "module m() { echo($children); children([2,0]); children(5); } m() { echo(1); *echo(0); echo(2); echo(3); }",
            "3|3|1",
        ),
        ("module a() children(); module b() a() children([0:1]); b() { x = 4; echo(x); echo(5); }", "4|5"),
    ]);
}

#[test]
fn comprehensions() {
    check(&[
        ("echo([for (i = [1:3], j = [i:3]) if (j > i) [i, j] else if (i == 3) 0]);", "[[1, 2], [1, 3], [2, 3], 0]"),
        (r#"echo([each [1,[2]], each "ab", each [3:4], each undef, each 5]);"#, r#"[1, [2], "a", "b", 3, 4, 5]"#),
        ("echo([for (a = 0, b = 1; a < 5; t = a + b, a = b, b = t) a]);", "[0, 1, 1, 2, 3]"),
        ("echo([let(n = 2) (for (i = [n:-1:1]) i), each for (i = [1,2]) [i, i]]);", "[2, 1, 1, 1, 2, 2]"),
        (
            "echo([for (i = [3:1]) i], [for (i = [0:0.1:0.3]) i], [for (i = [1:0:5]) i]);",
            "[1, 2, 3], [0, 0.1, 0.2, 0.3], []",
        ),
    ]);
}

#[test]
fn function_literals() {
    check(&[
        ("add = function(a) function(b) a + b; f = add(1); g = add(10); echo(f(2), g(2), add(3)(4));", "3, 12, 7"),
        ("echo(let(f = function(n) n < 2 ? 1 : n * f(n - 1)) f(5));", "120"),
        ("function f() = 1; module m(f) echo(f()); m(function() 2); m(3);", "2|1"),
        (
            "echo(function(x, y = 2) x < y ? -x : [for (i = x) i.y]);",
            "function(x, y = 2) ((x < y) ? -x : [for(i = x) (i.y)])",
        ),
    ]);
}

#[test]
fn tail_calls_need_no_stack_and_no_copies() {
    check(&[
        ("function f(n, s = 0) = n == 0 ? s : let(m = n - 1) assert(true) f(m, s + 1); echo(f(900000));", "900000"),
        ("function f(n, v = []) = n == 0 ? v : f(n - 1, concat(v, [n])); echo(len(f(200000)));", "200000"),
        // The old list is still held, so it must not grow in place.
        ("function f(n, v = [], w) = n == 0 ? [len(v), len(w)] : f(n - 1, [each v, n], v); echo(f(40));", "[40, 39]"),
    ]);
}

#[test]
fn trigonometry_is_exact_at_round_angles() {
    check(&[
        (
            "echo(sin(180) == 0, cos(-60) == 0.5, sin(750) == 0.5, tan(135), tan(90), tan(-90));",
            "true, true, true, -1, inf, -inf",
        ),
        (
            "echo(asin(0.5) == 30, acos(-0.5) == 120, atan2(1, -1) == 135, atan(1/0), sin(1/0));",
            "true, true, true, 90, nan",
        ),
    ]);
}

#[test]
fn built_in_functions() {
    check(&[
        ("echo(round(-2.5), sign(-3), log(100), log(2, 8), pow(2, 5), abs(true));", "-3, -1, 2, 3, 32, undef"),
        (
            "echo(min(3, 1, 2), max([3, 9]), max([]), norm([3, 4]), cross([1,0,0], [0,1,0]));",
            "1, 9, undef, 5, [0, 0, 1]",
        ),
        (
            r#"echo(str("a", 1, ["b"]), chr(65, [66, [67:68]]), ord("é"), concat([1], 2, [[3]]));"#,
            r#""a1["b"]", "ABCD", 233, [1, 2, [3]]"#,
        ),
        ("t = [[4, 40], [0, 0], [2, 10]]; echo(lookup(3, t), lookup(-1, t), lookup(9, t));", "25, 0, 40"),
        (
            r#"echo(search("ax", "aba"), search("ax", "aba", 0), search([2, 7], [1, 2]), search(5, [[1, 5]], 1, 1));"#,
            "[0], [[0, 2], []], [1, []], [0]",
        ),
        (
            "echo(is_num(0/0), is_list([]), is_function(function() 1), version(), version_num([1, 2]));",
            "false, true, true, [2021, 1, 0], 10200",
        ),
        (
            "echo(rands(0, 1, 2, 42), rands(5, -5, 1, -0.37), rands(0, 1, 1));",
            "[0.796543, 0.183435], [-2.58728], [0.828514]",
        ),
    ]);
}
