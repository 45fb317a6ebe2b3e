#include "models/history/events.h"

#include "models/base/format.h"

#include <QRegularExpression>

#include <ranges>

namespace topicscope {
namespace {

/// An event that concerns more topics than this counts as the whole cluster's.
constexpr qsizetype mostTopicsOfEvent = 500;
constexpr qsizetype mostDetailsOfEvent = 5;

/// Changes of one kind, which become one event.
struct Tally {
    int count = 0;
    QStringList topics;
    QStringList details;

    void add(const QString& topic, const std::function<QString()>& detail)
    {
        if (!topics.endsWith(topic)) {
            topics.append(topic);
        }
        if (++count <= mostDetailsOfEvent) {
            details.append(detail());
        }
    }

    /// `text` takes the count with its noun as %1.
    void report(qint64 ms, EventKind kind, const QString& text, const QString& noun, std::vector<Event>& events) const
    {
        if (count > 0) {
            events.push_back({ms, kind, text.arg(format::counted(count, noun)),
                              details.join("; ") + (count > details.size() ? "; …" : ""),
                              topics.size() > mostTopicsOfEvent ? QStringList() : topics});
        }
    }
};

void addBrokerEvents(const Metadata& before, const Metadata& after, qint64 ms, std::vector<Event>& events)
{
    for (const Broker& broker : before.brokers) {
        if (!after.isLive(broker.id)) {
            events.push_back({ms, EventKind::Broker, QString("Broker %1 went down").arg(broker.id), broker.address()});
        }
    }
    for (const Broker& broker : after.brokers) {
        if (!before.isLive(broker.id)) {
            events.push_back({ms, EventKind::Broker, QString("Broker %1 came up").arg(broker.id), broker.address()});
        }
    }
}

QString leaderText(const Partition& partition)
{
    return partition.leader ? QString::number(*partition.leader) : "none";
}

} // namespace

bool Event::concerns(const QString& topic, const QString& ofGroup) const
{
    const bool wholeCluster = topics.isEmpty() && group.isEmpty();
    const bool aboutTopic = topic.isEmpty() || topics.contains(topic) || (topics.isEmpty() && !ofGroup.isEmpty());
    return wholeCluster || (aboutTopic && (ofGroup.isEmpty() || group.isEmpty() || group == ofGroup));
}

std::vector<Event> eventsBetween(const Metadata& before, const Metadata& after, qint64 ms)
{
    std::vector<Event> events;
    addBrokerEvents(before, after, ms, events);
    Tally leaders;
    Tally shrunk;
    Tally expanded;
    Tally created;
    Tally deleted;
    for (const Topic& topic : after.topics) {
        const Topic* old = before.find(topic.name);
        if (!old) {
            created.add(topic.name, [&] { return shortName(topic.name); });
            continue;
        }
        if (topic.partitionCount() > old->partitionCount() && old->partitionCount() > 0) {
            events.push_back({ms,
                              EventKind::Growth,
                              QString("%1 grew from %2 to %3 partitions")
                                  .arg(shortName(topic.name), QString::number(old->partitionCount()),
                                       QString::number(topic.partitionCount())),
                              {},
                              {topic.name}});
        }
        for (int id = 0; id < std::min(topic.partitionCount(), old->partitionCount()); ++id) {
            const Partition& was = old->partitions[id];
            const Partition& now = topic.partitions[id];
            const auto change = [&](const QString& from, const QString& to) {
                return QString("%1:%2 from %3 to %4").arg(shortName(topic.name), QString::number(id), from, to);
            };
            if (was.leader != now.leader && !(topic.loadsOnDemand && !(was.leader && now.leader))) {
                leaders.add(topic.name, [&] { return change(leaderText(was), leaderText(now)); });
            }
            if (was.isr.size() != now.isr.size()) {
                (now.isr.size() < was.isr.size() ? shrunk : expanded).add(topic.name, [&] {
                    return change('[' + joinIds(was.isr, ',') + ']', '[' + joinIds(now.isr, ',') + ']');
                });
            }
        }
    }
    for (const Topic& topic : before.topics) {
        if (!after.find(topic.name)) {
            deleted.add(topic.name, [&] { return shortName(topic.name); });
        }
    }
    leaders.report(ms, EventKind::Leaders, "The leader changed in %1", "partition", events);
    shrunk.report(ms, EventKind::Isr, "The ISR shrank in %1", "partition", events);
    expanded.report(ms, EventKind::Isr, "The ISR grew in %1", "partition", events);
    created.report(ms, EventKind::Topics, "%1 appeared", "topic", events);
    deleted.report(ms, EventKind::Topics, "%1 disappeared", "topic", events);
    return events;
}

Event eventOf(const Activity& change, const Metadata& metadata)
{
    Event event{
        .ms = change.time.toMSecsSinceEpoch(), .kind = EventKind::Change, .text = change.action, .id = change.key()};
    QStringList details{outcomeNames[static_cast<int>(change.outcome)]};
    QString names = change.action;
    for (const ValueChange& value : change.values) {
        names += ' ' + value.item;
        if (details.size() <= mostDetailsOfEvent) {
            details.append(
                QString("%1: %2 → %3").arg(value.item, value.before.value_or("none"), value.after.value_or("none")));
        }
    }
    event.detail = details.join("; ") + (std::ssize(change.values) > mostDetailsOfEvent ? "; …" : "");
    static const QRegularExpression separators(R"((:\d+)?([\s,]+|$))");
    for (const QString& word : names.split(separators, Qt::SkipEmptyParts)) {
        if (metadata.find(word)) {
            event.topics.append(word);
        }
    }
    // A topic that is gone, or not listed yet, must not turn its change into one of the whole cluster.
    static const QRegularExpression namedTopic(R"(^(?:\w+ topic|Produce to) ([^\s,]+))");
    if (const auto match = namedTopic.match(change.action); match.hasMatch()) {
        event.topics.append(match.captured(1));
    }
    event.topics.removeDuplicates();
    return event;
}

QString problemEventId(qint64 ms, const QString& problemKey)
{
    return "problem " + QString::number(ms) + ' ' + problemKey;
}

std::vector<Event> problemsOpenAt(const std::vector<Event>& events, qint64 ms, const QSet<QString>& stillOpen)
{
    std::vector<Event> openings;
    // Going back in time: the problems that are known to be open at the present event.
    QSet<QString> open = stillOpen;
    QSet<QString> settled;
    for (const Event& event : std::views::reverse(events)) {
        if (event.kind != EventKind::ProblemOpened && event.kind != EventKind::ProblemClosed) {
            continue;
        }
        const QString key = event.id.section(' ', 2);
        const bool opened = event.kind == EventKind::ProblemOpened;
        if (event.ms < ms && !settled.contains(key)) {
            settled.insert(key);
            if (opened && open.contains(key)) {
                openings.push_back(event);
            }
        } else if (opened) {
            open.remove(key);
        } else {
            open.insert(key);
        }
    }
    std::ranges::reverse(openings);
    return openings;
}

} // namespace topicscope
