#pragma once

#include "models/base/error.h"

#include <QMap>
#include <QStringList>

#include <vector>

namespace topicscope {

namespace limits {
constexpr int thresholds = 200;
constexpr int leastHistoryMiB = 16;
constexpr int mostHistoryMiB = 100'000;
} // namespace limits

/// A limit that the user has set on the lag of some groups, or on the rate of some topics.
struct Threshold {
    enum class Kind { Lag, LagSeconds, RateAbove, RateBelow };

    Kind kind = Kind::Lag;
    /// A name, in which * stands for any text.
    QString pattern;
    double value = 0;

    [[nodiscard]] bool isOnGroups() const { return kind <= Kind::LagSeconds; }
    [[nodiscard]] bool matches(const QString& name) const;
    /// Tells this threshold from the others in a problem's key.
    [[nodiscard]] QString id() const;
    /// The value as it may be typed, such as "5 min".
    [[nodiscard]] QString valueText() const;
    /// Takes a number, or for LagSeconds a duration with its unit.
    static Result<Threshold> parse(Kind kind, const QString& pattern, const QString& value);
    bool operator==(const Threshold&) const = default;
};

/// What the user has chosen for one cluster's problems and history. The window and the command line share the file.
struct WatchSettings {
    /// The last statement of each muted problem, by its key.
    QMap<QString, QString> muted;
    std::vector<Threshold> thresholds;
    /// A disk that is fuller than this is a problem.
    int diskPercent = 90;
    bool notifications = true;
    bool history = true;
    int historyMiB = 512;

    /// A missing file gives the defaults.
    static Result<WatchSettings> load(const QString& path);
    /// Reads the file afresh under its lock. A file that cannot be read is never overwritten.
    static Result<WatchSettings> update(const QString& path, const std::function<void(WatchSettings&)>& change);
    bool operator==(const WatchSettings&) const = default;
};

} // namespace topicscope
