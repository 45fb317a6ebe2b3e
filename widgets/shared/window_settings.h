#pragma once

#include <QSettings>
#include <QUrl>

namespace topicscope {

/// What the window remembers of how it was left.
struct WindowSettings : QSettings {
    /// Version 1 names a tab by its id. Settings without a version name it by its title, and still open.
    static constexpr int version = 1;

    WindowSettings() : QSettings("topicscope", "window") {}

    /// A connection's name may hold slashes, which would be taken for groups.
    static QString keyOf(const QString& group, const QString& connection)
    {
        return group + '/' + QUrl::toPercentEncoding(connection);
    }
};

} // namespace topicscope
