// A C host of libcadreview. Its argument names the scenario to run, in a folder that tests/c_abi/ prepares.

#include "host.h"

#include <semaphore.h>
#include <sys/stat.h>

#define RENDER(model) "{\"job\": \"render\", \"model\": \"" model "\", \"output\": \"out.stl\", \"time_limit\": 1e6}"
#define DOCTOR "{\"job\": \"doctor\"}"

cadreview_context *context;

void expect(cadreview_job *job, cadreview_status status, const char *text) {
  cadreview_result *result = cadreview_run(context, job);
  cadreview_job_free(job);
  if (cadreview_result_status(result) != status || !strstr(cadreview_result_json(result), text)) {
    fprintf(stderr, "expected status %d and %s, but got %s\n", status, text, cadreview_result_json(result));
    abort();
  }
  assert((*cadreview_result_message(result) == 0) == (status == CADREVIEW_STATUS_OK));
  cadreview_result_free(result);
}

void expect_a_working_call(void) {
  expect(cadreview_job_new(RENDER("model.scad")), CADREVIEW_STATUS_OK, "\"volume_mm3\":8.0");
}

pid_t engine_process(void) {
  cadreview_job *job = cadreview_job_new(DOCTOR);
  cadreview_result *result = cadreview_run(context, job);
  assert(cadreview_result_status(result) == CADREVIEW_STATUS_OK);
  pid_t process = cadreview_result_doctor(result)->process;
  assert(process > 1);
  cadreview_result_free(result);
  cadreview_job_free(job);
  return process;
}

struct heard {
  pthread_t thread;
  double fraction;
  int steps, echoes, warnings;
};

static void hear_progress(void *payload, double fraction, const char *step) {
  struct heard *heard = payload;
  assert(pthread_equal(heard->thread, pthread_self()) && fraction >= heard->fraction && *step);
  heard->fraction = fraction;
  heard->steps++;
}

static void hear_log(void *payload, cadreview_log_level level, const char *text) {
  struct heard *heard = payload;
  heard->echoes += level == CADREVIEW_LOG_LEVEL_INFO && strcmp(text, "ECHO: \"hello\"") == 0;
  heard->warnings += level == CADREVIEW_LOG_LEVEL_WARNING && strstr(text, "nonesuch");
}

static void progress_and_logs(void) {
  for (cadreview_log_level level = CADREVIEW_LOG_LEVEL_WARNING; level <= CADREVIEW_LOG_LEVEL_INFO; level++) {
    struct heard heard = {.thread = pthread_self()};
    cadreview_job *job = cadreview_job_new(RENDER("model.scad"));
    cadreview_job_on_progress(job, hear_progress, &heard);
    cadreview_job_on_log(job, level, hear_log, &heard);
    expect(job, CADREVIEW_STATUS_OK, "\"file\":\"out.stl\"");
    assert(heard.steps >= 3 && heard.fraction == 1);
    assert(heard.warnings == 1 && heard.echoes == (level == CADREVIEW_LOG_LEVEL_INFO));
  }
}

static void errors_are_values(void) {
  pid_t engine = engine_process();
  expect(cadreview_job_new(RENDER("broken.scad")), CADREVIEW_STATUS_SYNTAX, "broken.scad:1:");
  expect(cadreview_job_new(RENDER("gone.scad")), CADREVIEW_STATUS_IO, "gone.scad");
  expect(cadreview_job_new("{\n\"job\""), CADREVIEW_STATUS_USAGE, "invalid request");
  expect(cadreview_job_new("\xff"), CADREVIEW_STATUS_USAGE, "invalid request");
  assert(engine_process() == engine);
}

static void null_arguments(void) {
  assert(!cadreview_job_new(NULL));
  cadreview_job_on_progress(NULL, hear_progress, NULL);
  cadreview_job_on_log(NULL, CADREVIEW_LOG_LEVEL_INFO, hear_log, NULL);
  cadreview_job_cancel(NULL);
  cadreview_result_free(NULL);
  cadreview_context_free(NULL);
  assert(cadreview_result_status(NULL) == CADREVIEW_STATUS_USAGE);
  assert(strstr(cadreview_result_json(NULL), "null") && strstr(cadreview_result_message(NULL), "null"));
  expect(NULL, CADREVIEW_STATUS_USAGE, "the job is null");

  cadreview_job *job = cadreview_job_new(RENDER("model.scad"));
  cadreview_job_on_progress(job, NULL, NULL);
  cadreview_job_on_log(job, UINT32_MAX, NULL, NULL);
  expect(job, CADREVIEW_STATUS_OK, "hello");

  cadreview_context_free(context);
  context = NULL;
  expect(cadreview_job_new(DOCTOR), CADREVIEW_STATUS_USAGE, "the context is null");
}

