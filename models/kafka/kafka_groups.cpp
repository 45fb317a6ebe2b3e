#include "models/kafka/kafka_groups.h"

#include "models/base/clock.h"
#include "models/cluster/gate.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/errors.h"

#include <algorithm>

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

constexpr auto readTimeout = 8s;
constexpr auto changeTimeout = 15s;
// librdkafka sends a request for each group, all at once.
constexpr qsizetype groupsAtOnce = 200;

Group groupOf(const char* name, rd_kafka_consumer_group_state_t state, rd_kafka_consumer_group_type_t type)
{
    const bool newProtocol = type == RD_KAFKA_CONSUMER_GROUP_TYPE_CONSUMER;
    Group group{.name = name,
                .state = rd_kafka_consumer_group_state_name(state),
                .protocol = newProtocol ? "consumer" : "classic",
                .active = state != RD_KAFKA_CONSUMER_GROUP_STATE_EMPTY && state != RD_KAFKA_CONSUMER_GROUP_STATE_DEAD};
    if (state == RD_KAFKA_CONSUMER_GROUP_STATE_UNKNOWN) {
        // librdkafka has no names for the new protocol's Assigning and Reconciling. Old brokers list no state.
        group.state = newProtocol ? "Rebalancing" : "";
    }
    return group;
}

std::span<const rd_kafka_topic_partition_t> entries(const rd_kafka_topic_partition_list_t* list)
{
    return list ? std::span(list->elems, list->cnt) : std::span<rd_kafka_topic_partition_t>();
}

GroupMember memberOf(const rd_kafka_MemberDescription_t* description)
{
    GroupMember member{rd_kafka_MemberDescription_consumer_id(description),
                       rd_kafka_MemberDescription_client_id(description), rd_kafka_MemberDescription_host(description),
                       rd_kafka_MemberDescription_group_instance_id(description)};
    // Java prints an address as "hostname/IP", and brokers leave the host name empty.
    member.host = member.host.section('/', -1);
    for (const auto& each :
         entries(rd_kafka_MemberAssignment_partitions(rd_kafka_MemberDescription_assignment(description)))) {
        member.assignment.push_back({each.topic, each.partition});
    }
    std::ranges::sort(member.assignment, std::less());
    return member;
}

Result<Group> groupOf(const rd_kafka_ConsumerGroupDescription_t* description)
{
    const char* name = rd_kafka_ConsumerGroupDescription_group_id(description);
    const auto state = rd_kafka_ConsumerGroupDescription_state(description);
    if (const auto valid = check(rd_kafka_ConsumerGroupDescription_error(description)); !valid) {
        return Failure(valid.error());
    }
    if (state == RD_KAFKA_CONSUMER_GROUP_STATE_DEAD) {
        return noSuchGroup(name);
    }
    Group group = groupOf(name, state, rd_kafka_ConsumerGroupDescription_type(description));
    group.assignor = rd_kafka_ConsumerGroupDescription_partition_assignor(description);
    if (const rd_kafka_Node_t* node = rd_kafka_ConsumerGroupDescription_coordinator(description)) {
        group.coordinator = rd_kafka_Node_id(node);
    }
    for (size_t i = 0; i < rd_kafka_ConsumerGroupDescription_member_count(description); ++i) {
        group.members.push_back(memberOf(rd_kafka_ConsumerGroupDescription_member(description, i)));
    }
    std::ranges::sort(group.members, {}, &GroupMember::id);
    return group;
}

/// Parses a reply that holds one group, with or without offsets.
template <class Accessor>
Result<Commits> commitsOf(rd_kafka_event_t* event, Accessor groups)
{
    if (const auto valid = check(rd_kafka_event_error(event), rd_kafka_event_error_string(event)); !valid) {
        return Failure(valid.error());
    }
    const auto results = items(event, groups);
    if (results.empty()) {
        return fail(ErrorKind::Other, "The broker's reply left out the group.");
    }
    return check(rd_kafka_group_result_error(results[0])).map([&] {
        Commits commits;
        for (const auto& each : entries(rd_kafka_group_result_partitions(results[0]))) {
            // A negative offset means that there is no commit, and must not be used to compute lag.
            if (each.err || each.offset >= 0) {
                commits.emplace(TopicPartition{each.topic, each.partition},
                                check(each.err, nullptr).map([&] { return each.offset; }));
            }
        }
        return commits;
    });
}

class KafkaGroups : public GroupAdmin {
public:
    explicit KafkaGroups(rd_kafka_t* client) : m_client(client) {}

    [[nodiscard]] GroupKind kind() const override { return GroupKind::ConsumerGroup; }

    Result<GroupList> list(std::stop_token stop) override
    {
        const auto event = AdminCall{m_client, readTimeout, stop}(
            [&](auto* options, auto* queue) { rd_kafka_ListConsumerGroups(m_client, options, queue); });
        if (!event) {
            return Failure(event.error());
        }
        GroupList list;
        for (const auto* each : items(event->get(), rd_kafka_ListConsumerGroups_result_valid)) {
            list.groups.push_back(groupOf(rd_kafka_ConsumerGroupListing_group_id(each),
                                          rd_kafka_ConsumerGroupListing_state(each),
                                          rd_kafka_ConsumerGroupListing_type(each)));
        }
        for (const auto* error : items(event->get(), rd_kafka_ListConsumerGroups_result_errors)) {
            list.gap = explain(rd_kafka_error_code(error), rd_kafka_error_string(error));
            list.gap->summary = "A broker did not list its groups, so some may be missing.";
        }
        // Two brokers list a group while it moves between them.
        std::ranges::sort(list.groups, {}, &Group::name);
        list.groups.erase(std::ranges::unique(list.groups, {}, &Group::name).begin(), list.groups.end());
        return list;
    }

