#include "text/base64.h"

#include <gtest/gtest.h>

namespace impinge {

using namespace detail;

namespace {

TEST(Base64, KeepsEveryByteAndRefusesOtherText) {
  const std::string bytes("\0\xFB\xFF!", 4);
  EXPECT_EQ(to_base64(bytes), "APv/IQ==");
  for (const char* text : {"APv/IQ==", "APv/IQ", "APv/\r\nIQ==\n"}) EXPECT_EQ(from_base64(text), bytes) << text;
  EXPECT_EQ(from_base64(to_base64("")), "");
  for (const char* text : {"A", "AP*/", "IQ==IQ=="}) EXPECT_FALSE(from_base64(text)) << text;
}

}  // namespace
}  // namespace impinge
