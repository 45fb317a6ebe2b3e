#include "widgets/connections/profile_badge.h"

#include "widgets/shared/controls.h"

namespace topicscope {
namespace {

/// Each colour is dark enough for white text, in either theme.
QColor colourOf(const QString& name)
{
    constexpr std::array<QRgb, 6> values{0x555e6b, 0xb3261e, 0xa85400, 0x1b7340, 0x1660b8, 0x7a3fb0};
    return values.at(profileColours.indexOf(name));
}

} // namespace

QIcon swatch(const QString& colour)
{
    QPixmap square(12, 12);
    square.fill(colourOf(colour));
    return colour == profileColours.front() ? QIcon() : QIcon(square);
}

QWidget* profileBadge(const Profile& profile)
{
    QLabel* band = ui::shrinkable(ui::label(profile.name + (profile.readOnly ? "  ·  read-only" : ""), "profileBadge"));
    band->setAlignment(Qt::AlignCenter);
    band->setStyleSheet("color: white; font-weight: bold; padding: 2px; background: " +
                        colourOf(profile.colour).name());
    if (profile.colour == profileColours.front() && !profile.readOnly) {
        band->hide();
    }
    return band;
}

} // namespace topicscope
