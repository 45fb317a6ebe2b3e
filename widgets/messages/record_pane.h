#pragma once

#include "models/formats/codec.h"
#include "models/tables/row_table.h"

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
    void resendRequested(const Record& record);

private:
    struct Part {
        int position = 0;
        QString name;
        OwnedBytes bytes;
        std::shared_ptr<const Codec> codec;

        [[nodiscard]] QString key() const { return QString::number(position); }
    };

    static std::vector<Column<Part>> columns();
    void showPart();
    void copyPart() const;
    void savePart();

    Banner* m_messages;
    std::shared_ptr<const Record> m_record;
    QLabel* m_place;
    QLabel* m_time;
    RowTable<Part>* m_parts;
    DataTable* m_table;
    QButtonGroup* m_views = nullptr;
    QPushButton* m_copy;
    QPushButton* m_save;
    QLabel* m_remark;
    CodeBox* m_text;
};

} // namespace topicscope
