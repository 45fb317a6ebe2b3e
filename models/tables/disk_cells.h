#pragma once

#include "models/rates/storage.h"
#include "models/tables/row_table.h"

namespace topicscope {

// The cells that show sizes and disks, the same in every table.

/// Marked with ≈ if the size is an estimate.
Cell sizeCell(std::int64_t bytes, bool estimated);
Cell brokerSizeCell(const BrokerDisk& disk, bool estimated);
/// `fullness` is that of the fullest disk, from 0 to 1.
Cell freeSpaceCell(std::int64_t freeBytes, std::int64_t totalBytes, double fullness);
Cell growthCell(double growth, double measuredSeconds);
Cell timeUntilFullCell(double seconds, double measuredSeconds);

/// Says why sizes are estimates. Empty if they are not.
QString refusalNote(const Storage& storage);

inline const QString timeUntilFullTip = "The time until the disk is full, at the logs' growth rate over the last hour "
                                        "or since the broker's last replica move. Replicas that are being "
                                        "moved or are catching up do not count. Retention may still stop the growth.";

template <class Row, class Getter>
Column<Row> byteRateColumn(const QString& title, Getter get, const QString& tip = {})
{
    return {title, 12, [get](const Row& row) { return Cell{format::byteRate(std::invoke(get, row))}; },
            [get](const Row& row) { return static_cast<double>(std::invoke(get, row)); }, tip};
}

} // namespace topicscope
