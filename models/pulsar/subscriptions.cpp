#include "models/pulsar/subscriptions.h"

#include "models/base/task.h"
#include "models/cluster/gate.h"
#include "models/pulsar/names.h"
#include "models/pulsar/offset_readers.h"
#include "models/pulsar/subscription_stats.h"

#include <QJsonDocument>

namespace topicscope::pulsar {

namespace {

struct TopicReading {
    Subscriptions subscriptions;
    Gaps gaps;
};

struct Description {
    Group group;
    QString topic;
    Gaps gaps;
};

Failure noSuchSubscription(const QString& name)
{
    return fail(ErrorKind::NotFound, QString("The subscription '%1' does not exist.").arg(name), {},
                "Write the name as subscription@topic.");
}

QString subscriptionPath(const QString& topic, const QString& subscription)
{
    // The broker decodes this name twice.
    return pathOf(topic) + "/subscription/" + encoded(subscription).replace("%25", "%2525").replace("%2B", "%252B");
}

class PulsarSubscriptions : public GroupAdmin {
public:
    explicit PulsarSubscriptions(std::shared_ptr<Client> client) : m_client(std::move(client)) {}

    [[nodiscard]] GroupKind kind() const override { return GroupKind::Subscription; }

    Result<GroupList> list(std::stop_token stop) override
    {
        const auto metadata = m_client->catalog.read(stop);
        if (!metadata) {
            return Failure(metadata.error());
        }
        const std::vector<const Topic*> due = dueForListing(*metadata);
        const auto deadline = Clock::now() + handoverTime;
        inParallel(std::ssize(due),
                   [&](qsizetype i) { std::ignore = readAfterHandover(*due[i], false, deadline, stop); });
        GroupList all;
        for (const std::scoped_lock lock(m_mutex); const auto& [topic, listing] : m_listings) {
            std::ranges::copy(listing.groups, std::back_inserter(all.groups));
            all.gap = all.gap ? all.gap : listing.error;
        }
        std::ranges::sort(all.groups, {}, &Group::name);
        return stop.stop_requested() ? cancelled() : Result<GroupList>(std::move(all));
    }

    std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) override
    {
        std::vector<Result<Group>> all;
        for (Result<Description>& described : describeWithGaps(groups, stop)) {
            all.push_back(described.map([](Description& found) { return std::move(found.group); }));
        }
        return all;
    }

    std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) override
    {
        std::vector<Result<Commits>> all;
        for (const Result<Description>& described : describeWithGaps(groups, stop)) {
            all.push_back(described.map([](const Description& found) {
                Commits commits;
                for (const auto& [partition, error] : found.gaps) {
                    commits[{found.topic, partition}] = Failure(error);
                }
                for (const auto& [place, cursor] : found.group.cursors) {
                    commits[place] = cursor.committed;
                }
                return commits;
            }));
        }
        return all;
    }

    Result<Commits> commit(const Permit& /*permit*/, const QString& group,
                           const std::map<TopicPartition, std::int64_t>& offsets, std::stop_token stop) override
    {
        const std::pair<QString, QString> parts = split(group);
        const auto found = m_client->catalog.lookUp(parts.second, stop).map_error(unsent);
        return found.and_then([&](const Topic& topic) -> Result<Commits> {
            if (std::ranges::any_of(offsets, [&](const auto& each) { return each.first.topic != topic.name; })) {
                return fail(ErrorKind::InvalidInput,
                            QString("The subscription covers only the topic %1.").arg(topic.name));
            }
            Commits outcome;
            for (const auto& [place, offset] : offsets) {
                outcome[place] = moveCursor(topic, place.partition, parts.first, offset, stop);
            }
            return outcome;
        });
    }

