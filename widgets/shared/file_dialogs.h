#pragma once

#include "models/base/error.h"

#include <QPixmap>

#include <functional>

class QWidget;

/// Choosing files, and saving pictures to them.
namespace topicscope::ui {

/// A topic's name as the start of a file's.
QString fileStem(const QString& topic);
/// Asks for a file without blocking. `filter` is such as "CSV (*.csv)".
void askSavePath(QWidget* parent, const QString& suggestion, const QString& filter,
                 const std::function<void(const QString&)>& chosen);
void askOpenPath(QWidget* parent, const QString& filter, const std::function<void(const QString&)>& chosen);
/// The picture with a margin, under a line that says what it shows.
QPixmap titled(const QPixmap& picture, const QString& title);
Result<> savePng(const QPixmap& picture, const QString& path);

} // namespace topicscope::ui
