#include "models/kafka/kafka_groups.h"

#include "models/cluster/gate.h"
#include "models/kafka/admin_call.h"
#include "models/kafka/coordinators.h"
#include "models/kafka/errors.h"
#include "models/kafka/group_descriptions.h"
#include "models/kafka/share_offsets.h"
#include "models/kafka/wire/commit_messages.h"
#include "models/kafka/wire/group_messages.h"

namespace topicscope::kafka {
namespace {

using namespace std::chrono_literals;

constexpr auto groupReadTime = 8s;
constexpr auto groupChangeTime = 15s;
/// A coordinator waits up to 5 s for its replicas.
constexpr auto groupChangePatience = 10s;
constexpr qsizetype groupsPerOffsetFetch = 100;
constexpr int firstBatchedOffsetFetchVersion = 8;

Result<Commits> commitsOf(std::int16_t errorCode, const std::vector<wire::OffsetFetchResponse::Topic>& topics)
{
    if (errorCode != 0) {
        return Failure(explainCode(errorCode));
    }
    Commits commits;
    for (const auto& topic : topics) {
        const QString name = QString::fromStdString(topic.name);
        for (const auto& each : topic.partitions) {
            // A negative offset means that there is no commit, and must not be used to compute lag.
            if (each.errorCode != 0 || each.committedOffset >= 0) {
                commits.emplace(TopicPartition{name, each.partitionIndex},
                                checkCode(each.errorCode).map([&] { return each.committedOffset; }));
            }
        }
    }
    return commits;
}

std::vector<Result<Commits>> fetchConsumerCommits(wire::Channel& coordinator, const QStringList& groups,
                                                  bool requireStable, const std::stop_token& stop)
{
    const auto version = coordinator.version(wire::OffsetFetchRequest::api, stop);
    if (!version) {
        return {static_cast<size_t>(groups.size()), Failure(version.error())};
    }
    const qsizetype perRequest = *version >= firstBatchedOffsetFetchVersion ? groupsPerOffsetFetch : 1;
    std::vector<wire::OffsetFetchRequest> requests;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        if (i % perRequest == 0) {
            requests.push_back({.groupId = groups[i].toStdString(), .requireStable = requireStable});
        }
        requests.back().groups.push_back({.groupId = groups[i].toStdString()});
    }
    const auto replies = coordinator.callAll(std::move(requests), {stop});
    std::vector<Result<Commits>> results;
    results.reserve(groups.size());
    for (qsizetype i = 0; i < groups.size(); ++i) {
        results.push_back(replies[i / perRequest].and_then([&](const wire::Reply<wire::OffsetFetchResponse>& reply) {
            if (reply.version < firstBatchedOffsetFetchVersion && i % perRequest == 0) {
                return commitsOf(reply.errorCode, reply.topics);
            }
            const auto found =
                std::ranges::find(reply.groups, groups[i].toStdString(), &wire::OffsetFetchResponse::Group::groupId);
            return found == reply.groups.end() ? groupLeftOut() : commitsOf(found->errorCode, found->topics);
        }));
    }
    return results;
}

/// A coordinator answers for a share group as for a group without commits.
std::vector<Result<Commits>> fetchCommits(wire::Channel& coordinator, const QStringList& groups, bool requireStable,
                                          const std::stop_token& stop)
{
    auto results = fetchConsumerCommits(coordinator, groups, requireStable, stop);
    QStringList bare;
    std::vector<qsizetype> indexes;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        if (results[i] ? results[i]->empty() : results[i].error().kind == ErrorKind::NotFound) {
            bare.append(groups[i]);
            indexes.push_back(i);
        }
    }
    const auto shared = areShareGroups(coordinator, bare, stop);
    for (qsizetype i = 0; i < bare.size(); ++i) {
        if (!shared[i]) {
            results[indexes[i]] = Failure(shared[i].error());
        } else if (*shared[i]) {
            results[indexes[i]] =
                readShareOffsets(coordinator, {bare[i]}, stop).front().map([](const ShareOffsets& offsets) {
                    return offsets.starts;
                });
        }
    }
    return results;
}

using Offsets = std::map<TopicPartition, std::int64_t>;

