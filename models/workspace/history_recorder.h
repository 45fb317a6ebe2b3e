#pragma once

#include "models/history/history_writer.h"
#include "models/problems/problem_tracker.h"
#include "models/workspace/poller.h"

#include <QSet>

namespace topicscope {

class Workspace;

/// Keeps a connection's events, and writes them to its history on disk together with the rates, sizes and lag.
class HistoryRecorder : public Poller {
    Q_OBJECT

public:
    /// The workspace must outlive this object.
    explicit HistoryRecorder(Workspace& workspace) : m_workspace(workspace) {}
    ~HistoryRecorder() override;

    /// With an empty path, events are kept only while the connection is open. Unless `recording` is set, the history is
    /// only read.
    void start(const QString& path, bool recording = true);
    /// Empty for a connection without a history.
    [[nodiscard]] const QString& path() const { return m_path; }
    /// Oldest first. The stored events come first, and then those that this connection has seen.
    [[nodiscard]] const std::vector<Event>& events() const { return m_events; }
    /// The events from that time on that charts mark, for a topic and a group. An empty name stands for all.
    [[nodiscard]] std::vector<Event> eventsOf(const QString& topic, const QString& group, qint64 fromMs) const;
    /// Whether the stored events and the activity log have been read.
    [[nodiscard]] bool loaded() const;
    /// Why the history cannot be read or written.
    [[nodiscard]] const std::optional<Error>& error() const { return m_error; }
    /// True while another process records this history.
    [[nodiscard]] bool recordedElsewhere() const { return m_recordedElsewhere; }

protected:
    void poll() override;
    [[nodiscard]] Clock::duration ownInterval() const override { return std::chrono::seconds(10); }
    [[nodiscard]] bool wanted() const override { return m_writer && m_storedEventsRead; }
    [[nodiscard]] Clock::time_point nextDue() const override;

private:
    struct Writer;

    /// Copies what a write needs, and returns the write for a worker to make.
    [[nodiscard]] std::function<Result<bool>()> prepareWrite() const;
    void add(std::vector<Event> events);
    void noteProblems(const std::vector<ProblemChange>& changes);
    void noteRebalances();
    void noteChanges();

    Workspace& m_workspace;
    QString m_path;
    /// Null unless this object records. Shared with the worker, which may outlast this object.
    std::shared_ptr<Writer> m_writer;
    std::vector<Event> m_events;
    std::vector<Event> m_unwritten;
    bool m_storedEventsRead = false;
    std::optional<Error> m_error;
    bool m_recordedElsewhere = false;
    std::shared_ptr<const Metadata> m_lastMetadata;
    /// The time of each group's last rebalance that became an event.
    QHash<QString, Clock::time_point> m_rebalances;
    QSet<QString> m_changeIds;
    Task m_loading;
};

} // namespace topicscope
