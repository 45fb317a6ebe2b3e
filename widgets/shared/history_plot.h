#pragma once

#include "widgets/shared/plot.h"

namespace topicscope {

/// A few named lines over the time until now. Only .cpp files include this header.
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
};

} // namespace topicscope
