// libcadreview. SPDX-License-Identifier: MIT OR Apache-2.0
//
// Use        Make a job with a `cadreview_job_new_` call and give it options. Pass it to `cadreview_run`, and read the
//            result with the `cadreview_result_` call of the same name. That gives null for an error or another job.
// Ownership  Free whatever a `_new` call or `cadreview_run` returns with its `_free`, once, when no other call is using
//            it. Arguments are copied. Returned strings and structs are read-only and live as long as their handle; a
//            callback's, until it returns.
// Values     Strings, paths too, are UTF-8 and end in NUL. Lengths are millimetres. Lines, columns, blocks, pages,
//            solids and faces count from 1. A field that is unknown or does not apply is "", NaN or 0. A list is an
//            array and a `_count`, and is null if empty.
// Null       Any pointer may be null. `cadreview_run` then reports CADREVIEW_STATUS_USAGE, a null result reads as
//            that same error, and the other calls do nothing with a null handle.
// Errors     Errors are values in the result. A job remembers its first wrong argument, such as a null string, NaN or
//            an option that it does not take, and running it reports that. No call aborts, unwinds, raises a signal or
//            installs a handler.
// Threads    Any call may come from any thread. A context runs one job at a time, and the others wait their turn. A run
//            takes the options that its job has when it is called. Callbacks run on the thread that called
//            `cadreview_run`, and must not throw or jump out.
// Growth     New calls, enum values, JSON fields and fields at the end of a struct may appear within one
//            CADREVIEW_ABI_VERSION. A program runs with the release that it was built for, or a later one.

#ifndef CADREVIEW_H
#define CADREVIEW_H

// Generated from ffi/src by `UPDATE_HEADER=1 cargo test --release -p cadreview-ffi`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Changes only when a program built against an older header would break.
#define CADREVIEW_ABI_VERSION 1

// A program's `echo` output is CADREVIEW_LOG_LEVEL_INFO.
typedef enum cadreview_log_level {
  CADREVIEW_LOG_LEVEL_ERROR = 1,
  CADREVIEW_LOG_LEVEL_WARNING = 2,
  CADREVIEW_LOG_LEVEL_INFO = 3,
  CADREVIEW_LOG_LEVEL_DEBUG = 4,
  CADREVIEW_LOG_LEVEL_TRACE = 5,
} cadreview_log_level;

// Whether a job ran to its end. A review that finds differences is CADREVIEW_STATUS_OK.
typedef enum cadreview_status {
  CADREVIEW_STATUS_OK = 0,
  // The call or the request is wrong.
  CADREVIEW_STATUS_USAGE = 1,
  // A file could not be read or written.
  CADREVIEW_STATUS_IO = 2,
  // The program does not parse.
  CADREVIEW_STATUS_SYNTAX = 3,
  // The program parses but cannot be run, as with a failed `assert`.
  CADREVIEW_STATUS_EVALUATION = 4,
  // The program makes no geometry.
  CADREVIEW_STATUS_EMPTY_MODEL = 5,
  // A picture, mesh or other data file is damaged or shows nothing.
  CADREVIEW_STATUS_BAD_FILE = 6,
  // A limit of size, nesting, time or memory was passed.
  CADREVIEW_STATUS_LIMIT = 7,
  // `cadreview_job_cancel` was called.
  CADREVIEW_STATUS_CANCELLED = 8,
  // The engine could not start, died or has a bug.
  CADREVIEW_STATUS_ENGINE = 9,
} cadreview_status;

typedef enum cadreview_device {
  // CUDA if it works, or else the CPU.
  CADREVIEW_DEVICE_AUTO = 0,
  CADREVIEW_DEVICE_CPU = 1,
  CADREVIEW_DEVICE_CUDA = 2,
} cadreview_device;

typedef enum cadreview_verdict {
  // No difference shows in these references, down to `resolution_mm`.
  CADREVIEW_VERDICT_MATCH = 0,
  // The model differs, and with all edits applied it was rebuilt and matches.
  CADREVIEW_VERDICT_FIXED = 1,
  // Differences remain.
  CADREVIEW_VERDICT_DIFFERS = 2,
  // The references could not be lined up with the model.
  CADREVIEW_VERDICT_INCONCLUSIVE = 3,
} cadreview_verdict;

