#pragma once

#include "models/base/task.h"
#include "models/messages/match_marks.h"
#include "models/tables/record_cells.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class CodeBox;
class DataTable;
class FieldActions;
class JsonTree;

/// One record in full: its key, value and headers, each as a tree, as decoded, as text or as hex.
class RecordPane : public QWidget {
    Q_OBJECT

public:
    struct Look {
        Qt::TimeSpec zone = Qt::LocalTime;
        Masks masks;
        MatchMarks marks;
        /// The table's field columns.
        std::vector<RecordField> columns;
    };

    explicit RecordPane(Banner* messages);

    void showRecord(const std::shared_ptr<const Record>& record, const Codecs& codecs, const Look& look);
    void setColumns(const std::vector<RecordField>& columns);
    /// The record that was last shown. Call this only after a record has been shown.
    [[nodiscard]] const Record& record() const { return *m_record; }
    /// What can be done to the selected field.
    [[nodiscard]] FieldActions& fieldActions() const { return *m_fieldActions; }

signals:
    void resendRequested(const std::shared_ptr<const Record>& record);
    void historyRequested();
    void schemaRequested(const SchemaId& id, const QString& subject);

private:
    struct PartRow {
        int position = 0;
        QString name;
        OwnedBytes bytes;
        std::shared_ptr<const Codec> codec;
        Cell preview;
        /// For a header.
        std::optional<RecordField> field;

        [[nodiscard]] QString key() const { return QString::number(position); }
    };

    std::vector<Column<PartRow>> columns();
    void showParts(const Masks::Shown& shown);
    void offerField();
    void showPart();
    void showView(const FullView& view);
    void copyPart() const;
    void savePart();

    Banner* m_messages;
    std::shared_ptr<const Record> m_record;
    /// With its masks applied.
    Masks::Shown m_shown;
    Look m_look;
    QPushButton* m_resend;
    QPushButton* m_history;
    QLabel* m_place;
    QLabel* m_time;
    RowTable<PartRow>* m_parts;
    DataTable* m_table;
    QButtonGroup* m_views = nullptr;
    QPushButton* m_copy;
    QPushButton* m_save;
    QLabel* m_remark;
    QPushButton* m_schema;
    CodeBox* m_text;
    JsonTree* m_tree;
    FieldActions* m_fieldActions;
    std::optional<SchemaId> m_schemaId;
    Task m_previewing;
    Task m_decoding;
};

} // namespace topicscope
