#include "models/kafka/topic_admin.h"

#include "models/base/task.h"
#include "models/cluster/limits.h"
#include "models/kafka/config_source.h"
#include "models/kafka/errors.h"

#include <QHash>

#include <array>
#include <atomic>
#include <span>

namespace topicscope::kafka {
namespace {

using Resource = Owned<rd_kafka_ConfigResource_t, rd_kafka_ConfigResource_destroy>;
using Reason = std::array<char, 256>;

// librdkafka searches the request once for each resource in the reply.
constexpr qsizetype topicsPerRequest = 200;

Failure emptyReply()
{
    return fail(ErrorKind::Other, "The broker's reply did not include the topic.");
}

template <class Accessor>
Result<> topicResult(const Result<Event>& event, Accessor topics)
{
    if (!event) {
        return Failure(event.error());
    }
    const auto results = items(event->get(), topics);
    if (results.empty()) {
        return emptyReply();
    }
    return check(rd_kafka_topic_result_error(results[0]), rd_kafka_topic_result_error_string(results[0]));
}

Result<> checkRange(const char* what, std::optional<int> value, int most)
{
    if (value && (*value < 1 || *value > most)) {
        return fail(ErrorKind::InvalidInput, QString("The %1 must be from 1 to %2.").arg(what).arg(most));
    }
    return {};
}

Result<> checkResource(const rd_kafka_ConfigResource_t* resource)
{
    return check(rd_kafka_ConfigResource_error(resource), rd_kafka_ConfigResource_error_string(resource));
}

Result<Configs> configsOf(const rd_kafka_ConfigResource_t* resource)
{
    return checkResource(resource).map([resource] {
        Configs configs;
        for (const auto* entry : items(resource, rd_kafka_ConfigResource_configs)) {
            const char* value = rd_kafka_ConfigEntry_value(entry);
            configs.push_back({.name = rd_kafka_ConfigEntry_name(entry),
                               .value = value ? std::optional<QString>(value) : std::nullopt,
                               .source = configSourceOf(rd_kafka_ConfigEntry_source(entry)),
                               .readOnly = rd_kafka_ConfigEntry_is_read_only(entry) == 1,
                               .sensitive = rd_kafka_ConfigEntry_is_sensitive(entry) == 1});
        }
        return configs;
    });
}

Resource topicResource(const QString& topic)
{
    return Resource(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_TOPIC, qUtf8Printable(topic)));
}

Result<Resource> alteredResource(const ConfigUpdate& update)
{
    Resource resource = topicResource(update.name);
    if (!resource) {
        return noSuchTopic(update.name);
    }
    for (const auto& [key, value] : update.values) {
        const QByteArray text = value.value_or(QString()).toUtf8();
        if (const Owned<rd_kafka_error_t, rd_kafka_error_destroy> error{rd_kafka_ConfigResource_add_incremental_config(
                resource.get(), qUtf8Printable(key),
                value ? RD_KAFKA_ALTER_CONFIG_OP_TYPE_SET : RD_KAFKA_ALTER_CONFIG_OP_TYPE_DELETE,
                value ? text.constData() : nullptr)}) {
            return Failure(explain(RD_KAFKA_RESP_ERR_INVALID_CONFIG, rd_kafka_error_string(error.get())));
        }
    }
    return resource;
}

std::vector<Result<>> alterInOneRequest(const AdminCall& call, std::span<const ConfigUpdate> updates, bool validateOnly)
{
    std::vector<Result<Resource>> owned;
    std::vector<rd_kafka_ConfigResource_t*> resources;
    for (const ConfigUpdate& update : updates) {
        if (const auto& resource = owned.emplace_back(alteredResource(update))) {
            resources.push_back(resource->get());
        }
    }
    const auto send = [&](auto* options, auto* queue) {
        rd_kafka_AdminOptions_set_validate_only(options, validateOnly ? 1 : 0, nullptr, 0);
        rd_kafka_IncrementalAlterConfigs(call.client->get(), resources.data(), resources.size(), options, queue);
    };
    const Result<Event> event = resources.empty() ? emptyReply() : call(send);
    QHash<QString, Result<>> answers;
    if (event) {
        for (const auto* resource : items(event->get(), rd_kafka_IncrementalAlterConfigs_result_resources)) {
            answers[rd_kafka_ConfigResource_name(resource)] = checkResource(resource);
        }
    }
    const Failure missing = event ? leftOutOfReply("the topic") : Failure(event.error());
    std::vector<Result<>> results;
    for (size_t i = 0; i < updates.size(); ++i) {
        const QString& topic = updates[i].name;
        results.push_back(withMissingPermission("AlterConfigs on topic " + topic,
                                                owned[i] ? answers.value(topic, missing) : Failure(owned[i].error())));
    }
    return results;
}

} // namespace

