// libcadreview for C++17. SPDX-License-Identifier: MIT OR Apache-2.0
//
// The rules at the top of cadreview.h hold here too, and its comments describe each option and field. In addition:
//
// Ownership  Contexts, jobs and results free themselves and can be moved. References, ranges and string views taken
//            from a result live as long as it does.
// Errors     A run that fails throws `cadreview::Error`. So does, at once, a text that holds a NUL.
// Callbacks  An exception in a callback cancels the job. That run, and any later one, then throws the same exception.
// Threads    While a job runs, other threads may cancel it or run it too, but must not change it.

#ifndef CADREVIEW_HPP
#define CADREVIEW_HPP

#include <array>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <functional>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "cadreview.h"

namespace cadreview {

using Path = std::filesystem::path;
using Point = std::array<double, 3>;

// The path that a result's UTF-8 file name stands for.
inline Path path(std::string_view name) {
#ifdef __cpp_lib_char8_t
  return std::u8string(name.begin(), name.end());
#else
  return std::filesystem::u8path(name);
#endif
}

// A result's number, if it is known.
inline std::optional<double> known(double number) {
  return std::isnan(number) ? std::nullopt : std::optional<double>(number);
}

struct Location {
  Path file;
  std::size_t line, column;
  std::string source;
};

class Error : public std::runtime_error {
 public:
  Error(cadreview_status status, const std::string &message, std::optional<Location> location = std::nullopt)
      : std::runtime_error(message), status_(status), location_(std::move(location)) {}

  cadreview_status status() const noexcept { return status_; }
  const std::optional<Location> &location() const noexcept { return location_; }

 private:
  cadreview_status status_;
  std::optional<Location> location_;
};

namespace detail {

struct Free {
  void operator()(cadreview_context *context) const noexcept { cadreview_context_free(context); }
  void operator()(cadreview_job *job) const noexcept { cadreview_job_free(job); }
  void operator()(cadreview_result *result) const noexcept { cadreview_result_free(result); }
};

template <class Handle>
using Owner = std::unique_ptr<Handle, Free>;

// C would take a NUL for the end, and so name another file.
inline std::string text(std::string_view text) {
  if (text.find('\0') != text.npos) throw Error(CADREVIEW_STATUS_USAGE, "a text or a path holds a NUL");
  return std::string(text);
}

inline std::string name(const Path &file) {
  const auto utf8 = file.u8string();
  return text(std::string(utf8.begin(), utf8.end()));
}

// Calls `use` with the files' names as a C array and its length.
template <class Use>
auto with_names(const std::vector<Path> &files, Use use) {
  std::vector<std::string> names;
  std::vector<const char *> pointers;
  for (const Path &file : files) names.push_back(name(file));
  for (const std::string &each : names) pointers.push_back(each.c_str());
  return use(pointers.data(), pointers.size());
}

template <class Record>
const Record &item(const Record *record) { return *record; }
inline std::string_view item(const char *text) { return text; }
inline std::size_t item(std::size_t number) { return number; }

}  // namespace detail

// One of a result's lists. Its items are references to structs, string views or numbers.
template <class Element>
class Range {
 public:
  class iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using difference_type = std::ptrdiff_t;
    using reference = decltype(detail::item(std::declval<Element>()));
    using value_type = std::decay_t<reference>;
    using pointer = Element;

    iterator() = default;
    explicit iterator(const Element *at) : at_(at) {}
    reference operator*() const { return detail::item(*at_); }
    pointer operator->() const { return *at_; }
    iterator &operator++() { return ++at_, *this; }
    iterator operator++(int) { return iterator(at_++); }
    bool operator==(iterator other) const { return at_ == other.at_; }
    bool operator!=(iterator other) const { return at_ != other.at_; }

   private:
    const Element *at_ = nullptr;
  };

  Range(const Element *elements, std::size_t size) : elements_(elements), size_(size) {}

  iterator begin() const { return iterator(elements_); }
  iterator end() const { return iterator(elements_ + size_); }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  typename iterator::reference at(std::size_t index) const {
    if (index >= size_) throw std::out_of_range("cadreview::Range::at");
    return detail::item(elements_[index]);
  }

 private:
  const Element *elements_;
  std::size_t size_;
};

