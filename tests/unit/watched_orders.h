#pragma once

#include "models/tables/group_tables.h"
#include "models/workspace/workspace.h"
#include "tests/support/driven_clock.h"
#include "tests/support/programs.h"
#include "tests/support/transactional_cluster.h"

namespace topicscope::test {

using namespace std::chrono_literals;

inline const TopicPartition quiet{"orders", 2};

inline std::shared_ptr<TransactionalCluster> ordersCluster()
{
    auto memory = std::make_shared<TransactionalCluster>();
    memory->addTopic("orders", 3);
    return memory;
}

/// A topic that takes 400 records a second, 12 of them in its last partition, and groups that read it.
struct WatchedOrders {
    struct Reader {
        int commitSeconds = 5;
        /// In each partition.
        int recordsPerSecond = 100'000;
        std::set<int> stalled;
        /// If set, it reads one partition for this long, and then the next.
        int turnSeconds = 0;
    };

    WatchedOrders() { startWatch(); }

    /// Ends the watch that runs, if one does.
    void startWatch(const QString& history = {})
    {
        workspace.reset();
        clock.advance(0s);
        workspace.emplace(memory->connect(ActivityLog(scratchPath("log"))), PollOptions{.adaptive = true});
        log.clear();
        QObject::connect(&workspace->problems(), &ProblemWatcher::problemsChanged, [this](const auto& changes) {
            for (const ProblemChange& change : changes) {
                log.append((change.opened ? "+" : "-") + change.problem.key());
            }
        });
        workspace->problems().start();
        workspace->history().start(history);
    }

    void addGroup(const QString& name, const Reader& reader, bool hasMember = true)
    {
        readers[name] = reader;
        for (int partition = 0; partition < 3; ++partition) {
            memory->setCommit(name, {"orders", partition}, memory->endOf({"orders", partition}));
        }
        setMember(name, hasMember ? "worker" : "");
    }

    void setMember(const QString& group, const QString& id) const
    {
        const GroupMember member{id, id, "10.0.0.1", {}, {{"orders", 0}, {"orders", 1}, quiet}};
        memory->setMembers(group, id.isEmpty() ? std::vector<GroupMember>() : std::vector{member});
    }

    void run(std::chrono::seconds duration)
    {
        for (auto left = duration; left > 0s; --left, ++seconds) {
            for (int partition = 0; partition < 3; ++partition) {
                const TopicPartition place{"orders", partition};
                memory->appendNow(place, rates[partition]);
                for (const auto& [name, reader] : readers) {
                    const bool hasTurn = reader.turnSeconds == 0 || seconds / reader.turnSeconds % 3 == partition;
                    if (hasTurn && seconds % reader.commitSeconds == reader.commitSeconds - 1 &&
                        !reader.stalled.contains(partition)) {
                        const std::int64_t reached =
                            memory->commitOf(name, place) + reader.recordsPerSecond * reader.commitSeconds;
                        memory->setCommit(name, place, std::min(reached, memory->stableOf(place)));
                    }
                }
            }
            clock.advance(1s);
        }
    }

    Problem only()
    {
        const auto& problems = workspace->problems().problems();
        return problems.size() == 1 ? problems.front() : Problem{.statement = log.join(", ")};
    }

    QString groupCell(const QString& title)
    {
        const auto columns = groupColumns(true, workspace->dialect());
        return std::ranges::find(columns, title, &Column<GroupRow>::title)
            ->cell(groupRows(workspace->groups(), {}).at(0))
            .text;
    }

    DrivenClock clock;
    std::shared_ptr<TransactionalCluster> memory = ordersCluster();
    std::optional<Workspace> workspace;
    std::array<int, 3> rates{194, 194, 12};
    std::map<QString, Reader> readers;
    int seconds = 0;
    /// "+key" as a problem opens, and "-key" as it closes.
    QStringList log;
};

} // namespace topicscope::test
