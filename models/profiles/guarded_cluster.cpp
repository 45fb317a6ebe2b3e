#include "models/profiles/guarded_cluster.h"

#include "models/tables/format.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

using Outcome = Activity::Outcome;

class Gate {
public:
    Gate(const Profile& profile, ActivityLog log)
        : m_name(profile.name), m_servers(profile.bootstrapServers), m_login(profile.securityText()),
          m_readOnly(profile.readOnly), m_log(std::move(log))
    {
    }

    void note(const QString& action, Outcome outcome, const QString& detail = {}) const
    {
        if (const auto added =
                m_log.add({QDateTime::currentDateTime(), m_name, m_servers, action, outcome, detail, m_login});
            !added) {
            qWarning("%s", qUtf8Printable(added.error().text()));
        }
    }

    [[nodiscard]] Result<> admit(const QString& action) const
    {
        if (!m_readOnly) {
            return {};
        }
        note(action, Outcome::Blocked);
        return readOnlyRefusal();
    }

    /// `partly` says what a reply that came back left undone, if anything.
    template <class Change, class Partly>
    [[nodiscard]] auto pass(const QString& action, Change change, Partly partly) const -> decltype(change())
    {
        if (const auto admitted = admit(action); !admitted) {
            return Failure(admitted.error());
        }
        auto result = change();
        if (result) {
            const QString undone = partly(result);
            note(action, undone.isEmpty() ? Outcome::Done : Outcome::Failed, undone);
            return result;
        }
        Error& error = result.error();
        // The request may have reached a broker all the same.
        const bool unknown = error.kind == ErrorKind::TimedOut || error.kind == ErrorKind::Cancelled ||
                             error.kind == ErrorKind::Unreachable;
        note(action, unknown ? Outcome::Unknown : Outcome::Failed, error.summary);
        if (unknown && error.kind != ErrorKind::Cancelled) {
            error = {ErrorKind::OutcomeUnknown, "Outcome unknown. " + error.summary, error.detail,
                     "The change may still take effect. Look at the cluster's state before trying again."};
        }
        return result;
    }

    template <class Change>
    [[nodiscard]] auto pass(const QString& action, Change change) const
    {
        return pass(action, change, [](const auto&) { return QString(); });
    }

private:
    QString m_name;
    QString m_servers;
    QString m_login;
    bool m_readOnly;
    ActivityLog m_log;
};

QString configText(const QString& key, const QString& value)
{
    static const QRegularExpression secretKey("password|secret|jaas|token|credential|\\.key$",
                                              QRegularExpression::CaseInsensitiveOption);
    return key + '=' + (key.contains(secretKey) ? "(hidden)" : value.left(200));
}

/// Notes how many records it wrote, once it is done.
class NotedProducer : public Producer {
public:
    NotedProducer(std::unique_ptr<Producer> producer, Gate gate, QString action)
        : m_producer(std::move(producer)), m_gate(std::move(gate)), m_action(std::move(action))
    {
    }

    ~NotedProducer() override
    {
        if (!m_used) {
            return;
        }
        const ProducerReport last = report();
        const bool doubtful = !m_finished || std::ranges::any_of(last.failures, [](const FailedDeliveries& each) {
            return each.error.kind == ErrorKind::TimedOut || each.error.kind == ErrorKind::Cancelled;
        });
        m_gate.note(m_action,
                    doubtful            ? Outcome::Unknown
                    : last.failed() > 0 ? Outcome::Failed
                                        : Outcome::Done,
                    format::counted(last.delivered, "record") + " delivered" +
                        (last.failed() > 0
                             ? QString(", %1 not. %2").arg(format::count(last.failed()), last.failures.firstKey())
                             : ""));
    }

    bool send(const OutgoingRecord& record, const std::stop_token& stop) override
    {
        // Threads that only read the flag do not contend for it.
        if (!m_used.load(std::memory_order_relaxed)) {
            m_used = true;
        }
        return m_producer->send(record, stop);
    }

