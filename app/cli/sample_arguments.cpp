#include "app/cli/sample_arguments.h"

#include "models/messages/scan_request.h"

namespace topicscope::cli {

void SampleArguments::declare(Options& options)
{
    const auto localTime = [](const QString& text) { return parseTime(text, Qt::LocalTime); };
    Options::exclusive(
        {options.flag("--from-beginning", m_fromBeginning,
                      "Sample the whole log. Default: the last 15 minutes, if they hold 10,000 records."),
         options.parsed("--from-time", "time", m_fromMs, localTime,
                        "Sample from this time on: ISO 8601, or milliseconds since the epoch.")});
    options.number("--max-messages", "n", m_records, 1, limits::sampledRecords,
                   "Sample at most this many records. Default: 100000.");
}

SampleRequest SampleArguments::request() const
{
    SampleRequest request{.records = m_records.value_or(limits::sampledRecords)};
    if (m_fromMs) {
        request.from = AtTime{*m_fromMs};
    } else if (m_fromBeginning) {
        request.from = SampleRequest::WholeLog{};
    }
    return request;
}

} // namespace topicscope::cli
