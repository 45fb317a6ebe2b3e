#include "widgets/messages/compare_dialog.h"

#include "models/tables/copy_tables.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QCheckBox>
#include <QHeaderView>

namespace topicscope {
namespace {

constexpr size_t mostHistoryRecords = 100'000;

/// Within one partition the log's order holds, whatever the producers' clocks said.
void sortAsHistory(std::vector<RecordTable::Row>& records)
{
    const bool onePartition = std::ranges::all_of(records, [&](const RecordTable::Row& record) {
        return record->partition == records.front()->partition && record->topic == records.front()->topic;
    });
    std::ranges::sort(records, {}, [onePartition](const RecordTable::Row& record) {
        return std::tuple(onePartition ? 0 : record->timestamp, record->partition, record->offset,
                          record->id.batchIndex);
    });
}

} // namespace

CompareDialog::CompareDialog(QWidget* parent, Workspace& workspace)
    : QDialog(parent), m_workspace(workspace), m_heading(ui::shrinkable(ui::heading({}, 1.2))),
      m_summary(ui::shrinkable(ui::mutedLabel({}, "historySummary"))), m_notes(new Banner("historyNotes", false)),
      m_records(new RecordTable({}, workspace.cluster()->messageIds() != nullptr)),
      m_list(new DataTable("versions", "The records", m_records)),
      m_earlier(ui::button("Earlier", "earlierVersion", "segment")),
      m_later(ui::button("Later", "laterVersion", "segment")), m_step(ui::shrinkable(ui::label({}, "changeSummary"))),
      m_showSame(new QCheckBox("Show unchanged fields")), m_changes(new RowTable(fieldChangeColumns())),
      m_changeTable(new DataTable("changes", "Changes", m_changes))
{
    setAttribute(Qt::WA_DeleteOnClose);
    m_records->setMasks(workspace.workbench().masks());
    m_list->showAsList();
    m_list->setColumnHidden(RecordTable::KeySection, true);
    m_list->horizontalHeader()->show();
    m_list->setSortingEnabled(false);
    m_list->leaveToPage([this] { m_changeTable->focusFilter(); }, [] {});
    m_showSame->setObjectName("showUnchanged");
    QPushButton* close = ui::button("Close", "cancel");
    ui::fill(this, ui::column({m_heading,
                               m_notes,
                               {m_list, 2},
                               ui::row({m_earlier, m_later, {m_step, 1}, m_showSame}),
                               {m_changeTable, 3},
                               ui::row({{m_summary, 1}, close})}));
    resize(fontMetrics().horizontalAdvance('0') * 120, fontMetrics().height() * 38);
    for (QPushButton* button : {m_earlier, m_later, close}) {
        button->setAutoDefault(false);
    }
    const auto filter = [this](bool same) {
        m_changes->setFilter(
            [same](const FieldChange& change) { return same || change.kind() != FieldChange::Kind::Same; });
    };
    filter(false);
    connect(m_showSame, &QCheckBox::toggled, this, filter);
    connect(m_earlier, &QPushButton::clicked, this, [this] { m_list->selectRow(m_list->currentIndex().row() - 1); });
    connect(m_later, &QPushButton::clicked, this, [this] { m_list->selectRow(m_list->currentIndex().row() + 1); });
    connect(m_list, &DataTable::selectedKeyChanged, this, &CompareDialog::showChanges);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    showChanges();
}

void CompareDialog::compare(std::vector<RecordTable::Row> records, const QHash<QString, Codecs>& codecs)
{
    setWindowTitle("Compare two records");
    m_heading->setText(windowTitle());
    m_list->setColumnHidden(RecordTable::TopicSection, records.front()->topic == records.back()->topic);
    m_list->setFixedHeight(m_list->horizontalHeader()->sizeHint().height() +
                           2 * m_list->verticalHeader()->defaultSectionSize() + 4);
    open();
    showRecords(std::move(records), codecs, nullptr);
}

void CompareDialog::showHistory(const RecordTable::Row& record, const ScanRequest& read)
{
    setWindowTitle("History of a key in " + shortName(record->topic));
    m_heading->setText(windowTitle());
    m_list->setColumnHidden(RecordTable::TopicSection, true);
    m_list->setEmptyText("Searching the topic for the key…");
    open();
    const auto found = std::make_shared<LiveRead::Batch>();
    const auto keep = [found](LiveRead::Batch batch) {
        found->codecs.insert(batch.codecs);
        std::ranges::move(batch.records, std::back_inserter(found->records));
    };
    const auto progress = [this](const ScanStatus& status) { m_summary->setText(status.summary()); };
    const auto finished = [this, found, record](const Result<ScanStatus>& status) {
        m_list->setEmptyText(status ? "The topic no longer has a record with this key." : "");
        if (!status) {
            m_notes->showError(status.error());
            return;
        }
        m_summary->setText(status->summary());
        if (const QStringList lines = status->details(); !lines.isEmpty()) {
            m_notes->showMessage(Tone::Warning, lines.front(), lines.mid(1).join('\n'));
        }
        showRecords(std::move(found->records), found->codecs, record.get());
        m_heading->setText(QString("History of the key %1 in %2")
                               .arg(m_records->index(0, RecordTable::KeySection).data().toString().left(60),
                                    shortName(record->topic)));
    };
    m_read.start(m_workspace.cluster(),
                 {.topics = {record->topic},
                  .maxMatches = mostHistoryRecords,
                  .isolation = read.isolation,
                  .query = {.keyBytes = record->key},
                  .formatsOf = read.formatsOf,
                  .registry = read.registry},
                 {keep, progress, finished});
}

void CompareDialog::showRecords(std::vector<RecordTable::Row> records, const QHash<QString, Codecs>& codecs,
                                const Record* chosen)
{
    sortAsHistory(records);
    const auto row = std::ranges::find_if(records,
                                          [chosen](const RecordTable::Row& each) {
                                              return chosen && each->partition == chosen->partition &&
                                                     each->offset == chosen->offset && each->id == chosen->id;
                                          }) -
                     records.begin();
    m_records->addCodecs(codecs);
    m_records->append(std::move(records));
    m_list->goToRow(std::min(static_cast<int>(row), m_records->rowCount() - 1));
    m_list->setFocus();
}

void CompareDialog::showChanges()
{
    const int row = m_list->selectedKey().isEmpty() ? -1 : m_list->currentIndex().row();
    m_earlier->setEnabled(row > 0);
    m_later->setEnabled(row >= 0 && row + 1 < m_records->rowCount());
    m_comparing.cancel();
    m_changes->setRows({});
    m_changeTable->setEmptyText({});
    if (row < 0) {
        return;
    }
    const QString place = QString("Record %1 of %2").arg(format::count(row + 1), format::count(m_records->rowCount()));
    m_step->setText(place);
    m_comparing.run(
        [before = m_records->rows()[std::max(row - 1, 0)], after = m_records->rows()[row], codecs = m_records->codecs(),
         masks = m_workspace.workbench().masks()](const std::stop_token&) {
            auto changes =
                compareRecords(masks.apply(before, codecs[before->topic]), masks.apply(after, codecs[after->topic]));
            for (FieldChange& change : changes&& before == after ? std::span(*changes) : std::span<FieldChange>()) {
                change.before.reset();
            }
            return changes;
        },
        [this, place, row](const Result<std::vector<FieldChange>>& changes) {
            m_changes->setRows(changes.value_or(std::vector<FieldChange>()));
            m_changeTable->setEmptyText(changes ? "The two records have the same key, value and headers."
                                                : changes.error().summary);
            if (changes && row > 0) {
                const auto same = std::ranges::count(*changes, FieldChange::Kind::Same, &FieldChange::kind);
                m_step->setText(place + ": " + format::counted(std::ssize(*changes) - same, "change") +
                                " from the previous record");
            }
        });
}

} // namespace topicscope
