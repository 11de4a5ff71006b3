// Null, wrong and awkward arguments to the typed calls.

#include "host.h"

#include <math.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LATIN_1 "caf\xe9.scad"

static const double ORIGIN[3] = {0, 0, 0};
static const char *const REFERENCES[] = {"out.stl"};

static void (*const TEXT_SETTERS[])(cadreview_job *, const char *) = {
    cadreview_job_set_fix,    cadreview_job_set_overlay,    cadreview_job_set_report,       cadreview_job_set_output,
    cadreview_job_set_bundle, cadreview_job_add_definition, cadreview_job_add_library_path,
};
static void (*const TEXT_PAIR_SETTERS[])(cadreview_job *, const char *, const char *) = {
    cadreview_job_set_parameter_set, cadreview_job_set_contents};
static void (*const NUMBER_SETTERS[])(cadreview_job *, double) = {
    cadreview_job_set_tolerance, cadreview_job_set_clearance, cadreview_job_set_time_limit};
static void (*const POINT_SETTERS[])(cadreview_job *, const double *) = {cadreview_job_add_point,
                                                                         cadreview_job_set_near};

static cadreview_job *review(void) { return cadreview_job_new_review("model.scad", REFERENCES, 1); }

static cadreview_job *design(void) {
  cadreview_job *job = review();
  cadreview_job_add_parameter(job, "depth", 1, CADREVIEW_UNIT_MM, -INFINITY, INFINITY);
  return job;
}

static cadreview_job *knit(void) {
  cadreview_job *job = cadreview_job_new_knit("motor.step", "plate");
  cadreview_job_add_face(job, 5);
  return job;
}

// Checks that a job is refused, with `fault` in its message, after `setter` has been called on it.
#define REFUSED(new_job, fault, setter, ...)    \
  do {                                          \
    cadreview_job *job = new_job;               \
    setter(job, __VA_ARGS__);                   \
    expect(job, CADREVIEW_STATUS_USAGE, fault); \
  } while (0)

// Which of the typed calls answer, with one bit for each.
static unsigned kinds_of(const cadreview_result *result) {
  const void *records[] = {
      cadreview_result_review(result), cadreview_result_render(result), cadreview_result_blocks(result),
      cadreview_result_inputs(result), cadreview_result_faces(result),  cadreview_result_contacts(result),
      cadreview_result_knit(result),   cadreview_result_doctor(result), cadreview_result_location(result),
  };
  unsigned kinds = 0;
  for (size_t i = 0; i < COUNT(records); i++) kinds |= (unsigned)(records[i] != NULL) << i;
  return kinds;
}

void null_handles_are_ignored(void) {
  for (size_t i = 0; i < COUNT(TEXT_SETTERS); i++) TEXT_SETTERS[i](NULL, "a");
  for (size_t i = 0; i < COUNT(TEXT_PAIR_SETTERS); i++) TEXT_PAIR_SETTERS[i](NULL, NULL, NULL);
  for (size_t i = 0; i < COUNT(NUMBER_SETTERS); i++) NUMBER_SETTERS[i](NULL, 1);
  for (size_t i = 0; i < COUNT(POINT_SETTERS); i++) POINT_SETTERS[i](NULL, NULL);
  cadreview_job_set_fix_includes(NULL, true);
  cadreview_job_set_close_ups(NULL, true);
  cadreview_job_set_search_only(NULL, true);
  cadreview_job_set_solid(NULL, 1);
  cadreview_job_add_face(NULL, 1);
  cadreview_job_set_count(NULL, 1);
  cadreview_job_set_seed(NULL, 1);
  cadreview_job_set_memory_limit(NULL, 1);
  cadreview_job_set_device(NULL, CADREVIEW_DEVICE_CPU);
  cadreview_job_add_parameter(NULL, NULL, 1, CADREVIEW_UNIT_MM, 0, 2);
  cadreview_job_describe_parameter(NULL, NULL, NULL, NULL);
  cadreview_job_add_parameter_box(NULL, NULL, NULL, NULL);
  cadreview_job_on_rebuild(NULL, NULL, NULL);
  cadreview_job_on_rebuild_values(NULL, NULL, NULL);
  assert(kinds_of(NULL) == 0);
}