// What a finding is about, which decides the fields that it fills.
typedef enum cadreview_subject {
  CADREVIEW_SUBJECT_PROGRAM = 0,
  CADREVIEW_SUBJECT_SOLID = 1,
  // A solid that the host rebuilds from parameters.
  CADREVIEW_SUBJECT_DESIGN = 2,
} cadreview_subject;

typedef enum cadreview_finding_type {
  // Only `type_name` tells, as when the host gave a parameter a type of its own.
  CADREVIEW_FINDING_TYPE_OTHER = 0,
  CADREVIEW_FINDING_TYPE_PRIMITIVE = 1,
  CADREVIEW_FINDING_TYPE_ROTATION = 2,
  CADREVIEW_FINDING_TYPE_POSITION = 3,
  CADREVIEW_FINDING_TYPE_SIZE = 4,
  CADREVIEW_FINDING_TYPE_CONSTANT = 5,
  CADREVIEW_FINDING_TYPE_LOGIC = 6,
  CADREVIEW_FINDING_TYPE_MISSING_BLOCK = 7,
  CADREVIEW_FINDING_TYPE_REDUNDANT_BLOCK = 8,
  CADREVIEW_FINDING_TYPE_GEOMETRY = 9,
} cadreview_finding_type;

typedef enum cadreview_view_kind {
  // It was not lined up with the model, and is left out.
  CADREVIEW_VIEW_KIND_UNKNOWN = 0,
  CADREVIEW_VIEW_KIND_PROJECTION = 1,
  CADREVIEW_VIEW_KIND_SECTION = 2,
  CADREVIEW_VIEW_KIND_DETAIL = 3,
  CADREVIEW_VIEW_KIND_PICTORIAL = 4,
} cadreview_view_kind;

typedef enum cadreview_check {
  CADREVIEW_CHECK_NOT_CHECKED = 0,
  CADREVIEW_CHECK_AGREES = 1,
  CADREVIEW_CHECK_DISAGREES = 2,
} cadreview_check;

typedef enum cadreview_surface {
  CADREVIEW_SURFACE_FREEFORM = 0,
  CADREVIEW_SURFACE_PLANE = 1,
  CADREVIEW_SURFACE_CYLINDER = 2,
  CADREVIEW_SURFACE_CONE = 3,
  CADREVIEW_SURFACE_SPHERE = 4,
  CADREVIEW_SURFACE_TORUS = 5,
} cadreview_surface;

// What a design's parameter measures.
typedef enum cadreview_unit {
  CADREVIEW_UNIT_MM = 0,
  CADREVIEW_UNIT_DEGREE = 1,
  CADREVIEW_UNIT_NUMBER = 2,
  // A whole number.
  CADREVIEW_UNIT_COUNT = 3,
  // 0 or 1.
  CADREVIEW_UNIT_SWITCH = 4,
} cadreview_unit;

// Owns an engine process, which starts with the first job and again whenever it has stopped.
typedef struct cadreview_context cadreview_context;

// A request with its callbacks. It can be run more than once, on any context.
typedef struct cadreview_job cadreview_job;

// What a job produced, or why it failed.
typedef struct cadreview_result cadreview_result;

// Receives the share of the work done, from 0 to 1, and the name of the current step.
typedef void (*cadreview_progress_callback)(void *payload, double fraction, const char *step);

// Receives one message, with no newline at its end.
typedef void (*cadreview_log_callback)(void *payload, enum cadreview_log_level level, const char *text);

// Receives a JSON object of parameters' names and values. It builds the design with those, and the others as in the
// request, and returns the name of a BREP or STEP file that holds the solid, or null if the design cannot be built.
// The name and the file must last until its next call or the end of the run.
typedef const char *(*cadreview_rebuild_callback)(void *payload, const char *values_json);

// A `cadreview_rebuild_callback` that receives `count` names and their values, in place of JSON.
typedef const char *(*cadreview_rebuild_values_callback)(void *payload,
                                                         const char *const *names,
                                                         const double *values,
                                                         size_t count);

