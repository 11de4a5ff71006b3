//! Faulty and runaway programs end in an error that names the cause and the place.

mod common;

use std::time::Duration;

use cadreview_scad::MessageKind;
use cadreview_task::{Code, Deadline};
use common::{failure, messages, parse, run};
use rand_mt::Mt;

fn check(code: Code, cases: &[(&str, &str)]) {
    for (program, expected) in cases {
        let error = failure(program);
        assert!(error.code == code && error.message.contains(expected), "{program:.80}: {error}");
    }
}

#[test]
fn syntax_errors() {
    check(
        Code::Syntax,
        &[
            ("a = 1\nb = 2;", "test.scad:1:6: expected `;`, found `b`"),
            ("cube(1)\nb = 2;", "1:8: expected `;`"),
            ("cube([1, 2);", "1:11: expected `,` or `]`, found `)`"),
            ("s = \"é\" + ;", "1:11: expected a value"),
            ("\nmodule m() {\n cube();", "2:12: this `{` is never closed"),
            ("echo(\"open);", "1:6: this string has no closing quote"),
            ("/* open", "1:1: this comment is never closed"),
            ("a = [1 + (for (i = b) i)];", "1:11: `for`, `if` and `each`"),
            ("cube(@);", "1:6: unexpected character '@'"),
        ],
    );
}

#[test]
fn a_failed_assertion_shows_its_condition_and_message() {
    check(Code::Evaluation, &[("a = 1;\nb = assert(a > 2, str(a, \"!\")) a;", "2:5: assert(a > 2) failed: 1!")]);
}

#[test]
fn endless_recursion_and_loops() {
    check(
        Code::Limit,
        &[
            ("function f(n) = 1 + f(n); a = f(0);", "1:21: `f` is nested too deeply"),
            ("function f(n) = g(n); function g(n) = f(n); a = f(0);", "has not returned"),
            ("function f(a = f()) = a; b = f();", "nested too deeply"),
            ("module m() m(); m();", "1:12: `m()` is nested too deeply"),
            ("a = [for (i = 0; true; i = i + 1) i];", "has not ended"),
            ("for (i = [0 : 1e12]) cube();", "1:10: the range [0 : 1 : 1e+12]"),
            ("a = [each [0 : 1/0]];", "endless"),
            ("v = [each [1 : 900000]]; a = [for (i = v) max(v)];", "million steps"),
        ],
    );
}

#[test]
fn runaway_growth() {
    let repeat = |step: &str, start: &str, times: u32, then: &str| {
        format!("function f(v, n) = n == 0 ? v : f({step}, n - 1); a = f({start}, {times}); {then}")
    };
    check(
        Code::Limit,
        &[
            (&repeat("concat(v, v)", "[1]", 99, ""), "elements"),
            (&repeat("str(v, v)", "1", 99, ""), "string of over"),
            (&repeat("[v]", "1", 500_000, ""), "lists are nested"),
            (&repeat("[v, v]", "1", 99, "b = a == a;"), "elements"),
            (&repeat("[v, v]", "1", 99, "echo(a);"), "string of over"),
            (&repeat("str(v, v)", "1", 23, "b = [for (i = [1 : 999]) str(a, i)];"), "more than 512 MB"),
            ("for (i = [1 : 5000], j = [1 : 5000]) group();", "parts"),
        ],
    );
}

#[test]
fn deep_nesting_is_refused_before_the_stack_runs_out() {
    for (start, piece) in
        [("a = ", "("), ("a = ", "["), ("a = ", "-"), ("a = 1", "+1"), ("a = b", "[0]"), ("", "{"), ("", "m()")]
    {
        check(Code::Limit, &[(&format!("{start}{}", piece.repeat(100_000)), "nested more than")]);
    }
    let deep = format!("function f(n) = n == 0 ? 0 : {}f(n - 1){}; echo(f(99));", "[".repeat(9000), "]".repeat(9000));
    check(Code::Limit, &[(&deep, "nested too deeply")]);
}

#[test]
fn evaluation_stops_at_the_deadline() {
    let error = parse("cube();").unwrap().evaluate(Deadline::after(Duration::ZERO)).unwrap_err();
    assert!(error.code == Code::Limit && error.message.contains("time limit"), "{error}");
}

#[test]
fn messages_are_bounded() {
    let warnings = messages(run("for (i = [1 : 9]) cube(side);").unwrap(), MessageKind::Warning);
    assert_eq!(warnings, ["test.scad:1:24: unknown variable `side`"]);
    assert_eq!(run("for (i = [1 : 200], j = [1 : 200]) echo(i);").unwrap().messages.len(), 10_001);
}

#[test]
fn built_ins_take_any_arguments() {
    let values: Vec<_> =
        r#"undef true 0 -1 2.5 1/0 0/0 "" "é1" [] [1] [1,2] [1,"a",3] [[1,2],[3]] [[0,1,2]] [0:2] function()1"#
            .split(' ')
            .collect();
    let functions =
        "abs atan2 chr concat cross len log lookup max norm ord parent_module rands search str tan version_num";
    let modules =
        "children cube cylinder import linear_extrude mirror multmatrix polygon polyhedron resize rotate scale text";
    let mut random = Mt::new(1);
    let mut arguments = || {
        let count = random.next_u32() % 5;
        (0..count).map(|_| values[random.next_u32() as usize % values.len()]).collect::<Vec<_>>().join(",")
    };
    let mut program = String::new();
    for _ in 0..200 {
        functions.split(' ').for_each(|name| program += &format!("echo({name}({}));\n", arguments()));
        modules.split(' ').for_each(|name| program += &format!("{name}({});\n", arguments()));
    }
    assert_eq!(run(&program).unwrap().root.children.len(), 200 * 12);
}

#[test]
fn a_damaged_program_runs_or_fails_at_a_place() {
    let whole: Vec<char> =
        "a = [for (i = [0:3]) if (i != 2) i ^ 2]; s = \"é\\u00e9\"; /* c */ function f(x, y = 1e1) = \
        let(z = x.y) z ? -y : s[0]; module m(r) { !rotate(r) children(); } m(f(a)) if (a) cube(a); else echo(s);"
            .chars()
            .collect();
    let mut random = Mt::new(2);
    for _ in 0..2000 {
        let [at, cut, from] = [whole.len(), 4, whole.len()].map(|bound| random.next_u32() as usize % bound);
        let text: String = whole[..at].iter().chain([&whole[from]]).chain(whole.iter().skip(at + cut)).collect();
        if let Err(error) = run(&text) {
            assert!(error.location.is_some(), "{text}: {error}");
        }
    }
}
