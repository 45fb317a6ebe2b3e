#pragma once

#include "models/problems/problem_tracker.h"
#include "models/problems/watch_settings.h"
#include "models/rates/rate_history.h"

namespace topicscope {

/// Finds hot partitions, steady traffic that has stopped, and rates beyond the user's thresholds.
class TrafficChecks {
public:
    /// Call this with every sample.
    void add(const Sample& sample);
    /// Takes time in proportion to the cluster's partitions, so it need not be called in every round.
    [[nodiscard]] std::vector<Problem> check(const Metadata& metadata, const RateHistory& history,
                                             const std::vector<Threshold>& thresholds, const Findings& earlier);

private:
    /// A topic's writes since they were first seen.
    struct Flow {
        qint64 firstMs = 0;
        qint64 lastMs = 0;
        qint64 longestPauseMs = 0;
        std::int64_t records = 0;
        int samplesWithWrites = 0;
        /// When the rates last proved that nothing was written.
        qint64 idleMs = 0;
    };

    /// The partition that has been taking most of a topic's traffic.
    struct Lead {
        int partition = 0;
        qint64 sinceMs = 0;
    };

    [[nodiscard]] std::optional<Problem> checkHot(const Topic& topic, std::span<const float> rates, qint64 spanMs,
                                                  const Findings& earlier);
    [[nodiscard]] std::optional<Problem> checkStopped(const QString& topic, const Findings& earlier) const;

    QHash<QString, Flow> m_flows;
    QHash<QString, Lead> m_leads;
    std::shared_ptr<const Layout> m_layout;
};

} // namespace topicscope
