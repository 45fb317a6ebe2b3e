#include "widgets/rates/rate_chart.h"

#include "models/base/files.h"
#include "widgets/problems/report_actions.h"
#include "widgets/rates/heat_plot.h"
#include "widgets/rates/line_plot.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/file_dialogs.h"
#include "widgets/shared/theme.h"

#include <QButtonGroup>
#include <QMenu>
#include <QShortcut>
#include <QStackedWidget>

namespace topicscope {

RateChart::RateChart(Workspace& workspace, Banner* messages)
    : m_workspace(workspace), m_messages(messages), m_past(workspace.cluster()), m_plots(new QStackedWidget),
      m_windows(new TimeRangeBar("window", {60, 300, 900, 3600, 6 * 3600, 86'400, 7 * 86'400},
                                 [this] { return rangeInView(); })),
      m_pause(ui::button("Pause", "pause", "segment")), m_readout(ui::shrinkable(ui::mutedLabel({}, "readout")))
{
    const TimePlot::Listener listener{
        .moved =
            [this](double from, double to) {
                m_view.from = from;
                m_view.to = to;
                m_pause->setChecked(true);
                showView();
            },
        .pointed = [this](const RateSlice* slice, int partition) { showReadout(slice, partition); },
        .clicked =
            [this](const Frame& frame, int partition) {
                emit momentClicked(partition, {frame.startMs(), frame.endMs}, frame.source != RateSource::Live);
            }};
    m_plots->addWidget(new LinePlot(m_view, listener));
    m_plots->addWidget(new HeatPlot(m_view, listener));
    m_plots->setMinimumHeight(fontMetrics().height() * 10);

    QBoxLayout* tools = ui::row({});
    connect(ui::addSegments(tools, "chart", {"Lines", "Heat map"}, this), &QButtonGroup::idClicked, this,
            [this](int id) {
                m_plots->setCurrentIndex(id);
                draw();
            });
    m_view.bytesEstimated = workspace.cluster()->counters() == nullptr;
    QButtonGroup* units = ui::addSegments(tools, "unit", {"Messages", "Bytes"}, this);
    units->button(1)->setToolTip(workspace.dialect().text(Phrase::ByteRateSource));
    connect(units, &QButtonGroup::idClicked, this, [this](int id) {
        m_view.bytes = id == 1;
        m_liveBytes = m_view.bytes ? m_workspace.storage().byteSeries(m_topic) : RateSeries();
        showView();
    });
    tools->addWidget(m_windows);
    connect(m_windows, &TimeRangeBar::chosen, this,
            [this] { m_windows->fixedRange() ? showRange(*m_windows->fixedRange()) : follow(); });
    connect(&m_past, &PastRates::updated, this, &RateChart::showView);
    m_pause->setCheckable(true);
    m_pause->setToolTip(
        "Pauses the chart while sampling continues. Zooming or dragging also pauses the chart. Press Home to resume.");
    connect(m_pause, &QPushButton::toggled, this, [this](bool paused) {
        m_pause->setText(paused ? "Resume" : "Pause");
        if (!paused) {
            m_windows->setFixedRange({});
        }
        refresh();
    });
    new QShortcut(Qt::Key_Home, this, this, &RateChart::follow, Qt::WidgetWithChildrenShortcut);

    QPushButton* keys = ui::button("Keys in this range", "keysInView", "segment");
    keys->setToolTip("Diagnoses the keys written in the visible time range.");
    connect(keys, &QPushButton::clicked, this, [this] { emit keysRequested(rangeInView()); });
    tools->addWidget(m_pause);
    tools->addStretch();
    tools->addWidget(keys);
    tools->addWidget(buildExportButton());
    m_readout->setIndent(6);
    QBoxLayout* content = ui::column({{m_plots, 1}, m_readout});
    content->setSpacing(0);
    ui::fill(this, ui::column({tools, {ui::card(content, 3), 1}}), 0);
}

QPushButton* RateChart::buildExportButton()
{
    QPushButton* button = ui::button("Export ▾", "export", "segment");
    auto* menu = new QMenu(button);
    menu->addAction("Picture (PNG)…", this, &RateChart::exportPng)->setObjectName("exportPng");
    menu->addAction("Rates in view (CSV)…", this, &RateChart::exportCsv)->setObjectName("exportCsv");
    menu->addSeparator();
    addReportActions(menu, m_workspace, m_messages, [this] {
        return ReportRequest{.topic = m_topic, .fromMs = rangeInView().fromMs, .toMs = rangeInView().toMs};
    });
    addMaskKeysAction(menu);
    button->setMenu(menu);
    return button;
}

void RateChart::setTopic(const QString& topic)
{
    m_topic = topic;
    m_view.selected = -1;
    m_past.clear();
    // A chosen range stays, so that topics can be compared over one stretch.
    const std::optional<TimeRange> chosen = m_windows->fixedRange();
    takeLiveRates();
    chosen ? showRange(*chosen) : follow();
}

void RateChart::showRange(const TimeRange& range)
{
    m_windows->setFixedRange(range);
    m_pause->setChecked(true);
    takeLiveRates();
    m_view.from = range.fromMs / 1000.0;
    m_view.to = range.toMs / 1000.0;
    showView();
}

TimeRange RateChart::rangeInView() const
{
    return {std::llround(m_view.from * 1000), std::llround(m_view.to * 1000)};
}

void RateChart::setSelectedPartition(int partition)
{
    m_view.selected = partition;
    draw();
}

void RateChart::follow()
{
    m_pause->setChecked(false);
    refresh();
}

void RateChart::takeLiveRates()
{
    m_live = m_workspace.rates().history().series(m_topic);
    m_liveBytes = m_view.bytes ? m_workspace.storage().byteSeries(m_topic) : RateSeries();
}

void RateChart::refresh()
{
    if (!m_pause->isChecked()) {
        takeLiveRates();
        m_view.to = (m_live.empty() ? Clock::epochMs() : m_live.back().frame->endMs) / 1000.0;
        m_view.from = m_view.to - m_windows->seconds();
        showView();
    } else if (coverView()) {
        draw();
    }
}

void RateChart::showEvent(QShowEvent* /*event*/)
{
    coverView();
}

bool RateChart::coverView()
{
    const Topic* topic = m_workspace.metadata().find(m_topic);
    return topic && isVisible() &&
           m_past.cover(*topic, m_live, rangeInView().fromMs, rangeInView().toMs, m_workspace.history().path());
}

void RateChart::showView()
{
    coverView();
    m_view.series = m_view.bytes ? joinedRates(m_workspace.storage().inBytes(m_topic, m_past.series()), m_liveBytes)
                                 : joinedRates(m_past.series(), m_live);
    m_view.events = m_workspace.history().eventsOf(m_topic, {}, rangeInView().fromMs);
    // The live rates show growth by themselves.
    std::erase_if(m_view.events, [this](const Event& event) {
        return event.kind == EventKind::Growth && !m_live.empty() && event.ms >= m_live.front().frame->endMs;
    });
    draw();
}

QString RateChart::legendText() const
{
    const auto visible = m_view.visible();
    const auto shows = [&](RateSource source) {
        return std::ranges::count(visible, source, [](const RateSlice& slice) { return slice.frame->source; }) > 0;
    };
    QStringList parts;
    if (m_past.loading()) {
        parts.append("Loading past rates…");
    }
    if (shows(RateSource::Timestamps)) {
        parts.append("▨ Derived from timestamps.");
    }
    if (shows(RateSource::History)) {
        parts.append("■ From the recorded history.");
    }
    if (m_plots->currentIndex() == 0 && m_view.partitions() > Theme::seriesCount) {
        parts.append(QString("The %1 busiest of %2 partitions; the heat map shows all.")
                         .arg(Theme::seriesCount)
                         .arg(format::count(m_view.partitions())));
    }
    const bool explains = (shows(RateSource::Timestamps) || shows(RateSource::History)) && !m_past.notes().isEmpty();
    parts.append(explains ? m_past.notes().join(' ') : "Click for the records, scroll to zoom, drag to pan.");
    return parts.join("  ");
}

void RateChart::draw()
{
    showReadout(nullptr, -1);
    static_cast<TimePlot*>(m_plots->currentWidget())->refresh();
}

void RateChart::showReadout(const RateSlice* slice, int partition)
{
    if (slice) {
        const double rate = slice->rate(partition);
        const QString figure =
            m_view.bytes ? (m_view.bytesEstimated ? "≈ " : "") + format::byteRate(rate) : format::rate(rate) + " msg/s";
        const Frame& frame = *slice->frame;
        const QDateTime end = QDateTime::fromMSecsSinceEpoch(frame.endMs);
        const QStringList sources{"", " · derived from timestamps", " · from the recorded history"};
        const QString time = frame.source == RateSource::Live
                                 ? end.toString("HH:mm:ss")
                                 : reportTime(frame.startMs()) + " to " + end.toString("HH:mm:ss");
        m_readout->setText(QString("%1 · partition %2 · %3%4")
                               .arg(time, QString::number(partition), std::isnan(rate) ? "unknown" : figure,
                                    sources[static_cast<int>(frame.source)]));
    } else {
        m_readout->setText(m_view.series.size() < 2 && !m_past.loading() ? "No samples yet." : legendText());
        m_readout->setToolTip(format::tooltip(m_past.notes().join('\n')));
    }
}

void RateChart::exportPng()
{
    QPixmap chart = static_cast<TimePlot*>(m_plots->currentWidget())->toPixmap(0, 0, 2);
    chart.setDevicePixelRatio(2);
    const QString until = QDateTime::fromSecsSinceEpoch(qRound64(m_view.to)).toString("yyyy-MM-dd HH:mm:ss t");
    const QPixmap picture =
        ui::titled(chart, QString("%1: %2 by partition, until %3").arg(m_topic, m_view.unit(), until));
    ui::askSavePath(this, ui::fileStem(m_topic) + "-rates.png", "PNG (*.png)", [this, picture](const QString& path) {
        m_messages->showResult(ui::savePng(picture, path), "Saved " + path);
    });
}

void RateChart::exportCsv()
{
    const auto visible = m_view.visible();
    ui::askSavePath(this, ui::fileStem(m_topic) + "-rates.csv", "CSV (*.csv)",
                    [this, topic = m_topic, title = m_view.bytes ? "bytes_rate" : "rate",
                     series = RateSeries(visible.begin(), visible.end())](const QString& path) {
                        m_export.run(
                            [=](const std::stop_token&) { return writeFile(path, seriesCsv(topic, series, title)); },
                            [this, path](const Result<>& result) { m_messages->showResult(result, "Saved " + path); });
                    });
}

} // namespace topicscope