    void finish(std::stop_token stop) override
    {
        m_producer->finish(stop);
        m_finished = true;
    }

    [[nodiscard]] ProducerReport report() const override { return m_producer->report(); }
    ProducerReport finalReport() override { return m_producer->finalReport(); }

private:
    std::unique_ptr<Producer> m_producer;
    Gate m_gate;
    QString m_action;
    std::atomic<bool> m_used = false;
    std::atomic<bool> m_finished = false;
};

class GuardedGroups : public GroupAdmin {
public:
    GuardedGroups(Cluster& cluster, const Gate& gate)
        : m_groups(cluster.groups()), m_terms(cluster.capabilities().terms), m_gate(gate)
    {
    }

    Result<GroupList> list(std::stop_token stop) override { return m_groups.list(stop); }

    std::vector<Result<Group>> describe(const QStringList& groups, std::stop_token stop) override
    {
        return m_groups.describe(groups, stop);
    }

    std::vector<Result<Commits>> commits(const QStringList& groups, std::stop_token stop) override
    {
        return m_groups.commits(groups, stop);
    }

    [[nodiscard]] QString positionText(const TopicPartition& place, std::int64_t offset) const override
    {
        return m_groups.positionText(place, offset);
    }

    Result<Commits> commit(const QString& group, const std::map<TopicPartition, std::int64_t>& offsets,
                           std::stop_token stop) override
    {
        QStringList targets;
        for (const auto& [place, offset] : offsets) {
            targets.append(
                QString("%1:%2 to %3")
                    .arg(shortName(place.topic), QString::number(place.partition), positionText(place, offset)));
        }
        return m_gate.pass(
            m_terms.say("Reset group %1: %2%3")
                .arg(group, targets.mid(0, 100).join(", "), targets.size() > 100 ? ", …" : ""),
            [&] { return m_groups.commit(group, offsets, stop); },
            [](const Result<Commits>& outcome) {
                const auto refused = std::ranges::count_if(*outcome, [](const auto& each) { return !each.second; });
                return refused > 0 ? "Refused for " + format::counted(refused, "partition") : QString();
            });
    }

    Result<> remove(const QString& group, std::stop_token stop) override
    {
        return m_gate.pass(m_terms.say("Delete group ") + group, [&] { return m_groups.remove(group, stop); });
    }

    Result<std::unique_ptr<SampleConsumer>> join(const QString& group, const QString& topic) override
    {
        return m_gate.pass(QString("Read %1 in group %2").arg(topic, group),
                           [&] { return m_groups.join(group, topic); });
    }

private:
    GroupAdmin& m_groups;
    Terms m_terms;
    const Gate& m_gate;
};

class GuardedCluster : public Cluster {
public:
    GuardedCluster(std::shared_ptr<Cluster> cluster, Gate gate)
        : m_cluster(std::move(cluster)), m_gate(std::move(gate)), m_groups(*m_cluster, m_gate)
    {
    }

    [[nodiscard]] Capabilities capabilities() const override { return m_cluster->capabilities(); }
    [[nodiscard]] QString fullName(const QString& topic) const override { return m_cluster->fullName(topic); }
    void favour(const QString& topic) override { m_cluster->favour(topic); }
    [[nodiscard]] Result<> carries(const OutgoingRecord& record) const override { return m_cluster->carries(record); }
    Result<Metadata> metadata(Detail detail, std::stop_token stop) override
    {
        return m_cluster->metadata(detail, stop);
    }
    Result<Configs> brokerConfigs(int broker, std::stop_token stop) override
    {
        return m_cluster->brokerConfigs(broker, stop);
    }
    Result<std::vector<Acl>> acls(std::stop_token stop) override { return m_cluster->acls(stop); }
    Result<std::unique_ptr<RecordReader>> reader(Isolation isolation) override { return m_cluster->reader(isolation); }
    GroupAdmin& groups() override { return m_groups; }

