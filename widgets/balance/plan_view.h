#pragma once

#include "models/base/task.h"
#include "models/rates/map_cells.h"
#include "models/tables/balance_tables.h"

#include <QWidget>

#include <set>

class QPushButton;

namespace topicscope {

class DataTable;
class MapCanvas;

/// The preview of a plan: each broker before and after, the map, and the moves, which can be struck out.
class PlanView : public QWidget {
    Q_OBJECT

public:
    PlanView();

    void showPlan(std::shared_ptr<const Snapshot> snapshot, Plan plan);
    /// Without the moves that are struck out.
    [[nodiscard]] Plan keptPlan() const;
    [[nodiscard]] const CopyCost& cost() const { return m_cost; }

signals:
    /// The cost has been worked out anew.
    void changed();

private:
    void strikeOutSelection();
    void showSelection();
    void recompute();

    std::shared_ptr<const Snapshot> m_snapshot;
    Plan m_plan;
    std::set<TopicPartition> m_struckOut;
    CopyCost m_cost;
    RowTable<EffectRow>* m_effects;
    RowTable<MoveRow>* m_moves;
    DataTable* m_moveTable;
    QPushButton* m_strike;
    MapCanvas* m_before;
    MapCanvas* m_after;
    Task m_computing;
};

} // namespace topicscope
