#include "models/groups/lag_history.h"

#include "models/tables/format.h"

namespace topicscope {

namespace {

/// Twice the interval at which clients commit by default.
constexpr double commitSlackSeconds = 10;
/// Recent points are all kept; older ones only this far apart.
constexpr double fineSeconds = 300;
constexpr double coarseStepSeconds = 20;

void thin(std::deque<LagPoint>& points)
{
    const double now = points.back().seconds;
    double kept = now - LagHistory::keptSeconds - coarseStepSeconds;
    std::erase_if(points, [&](const LagPoint& point) {
        const bool surplus = point.seconds < now - fineSeconds && point.seconds < kept + coarseStepSeconds;
        kept = surplus ? kept : point.seconds;
        return surplus;
    });
}

} // namespace

Outlook Outlook::of(const LagTotal& lag, const Pace& pace)
{
    const auto behind = static_cast<double>(lag.sum);
    if (lag.known > 0 && lag.sum == lag.maybeMarkers) {
        return {lag.complete() ? Kind::CaughtUp : Kind::Unknown};
    }
    if (lag.known == 0 || std::isnan(pace.consume) || std::isnan(pace.produce)) {
        return {};
    }
    if (pace.consume == 0) {
        return {Kind::Stalled};
    }
    if (behind <= commitSlackSeconds * std::min(pace.consume, pace.produce)) {
        return {lag.complete() ? Kind::KeepingUp : Kind::Unknown};
    }
    const double gain = pace.consume - pace.produce;
    if (std::abs(gain) < 0.03 * pace.produce) {
        return {Kind::Steady};
    }
    return gain > 0 ? Outlook{Kind::CatchingUp, behind / gain} : Outlook{Kind::FallingBehind};
}

QString Outlook::text() const
{
    static const QStringList texts{format::unknown, "caught up",      "keeping up",    "in ",
                                   "not gaining",   "falling behind", "not committing"};
    return texts[static_cast<int>(kind)] + (kind == Kind::CatchingUp ? format::duration(seconds) : "");
}

void LagHistory::Trail::add(Clock::time_point time, std::int64_t offset)
{
    // An offset that goes back was reset, which is no negative rate.
    if (offset == unknownOffset || (!readings.empty() && offset < readings.back().offset)) {
        readings.clear();
    }
    if (offset != unknownOffset) {
        readings.push_back({time, offset});
    }
    while (readings.size() > 2 && readings[1].time <= time - paceWindow) {
        readings.erase(readings.begin());
    }
}

double LagHistory::Trail::rate() const
{
    const double seconds = readings.empty() ? 0 : toSeconds(readings.back().time - readings.front().time);
    return seconds < 1 ? unknownNumber : 1.0 * (readings.back().offset - readings.front().offset) / seconds;
}

/// From one commit to another, as a stretch that begins or ends between two would be off by a whole step.
double LagHistory::Trail::rateBetweenSteps() const
{
    std::vector<Reading> steps;
    for (size_t i = 1; i < readings.size(); ++i) {
        if (readings[i].offset != readings[i - 1].offset) {
            steps.push_back(readings[i]);
        }
    }
    if (steps.size() >= 2) {
        const auto span = steps.back().time - steps.front().time;
        if (readings.back().time - steps.back().time <= 2 * span / (steps.size() - 1)) {
            return 1.0 * (steps.back().offset - steps.front().offset) / toSeconds(span);
        }
    }
    const bool watchedLongEnough =
        !readings.empty() && toSeconds(readings.back().time - readings.front().time) >= commitSlackSeconds;
    return watchedLongEnough ? rate() : unknownNumber;
}

void LagHistory::add(const GroupLag& lag, double epochSeconds)
{
    std::map<TopicPartition, Trails> trails;
    std::map<QString, LagTotal> totals{{"", lag.total()}};
    for (const PartitionLag& partition : lag.partitions) {
        Trails& trail = trails[partition.place] = std::move(m_trails[partition.place]);
        trail.committed.add(lag.time, partition.lag() ? partition.committed : unknownOffset);
        trail.end.add(lag.time, partition.end);
        totals[partition.place.topic].add(partition);
    }
    m_trails = std::move(trails);
    std::erase_if(m_points, [&](const auto& entry) { return !totals.contains(entry.first); });
    for (const auto& [topic, total] : totals) {
        std::deque<LagPoint>& points = m_points[topic];
        points.push_back({epochSeconds, total.known > 0 ? total.sum : unknownNumber, total.complete(), pace(topic)});
        thin(points);
    }
}

Pace LagHistory::pace(const TopicPartition& place) const
{
    const auto found = m_trails.find(place);
    return found == m_trails.end() ? Pace{}
                                   : Pace{found->second.committed.rateBetweenSteps(), found->second.end.rate()};
}

Pace LagHistory::pace(const QString& topic) const
{
    Load consume;
    Load produce;
    for (auto each = m_trails.lower_bound({topic, 0});
         each != m_trails.end() && (topic.isEmpty() || each->first.topic == topic); ++each) {
        consume.add(each->second.committed.rateBetweenSteps());
        produce.add(each->second.end.rate());
    }
    return {consume.total(), produce.total()};
}

const std::deque<LagPoint>& LagHistory::points(const QString& topic) const
{
    static const std::deque<LagPoint> none;
    const auto found = m_points.find(topic);
    return found == m_points.end() ? none : found->second;
}

} // namespace topicscope