    Result<> remove(const Permit& /*permit*/, const QString& group, std::stop_token stop) override
    {
        // Check for consumers first, or the broker would delete the subscription from just the partitions that have
        // none.
        const auto described = describeWithGaps({group}, stop).front().map_error(unsent);
        return described.and_then([&](const Description& description) -> Result<> {
            const Group& found = description.group;
            if (found.active) {
                return fail(ErrorKind::GroupActive,
                            QString("The subscription '%1' has consumers, so it cannot be deleted.").arg(group),
                            "One of its consumers is " + found.members.front().id + '.', "Stop the consumers first.");
            }
            if (auto error = absentOwner(description.gaps)) {
                error->summary.prepend(
                    QString("'%1' was not deleted, because its consumers could not be counted. ").arg(group));
                return Failure(unsent(*error));
            }
            const QString& topic = description.topic;
            auto removed = withMissingPermission(
                "the permission to consume",
                m_client->admin.change("DELETE", subscriptionPath(topic, found.localName), {}, stop));
            const std::scoped_lock lock(m_mutex);
            m_listings.erase(topic);
            return removed;
        });
    }

private:
    struct Listing {
        std::vector<Group> groups;
        std::optional<Error> error;
        Clock::time_point time;
    };

    std::vector<Result<Description>> describeWithGaps(const QStringList& groups, const std::stop_token& stop)
    {
        std::vector<Result<Description>> described;
        std::map<QString, std::vector<std::pair<qsizetype, QString>>> byTopic;
        for (qsizetype i = 0; i < groups.size(); ++i) {
            described.emplace_back(noSuchSubscription(groups[i]));
            if (const auto [name, topic] = split(groups[i]); !topic.isEmpty()) {
                byTopic[topic].emplace_back(i, name);
            }
        }
        const std::vector topics(byTopic.begin(), byTopic.end());
        // One deadline for all topics, so that their waits do not add up.
        const auto deadline = Clock::now() + handoverTime;
        inParallel(std::ssize(topics), [&](qsizetype i) {
            const auto found = m_client->catalog.lookUp(topics[i].first, stop).and_then([&](const Topic& topic) {
                return readAfterHandover(topic, true, deadline, stop);
            });
            for (const auto& [index, name] : topics[i].second) {
                if (!found && found.error().kind != ErrorKind::NotFound) {
                    described[index] = Failure(found.error());
                } else if (found && found->subscriptions.contains(name)) {
                    described[index] = Description{found->subscriptions.at(name), topics[i].first, found->gaps};
                } else if (const auto error = found ? absentOwner(found->gaps) : std::nullopt) {
                    described[index] = Failure(*error);
                }
            }
        });
        return described;
    }

    /// Splits a group's name into its subscription and topic. Either may contain '@', so the cached listings are tried
    /// first.
    std::pair<QString, QString> split(const QString& group)
    {
        for (const std::scoped_lock lock(m_mutex); const auto& [topic, listing] : m_listings) {
            if (const auto found = std::ranges::find(listing.groups, group, &Group::name);
                found != listing.groups.end()) {
                return {found->localName, topic};
            }
        }
        const QString topic = group.contains('@') ? group.section('@', -1) : "";
        return {group.section('@', 0, -2), fullTopicName(topic, m_client->catalog.homeNamespace())};
    }

    /// Returns the topics to read: all that were never read, then the topics that have waited longest.
    std::vector<const Topic*> dueForListing(const Metadata& metadata)
    {
        const std::scoped_lock lock(m_mutex);
        std::erase_if(m_listings, [&](const auto& each) { return !metadata.find(each.first); });
        std::vector<const Topic*> fresh;
        std::vector<const Topic*> known;
        for (const Topic& topic : metadata.topics) {
            if (!topic.internal && !topic.transient) {
                (m_listings.contains(topic.name) ? known : fresh).push_back(&topic);
            }
        }
        std::ranges::sort(known, {}, [this](const Topic* topic) { return m_listings[topic->name].time; });
        std::copy_n(known.begin(), std::min<size_t>(known.size(), topicsPerSweep), std::back_inserter(fresh));
        return fresh;
    }

