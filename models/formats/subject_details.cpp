#include "models/formats/subject_details.h"

#include "models/base/format.h"
#include "models/formats/schema_diff.h"

namespace topicscope {
namespace {

/// Each costs a request.
constexpr qsizetype mostReferrers = 20;

Result<> showChanges(const RegistryClient& registry, SubjectDetails& details, int compared, const std::stop_token& stop)
{
    return readVersion(registry, details.schema.subject, compared, stop)
        .and_then([&](const SubjectVersion& other) {
            return other.version < details.schema.version ? diffSchemas(other, details.schema)
                                                          : diffSchemas(details.schema, other);
        })
        .map([&](const QStringList& lines) {
            const auto count = [&](char sign) {
                return std::ranges::count_if(lines, [sign](const QString& line) { return line.startsWith(sign); });
            };
            details.text = lines.join('\n');
            details.changes = QString("From version %1 to %2: %3 added, %4 removed")
                                  .arg(std::min(compared, details.schema.version))
                                  .arg(std::max(compared, details.schema.version))
                                  .arg(format::counted(count('+'), "line"), format::count(count('-')));
        });
}

} // namespace

Result<SubjectDetails> readSubjectDetails(const RegistryClient& registry, const QString& subject, int version,
                                          int compared, const std::stop_token& stop)
{
    const auto versions = listVersions(registry, subject, stop);
    const auto schema = versions.and_then([&](const QList<int>& all) {
        return readVersion(registry, subject, all.contains(version) ? version : 0, stop);
    });
    if (!schema) {
        return Failure(schema.error());
    }
    SubjectDetails details{*versions, *schema, readCompatibility(registry, subject, stop), {}, schema->readableText()};
    for (const int id :
         referringIds(registry, subject, schema->version, stop).value_or(QList<int>()).mid(0, mostReferrers)) {
        if (const auto holders = versionsWithId(registry, {.number = id}, subject, stop)) {
            details.referrers.push_back(holders->front());
        }
    }
    const bool comparing = versions->contains(compared) && compared != schema->version;
    return (comparing ? showChanges(registry, details, compared, stop) : Result<>()).map([&] { return details; });
}

} // namespace topicscope
