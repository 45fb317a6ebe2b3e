#include "widgets/connections/status_line.h"

#include "models/rates/cluster_summary.h"
#include "models/rates/poll_pace.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/window_settings.h"

#include <QComboBox>
#include <QLabel>

namespace topicscope {

using namespace std::chrono_literals;

StatusLine::StatusLine(ClusterMonitor& monitor, const Profile& profile, Banner* outage)
    : m_monitor(monitor), m_outage(outage), m_status(ui::mutedLabel({}, "status"))
{
    setObjectName("statusLine");
    QLabel* security =
        ui::shrinkable(ui::mutedLabel(profile.securityText() + "  ·  " + profile.bootstrapServers, "security"));
    ui::fill(this, ui::row({buildIntervalChooser(profile.name), m_status, {}, security}));
    layout()->setContentsMargins(8, 2, ui::gap, 2);
    connect(&monitor, &ClusterMonitor::sampled, this, &StatusLine::refresh);
    connect(&monitor, &ClusterMonitor::outageChanged, this, &StatusLine::refresh);
    refresh();
}

QWidget* StatusLine::buildIntervalChooser(const QString& connection)
{
    QComboBox* chooser = ui::comboBox("pollInterval");
    chooser->setAccessibleName("How often to poll");
    chooser->setToolTip("While the brokers are slow to answer, they are polled less often than this.");
    chooser->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const int seconds : PollPace::stepSeconds) {
        chooser->addItem(QString("Poll every %1 s").arg(seconds), seconds);
    }
    const QString key = WindowSettings::keyOf("intervals", connection);
    chooser->setCurrentIndex(std::max(0, chooser->findData(WindowSettings().value(key).toInt())));
    m_monitor.setInterval(chooser->currentData().toInt() * 1s);
    connect(chooser, &QComboBox::currentIndexChanged, this, [this, chooser, key] {
        WindowSettings().setValue(key, chooser->currentData());
        m_monitor.setInterval(chooser->currentData().toInt() * 1s);
        refresh();
    });
    return chooser;
}

/// Without a controller quorum the metadata stands still, and goes on listing dead brokers as healthy.
void StatusLine::showSilentBrokers()
{
    std::vector<int> silent;
    if (std::ranges::count(m_monitor.lastSample().ends, unknownOffset) > 0) {
        for (const BrokerLoad& each : summarise(m_monitor.metadata(), m_monitor.history().current(), 1).brokers) {
            if (each.silent) {
                silent.push_back(each.broker.id);
            }
        }
    }
    // One lost poll is no news.
    m_silentSamples = silent.empty() ? 0 : m_silentSamples + 1;
    m_allAnswered = silent.empty() ? Clock::now() : m_allAnswered;
    if (m_silentSamples < 3) {
        m_outage->hide();
        return;
    }
    m_outage->showMessage(
        Tone::Warning,
        QString("No answer from %1 %2 for %3 s.")
            .arg(silent.size() > 1 ? "brokers" : "broker", joinIds(silent, ' ').replace(" ", ", "),
                 QString::number(qRound(toSeconds(Clock::now() - m_allAnswered)))),
        m_monitor.capabilities().replicas
            ? "The cluster still lists them as leaders, so the leaders and ISR shown may be out of date."
            : "The owners shown may be out of date.");
}

void StatusLine::refresh()
{
    QStringList parts{format::counted(std::ssize(m_monitor.metadata().brokers), "broker")};
    const bool slowed = m_monitor.intervalInForce() > m_monitor.chosenInterval();
    if (const auto& outage = m_monitor.outage()) {
        const auto silent = qRound(toSeconds(Clock::now() - m_monitor.lastAnswer()));
        parts.append(QString("no answer for %1 s").arg(silent));
        m_outage->showMessage(Tone::Bad, QString("The cluster has not answered for %1 s.").arg(silent),
                              outage->summary + " What you see is its last known state. Topicscope keeps trying.");
    } else {
        showSilentBrokers();
        if (slowed) {
            parts.prepend(
                QString("▲ Slowed to every %1 s, as the brokers are slow").arg(m_monitor.intervalInForce() / 1s));
        }
        if (const auto missing = std::ranges::count(m_monitor.lastSample().ends, unknownOffset); missing > 0) {
            parts.append((m_monitor.capabilities().counters ? "no counter from " : "no offset from ") +
                         format::counted(missing, "partition"));
        }
    }
    ui::showCell(m_status, {parts.join("  ·  "), slowed ? Tone::Warning : Tone::Muted});
}

} // namespace topicscope
