#pragma once

#include "models/tables/lab_tables.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace topicscope {

class DataTable;
class MatchPanel;
class ScenarioEditor;

/// One key's partition under every client.
class KeyTab : public QWidget {
    Q_OBJECT

public:
    explicit KeyTab(ScenarioEditor& editor);

private:
    void place();
    void showSelected();

    ScenarioEditor& m_editor;
    QLineEdit* m_key;
    QComboBox* m_encoding;
    QCheckBox* m_null;
    QCheckBox* m_everySetting;
    QLabel* m_bytes;
    RowTable<PlacementRow>* m_placements;
    DataTable* m_table;
    MatchPanel* m_match;
};

} // namespace topicscope