typedef struct cadreview_doctor {
  const char *version;
  // The engine's file, its process and its number of threads.
  const char *engine;
  uint32_t process;
  size_t threads;
  // OpenCASCADE's version.
  const char *kernel;
  // Where the networks run, and why there. It is CADREVIEW_DEVICE_AUTO if they do not load.
  enum cadreview_device device;
  const char *device_reason;
  // Why the kernel or the networks are missing.
  const char *const *problems;
  size_t problem_count;
} cadreview_doctor;

// A place in a program.
typedef struct cadreview_location {
  const char *file;
  size_t line;
  size_t column;
  // The text of that line.
  const char *source;
} cadreview_location;

// Something that a program printed with `echo`, or a warning about it.
typedef struct cadreview_message {
  bool warning;
  const char *text;
} cadreview_message;

typedef struct cadreview_render {
  const char *file;
  // Whether the model is 2D. It then lies at z = 0, and has an area and outlines, not a volume and triangles.
  bool flat;
  double min[3];
  double max[3];
  double volume_mm3;
  size_t triangles;
  double area_mm2;
  size_t outlines;
  const struct cadreview_message *const *messages;
  size_t message_count;
} cadreview_render;

// A top-level statement, or a run of top-level assignments.
typedef struct cadreview_block {
  size_t block;
  // Such as "module".
  const char *kind;
  const char *name;
  size_t line;
  size_t end_line;
  // Its bytes in the file, counted from 0.
  size_t start;
  size_t end;
} cadreview_block;

typedef struct cadreview_blocks {
  const char *file;
  const struct cadreview_block *const *blocks;
  size_t block_count;
} cadreview_blocks;

// A reference that a comment on this line of the program names.
typedef struct cadreview_named_reference {
  const char *file;
  size_t line;
} cadreview_named_reference;

typedef struct cadreview_inputs {
  // The model and all that it may include, use or import, whether or not they exist.
  const char *const *files;
  size_t file_count;
  const struct cadreview_named_reference *const *references;
  size_t reference_count;
  // The overlay that the program includes.
  const char *overlay;
} cadreview_inputs;

// Replaces the bytes from `start` up to `end`, counted from 0, in the file as it was reviewed.
typedef struct cadreview_edit {
  size_t start;
  size_t end;
  const char *text;
} cadreview_edit;

typedef struct cadreview_finding {
  enum cadreview_subject subject;
  enum cadreview_finding_type type;
  // Such as "missing_block".
  const char *type_name;
  const char *feedback;
  // From 0 to 1.
  double confidence;
  // Changes that fit as well and are never applied. Each has only its subject, type, lines and edits or values.
  const struct cadreview_finding *const *alternatives;
  size_t alternative_count;
  // In a program: the code at fault. `end_column` is one past its last character.
  const char *file;
  size_t block;
  size_t line;
  size_t column;
  size_t end_line;
  size_t end_column;
  // In a program: the text of those lines.
  const char *source;
  // In a program: the repair, and the same as unified hunks.
  const struct cadreview_edit *const *edits;
  size_t edit_count;
  const char *diff;
  // On a solid or a design: the faces at fault, and a point on the model.
  const size_t *faces;
  size_t face_count;
  double point[3];
  // On a solid or a design: the value that it has, and the one that it should have.
  double measured;
  double expected;
  // In a design: what to set to `expected`.
  const char *feature;
  const char *parameter;
} cadreview_finding;

// One view of a drawing.
typedef struct cadreview_view {
  size_t page;
  // Its number on its page, largest first.
  size_t view;
  enum cadreview_view_kind kind;
  bool hidden_lines;
  // Left, top, right and bottom, on the paper.
  double area[4];
  // The direction, in the model, from which it is seen.
  double from[3];
  // The paper's millimetres for each of the part's.
  double scale;
  double agreement;
} cadreview_view;

typedef struct cadreview_reference {
  const char *file;
  // Such as "drawing".
  const char *kind;
  // From 0 to 1.
  double agreement;
  const struct cadreview_view *const *views;
  size_t view_count;
} cadreview_reference;

// A drawing's dimension, held against the model as it is.
typedef struct cadreview_dimension {
  const char *file;
  size_t page;
  size_t view;
  const char *text;
  enum cadreview_check status;
  double expected;
  // How far below and above `expected` the drawing allows.
  double tolerance[2];
  // What its line measures, if that is not what is written.
  double drawn;
  double measured;
  // What the edited model measures, if that differs.
  double fixed;
  // Why it was not checked, or how a count falls short.
  const char *note;
} cadreview_dimension;

