#include "models/report/report.h"

#include "models/base/files.h"
#include "models/base/time_text.h"

namespace topicscope {

Result<> saveReport(const Report& report, const QString& path)
{
    return writeFile(path, (path.endsWith(".md", Qt::CaseInsensitive) ? markdownOf(report) : htmlOf(report)).toUtf8());
}

QString reportTime(qint64 ms)
{
    return timeText(ms, Qt::LocalTime).section('.', 0, 0);
}

} // namespace topicscope