wire::OffsetCommitRequest commitRequest(const QString& group, const Offsets& offsets)
{
    wire::OffsetCommitRequest request{.groupId = group.toStdString()};
    for (const auto& [place, offset] : offsets) {
        if (const std::string topic = place.topic.toStdString();
            request.topics.empty() || request.topics.back().name != topic) {
            request.topics.push_back({topic});
        }
        request.topics.back().partitions.push_back({.partitionIndex = place.partition, .committedOffset = offset});
    }
    return request;
}

Commits commitAnswers(const wire::OffsetCommitResponse& reply, const Offsets& offsets)
{
    Commits answers;
    for (const auto& [place, offset] : offsets) {
        answers[place] = leftOutOfReply("the partition");
    }
    for (const auto& topic : reply.topics) {
        for (const auto& each : topic.partitions) {
            if (const auto asked = offsets.find({QString::fromStdString(topic.name), each.partitionIndex});
                asked != offsets.end()) {
                answers[asked->first] = checkCode(each.errorCode).map([&] { return asked->second; });
            }
        }
    }
    return answers;
}

/// An error ends a change, but proves nothing if an earlier attempt may have taken effect.
Error afterDoubt(Error error, bool earlierDoubt)
{
    error.inconclusive |= earlierDoubt;
    error.beforeSending &= !earlierDoubt;
    return error;
}

class KafkaGroups : public GroupAdmin, public CommitDeletion {
public:
    explicit KafkaGroups(const Result<wire::SharedWire>& client)
        : m_client(client), m_coordinators(client.value_or(nullptr))
    {
    }

    [[nodiscard]] GroupKind kind() const override { return GroupKind::ConsumerGroup; }

    Result<GroupList> list(std::stop_token stop) override
    {
        return m_client.and_then([&](const wire::SharedWire& client) { return listGroups(*client, stop); });
    }

    std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) override
    {
        return read<Group>(groups, stop, [&](wire::Channel& coordinator, int broker, const QStringList& names) {
            auto described = describeGroups(coordinator, names, stop);
            for (auto& group : described) {
                if (group) {
                    group->coordinator = broker;
                }
            }
            return described;
        });
    }

    std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) override
    {
        return read<Commits>(groups, stop, [&](wire::Channel& coordinator, int /*broker*/, const QStringList& names) {
            return fetchCommits(coordinator, names, false, stop);
        });
    }

    Result<Commits> settledCommits(const QString& group, std::stop_token stop) override
    {
        auto settled =
            read<Commits>({group}, stop, [&](wire::Channel& coordinator, int /*broker*/, const QStringList& names) {
                return fetchCommits(coordinator, names, true, stop);
            }).front();
        // A partition is refused while a transaction has a commit pending on it, which need not block a change.
        const bool refused = settled && std::ranges::any_of(*settled, [](const auto& each) { return !each.second; });
        return refused ? commits({group}, stop).front() : settled;
    }

    Result<Commits> commit(const Permit& /*permit*/, const QString& group, const Offsets& offsets,
                           std::stop_token stop) override
    {
        Commits answers;
        bool doubt = false;
        const auto done = change(group, stop, doubt, [&](wire::Channel& coordinator, const wire::Wait& wait) {
            return areShareGroups(coordinator, {group}, stop)
                .front()
                .map_error(unsent)
                .and_then([&](bool share) {
                    return share ? alterShareOffsets(coordinator, group, offsets, wait)
                                 : coordinator.call(commitRequest(group, offsets), wait).map([&](const auto& reply) {
                                       return commitAnswers(reply, offsets);
                                   });
                })
                .and_then([&](const Commits& answered) -> Result<> {
                    answers = answered;
                    // A coordinator repeats an error of the whole group for each partition.
                    const auto passing = std::ranges::find_if(
                        answers, [](const auto& each) { return !each.second && each.second.error().temporary; });
                    return passing == answers.end() ? Result<>() : Failure(passing->second.error());
                });
        });
        return withMissingPermission("Read on group " + group, done).map([&] {
            for (auto& [place, each] : answers) {
                each =
                    withMissingPermission(QString("Read on group %1 or on topic %2").arg(group, place.topic), each)
                        .map_error([&](const Error& error) { return inDoubtUnlessRefused(afterDoubt(error, doubt)); });
            }
            return answers;
        });
    }

    Result<> remove(const Permit& /*permit*/, const QString& group, std::stop_token stop) override
    {
        bool doubt = false;
        const auto done = change(group, stop, doubt, [&](wire::Channel& coordinator, const wire::Wait& wait) {
            return coordinator.call(wire::DeleteGroupsRequest{{group.toStdString()}}, wait)
                .and_then([](const wire::DeleteGroupsResponse& reply) {
                    return reply.results.empty() ? groupLeftOut() : checkCode(reply.results.front().errorCode);
                });
        });
        if (!done && done.error().kind == ErrorKind::NotFound) {
            // After an attempt without a clear answer, that attempt is what removed the group.
            return doubt ? Result<>() : noSuchGroup(group);
        }
        return withMissingPermission("Delete on group " + group, done);
    }

    CommitDeletion* commitDeletion() override { return this; }

    Result<Commits> deleteCommits(const Permit& /*permit*/, const QString& group, const Offsets& commits,
                                  std::stop_token stop) override
    {
        wire::OffsetDeleteRequest request{group.toStdString()};
        for (const auto& topic : commitRequest(group, commits).topics) {
            auto& partitions = request.topics.emplace_back(wire::OffsetDeleteRequest::Topic{topic.name}).partitions;
            for (const auto& each : topic.partitions) {
                partitions.push_back({each.partitionIndex});
            }
        }
        Commits answers;
        bool doubt = false;
        const auto done = change(group, stop, doubt, [&](wire::Channel& coordinator, const wire::Wait& wait) {
            const auto share = areShareGroups(coordinator, {group}, stop).front();
            if (!share) {
                return Result<>(Failure(unsent(share.error())));
            }
            if (*share) {
                return deleteShareOffsets(coordinator, group, commits, wait).map([&](const Commits& answered) {
                    answers = answered;
                });
            }
            return coordinator.call(request, wait).and_then([&](const wire::OffsetDeleteResponse& reply) {
                answers = commitAnswers({.topics = reply.topics}, commits);
                return checkCode(reply.errorCode);
            });
        });
        return withMissingPermission("Delete on group " + group, done).map([&] { return answers; });
    }

