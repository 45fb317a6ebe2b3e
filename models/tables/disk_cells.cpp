#include "models/tables/disk_cells.h"

#include "models/balance/plan.h"

namespace topicscope {
namespace {

QString measuredOver(double seconds)
{
    return "Measured over the last " + format::duration(seconds) + '.';
}

} // namespace

Cell sizeCell(std::int64_t bytes, bool estimated)
{
    if (bytes < 0) {
        return {format::unknown, Tone::Muted};
    }
    return estimated ? Cell{"≈ " + format::bytes(bytes), Tone::Normal, "Estimated from sampled batches."}
                     : Cell{format::bytes(bytes), Tone::Normal, format::counted(bytes, "byte")};
}

QString refusalNote(const Storage& storage)
{
    return storage.refusal ? "Sizes are estimated from sampled batches. " + storage.refusal->summary : QString();
}

Cell brokerSizeCell(const BrokerDisk& disk, bool estimated)
{
    Cell cell = sizeCell(disk.bytes, estimated);
    if (disk.partial && disk.bytes >= 0) {
        return {"≥ " + format::bytes(disk.bytes), Tone::Normal,
                cell.tip + "\nPartitions of unknown size are not counted."};
    }
    if (std::ranges::any_of(disk.dirs, [](const DirUsage& dir) { return dir.error.has_value(); })) {
        return {"✖ " + cell.text, Tone::Bad, "One of the broker's log directories is offline."};
    }
    cell.tip = disk.error ? disk.error->text() : cell.tip;
    return cell;
}

Cell freeSpaceCell(std::int64_t freeBytes, std::int64_t totalBytes, double fullness)
{
    if (freeBytes < 0 || totalBytes <= 0) {
        return {format::unknown, Tone::Muted};
    }
    const bool low = fullness > defaultDiskPercent / 100.0;
    return {(low ? "▲ " : "") + format::bytes(freeBytes) +
                QString(" (%1%)").arg(std::floor(100.0 * freeBytes / totalBytes)),
            low ? Tone::Warning : Tone::Normal,
            QString("The total capacity is %1. The fullest disk is %2 full.")
                .arg(format::bytes(totalBytes), format::percent(fullness))};
}

Cell growthCell(double growth, double measuredSeconds)
{
    if (std::isnan(growth)) {
        return {format::unknown, Tone::Muted};
    }
    return {(growth < 0 ? "−" : "") + format::bytes(std::abs(growth) * 3600) + "/h", Tone::Normal,
            measuredOver(measuredSeconds)};
}

Cell timeUntilFullCell(double seconds, double measuredSeconds)
{
    constexpr double day = 86'400;
    // By default, brokers apply retention every five minutes. Between two such rounds every log grows.
    constexpr double trustedSeconds = 600;
    if (std::isnan(seconds)) {
        return {format::unknown, Tone::Muted};
    }
    if (seconds > 365 * day) {
        return {std::isinf(seconds) ? "not growing" : "over a year", Tone::Muted, measuredOver(measuredSeconds)};
    }
    const bool soon = seconds < day && (measuredSeconds >= trustedSeconds || seconds < 3600);
    return {(soon ? "▲ ≈ " : "≈ ") + format::duration(seconds), soon ? Tone::Warning : Tone::Normal,
            measuredOver(measuredSeconds)};
}

} // namespace topicscope
