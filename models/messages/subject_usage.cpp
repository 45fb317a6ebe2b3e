#include "models/messages/subject_usage.h"

#include "models/base/format.h"
#include "models/base/task.h"
#include "models/messages/topic_readers.h"

#include <atomic>

namespace topicscope {
namespace {

constexpr int recordsForUsage = 20;

Result<std::set<std::int64_t>> idsOfSubject(const RegistryClient& registry, const QString& subject,
                                            const std::stop_token& stop)
{
    return listVersions(registry, subject, stop)
        .and_then([&](const QList<int>& versions) -> Result<std::set<std::int64_t>> {
            std::set<std::int64_t> ids;
            for (const int version : versions) {
                const auto schema = readVersion(registry, subject, version, stop);
                if (!schema) {
                    return Failure(schema.error());
                }
                ids.insert(schema->id);
            }
            return ids;
        });
}

} // namespace

QString SubjectUse::evidence() const
{
    if (!byRecords) {
        return "by its name";
    }
    return byName ? "by its name and its records" : "by its records";
}

QString SubjectUsage::summary() const
{
    return QString("Looked at the newest %1 records in each of %2.")
               .arg(recordsForUsage)
               .arg(format::counted(searched, "topic")) +
           (unread > 0 ? QString(" %1 more could not be read.").arg(format::count(unread)) : "");
}

Result<SubjectUsage> findSubjectUsage(Cluster& cluster, const std::shared_ptr<SchemaRegistry>& registry,
                                      const QString& subject, const std::function<void(double)>& progress,
                                      const std::stop_token& stop)
{
    const auto ids = idsOfSubject(registry->client(), subject, stop);
    const auto metadata = cluster.metadata(Cluster::Detail::None, stop);
    if (const auto error = firstError(ids, metadata)) {
        return Failure(*error);
    }
    const auto belongs = [&](const SchemaId& id) {
        if (id.kind == SchemaId::Kind::Number) {
            return ids->contains(id.number);
        }
        const auto holders = versionsWithId(registry->client(), id, subject, stop);
        return holders && holders->front().subject == subject;
    };
    std::vector<Topic> topics = metadata->topics;
    std::erase_if(topics, [](const Topic& topic) { return topic.internal; });
    std::vector<Result<bool>> used(topics.size());
    std::atomic<int> done = 0;
    inParallel(std::ssize(topics), [&](qsizetype i) {
        used[i] = (stop.stop_requested() ? cancelled()
                                         : recentSchemaIds(cluster, topics[i].name, recordsForUsage, registry, stop))
                      .map([&](const auto& named) {
                          return std::ranges::any_of(named[0], belongs) || std::ranges::any_of(named[1], belongs);
                      });
        progress(1.0 * ++done / topics.size());
    });
    SubjectUsage usage;
    for (size_t i = 0; i < topics.size(); ++i) {
        ++(used[i] ? usage.searched : usage.unread);
        if (const SubjectUse use{topics[i].name, topics[i].name == topicNamedBy(subject), used[i].value_or(false)};
            use.byName || use.byRecords) {
            usage.topics.push_back(use);
        }
    }
    return stop.stop_requested() ? cancelled() : Result<SubjectUsage>(usage);
}

} // namespace topicscope
