#pragma once

#include "models/history/database.h"

#include <vector>

/// The layout of a history file, which its writer and its readers share. docs/formats.md describes it.
namespace topicscope {

/// What a series measures. The history stores these numbers.
enum class Measure {
    /// Named by topic, with a part for each partition. A size is that of the leader's copy.
    Rate = 1,
    Size = 2,
    /// Named by group, with a part for each topic.
    Lag = 3,
    LagSeconds = 4,
    /// Without a name, and with a part for each broker.
    BrokerRate = 5,
    BrokerSize = 6,
    /// Named by group, without parts. The lags on its topics may peak at different moments, so their sum overstates it.
    GroupLag = 7,
};

/// What holds a group's lag on the topic, or on all of its topics if that is empty.
inline Measure lagMeasureFor(const QString& topic)
{
    return topic.isEmpty() ? Measure::GroupLag : Measure::Lag;
}

namespace history {

constexpr qint64 version = 1;
/// A row holds one step of this many series, so that four rows fill a page.
constexpr qint64 seriesPerChunk = 240;

/// Figures of `spanSeconds` are merged into the next tier's once they are older than `keptSeconds`.
struct Tier {
    qint64 spanSeconds = 0;
    qint64 keptSeconds = 0;
};

constexpr std::array<Tier, 3> tiers{{{60, 86'400}, {600, 7 * 86'400}, {3600, 0}}};

/// Returns false for a file that holds no history yet. Fails for another program's file, or a newer version.
Result<bool> checkFormat(Database& database, const QString& path);
void createTables(Database& database);

/// Leaves out the unknown figures at the end.
QByteArray packFigures(const std::vector<float>& figures);
/// NaN if the row does not have that figure.
float figureAt(QByteArrayView packed, qint64 index);

} // namespace history
} // namespace topicscope