static sem_t under_way;

static void announce(void *payload, double fraction, const char *step) {
  (void)payload, (void)fraction, (void)step;
  sem_post(&under_way);
}

static void *run_until_cancelled(void *job) {
  cadreview_result *result = cadreview_run(context, job);
  assert(cadreview_result_status(result) == CADREVIEW_STATUS_CANCELLED);
  cadreview_result_free(result);
  return NULL;
}

// Cancels a job that is waiting for its turn, and then the one that holds the context.
static void cancel_two_jobs(int freeze) {
  pid_t engine = engine_process();
  cadreview_job *running = cadreview_job_new(RENDER("stuck.scad")), *waiting = cadreview_job_new(DOCTOR);
  pthread_t runner, waiter;
  sem_init(&under_way, 0, 0);
  cadreview_job_on_progress(running, announce, NULL);
  pthread_create(&runner, NULL, run_until_cancelled, running);
  sem_wait(&under_way);
  if (freeze) kill(engine, SIGSTOP);
  pthread_create(&waiter, NULL, run_until_cancelled, waiting);
  nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
  cadreview_job_cancel(waiting);
  pthread_join(waiter, NULL);
  cadreview_job_cancel(running);
  pthread_join(runner, NULL);
  cadreview_job_free(running);
  expect(waiting, CADREVIEW_STATUS_CANCELLED, "\"code\":\"cancelled\"");
  expect_a_working_call();
}

static void cancel_from_another_thread(void) { cancel_two_jobs(0); }

static void cancel_a_frozen_engine(void) { cancel_two_jobs(1); }

// SIGPIPE has its default action here, so a careless write to the dead engine would end this program.
static void engine_killed_while_idle(void) {
  for (int wait_for_it = 0; wait_for_it < 2; wait_for_it++) {
    pid_t engine = engine_process();
    siginfo_t ending;
    kill(engine, SIGKILL);
    if (wait_for_it) waitid(P_PID, engine, &ending, WEXITED | WNOWAIT);
    expect_a_working_call();
  }
}

static void kill_engine(void *engine, double fraction, const char *step) {
  (void)fraction, (void)step;
  kill(*(pid_t *)engine, SIGKILL);
}

static void engine_killed_while_working(void) {
  pid_t engine = engine_process();
  cadreview_job *job = cadreview_job_new(RENDER("stuck.scad"));
  cadreview_job_on_progress(job, kill_engine, &engine);
  expect(job, CADREVIEW_STATUS_ENGINE, "SIGKILL");
  expect_a_working_call();
}

static void paths_follow_the_current_folder(void) {
  pid_t engine = engine_process();
  assert(chdir("other") == 0);
  expect(cadreview_job_new(RENDER("model.scad")), CADREVIEW_STATUS_OK, "\"volume_mm3\":27.0");
  assert(access("out.stl", F_OK) == 0 && engine_process() == engine);
  assert(mkdir("deleted", 0700) == 0 && chdir("deleted") == 0 && rmdir("../deleted") == 0);
  expect(cadreview_job_new(RENDER("model.scad")), CADREVIEW_STATUS_IO, "model.scad");
}

static void *work(void *unused) {
  for (int i = 0; i < 10; i++) expect_a_working_call();
  return unused;
}

