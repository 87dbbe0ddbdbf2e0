#include <gtest/gtest.h>

#include <cstdlib>

#include "log/error_code.h"
#include "log/log.h"
#include "toolchain/slog.h"

namespace {

static_assert(Ops::Base::OTHER_ERROR == 35003 && Ops::Base::FAILED_GET_COMPILIE_PARAMS == 70018);

TEST(SystemLog, PrintsFromTheLevelThatIsSet)
{
    setenv("ASCEND_SLOG_PRINT_TO_STDOUT", "1", 1);
    const int32_t before = dlog_getlevel(OP, nullptr);
    ASSERT_EQ(dlog_setlevel(OP, DLOG_INFO, 0), 0);
    EXPECT_NE(dlog_setlevel(OP, DLOG_NULL + 1, 0), 0);
    EXPECT_EQ(dlog_getlevel(OP, nullptr), DLOG_INFO);
    EXPECT_EQ(CheckLogLevel(OP, DLOG_DEBUG), 0);

    testing::internal::CaptureStdout();
    DlogRecord(OP, DLOG_DEBUG, "%d tiles", 3);
    DlogRecord(OP, DLOG_INFO, "%d cores", 20);
    OpLogSub(OP, DLOG_DEBUG, "Add", "%d rows", 5);
    OpLogSub(OP, DLOG_WARN, "Add", "no tail");
    OP_LOGD("a name and no message");
    DlogFlush();
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "[INFO] 20 cores\n[WARNING] no tail\n");

    dlog_setlevel(OP, before, 0);
    unsetenv("ASCEND_SLOG_PRINT_TO_STDOUT");
}

}  // namespace
