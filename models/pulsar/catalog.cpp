#include "models/pulsar/catalog.h"

#include "models/base/task.h"
#include "models/cluster/limits.h"
#include "models/pulsar/names.h"

#include <numeric>

namespace topicscope::pulsar {

namespace {

using namespace std::chrono_literals;

constexpr auto outlineLife = 20s;

Topic topicOf(const QString& name, int partitions)
{
    Topic topic{.name = name,
                .internal = isSystemTopic(name),
                .partitioned = partitions > 0,
                .loadsOnDemand = true,
                .transient = isTransient(name)};
    topic.partitions.resize(std::clamp(partitions, 1, limits::partitions));
    for (int id = 0; id < topic.partitionCount(); ++id) {
        topic.partitions[id].id = id;
    }
    return topic;
}

QString pathOfNamespace(const QString& name)
{
    return encoded(name.section('/', 0, 0)) + '/' + encoded(name.section('/', 1));
}

/// Whether the error concerns one tenant or namespace, and not the whole connection.
bool affectsOnlyOneListing(const Error& error)
{
    return error.kind == ErrorKind::NotAuthorized || error.kind == ErrorKind::NotFound ||
           error.kind == ErrorKind::Other;
}

Error listingError(const QString& what, Error error)
{
    if (error.kind == ErrorKind::NotFound) {
        error.summary = QString("The %1 does not exist.").arg(what);
    } else if (error.kind == ErrorKind::NotAuthorized) {
        error.summary = QString("This role may not list the %1.").arg(what);
    } else {
        error.summary = QString("The %1 could not be listed.").arg(what);
    }
    return error;
}

} // namespace

Result<QStringList> Catalog::listNamespaces(const std::stop_token& stop, std::vector<Error>& skipped)
{
    auto chosen = m_chosen.isEmpty() ? m_admin.get("tenants", stop).map(stringsOf) : m_chosen;
    if (!chosen && chosen.error().kind == ErrorKind::NotAuthorized) {
        return fail(ErrorKind::NotAuthorized, "This role may not list the tenants.", chosen.error().detail,
                    "Type the namespaces to show, as tenant/namespace (--namespace).");
    }
    if (!chosen) {
        return chosen;
    }
    std::vector<Result<QStringList>> found(chosen->size());
    inParallel(chosen->size(), [&](qsizetype i) {
        const QString& name = chosen->at(i);
        found[i] =
            name.contains('/') ? QStringList(name) : m_admin.get("namespaces/" + encoded(name), stop).map(stringsOf);
    });
    QStringList namespaces;
    for (qsizetype i = 0; i < chosen->size(); ++i) {
        if (found[i]) {
            namespaces += *found[i];
        } else if (affectsOnlyOneListing(found[i].error())) {
            skipped.push_back(
                listingError("tenant " + chosen->at(i),
                             withMissingPermission(
                                 "a tenant admin role. Enter tenant/namespace instead of the tenant alone", found[i])
                                 .error()));
        } else {
            return found[i];
        }
    }
    namespaces.sort();
    namespaces.removeDuplicates();
    if (namespaces.size() > mostNamespaces) {
        return fail(ErrorKind::InvalidInput, QString("There are more than %1 namespaces.").arg(mostNamespaces), {},
                    "Type the tenants or namespaces to show (--namespace).");
    }
    return namespaces;
}

Result<std::pair<QStringList, QStringList>> Catalog::listTopics(const QString& path, const std::stop_token& stop)
{
    // In this order, the partitions of a topic that is created in between are not taken for topics.
    return withMissingPermission("the permission to consume or produce in that namespace",
                                 m_admin.get(path + "?includeSystemTopic=true", stop))
        .and_then([&](const QJsonValue& existing) {
            return m_admin.get(path + "/partitioned?includeSystemTopic=true", stop)
                .map([&](const QJsonValue& partitioned) {
                    return std::pair(stringsOf(partitioned), stringsOf(existing));
                });
        });
}

Result<Catalog::Outline> Catalog::outline(const std::stop_token& stop, std::vector<Error>& skipped)
{
    if (const std::scoped_lock lock(m_mutex); m_outline && Clock::now() - m_outline->time < outlineLife) {
        return *m_outline;
    }
    const auto namespaces = listNamespaces(stop, skipped);
    if (!namespaces) {
        return Failure(namespaces.error());
    }
    Outline outline{.namespaces = *namespaces, .time = Clock::now()};
    // If several clusters are listed, the reply does not say which is the connected cluster.
    if (const auto clusters = m_admin.get("clusters", stop).map(stringsOf); clusters && clusters->size() == 1) {
        outline.cluster = clusters->front();
    }
    if (const auto brokers = m_admin.get("brokers", stop)) {
        outline.brokers = stringsOf(*brokers);
        outline.brokers->sort();
    }
    std::mutex adding;
    inParallel(namespaces->size(), [&](qsizetype i) {
        const auto lists = listTopics("non-persistent/" + pathOfNamespace(namespaces->at(i)), stop);
        const std::scoped_lock lock(adding);
        outline.transient[namespaces->at(i)] = lists.value_or(std::pair<QStringList, QStringList>());
    });
    if (stop.stop_requested()) {
        return cancelled();
    }
    const std::scoped_lock lock(m_mutex);
    m_outline = outline;
    return outline;
}

std::vector<Topic> Catalog::assemble(const QStringList& partitioned, const QStringList& existing,
                                     const std::stop_token& stop)
{
    QHash<QString, int> listed;
    for (const QString& name : partitioned) {
        listed[name] = 0;
    }
    std::vector<Topic> topics;
    for (const QString& name : existing) {
        if (const auto parts = splitPartition(name); parts && listed.contains(parts->first)) {
            ++listed[parts->first];
        } else if (!listed.contains(name)) {
            topics.push_back(topicOf(name, 0));
        }
    }
    QStringList changed;
    QHash<QString, Count> counts;
    for (const std::scoped_lock lock(m_mutex); const QString& name : partitioned) {
        if (const auto known = m_counts.constFind(name); known != m_counts.cend() && known->listed == listed[name]) {
            counts[name] = *known;
            topics.push_back(topicOf(name, known->partitions));
        } else {
            changed.append(name);
        }
    }
    std::vector<Result<Topic>> found(changed.size());
    inParallel(changed.size(), [&](qsizetype i) { found[i] = lookUp(changed.at(i), stop); });
    for (qsizetype i = 0; i < changed.size(); ++i) {
        if (found[i]) {
            counts[changed[i]] = {found[i]->partitionCount(), listed[changed[i]]};
            topics.push_back(std::move(*found[i]));
        } else if (found[i].error().kind != ErrorKind::NotFound) {
            topics.push_back({.name = changed[i], .internal = isSystemTopic(changed[i]), .error = found[i].error()});
        }
    }
    const std::scoped_lock lock(m_mutex);
    m_counts = std::move(counts);
    return topics;
}

Result<Metadata> Catalog::read(const std::stop_token& stop, std::vector<Error>* skipped)
{
    std::vector<Error> problems;
    const auto known = outline(stop, problems);
    if (!known) {
        return Failure(known.error());
    }
    const QStringList& namespaces = known->namespaces;
    std::vector<Result<std::pair<QStringList, QStringList>>> lists(namespaces.size());
    std::stop_source giveUp;
    const std::stop_callback forward(stop, [&] { giveUp.request_stop(); });
    std::optional<Error> outage;
    inParallel(namespaces.size(), [&](qsizetype i) {
        lists[i] = listTopics("persistent/" + pathOfNamespace(namespaces[i]), giveUp.get_token());
        // A service that is gone should cost one timeout, and not one for each namespace.
        if (!lists[i] && !affectsOnlyOneListing(lists[i].error()) && giveUp.request_stop()) {
            outage = lists[i].error();
        }
    });
    if (giveUp.stop_requested()) {
        return outage ? Failure(*outage) : cancelled();
    }
    Metadata metadata{.clusterId = known->cluster};
    QStringList partitioned;
    QStringList existing;
    for (qsizetype i = 0; i < namespaces.size(); ++i) {
        if (lists[i]) {
            metadata.namespaces.append(namespaces[i]);
            partitioned += lists[i]->first + known->transient[namespaces[i]].first;
            existing += lists[i]->second + known->transient[namespaces[i]].second;
        } else {
            problems.push_back(listingError("namespace " + namespaces[i], lists[i].error()));
        }
    }
    if (metadata.namespaces.isEmpty() && !problems.empty()) {
        return Failure(problems.front());
    }
    metadata.topics = assemble(partitioned, existing, stop);
    std::ranges::sort(metadata.topics, {}, &Topic::name);
    addOwners(metadata, known->brokers);
    if (const auto shown = std::ranges::find(metadata.topics, firstTopic(), &Topic::name);
        shown != metadata.topics.end() && !shown->transient) {
        shown->quorums = quorumsOf(shown->name, stop);
    }
    if (skipped) {
        *skipped = std::move(problems);
    }
    return stop.stop_requested() ? cancelled() : Result<Metadata>(std::move(metadata));
}

void Catalog::addOwners(Metadata& metadata, const std::optional<QStringList>& liveBrokers)
{
    std::map<int, Broker> brokers;
    for (const QString& address : liveBrokers.value_or(QStringList())) {
        const Broker broker = m_statistics.brokerAt(address);
        brokers[broker.id] = broker;
    }
    m_statistics.forgetAllBut(metadata);
    const std::vector<Broker> met = m_statistics.brokersMet();
    for (Topic& topic : metadata.topics) {
        const Statistics::Snapshot last = m_statistics.last(topic.name);
        topic.id = last.topicId;
        for (size_t id = 0; id < std::min(topic.partitions.size(), last.readings.size()); ++id) {
            const std::optional<int> owner = last.readings[id].counters.broker;
            if (const auto found = std::ranges::find(met, owner.value_or(-1), &Broker::id); found != met.end()) {
                topic.partitions[id].leader = owner;
                brokers.try_emplace(found->id, *found);
            }
        }
    }
    for (const auto& [id, broker] : brokers) {
        metadata.brokers.push_back(broker);
    }
}

std::optional<Quorums> Catalog::quorumsOf(const QString& topic, const std::stop_token& stop)
{
    const QJsonValue policy = m_admin.get(pathOf(topic) + "/persistence?applied=true", stop).value_or(QJsonValue());
    if (!policy.isObject()) {
        return std::nullopt;
    }
    return Quorums{policy["bookkeeperEnsemble"].toInt(), policy["bookkeeperWriteQuorum"].toInt(),
                   policy["bookkeeperAckQuorum"].toInt()};
}

Result<Topic> Catalog::lookUp(const QString& topic, const std::stop_token& stop)
{
    const auto reply =
        withMissingPermission("the permission to consume or produce", m_admin.get(pathOf(topic) + "/partitions", stop));
    if (!reply && reply.error().kind == ErrorKind::NotFound) {
        return fail(ErrorKind::NotFound, noSuchTopic(topic).value().summary);
    }
    return reply.map([&](const QJsonValue& json) { return topicOf(topic, json["partitions"].toInt()); });
}

QString Catalog::homeNamespace() const
{
    return m_chosen.size() == 1 && m_chosen.front().contains('/') ? m_chosen.front() : defaultNamespace;
}

void Catalog::pollFirst(const QString& topic)
{
    const std::scoped_lock lock(m_mutex);
    m_firstTopic = topic;
}

QString Catalog::firstTopic() const
{
    const std::scoped_lock lock(m_mutex);
    return m_firstTopic;
}

void Catalog::forget(const QString& topic)
{
    const std::scoped_lock lock(m_mutex);
    m_counts.remove(topic);
    m_outline.reset();
}

} // namespace topicscope::pulsar
