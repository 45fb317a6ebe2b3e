#pragma once

#include "models/history/events.h"
#include "widgets/shared/plot.h"

namespace topicscope {

/// Marks events on a plot whose x axis is in seconds since the epoch, and tells of them when the pointer rests on a
/// mark. The plot owns it. Only .cpp files include this header.
class ChartMarks : public QCPLayerable {
public:
    explicit ChartMarks(Plot* plot);

    /// Takes those of the events that are marked, and that lie within the plot's present range.
    void setEvents(const std::vector<Event>& events);
    /// A line for each event that is marked near that pixel.
    [[nodiscard]] QString textAt(int x) const;
    [[nodiscard]] QStringList texts() const;

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(true); }
    void draw(QCPPainter* painter) override;

private:
    [[nodiscard]] double pixelOf(const Event& event) const;

    std::vector<Event> m_events;
};

} // namespace topicscope
