#pragma once

#include "models/base/load.h"

#include <QString>

#include <vector>

/// Numbers as every page shows them. An unknown number is a dash, never 0.
namespace topicscope::format {

inline const QString unknown = "–";

QString count(qint64 value);
/// "1 topic", "2 topics".
QString counted(qint64 value, const QString& noun);
/// Undoes the separators of `count` and `rate`, for programs to read. Empty for text that is no number.
QString plainNumber(const QString& text);
QString rate(double perSecond);
/// Marked as a lower bound when some partitions are unknown.
QString totalRate(const Load& load);
/// In binary units. A negative or unknown amount is a dash.
QString bytes(double amount);
QString percent(double share);
QString skew(double ratio);
/// In local time, to the minute, and with the date unless it is today.
QString moment(qint64 ms);
/// In its one or two largest units: "45 s", "3 min", "2 h 10 min".
QString duration(double seconds);
/// Ascending numbers as "0–3, 7", cut short if there are many.
QString ranges(const std::vector<int>& numbers);
/// Text from users or brokers as a tooltip, which Qt would otherwise read as markup.
QString tooltip(const QString& text);

} // namespace topicscope::format