std::vector<Result<Configs>> describeConfigs(const AdminCall& call, const QStringList& topics)
{
    std::vector<Result<Configs>> results(topics.size());
    std::atomic<const Result<Configs>*> failed = nullptr;
    inParallel((topics.size() + topicsPerRequest - 1) / topicsPerRequest, [&](qsizetype request) {
        const qsizetype first = request * topicsPerRequest;
        const QStringList names = topics.mid(first, topicsPerRequest);
        // The remaining requests would each wait out the same failure.
        if (failed) {
            std::fill_n(results.begin() + first, names.size(), *failed);
            return;
        }
        std::vector<Resource> owned;
        std::vector<rd_kafka_ConfigResource_t*> resources;
        for (const QString& name : names) {
            if (Resource resource = topicResource(name)) {
                resources.push_back(owned.emplace_back(std::move(resource)).get());
            }
        }
        const auto event = call([&](auto* options, auto* queue) {
            rd_kafka_DescribeConfigs(call.client->get(), resources.data(), resources.size(), options, queue);
        });
        if (!event) {
            std::fill_n(results.begin() + first, names.size(), Failure(event.error()));
            failed = &results[first];
            return;
        }
        QHash<QString, const rd_kafka_ConfigResource_t*> replies;
        for (const auto* resource : items(event->get(), rd_kafka_DescribeConfigs_result_resources)) {
            replies.insert(rd_kafka_ConfigResource_name(resource), resource);
        }
        std::ranges::transform(names, results.begin() + first, [&](const QString& name) -> Result<Configs> {
            return replies.contains(name)
                       ? withMissingPermission("DescribeConfigs on topic " + name, configsOf(replies.value(name)))
                       : emptyReply();
        });
    });
    return results;
}

Result<Configs> describeBrokerConfigs(const AdminCall& call, int broker)
{
    const Resource resource(rd_kafka_ConfigResource_new(RD_KAFKA_RESOURCE_BROKER, QByteArray::number(broker)));
    auto* only = resource.get();
    return call([&](auto* options, auto* queue) {
               rd_kafka_DescribeConfigs(call.client->get(), &only, 1, options, queue);
           })
        .and_then([](const Event& event) {
            const auto results = items(event.get(), rd_kafka_DescribeConfigs_result_resources);
            return results.empty() ? emptyReply() : configsOf(results[0]);
        });
}

Result<> createTopic(const AdminCall& call, const NewTopic& topic)
{
    for (const auto& valid : {checkRange("partition count", topic.partitions, limits::partitions),
                              checkRange("replication factor", topic.replicationFactor, limits::replicationFactor)}) {
        if (!valid) {
            return valid;
        }
    }
    Reason reason{};
    const bool placed = !topic.assignment.empty();
    const Owned<rd_kafka_NewTopic_t, rd_kafka_NewTopic_destroy> request(rd_kafka_NewTopic_new(
        qUtf8Printable(topic.name), placed ? static_cast<int>(topic.assignment.size()) : topic.partitions.value_or(-1),
        placed ? -1 : topic.replicationFactor.value_or(-1), reason.data(), reason.size()));
    if (!request) {
        return fail(ErrorKind::InvalidInput, "The topic cannot be created with these values.", reason.data());
    }
    for (int partition = 0; partition < std::ssize(topic.assignment); ++partition) {
        std::vector<int> brokers = topic.assignment[partition];
        rd_kafka_NewTopic_set_replica_assignment(request.get(), partition, brokers.data(), brokers.size(),
                                                 reason.data(), reason.size());
    }
    for (const auto& [key, value] : topic.configs.asKeyValueRange()) {
        rd_kafka_NewTopic_set_config(request.get(), qUtf8Printable(key), qUtf8Printable(value));
    }
    auto* only = request.get();
    return topicResult(
        call([&](auto* options, auto* queue) { rd_kafka_CreateTopics(call.client->get(), &only, 1, options, queue); }),
        rd_kafka_CreateTopics_result_topics);
}