// A page, a picture or one side of a shape, with the model laid over it.
typedef struct cadreview_close_up {
  const char *title;
  const char *svg;
} cadreview_close_up;

typedef struct cadreview_review {
  enum cadreview_verdict verdict;
  bool timed_out;
  // Why the review is inconclusive, what remains, or what it could not cover.
  const char *reason;
  // The smallest difference that these references would show.
  double resolution_mm;
  // Most certain first.
  const struct cadreview_finding *const *findings;
  size_t finding_count;
  const struct cadreview_reference *const *references;
  size_t reference_count;
  const struct cadreview_dimension *const *dimensions;
  size_t dimension_count;
  // The faces of a solid that no view of a drawing shows.
  const size_t *unseen_faces;
  size_t unseen_face_count;
  // The same for a program: the lines of the primitives that make them.
  const size_t *unseen_lines;
  size_t unseen_line_count;
  const struct cadreview_close_up *const *close_ups;
  size_t close_up_count;
  // The files that it wrote.
  const char *const *written;
  size_t written_count;
  // How often the host was asked to rebuild its design.
  size_t rebuilds;
} cadreview_review;

typedef struct cadreview_face {
  size_t face;
  enum cadreview_surface type;
  // Whether a round face is a hole or a socket.
  bool hollow;
  double area_mm2;
  // Of its box, along the file's axes.
  double size[3];
  // A point on the face, and the outward normal there.
  double point[3];
  double normal[3];
  // Of a cylinder or a sphere.
  double diameter;
} cadreview_face;

typedef struct cadreview_faces {
  const char *name;
  double volume_mm3;
  const struct cadreview_face *const *faces;
  size_t face_count;
  // The picture's file, and the faces whose numbers it does not show.
  const char *picture;
  const size_t *hidden;
  size_t hidden_count;
} cadreview_faces;

// Solids are numbered across the files, in the order given.
typedef struct cadreview_solid {
  size_t solid;
  const char *file;
  const char *name;
  size_t face_count;
} cadreview_solid;

// Two faces that touch. `solid_a` is the earlier solid.
typedef struct cadreview_contact {
  size_t solid_a;
  size_t face_a;
  size_t solid_b;
  size_t face_b;
  double area_mm2;
  double gap_mm;
} cadreview_contact;

// Two solids that share volume.
typedef struct cadreview_interference {
  size_t solid_a;
  size_t solid_b;
  double volume_mm3;
} cadreview_interference;

typedef struct cadreview_contacts {
  const struct cadreview_solid *const *solids;
  size_t solid_count;
  const struct cadreview_contact *const *contacts;
  size_t contact_count;
  const struct cadreview_interference *const *interferences;
  size_t interference_count;
} cadreview_contacts;

// How a new part meets one of the selected faces.
typedef struct cadreview_face_contact {
  size_t face;
  double gap_mm;
  double area_mm2;
} cadreview_face_contact;

typedef struct cadreview_part {
  // Its file, or else its STEP text.
  const char *file;
  const char *step;
  // Across the selected face or axis, and then along its normal or axis.
  double size[3];
  double volume_mm3;
  double overlap_mm3;
  // Whether no straight move that was tried takes it off the given part.
  bool captive;
  const struct cadreview_face_contact *const *contacts;
  size_t contact_count;
  // What the prompt or the selection asked for and did not get.
  const char *const *unmet;
  size_t unmet_count;
  // Those of an OpenSCAD file.
  const char *const *parameters;
  size_t parameter_count;
} cadreview_part;

typedef struct cadreview_knit {
  // Best first. There may be none.
  const struct cadreview_part *const *parts;
  size_t part_count;
  // Why there is no part, or fewer than were asked for.
  const char *reason;
  double clearance_mm;
  enum cadreview_device device;
  bool timed_out;
} cadreview_knit;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The CADREVIEW_ABI_VERSION that the library was built with.
uint32_t cadreview_abi_version(void);

// The release, such as "1.2.3". The string is static.
const char *cadreview_version(void);

// Makes a context. This is cheap, and trouble with the engine is reported by `cadreview_run`.
struct cadreview_context *cadreview_context_new(void);

