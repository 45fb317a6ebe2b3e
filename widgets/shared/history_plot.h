#pragma once

#include "widgets/shared/chart_marks.h"
#include "widgets/shared/time_range.h"

namespace topicscope {

/// A few named lines over time. Only .cpp files include this header.
class HistoryPlot : public Plot {
public:
    struct Line {
        QString name;
        int colour = 0;
        Qt::PenStyle style = Qt::SolidLine;
        /// One for each time.
        std::vector<double> values;
    };

    struct Content {
        QString unit;
        bool inBytes = false;
        /// Seconds since the epoch, ascending.
        std::vector<double> times;
        std::vector<Line> lines;
        /// How many of the first points come from the history, where an unknown value marks each gap.
        size_t recordedCount = 0;
        /// By default, from the first point until now.
        std::optional<TimeRange> range;
        std::vector<Event> events;
    };

    /// A longer pause between two times than `gapSeconds` breaks the lines.
    HistoryPlot(const QString& accessibleName, double gapSeconds);

    /// The number of lines must not change.
    void setContent(Content content);

protected:
    void populate() override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    double m_gapSeconds;
    Content m_content;
    ChartMarks* m_marks;
};

} // namespace topicscope
