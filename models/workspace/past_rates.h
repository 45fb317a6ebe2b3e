#pragma once

#include "models/base/task.h"
#include "models/cluster/gated_cluster.h"
#include "models/rates/past_traffic.h"

#include <QObject>

namespace topicscope {

/// Loads the past rates that a chart of one topic needs, coarse to fine.
class PastRates : public QObject {
    Q_OBJECT

public:
    explicit PastRates(GatedCluster cluster) : m_cluster(std::move(cluster)) {}

    /// Starts to load the stretch on screen, unless `live` or an earlier load covers it. A view that keeps moving is
    /// loaded once it rests. Returns true if it has started.
    bool cover(const Topic& topic, const RateSeries& live, qint64 fromMs, qint64 toMs, const QString& historyPath);
    void clear();

    [[nodiscard]] const RateSeries& series() const { return m_series; }
    [[nodiscard]] bool loading() const { return m_loading; }
    /// Why figures are missing or inexact.
    [[nodiscard]] const QStringList& notes() const { return m_notes; }

signals:
    void updated();

private:
    void load(const Topic& topic, const QString& historyPath);

    GatedCluster m_cluster;
    QString m_topicId;
    /// The stretch that is loaded or loading, and the length of the view that it was chosen for.
    qint64 m_fromMs = 0;
    qint64 m_toMs = 0;
    qint64 m_viewMs = 0;
    std::optional<Clock::time_point> m_retryAt;
    bool m_loading = false;
    /// Counts the requests, so that one which was replaced does nothing when its pause ends.
    int m_request = 0;
    RateSeries m_series;
    QStringList m_notes;
    Task m_task;
};

/// Puts the past rates before the live ones.
RateSeries joinedRates(const RateSeries& past, const RateSeries& live);

} // namespace topicscope
