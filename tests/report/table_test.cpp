#include <gmock/gmock.h>

#include <cmath>

#include "core/report/report.h"
#include "core/report/table_text.h"

namespace fscope::testing {
namespace {

using Texts = std::vector<std::string>;

TEST(Tables, TextStaysTextInASpreadsheet) {
  const Table table{.columns = {{"a", "=cmd()", "", std::vector{-1.5, std::nan("")}},
                                {"b", "a,\"b\"", "", Texts{"@x", "plain"}}}};
  EXPECT_EQ(toCsv(table), "'=cmd(),\"a,\"\"b\"\"\"\r\n-1.5,'@x\r\n,plain\r\n");
}

TEST(Tables, NumbersInDifferentUnitsNeverShareAColumn) {
  Table table;
  for (const char* unit : {"nm", "px", "nm"})
    table.append(
        {.columns = {{"file", "file", "", Texts{unit}}, {"period", "period", unit, std::vector{2.0}}}});
  EXPECT_EQ(toCsv(table), "file,period (nm),period (px)\r\nnm,2,\r\npx,,2\r\nnm,2,\r\n");
}

}  // namespace
}  // namespace fscope::testing
