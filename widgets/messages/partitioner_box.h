#pragma once

#include "models/routing/partitioner.h"
#include "widgets/shared/controls.h"

#include <QComboBox>

namespace topicscope {

/// Lists the lab's partitioners that pass a filter, after some entries that are not partitioners.
class PartitionerBox : public QComboBox {
public:
    PartitionerBox(const QString& name, const QStringList& others,
                   const std::function<bool(const Partitioner&)>& offered)
    {
        setObjectName(name);
        ui::padItems(this);
        setAccessibleName("Partitioner");
        setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
        setMinimumContentsLength(20);
        addItems(others);
        for (const Partitioner& each : partitioners()) {
            if (offered(each)) {
                addItem(each.name(), each.id);
            }
        }
    }

    /// Null if the selected entry is not a partitioner.
    [[nodiscard]] const Partitioner* partitioner() const
    {
        return findPartitioner(currentData().toString()).value_or(nullptr);
    }
    void choose(const QString& id) { setCurrentIndex(findData(id)); }
};

} // namespace topicscope
