#include "files/files.h"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <functional>
#include <thread>

#include "support/scratch_folder.h"
#include "support/texts.h"
#include "text/characters.h"

namespace impinge::testing {

using namespace detail;

namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

TEST(ReadFile, NamesWhatIsWrong) {
  const ScratchFolder folder;
  EXPECT_TRUE(refused_with(read_file(folder / "absent.ifc"), "absent.ifc: cannot read: No such file"));
  EXPECT_TRUE(refused_with(read_file(folder / ""), "is a folder"));
  const fs::path path = folder.write("five", "12\0004\n"s);
  EXPECT_EQ(*read_file(path, 5), "12\0004\n"s);
  EXPECT_TRUE(refused_with(read_file(path, 4), "limit of 4 bytes"));
}

TEST(ReplaceFile, MakesFoldersAndKeepsLinksAndPermissions) {
  const ScratchFolder folder;
  ASSERT_TRUE(replace_file(folder / "new/report", "first"));
  fs::permissions(folder / "new/report", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("new/report", folder / "link");
  ASSERT_TRUE(replace_file(folder / "link", "second"));
  EXPECT_TRUE(fs::is_symlink(folder / "link"));
  EXPECT_EQ(*read_file(folder / "new/report"), "second");
  EXPECT_EQ(fs::status(folder / "new/report").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(ReplaceFile, KeepsTheEarlierFileWhenThereIsNoRoom) {
  const ScratchFolder folder;
  const fs::path path = folder.write("report", "last week");
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const Result<> outcome = replace_file(path, std::string(1000, 'x'));
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(refused_with(outcome, "report: cannot write"));
  EXPECT_EQ(*read_file(path), "last week");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(ReplaceFileDeathTest, AProcessThatIsKilledHalfwayLeavesNothingBehind) {
  const ScratchFolder folder;
  const fs::path path = folder.write("report", "last week");
  const auto write_until_killed = [&] {
    const rlimit small{100, 100};
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_FSIZE, &small);
    setrlimit(RLIMIT_CORE, &no_core);
    return replace_file(path, std::string(1000, 'x')).ok();
  };
  EXPECT_EXIT(write_until_killed(), ::testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(*read_file(path), "last week");
  EXPECT_EQ(folder.entries(), 1);
}

/// Adds `letter` to the end of a file, which need not exist, and runs `meanwhile` between reading and writing.
Result<> append_to(
    const fs::path& path, char letter, const std::function<void()>& meanwhile = [] {}) {
  std::string content;
  return update_file(path, [&]() -> Result<std::string_view> {
    const Result<std::string> before = read_file(path);
    content = (before ? *before : "") + letter;
    meanwhile();
    return std::string_view(content);
  });
}

TEST(UpdateFile, LosesNoneOfManyWritersAtOnce) {
  const ScratchFolder folder;
  fs::create_symlink("report", folder / "link");
  std::vector<std::thread> writers;
  for (const char letter : "abcdefgh"s) {
    writers.emplace_back([&, letter] {
      for (int i = 0; i < 3; ++i) EXPECT_TRUE(append_to(folder / (letter < 'e' ? "report" : "link"), letter));
    });
  }
  for (std::thread& writer : writers) writer.join();
  std::string content = *read_file(folder / "report");
  std::sort(content.begin(), content.end());
  EXPECT_EQ(content, "aaabbbcccdddeeefffggghhh");
  EXPECT_EQ(folder.entries(), 2);
}

TEST(UpdateFile, StartsAgainIfAnEditorSavesMeanwhile) {
  for (const bool existed : {false, true}) {
    const ScratchFolder folder;
    if (existed) folder.write("report", "old");
    int turns = 0;
    const auto save_once = [&] {
      if (turns++ == 0) folder.write("report", "edited");
    };
    EXPECT_TRUE(append_to(folder / "report", '!', save_once));
    EXPECT_EQ(*read_file(folder / "report"), "edited!");
    EXPECT_EQ(folder.entries(), 1);
  }
}

TEST(UpdateFile, ChangesNothingAfterAnError) {
  const ScratchFolder folder;
  const fs::path path = folder.write("report", "last week");
  EXPECT_TRUE(refused_with(update_file(path, []() -> Result<std::string_view> { return Error{"no"}; }), "no"));
  EXPECT_EQ(*read_file(path), "last week");
  EXPECT_EQ(folder.entries(), 1);
}

TEST(Text, WhatIsNotUtf8IsReplacedOrNamed) {
  EXPECT_EQ(*to_utf8("\xEF\xBB\xBFTräger"), "Träger");
  EXPECT_EQ(*to_utf8("Tr\xE4ger \x80 \xC0\xAF \xED\xA0\xBD \xE2\x82"), "Tr\uFFFDger \uFFFD \uFFFD \uFFFD \uFFFD");
  for (const std::string& bytes : {"\xFF\xFE\xE4\0"s, "\xFE\xFF\0\xE4"s, "v\0 \0"s, "\0v\0 "s})
    EXPECT_TRUE(refused_with(to_utf8(bytes), "UTF-16"));
}

TEST(Text, CountsEveryKindOfLineEnd) { EXPECT_EQ(line_at("a\nb\r\nc\rd", 7), 4U); }

TEST(Text, ReadsOnlyWholeFiniteNumbers) {
  EXPECT_EQ(parse_finite("+1.5"), 1.5);
  EXPECT_EQ(parse_finite("-2.E-1"), -0.2);
  for (const char* bad : {"", "nan", "inf", "1e999", "1,5", "1.5x", "+-1"}) EXPECT_FALSE(parse_finite(bad)) << bad;
}

TEST(Text, QuotesSafely) {
  EXPECT_EQ(json_string("a\"\\\nä\xE4"), "\"a\\\"\\\\\\u000aä\uFFFD\"");
  EXPECT_EQ(quoted_excerpt("Träger 第1層\xC2\x9B\xFF"), "\"Träger 第1層??\"");
  EXPECT_EQ(quoted_excerpt(std::string(31, 'a') + "ää"), '"' + std::string(31, 'a') + "ä...\"");
  EXPECT_EQ(quoted_excerpt("\x1B[2Jred\nnext"), "\"?[2Jred\"");
}

}  // namespace
}  // namespace impinge::testing
