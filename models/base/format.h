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
/// Removes the separators that `count` and `rate` add, for programs to read. Empty if the text is not a number.
QString plainNumber(const QString& text);
QString rate(double perSecond);
/// The total rate, marked as a lower bound if some partitions' rates are unknown.
QString totalRate(const Load& load);
/// In binary units. A negative or unknown amount is a dash.
QString bytes(double amount);
/// A load, which is a number of bytes or else of records.
QString amount(qint64 value, bool inBytes);
QString byteRate(double perSecond);
/// The total, marked as a lower bound if some partitions' rates are unknown.
QString totalByteRate(const Load& load);
QString percent(double share);
QString skew(double ratio);
/// In local time, to the minute, and with the date unless it is today.
QString moment(qint64 ms);
/// Such as "02:10 to 02:25". A short period has seconds too.
QString period(qint64 fromMs, qint64 toMs);
/// Formats a duration in its one or two largest units: "45 s", "3 min", "2 h 10 min".
QString duration(double seconds);
/// Ascending numbers as "0–3, 7", cut short if there are many.
QString ranges(const std::vector<int>& numbers);
/// Escapes text from users or brokers for a tooltip, where Qt would otherwise read it as markup.
QString tooltip(const QString& text);
/// For display only. Shortens each run of more than eight combining marks, which no script needs: Qt lays such a run
/// out in quadratic time, and draws it far outside its line.
QString withoutPiledMarks(const QString& text);
bool hasPiledMarks(const QString& text);

} // namespace topicscope::format
