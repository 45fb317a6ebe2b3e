#pragma once

#include "models/rates/cluster_monitor.h"

#include <QWidget>

namespace topicscope {

/// A page that follows a cluster while it is on screen, and costs nothing while it is not.
class LivePage : public QWidget {
public:
    explicit LivePage(ClusterMonitor& monitor) : m_monitor(monitor)
    {
        for (const auto signal : {&ClusterMonitor::sampled, &ClusterMonitor::metadataChanged}) {
            connect(&monitor, signal, this, [this] {
                if (isVisible() && !window()->isMinimized()) {
                    refresh();
                }
            });
        }
    }

protected:
    virtual void refresh() = 0;
    void showEvent(QShowEvent* /*event*/) override { refresh(); }
    [[nodiscard]] ClusterMonitor& monitor() const { return m_monitor; }

private:
    ClusterMonitor& m_monitor;
};

} // namespace topicscope
