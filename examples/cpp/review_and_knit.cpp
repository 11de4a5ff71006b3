// Repairs a program, then knits a plate onto a part. It writes fixed.scad and mount.step. In examples/:
//
//   review_and_knit motor.step bracket/bracket.scad bracket/front.png bracket/side.png

#include <cadreview.hpp>
#include <iostream>

namespace {

using cadreview::Path;

void repair(const cadreview::Context &context, const Path &model, const std::vector<Path> &references) {
  const auto review = context.run(cadreview::Review(model, references).set_fix("fixed.scad"));
  for (const auto &finding : cadreview::findings(*review)) {
    std::cout << finding.file << ':' << finding.line << ": " << finding.feedback << '\n' << finding.diff;
  }
  if (review->verdict != CADREVIEW_VERDICT_MATCH && review->verdict != CADREVIEW_VERDICT_FIXED) {
    throw std::runtime_error(std::string("the model was not repaired. ") + review->reason);
  }
}

// The number of the largest flat face that looks up.
std::size_t top_face(const cadreview::Context &context, const Path &part) {
  const auto list = context.run(cadreview::Faces(part));
  const cadreview_face *top = nullptr;
  for (const auto &face : cadreview::faces(*list)) {
    const bool looks_up = face.type == CADREVIEW_SURFACE_PLANE && face.normal[2] > 0.99;
    if (looks_up && (!top || face.area_mm2 > top->area_mm2)) top = &face;
  }
  if (!top) throw std::runtime_error(part.string() + " has no flat face that looks up");
  return top->face;
}

void mount(const cadreview::Context &context, const Path &part) {
  const std::size_t face = top_face(context, part);
  cadreview::Knit job(part, "4 mm mounting plate with holes for the screws");
  job.add_face(face).set_output("mount.step").on_progress([](double fraction, std::string_view step) {
    std::cerr << static_cast<int>(100 * fraction) << "% " << step << '\n';
  });
  const auto knit = context.run(job);
  if (knit->part_count == 0) throw std::runtime_error(knit->reason);
  const auto &plate = cadreview::parts(*knit).at(0);
  std::cout << plate.file << " is " << plate.size[2] << " mm thick and lies on face " << face << '\n';
}

}  // namespace

int main(int argc, char **argv) {
  if (argc < 4) {
    std::cerr << "usage: review_and_knit PART MODEL REFERENCE...\n";
    return 2;
  }
  try {
    const cadreview::Context context;
    repair(context, argv[2], {argv + 3, argv + argc});
    mount(context, argv[1]);
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
