#include "models/lab/scratch_topic.h"

#include "models/cluster/changes.h"

#include <QRandomGenerator>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

/// If the program dies before it can remove the scratch topic, its records at least expire.
const QMap<QString, QString> scratchConfigs{{"retention.ms", "7200000"}, {"cleanup.policy", "delete"}};
/// How long to wait for the topic to appear after a creation request that got no answer.
constexpr auto lateCreationTime = 20s;
constexpr int removalAttempts = 3;

QString scratchName(const Metadata& metadata)
{
    const bool elsewhere = !metadata.namespaces.isEmpty() && !metadata.namespaces.contains(defaultNamespace);
    return (elsewhere ? metadata.namespaces.front() + '/' : "") +
           QString::asprintf("topicscope-lab-%08x", QRandomGenerator::global()->generate());
}

bool awaitListing(Cluster& cluster, const QString& topic, const std::stop_token& stop)
{
    const auto deadline = Clock::now() + lateCreationTime;
    do {
        if (const auto metadata = cluster.metadata(Cluster::Detail::None, stop); metadata && metadata->find(topic)) {
            return true;
        }
    } while (Clock::now() < deadline && sleepUntil(Clock::now() + 500ms, stop));
    return false;
}

/// Unlike `deleteTopic`, this reads no old values first. None are of interest, and a closing window has little time.
Result<> deleteAtOnce(const GatedCluster& cluster, const QString& topic)
{
    return cluster.gate().pass({"Delete topic " + topic}, {}, [&](const Permit& permit) {
        return cluster->topicAdmin()->deleteTopic(permit, topic, {});
    });
}

} // namespace

NewTopic planScratchTopic(Cluster& cluster, const Metadata& metadata, int partitions)
{
    NewTopic topic{cluster.fullName(scratchName(metadata)), partitions};
    if (cluster.replicaAdmin()) {
        topic.replicationFactor = std::clamp(static_cast<int>(metadata.brokers.size()), 1, 3);
    }
    if (cluster.topicConfigEditor()) {
        topic.configs = scratchConfigs;
    }
    return topic;
}

Result<> createScratchTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop)
{
    const auto created = createTopic(cluster, topic, {});
    if (created) {
        return {};
    }
    const Error& error = created.error();
    if (error.kind != ErrorKind::OutcomeUnknown) {
        return fail(error.kind, QString("The scratch topic %1 could not be created.").arg(topic.name), error.text());
    }
    const bool appeared = awaitListing(*cluster, topic.name, stop);
    if (auto removed = removeScratchTopic(cluster, topic, stop); !removed) {
        return removed;
    }
    return fail(
        error.kind,
        QString("The cluster did not confirm the scratch topic %1 in time, so nothing was run.").arg(topic.name),
        error.detail,
        appeared ? "The topic was created late, and has been removed."
                 : "The topic does not exist now. If it appears later, delete it.");
}

Result<> removeScratchTopic(const GatedCluster& cluster, const NewTopic& topic, const std::stop_token& stop)
{
    auto removed = deleteAtOnce(cluster, topic.name);
    const auto worthRepeating = [&] {
        return !removed && removed.error().kind == ErrorKind::OutcomeUnknown && !stop.stop_requested();
    };
    for (int attempt = 1; attempt < removalAttempts && worthRepeating(); ++attempt) {
        removed = deleteAtOnce(cluster, topic.name);
    }
    if (removed || removed.error().kind == ErrorKind::NotFound) {
        return {};
    }
    return fail(removed.error().kind, QString("The scratch topic %1 could not be removed.").arg(topic.name),
                removed.error().text(),
                topic.configs.isEmpty() ? "Delete it by hand." : "Its records expire in two hours.");
}

} // namespace topicscope
