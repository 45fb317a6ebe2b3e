#pragma once

#include "models/diagnosis/producer_census.h"
#include "models/tables/row_table.h"

namespace topicscope {

struct ProducerRow {
    /// Points into a census that outlives the row.
    const SampledProducer* producer = nullptr;

    [[nodiscard]] QString key() const
    {
        return producer->id == SampledProducer::noId ? "no id" : QString::number(producer->id);
    }
};

std::vector<Column<ProducerRow>> producerColumns();

} // namespace topicscope
