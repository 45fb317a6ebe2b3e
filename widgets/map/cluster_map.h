#pragma once

#include "models/workspace/workspace.h"

#include <QWidget>

namespace topicscope {

class MapCanvas;

/// The cluster map with its choices and its legend.
class ClusterMap : public QWidget {
    Q_OBJECT

public:
    explicit ClusterMap(Workspace& workspace);

    /// Takes the workspace's present figures.
    void refresh();
    [[nodiscard]] MapCanvas* canvas() const { return m_canvas; }

private:
    Workspace& m_workspace;
    MapCanvas* m_canvas;
    Clock::time_point m_nextRefresh;
};

} // namespace topicscope
