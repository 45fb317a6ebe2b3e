#pragma once

#include "models/base/task.h"
#include "models/tables/byte_views.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QPushButton;

namespace topicscope {

class Banner;
class CodeBox;
class DataTable;

/// One record in full: its key, value and headers, each as decoded, as text or as hex.
class RecordPane : public QWidget {
    Q_OBJECT

public:
    explicit RecordPane(Banner* messages);

    void showRecord(std::shared_ptr<const Record> record, const Codecs& codecs, Qt::TimeSpec zone);

signals:
    void resendRequested(const std::shared_ptr<const Record>& record);
    void schemaRequested(const SchemaId& id, const QString& subject);

private:
    struct PartRow {
        int position = 0;
        QString name;
        OwnedBytes bytes;
        std::shared_ptr<const Codec> codec;
        Cell preview;

        [[nodiscard]] QString key() const { return QString::number(position); }
    };

    static std::vector<Column<PartRow>> columns();
    void showPart();
    void showView(const FullView& view);
    void copyPart() const;
    void savePart();

    Banner* m_messages;
    std::shared_ptr<const Record> m_record;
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
    std::optional<SchemaId> m_schemaId;
    Task m_previewing;
    Task m_decoding;
};

} // namespace topicscope
