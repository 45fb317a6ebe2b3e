#pragma once

#include <QString>

namespace topicscope::bench {

/// The ceiling for a search: counts the values that hold `needle` with a bare loop of fetches from one broker. It
/// checks no CRC, knows no transactions and retries nothing. It has as many threads as a search.
int countByBareFetch(const QString& server, const QString& topic, const std::vector<std::int64_t>& ends,
                     const std::string& needle);

} // namespace topicscope::bench
