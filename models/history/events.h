#pragma once

#include "models/cluster/activity_log.h"
#include "models/cluster/metadata.h"

#include <QSet>

namespace topicscope {

enum class EventKind { Broker, Leaders, Isr, Growth, Topics, Rebalance, Change, ProblemOpened, ProblemClosed };

/// Indexed by EventKind. The history stores these ids.
inline const QStringList eventKindIds{"broker", "leaders",        "isr",           "growth", "topics", "rebalance",
                                      "change", "problem-opened", "problem-closed"};
/// Indexed by EventKind.
inline const QStringList eventKindTitles{
    "Broker", "Leaders", "ISR", "Growth", "Topics", "Rebalance", "Via Topicscope", "Problem opened", "Problem closed"};

/// Something that happened on a cluster at one moment. It holds nothing of any record.
struct Event {
    /// Milliseconds since the epoch.
    qint64 ms = 0;
    EventKind kind = EventKind::Broker;
    QString text;
    QString detail;
    /// The topics that it concerns. Empty for the whole cluster, or for a group alone.
    QStringList topics;
    QString group;
    /// An event with the id of an earlier one replaces it. Empty for an event that is noticed only once.
    QString id;

    [[nodiscard]] const QString& title() const { return eventKindTitles[static_cast<int>(kind)]; }
    /// Whether charts mark it. They show the effects of problems anyway.
    [[nodiscard]] bool isMarked() const { return kind <= EventKind::Change && kind != EventKind::Topics; }
    /// An empty name stands for all topics or all groups.
    [[nodiscard]] bool concerns(const QString& topic, const QString& ofGroup = {}) const;
    bool operator==(const Event&) const = default;
};

/// What has changed in the brokers, topics, leaders and ISR: one event for each kind of change.
std::vector<Event> eventsBetween(const Metadata& before, const Metadata& after, qint64 ms);
/// The metadata tells which words of the change name topics.
Event eventOf(const Activity& change, const Metadata& metadata);

/// The id for a problem's opening or closing. The problem's key in it pairs the two.
QString problemEventId(qint64 ms, const QString& problemKey);
/// The openings, before `ms`, of the problems that were still open then. A problem whose closing is not among the
/// events counts only if its key is in `stillOpen`, since the closing may have gone unrecorded.
std::vector<Event> problemsOpenAt(const std::vector<Event>& events, qint64 ms, const QSet<QString>& stillOpen);

} // namespace topicscope
