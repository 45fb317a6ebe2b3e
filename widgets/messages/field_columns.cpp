#include "widgets/messages/field_columns.h"

#include "models/messages/dead_letters.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/controls.h"
#include "widgets/shared/data_table.h"

#include <QMenu>

namespace topicscope {

FieldColumns::FieldColumns(Workbench& workbench, DataTable& view, RecordTable& records, Banner* messages)
    : QPushButton("Columns ▾"), m_workbench(workbench), m_view(view), m_records(records), m_messages(messages)
{
    setObjectName("fieldColumns");
    setProperty("look", "segment");
    setToolTip(
        "Shows a field or a header as a column. You can also click the + beside a field or header in the record pane.");
    setMenu(new QMenu(this));
    menu()->setStyleSheet("QMenu { menu-scrollable: 1; }");
    connect(menu(), &QMenu::aboutToShow, this, &FieldColumns::fillMenu);
}

void FieldColumns::setTopic(const QString& topic)
{
    m_topic = topic;
    for (const QString& id : m_workbench.settings().columns.value(topic).mid(0, limits::fieldColumns)) {
        addColumn(RecordField(id));
    }
}

bool FieldColumns::shows(const RecordField& field) const
{
    return std::ranges::find(m_records.fields(), field) != m_records.fields().end();
}

void FieldColumns::addColumn(const RecordField& field)
{
    m_records.addField(field);
    // Qt leaves a new column out of the selected rows. The same rows stay selected, so nobody needs to be told.
    const QSignalBlocker quiet(&m_view);
    QItemSelection rows = m_view.selectionModel()->selection();
    rows.removeIf([](const QItemSelectionRange& range) { return range.left() > 0; });
    m_view.selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    emit changed();
}

void FieldColumns::toggle(const RecordField& field)
{
    if (shows(field)) {
        m_records.removeField(field);
        emit changed();
    } else if (std::ssize(m_records.fields()) < limits::fieldColumns) {
        addColumn(field);
    } else {
        m_messages->showMessage(Tone::Warning,
                                QString("A table has at most %1 field columns.").arg(limits::fieldColumns));
        return;
    }
    QStringList ids;
    std::ranges::transform(m_records.fields(), std::back_inserter(ids), &RecordField::id);
    m_messages->showResult(m_workbench.change([&](WorkbenchSettings& settings) {
        settings.columns[m_topic] = ids;
        return Result<>();
    }));
}

void FieldColumns::discover()
{
    constexpr size_t mostSampled = 200;
    const std::deque<RecordTable::Row>& rows = m_records.rows();
    std::vector<RecordTable::Row> sample;
    for (size_t row = 0; row < rows.size(); row += rows.size() / mostSampled + 1) {
        sample.push_back(rows[row]);
    }
    const RecordField exception(RecordField::exceptionId);
    if (!m_known.contains(exception.id()) && std::ranges::any_of(sample, [](const RecordTable::Row& row) {
            return DeadLetter::of(viewsOf(row->headers)).has_value();
        })) {
        m_known.prepend(exception.id());
        if (!m_workbench.settings().columns.contains(m_topic) && !m_topic.isEmpty()) {
            addColumn(exception);
        }
        emit deadLettersFound();
    }
    m_discovery.run(
        [sample, codecs = m_records.codecs()](const std::stop_token& stop) { return fieldsOf(sample, codecs, stop); },
        [this](const QStringList& ids) {
            // A search that finds nothing must not take the names away.
            m_known += ids;
            m_known.removeDuplicates();
            m_known = m_known.mid(0, 2 * limits::offeredFields);
            emit fieldsFound(m_known);
        });
}

void FieldColumns::fillMenu()
{
    menu()->clear();
    QStringList ids;
    std::ranges::transform(m_records.fields(), std::back_inserter(ids), &RecordField::id);
    ids += QStringList(m_known).replaceInStrings("[*]", "[0]");
    ids.removeDuplicates();
    for (const QString& id : ids) {
        const RecordField field(id);
        const QString title = id == RecordField::exceptionId ? field.title() : id;
        QAction* action = menu()->addAction(
            ui::literal(fontMetrics().elidedText(format::withoutPiledMarks(title), Qt::ElideMiddle, 400)), this,
            [this, field] { toggle(field); });
        action->setCheckable(true);
        action->setChecked(shows(field));
    }
    if (ids.isEmpty()) {
        menu()->addAction("These records have no JSON fields and no headers.")->setEnabled(false);
    }
}

} // namespace topicscope
