#include "models/groups/lag_history.h"

#include "models/base/format.h"

namespace topicscope {

namespace {

/// Twice the interval at which clients commit by default.
constexpr double commitSlackSeconds = 10;
/// After a longer pause between readings, the chart shows a gap.
constexpr double unwatchedSeconds = 13;
/// Points newer than `fineSeconds` are all kept. Older points are kept `coarseStepSeconds` apart.
constexpr double fineSeconds = 300;
constexpr double coarseStepSeconds = 20;

void downsample(std::deque<LagPoint>& points)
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
    const auto behind = static_cast<double>(lag.sum) + lag.batched;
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
    static const QStringList texts{format::unknown, "caught up",      "keeping up",    "catches up in ",
                                   "lag steady",    "falling behind", "not committing"};
    return texts[static_cast<int>(kind)] + (kind == Kind::CatchingUp ? format::duration(seconds) : "");
}

void LagHistory::OffsetSeries::add(Clock::time_point time, std::int64_t offset)
{
    // An offset that goes backwards was reset. Start over rather than report a negative rate.
    if (offset == unknownOffset || (!readings.empty() && offset < readings.back().offset)) {
        readings.clear();
    }
    if (offset != unknownOffset) {
        readings.push_back({time, offset});
    }
    while (readings.size() > 2 &&
           (readings[1].time <= time - paceWindow || readings[1].time - readings[0].time > longPause)) {
        readings.erase(readings.begin());
    }
}

std::optional<std::int64_t> LagHistory::OffsetSeries::lastGain() const
{
    return readings.size() < 2 ? std::nullopt : std::optional(readings.back().offset - readings.end()[-2].offset);
}

void LagHistory::OffsetSeries::advance(Clock::time_point time, std::optional<std::int64_t> gain)
{
    if (!gain) {
        readings.clear();
    }
    add(time, readings.empty() ? 0 : readings.back().offset + *gain);
}

double LagHistory::OffsetSeries::rate() const
{
    const double seconds = readings.empty() ? 0 : toSeconds(readings.back().time - readings.front().time);
    return seconds < 1 ? unknownNumber : 1.0 * (readings.back().offset - readings.front().offset) / seconds;
}

std::vector<LagHistory::Reading> LagHistory::OffsetSeries::steps() const
{
    std::vector<Reading> changed;
    for (size_t i = 1; i < readings.size(); ++i) {
        if (readings[i].offset != readings[i - 1].offset) {
            changed.push_back(readings[i]);
        }
    }
    return changed;
}

/// Measures from commit to commit, as a window that begins or ends between commits would be off by a whole commit.
double LagHistory::OffsetSeries::rateBetweenSteps() const
{
    const std::vector<Reading> steps = this->steps();
    if (steps.size() >= 3) {
        const auto span = steps.back().time - steps.front().time;
        const auto pause =
            std::max(readings.back().time - steps.back().time, steps.front().time - readings.front().time);
        // A burst between two pauses would overstate the rate.
        if (pause <= 1.5 * span / (steps.size() - 1)) {
            return 1.0 * (steps.back().offset - steps.front().offset) / toSeconds(span);
        }
    }
    const bool watchedLongEnough =
        !readings.empty() && toSeconds(readings.back().time - readings.front().time) >= commitSlackSeconds;
    return watchedLongEnough ? rate() : unknownNumber;
}

/// Brokers count records only as delivered, not as acknowledged. Deliveries do not shrink the backlog, so they count as
/// consumed only after the next acknowledgement.
std::int64_t LagHistory::SeriesPair::consumedBy(const Cursor& cursor)
{
    if (!settled || settled->acknowledged != cursor.acknowledged ||
        settled->acknowledgedAhead != cursor.acknowledgedAhead) {
        settled = cursor;
    }
    return settled->delivered;
}

/// In a group without members, a commit that moves once was reset. Readers that assign partitions themselves are no
/// members either, but they keep committing. It takes a few readings to tell the two apart.
Pace LagHistory::SeriesPair::pace(bool hasMembers) const
{
    const double consume = committed.rateBetweenSteps();
    const bool wasReset = !hasMembers && consume > 0 && committed.readings.size() > 3 && committed.steps().size() == 1;
    return {wasReset ? 0 : consume, end.rate(), complete};
}

void LagHistory::add(const GroupLag& lag, double epochSeconds, Clock::duration interval)
{
    struct Sum {
        LagTotal lag;
        std::optional<std::int64_t> consumed;
        std::optional<std::int64_t> produced;
        bool complete = true;
    };
    m_hasMembers = lag.group.active;
    const auto addGain = [](std::optional<std::int64_t>& sum, const OffsetSeries& series) {
        sum = series.lastGain() ? sum.value_or(0) + *series.lastGain() : sum;
    };
    std::map<TopicPartition, SeriesPair> nextByPartition;
    std::map<QString, Sum> sums{{"", {}}};
    for (const PartitionLag& partition : lag.partitions) {
        SeriesPair& series = nextByPartition[partition.place] = std::move(m_byPartition[partition.place]);
        const auto& cursor = partition.cursor;
        const std::int64_t committed = partition.lag() ? partition.committed : unknownOffset;
        series.committed.add(lag.time, cursor ? series.consumedBy(*cursor) : committed);
        series.end.add(lag.time, cursor ? cursor->written : partition.end);
        for (Sum* sum : {&sums[""], &sums[partition.place.topic]}) {
            sum->lag.add(partition);
            addGain(sum->consumed, series.committed);
            addGain(sum->produced, series.end);
            sum->complete = sum->complete && !series.end.readings.empty();
        }
    }
    m_byPartition = std::move(nextByPartition);
    const auto gone = [&](const auto& entry) { return !sums.contains(entry.first); };
    std::erase_if(m_sums, gone);
    std::erase_if(m_points, gone);
    for (const auto& [topic, sum] : sums) {
        m_sums[topic].committed.advance(lag.time, sum.consumed);
        m_sums[topic].end.advance(lag.time, sum.produced);
        m_sums[topic].complete = sum.complete;
        std::deque<LagPoint>& points = m_points[topic];
        if (!points.empty() &&
            epochSeconds - points.back().seconds > std::max(unwatchedSeconds, 1.3 * toSeconds(interval))) {
            points.push_back({points.back().seconds});
        }
        points.push_back(
            {epochSeconds, sum.lag.known > 0 ? sum.lag.sum : unknownNumber, sum.lag.complete(), pace(topic)});
        downsample(points);
    }
}

void LagHistory::forgetPace()
{
    m_byPartition.clear();
    m_sums.clear();
}

void LagHistory::forgetConsumption()
{
    for (auto& [place, series] : m_byPartition) {
        series = {.end = std::move(series.end)};
    }
    for (auto& [topic, sum] : m_sums) {
        sum.committed = {};
    }
}

Pace LagHistory::pace(const TopicPartition& place) const
{
    return m_byPartition.contains(place) ? m_byPartition.at(place).pace(m_hasMembers) : Pace{};
}

Pace LagHistory::pace(const QString& topic) const
{
    return m_sums.contains(topic) ? m_sums.at(topic).pace(m_hasMembers) : Pace{};
}

const std::deque<LagPoint>& LagHistory::points(const QString& topic) const
{
    static const std::deque<LagPoint> none;
    const auto found = m_points.find(topic);
    return found == m_points.end() ? none : found->second;
}

} // namespace topicscope
