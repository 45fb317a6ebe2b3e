#pragma once

#include "models/messages/draft.h"
#include "widgets/messages/message_context.h"

#include <QDialog>
#include <QTimer>

class QLabel;
class QLineEdit;
class QSpinBox;

namespace topicscope {

class Banner;
class FieldEditor;
class HeaderEditor;
class PartitionerBox;

/// Writes one record at a time. It encodes and places the record as it is typed, and sends exactly what it showed.
class ProduceDialog : public QDialog {
public:
    ProduceDialog(QWidget* parent, MessageContext context, QString topic);

    void openWith(const Record& record, const Codecs& codecs);

private:
    struct Prepared {
        Draft draft;
        int partition = 0;
        QString reason;
    };

    void edited();
    void schedule();
    void prepare();
    void showPrepared(const Result<Prepared>& prepared);
    void send();

    MessageContext m_context;
    QString m_topic;
    /// The time that can be set is the event's, as the timestamp is that of sending.
    bool m_eventTime;
    FieldEditor* m_key = nullptr;
    FieldEditor* m_value = nullptr;
    HeaderEditor* m_headers;
    QLineEdit* m_timestamp;
    QPushButton* m_originalTime;
    PartitionerBox* m_partitioner;
    QSpinBox* m_partition;
    QLabel* m_destination;
    Banner* m_result;
    QPushButton* m_send;
    std::optional<int> m_originalPartition;
    /// Decides where chance would, and changes only after a send, so that the partition shown holds still.
    std::uint64_t m_seed;
    std::optional<Prepared> m_prepared;
    QTimer m_pause;
    Task m_inspecting;
    Task m_preparing;
    Task m_sending;
};

} // namespace topicscope