private:
    template <class Value>
    std::vector<Result<Value>>
    read(const QStringList& groups, const std::stop_token& stop,
         const std::function<std::vector<Result<Value>>(wire::Channel&, int broker, const QStringList&)>& ask)
    {
        if (!m_client) {
            return {static_cast<size_t>(groups.size()), Failure(m_client.error())};
        }
        std::vector<Result<Value>> results(groups.size());
        const auto askSome = [&](wire::Channel& coordinator, int broker, const std::vector<qsizetype>& indexes) {
            QStringList names;
            std::ranges::transform(indexes, std::back_inserter(names), [&](qsizetype i) { return groups[i]; });
            std::vector<Result<>> outcomes;
            for (Result<Value>& answer : ask(coordinator, broker, names)) {
                const qsizetype index = indexes[outcomes.size()];
                outcomes.push_back(answer.map([](const Value&) {}));
                results[index] = std::move(answer);
            }
            return outcomes;
        };
        const auto outcomes = m_coordinators.poll(groups, groupReadTime, stop, askSome);
        for (qsizetype i = 0; i < groups.size(); ++i) {
            if (!outcomes[i]) {
                results[i] = Failure(withMissingPermission("Describe on group " + groups[i], outcomes[i].error()));
            }
        }
        return results;
    }

    /// Repeats a change that is safe to repeat. Sets `doubt` if an attempt failed and may still have taken effect.
    Result<> change(const QString& group, const std::stop_token& stop, bool& doubt,
                    const std::function<Result<>(wire::Channel&, const wire::Wait&)>& attempt)
    {
        if (!m_client) {
            return Failure(unsent(m_client.error()));
        }
        const auto once = [&](wire::Channel& coordinator, int /*broker*/, const std::vector<qsizetype>& /*indexes*/) {
            const Result<> outcome = attempt(coordinator, {stop, groupChangePatience, replyWaitAfterStop});
            doubt |= !outcome && outcome.error().leavesDoubt();
            return std::vector{outcome};
        };
        return m_coordinators.ask({group}, groupChangeTime, stop, once).front().map_error([&](const Error& error) {
            return afterDoubt(error, doubt);
        });
    }

    Result<wire::SharedWire> m_client;
    Coordinators m_coordinators;
};

} // namespace

std::unique_ptr<GroupAdmin> createGroupAdmin(const Result<wire::SharedWire>& client)
{
    return std::make_unique<KafkaGroups>(client);
}

} // namespace topicscope::kafka
