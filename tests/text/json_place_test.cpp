#include "json/json_place.h"

#include "support/texts.h"

namespace impinge::testing {

using namespace detail;

namespace {

TEST(JsonPlaces, KeepTheOrderOfKeysAndTheLastOfTwoAlike) {
  const std::string text = R"({"z": 1, "": [{"a": 2}], "m": 3, "z": 4})";
  const JsonPlace root = *JsonPlace::parse(text);
  EXPECT_EQ(root.keys(), (std::vector<std::string>{"", "m", "z"}));
  EXPECT_EQ(root["z"].count(), 4U);
  EXPECT_EQ(root[""].item(0)["a"].number(), 2);
  EXPECT_TRUE(refused_with(JsonPlace::parse(text, JsonPlace::RepeatedKeys::refused), R"("z" occurs twice)"));
}

TEST(JsonPlaces, NameTheirPathAfterTheStepsToThemAreGone) {
  const auto read = [](const JsonPlace& root) -> Result<std::size_t> {
    const JsonPlace place = root["a"].item(1)["b"]["c"];
    return place.count();
  };
  EXPECT_EQ(*read_json(R"({"a": [0, {"b": {"c": 7.0}}]})", read), 7U);
  const std::pair<const char*, const char*> cases[] = {
      {R"({"a": [0, {"b": {"c": -1}}]})", "a[1].b.c: must be a whole number from 0 to 4294967295, not -1"},
      {R"({"a": [0, {"b": []}]})", "a[1].b: must be an object, not a list of 0"},
      {R"({"a": [0, {"b": null}]})", "a[1].b.c: is missing"},
      {"{}", "a[1].b.c: is missing"},
      {"{\n\"a\": [", "line 2: not valid JSON: it is cut short"}};
  for (const auto& [text, cause] : cases) EXPECT_TRUE(refused_with(read_json(text, read), cause));
}

}  // namespace
}  // namespace impinge::testing