    std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) override
    {
        std::vector<Result<Group>> results;
        for (qsizetype first = 0; first < groups.size(); first += groupsAtOnce) {
            std::vector<QByteArray> owned;
            std::vector<const char*> names;
            for (const QString& name : groups.mid(first, groupsAtOnce)) {
                names.push_back(owned.emplace_back(name.toUtf8()).constData());
            }
            const auto event = AdminCall{m_client, readTimeout, stop}([&](auto* options, auto* queue) {
                rd_kafka_DescribeConsumerGroups(m_client, names.data(), names.size(), options, queue);
            });
            if (!event) {
                results.resize(groups.size(), Failure(event.error()));
                break;
            }
            for (const auto* each : items(event->get(), rd_kafka_DescribeConsumerGroups_result_groups)) {
                results.push_back(
                    withMissingPermission("Describe on group " + groups[std::ssize(results)], groupOf(each)));
            }
        }
        return results;
    }

    std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) override
    {
        std::vector<Result<Commits>> results(groups.size(), cancelled());
        const Queue replies(rd_kafka_queue_new(m_client));
        const Options options = AdminCall{m_client, readTimeout}.options();
        qsizetype sent = 0;
        qsizetype answered = 0;
        for (; answered < groups.size() && !stop.stop_requested(); ++answered) {
            for (; sent < std::min(groups.size(), answered + groupsAtOnce); ++sent) {
                const Owned<rd_kafka_ListConsumerGroupOffsets_t, rd_kafka_ListConsumerGroupOffsets_destroy> request(
                    rd_kafka_ListConsumerGroupOffsets_new(qUtf8Printable(groups[sent]), nullptr));
                auto* only = request.get();
                rd_kafka_AdminOptions_set_opaque(options.get(), &results[sent]);
                rd_kafka_ListConsumerGroupOffsets(m_client, &only, 1, options.get(), replies.get());
            }
            const Event event = nextEvent(replies.get(), Clock::now() + readTimeout + 1s, stop);
            if (!event) {
                break;
            }
            auto* result = static_cast<Result<Commits>*>(rd_kafka_event_opaque(event.get()));
            *result = withMissingPermission("Describe on group " + groups[result - results.data()],
                                            commitsOf(event.get(), rd_kafka_ListConsumerGroupOffsets_result_groups));
        }
        if (!stop.stop_requested()) {
            std::ranges::replace(results, Result<Commits>(cancelled()),
                                 Result<Commits>(Failure(explain(RD_KAFKA_RESP_ERR__TIMED_OUT))));
        }
        const auto deadline = Clock::now() + replyWaitAfterStop;
        while (answered < sent && nextEvent(replies.get(), deadline, {})) {
            ++answered;
        }
        return results;
    }

    Result<Commits> commit(const Permit& /*permit*/, const QString& group,
                           const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop) override
    {
        const PartitionList list(rd_kafka_topic_partition_list_new(static_cast<int>(offsets.size())));
        for (const auto& [place, offset] : offsets) {
            rd_kafka_topic_partition_list_add(list.get(), qUtf8Printable(place.topic), place.partition)->offset =
                offset;
        }
        const Owned<rd_kafka_AlterConsumerGroupOffsets_t, rd_kafka_AlterConsumerGroupOffsets_destroy> request(
            rd_kafka_AlterConsumerGroupOffsets_new(qUtf8Printable(group), list.get()));
        auto* only = request.get();
        return AdminCall{m_client, changeTimeout, stop}([&](auto* options, auto* queue) {
                   rd_kafka_AlterConsumerGroupOffsets(m_client, &only, 1, options, queue);
               })
            .and_then([&](const Event& event) {
                auto outcome = commitsOf(event.get(), rd_kafka_AlterConsumerGroupOffsets_result_groups);
                return withMissingPermission("Read on group " + group, outcome).map([&](Commits commits) {
                    for (auto& [place, each] : commits) {
                        each = withMissingPermission(QString("Read on group %1 or on topic %2").arg(group, place.topic),
                                                     each)
                                   .map_error(inDoubtUnlessRefused);
                    }
                    return commits;
                });
            });
    }

    Result<> remove(const Permit& /*permit*/, const QString& group, std::stop_token stop) override
    {
        const Owned<rd_kafka_DeleteGroup_t, rd_kafka_DeleteGroup_destroy> request(
            rd_kafka_DeleteGroup_new(qUtf8Printable(group)));
        auto* only = request.get();
        const auto event = AdminCall{m_client, changeTimeout, stop}(
            [&](auto* options, auto* queue) { rd_kafka_DeleteGroups(m_client, &only, 1, options, queue); });
        const auto result =
            event ? commitsOf(event->get(), rd_kafka_DeleteGroups_result_groups) : Failure(event.error());
        if (!result) {
            return result.error().kind == ErrorKind::NotFound
                       ? noSuchGroup(group)
                       : Failure(withMissingPermission("Delete on group " + group, result.error()));
        }
        return {};
    }

private:
    rd_kafka_t* m_client;
};

} // namespace

std::unique_ptr<GroupAdmin> createGroupAdmin(rd_kafka_t* client)
{
    return std::make_unique<KafkaGroups>(client);
}

} // namespace topicscope::kafka
