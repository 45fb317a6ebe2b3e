#include "widgets/shared/time_range.h"

#include "models/base/time_text.h"
#include "widgets/shared/change_dialog.h"
#include "widgets/shared/controls.h"

#include <QButtonGroup>

namespace topicscope {
namespace {

QString stretchTitle(int seconds)
{
    if (seconds < 3600) {
        return QString("%1m").arg(seconds / 60);
    }
    return seconds <= 86'400 ? QString("%1h").arg(seconds / 3600) : QString("%1d").arg(seconds / 86'400);
}

Result<TimeRange> parseRange(const QString& from, const QString& to)
{
    const auto fromMs = parseTime(from, Qt::LocalTime);
    const auto toMs = parseTime(to, Qt::LocalTime);
    if (const auto error = firstError(fromMs, toMs)) {
        return Failure(*error);
    }
    if (*toMs - *fromMs < 5000 || *fromMs >= Clock::epochMs()) {
        return invalid("The range must begin in the past, and at least five seconds before it ends.");
    }
    if (*toMs - *fromMs > TimeRangeBar::longestSeconds * 1000LL) {
        return invalid("The range may be a year long at most.");
    }
    return TimeRange{*fromMs, *toMs};
}

} // namespace

TimeRangeBar::TimeRangeBar(const QString& name, std::vector<int> seconds, const std::function<TimeRange()>& shown)
    : m_seconds(std::move(seconds))
{
    QStringList titles;
    std::ranges::transform(m_seconds, std::back_inserter(titles), stretchTitle);
    QBoxLayout* row = ui::row({});
    m_buttons = ui::addSegments(row, name, titles + QStringList("Range…"), this);
    ui::fill(this, row, 0);
    connect(m_buttons, &QButtonGroup::idClicked, this, [this, shown](int id) {
        if (id == std::ssize(m_seconds)) {
            // The button stays unchecked unless the dialog is confirmed.
            setFixedRange(m_fixed);
            askForRange(shown());
            return;
        }
        m_stretch = id;
        m_fixed.reset();
        emit chosen();
    });
}

TimeRange TimeRangeBar::range() const
{
    const qint64 nowMs = Clock::epochMs();
    return m_fixed.value_or(TimeRange{nowMs - seconds() * 1000LL, nowMs});
}

void TimeRangeBar::setFixedRange(const std::optional<TimeRange>& range)
{
    m_fixed = range;
    m_buttons->button(m_fixed ? static_cast<int>(m_seconds.size()) : m_stretch)->setChecked(true);
}

void TimeRangeBar::askForRange(const TimeRange& suggestion)
{
    auto* dialog = new ChangeDialog(this, "Choose a time range", "Show");
    QLineEdit* from = ui::textBox("rangeFrom");
    QLineEdit* to = ui::textBox("rangeTo");
    from->setText(timeText(suggestion.fromMs, Qt::LocalTime).chopped(4));
    to->setText(timeText(suggestion.toMs, Qt::LocalTime).chopped(4));
    dialog->body()->addLayout(ui::row({ui::captioned("From", from), ui::captioned("To", to)}));
    dialog->body()->addWidget(
        ui::note("Times are local, unless they include a time zone, as in 2025-03-31 14:05 UTC."));
    connect(dialog, &QDialog::accepted, this, [this, from, to] {
        setFixedRange(parseRange(from->text(), to->text()).value_or(range()));
        emit chosen();
    });
    dialog->openLocally([from, to] {
        return parseRange(from->text(), to->text()).map([](const TimeRange&) -> ChangeDialog::Change {
            return [](const std::stop_token&) { return Result<>(); };
        });
    });
}

} // namespace topicscope
