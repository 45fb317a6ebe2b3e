#include "models/problems/traffic_checks.h"

#include "models/base/format.h"

namespace topicscope {

using namespace std::chrono_literals;

namespace {

constexpr qint64 trafficWindowMs = 60'000;
/// A producer without keys stays on one partition for about this many records.
constexpr double stickyRecords = 300;

std::optional<Problem> checkRateThreshold(const Topic& topic, const Load& load, const Threshold& threshold,
                                          const Findings& earlier)
{
    if (threshold.isOnGroups() || !(threshold.matches(topic.name) || threshold.matches(shortName(topic.name))) ||
        (topic.internal && threshold.pattern != topic.name)) {
        return std::nullopt;
    }
    Problem problem{
        .kind = ProblemKind::RateThreshold, .subject = topic.name + ' ' + threshold.id(), .topic = topic.name};
    const bool open = earlier.isOpen(problem);
    const bool above = threshold.kind == Threshold::Kind::RateAbove;
    const bool crossed =
        above ? load.sum > threshold.value * (open ? 0.9 : 1) : load.sum < threshold.value * (open ? 1.1 : 1);
    if (load.unknown > 0 ? !open : !crossed) {
        return std::nullopt;
    }
    problem.statement = QString("Topic %1 receives %2%3 msg/s.")
                            .arg(shortName(topic.name), above ? "" : "only ", format::totalRate(load));
    problem.evidence = QString("Your threshold for %1 is at %2 %3 msg/s.")
                           .arg(threshold.pattern, above ? "most" : "least", threshold.valueText());
    problem.closesAfter = 10s;
    return problem;
}

} // namespace

void TrafficChecks::add(const Sample& sample)
{
    const Frame& frame = *sample.frame;
    if (std::exchange(m_layout, frame.layout) != frame.layout) {
        m_flows.removeIf([&](decltype(m_flows)::iterator flow) { return !frame.layout->find(flow.key()); });
        m_leads.removeIf([&](decltype(m_leads)::iterator lead) { return !frame.layout->find(lead.key()); });
    }
    for (const Layout::Entry& entry : frame.layout->topics) {
        const Load gained = Load::of(entry.of(frame.rates));
        if (gained.sum > 0) {
            Flow& flow = m_flows[entry.topic];
            // Only a pause that the rates have proved counts, and not one in the polls.
            const qint64 pauseMs = flow.idleMs > flow.lastMs ? flow.idleMs - flow.lastMs : 0;
            if (flow.firstMs == 0 || pauseMs > RateHistory::keptMs) {
                flow = {.firstMs = frame.endMs};
            } else {
                flow.longestPauseMs = std::max(flow.longestPauseMs, pauseMs);
            }
            flow.lastMs = frame.endMs;
            flow.records += std::llround(gained.sum * frame.spanMs / 1000);
            ++flow.samplesWithWrites;
        } else if (const auto flow = gained.unknown == 0 ? m_flows.find(entry.topic) : m_flows.end();
                   flow != m_flows.end()) {
            flow->idleMs = frame.endMs;
        }
    }
}

std::optional<Problem> TrafficChecks::checkHot(const Topic& topic, std::span<const float> rates, qint64 spanMs,
                                               const Findings& earlier)
{
    const Load load = Load::of(rates);
    Problem problem{
        .kind = ProblemKind::HotPartition, .severity = Severity::Notice, .subject = topic.name, .topic = topic.name};
    const Problem* open = earlier.open.value(problem.key());
    if (load.unknown > 0) {
        return open ? std::optional(*open) : std::nullopt;
    }
    if (load.known < 2 || load.sum == 0 || load.skew() < (open ? 0.8 : 1) * load.hotSkew()) {
        m_leads.remove(topic.name);
        return std::nullopt;
    }
    const int partition = static_cast<int>(std::ranges::max_element(rates) - rates.begin());
    Lead& lead = m_leads[topic.name];
    if (lead.sinceMs == 0 || lead.partition != partition) {
        lead = {partition, Clock::epochMs()};
    }
    // The quieter the topic, the longer one partition must stay ahead before sticky batches cannot explain it.
    const double mean = load.sum / load.known;
    const double chance = std::sqrt(mean * stickyRecords * 1000 / (spanMs + Clock::epochMs() - lead.sinceMs));
    if (load.most - mean < 4 * chance && !(open && open->partition == partition)) {
        return std::nullopt;
    }
    problem.partition = partition;
    problem.statement = QString("Partition %1 of %2 is hot.").arg(partition).arg(shortName(topic.name));
    problem.evidence =
        QString("The partition receives %1 msg/s: %2 of the topic's traffic, and %3 the average.")
            .arg(format::rate(load.most), format::percent(load.share(load.most)), format::skew(load.skew()));
    problem.weight = load.most;
    problem.sinceMs = lead.sinceMs - spanMs / 2;
    problem.olderThanWatch = spanMs < trafficWindowMs;
    problem.opensAfter = 10s;
    problem.closesAfter = 10s;
    return problem;
}

std::optional<Problem> TrafficChecks::checkStopped(const QString& topic, const Findings& earlier) const
{
    constexpr qint64 leastMs = 60'000;
    constexpr qint64 dayMs = 86'400'000;
    const Flow flow = m_flows.value(topic);
    if (flow.firstMs == 0) {
        // Only an earlier watch can have seen this topic's writes.
        const Problem* open = earlier.open.value(Problem{.kind = ProblemKind::TrafficStopped, .subject = topic}.key());
        return open && Clock::epochMs() - open->sinceMs <= dayMs ? std::optional(*open) : std::nullopt;
    }
    const qint64 flowedMs = flow.lastMs - flow.firstMs;
    const qint64 idleMs = flow.idleMs - flow.lastMs;
    const bool steady = flow.samplesWithWrites >= 20 && flowedMs >= std::max(leastMs, 5 * flow.longestPauseMs);
    if (!steady || idleMs < std::max(leastMs, 3 * flow.longestPauseMs) || idleMs > dayMs) {
        return std::nullopt;
    }
    const double rate = 1000.0 * flow.records / flowedMs;
    return Problem{.kind = ProblemKind::TrafficStopped,
                   .subject = topic,
                   .topic = topic,
                   .statement = QString("Writes to %1 have stopped.").arg(shortName(topic)),
                   .evidence =
                       QString("The last record arrived at %1. In the %2 before that, the topic received %3 msg/s.")
                           .arg(format::moment(flow.lastMs), format::duration(flowedMs / 1000.0), format::rate(rate)),
                   .weight = rate,
                   .sinceMs = flow.lastMs};
}

std::vector<Problem> TrafficChecks::check(const Metadata& metadata, const RateHistory& history,
                                          const std::vector<Threshold>& thresholds, const Findings& earlier)
{
    std::vector<Problem> problems;
    const auto add = [&problems](const std::optional<Problem>& problem) {
        if (problem) {
            problems.push_back(*problem);
        }
    };
    const Frame mean = history.meanOver(trafficWindowMs);
    if (mean.spanMs < trafficWindowMs / 4) {
        return problems;
    }
    size_t hint = 0;
    for (const Topic& topic : metadata.topics) {
        const auto rates = mean.topic(topic.name, hint);
        if (!topic.internal) {
            add(checkHot(topic, rates, mean.spanMs, earlier));
            add(checkStopped(topic.name, earlier));
        }
        for (const Threshold& threshold : rates.empty() ? std::span<const Threshold>() : std::span(thresholds)) {
            add(checkRateThreshold(topic, Load::of(rates), threshold, earlier));
        }
    }
    return problems;
}

} // namespace topicscope
