#include "widgets/topics/sample_bar.h"

#include "widgets/shared/controls.h"

#include <QDateTime>

namespace topicscope {
namespace {

constexpr int recent = 0;
constexpr int wholeLog = -1;
constexpr int ownRange = -2;

} // namespace

SampleBar::SampleBar(const QString& name)
    : m_stretch(ui::comboBox(name + "Stretch")), m_button(ui::button("Sample", name + "Sample")),
      m_progress(ui::busyBar()), m_label(ui::note({}, name + "Extent"))
{
    for (const auto& [title, minutes] : std::initializer_list<std::pair<const char*, int>>{{"Recent traffic", recent},
                                                                                           {"Last minute", 1},
                                                                                           {"Last 5 minutes", 5},
                                                                                           {"Last hour", 60},
                                                                                           {"Last 24 hours", 1440},
                                                                                           {"Whole log", wholeLog}}) {
        m_stretch->addItem(title, minutes);
    }
    m_stretch->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_stretch->setAccessibleName("What to sample");
    m_stretch->setToolTip("Recent traffic is the last 15 minutes, or the whole log if that period has few records.");
    m_button->setToolTip(
        QString("Reads up to %1 records and %2 MiB, for at most %3 seconds. No consumer group is joined.")
            .arg(format::count(limits::sampledRecords))
            .arg(limits::sampledBytes >> 20)
            .arg(limits::sampleSeconds));
    m_progress->setFixedWidth(160);
    ui::fill(this, ui::row({m_stretch, m_button, m_progress, {m_label, 1}}), 0);
    connect(m_stretch, &QComboBox::currentIndexChanged, this, &SampleBar::sampleRequested);
    connect(m_button, &QPushButton::clicked, this,
            [this] { sampling() ? showIdle(m_extent) : emit sampleRequested(); });
}

SampleRequest SampleBar::request() const
{
    const int minutes = m_stretch->currentData().toInt();
    if (minutes == recent) {
        return {};
    }
    if (minutes == ownRange) {
        return {.from = AtTime{m_range.fromMs}, .untilMs = m_range.toMs};
    }
    return minutes == wholeLog ? SampleRequest{SampleRequest::WholeLog{}}
                               : SampleRequest{AtTime{QDateTime::currentMSecsSinceEpoch() - minutes * 60'000LL}};
}

void SampleBar::setRange(const std::optional<TimeRange>& range)
{
    const QSignalBlocker quiet(m_stretch);
    if (m_stretch->currentData() == ownRange) {
        m_stretch->setCurrentIndex(0);
    }
    m_stretch->removeItem(m_stretch->findData(ownRange));
    if (range) {
        m_range = *range;
        m_stretch->addItem(format::period(range->fromMs, range->toMs), ownRange);
        m_stretch->setCurrentIndex(m_stretch->count() - 1);
    }
}

void SampleBar::showIdle(const QString& extent)
{
    m_task.cancel();
    m_extent = extent;
    m_button->setText(extent.isEmpty() ? "Sample" : "Sample again");
    m_progress->hide();
    m_label->setText(m_extent);
}

void SampleBar::start(const std::function<void(const TaskContext&, const std::function<void(double)>&)>& work)
{
    m_button->setText("Stop");
    m_progress->setRange(0, 0);
    m_progress->show();
    m_label->setText("Sampling…");
    m_task.start([this, work](const TaskContext& task) {
        work(task, [&](double share) { task.post([this, share] { ui::showProgress(m_progress, share); }); });
    });
}

} // namespace topicscope
