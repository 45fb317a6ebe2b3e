#include "widgets/groups/reset_dialog.h"

#include "models/base/bytes.h"
#include "models/base/time_text.h"
#include "models/groups/group_changes.h"
#include "models/messages/scan_request.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QComboBox>
#include <QDateTime>

namespace topicscope {
namespace {

using To = ResetRequest::To;

QString effectOf(const ResetPlan& plan, const Dialect& dialect)
{
    qint64 again = 0;
    qint64 skipped = 0;
    qint64 fresh = 0;
    qint64 forgotten = 0;
    for (const ResetStep& step : plan) {
        const qint64 move = step.target && step.current ? *step.target - *step.current : 0;
        (move < 0 ? again : skipped) += std::abs(move);
        forgotten += step.target && *step.target < step.end ? step.acknowledgedAhead : 0;
        fresh += step.target && !step.current ? 1 : 0;
    }
    const bool live = std::ranges::any_of(plan, &ResetStep::live);
    const auto offsets = [&](qint64 count) {
        return count == 1 ? dialect.text(Phrase::OneOffset)
                          : dialect.text(Phrase::ManyOffsets).arg(format::count(count));
    };
    QStringList parts{again > 0 ? offsets(again) + " would be read again." : "",
                      skipped > 0 ? offsets(skipped) + " would be skipped." : "",
                      forgotten > 0 ? "Up to " + offsets(forgotten) + " acknowledged out of order would be read again."
                                    : "",
                      fresh > 0 ? dialect.text(Phrase::FirstCommits).arg(format::counted(fresh, "partition")) : ""};
    parts.removeAll(QString());
    return (parts.isEmpty() ? dialect.text(Phrase::NoCommitMoves) : parts.join(' ')) +
           (live ? " The consumers will be disconnected, and will resume from the new position." : "");
}

} // namespace

ResetDialog::ResetDialog(QWidget* parent, Workspace& workspace, const GroupLag& group,
                         const QMap<QString, QList<int>>& selected)
    : ChangeDialog(parent, workspace.dialect().text(Phrase::ResetGroup) + " of " + group.group.name,
                   workspace.dialect().text(Phrase::ResetGroup), "danger"),
      m_cluster(workspace.cluster()), m_group(group.group.name), m_topic(ui::comboBox("resetTopic")),
      m_partitions(ui::textBox("resetPartitions", "All")), m_to(ui::comboBox("resetTo")),
      m_value(ui::textBox("resetValue")),
      m_fields(ui::panel(
          ui::column({ui::captioned("Topic", m_topic), ui::row({{ui::captioned("Partitions", m_partitions), 1},
                                                                {ui::captioned("To", m_to), 1},
                                                                {ui::captioned("Value", m_value), 1}})}))),
      m_steps(new RowTable(resetColumns(m_cluster->dialect()))),
      m_table(new DataTable("resetPlan", "What the reset does", m_steps)), m_status(new Banner("resetStatus", false))
{
    widen(108);
    ignoreEnter();
    if (selected.size() > 1) {
        m_acrossTopics = selected;
        m_topic->addItem(QString("The selection, in %1 topics").arg(selected.size()));
    }
    if (group.topics().size() != 1) {
        m_topic->addItem("All of its topics");
    }
    for (const QString& name : group.topics()) {
        m_topic->addItem(shortName(name), name);
    }
    if (selected.size() == 1) {
        QList<int> partitions = selected.first();
        std::ranges::sort(partitions);
        QStringList numbers;
        std::ranges::transform(partitions, std::back_inserter(numbers), [](int each) { return QString::number(each); });
        m_topic->setCurrentIndex(std::max(0, m_topic->findData(selected.firstKey())));
        m_partitions->setMaxLength(std::numeric_limits<int>::max());
        m_partitions->setText(numbers.join(", "));
    }
    m_to->setPlaceholderText("Choose…");
    m_partitions->setToolTip("Such as 0, 3, 8-11");
    m_to->addItems(
        {"Earliest", "Latest", m_cluster->messageIds() ? "A message id" : "An offset", "A time", "Shift by"});
    m_table->setFixedHeight(fontMetrics().height() * 16);
    for (QWidget* part : std::initializer_list<QWidget*>{m_fields, m_table, m_status}) {
        body()->addWidget(part);
    }

    QLabel* hidden = ui::note("The filter only hides rows. Every partition chosen above is reset.");
    body()->addWidget(hidden);
    hidden->hide();
    connect(m_table, &DataTable::filtered, this, [this, hidden](const QString& text) {
        hidden->setVisible(!text.isEmpty());
        fitHeight();
    });
    m_pause.setSingleShot(true);
    m_pause.callOnTimeout(this, &ResetDialog::preview);
    connect(m_to, &QComboBox::currentIndexChanged, this, &ResetDialog::showValueField);
    connect(m_topic, &QComboBox::currentIndexChanged, this, &ResetDialog::invalidatePreview);
    connect(m_partitions, &QLineEdit::textChanged, this, &ResetDialog::invalidatePreview);
    connect(m_value, &QLineEdit::textChanged, this, &ResetDialog::invalidatePreview);
    connect(this, &QDialog::finished, &workspace,
            [&workspace, name = m_group] { workspace.groups().refreshAfterChange(name); });
    showValueField();

    const auto applied = std::make_shared<ResetPlan>();
    stayOpen([this, applied] {
        m_pause.stop();
        m_planning.cancel();
        showPlan(*applied);
        m_fields->setEnabled(false);
        m_status->showMessage(
            std::ranges::any_of(*applied, &ResetStep::failed) ? Tone::Bad : Tone::Good, resetOutcome(*applied),
            std::ranges::any_of(*applied, &ResetStep::live) || std::ranges::all_of(*applied, &ResetStep::failed)
                ? ""
                : "The consumers can be started again.");
    });
    openFor([this, applied]() -> Change {
        return [cluster = m_cluster, group = m_group, plan = m_plan, applied](const std::stop_token& stop) {
            return applyReset(cluster, group, plan, stop).map([&](const ResetPlan& result) { *applied = result; });
        };
    });
}

void ResetDialog::proposeSkip()
{
    m_to->setCurrentIndex(static_cast<int>(To::Shift));
    m_value->setText("1");
    body()->insertWidget(
        0, ui::note("This skips the first unread record. Consumers commit only periodically, so the record "
                    "that blocks the consumer may come later. Raise the value to skip up to that record too. "
                    "This dialog waits until the consumers have stopped."));
    fitHeight();
}

Result<ResetRequest> ResetDialog::request() const
{
    const auto to = static_cast<To>(m_to->currentIndex());
    const QString topic = m_topic->currentData().toString();
    ResetRequest request{.group = m_group, .to = to};
    const bool lacksId = to == To::Offset && m_cluster->messageIds() && !MessageId::parse(m_value->text());
    const auto value = lacksId ? invalid("Enter a message id, as ledger:entry:partition.")
                               : request.aimAt(m_value->text(), Qt::LocalTime);
    const auto partitions = parsePartitions(m_partitions->text());
    if (const auto error = firstError(value, partitions)) {
        return Failure(*error);
    }

    if (!topic.isEmpty()) {
        request.partitions.insert(topic, *partitions);
    } else if (m_topic->currentIndex() == 0) {
        request.partitions = m_acrossTopics;
    }
    return request;
}

void ResetDialog::showValueField()
{
    const auto to = static_cast<To>(m_to->currentIndex());
    const QString hourAgo = timeText(QDateTime::currentMSecsSinceEpoch() - 3'600'000, Qt::LocalTime).chopped(4);
    m_value->setEnabled(to > To::Latest);
    // A value that stood there would become part of what is typed.
    const QMap<To, QString> examples{{To::Time, hourAgo + ", local time"},
                                     {To::Shift, "Such as -10"},
                                     {To::Offset, m_cluster->messageIds() ? "ledger:entry:partition" : "Such as 0"}};
    m_value->clear();
    m_value->setPlaceholderText(examples.value(to));
    m_value->setToolTip(to == To::Time ? "Local time, unless you include a time zone." : "");
    invalidatePreview();
}

/// Invalidates the preview after an edit, as a click must commit only what is on screen.
void ResetDialog::invalidatePreview()
{
    m_partitions->setEnabled(m_topic->currentData().isValid());
    if (!m_partitions->isEnabled()) {
        m_partitions->clear();
    }
    m_planning.cancel();
    setAllowed(false);
    m_steps->setRows({});
    m_pause.stop();
    if (m_to->currentIndex() < 0 || (m_value->isEnabled() && m_value->text().isEmpty())) {
        m_table->setEmptyText("Choose where to reset to, and the preview appears here.");
        m_status->hide();
        return;
    }
    m_table->setEmptyText("Working out the preview…");
    m_pause.start(200);
}

void ResetDialog::preview()
{
    m_planning.run(
        [cluster = m_cluster, request = request()](const std::stop_token& stop) {
            return request.and_then([&](const ResetRequest& valid) { return planReset(*cluster, valid, stop); });
        },
        [this](const Result<ResetPlan>& plan) { showPlan(plan); });
}

void ResetDialog::showPlan(const Result<ResetPlan>& plan)
{
    m_plan = plan.value_or(ResetPlan());
    std::vector<ResetRow> rows;
    std::ranges::transform(m_plan, std::back_inserter(rows), [](const ResetStep& step) { return ResetRow{step}; });
    m_steps->setRows(std::move(rows));
    // The consumers may be stopped while the dialog is open.
    const bool waiting = !plan && plan.error().kind == ErrorKind::GroupActive;
    m_table->setEmptyText(waiting ? "The preview appears here as soon as the consumers have stopped." : "No preview.");
    setAllowed(!std::ranges::all_of(m_plan, &ResetStep::failed));
    if (plan) {
        m_status->showMessage(Tone::Normal, effectOf(*plan, m_cluster->dialect()),
                              "This is a preview. Nothing has changed yet.");
    } else {
        m_status->showError(plan.error(), waiting ? Tone::Warning : Tone::Bad);
    }
    if (waiting) {
        m_pause.start(2000);
    }
    fitHeight();
}

} // namespace topicscope
