// Runs every kind of job, and prints two lines for each: its JSON, and the same written from the typed result.

#include <cadreview.hpp>
#include <iostream>

using namespace cadreview;

void write_drilled_plate(const char *file, double thickness, double bore);

namespace {

struct Json {
  std::string text;

  Json(bool flag) : text(flag ? "true" : "false") {}
  Json(std::size_t number) : text(std::to_string(number)) {}
  Json(double number) : text(known(number) ? std::to_string(number) : "null") {}
  Json(const char *string) : Json(std::string_view(string)) {}
  Json(std::string_view string) : text("\"") {
    for (char byte : string) text += byte == '\n' ? "\\n" : std::string(byte == '"' || byte == '\\', '\\') + byte;
    text += '"';
  }
  Json(std::initializer_list<std::pair<const char *, Json>> fields) : text("{\"\":null") {
    for (const auto &[name, value] : fields) text += "," + Json(name).text + ":" + value.text;
    text += '}';
  }
  template <std::size_t size>
  Json(const double (&numbers)[size]) { list(numbers); }
  template <class Element>
  Json(Range<Element> range) { list(range); }

  // Enums are written by the names of the header's constants.
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  Json(Enum value, std::map<Enum, const char *> names) : Json(names.at(value)) {}

  template <class Items>
  void list(const Items &items) {
    for (const auto &item : items) text += (text.empty() ? "[" : ",") + Json(item).text;
    text += text.empty() ? "[]" : "]";
  }

#define FIELD(name) {#name, record.name}
#define LIST(name) {#name, name(record)}
#define RECORD(type, ...) Json(const cadreview_##type &record) : Json({__VA_ARGS__}) {}
#define NAME(family, name) {CADREVIEW_##family##_##name, #name}
#define ENUM(field, ...) {#field, Json(record.field, {__VA_ARGS__})}
#define DEVICE ENUM(device, NAME(DEVICE, CPU), NAME(DEVICE, CUDA))
  RECORD(edit, FIELD(start), FIELD(end), FIELD(text))
  RECORD(finding, ENUM(subject, NAME(SUBJECT, PROGRAM), NAME(SUBJECT, SOLID), NAME(SUBJECT, DESIGN)),
         ENUM(type, NAME(FINDING_TYPE, POSITION), NAME(FINDING_TYPE, SIZE), NAME(FINDING_TYPE, CONSTANT),
              NAME(FINDING_TYPE, GEOMETRY), {CADREVIEW_FINDING_TYPE_OTHER, record.type_name}),
         FIELD(feedback), FIELD(confidence), LIST(alternatives), FIELD(file), FIELD(block), FIELD(line), FIELD(column),
         FIELD(end_line), FIELD(end_column), FIELD(source), LIST(edits), FIELD(diff), LIST(faces), FIELD(point),
         FIELD(measured), FIELD(expected), FIELD(feature), FIELD(parameter))
  RECORD(view, FIELD(page), FIELD(view), FIELD(hidden_lines), FIELD(area), FIELD(from), FIELD(scale), FIELD(agreement),
         ENUM(kind, NAME(VIEW_KIND, PROJECTION), NAME(VIEW_KIND, SECTION), NAME(VIEW_KIND, DETAIL),
              NAME(VIEW_KIND, PICTORIAL), NAME(VIEW_KIND, UNKNOWN)))
  RECORD(reference, FIELD(file), FIELD(kind), FIELD(agreement), LIST(views))
  RECORD(dimension, FIELD(file), FIELD(page), FIELD(view), FIELD(text), FIELD(expected), FIELD(tolerance), FIELD(drawn),
         FIELD(measured), FIELD(fixed), FIELD(note),
         ENUM(status, NAME(CHECK, AGREES), NAME(CHECK, DISAGREES), NAME(CHECK, NOT_CHECKED)))
  RECORD(close_up, FIELD(title), FIELD(svg))
  RECORD(review, FIELD(timed_out), FIELD(reason), FIELD(resolution_mm), LIST(findings), LIST(references),
         LIST(dimensions), LIST(unseen_faces), LIST(unseen_lines), LIST(close_ups), LIST(written), FIELD(rebuilds),
         ENUM(verdict, NAME(VERDICT, MATCH), NAME(VERDICT, FIXED), NAME(VERDICT, DIFFERS), NAME(VERDICT, INCONCLUSIVE)))
  RECORD(message, {"kind", record.warning ? "warning" : "echo"}, FIELD(text))
  RECORD(render, FIELD(file), {"shape", record.flat ? "flat" : "solid"}, FIELD(min), FIELD(max), FIELD(volume_mm3),
         FIELD(triangles), FIELD(area_mm2), FIELD(outlines), LIST(messages))
  RECORD(block, FIELD(block), FIELD(kind), FIELD(name), FIELD(line), FIELD(end_line), FIELD(start), FIELD(end))
  RECORD(blocks, FIELD(file), LIST(blocks))
  RECORD(named_reference, FIELD(file), FIELD(line))
  RECORD(inputs, LIST(files), LIST(references), FIELD(overlay))
  RECORD(face, FIELD(face), FIELD(hollow), FIELD(area_mm2), FIELD(size), FIELD(point), FIELD(normal), FIELD(diameter),
         ENUM(type, NAME(SURFACE, PLANE), NAME(SURFACE, CYLINDER), NAME(SURFACE, CONE)))
  RECORD(faces, FIELD(name), FIELD(volume_mm3), LIST(faces), FIELD(picture), LIST(hidden))
  RECORD(solid, FIELD(solid), FIELD(file), FIELD(name), {"faces", record.face_count})
  RECORD(contact, {"a", {{"solid", record.solid_a}, {"face", record.face_a}}},
         {"b", {{"solid", record.solid_b}, {"face", record.face_b}}}, FIELD(area_mm2), FIELD(gap_mm))
  RECORD(interference, {"a", record.solid_a}, {"b", record.solid_b}, FIELD(volume_mm3))
  RECORD(contacts, LIST(solids), LIST(contacts), LIST(interferences))
  RECORD(face_contact, FIELD(face), FIELD(gap_mm), FIELD(area_mm2))
  RECORD(part, FIELD(file), FIELD(step), FIELD(size), FIELD(volume_mm3), FIELD(overlap_mm3), FIELD(captive),
         LIST(contacts), LIST(unmet), LIST(parameters))
  RECORD(knit, LIST(parts), FIELD(reason), FIELD(clearance_mm), DEVICE, FIELD(timed_out))
  RECORD(doctor, FIELD(version), FIELD(engine), {"process", std::size_t{record.process}}, FIELD(threads), FIELD(kernel),
         DEVICE, FIELD(device_reason), LIST(problems))
};

}  // namespace