static void refuse_text(const char *text, const char *fault) {
  const char *list[] = {"a.step", text};
  cadreview_job *jobs[] = {
      cadreview_job_new_review(text, REFERENCES, 1),
      cadreview_job_new_review("model.scad", list, 2),
      cadreview_job_new_render(text, "out.stl"),
      cadreview_job_new_render("model.scad", text),
      cadreview_job_new_blocks(text),
      cadreview_job_new_inputs(text),
      cadreview_job_new_faces(text),
      cadreview_job_new_contacts(list, 2),
      cadreview_job_new_knit(text, "plate"),
      cadreview_job_new_knit("motor.step", text),
  };
  for (size_t i = 0; i < COUNT(jobs); i++) expect(jobs[i], CADREVIEW_STATUS_USAGE, fault);
  for (size_t i = 0; i < COUNT(TEXT_SETTERS); i++) REFUSED(review(), fault, TEXT_SETTERS[i], text);
  for (size_t i = 0; i < COUNT(TEXT_PAIR_SETTERS); i++) {
    REFUSED(review(), fault, TEXT_PAIR_SETTERS[i], text, "a");
    REFUSED(review(), fault, TEXT_PAIR_SETTERS[i], "a", text);
  }
  REFUSED(review(), fault, cadreview_job_add_parameter, text, 1, CADREVIEW_UNIT_MM, 0, 2);
  REFUSED(design(), fault, cadreview_job_describe_parameter, text, "Pad", "size");
  REFUSED(design(), fault, cadreview_job_add_parameter_box, text, ORIGIN, ORIGIN);
}

static void refuse_number(double number) {
  const double point[3] = {0, 0, number};
  for (size_t i = 0; i < COUNT(NUMBER_SETTERS); i++) REFUSED(review(), "finite", NUMBER_SETTERS[i], number);
  for (size_t i = 0; i < COUNT(POINT_SETTERS); i++) REFUSED(knit(), "finite", POINT_SETTERS[i], point);
  REFUSED(review(), "`value`", cadreview_job_add_parameter, "a", number, CADREVIEW_UNIT_MM, 0, 2);
  REFUSED(review(), "`least`", cadreview_job_add_parameter, "a", 1, CADREVIEW_UNIT_MM, number, 2);
  REFUSED(review(), "`most`", cadreview_job_add_parameter, "a", 1, CADREVIEW_UNIT_MM, 0, -number);
  REFUSED(design(), "`boxes`", cadreview_job_add_parameter_box, "depth", ORIGIN, point);
}

void wrong_arguments_are_named(void) {
  refuse_text(NULL, "` is null");
  refuse_text(LATIN_1, "` is not UTF-8: \\\"caf\\\\xe9.scad");
  refuse_number(NAN);
  refuse_number(INFINITY);
  expect(cadreview_job_new_review("model.scad", NULL, 1), CADREVIEW_STATUS_USAGE, "`references` is null");
  expect(cadreview_job_new_contacts(NULL, SIZE_MAX), CADREVIEW_STATUS_USAGE, "`parts` is null");
  for (size_t i = 0; i < COUNT(POINT_SETTERS); i++) REFUSED(knit(), "is null", POINT_SETTERS[i], NULL);
  REFUSED(design(), "is null", cadreview_job_add_parameter_box, "depth", NULL, ORIGIN);
  REFUSED(design(), "`feature` is not UTF-8", cadreview_job_describe_parameter, "depth", LATIN_1, NULL);
  REFUSED(design(), "no parameter", cadreview_job_describe_parameter, "width", NULL, NULL);
  REFUSED(review(), "has no choice 3", cadreview_job_set_device, (cadreview_device)3);
  REFUSED(review(), "`unit` has no choice", cadreview_job_add_parameter, "a", 1, (cadreview_unit)-1, 0, 2);
  REFUSED(review(), "unknown field `seed`", cadreview_job_set_seed, 1);
  REFUSED(knit(), "other.step is not a part", cadreview_job_set_contents, "other.step", "");
  // A later call neither mends the first fault nor hides it.
  REFUSED(cadreview_job_new_render("model.scad", NULL), "`output` is null", cadreview_job_set_output, "out.stl");
  REFUSED(cadreview_job_new_blocks(NULL), "`model` is null", cadreview_job_add_definition, NULL);
}

