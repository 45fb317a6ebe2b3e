#include "models/messages/retry_file.h"

#include "models/base/buffered_file.h"
#include "models/messages/record_json.h"

#include <unordered_set>

namespace topicscope {

std::int64_t countOf(Undelivered kind, const ImportStatus& status)
{
    const std::int64_t unknown = status.report.unknown();
    return kind == Undelivered::Unknown ? unknown : status.records - status.report.delivered - unknown;
}

Result<> saveUndelivered(Undelivered kind, const RecordFile& source, const ImportStatus& status, const QString& path)
{
    std::unordered_set<std::int64_t> wanted;
    for (const FailedDeliveries& failure : status.report.failures) {
        if (failure.error.leavesDoubt() == (kind == Undelivered::Unknown)) {
            wanted.insert(failure.numbers.begin(), failure.numbers.end());
        }
    }
    BufferedFile file(path);
    std::int64_t number = 0;
    const auto copied = source.read([&](const Draft& draft, double) -> Result<> {
        const bool keep = wanted.contains(number) || (kind == Undelivered::NotStored && number >= status.sent);
        ++number;
        file.pending() += keep ? jsonLineOf(draft) : "";
        return file.flushIfFull();
    });
    if (copied && number != status.records) {
        return invalid("The file has changed since it was sent, so the records to retry cannot be identified.");
    }
    return copied.and_then([&](const QStringList&) { return file.commit(); });
}

} // namespace topicscope