    std::unique_ptr<OffsetReader> offsetReader(const Metadata& metadata, LogPosition position) override
    {
        return m_cluster->offsetReader(metadata, position);
    }

    std::vector<Result<Configs>> topicConfigs(const QStringList& topics, std::stop_token stop) override
    {
        return m_cluster->topicConfigs(topics, stop);
    }

    Result<> createTopic(const NewTopic& topic, std::stop_token stop) override
    {
        QStringList parts{"Create topic " + topic.name};
        if (topic.partitions) {
            parts.append(format::counted(*topic.partitions, "partition"));
        }
        if (topic.replicationFactor) {
            parts.append(format::counted(*topic.replicationFactor, "replica"));
        }
        for (const auto& [key, value] : topic.configs.asKeyValueRange()) {
            parts.append(configText(key, value));
        }
        return m_gate.pass(parts.join(", "), [&] { return m_cluster->createTopic(topic, stop); });
    }

    Result<> growTopic(const QString& topic, int partitions, std::stop_token stop) override
    {
        return m_gate.pass(QString("Grow topic %1 to %2").arg(topic, format::counted(partitions, "partition")),
                           [&] { return m_cluster->growTopic(topic, partitions, stop); });
    }

    Result<> setTopicConfig(const QString& topic, const QString& key, const std::optional<QString>& value,
                            std::stop_token stop) override
    {
        return m_gate.pass((value ? "Set " + configText(key, *value) : "Unset " + key) + " on topic " + topic,
                           [&] { return m_cluster->setTopicConfig(topic, key, value, stop); });
    }

    Result<> deleteTopic(const QString& topic, std::stop_token stop) override
    {
        return m_gate.pass("Delete topic " + topic, [&] { return m_cluster->deleteTopic(topic, stop); });
    }

    Result<Election> electPreferredLeaders(const Topic& topic, std::stop_token stop) override
    {
        return m_gate.pass(
            "Elect the preferred leaders of " + topic.name,
            [&] { return m_cluster->electPreferredLeaders(topic, stop); },
            [](const Result<Election>& election) {
                return election->refused.isEmpty()
                           ? QString()
                           : QString("%1 moved, and %2 could not").arg(election->moved).arg(election->refused.size());
            });
    }

    Result<std::int64_t> deleteRecords(const TopicPartition& place, std::int64_t before, std::stop_token stop) override
    {
        return m_gate.pass(QString("Delete the records of %1:%2 below offset %3")
                               .arg(place.topic, QString::number(place.partition), QString::number(before)),
                           [&] { return m_cluster->deleteRecords(place, before, stop); });
    }

    Result<> addAcl(const Acl& acl, std::stop_token stop) override
    {
        return m_gate.pass("Add ACL: " + acl.text(), [&] { return m_cluster->addAcl(acl, stop); });
    }

    Result<> deleteAcl(const Acl& acl, std::stop_token stop) override
    {
        return m_gate.pass("Delete ACL: " + acl.text(), [&] { return m_cluster->deleteAcl(acl, stop); });
    }

    Result<std::unique_ptr<Producer>> producer(const QString& topic, const ProducerSettings& settings) override
    {
        const QString action = "Produce to " + topic;
        return m_gate.admit(action)
            .and_then([&] { return m_cluster->producer(topic, settings); })
            .map([&](std::unique_ptr<Producer> producer) -> std::unique_ptr<Producer> {
                return std::make_unique<NotedProducer>(std::move(producer), m_gate, action);
            });
    }

private:
    std::shared_ptr<Cluster> m_cluster;
    Gate m_gate;
    GuardedGroups m_groups;
};

} // namespace

std::shared_ptr<Cluster> guard(std::shared_ptr<Cluster> cluster, const Profile& profile, const ActivityLog& log)
{
    return std::make_shared<GuardedCluster>(std::move(cluster), Gate(profile, log));
}

} // namespace topicscope
