#pragma once

#include "models/base/error.h"

#include <QPixmap>

#include <functional>

class QWidget;

/// Choosing files, and saving pictures to them.
namespace topicscope::ui {

/// Turns a topic's name into the start of a file name.
QString fileStem(const QString& topic);
/// Asks for a file without blocking. `filter` is such as "CSV (*.csv)".
void askSavePath(QWidget* parent, const QString& suggestion, const QString& filter,
                 const std::function<void(const QString&)>& chosen);
void askOpenPath(QWidget* parent, const QString& filter, const std::function<void(const QString&)>& chosen);
/// Returns the picture with a margin, and the title above it.
QPixmap titled(const QPixmap& picture, const QString& title);
Result<> savePng(const QPixmap& picture, const QString& path);

} // namespace topicscope::ui
