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
class ReadForm;
class RecordPane;
class RecordTable;

/// Reads, searches and tails one topic, or many.
class MessageBrowser : public QWidget {
    Q_OBJECT

public:
    /// With `manyTopics`, the user picks topics by pattern. Otherwise `setTopic` names the topic.
    MessageBrowser(MessageContext context, bool manyTopics);

    /// The topic's newest records are read once the browser is on screen.
    void setTopic(const QString& topic);
    void showMoment(int partition, std::int64_t timeMs);
    void showKey(const QString& key);

protected:
    void showEvent(QShowEvent* event) override;

private:
    [[nodiscard]] Result<ScanRequest> request() const;
    /// With `scanToEnd`, a read by time looks at every later record too.
    void read(bool scanToEnd = false);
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
    bool m_scanToEnd = false;
    ReadForm* m_form;
    Banner* m_messages;
    Banner* m_notes;
    QLabel* m_summary;
    QLabel* m_speed;
    QPushButton* m_pause;
    QPushButton* m_scanRest;
    QProgressBar* m_progress;
    RecordTable* m_records;
    DataTable* m_table;
    RecordPane* m_pane;
    LiveRead m_read;
};

} // namespace topicscope
