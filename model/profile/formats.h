// The two files of a profile.
#pragma once

#include <deque>

#include "model/profile/timeline.h"
#include "model/report/finding.h"

namespace cubelab::profile {

/// In the Chrome trace format, which Perfetto opens: a process for each core, a thread for each pipe.
std::string ChromeTrace(const std::deque<Timeline>& timelines);

/// One HTML page that needs nothing else.
std::string ReportPage(const std::deque<Timeline>& timelines, std::span<const Finding> findings);

}  // namespace cubelab::profile
