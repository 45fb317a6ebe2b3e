#pragma once

#include "models/diagnosis/diagnosis.h"
#include "models/formats/codec.h"
#include "models/tables/row_table.h"

namespace topicscope {

namespace limits {
constexpr int listedKeys = 1000;
}

struct HotKeyRow {
    int index = 0;
    Cell shown;
    double share = 0;
    /// The bar's length, relative to the hottest listed key.
    double bar = 0;
    std::vector<int> partitions;

    [[nodiscard]] QString key() const { return QString::number(index); }
};

std::vector<HotKeyRow> hotKeyRows(const Diagnosis& diagnosis, std::optional<int> partition, bool splitOnly,
                                  const Codec& codec);
std::vector<Column<HotKeyRow>> hotKeyColumns();

struct KeySpreadRow {
    int partition = 0;
    PartitionKeys keys;
    Load load;
    Cell hottest;

    [[nodiscard]] QString key() const { return QString::number(partition); }
};

std::vector<KeySpreadRow> keySpreadRows(const Diagnosis& diagnosis, const Codec& codec);
std::vector<Column<KeySpreadRow>> keySpreadColumns();

} // namespace topicscope
