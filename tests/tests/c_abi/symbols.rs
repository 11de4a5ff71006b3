//! What the dynamic linker sees of the library.

use std::collections::BTreeSet;
use std::process::Command;

use cadreview_tests::{Ran, built, repository};

fn inspect(program: &str, options: &[&str]) -> String {
    Ran::of(Command::new(program).args(options).arg(built("libcadreview.so"))).expect(0).stdout
}

fn header() -> String {
    std::fs::read_to_string(repository("include/cadreview.h")).unwrap()
}

#[test]
fn the_soname_carries_the_abi_version() {
    let header = header();
    let version = header.lines().find_map(|line| line.strip_prefix("#define CADREVIEW_ABI_VERSION ")).unwrap();
    let section = inspect("readelf", &["--dynamic"]);
    let soname = section.lines().find(|line| line.contains("(SONAME)")).unwrap_or(&section);
    assert!(soname.ends_with(&format!("[libcadreview.so.{version}]")), "{soname}");
}

#[test]
fn the_exports_are_exactly_the_functions_of_the_header() {
    let header = header();
    let code = header.lines().filter(|line| !line.trim_start().starts_with("//") && !line.starts_with("typedef"));
    let declared: BTreeSet<_> = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next()).collect();
    let symbols = inspect("nm", &["--dynamic", "--defined-only", "--format=just-symbols"]);
    assert_eq!(symbols.lines().collect::<BTreeSet<_>>(), declared);
    assert!(declared.contains("cadreview_run") && declared.iter().all(|name| name.starts_with("cadreview_")));
}
