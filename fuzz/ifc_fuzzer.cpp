// IFC and IFCZIP, from the bytes through to meshes, facts and map conversions.

#include <algorithm>
#include <array>
#include <random>
#include <string_view>
#include <vector>

#include "fuzzing.h"
#include "load/alignment.h"
#include "load/reader.h"
#include "text/characters.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace impinge::fuzzing {

using namespace detail;

namespace {

void ask_every_fact(const Facts& facts, const ElementLabel& element, const ElementLabel& other) {
  facts.is_a(element, "IfcBuiltElement");
  facts.attribute(element, "PredefinedType");
  facts.attribute(element, "Tag");
  facts.type_class(element);
  facts.storey(element);
  facts.parents(element);
  facts.materials(element);
  facts.systems(element);
  facts.classifications(element);
  facts.properties(element);
  require(facts.link(element, other) == facts.link(other, element), "a link holds both ways");
}

void read_model(std::string bytes) {
  auto reader = load::open_reader(std::move(bytes), "model.ifc", 1);
  if (!reader) return check_refusal(reader.error());
  for (std::size_t task = 0; task < (*reader)->tasks(); ++task) (*reader)->run(task);
  std::vector<load::FileContent> files = {load::FileContent{}, (*reader)->finish()};
  std::vector<std::size_t> together[] = {{0, 1}};
  load::align(files, together, Alignment::map);

  const load::FileContent& file = files[1];
  for (const Element& element : file.elements) {
    require(repair_utf8(element.name) == element.name, "a name is UTF-8");
    for (const Vec3& vertex : element.mesh.triangles().vertices) require(is_finite(vertex), "vertices are finite");
    ask_every_fact(*file.source.facts, element, file.elements.front());
  }
  for (const UncheckedElement& element : file.unchecked) {
    check_refusal({element.reason});
    ask_every_fact(*file.source.facts, element, element);
  }
}

/// Replaces one argument with another of the file's, or with an awkward value. Changing bytes at random nearly always
/// breaks the syntax, and so would seldom reach the geometry.
void replace_argument(std::string& text, std::minstd_rand& random) {
  static constexpr std::string_view awkward[] = {
      "0.",   "-1.", "1.",         "-0.", "1.E-9", "1.E-300", "1.E9", "1.E300", "-1.E300", "0.5",
      "360.", "3",   "4294967296", "$",   "()",    "#999999", ".T.",  ".F.",    "''",      "6.283185307179586"};
  const std::size_t data = text.find("DATA;");
  std::vector<std::pair<std::size_t, std::size_t>> arguments;
  for (std::size_t at = text.find_first_of("(,", data); at != std::string::npos;
       at = text.find_first_of("(,", at + 1)) {
    const std::size_t end = text.find_first_of("(,)", at + 1);
    if (end != std::string::npos && text[end] != '(') arguments.emplace_back(at + 1, end - at - 1);
  }
  if (arguments.empty()) return;
  const auto [start, length] = arguments[random() % arguments.size()];
  std::string replacement(awkward[random() % std::size(awkward)]);
  for (int attempt = random() % 2 == 0 ? 8 : 0; attempt > 0; --attempt) {
    const auto [other, other_length] = arguments[random() % arguments.size()];
    if ((text[other] == '#') == (text[start] == '#') && text[other] != '$')
      replacement = text.substr(other, other_length);
  }
  text.replace(start, length, replacement);
}

}  // namespace
}  // namespace impinge::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  impinge::fuzzing::read_model(impinge::fuzzing::as_text(data, size));
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  std::string text = impinge::fuzzing::as_text(data, size);
  impinge::fuzzing::replace_argument(text, random);
  if (text.size() > max_size) return size;
  std::copy(text.begin(), text.end(), data);
  return text.size();
}
