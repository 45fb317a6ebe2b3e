#include "widgets/shared/profile_badge.h"

#include "widgets/shared/controls.h"

namespace topicscope {
namespace {

/// Each colour is dark enough for white text, in either theme.
QColor colourOf(const QString& name)
{
    constexpr std::array<QRgb, 6> values{0x555e6b, 0xb3261e, 0xa85400, 0x1b7340, 0x1660b8, 0x7a3fb0};
    return values.at(profileColours.indexOf(name));
}

QLabel* bandOf(const QString& text, const QString& colour, const QString& name)
{
    QLabel* band = ui::shrinkable(ui::label(text, name));
    band->setAlignment(Qt::AlignCenter);
    band->setStyleSheet("color: white; font-weight: bold; padding: 2px; background: " + colourOf(colour).name());
    return band;
}

constexpr const char* connectionProperty = "connection";

/// Empty if no ancestor is marked.
QVariantMap connectionOf(const QWidget* widget)
{
    while (widget && !widget->property(connectionProperty).isValid()) {
        widget = widget->parentWidget();
    }
    return widget ? widget->property(connectionProperty).toMap() : QVariantMap();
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
    QLabel* band = bandOf(profile.name + (profile.readOnly ? "  ·  read-only" : ""), profile.colour, "profileBadge");
    if (profile.colour == profileColours.front() && !profile.readOnly) {
        band->hide();
    }
    return band;
}

void markConnection(QWidget* view, const Profile& profile)
{
    view->setProperty(connectionProperty,
                      QVariantMap{{"name", profile.name}, {"colour", profile.colour}, {"readOnly", profile.readOnly}});
}

QWidget* clusterBand(const QWidget* parent)
{
    const QVariantMap connection = connectionOf(parent);
    QLabel* band = bandOf("On " + connection["name"].toString(),
                          connection.value("colour", profileColours.front()).toString(), "clusterBand");
    if (connection.isEmpty()) {
        band->hide();
    }
    return band;
}

bool isInReadOnlyConnection(const QWidget* widget)
{
    return connectionOf(widget)["readOnly"].toBool();
}

} // namespace topicscope
