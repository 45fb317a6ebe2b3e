#pragma once

#include "models/messages/live_read.h"
#include "widgets/messages/message_context.h"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;
class DataTable;
class FieldColumns;
class RecordActions;
class ReadForm;
class RecordPane;
class RecordTable;

/// Reads, searches and tails one topic, or many.
class MessageBrowser : public QWidget {
    Q_OBJECT

public:
    /// With `manyTopics`, the user picks topics by pattern. Otherwise `setTopic` names the topic.
    MessageBrowser(MessageContext context, bool manyTopics);

    /// Call once. The topic's newest records are read when the browser comes on screen.
    void setTopic(const QString& topic);
    void showMoment(int partition, std::int64_t timeMs);
    /// Without an offset, from the partition's beginning.
    void showPosition(const TopicPartition& place, std::optional<std::int64_t> offset);
    void showKey(const QString& key);
    /// For many topics: lists the records that hold the value, in the order of time.
    void follow(const QString& value, std::int64_t timeMs);

    /// While the user is at another topic, a tail is paused.
    void setParked(bool parked);
    [[nodiscard]] qint64 heldBytes() const;
    /// Keeps the search, and reads again when the browser next comes on screen.
    void dropRecords();

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class Variant {
        Usual,
        /// A read by time that looks at every later record too.
        ToTheEnd,
        /// Shows the records that the search cannot read.
        Unreadable,
    };

    [[nodiscard]] Result<ScanRequest> request() const;
    void connectPane();
    void read(Variant variant = Variant::Usual);
    void receive(LiveRead::Batch batch);
    void showStatus(const ScanStatus& status);
    void finish(const Result<ScanStatus>& result);
    void setReading(bool reading);
    void setPaneOpen(bool open);
    void showSelected();
    void keepFormats();

    MessageContext m_context;
    QString m_topic;
    bool m_unread = false;
    /// Whether the table stays scrolled to its last row.
    bool m_showsNewest = false;
    Variant m_variant = Variant::Usual;
    ReadForm* m_form;
    Banner* m_messages;
    Banner* m_notes;
    QLabel* m_summary;
    QLabel* m_speed;
    QPushButton* m_pause;
    QPushButton* m_scanRest;
    QPushButton* m_listUnreadable;
    QProgressBar* m_progress;
    RecordTable* m_records;
    DataTable* m_table;
    RecordPane* m_pane;
    FieldColumns* m_columns;
    RecordActions* m_actions;
    LiveRead m_read;
};

} // namespace topicscope
