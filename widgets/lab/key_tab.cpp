#include "widgets/lab/key_tab.h"

#include "widgets/lab/match_panel.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/data_table.h"

namespace topicscope {

KeyTab::KeyTab(ScenarioEditor& editor)
    : m_editor(editor), m_key(ui::textBox("oneKey", "The empty key")), m_encoding(ui::comboBox("oneKeyEncoding")),
      m_null(new QCheckBox("Null key")), m_everySetting(new QCheckBox("Show all settings")),
      m_bytes(ui::shrinkable(ui::mutedLabel({}, "keyBytes"))), m_placements(new RowTable(placementColumns())),
      m_table(new DataTable("placements", "The key's partition under each client", m_placements)),
      m_match(new MatchPanel)
{
    m_key->setText("order-42");
    m_key->setAccessibleName("Key");
    m_encoding->addItems(keyEncodingLabels);
    m_encoding->setAccessibleName("Encoding");
    m_null->setObjectName("nullKey");
    m_everySetting->setObjectName("everySetting");
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    ui::fill(this,
             ui::column({ui::row({ui::label("Key"), {m_key, 1}, m_encoding, m_null}),
                         ui::row({{m_bytes, 1}, m_everySetting}),
                         {m_table, 1},
                         m_match}),
             0);

    connect(&editor, &ScenarioEditor::changed, this, &KeyTab::place);
    connect(m_key, &QLineEdit::textChanged, this, &KeyTab::place);
    connect(m_encoding, &QComboBox::currentIndexChanged, this, &KeyTab::place);
    connect(m_null, &QCheckBox::toggled, this, &KeyTab::place);
    connect(m_everySetting, &QCheckBox::toggled, this, &KeyTab::place);
    connect(m_table, &DataTable::selectedKeyChanged, this, &KeyTab::showSelected);
    place();
}

void KeyTab::place()
{
    const bool null = m_null->isChecked();
    m_key->setDisabled(null);
    const auto bytes =
        null || m_key->text().isEmpty()
            ? std::string()
            : encodeKey(m_key->text().toStdString(), static_cast<KeyEncoding>(m_encoding->currentIndex()));
    const int partitions = m_editor.scenario().partitions;
    std::vector<PlacementRow> rows;
    if (bytes) {
        rows = placementRows(null ? Key() : *bytes, partitions);
        if (null || m_encoding->currentIndex() != static_cast<int>(KeyEncoding::Utf8)) {
            // keyBy hashes an object and not its bytes, and refuses null.
            std::erase_if(rows, [](const PlacementRow& row) { return row.partitioner->keyRule == &rule::flinkKeyBy; });
        }
        QString hex;
        if (!bytes->empty()) {
            hex = ": " + QByteArray::fromStdString(bytes->substr(0, 24)).toHex(' ') + (bytes->size() > 24 ? " …" : "");
        }
        m_bytes->setText(format::counted(partitions, "partition") + "  ·  " +
                         (null ? "no key" : format::counted(std::ssize(*bytes), "byte") + hex));
    } else {
        m_bytes->clear();
        m_table->setEmptyText(bytes.error().text());
    }
    if (!m_everySetting->isChecked()) {
        // Each client's default comes first; KafkaJS has had two.
        const auto kept = std::ranges::unique(rows, [](const PlacementRow& left, const PlacementRow& right) {
            return left.partitioner->client == right.partitioner->client &&
                   right.partitioner->keyRule != &rule::murmur2Legacy;
        });
        rows.erase(kept.begin(), kept.end());
    }
    m_placements->setRows(std::move(rows));
    showSelected();
}

void KeyTab::showSelected()
{
    const PlacementRow* row = m_placements->find(m_table->selectedKey());
    if (!row || row->partitioner == &javaCounterpart(*row->partitioner)) {
        m_match->showHint("Select a client to see how to make it match the Java client.");
        return;
    }
    m_match->showPair(
        javaCounterpart(*row->partitioner), *row->partitioner,
        (QString("%1 does not route keys as Java does. ").arg(row->partitioner->name()) + row->partitioner->note)
            .trimmed());
}

} // namespace topicscope
