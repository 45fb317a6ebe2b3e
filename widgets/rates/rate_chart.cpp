#include "widgets/rates/rate_chart.h"

#include "models/base/files.h"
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
namespace {

constexpr std::array windowSeconds{60, 300, 900, 3600};

} // namespace

RateChart::RateChart(Workspace& workspace, Banner* messages)
    : m_workspace(workspace), m_messages(messages), m_plots(new QStackedWidget),
      m_pause(ui::button("Pause", "pause", "segment")), m_readout(ui::shrinkable(ui::mutedLabel({}, "readout")))
{
    const TimePlot::Listener listener{
        .moved =
            [this](double from, double to) {
                m_view.from = from;
                m_view.to = to;
                m_pause->setChecked(true);
                draw();
            },
        .pointed = [this](const RateSlice* slice, int partition) { showReadout(slice, partition); },
        .clicked = [this](const Frame& frame,
                          int partition) { emit momentClicked(partition, frame.endMs - frame.spanMs); }};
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
        m_view.series = series();
        draw();
    });
    m_windows = ui::addSegments(tools, "window", {"1m", "5m", "15m", "1h"}, this);
    connect(m_windows, &QButtonGroup::idClicked, this, [this](int id) {
        m_view.from = m_view.to - windowSeconds[id];
        draw();
    });
    m_pause->setCheckable(true);
    m_pause->setToolTip("Sampling goes on meanwhile. Zooming or dragging pauses too; Home resumes.");
    connect(m_pause, &QPushButton::toggled, this, [this](bool paused) {
        m_pause->setText(paused ? "Resume" : "Pause");
        refresh();
    });
    new QShortcut(Qt::Key_Home, this, this, &RateChart::follow, Qt::WidgetWithChildrenShortcut);

    QPushButton* exportButton = ui::button("Export ▾", "export", "segment");
    auto* menu = new QMenu(exportButton);
    menu->addAction("Picture (PNG)…", this, &RateChart::exportPng)->setObjectName("exportPng");
    menu->addAction("Rates in view (CSV)…", this, &RateChart::exportCsv)->setObjectName("exportCsv");
    exportButton->setMenu(menu);
    tools->addWidget(m_pause);
    tools->addWidget(m_readout, 1);
    tools->addWidget(exportButton);
    ui::fill(this, ui::column({tools, {ui::card(ui::row({m_plots}), 3), 1}}), 0);
}

void RateChart::setTopic(const QString& topic)
{
    m_topic = topic;
    m_view.selected = -1;
    follow();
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

RateSeries RateChart::series() const
{
    return m_view.bytes ? m_workspace.storage().byteSeries(m_topic) : m_workspace.rates().history().series(m_topic);
}

void RateChart::refresh()
{
    if (m_pause->isChecked()) {
        return;
    }
    m_view.series = series();
    m_view.to =
        (m_view.series.empty() ? QDateTime::currentMSecsSinceEpoch() : m_view.series.back().frame->endMs) / 1000.0;
    m_view.from = m_view.to - windowSeconds[m_windows->checkedId()];
    draw();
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
        m_readout->setText(QString("%1 · partition %2 · %3")
                               .arg(QDateTime::fromMSecsSinceEpoch(slice->frame->endMs).toString("HH:mm:ss"),
                                    QString::number(partition), std::isnan(rate) ? "unknown" : figure));
    } else if (m_view.series.size() < 2) {
        m_readout->setText("No samples yet.");
    } else if (m_plots->currentIndex() == 0 && m_view.partitions() > Theme::seriesCount) {
        m_readout->setText(QString("The %1 busiest of %2; the heat map shows all")
                               .arg(Theme::seriesCount)
                               .arg(format::count(m_view.partitions())));
    } else {
        m_readout->setText("Click for the records, scroll to zoom, drag to pan");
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
