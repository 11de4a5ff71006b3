// Many threads, many cancellations, many jobs and failing writes.

#include "host.h"

#include <dirent.h>
#include <linux/capability.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

enum { THREADS = 8 };

static cadreview_job *shared_job;
static cadreview_result *shared_result;

// Changes and runs one job, on the shared context and on its own, and returns what it read from the shared result.
static void *use_everything(void *unused) {
  const cadreview_blocks *shared = cadreview_result_blocks(shared_result);
  cadreview_context *own = cadreview_context_new();
  for (int i = 0; i < 20; i++) {
    cadreview_job_add_library_path(shared_job, "other");
    cadreview_job_on_progress(shared_job, NULL, unused);
    cadreview_result *result = cadreview_run(i % 2 ? own : context, shared_job);
    assert(cadreview_result_blocks(result)->block_count == shared->block_count);
    cadreview_result_free(result);
  }
  cadreview_context_free(own);
  return (void *)shared;
}

void threads_share_jobs_and_results(void) {
  pthread_t threads[THREADS];
  shared_job = cadreview_job_new_blocks("model.scad");
  shared_result = cadreview_run(context, shared_job);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, use_everything, NULL);
  for (int i = 0; i < THREADS; i++) {
    void *read;
    pthread_join(threads[i], &read);
    assert(read == cadreview_result_blocks(shared_result));
  }
  cadreview_result_free(shared_result);
  cadreview_job_free(shared_job);
}

static size_t entries_in(const char *folder) {
  size_t count = 0;
  DIR *listing = opendir(folder);
  while (readdir(listing)) count++;
  closedir(listing);
  return count;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

// A file that a job writes, and how it ends when it is whole.
struct output {
  const char *file, *ending;
};

// Checks that the file is absent or whole, and removes it. Tells whether it was there.
static bool take(struct output output) {
  char tail[32] = "";
  FILE *file = fopen(output.file, "r");
  if (!file) return false;
  fseek(file, 1 - (long)sizeof tail, SEEK_END);
  assert(fread(tail, 1, sizeof tail - 1, file) > 0 && strstr(tail, output.ending));
  fclose(file);
  return remove(output.file) == 0;
}

struct timer {
  cadreview_job *job;
  double seconds;
};

static void *cancel_later(void *payload) {
  struct timer *timer = payload;
  usleep(timer->seconds * 1e6);
  cadreview_job_cancel(timer->job);
  return NULL;
}

// Runs and frees `job` on a new engine. Anything that this leaves running would become our child.
static cadreview_status run_alone(cadreview_job *job, double cancel_after) {
  pthread_t canceller;
  struct timer timer = {job, cancel_after};
  if (cancel_after >= 0) pthread_create(&canceller, NULL, cancel_later, &timer);
  cadreview_result *result = cadreview_run(context, job);
  cadreview_status status = cadreview_result_status(result);
  if (status == CADREVIEW_STATUS_OK) cadreview_context_free(context), context = cadreview_context_new();
  assert(waitpid(-1, NULL, WNOHANG) == -1);
  if (cancel_after >= 0) pthread_join(canceller, NULL);
  cadreview_result_free(result);
  cadreview_job_free(job);
  return status;
}

// The moments are spread over the time that a whole run takes, so they cover it on any machine.
static void cancel_at_any_moment(cadreview_job *(*new_job)(void), int moments, const struct output outputs[2]) {
  unsigned short seed[3] = {1, 2, 3};
  size_t entries = entries_in("."), cancelled = 0;
  assert(prctl(PR_SET_CHILD_SUBREAPER, 1) == 0);
  double start = now();
  assert(run_alone(new_job(), -1) == CADREVIEW_STATUS_OK && take(outputs[0]) && take(outputs[1]));
  double whole = now() - start;
  for (int i = 0; i <= moments; i++) {
    cadreview_status status = run_alone(new_job(), i ? whole * (i - erand48(seed)) / moments : 0);
    int written = take(outputs[0]) + take(outputs[1]);
    assert(status == CADREVIEW_STATUS_CANCELLED || (status == CADREVIEW_STATUS_OK && written == 2));
    assert(entries_in(".") == entries);
    cancelled += status == CADREVIEW_STATUS_CANCELLED;
  }
  assert(cancelled > 0);
  expect_a_working_call();
}

static cadreview_job *review(void) {
  cadreview_job *job = cadreview_job_new_review("other/model.scad", (const char *[]){"out.stl"}, 1);
  cadreview_job_set_fix(job, "fixed.scad");
  cadreview_job_set_report(job, "review.html");
  return job;
}

static cadreview_job *knit(void) {
  cadreview_job *job = cadreview_job_new_knit("motor.step", "plate");
  cadreview_job_add_face(job, 5);
  cadreview_job_set_output(job, "plate.step");
  cadreview_job_set_report(job, "knit.html");
  return job;
}

void cancel_a_review_at_any_moment(void) {
  assert(run_alone(cadreview_job_new_render("model.scad", "out.stl"), -1) == CADREVIEW_STATUS_OK);
  cancel_at_any_moment(review, 12, (struct output[]){{"fixed.scad", ");"}, {"review.html", "</html>"}});
}

void cancel_a_knit_at_any_moment(void) {
  cancel_at_any_moment(knit, 7, (struct output[]){{"plate.step", "END-ISO-10303-21;"}, {"knit.html", "</html>"}});
}

static void expect_no_file_to_be_written(void) {
  size_t entries = entries_in(".");
  expect(review(), CADREVIEW_STATUS_IO, "fixed.scad: cannot write");
  expect(knit(), CADREVIEW_STATUS_IO, "plate.step: cannot write");
  assert(entries_in(".") == entries);
}

// A limit on the size of files stands for the full disk.
void a_full_disk_is_an_error(void) {
  expect_a_working_call();
  cadreview_context_free(context);
  context = cadreview_context_new();
  assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4}) == 0);
  expect_no_file_to_be_written();
}

