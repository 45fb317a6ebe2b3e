#include "widgets/shared/theme.h"

#include <QApplication>
#include <QFile>
#include <QPalette>

#include <array>

namespace topicscope {
namespace {

const Theme lightTheme{false,    0xf5f6f8, 0xeceef2, 0xffffff, 0xe6e9ef, 0xd9e7f8, 0xd3d8e0,
                       0x1c2330, 0x5d6776, 0x1763b8, 0x17754a, 0x9a5600, 0xbf2a2a};
const Theme darkTheme{true,     0x181c22, 0x14171c, 0x20252d, 0x2a313b, 0x27405f, 0x363e4a,
                      0xe3e7ed, 0x9aa4b2, 0x6cb0f7, 0x5fcb96, 0xf0b04f, 0xff8580};
const Theme* active = &lightTheme;

QPalette paletteOf(const Theme& theme)
{
    QPalette palette(theme.surface, theme.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme.text);
        palette.setColor(QPalette::Disabled, role, blend(theme.muted, theme.window, 0.3));
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::Disabled, QPalette::Base, theme.window);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::Highlight, blend(theme.selection, theme.accent, 0.2));
    palette.setColor(QPalette::PlaceholderText, blend(theme.muted, theme.surface, 0.2));
    palette.setColor(QPalette::Link, theme.accent);
    return palette;
}

QString styleSheetOf(const Theme& theme)
{
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? file.readAll() : "";
    for (const auto& [name, color] :
         std::initializer_list<std::pair<const char*, QColor>>{{"@window", theme.window},
                                                               {"@sidebar", theme.sidebar},
                                                               {"@surface", theme.surface},
                                                               {"@hover", theme.hover},
                                                               {"@selection", theme.selection},
                                                               {"@border", theme.border},
                                                               {"@outline", blend(theme.border, theme.muted, 0.3)},
                                                               {"@text", theme.text},
                                                               {"@muted", theme.muted},
                                                               {"@accent", theme.accent},
                                                               {"@good", theme.good},
                                                               {"@warning", theme.warning},
                                                               {"@bad", theme.bad}}) {
        sheet.replace(name, color.name());
    }
    return sheet;
}

} // namespace

void Theme::apply(Mode mode)
{
    // Qt 6.4 has no colour scheme hint, so the desktop's palette is noted before ours replaces it.
    static const bool systemIsDark = QApplication::palette().window().color().lightness() < 128;
    active = mode == Mode::Dark || (mode == Mode::System && systemIsDark) ? &darkTheme : &lightTheme;
    qApp->setStyleSheet({});
    QApplication::setStyle("Fusion");
    QApplication::setPalette(paletteOf(*active));
    qApp->setStyleSheet(styleSheetOf(*active));
}

const Theme& Theme::current()
{
    return *active;
}

QColor Theme::of(Tone tone) const
{
    return std::array{text, muted, good, warning, bad}[static_cast<size_t>(tone)];
}

QColor Theme::series(int index) const
{
    constexpr std::array<QRgb, seriesCount> colors{0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9,
                                                   0xb3a400, 0x6a4fc4, 0x8c5a3c, 0x9c1f5f, 0x6f7b8a, 0x3fc1b0};
    const QColor color(colors[index % seriesCount]);
    return dark ? blend(color, Qt::white, 0.22) : color;
}

QColor Theme::heat(double level) const
{
    constexpr std::array<QRgb, 5> onLight{0xfdf8ec, 0xfbd58b, 0xf08f3e, 0xbf3a3a, 0x571148};
    constexpr std::array<QRgb, 5> onDark{0x15131f, 0x52206b, 0xb13a5e, 0xf1802f, 0xfbe98d};
    const auto& stops = dark ? onDark : onLight;
    const double position = std::clamp(level, 0.0, 1.0) * (stops.size() - 1);
    const size_t below = std::min(static_cast<size_t>(position), stops.size() - 2);
    return blend(stops[below], stops[below + 1], position - below);
}

QColor blend(const QColor& from, const QColor& to, double share)
{
    return {qRound(std::lerp(from.red(), to.red(), share)), qRound(std::lerp(from.green(), to.green(), share)),
            qRound(std::lerp(from.blue(), to.blue(), share))};
}

} // namespace topicscope