// Stops the context's engine and waits for it.
void cadreview_context_free(struct cadreview_context *context);

// Runs a job and waits for its result, which is never null. Relative paths start at the process's current folder.
struct cadreview_result *cadreview_run(const struct cadreview_context *context, const struct cadreview_job *job);

// Makes a job from a JSON request, which is checked when it runs. Returns null only for a null request.
struct cadreview_job *cadreview_job_new(const char *request_json);

// Sets the progress callback, or removes it if null.
void cadreview_job_on_progress(struct cadreview_job *job, cadreview_progress_callback callback, void *payload);

// Sets the log callback, or removes it if null. It receives messages up to `max_level`, a `cadreview_log_level`.
void cadreview_job_on_log(struct cadreview_job *job,
                          uint32_t max_level,
                          cadreview_log_callback callback,
                          void *payload);

// Sets the callback that a review with `parameters` needs, or removes it if null. A run ends only after it returns.
void cadreview_job_on_rebuild(struct cadreview_job *job, cadreview_rebuild_callback callback, void *payload);

// Like `cadreview_job_on_rebuild`, with no JSON. A job has one rebuild callback, so each call undoes the other.
void cadreview_job_on_rebuild_values(struct cadreview_job *job,
                                     cadreview_rebuild_values_callback callback,
                                     void *payload);

// Makes every present and future run of this job return CADREVIEW_STATUS_CANCELLED within a second. It returns at
// once, and may be called from a callback or a signal handler.
void cadreview_job_cancel(struct cadreview_job *job);

// Frees a job. Its results stay valid.
void cadreview_job_free(struct cadreview_job *job);

// Whether the job succeeded, or the kind of its error.
enum cadreview_status cadreview_result_status(const struct cadreview_result *result);

// The JSON object that the command prints with `--json`, for a success or an error. Never null.
const char *cadreview_result_json(const struct cadreview_result *result);

// The error's message, which is empty after a success. Never null.
const char *cadreview_result_message(const struct cadreview_result *result);

// Frees a result with its strings and structs.
void cadreview_result_free(struct cadreview_result *result);

// What a doctor job found.
const struct cadreview_doctor *cadreview_result_doctor(const struct cadreview_result *result);

// The error's place in a program, or null if it has none.
const struct cadreview_location *cadreview_result_location(const struct cadreview_result *result);

// What a render made.
const struct cadreview_render *cadreview_result_render(const struct cadreview_result *result);

// What a blocks job found.
const struct cadreview_blocks *cadreview_result_blocks(const struct cadreview_result *result);

// What an inputs job found.
const struct cadreview_inputs *cadreview_result_inputs(const struct cadreview_result *result);

// What a review found.
const struct cadreview_review *cadreview_result_review(const struct cadreview_result *result);

// What a faces job found.
const struct cadreview_faces *cadreview_result_faces(const struct cadreview_result *result);

// What a contacts job found.
const struct cadreview_contacts *cadreview_result_contacts(const struct cadreview_result *result);

// What a knit made.
const struct cadreview_knit *cadreview_result_knit(const struct cadreview_result *result);

// Makes a job that holds a program or a solid against pictures, drawings or shapes.
struct cadreview_job *cadreview_job_new_review(const char *model, const char *const *references, size_t count);

// Makes a job that builds a program. The extension of `output` chooses the format.
struct cadreview_job *cadreview_job_new_render(const char *model, const char *output);

// Makes a job that lists a program's top-level statements.
struct cadreview_job *cadreview_job_new_blocks(const char *model);

// Makes a job that lists the files that a program names.
struct cadreview_job *cadreview_job_new_inputs(const char *model);

// Makes a job that lists a part's faces.
struct cadreview_job *cadreview_job_new_faces(const char *part);

// Makes a job that finds the faces at which the solids in these files touch.
struct cadreview_job *cadreview_job_new_contacts(const char *const *parts, size_t count);

// Makes a job that designs a mate for `part`. It also needs `cadreview_job_add_face` or `cadreview_job_add_point`.
struct cadreview_job *cadreview_job_new_knit(const char *part, const char *prompt);

// Makes a job that checks the installation.
struct cadreview_job *cadreview_job_new_doctor(void);

