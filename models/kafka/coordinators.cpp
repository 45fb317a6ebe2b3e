#include "models/kafka/coordinators.h"

#include "models/kafka/errors.h"
#include "models/kafka/wire/commit_messages.h"

#include <future>
#include <numeric>

namespace topicscope::kafka {
namespace {

constexpr qsizetype groupsPerLookup = 500;
constexpr int firstBatchedLookupVersion = 4;
/// Bounds what is remembered on a cluster whose groups come and go.
constexpr qsizetype mostRememberedGroups = 200'000;

bool worthRetrying(const Result<>& outcome)
{
    return !outcome && outcome.error().isRetriable();
}

using FoundCoordinator = wire::FindCoordinatorResponse::Coordinator;

Result<std::vector<FoundCoordinator>> lookUpCoordinators(wire::Channel& broker, const QStringList& groups,
                                                         const std::stop_token& stop)
{
    const auto version = broker.version(wire::FindCoordinatorRequest::api, stop);
    if (!version) {
        return Failure(version.error());
    }
    const bool batched = *version >= firstBatchedLookupVersion;
    std::vector<wire::FindCoordinatorRequest> requests;
    for (qsizetype i = 0; i < groups.size(); ++i) {
        if (!batched || i % groupsPerLookup == 0) {
            requests.push_back({.key = groups[i].toStdString()});
        }
        requests.back().coordinatorKeys.push_back(groups[i].toStdString());
    }
    std::vector<FoundCoordinator> found;
    for (const auto& reply : broker.callAll(std::move(requests), {stop})) {
        if (!reply) {
            return Failure(reply.error());
        }
        std::ranges::copy(reply->coordinators, std::back_inserter(found));
        if (!batched) {
            found.push_back({groups[std::ssize(found)].toStdString(), reply->nodeId, reply->host, reply->port,
                             reply->errorCode, reply->errorMessage});
        }
    }
    return found;
}

} // namespace

std::vector<Result<>> Coordinators::ask(const QStringList& groups, Clock::duration limit, const std::stop_token& stop,
                                        const Ask& ask)
{
    return retry(groups, {}, limit, stop, ask);
}

std::vector<Result<>> Coordinators::poll(const QStringList& groups, Clock::duration limit, const std::stop_token& stop,
                                         const Ask& ask)
{
    std::unique_lock lock(m_mutex);
    const QSet<QString> failing = m_failing;
    lock.unlock();
    auto outcomes = retry(groups, failing, limit, stop, ask);
    lock.lock();
    for (qsizetype i = 0; i < groups.size() && !stop.stop_requested(); ++i) {
        if (worthRetrying(outcomes[i])) {
            m_failing.insert(groups[i]);
        } else {
            m_failing.remove(groups[i]);
        }
    }
    return outcomes;
}

std::vector<Result<>> Coordinators::retry(const QStringList& groups, const QSet<QString>& singleAttempt,
                                          Clock::duration limit, const std::stop_token& stop, const Ask& ask)
{
    std::vector<Result<>> outcomes(groups.size());
    std::vector<qsizetype> open(groups.size());
    std::iota(open.begin(), open.end(), 0);
    for (wire::Retries retries(limit); !open.empty();) {
        attempt(groups, open, stop, ask, outcomes);
        std::erase_if(open, [&](qsizetype i) { return !worthRetrying(outcomes[i]); });
        {
            const std::scoped_lock lock(m_mutex);
            std::ranges::for_each(open, [&](qsizetype i) { m_known.remove(groups[i]); });
        }
        std::erase_if(open, [&](qsizetype i) { return singleAttempt.contains(groups[i]); });
        if (!open.empty() && !retries.pause(stop)) {
            break;
        }
    }
    for (const qsizetype i : stop.stop_requested() ? open : std::vector<qsizetype>()) {
        outcomes[i] = Failure(unsent(cancelled().value()));
    }
    return outcomes;
}

void Coordinators::attempt(const QStringList& groups, const std::vector<qsizetype>& indexes,
                           const std::stop_token& stop, const Ask& ask, std::vector<Result<>>& outcomes)
{
    QStringList names;
    std::ranges::transform(indexes, std::back_inserter(names), [&](qsizetype i) { return groups[i]; });
    const auto found = find(names, stop);
    std::map<int, std::pair<Endpoint, std::vector<qsizetype>>> byBroker;
    for (const qsizetype i : indexes) {
        if (const auto coordinator = found[groups[i]]) {
            byBroker[coordinator->id].first = coordinator->endpoint;
            byBroker[coordinator->id].second.push_back(i);
        } else {
            outcomes[i] = Failure(unsent(coordinator.error()));
        }
    }
    // Side by side, so that all silent coordinators together cost one timeout.
    std::vector<std::future<void>> running;
    running.reserve(byBroker.size());
    for (const auto& entry : byBroker) {
        running.push_back(std::async(byBroker.size() > 1 ? std::launch::async : std::launch::deferred, [&] {
            const auto& [endpoint, members] = entry.second;
            const auto answers = ask(*m_client->channel(endpoint), entry.first, members);
            for (size_t i = 0; i < members.size(); ++i) {
                outcomes[members[i]] = answers[i].map_error([&](Error error) {
                    if (error.isSilence()) {
                        error.detail = error.oneLine();
                        error.temporary = true;
                        error.summary =
                            QString("The group's coordinator, broker %1, does not answer.").arg(entry.first);
                    }
                    return error;
                });
            }
        }));
    }
    std::ranges::for_each(running, &std::future<void>::get);
}

QHash<QString, Result<Coordinators::Coordinator>> Coordinators::find(const QStringList& groups,
                                                                     const std::stop_token& stop)
{
    QHash<QString, Result<Coordinator>> results;
    QStringList unknown;
    std::unique_lock lock(m_mutex);
    for (const QString& group : groups) {
        if (const auto known = m_known.constFind(group); known != m_known.cend()) {
            results.insert(group, *known);
        } else {
            unknown.append(group);
        }
    }
    lock.unlock();
    if (unknown.isEmpty()) {
        return results;
    }
    std::vector<FoundCoordinator> found;
    const auto answered = m_client->askAnyBroker({stop}, [&](wire::Channel& broker) {
        return lookUpCoordinators(broker, unknown, stop).map([&](std::vector<FoundCoordinator>&& all) {
            found = std::move(all);
        });
    });
    for (const QString& group : unknown) {
        results.insert(group, answered ? groupLeftOut() : Failure(answered.error()));
    }
    lock.lock();
    if (m_known.size() > mostRememberedGroups) {
        m_known.clear();
    }
    for (const FoundCoordinator& each : found) {
        const QString group = QString::fromStdString(each.key);
        results[group] =
            withMissingPermission("Describe on group " + group, checkCode(each.errorCode, each.errorMessage)).map([&] {
                return m_known[group] = {each.nodeId, {QString::fromStdString(each.host), each.port}};
            });
    }
    return results;
}

} // namespace topicscope::kafka