void print_results(const Context &context) {
  const auto print = [&](const auto &job) {
    const auto result = context.run(job);
    std::cout << result.json() << '\n' << Json(*result).text << '\n';
  };
  write_drilled_plate("right.brep", 5, 8);
  write_drilled_plate("wrong.brep", 5, 6);
  Review design("wrong.brep", {"right.brep"});
  design.add_parameter({"thickness", 5}).add_parameter({"bore", 6, CADREVIEW_UNIT_MM, 1, 15, "Hole", "drill"});
  print(design.on_rebuild([](const std::map<std::string, double> &changed) {
    auto values = changed;
    values.insert({{"thickness", 5}, {"bore", 6}});
    write_drilled_plate("rebuilt.brep", values["thickness"], values["bore"]);
    return "rebuilt.brep";
  }));
  print(Review("wrong.brep", {"right.brep"}));

  const auto stand = [](const char *shift) {
    return std::string("cube([60, 40, 5]); translate([8, 9, 5]) translate([") + shift + ", 0, 0]) cube([14, 6, 16]);";
  };
  print(Render("stand.scad", "stand.stl").set_contents("stand.scad", stand("20")));
  print(Review("stand.scad", {"stand.stl"}).set_contents("stand.scad", stand("30")).set_close_ups(true));
  print(Review("angle.scad", {"angle.pdf"}).set_fix("fixed.scad"));

  print(Render("model.scad", "out.stl"));
  print(Render("flat.scad", "out.svg").set_contents("flat.scad", "translate([1, 2]) square([3, 4]);"));
  print(Blocks("angle.scad"));
  print(Inputs("a.scad").set_contents("a.scad", "\n// cadreview: a.png\ninclude <a.cadreview.scad>"));
  print(Faces("motor.step").set_output("faces.png"));
  print(Knit("motor.step", "plate").add_face(5).set_output("plate.step"));
  print(Knit("motor.step", "plate").add_face(5).set_output("plate.scad").set_clearance(0.2));
  print(Contacts({"motor.step", "plate.step", "right.brep"}));
  print(Doctor());
}
