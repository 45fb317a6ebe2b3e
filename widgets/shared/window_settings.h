#pragma once

#include <QSettings>

namespace topicscope {

/// What the window remembers of how it was left.
struct WindowSettings : QSettings {
    WindowSettings() : QSettings("topicscope", "window") {}
};

} // namespace topicscope