    /// Fails if no partition answers and the owner of one is away.
    Result<TopicReading> readOnce(const Topic& topic, bool withCursors, const std::stop_token& stop)
    {
        auto replies = m_client->statistics.read(topic, true, stop);
        if (!replies) {
            return Failure(replies.error());
        }
        // One partition is enough to list the subscriptions.
        Gaps gaps = withCursors || replies->empty()
                        ? askMissingPartitions(m_client->admin, topic, statisticsRoute(true), *replies, stop)
                        : Gaps();
        if (const auto error = absentOwner(gaps); error && replies->empty()) {
            return Failure(*error);
        }
        const auto logs = withCursors ? m_client->ledgers.read(topic, stop) : std::map<int, Result<Log>>();
        for (const auto& [partition, log] : logs) {
            if (!log) {
                gaps.try_emplace(partition, log.error());
            }
        }
        return TopicReading{subscriptionsOf(topic, *replies, logs), std::move(gaps)};
    }

    /// Reads again while the topic moves between brokers, until the deadline. Keeps the result for `list`.
    Result<TopicReading> readAfterHandover(const Topic& topic, bool withCursors, Clock::time_point deadline,
                                           const std::stop_token& stop)
    {
        using namespace std::chrono_literals;
        auto found = readOnce(topic, withCursors, stop);
        const auto moving = [&] {
            return found ? std::ranges::any_of(found->gaps, [](const auto& gap) { return gap.second.temporary; })
                         : found.error().temporary;
        };
        while (moving() && Clock::now() < deadline && sleepUntil(Clock::now() + 200ms, stop)) {
            found = readOnce(topic, withCursors, stop);
        }
        Listing listing{.time = Clock::now()};
        for (const auto& [name, group] : found ? found->subscriptions : Subscriptions()) {
            listing.groups.push_back({.name = group.name,
                                      .kind = group.kind,
                                      .state = group.state,
                                      .protocol = group.protocol,
                                      .active = group.active,
                                      .localName = name});
        }
        if (!found && found.error().kind != ErrorKind::NotFound) {
            listing.error = {found.error().kind, QString("The subscriptions of %1 could not be read.").arg(topic.name),
                             found.error().text()};
        }
        if (const std::scoped_lock lock(m_mutex); !stop.stop_requested()) {
            m_listings[topic.name] = std::move(listing);
        }
        return found;
    }

    Result<std::int64_t> moveCursor(const Topic& topic, int partition, const QString& name, std::int64_t offset,
                                    const std::stop_token& stop)
    {
        const auto moved = m_client->ledgers.read(topic, partition, stop).and_then([&](const Log& log) -> Result<> {
            if (offset < log.start() || offset > log.end()) {
                return fail(ErrorKind::NotFound, "That entry is no longer stored.");
            }
            if (log.start() == log.end()) {
                return {};
            }
            const bool toEnd = offset == log.end();
            const MessageId id = log.idAt(toEnd ? offset - 1 : offset);
            const QJsonObject target{
                {"ledgerId", qint64{id.ledger}}, {"entryId", qint64{id.entry}}, {"excluded", toEnd}};
            return m_client->admin
                .change("POST", subscriptionPath(holderOf(topic, partition), name) + "/resetcursor",
                        QJsonDocument(target).toJson(), stop)
                .map_error(inDoubtUnlessRefused);
        });
        return withMissingPermission("the permission to consume", moved).map([&] { return offset; });
    }

    std::shared_ptr<Client> m_client;
    std::mutex m_mutex;
    /// By topic.
    std::map<QString, Listing> m_listings;
};

} // namespace

std::unique_ptr<GroupAdmin> createGroupAdmin(std::shared_ptr<Client> client)
{
    return std::make_unique<PulsarSubscriptions>(std::move(client));
}

} // namespace topicscope::pulsar
