#pragma once

#include <QWidget>

class QButtonGroup;

namespace topicscope {

/// Milliseconds since the epoch.
struct TimeRange {
    qint64 fromMs = 0;
    qint64 toMs = 0;

    bool operator==(const TimeRange&) const = default;
};

/// A row of buttons for stretches that end now, and one that asks for any range.
class TimeRangeBar : public QWidget {
    Q_OBJECT

public:
    static constexpr int longestSeconds = 366 * 86'400;

    /// `seconds` lists the stretches. `shown` gives the range that the dialog starts from.
    TimeRangeBar(const QString& name, std::vector<int> seconds, const std::function<TimeRange()>& shown);

    /// The length of the stretch that was chosen last.
    [[nodiscard]] int seconds() const { return m_seconds[m_stretch]; }
    /// Absent while a stretch that ends now is chosen.
    [[nodiscard]] const std::optional<TimeRange>& fixedRange() const { return m_fixed; }
    [[nodiscard]] TimeRange range() const;
    /// Without a range, returns to the stretch that was chosen last. Emits no signal.
    void setFixedRange(const std::optional<TimeRange>& range);

signals:
    void chosen();

private:
    void askForRange(const TimeRange& suggestion);

    std::vector<int> m_seconds;
    int m_stretch = 0;
    std::optional<TimeRange> m_fixed;
    QButtonGroup* m_buttons = nullptr;
};

} // namespace topicscope
