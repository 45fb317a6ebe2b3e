#pragma once

#include <QByteArray>
#include <QString>

namespace topicscope {

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
QString spreadsheetText(const QString& text);
/// Quotes text as one CSV field, which a spreadsheet will not run as a formula.
QByteArray csvCell(const QString& text);

} // namespace topicscope