Result<> growTopic(const AdminCall& call, const QString& topic, int partitions)
{
    if (auto valid = checkRange("partition count", partitions, limits::partitions); !valid) {
        return valid;
    }
    Reason reason{};
    const Owned<rd_kafka_NewPartitions_t, rd_kafka_NewPartitions_destroy> request(
        rd_kafka_NewPartitions_new(qUtf8Printable(topic), partitions, reason.data(), reason.size()));
    if (!request) {
        return fail(ErrorKind::InvalidInput, "The topic cannot be given that number of partitions.", reason.data());
    }
    auto* only = request.get();
    return topicResult(call([&](auto* options, auto* queue) {
                           rd_kafka_CreatePartitions(call.client->get(), &only, 1, options, queue);
                       }),
                       rd_kafka_CreatePartitions_result_topics);
}

std::vector<Result<>> alterConfigs(const AdminCall& call, const std::vector<ConfigUpdate>& updates, bool validateOnly)
{
    std::vector<Result<>> results;
    for (size_t first = 0; first < updates.size(); first += topicsPerRequest) {
        const auto some = std::span(updates).subspan(first, std::min<size_t>(topicsPerRequest, updates.size() - first));
        std::ranges::move(alterInOneRequest(call, some, validateOnly), std::back_inserter(results));
    }
    return results;
}

Result<> deleteTopic(const AdminCall& call, const QString& topic)
{
    const Owned<rd_kafka_DeleteTopic_t, rd_kafka_DeleteTopic_destroy> request(
        rd_kafka_DeleteTopic_new(qUtf8Printable(topic)));
    auto* only = request.get();
    return topicResult(
        call([&](auto* options, auto* queue) { rd_kafka_DeleteTopics(call.client->get(), &only, 1, options, queue); }),
        rd_kafka_DeleteTopics_result_topics);
}

Result<Election> electPreferredLeaders(const AdminCall& call, const Topic& topic)
{
    if (topic.partitions.empty()) {
        return Election{};
    }
    const PartitionList partitions(rd_kafka_topic_partition_list_new(topic.partitionCount()));
    rd_kafka_topic_partition_list_add_range(partitions.get(), qUtf8Printable(topic.name), 0,
                                            topic.partitionCount() - 1);
    const Owned<rd_kafka_ElectLeaders_t, rd_kafka_ElectLeaders_destroy> request(
        rd_kafka_ElectLeaders_new(RD_KAFKA_ELECTION_TYPE_PREFERRED, partitions.get()));
    const auto event = call(
        [&](auto* options, auto* queue) { rd_kafka_ElectLeaders(call.client->get(), request.get(), options, queue); });
    if (!event) {
        return Failure(event.error());
    }
    Election election;
    for (const auto* result : items(event->get(), rd_kafka_ElectLeaders_result_partitions)) {
        const rd_kafka_error_t* error = rd_kafka_topic_partition_result_error(result);
        const auto code = rd_kafka_error_code(error);
        if (code == RD_KAFKA_RESP_ERR_NO_ERROR) {
            election.moved.push_back(rd_kafka_topic_partition_result_partition(result)->partition);
        } else if (code != RD_KAFKA_RESP_ERR_ELECTION_NOT_NEEDED) {
            election.refused.insert(rd_kafka_topic_partition_result_partition(result)->partition,
                                    explain(code, rd_kafka_error_string(error)));
        }
    }
    return election;
}

Result<std::int64_t> deleteRecords(const AdminCall& call, const TopicPartition& place, std::int64_t before)
{
    // Kafka would read -1 as "delete every record".
    if (before < 0) {
        return fail(ErrorKind::InvalidInput, "An offset cannot be negative.");
    }
    const PartitionList offsets(rd_kafka_topic_partition_list_new(1));
    rd_kafka_topic_partition_list_add(offsets.get(), qUtf8Printable(place.topic), place.partition)->offset = before;
    const Owned<rd_kafka_DeleteRecords_t, rd_kafka_DeleteRecords_destroy> request(
        rd_kafka_DeleteRecords_new(offsets.get()));
    auto* only = request.get();
    const auto event =
        call([&](auto* options, auto* queue) { rd_kafka_DeleteRecords(call.client->get(), &only, 1, options, queue); });
    if (!event) {
        return Failure(event.error());
    }
    const auto* results = rd_kafka_DeleteRecords_result_offsets(event->get());
    if (results->cnt == 0) {
        return emptyReply();
    }
    if (results->elems->err == RD_KAFKA_RESP_ERR_POLICY_VIOLATION) {
        return fail(ErrorKind::InvalidInput, "Records cannot be deleted from a topic that is only compacted.",
                    rd_kafka_err2str(results->elems->err), "Its cleanup.policy must include delete.");
    }
    return check(results->elems->err, nullptr).map([&] { return results->elems->offset; });
}

} // namespace topicscope::kafka
