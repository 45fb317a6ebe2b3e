#include "models/base/csv.h"

#include <csv.h>

namespace topicscope {

QString spreadsheetText(const QString& text)
{
    return !text.isEmpty() && QStringView(u"=+-@\t\r").contains(text.front()) ? '\'' + text : text;
}

QByteArray csvCell(const QString& text)
{
    const QByteArray bytes = spreadsheetText(text).toUtf8();
    QByteArray quoted(bytes.size() * 2 + 2, Qt::Uninitialized);
    quoted.resize(static_cast<qsizetype>(csv_write(quoted.data(), quoted.size(), bytes.constData(), bytes.size())));
    return quoted;
}

} // namespace topicscope
