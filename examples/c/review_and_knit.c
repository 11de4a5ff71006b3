// Repairs a program, then knits a plate onto a part. It writes fixed.scad and mount.step. In examples/:
//
//   review_and_knit motor.step bracket/bracket.scad bracket/front.png bracket/side.png

#include <cadreview.h>
#include <stdio.h>

// Runs and frees `job`, and prints its error if it has one.
static cadreview_result *run(cadreview_context *context, cadreview_job *job) {
  cadreview_result *result = cadreview_run(context, job);
  cadreview_job_free(job);
  if (cadreview_result_status(result) != CADREVIEW_STATUS_OK) fprintf(stderr, "%s\n", cadreview_result_message(result));
  return result;
}

static bool repair(cadreview_context *context, const char *model, const char *const *references, size_t count) {
  cadreview_job *job = cadreview_job_new_review(model, references, count);
  cadreview_job_set_fix(job, "fixed.scad");

  cadreview_result *result = run(context, job);
  const cadreview_review *review = cadreview_result_review(result);
  for (size_t i = 0; review && i < review->finding_count; i++) {
    const cadreview_finding *finding = review->findings[i];
    printf("%s:%zu: %s\n%s", finding->file, finding->line, finding->feedback, finding->diff);
  }
  bool right = review && (review->verdict == CADREVIEW_VERDICT_MATCH || review->verdict == CADREVIEW_VERDICT_FIXED);
  cadreview_result_free(result);
  return right;
}

// The number of the largest flat face that looks up, or 0.
static size_t top_face(cadreview_context *context, const char *part) {
  cadreview_result *result = run(context, cadreview_job_new_faces(part));
  const cadreview_faces *list = cadreview_result_faces(result);
  const cadreview_face *top = NULL;
  for (size_t i = 0; list && i < list->face_count; i++) {
    const cadreview_face *face = list->faces[i];
    bool looks_up = face->type == CADREVIEW_SURFACE_PLANE && face->normal[2] > 0.99;
    if (looks_up && (!top || face->area_mm2 > top->area_mm2)) top = face;
  }
  if (list && !top) fprintf(stderr, "%s has no flat face that looks up\n", part);
  size_t number = top ? top->face : 0;
  cadreview_result_free(result);
  return number;
}

static bool mount(cadreview_context *context, const char *part) {
  size_t face = top_face(context, part);
  if (!face) return false;
  cadreview_job *job = cadreview_job_new_knit(part, "4 mm mounting plate with holes for the screws");
  cadreview_job_add_face(job, face);
  cadreview_job_set_output(job, "mount.step");

  cadreview_result *result = run(context, job);
  const cadreview_knit *knit = cadreview_result_knit(result);
  bool made = knit && knit->part_count > 0;
  if (made) {
    const cadreview_part *plate = knit->parts[0];
    printf("%s is %g mm thick and lies on face %zu\n", plate->file, plate->size[2], face);
  } else if (knit) {
    fprintf(stderr, "%s\n", knit->reason);
  }
  cadreview_result_free(result);
  return made;
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("usage: review_and_knit PART MODEL REFERENCE...\n", stderr);
    return 2;
  }
  cadreview_context *context = cadreview_context_new();
  bool done = repair(context, argv[2], (const char *const *)argv + 3, (size_t)argc - 3) && mount(context, argv[1]);
  cadreview_context_free(context);
  return done ? 0 : 1;
}