// Review: where to write the repaired program.
void cadreview_job_set_fix(struct cadreview_job *job, const char *file);

// Review: whether the fix may also rewrite included files, in place. By default it may not.
void cadreview_job_set_fix_includes(struct cadreview_job *job, bool allowed);

// Review: where to write the missing and the extra material, for OpenSCAD's preview.
void cadreview_job_set_overlay(struct cadreview_job *job, const char *file);

// Review: whether the result has `close_ups`. By default it has none.
void cadreview_job_set_close_ups(struct cadreview_job *job, bool wanted);

// Review: whether to do without the trained networks. By default they are used.
void cadreview_job_set_search_only(struct cadreview_job *job, bool search_only);

// Review: the size below which differences are ignored. Contacts: the widest gap that counts, by default 0.1.
void cadreview_job_set_tolerance(struct cadreview_job *job, double millimetres);

// Review, knit: where to write the result as an HTML page.
void cadreview_job_set_report(struct cadreview_job *job, const char *file);

// Knit: where to write the best part, which otherwise comes back as text. Faces: where to write a picture.
void cadreview_job_set_output(struct cadreview_job *job, const char *file);

// Knit, faces: which of the file's solids is the part.
void cadreview_job_set_solid(struct cadreview_job *job, size_t solid);

// Knit: a face that the new part must touch.
void cadreview_job_add_face(struct cadreview_job *job, size_t face);

// Knit: a point on a face that the new part must touch.
void cadreview_job_add_point(struct cadreview_job *job, const double point[3]);

// Knit: a point near the middle of the wanted contact, which settles which hole or which end is meant.
void cadreview_job_set_near(struct cadreview_job *job, const double point[3]);

// Knit: the gap between the parts. By default it is the prompt's, or 0.
void cadreview_job_set_clearance(struct cadreview_job *job, double millimetres);

// Knit: how many parts to make. The default is 1.
void cadreview_job_set_count(struct cadreview_job *job, size_t count);

// Knit: the seed of its random choices.
void cadreview_job_set_seed(struct cadreview_job *job, uint64_t seed);

// Review, knit, doctor: where the networks run. The default is CADREVIEW_DEVICE_AUTO.
void cadreview_job_set_device(struct cadreview_job *job, cadreview_device device);

// Review, knit, doctor: the folder of a trained model, in place of the installed one.
void cadreview_job_set_bundle(struct cadreview_job *job, const char *folder);

// Review, render, faces, contacts, knit: how long it may take.
void cadreview_job_set_time_limit(struct cadreview_job *job, double seconds);

// Review, render, faces, contacts, knit: how much memory the engine may use.
void cadreview_job_set_memory_limit(struct cadreview_job *job, uint64_t megabytes);

// Any job on a program: an assignment such as "width=20", which overrides the program's own.
void cadreview_job_add_definition(struct cadreview_job *job, const char *assignment);

// Any job on a program: a folder in which `include` and `use` look.
void cadreview_job_add_library_path(struct cadreview_job *job, const char *folder);

// Any job on a program: the set called `name` in a Customizer file.
void cadreview_job_set_parameter_set(struct cadreview_job *job, const char *file, const char *name);

// Gives the text to read in place of `file`. That is one of a program's files, or else a part of a knit, faces or
// contacts job with the name of a STEP or BREP file, which then need not exist.
void cadreview_job_set_contents(struct cadreview_job *job, const char *file, const char *contents);

// Review of a solid: a parameter that it was built from. The job then needs a rebuild callback. For no limits, pass
// -INFINITY as `least` and INFINITY as `most`.
void cadreview_job_add_parameter(struct cadreview_job *job,
                                 const char *name,
                                 double value,
                                 cadreview_unit unit,
                                 double least,
                                 double most);

// Gives a parameter the `feature` and the `type_name` of its findings. Either may be null, for no change. The
// parameters of one feature are first tried together.
void cadreview_job_describe_parameter(struct cadreview_job *job,
                                      const char *name,
                                      const char *feature,
                                      const char *type_name);

// Gives a parameter a box around what it shapes. Boxes only decide which parameters are tried first.
void cadreview_job_add_parameter_box(struct cadreview_job *job,
                                     const char *name,
                                     const double low[3],
                                     const double high[3]);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* CADREVIEW_H */
