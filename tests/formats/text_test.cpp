#include "warpgauge/internal/text.hpp"

#include <gtest/gtest.h>

namespace warpgauge::core {
namespace {

using namespace std::string_literals;

TEST(Text, AShellWordIsQuotedOnlyIfItNeedsToBe) {
  EXPECT_EQ(shell_word("--param=n=2^20,a/b.c"), "--param=n=2^20,a/b.c");
  EXPECT_EQ(shell_word(""), "''");
  EXPECT_EQ(shell_word("$HOME *"), "'$HOME *'");
  EXPECT_EQ(shell_word("it's"), R"('it'\''s')");
}

TEST(Text, ACsvCellStaysText) {
  EXPECT_EQ(csv_cell("a-b"), "a-b");
  EXPECT_EQ(csv_cell(""), "");
  EXPECT_EQ(csv_cell("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(csv_cell("  =1+1"), "'  =1+1");
  EXPECT_EQ(csv_cell("@a;b"), "\"'@a;b\"");
  EXPECT_EQ(csv_cell("\tx"), "\"'\tx\"");
}

TEST(Text, AJsonStringHoldsNoRawQuoteOrControlCharacter) {
  EXPECT_EQ(json_string("é \"a\\b\"\n\x1B"), R"("é \"a\\b\"\n\u001b")");
  EXPECT_EQ(json_string("caf\xE9"), "\"caf\uFFFD\"");
}

TEST(Text, OnlyInvalidUtf8IsReplaced) {
  const std::string valid = "\"\\\n\0\x7F é \U0001F600"s;
  EXPECT_EQ(valid_utf8(valid), valid);
  EXPECT_EQ(valid_utf8("caf\xE9!"), "caf\uFFFD!");
  EXPECT_EQ(valid_utf8("cut \xE2\x82"), "cut \uFFFD");
  EXPECT_EQ(valid_utf8("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");            // a surrogate
  EXPECT_EQ(valid_utf8("\xF4\x90\x80\x80"), "\uFFFD\uFFFD\uFFFD\uFFFD");  // past U+10FFFF
}

}  // namespace
}  // namespace warpgauge::core