void values_out_of_range_are_refused(void) {
  expect_a_working_call();
  expect(cadreview_job_new_review("model.scad", NULL, 0), CADREVIEW_STATUS_USAGE, "reference");
  expect(cadreview_job_new_contacts(NULL, 0), CADREVIEW_STATUS_USAGE, "at least one file");
  expect(cadreview_job_new_knit("motor.step", "plate"), CADREVIEW_STATUS_USAGE, "face");
  pid_t engine = engine_process();
  for (size_t extreme = 0, i = 0; i < 2; extreme = SIZE_MAX, i++) {
    REFUSED(knit(), "face", cadreview_job_add_face, extreme);
    REFUSED(knit(), "solid", cadreview_job_set_solid, extreme);
    REFUSED(knit(), "count", cadreview_job_set_count, extreme);
    REFUSED(cadreview_job_new_faces("motor.step"), "solid", cadreview_job_set_solid, extreme);
  }
  REFUSED(knit(), "clearance", cadreview_job_set_clearance, -1);
  REFUSED(knit(), "face", cadreview_job_add_point, (double[]){1e308, 1e308, -1e308});
  REFUSED(review(), "above 0", cadreview_job_set_tolerance, -1);
  REFUSED(review(), "above 0", cadreview_job_set_time_limit, 0);
  REFUSED(review(), "above 0", cadreview_job_set_memory_limit, 0);

  cadreview_job *job = review();
  cadreview_job_set_time_limit(job, 1e308);
  cadreview_job_set_memory_limit(job, UINT64_MAX);
  expect(job, CADREVIEW_STATUS_OK, "\"match\"");
  assert(engine_process() == engine);
}

void a_result_has_one_kind(void) {
  expect_a_working_call();
  cadreview_job *jobs[] = {
      review(),
      cadreview_job_new_render("model.scad", "out.stl"),
      cadreview_job_new_blocks("model.scad"),
      cadreview_job_new_inputs("model.scad"),
      cadreview_job_new_faces("motor.step"),
      cadreview_job_new_contacts((const char *[]){"motor.step"}, 1),
      knit(),
      cadreview_job_new_doctor(),
      cadreview_job_new_blocks("broken.scad"),
      cadreview_job_new_blocks("gone.scad"),
  };
  for (size_t i = 0; i < COUNT(jobs); i++) {
    cadreview_result *result = cadreview_run(context, jobs[i]);
    assert(kinds_of(result) == (i + 1 < COUNT(jobs) ? 1u << i : 0));
    cadreview_result_free(result);
    cadreview_job_free(jobs[i]);
  }
}

void any_text_stays_text(void) {
  const char *name = "a\", \"output\": \"b\\\n\t\x01 größe 😀.scad", *line = "cube(\"\\\\\" +);";
  cadreview_job *job = cadreview_job_new_blocks(name);
  cadreview_job_set_contents(job, name, line);
  cadreview_result *result = cadreview_run(context, job);
  cadreview_job_free(job);
  const cadreview_location *at = cadreview_result_location(result);
  assert(cadreview_result_status(result) == CADREVIEW_STATUS_SYNTAX);
  assert(strcmp(at->file, name) == 0 && strcmp(at->source, line) == 0 && at->line == 1 && at->column == 12);
  cadreview_result_free(result);
}

void options_extend_a_json_request(void) {
  cadreview_job *job = cadreview_job_new("{\"job\": \"render\", \"model\": \"a.scad\", \"output\": \"a.stl\","
                                         " \"options\": {\"definitions\": [\"x=2\"]}}");
  cadreview_job_set_contents(job, "a.scad", "x = 1; y = 1; cube([x, y, 1]);");
  cadreview_job_add_definition(job, "y=3");
  expect(job, CADREVIEW_STATUS_OK, "\"volume_mm3\":6.0");

  const char *wrong[] = {"{", "[]", "7", "{\"options\": 1}", "{\"options\": {\"definitions\": 1, \"unsaved\": 1}}",
                         "{\"parameters\": [1], \"parts\": [1], \"part\": 1}"};
  for (size_t i = 0; i < COUNT(wrong); i++) {
    REFUSED(cadreview_job_new(wrong[i]), "invalid request", cadreview_job_add_definition, "a=1");
    REFUSED(cadreview_job_new(wrong[i]), "invalid request", cadreview_job_set_contents, "a.scad", "");
    REFUSED(cadreview_job_new(wrong[i]), "invalid request", cadreview_job_set_contents, "a.step", "");
    REFUSED(cadreview_job_new(wrong[i]), "invalid request", cadreview_job_describe_parameter, "a", "b", "c");
  }
}
