#include "models/base/format.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>

#include <cmath>

namespace topicscope::format {
namespace {

/// The C locale has no separators, which makes long offsets unreadable.
const QLocale& numbers()
{
    static const QLocale locale = QLocale().language() == QLocale::C ? QLocale(QLocale::English) : QLocale();
    return locale;
}

} // namespace

QString count(qint64 value)
{
    return numbers().toString(value);
}

QString counted(qint64 value, const QString& noun)
{
    return count(value) + ' ' + noun + (value == 1 ? "" : "s");
}

QString plainNumber(const QString& text)
{
    bool parsed = false;
    if (const qint64 whole = numbers().toLongLong(text, &parsed); parsed) {
        return QString::number(whole);
    }
    const double number = numbers().toDouble(text, &parsed);
    return parsed && std::isfinite(number) ? QString::number(number, 'f', QLocale::FloatingPointShortest) : QString();
}

QString rate(double perSecond)
{
    const int decimals = perSecond > 0 && perSecond < 10 ? 1 : 0;
    return std::isnan(perSecond) ? unknown : numbers().toString(perSecond, 'f', decimals);
}

QString totalRate(const Load& load)
{
    return (load.unknown > 0 && load.known > 0 ? "≥ " : "") + rate(load.total());
}

QString amount(qint64 value, bool inBytes)
{
    return inBytes ? bytes(static_cast<double>(value)) : count(value);
}

QString bytes(double amount)
{
    return amount >= 0 ? QLocale::c().formattedDataSize(std::llround(amount), 1).replace("bytes", "B") : unknown;
}

QString byteRate(double perSecond)
{
    return perSecond >= 0 ? bytes(perSecond) + "/s" : unknown;
}

QString totalByteRate(const Load& load)
{
    return (load.unknown > 0 && load.known > 0 ? "≥ " : "") + byteRate(load.total());
}

QString percent(double share)
{
    if (std::isnan(share)) {
        return unknown;
    }
    // Shares that should add up to 1 may miss it by a rounding error.
    share = std::abs(share - 1) < 1e-9 ? 1 : share;
    // Rounding must not turn "nearly none" into none, or "nearly all" into all.
    if (share > 0 && share < 0.001) {
        return "< " + percent(0.001);
    }
    if (share > 0.999 && share < 1) {
        return "> " + percent(0.999);
    }
    return numbers().toString(share * 100, 'f', share == 0 || share == 1 ? 0 : 1) + '%';
}

QString skew(double ratio)
{
    const int decimals = ratio < 10 ? 2 : 0;
    return std::isnan(ratio) ? unknown : numbers().toString(ratio, 'f', decimals) + "×";
}

QString moment(qint64 ms)
{
    const QDateTime time = QDateTime::fromMSecsSinceEpoch(ms);
    return time.toString(time.date() == QDate::currentDate() ? "HH:mm" : "yyyy-MM-dd HH:mm");
}

QString period(qint64 fromMs, qint64 toMs)
{
    const QDateTime from = QDateTime::fromMSecsSinceEpoch(fromMs);
    const QDateTime to = QDateTime::fromMSecsSinceEpoch(toMs);
    const QString time = toMs - fromMs < 300'000 ? "HH:mm:ss" : "HH:mm";
    const QString dated = "yyyy-MM-dd " + time;
    return from.toString(from.date() == QDate::currentDate() ? time : dated) + " to " +
           to.toString(to.date() == from.date() ? time : dated);
}

QString duration(double seconds)
{
    const qint64 minutes = qRound64(seconds / 60);
    if (seconds < 90) {
        return QString("%1 s").arg(std::ceil(seconds));
    }
    if (minutes < 60) {
        return QString("%1 min").arg(minutes);
    }
    return minutes < 48 * 60 ? QString("%1 h %2 min").arg(minutes / 60).arg(minutes % 60)
                             : counted(minutes / 60 / 24, "day");
}

QString ranges(const std::vector<int>& numbers)
{
    QStringList parts;
    for (auto first = numbers.begin(); first != numbers.end();) {
        auto last = std::adjacent_find(first, numbers.end(), [](int left, int right) { return right != left + 1; });
        last = last == numbers.end() ? last - 1 : last;
        last = last - first < 2 ? first : last;
        parts.append(first == last ? QString::number(*first) : QString("%1–%2").arg(*first).arg(*last));
        first = last + 1;
    }
    return parts.mid(0, 12).join(", ") + (parts.size() > 12 ? ", …" : "");
}

QString withoutPiledMarks(const QString& text)
{
    static const QRegularExpression pile(R"((\p{M}{8})\p{M}++)");
    const bool plain = std::ranges::all_of(text, [](QChar each) { return each.unicode() < 0x300; });
    return plain ? text : QString(text).replace(pile, "\\1…");
}

bool hasPiledMarks(const QString& text)
{
    return withoutPiledMarks(text) != text;
}

QString tooltip(const QString& text)
{
    return text.isEmpty() ? text : "<qt>" + withoutPiledMarks(text).toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

} // namespace topicscope::format
