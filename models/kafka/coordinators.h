#pragma once

#include "models/kafka/wire/client.h"

#include <QHash>
#include <QSet>

namespace topicscope::kafka {

/// Sends requests about groups to their coordinators, and follows a coordinator that moves or dies. Thread-safe.
class Coordinators {
public:
    /// Asks one coordinator about some groups, given by their indexes. Returns one outcome for each. It runs beside the
    /// calls for other coordinators, and may be repeated for a group whose error was temporary.
    using Ask = std::function<std::vector<Result<>>(wire::Channel&, int broker, const std::vector<qsizetype>& indexes)>;

    explicit Coordinators(wire::SharedWire client) : m_client(std::move(client)) {}

    /// Returns each group's last outcome. Blocks, and starts no new attempt after `limit`.
    std::vector<Result<>> ask(const QStringList& groups, Clock::duration limit, const std::stop_token& stop,
                              const Ask& ask);
    /// Like `ask`, but gives only one attempt to a group that failed for the whole of its last call. Otherwise a
    /// coordinator that stays down would hold up every poll of the other groups.
    std::vector<Result<>> poll(const QStringList& groups, Clock::duration limit, const std::stop_token& stop,
                               const Ask& ask);

private:
    struct Coordinator {
        int id = 0;
        Endpoint endpoint;
    };

    std::vector<Result<>> retry(const QStringList& groups, const QSet<QString>& singleAttempt, Clock::duration limit,
                                const std::stop_token& stop, const Ask& ask);
    void attempt(const QStringList& groups, const std::vector<qsizetype>& indexes, const std::stop_token& stop,
                 const Ask& ask, std::vector<Result<>>& outcomes);
    /// Looks up the groups whose coordinators are not known yet.
    QHash<QString, Result<Coordinator>> find(const QStringList& groups, const std::stop_token& stop);

    wire::SharedWire m_client;
    std::mutex m_mutex;
    QHash<QString, Coordinator> m_known;
    QSet<QString> m_failing;
};

} // namespace topicscope::kafka
