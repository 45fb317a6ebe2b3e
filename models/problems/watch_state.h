#pragma once

#include "models/problems/problem.h"

#include <QMap>

#include <vector>

namespace topicscope {

/// What a watch has found out, and the next one would take minutes to find out again.
struct WatchState {
    qint64 ms = 0;
    std::vector<Problem> problems;
    /// How long records wait for a commit, in milliseconds, for each group that commits rarely.
    QMap<QString, qint64> rhythmsMs;

    [[nodiscard]] QByteArray toJson() const;
    /// Leaves out what it does not understand, since all of it can be found out again.
    static WatchState fromJson(const QByteArray& json);
};

} // namespace topicscope
