#pragma once

#include "models/messages/draft.h"
#include "models/messages/topic_readers.h"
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

/// Produces one record at a time. Encodes and places the record as the user types, and sends exactly what was shown.
class ProduceDialog : public QDialog {
public:
    ProduceDialog(QWidget* parent, MessageContext context, QString topic);

    /// For a new record, in the topic's format.
    void open() override;
    /// Opens once the record is decoded.
    void openWith(const std::shared_ptr<const Record>& original, const Codecs& codecs);

private:
    struct Prepared {
        Draft draft;
        int partition = 0;
        QString reason;
        /// Why the topic's readers could not decode the record. Usually empty.
        QString objection;
    };

    void learnOfReaders(TopicReaders readers);
    void edited();
    void schedule();
    void prepare();
    void showPrepared(const Result<Prepared>& prepared);
    void send();

    MessageContext m_context;
    QString m_topic;
    /// Whether the time field sets the event time, because the timestamp is always the time of sending.
    bool m_eventTime;
    FieldEditor* m_key = nullptr;
    FieldEditor* m_value = nullptr;
    HeaderEditor* m_headers;
    QLineEdit* m_timestamp;
    QPushButton* m_originalTime;
    PartitionerBox* m_partitioner;
    QSpinBox* m_partition;
    QLabel* m_destination;
    Banner* m_objection;
    Banner* m_result;
    QPushButton* m_send;
    std::optional<int> m_originalPartition;
    /// Seeds random placement. Changes only after a send, so that the partition shown stays the same while typing.
    std::uint64_t m_seed;
    /// Absent until they are looked up.
    std::optional<TopicReaders> m_readers;
    std::optional<Prepared> m_prepared;
    QTimer m_pause;
    Task m_opening;
    Task m_inspecting;
    Task m_preparing;
    Task m_sending;
};

} // namespace topicscope
