#pragma once

#include <QSettings>
#include <QUrl>

namespace topicscope {

/// The window state that is saved between runs.
struct WindowSettings : QSettings {
    /// Version 1 names a tab by its id. Settings without a version name it by its title, and still open.
    static constexpr int version = 1;

    WindowSettings() : QSettings("topicscope", "window") {}

    /// A connection's name may contain slashes, which QSettings would take for group separators.
    static QString keyOf(const QString& group, const QString& connection)
    {
        return group + '/' + QUrl::toPercentEncoding(connection);
    }
};

} // namespace topicscope
