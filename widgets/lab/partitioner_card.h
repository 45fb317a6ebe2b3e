#pragma once

#include "models/lab/analysis.h"

#include <QFrame>

class QLabel;

namespace topicscope {

class SpreadChart;

/// One partitioner's predicted spread, and what follows from it.
class PartitionerCard : public QFrame {
    Q_OBJECT

public:
    explicit PartitionerCard(const QString& name);

    /// `top` is the top of the scale that the cards share.
    void present(const Compared& compared, std::int64_t top);

signals:
    void removeClicked(const QString& partitionerId);

private:
    QString m_id;
    QLabel* m_title;
    QLabel* m_rule;
    QLabel* m_spread;
    QLabel* m_order;
    QLabel* m_error;
    SpreadChart* m_chart;
};

} // namespace topicscope
