#pragma once

#include "models/tables/row_table.h"

#include <QColor>

namespace topicscope {

/// The colours of every page. Widgets that paint for themselves read them when they paint.
struct Theme {
    enum class Mode { System, Light, Dark };
    static constexpr int seriesCount = 12;

    bool dark = false;
    QColor window, sidebar, surface, hover, selection, border, text, muted, accent, good, warning, bad;

    static void apply(Mode mode);
    static const Theme& current();

    [[nodiscard]] QColor of(Tone tone) const;
    /// The first seven are Okabe and Ito's colours for colour-blind readers, adjusted for contrast.
    [[nodiscard]] QColor series(int index) const;
    /// From idle (0) to the highest rate (1). Lightness alone carries the order.
    [[nodiscard]] QColor heat(double level) const;
    /// Behind text that a search has found.
    [[nodiscard]] QColor highlight() const { return {255, 200, 0, dark ? 70 : 110}; }
    /// The colour of an unknown rate, distinct from every heat colour.
    [[nodiscard]] QColor unknown() const { return dark ? QColor(0x6b7280) : QColor(0x9aa3ae); }
};

QColor blend(const QColor& from, const QColor& to, double share);

} // namespace topicscope