static void threads_share_a_context(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

static void reenter(void *calls, double fraction, const char *step) {
  (void)fraction, (void)step;
  expect(cadreview_job_new(DOCTOR), CADREVIEW_STATUS_USAGE, "callback");
  ++*(int *)calls;
}

static void a_callback_cannot_reenter(void) {
  int calls = 0;
  cadreview_job *job = cadreview_job_new(RENDER("model.scad"));
  cadreview_job_on_progress(job, reenter, &calls);
  expect(job, CADREVIEW_STATUS_OK, "out.stl");
  assert(calls > 0);
}

static cadreview_job *knit_job(void) {
  static char request[200000];
  FILE *file = fopen("knit.json", "r");
  assert(fread(request, 1, sizeof request - 1, file) > 0 && feof(file));
  fclose(file);
  return cadreview_job_new(request);
}

static const char *fail_to_rebuild(void *payload, const char *values) {
  assert(strstr(values, "{\"depth\":") == values);
  ++*(int *)payload;
  return NULL;
}

static const char *misname(void *payload, const char *const *names, const double *values, size_t count) {
  assert(!payload && count == 1 && strcmp(names[0], "depth") == 0 && values[0] > 0);
  return "caf\xe9.step";
}

static void a_design_asks_its_host(void) {
  const char *request = "{\"job\": \"review\", \"model\": \"motor.step\", \"references\": [\"out.stl\"],"
                        " \"parameters\": [{\"name\": \"depth\", \"value\": 40}]}";
  expect_a_working_call();
  expect(cadreview_job_new(request), CADREVIEW_STATUS_USAGE, "needs a rebuild callback");
  int asked = 0;
  cadreview_job *job = cadreview_job_new(request);
  cadreview_job_on_rebuild(job, fail_to_rebuild, &asked);
  expect(job, CADREVIEW_STATUS_OK, "\"verdict\":\"inconclusive\"");
  assert(asked > 0);
  job = cadreview_job_new(request);
  cadreview_job_on_rebuild_values(job, misname, NULL);
  expect(job, CADREVIEW_STATUS_USAGE, "the rebuilt file's name is not UTF-8");
}

// The engine that takes over for solids goes on to run other jobs.
static void solids_from_memory(void) {
  struct heard heard = {.thread = pthread_self()};
  cadreview_job *job = knit_job();
  expect_a_working_call();
  cadreview_job_on_progress(job, hear_progress, &heard);
  expect(job, CADREVIEW_STATUS_OK, "\"step\":\"ISO-10303-21;");
  assert(heard.fraction == 1 && heard.steps > 3);
  pid_t engine = engine_process();
  expect_a_working_call();
  assert(engine_process() == engine);
}

static void abort_engine(void *engine, double fraction, const char *step) {
  (void)fraction, (void)step;
  kill(*(pid_t *)engine, SIGABRT);
}

static void the_kernel_crashes_or_hangs(void) {
  const char *endless = "{\"job\": \"dataset\", \"output\": \"data\", \"pairs\": 1000000, \"time_limit\": 0.1}";
  expect(cadreview_job_new(endless), CADREVIEW_STATUS_LIMIT, "time limit");
  expect(knit_job(), CADREVIEW_STATUS_OK, "volume_mm3");
  pid_t engine = engine_process();
  cadreview_job *job = knit_job();
  cadreview_job_on_progress(job, abort_engine, &engine);
  expect(job, CADREVIEW_STATUS_ENGINE, "SIGABRT");
  expect(knit_job(), CADREVIEW_STATUS_OK, "volume_mm3");
}

int main(int argc, char **argv) {
  assert(argc == 2 && cadreview_abi_version() == CADREVIEW_ABI_VERSION && *cadreview_version());
  signal(SIGPIPE, SIG_DFL);
  context = cadreview_context_new();
  int found = 0;
#define SCENARIO(name) \
  if (strcmp(argv[1], #name) == 0) name(), found = 1
  SCENARIO(progress_and_logs);
  SCENARIO(errors_are_values);
  SCENARIO(null_arguments);
  SCENARIO(cancel_from_another_thread);
  SCENARIO(cancel_a_frozen_engine);
  SCENARIO(engine_killed_while_idle);
  SCENARIO(engine_killed_while_working);
  SCENARIO(paths_follow_the_current_folder);
  SCENARIO(threads_share_a_context);
  SCENARIO(a_callback_cannot_reenter);
  SCENARIO(a_design_asks_its_host);
  SCENARIO(solids_from_memory);
  SCENARIO(the_kernel_crashes_or_hangs);
  SCENARIO(null_handles_are_ignored);
  SCENARIO(wrong_arguments_are_named);
  SCENARIO(values_out_of_range_are_refused);
  SCENARIO(a_result_has_one_kind);
  SCENARIO(any_text_stays_text);
  SCENARIO(options_extend_a_json_request);
  SCENARIO(threads_share_jobs_and_results);
  SCENARIO(cancel_a_review_at_any_moment);
  SCENARIO(cancel_a_knit_at_any_moment);
  SCENARIO(a_full_disk_is_an_error);
  SCENARIO(a_read_only_folder_is_an_error);
  SCENARIO(a_thousand_jobs_leave_nothing);
  assert(found);
  cadreview_context_free(context);
  // No child is left, running or unreaped.
  assert(waitpid(-1, NULL, WNOHANG) == -1);
  return 0;
}
