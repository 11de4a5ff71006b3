// What the scenarios of the C host share.

#define _GNU_SOURCE

#include <assert.h>
#include <cadreview.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern cadreview_context *context;

// Runs and frees `job`, and checks its status and that its JSON holds `text`.
void expect(cadreview_job *job, cadreview_status status, const char *text);
void expect_a_working_call(void);
pid_t engine_process(void);

// arguments.c
void null_handles_are_ignored(void);
void wrong_arguments_are_named(void);
void values_out_of_range_are_refused(void);
void a_result_has_one_kind(void);
void any_text_stays_text(void);
void options_extend_a_json_request(void);

// endurance.c
void threads_share_jobs_and_results(void);
void cancel_a_review_at_any_moment(void);
void cancel_a_knit_at_any_moment(void);
void a_full_disk_is_an_error(void);
void a_read_only_folder_is_an_error(void);
void a_thousand_jobs_leave_nothing(void);
