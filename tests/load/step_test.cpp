#include <array>
#include <bit>
#include <cstdlib>

#include "ifc/schema/schema.h"
#include "ifc/step/file.h"
#include "support/random.h"
#include "support/texts.h"

namespace impinge::testing {

using namespace detail;

namespace {

using spf::type_id;

/// The data starts on line 2.
std::string step_text(const std::string& data) {
  return "ISO-10303-21;HEADER;FILE_SCHEMA(('IFC4'));ENDSEC;DATA;\n" + data + "\nENDSEC;END-ISO-10303-21;";
}

std::string decoded_string(const std::string& written) {
  const auto file = spf::File::parse(step_text("#1=A('" + written + "','next');"));
  if (!file) return file.error().message;
  EXPECT_EQ((*file)->find(1)[1].text(), "next");
  return (*file)->find(1)[0].text();
}

TEST(Step, ReadsEveryKindOfValueHoweverItIsLaidOut) {
  const std::string data =
      "#7=IfcThing($,*,-1.5E+2,+3,'a',.T.,#9,(1.,IFCREAL(2.),.5),IFCARCINDEX((4,5)),\"0F\",(),((1),(2,3)));#9=B();";
  for (const std::string& laid_out :
       {data, with_replaced(with_replaced(data, ",", " /* it's #1=(, */ ,\r\n\t"), "(", " ( "),
        with_replaced(data, "cTh", "c\nTh")}) {
    const auto file = spf::File::parse(step_text(laid_out));
    ASSERT_TRUE(file) << file.error().message;
    const spf::Entity thing = (*file)->find(7);
    EXPECT_EQ(thing.type(), type_id("IFCTHING"));
    EXPECT_EQ(thing.arguments().size(), 12U);
    EXPECT_TRUE(thing[0].is_null() && thing[1].is_null() && thing[12].is_null());
    EXPECT_EQ(thing[2].number(), -150);
    EXPECT_EQ(thing[3].integer(), 3);
    EXPECT_EQ(thing[4].text(), "a");
    EXPECT_EQ(thing[5].boolean(), true);
    EXPECT_EQ(thing[6].entity().type_name(), "B");
    std::array<double, 3> numbers{};
    EXPECT_EQ(thing[7].numbers(numbers), 3U);
    EXPECT_EQ(numbers, (std::array{1.0, 2.0, 0.5}));
    EXPECT_FALSE(thing[7].numbers(std::span(numbers).first(2)));
    EXPECT_EQ(thing[8].type(), type_id("IfcArcIndex"));
    EXPECT_EQ(thing[8][1].integer(), 5);
    EXPECT_EQ(thing[9].kind(), spf::ValueKind::binary);
    EXPECT_EQ(thing[10].size(), 0U);
    EXPECT_EQ(thing[11][1][1].number(), 3);
    EXPECT_FALSE(thing[4].entity()[3][2].entity());
  }
}

TEST(Step, RoundsNumbersOfEveryLengthAsTheCLibraryDoes) {
  Random random(1);
  const auto some_digits = [&](int least, int most) {
    std::string digits(static_cast<std::size_t>(random.integer(least, most)), '0');
    for (char& digit : digits) digit = static_cast<char>('0' + random.integer(0, 9));
    return digits;
  };
  std::vector<std::string> numbers{"-0.", "9007199254740992.", "9007199254740993", "0.9007199254740993",
                                   "18446744073709551617"};
  while (numbers.size() < 20'000) {
    std::string number = std::array{"", "-", "+"}[numbers.size() % 3];
    number += some_digits(1, numbers.size() % 5 == 0 ? 22 : 2);
    if (numbers.size() % 7 != 0) number += '.' + some_digits(0, 24);
    if (numbers.size() % 11 == 0) number += "E-" + some_digits(1, 2);
    numbers.push_back(number);
  }
  std::string list;
  for (const std::string& number : numbers) list += number + ',';
  const auto file = spf::File::parse(step_text("#1=A(" + list + "$);"));
  ASSERT_TRUE(file) << file.error().message;
  spf::Value::Iterator value = (*file)->find(1).arguments().begin();
  for (const std::string& number : numbers) {
    ASSERT_EQ(std::bit_cast<std::uint64_t>((*value).number().value()),
              std::bit_cast<std::uint64_t>(std::strtod(number.c_str(), nullptr)))
        << number;
    ++value;
  }
}

TEST(Step, TellsApartNamesThatStartAlike) {
  const std::vector<std::string> names{"IFCCARTESIANPOINT", "IFCCARTESIANPOINTLIST3D", "IFCCARTESIAN", "XYZCARTESIAN",
                                       "IfcCartesian"};
  std::string data;
  for (std::size_t i = 0; i < 25; ++i)
    data += '#' + std::to_string(i) + '=' + names[i % 2 == 0 ? i / 5 : i % 5] + "();";
  const auto file = spf::File::parse(step_text(data));
  ASSERT_TRUE(file) << file.error().message;
  for (std::size_t i = 0; i < 25; ++i) EXPECT_EQ((*file)->find(i).type(), type_id(names[i % 2 == 0 ? i / 5 : i % 5]));
}

TEST(Step, ResolvesEscapes) {
  EXPECT_EQ(decoded_string(R"(Tr\X2\00E4\X0\ger \X\E9 \S\d)"), "Träger é ä");
  EXPECT_EQ(decoded_string(R"(\X2\D83DDE007B2C\X0\\X4\0001F600\X0\)"), "😀第😀");
  EXPECT_EQ(decoded_string("it''s; (odd) #1 /* */"), "it's; (odd) #1 /* */");
  EXPECT_EQ(decoded_string("Träger, Tr\xE4ger, wrap\r\nped"), "Träger, Träger, wrapped");
  EXPECT_EQ(decoded_string(R"(C:\new\\X2\)"), R"(C:\new\X2\)");
  EXPECT_EQ(decoded_string(R"(\PE\\S\0)"), "А");
  EXPECT_EQ(decoded_string(R"(\S\' 3, \S\'' 4, \S\')"), "§ 3, § 4, §");
  EXPECT_EQ(decoded_string(R"(C:\S\)"), R"(C:\S\)");
}

TEST(Step, FindsSparseIdsInAnyOrderAndInSubsets) {
  const auto file = spf::File::parse(step_text("#9000000000000=A(#5);#5=B(#77);ENDSEC;DATA;#77=A(1);#6=(C(1)D());"));
  ASSERT_TRUE(file);
  EXPECT_EQ((*file)->find(9'000'000'000'000)[0].entity()[0].entity()[0].number(), 1);
  EXPECT_FALSE((*file)->find(8));
  const auto only_a = (*file)->subset([](spf::TypeId type) { return type == type_id("A"); });
  EXPECT_EQ(only_a->size(), 2U);
  EXPECT_EQ(only_a->find(77)[0].number(), 1);
  EXPECT_FALSE(only_a->find(5));
}

TEST(Step, RefusesBadSyntaxWithLineAndCause) {
  const std::pair<std::string, const char*> cases[] = {
      {"#1=A(1.E999);", "line 2, in #1: the number \"1.E999\" is not finite"},
      {"#1=A(" + std::string(400, '9') + ");", "is not finite"},
      {"#1=A(\r\n-1.#IND);", "line 3, in #1: the number \"-1.#IND\" is not finite"},
      {"#1=A(NaN);", "\"NaN\" is not finite"},
      {"#1=A(1,,2);", "expected a value, but found \",2);\""},
      {"#1=A(1 2);", "expected a comma"},
      {"#1=A(1)\n#2=A(2);", "line 3, in #1: expected \";\""},
      {"#1=A(.T);", "expected a value"},
      {"#1=A('open);", "a string starts here and never ends"},
      {"/* open", "a comment starts here and never ends"},
      {"#1=A();\n#1=B();", "line 3: #1 is defined twice"},
      {"#100000=A();\n#100000=B();", "line 3: #100000 is defined twice"},
      {"#99999999999999999999=A();", "more than 19 digits"},
      {"#1=A" + std::string(100'000, '('), "deeper than the limit of 64"},
      {"ENDSEC;END-ISO-10303-21;\nISO-10303-21;", "line 3: a second model"}};
  for (const auto& [data, cause] : cases) EXPECT_TRUE(refused_with(spf::File::parse(step_text(data)), cause));
}

TEST(Step, SaysThatAFileIsCutShortWhereverItIsCut) {
  const std::string text = seed_file("ifc/facts.ifc");
  for (std::size_t length = 0; length < text.rfind(';'); length += 7) {
    EXPECT_TRUE(refused_with(spf::File::parse(text.substr(0, length)), "cut short")) << length;
  }
}

TEST(IfcSchema, KnowsEachVersionsHierarchyAndSpelling) {
  using ifc::Schema;
  EXPECT_EQ(ifc::schema_named("IFC4X3_ADD2"), Schema::ifc4x3);
  EXPECT_EQ(ifc::schema_named("ifc2x3"), Schema::ifc2x3);
  EXPECT_FALSE(ifc::schema_named("AUTOMOTIVE_DESIGN"));
  EXPECT_EQ(ifc::class_name(type_id("IFCWALLSTANDARDCASE")), "IfcWallStandardCase");
  EXPECT_TRUE(ifc::is_a(Schema::ifc2x3, type_id("IfcReinforcingBar"), type_id("IfcBuildingElement")));
  EXPECT_FALSE(ifc::is_a(Schema::ifc4, type_id("IfcReinforcingBar"), type_id("IfcBuildingElement")));
  EXPECT_TRUE(ifc::is_a(Schema::ifc2x3, type_id("IfcRail"), type_id("IfcElement")));
  EXPECT_EQ(ifc::attribute_position(Schema::ifc4, type_id("IfcDoor"), "PredefinedType"), 10U);
  EXPECT_EQ(ifc::attribute_position(Schema::ifc2x3, type_id("IfcDoor"), "OverallWidth"), 9U);
  EXPECT_FALSE(ifc::attribute_position(Schema::ifc2x3, type_id("IfcWall"), "PredefinedType"));
}

}  // namespace
}  // namespace impinge::testing
