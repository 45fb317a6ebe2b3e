#include "widgets/connections/status_line.h"

#include "models/rates/cluster_summary.h"
#include "models/rates/poll_pace.h"
#include "widgets/shared/age_label.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/window_settings.h"

#include <QComboBox>
#include <QLabel>

namespace topicscope {

using namespace std::chrono_literals;

namespace {

QString outageText(const Error& cause, const NetworkRoute& route)
{
    // An expired sign-on, and an SSH login that has been given up, last until the user acts.
    const bool needsUser = !cause.advice.isEmpty() && (cause.kind == ErrorKind::Authentication || !route.ssh.isEmpty());
    // On a route, the detail says which part of it has failed.
    const QString why = route.direct() ? cause.summary : (cause.summary + ' ' + cause.detail).trimmed();
    return why + " What you see is the cluster's last known state. " +
           (needsUser ? cause.advice : "Topicscope keeps trying.");
}

} // namespace

StatusLine::StatusLine(Workspace& workspace, Banner* outage)
    : m_workspace(workspace), m_outage(outage), m_status(ui::mutedLabel({}, "status")),
      m_ratesAge(new AgeLabel("ratesAge", "Oldest rate read")),
      m_metadataAge(new AgeLabel("metadataAge", "Topics and brokers read")),
      m_jobs(ui::button({}, "activeJobs", "quiet"))
{
    const Profile& profile = workspace.profile();
    setObjectName("statusLine");
    QLabel* security =
        ui::shrinkable(ui::mutedLabel(profile.securityText() + "  ·  " + profile.serversWithTunnel(), "security"));
    ui::fill(this,
             ui::row({buildIntervalChooser(profile.name), m_status, m_ratesAge, m_metadataAge, m_jobs, {}, security}));
    layout()->setContentsMargins(8, 2, ui::gap, 2);
    connect(m_jobs, &QPushButton::clicked, this, &StatusLine::jobsClicked);
    connect(&workspace.jobs(), &Jobs::changed, this, &StatusLine::showJobs);
    showJobs();
    connect(&workspace.rates(), &Poller::updated, this, [this] {
        showSilentBrokers();
        refresh();
    });
    connect(&workspace.metadataPoller(), &Poller::updated, this, &StatusLine::judgeDownBrokers);
    judgeDownBrokers();
    connect(&workspace.rates(), &Poller::aged, this, &StatusLine::refresh);
    connect(&workspace.metadataPoller(), &Poller::aged, this, &StatusLine::refresh);
    connect(&workspace.metadataPoller(), &MetadataPoller::polled, this, &StatusLine::refresh);
    connect(&workspace, &Workspace::outageChanged, this, [this] {
        m_outage->hide();
        refresh();
    });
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
    m_workspace.setInterval(chooser->currentData().toInt() * 1s);
    connect(chooser, &QComboBox::currentIndexChanged, this, [this, chooser, key] {
        WindowSettings().setValue(key, chooser->currentData());
        m_workspace.setInterval(chooser->currentData().toInt() * 1s);
        refresh();
    });
    return chooser;
}

/// Without a controller quorum the metadata stands still, and goes on listing dead brokers as healthy.
void StatusLine::showSilentBrokers()
{
    if (m_workspace.outage()) {
        return;
    }
    std::vector<int> silent;
    if (std::ranges::count(m_workspace.rates().lastSample().ends, unknownOffset) > 0) {
        for (const BrokerLoad& each :
             summarise(m_workspace.metadata(), m_workspace.rates().history().current(), 1).brokers) {
            if (each.silent) {
                silent.push_back(each.broker.id);
            }
        }
    }
    // A single lost poll is not worth reporting.
    const Error* error = m_workspace.rates().lastSample().firstError();
    const bool refused = error && !error->isSilence();
    m_silentSamples = silent.empty() && !refused ? 0 : m_silentSamples + 1;
    m_allAnswered = silent.empty() ? Clock::now() : m_allAnswered;
    if (m_silentSamples < 3 || (silent.empty() && error->temporary && m_downBrokers)) {
        showDownBrokers();
        return;
    }
    if (refused) {
        m_outage->showMessage(Tone::Warning, "Some rates cannot be read. " + error->summary,
                              Error{.detail = error->detail, .advice = error->advice}.text());
        return;
    }
    m_outage->showMessage(Tone::Warning,
                          QString("No answer from %1 %2 for %3 s.")
                              .arg(silent.size() > 1 ? "brokers" : "broker", joinIds(silent, ' ').replace(" ", ", "),
                                   QString::number(qRound(toSeconds(Clock::now() - m_allAnswered)))),
                          m_workspace.dialect().text(Phrase::LeadersMayBeStale));
}

void StatusLine::judgeDownBrokers()
{
    m_downBrokers.reset();
    const ClusterSummary summary = summarise(m_workspace.metadata(), {}, 1);
    std::vector<int> down;
    for (const BrokerLoad& each : summary.brokers) {
        if (!each.live && each.replicas > 0) {
            down.push_back(each.broker.id);
        }
    }
    if (!down.empty()) {
        m_downBrokers = {QString("%1 %2 down. Offline partitions: %3. Under-replicated: %4.")
                             .arg(brokersText(down), down.size() == 1 ? "is" : "are", format::count(summary.offline),
                                  format::count(summary.underReplicated)),
                         summary.offline > 0 ? Tone::Bad : Tone::Warning};
    }
}

void StatusLine::showDownBrokers()
{
    if (m_downBrokers) {
        m_outage->showMessage(m_downBrokers->tone, m_downBrokers->text);
    } else {
        m_outage->hide();
    }
}

void StatusLine::showJobs()
{
    const qsizetype active = m_workspace.jobs().activeTitles().size();
    m_jobs->setText(format::counted(active, "job") + " running");
    m_jobs->setVisible(active > 0);
}

void StatusLine::refresh()
{
    const RatePoller& rates = m_workspace.rates();
    const Error* cause = rates.lastSample().firstError();
    m_ratesAge->showAge(rates.oldestAge());
    m_metadataAge->showAge(m_workspace.metadataPoller().age());
    QStringList parts{format::counted(std::ssize(m_workspace.metadata().brokers), "broker")};
    const bool slowed = rates.slowed();
    if (const auto& outage = m_workspace.outage()) {
        const auto silent = qRound(toSeconds(Clock::now() - m_workspace.lastAnswer()));
        parts.append(QString("no answer for %1 s").arg(silent));
        m_outage->showMessage(Tone::Bad, QString("The cluster has not answered for %1 s.").arg(silent),
                              outageText(*outage, m_workspace.profile().route));
    } else {
        if (slowed) {
            parts.prepend(QString("▲ Slowed to every %1 s, as the brokers are slow").arg(rates.interval() / 1s));
        }
        if (const auto missing = std::ranges::count(m_workspace.rates().lastSample().ends, unknownOffset);
            missing > 0) {
            parts.append(
                m_workspace.dialect().text(Phrase::MissingReadings).arg(format::counted(missing, "partition")));
        }
    }
    ui::showCell(m_status,
                 {parts.join("  ·  "), slowed ? Tone::Warning : Tone::Muted, cause ? cause->text() : QString()});
}

} // namespace topicscope
