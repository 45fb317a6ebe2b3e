#include "app/cli/sample_arguments.h"

#include "app/cli/command.h"

namespace topicscope::cli {

void SampleArguments::declare(Options& options)
{
    Options::exclusive(
        {options.flag("--from-beginning", m_fromBeginning,
                      "Sample the whole log. Default: the last 15 minutes, if they hold 10,000 records."),
         options.parsed("--from-time", "time", m_fromMs, parseLocalTime,
                        "Sample from this time on: ISO 8601, or milliseconds since the epoch.")});
    options.parsed("--to-time", "time", m_toMs, parseLocalTime, "Leave out the records from this time on.");
    options.number("--max-messages", "n", m_records, 1, limits::sampledRecords,
                   "Sample at most this many records. Default: 100000.");
}

SampleRequest SampleArguments::request() const
{
    SampleRequest request{.records = m_records.value_or(limits::sampledRecords), .untilMs = m_toMs};
    if (m_fromMs) {
        request.from = AtTime{*m_fromMs};
    } else if (m_fromBeginning || m_toMs) {
        request.from = SampleRequest::WholeLog{};
    }
    return request;
}

} // namespace topicscope::cli
