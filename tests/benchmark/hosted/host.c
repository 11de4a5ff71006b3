// Runs the request in its argument on a new context, and prints its time, the engine's own time and the result.
#define _POSIX_C_SOURCE 200809L
#include <cadreview.h>
#include <stdio.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

static void read_job_time(void *seconds, cadreview_log_level level, const char *text) {
  if (level == CADREVIEW_LOG_LEVEL_DEBUG) sscanf(text, "the job took %lf s", (double *)seconds);
}

int main(int count, char **arguments) {
  double started = now(), job_seconds = 0;
  cadreview_context *context = cadreview_context_new();
  cadreview_job *job = cadreview_job_new(count > 1 ? arguments[1] : NULL);
  cadreview_job_on_log(job, CADREVIEW_LOG_LEVEL_DEBUG, read_job_time, &job_seconds);
  cadreview_result *result = cadreview_run(context, job);
  printf("{\"seconds\": %f, \"job_seconds\": %f, \"result\": %s}\n", now() - started, job_seconds,
         cadreview_result_json(result));
  int status = cadreview_result_status(result) == CADREVIEW_STATUS_OK ? 0 : 2;
  cadreview_result_free(result);
  cadreview_job_free(job);
  cadreview_context_free(context);
  return status;
}