void a_read_only_folder_is_an_error(void) {
  // Root's engine would otherwise write there all the same.
  assert(geteuid() != 0 || prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0);
  expect_a_working_call();
  assert(chmod(".", 0555) == 0);
  expect_no_file_to_be_written();
  assert(chmod(".", 0755) == 0);
}

struct use {
  size_t resident_bytes, descriptors, threads;
};

static struct use use_of(pid_t process) {
  char path[64];
  size_t pages;
  struct use use;
  sprintf(path, "/proc/%d/statm", process);
  FILE *file = fopen(path, "r");
  assert(fscanf(file, "%*u %zu", &pages) == 1);
  fclose(file);
  use.resident_bytes = pages * sysconf(_SC_PAGESIZE);
  sprintf(path, "/proc/%d/fd", process);
  use.descriptors = entries_in(path);
  sprintf(path, "/proc/%d/task", process);
  use.threads = entries_in(path);
  return use;
}

// Renders, lists and refuses programs that all differ, and are so long that keeping them would show.
static void run_jobs(int first, int count) {
  static char program[100000];
  for (int i = first; i < first + count; i++) {
    sprintf(program, "echo(\"%090000d\"); cube(%d)%s", i, i + 1, i % 4 == 3 ? "+" : ";");
    cadreview_job *job = i % 2 ? cadreview_job_new_blocks("a.scad") : cadreview_job_new_render("a.scad", "out.stl");
    cadreview_job_set_contents(job, "a.scad", program);
    cadreview_result *result = cadreview_run(context, job);
    assert(!!cadreview_result_render(result) + !!cadreview_result_blocks(result) +
               !!cadreview_result_location(result) == 1);
    cadreview_result_free(result);
    cadreview_job_free(job);
  }
}

void a_thousand_jobs_leave_nothing(void) {
  pid_t engine = engine_process();
  run_jobs(0, 200);
  struct use host_before = use_of(getpid()), engine_before = use_of(engine);
  size_t heap_before = mallinfo2().uordblks;
  run_jobs(200, 1000);
  struct use host_after = use_of(getpid()), engine_after = use_of(engine);
  // Less than the smallest allocation for each job.
  assert(mallinfo2().uordblks < heap_before + 16 * 1000);
  assert(host_after.descriptors == host_before.descriptors && host_after.threads == host_before.threads);
  assert(engine_after.descriptors == engine_before.descriptors && engine_after.threads == engine_before.threads);
  // The engine's allocator takes memory in steps of megabytes. The programs come to 90.
  assert(engine_after.resident_bytes < engine_before.resident_bytes + 20000000);
}
