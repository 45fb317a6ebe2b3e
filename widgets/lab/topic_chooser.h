#pragma once

#include "models/rates/cluster_monitor.h"

#include <QComboBox>

namespace topicscope {

/// The cluster's topics, kept current. The choice stays even if its topic goes, so it never slips to another one.
class TopicChooser : public QComboBox {
public:
    /// `noneLabel` is the first entry, which chooses no topic. Without a monitor it is the only one.
    TopicChooser(const QString& name, ClusterMonitor* monitor, const QString& noneLabel);

    /// Empty for the first entry.
    [[nodiscard]] QString topic() const { return currentIndex() > 0 ? currentText() : QString(); }
    void setTopic(const QString& topic);

private:
    void list(const QString& chosen);

    ClusterMonitor* m_monitor;
    QString m_noneLabel;
    QStringList m_listed;
};

} // namespace topicscope
