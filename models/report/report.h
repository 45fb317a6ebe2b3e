#pragma once

#include "models/base/error.h"

#include <QStringList>

#include <vector>

namespace topicscope {

/// A report's content, apart from its format. Every text is plain, and is escaped when it is written out.
struct Report {
    struct Chart {
        struct Line {
            QString name;
            /// One for each time. NaN is a gap.
            std::vector<double> values;
        };

        QString title;
        bool inBytes = false;
        /// Milliseconds since the epoch, ascending.
        std::vector<qint64> times;
        std::vector<Line> lines;
        /// The times and texts of events.
        std::vector<std::pair<qint64, QString>> marks;
    };

    struct Section {
        QString title;
        QStringList paragraphs;
        std::vector<Chart> charts;
        /// The first row is the header. A header alone is left out.
        QList<QStringList> table;
    };

    QString title;
    qint64 fromMs = 0;
    qint64 toMs = 0;
    std::vector<std::pair<QString, QString>> facts;
    std::vector<Section> sections;
};

/// Leaves the charts out. The paragraphs and tables tell their main figures.
QString markdownOf(const Report& report);
/// One page that runs no script and loads nothing.
QString htmlOf(const Report& report);
/// Writes Markdown if the name ends in .md, and HTML otherwise.
Result<> saveReport(const Report& report, const QString& path);

/// In local time, to the second.
QString reportTime(qint64 ms);

} // namespace topicscope
