// A C++ host of libcadreview. Its argument names the scenario to run.

#include <algorithm>
#include <cadreview.hpp>
#include <cassert>
#include <future>
#include <iostream>

using namespace cadreview;

void print_results(const Context &context);

namespace {

// What `call` throws, which must be a `Thrown`.
template <class Thrown = Error, class Call>
Thrown thrown_by(Call call) {
  try {
    call();
  } catch (const Thrown &thrown) {
    return thrown;
  }
  std::abort();
}

template <class Thrown = Error, class Record>
Thrown failure(const Context &context, const Job<Record> &job) {
  return thrown_by<Thrown>([&] { context.run(job); });
}

bool holds(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

void errors_are_exceptions(const Context &context) {
  const Error broken = failure(context, Blocks("größe.scad").set_contents("größe.scad", "\ncube(1 +);"));
  const Location at = broken.location().value();
  assert(broken.status() == CADREVIEW_STATUS_SYNTAX && holds(broken.what(), "größe.scad:2:9"));
  assert(at.file == "größe.scad" && at.line == 2 && at.column == 9 && at.source == "cube(1 +);");

  const Error gone = failure(context, Blocks("gone.scad"));
  assert(gone.status() == CADREVIEW_STATUS_IO && !gone.location());
  assert(holds(failure(context, Blocks("caf\xe9.scad")).what(), "not UTF-8"));
  assert(holds(thrown_by([] { Blocks(std::string("model.scad\0.old", 15)); }).what(), "NUL"));
}

void handles_move_and_lists_are_ranges(const Context &context) {
  int steps = 0;
  Render job("model.scad", "out.stl");
  job.on_progress([&](double, std::string_view) { steps++; }).on_log(CADREVIEW_LOG_LEVEL_TRACE, nullptr);
  const Render moved = std::move(job);
  assert(failure(context, job).status() == CADREVIEW_STATUS_USAGE);

  auto first = Context().run(moved);
  const auto render = std::move(first);
  assert(steps > 0 && known(render->volume_mm3) == 8 && !known(render->area_mm2));
  const auto all = messages(*render);
  const auto warning = std::find_if(all.begin(), all.end(), [](const auto &message) { return message.warning; });
  assert(all.size() == 2 && &*warning == &all.at(1) && holds(warning->text, "nonesuch"));
  thrown_by<std::out_of_range>([&] { all.at(2); });

  const auto any = context.run(JsonJob(R"({"job": "blocks", "model": "model.scad"})"));
  assert(holds(any.json(), "cube") && blocks(*cadreview_result_blocks(&*any)).size() == 3);
}

struct Mine {
  int number;
};

void a_callback_may_throw(const Context &context) {
  int calls = 0;
  const auto fail = [&](auto &&...) -> std::nullopt_t { throw Mine{++calls}; };
  // Only cancellation ends this job.
  Render stuck("stuck.scad", "out.stl");
  stuck.set_time_limit(1e6).on_progress(fail);
  assert(failure<Mine>(context, stuck).number == 1 && failure<Mine>(context, stuck).number == 1);
  assert(failure<Mine>(context, Render("model.scad", "out.stl").on_log(CADREVIEW_LOG_LEVEL_INFO, fail)).number == 2);
  context.run(Render("model.scad", "out.stl"));
  Review design("motor.step", {"out.stl"});
  assert(failure<Mine>(context, design.add_parameter({"depth", 40}).on_rebuild(fail)).number == 3 && calls == 3);
}

void another_thread_may_cancel(const Context &context) {
  std::promise<void> under_way;
  std::once_flag once;
  Render job("stuck.scad", "out.stl");
  job.set_time_limit(1e6).on_progress([&](auto...) { std::call_once(once, [&] { under_way.set_value(); }); });
  auto running = std::async(std::launch::async, [&] { return context.run(job); });
  under_way.get_future().wait();
  job.cancel();
  assert(thrown_by([&] { running.get(); }).status() == CADREVIEW_STATUS_CANCELLED);
}

// Prints each request as the engine logs it once it has accepted every field.
void print_requests(const Context &context) {
  const auto print = [&](auto &job) {
    failure(context, job.on_log(CADREVIEW_LOG_LEVEL_DEBUG, [](cadreview_log_level, std::string_view text) {
      if (holds(text, " starts {")) std::cout << text.substr(text.find('{')) << '\n';
    }));
  };
  Review review("a.scad", {"b.png", "c.png"});
  review.set_fix("fix").set_fix_includes(true).set_overlay("overlay").set_close_ups(false).set_search_only(true);
  review.set_tolerance(0.5).set_report("report").set_device(CADREVIEW_DEVICE_CUDA).set_bundle("bundle");
  review.add_definition("a=1").add_definition("b=2").add_library_path("library").set_parameter_set("sets", "wide");
  review.add_parameter({"n", 3, CADREVIEW_UNIT_COUNT, 1, 9, "Pattern", "logic", {{{{1, 2, 3}, {4, 5, 6}}}}});
  print(review.add_parameter({"turn", 30, CADREVIEW_UNIT_DEGREE}).set_contents("a.scad", "cube("));

  Knit knit("a.step", "plate");
  knit.set_output("out").set_solid(2).add_face(3).add_face(4).add_point({1, 2, 3}).set_near({4, 5, 6});
  knit.set_clearance(0.25).set_count(5).set_seed(UINT64_MAX).set_device(CADREVIEW_DEVICE_CPU);
  print(knit.set_time_limit(60).set_memory_limit(900).set_contents("a.step", "old").set_contents("a.step", "new"));

  print(Contacts({"a.step", "b.brep"}).set_contents("b.brep", "text"));
}

}  // namespace

int main(int, char **argv) {
#define SCENARIO(name) {#name, name}
  const std::map<std::string, void (*)(const Context &)> scenarios = {
      SCENARIO(errors_are_exceptions),     SCENARIO(handles_move_and_lists_are_ranges),
      SCENARIO(a_callback_may_throw),      SCENARIO(another_thread_may_cancel),
      SCENARIO(print_requests),            SCENARIO(print_results),
  };
  scenarios.at(argv[1])(Context());
}
