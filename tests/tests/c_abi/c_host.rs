//! Builds the C host in `tests/c` against the header and the library, and runs each of its scenarios.

use std::path::PathBuf;
use std::sync::LazyLock;

use cadreview_tests::Ran;

use crate::compiler::{Language, link_against_the_build};
use crate::scenario::{folder, scenarios};

static HOST: LazyLock<PathBuf> = LazyLock::new(|| {
    let sources = ["host.c", "arguments.c", "endurance.c", "layout.c"];
    link_against_the_build("c-host", Language::C.compiler().args(sources))
});

fn run(scenario: &str) {
    let ran = Ran::of(folder().command(&*HOST).arg(scenario)).expect(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("", ""), "the library must print nothing in its host");
}

scenarios! {
    progress_and_logs
    errors_are_values
    null_arguments
    cancel_from_another_thread
    cancel_a_frozen_engine
    engine_killed_while_idle
    engine_killed_while_working
    paths_follow_the_current_folder
    threads_share_a_context
    a_callback_cannot_reenter
    a_design_asks_its_host
    solids_from_memory
    the_kernel_crashes_or_hangs
    null_handles_are_ignored
    wrong_arguments_are_named
    values_out_of_range_are_refused
    a_result_has_one_kind
    any_text_stays_text
    options_extend_a_json_request
    threads_share_jobs_and_results
    cancel_a_review_at_any_moment
    cancel_a_knit_at_any_moment
    a_full_disk_is_an_error
    a_read_only_folder_is_an_error
    a_thousand_jobs_leave_nothing
}
