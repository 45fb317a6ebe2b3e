#pragma once

#include "models/base/error.h"

#include <functional>
#include <string_view>

namespace topicscope {

/// Visits each cell of a column. `column` is a header name in any letter case or, for a file without a header, a number
/// from 1. The separator is whichever of comma, semicolon, tab and bar yields that header. Rows above the header and
/// empty rows are skipped.
Result<> readCsvColumn(const QByteArray& utf8, const QString& column,
                       const std::function<Result<>(std::string_view cell, qint64 line)>& visit);

} // namespace topicscope
