#pragma once

#include <QByteArray>
#include <QString>

namespace topicscope {

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
QString spreadsheetText(const QString& text);
/// Text as one CSV field, which stays text in a spreadsheet.
QByteArray csvCell(const QString& text);

} // namespace topicscope