// Each list has a function of its name, as in `for (auto &finding : cadreview::findings(*review))`.
#define CADREVIEW_LIST(record, list, one) \
  inline auto list(const cadreview_##record &owner) { return Range(owner.list, owner.one##_count); }
CADREVIEW_LIST(review, findings, finding)
CADREVIEW_LIST(review, references, reference)
CADREVIEW_LIST(review, dimensions, dimension)
CADREVIEW_LIST(review, unseen_faces, unseen_face)
CADREVIEW_LIST(review, unseen_lines, unseen_line)
CADREVIEW_LIST(review, close_ups, close_up)
CADREVIEW_LIST(review, written, written)
CADREVIEW_LIST(finding, alternatives, alternative)
CADREVIEW_LIST(finding, edits, edit)
CADREVIEW_LIST(finding, faces, face)
CADREVIEW_LIST(reference, views, view)
CADREVIEW_LIST(render, messages, message)
CADREVIEW_LIST(blocks, blocks, block)
CADREVIEW_LIST(inputs, files, file)
CADREVIEW_LIST(inputs, references, reference)
CADREVIEW_LIST(faces, faces, face)
CADREVIEW_LIST(faces, hidden, hidden)
CADREVIEW_LIST(contacts, solids, solid)
CADREVIEW_LIST(contacts, contacts, contact)
CADREVIEW_LIST(contacts, interferences, interference)
CADREVIEW_LIST(knit, parts, part)
CADREVIEW_LIST(part, contacts, contact)
CADREVIEW_LIST(part, unmet, unmet)
CADREVIEW_LIST(part, parameters, parameter)
CADREVIEW_LIST(doctor, problems, problem)
#undef CADREVIEW_LIST

// Owns what a job produced, and points to its struct.
template <class Record>
class Result {
 public:
  const Record &operator*() const & { return *record_; }
  // The reference would outlive the result, as in `for (auto &finding : findings(*context.run(job)))`.
  const Record &operator*() const && = delete;
  const Record *operator->() const { return record_; }
  std::string_view json() const { return cadreview_result_json(handle_.get()); }

 private:
  friend class Context;
  Result(detail::Owner<cadreview_result> handle, const Record *record) : handle_(std::move(handle)), record_(record) {}

  detail::Owner<cadreview_result> handle_;
  const Record *record_;
};

// One of the parameters that a solid was built from.
struct Parameter {
  std::string name;
  double value = 0;
  cadreview_unit unit = CADREVIEW_UNIT_MM;
  std::optional<double> least = {}, most = {};
  std::optional<std::string> feature = {}, type_name = {};
  std::vector<std::array<Point, 2>> boxes = {};
};

using OnProgress = std::function<void(double fraction, std::string_view step)>;
using OnLog = std::function<void(cadreview_log_level level, std::string_view text)>;
// Returns the BREP or STEP file that it built with these values, or nothing if the design cannot be built.
using OnRebuild = std::function<std::optional<Path>(const std::map<std::string, double> &values)>;

namespace detail {

// A job's callbacks, at an address that stays the same when the job moves.
struct Callbacks {
  cadreview_job *job = nullptr;
  OnProgress progress;
  OnLog log;
  OnRebuild rebuild;
  std::mutex mutex;
  std::exception_ptr failure;

  std::exception_ptr thrown() {
    const std::lock_guard<std::mutex> lock(mutex);
    return failure;
  }

  template <class Call>
  static void guard(void *payload, Call call) noexcept {
    Callbacks &self = *static_cast<Callbacks *>(payload);
    try {
      if (!self.thrown()) call(self);
    } catch (...) {
      const std::lock_guard<std::mutex> lock(self.mutex);
      if (!self.failure) self.failure = std::current_exception();
      cadreview_job_cancel(self.job);
    }
  }

  static void call_progress(void *payload, double fraction, const char *step) noexcept {
    guard(payload, [&](Callbacks &self) { self.progress(fraction, step); });
  }

  static void call_log(void *payload, cadreview_log_level level, const char *text) noexcept {
    guard(payload, [&](Callbacks &self) { self.log(level, text); });
  }

  static const char *call_rebuild(void *payload, const char *const *names, const double *values,
                                  std::size_t count) noexcept {
    // One for each thread, since a job may run on several contexts at once.
    thread_local std::string built;
    const char *answer = nullptr;
    guard(payload, [&](Callbacks &self) {
      std::map<std::string, double> named;
      for (std::size_t i = 0; i < count; i++) named[names[i]] = values[i];
      if (const std::optional<Path> file = self.rebuild(named)) answer = (built = name(*file)).c_str();
    });
    return answer;
  }
};

}  // namespace detail

// What the jobs below share. Each setter is the `cadreview_job_` call of the same name.
template <class Record>
class Job {
 public:
  Job &set_fix(const Path &file) { return with_file(cadreview_job_set_fix, file); }
  Job &set_fix_includes(bool allowed) { return with(cadreview_job_set_fix_includes, allowed); }
  Job &set_overlay(const Path &file) { return with_file(cadreview_job_set_overlay, file); }
  Job &set_close_ups(bool wanted) { return with(cadreview_job_set_close_ups, wanted); }
  Job &set_search_only(bool search_only) { return with(cadreview_job_set_search_only, search_only); }
  Job &set_tolerance(double millimetres) { return with(cadreview_job_set_tolerance, millimetres); }
  Job &set_report(const Path &file) { return with_file(cadreview_job_set_report, file); }
  Job &set_output(const Path &file) { return with_file(cadreview_job_set_output, file); }
  Job &set_solid(std::size_t solid) { return with(cadreview_job_set_solid, solid); }
  Job &add_face(std::size_t face) { return with(cadreview_job_add_face, face); }
  Job &add_point(const Point &point) { return with(cadreview_job_add_point, point.data()); }
  Job &set_near(const Point &point) { return with(cadreview_job_set_near, point.data()); }
  Job &set_clearance(double millimetres) { return with(cadreview_job_set_clearance, millimetres); }
  Job &set_count(std::size_t count) { return with(cadreview_job_set_count, count); }
  Job &set_seed(uint64_t seed) { return with(cadreview_job_set_seed, seed); }
  Job &set_device(cadreview_device device) { return with(cadreview_job_set_device, device); }
  Job &set_bundle(const Path &folder) { return with_file(cadreview_job_set_bundle, folder); }
  Job &set_time_limit(double seconds) { return with(cadreview_job_set_time_limit, seconds); }
  Job &set_memory_limit(uint64_t megabytes) { return with(cadreview_job_set_memory_limit, megabytes); }
  Job &add_library_path(const Path &folder) { return with_file(cadreview_job_add_library_path, folder); }

  Job &add_definition(std::string_view assignment) {
    return with(cadreview_job_add_definition, detail::text(assignment).c_str());
  }

  Job &set_parameter_set(const Path &file, std::string_view name) {
    return with_file(cadreview_job_set_parameter_set, file, detail::text(name).c_str());
  }

  Job &set_contents(const Path &file, std::string_view contents) {
    return with_file(cadreview_job_set_contents, file, detail::text(contents).c_str());
  }

  Job &add_parameter(const Parameter &parameter) {
    constexpr double none = std::numeric_limits<double>::infinity();
    const std::string name = detail::text(parameter.name);
    with(cadreview_job_add_parameter, name.c_str(), parameter.value, parameter.unit, parameter.least.value_or(-none),
         parameter.most.value_or(none));
    for (const auto &[low, high] : parameter.boxes) {
      with(cadreview_job_add_parameter_box, name.c_str(), low.data(), high.data());
    }
    return with(cadreview_job_describe_parameter, name.c_str(),
                parameter.feature ? detail::text(*parameter.feature).c_str() : nullptr,
                parameter.type_name ? detail::text(*parameter.type_name).c_str() : nullptr);
  }

  // An empty function removes a callback.
  Job &on_progress(OnProgress callback) {
    const auto &kept = callbacks_->progress = std::move(callback);
    return with(cadreview_job_on_progress, kept ? Callbacks::call_progress : nullptr, callbacks_.get());
  }

  Job &on_log(cadreview_log_level max_level, OnLog callback) {
    const auto &kept = callbacks_->log = std::move(callback);
    return with(cadreview_job_on_log, static_cast<uint32_t>(max_level), kept ? Callbacks::call_log : nullptr,
                callbacks_.get());
  }

  Job &on_rebuild(OnRebuild callback) {
    const auto &kept = callbacks_->rebuild = std::move(callback);
    return with(cadreview_job_on_rebuild_values, kept ? Callbacks::call_rebuild : nullptr, callbacks_.get());
  }

  // Makes every present and future run throw an Error with CADREVIEW_STATUS_CANCELLED.
  void cancel() noexcept { cadreview_job_cancel(handle_.get()); }

 protected:
  using Read = const Record *(*)(const cadreview_result *);

  Job(cadreview_job *handle, Read read) : handle_(handle), read_(read) { callbacks_->job = handle; }

 private:
  friend class Context;
  using Callbacks = detail::Callbacks;

  template <class Setter, class... Arguments>
  Job &with(Setter setter, Arguments... arguments) {
    setter(handle_.get(), arguments...);
    return *this;
  }

  template <class Setter, class... Arguments>
  Job &with_file(Setter setter, const Path &file, Arguments... arguments) {
    return with(setter, detail::name(file).c_str(), arguments...);
  }

  detail::Owner<cadreview_job> handle_;
  Read read_;
  std::unique_ptr<Callbacks> callbacks_ = std::make_unique<Callbacks>();
};

struct Review : Job<cadreview_review> {
  Review(const Path &model, const std::vector<Path> &references)
      : Job(detail::with_names(references,
                               [&](const char *const *names, std::size_t count) {
                                 return cadreview_job_new_review(detail::name(model).c_str(), names, count);
                               }),
            cadreview_result_review) {}
};

struct Render : Job<cadreview_render> {
  Render(const Path &model, const Path &output)
      : Job(cadreview_job_new_render(detail::name(model).c_str(), detail::name(output).c_str()),
            cadreview_result_render) {}
};

struct Blocks : Job<cadreview_blocks> {
  explicit Blocks(const Path &model)
      : Job(cadreview_job_new_blocks(detail::name(model).c_str()), cadreview_result_blocks) {}
};

struct Inputs : Job<cadreview_inputs> {
  explicit Inputs(const Path &model)
      : Job(cadreview_job_new_inputs(detail::name(model).c_str()), cadreview_result_inputs) {}
};

struct Faces : Job<cadreview_faces> {
  explicit Faces(const Path &part) : Job(cadreview_job_new_faces(detail::name(part).c_str()), cadreview_result_faces) {}
};

struct Contacts : Job<cadreview_contacts> {
  explicit Contacts(const std::vector<Path> &parts)
      : Job(detail::with_names(parts, cadreview_job_new_contacts), cadreview_result_contacts) {}
};

struct Knit : Job<cadreview_knit> {
  Knit(const Path &part, std::string_view prompt)
      : Job(cadreview_job_new_knit(detail::name(part).c_str(), detail::text(prompt).c_str()), cadreview_result_knit) {}
};

struct Doctor : Job<cadreview_doctor> {
  Doctor() : Job(cadreview_job_new_doctor(), cadreview_result_doctor) {}
};

// Any job, those for training too, from its JSON request. Its result points to the C handle.
struct JsonJob : Job<cadreview_result> {
  explicit JsonJob(std::string_view request)
      : Job(cadreview_job_new(detail::text(request).c_str()), [](const cadreview_result *result) { return result; }) {}
};

class Context {
 public:
  Context() : handle_(cadreview_context_new()) {}

  template <class Record>
  Result<Record> run(const Job<Record> &job) const {
    detail::Owner<cadreview_result> result(cadreview_run(handle_.get(), job.handle_.get()));
    if (auto thrown = job.callbacks_ ? job.callbacks_->thrown() : nullptr) std::rethrow_exception(thrown);
    if (const cadreview_status status = cadreview_result_status(result.get()); status != CADREVIEW_STATUS_OK) {
      std::optional<Location> location;
      if (const cadreview_location *at = cadreview_result_location(result.get())) {
        location = Location{path(at->file), at->line, at->column, at->source};
      }
      throw Error(status, cadreview_result_message(result.get()), std::move(location));
    }
    const Record *record = job.read_(result.get());
    if (!record) throw Error(CADREVIEW_STATUS_ENGINE, "the engine's result cannot be read");
    return Result<Record>(std::move(result), record);
  }

 private:
  detail::Owner<cadreview_context> handle_;
};

}  // namespace cadreview

#endif  // CADREVIEW_HPP
