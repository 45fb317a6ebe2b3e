#pragma once

#include "models/messages/scan_request.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPushButton;

namespace topicscope {

class FormatPicker;
class SearchRow;

/// What to read, and what to look for. It is one line, with the range and the formats folded under a button.
class ReadForm : public QWidget {
    Q_OBJECT

public:
    /// With `manyTopics`, the form asks for topic patterns. Otherwise its owner names the topic.
    ReadForm(bool manyTopics, Workspace& workspace);

    /// The caller must fill in the topic's name, the formats and the registry.
    [[nodiscard]] Result<ScanRequest> request() const;
    [[nodiscard]] Qt::TimeSpec zone() const;
    [[nodiscard]] TopicFormats formats() const;
    [[nodiscard]] SearchRow& search() const { return *m_search; }

    /// Resets the form to read the newest records, with no search.
    void reset(const TopicFormats& formats);
    void startAt(int partition, std::int64_t timeMs);
    /// `position` is an offset or a message id, or empty for the beginning.
    void startAtPosition(int partition, const QString& position);
    /// Searches the whole topic for the key.
    void findKey(const QString& key);
    /// Searches all topics for the value, within a day of the time if that is not negative.
    void findEverywhere(const QString& value, std::int64_t timeMs);
    void setReading(bool reading);

signals:
    void readRequested();
    void stopRequested();
    void formatsChanged();
    void zoneChanged();

private:
    QLayout* buildRangeRow();
    QLayout* buildFormatRow();
    void suggestStart();
    [[nodiscard]] QString rangeText() const;
    void showFields();
    void startIn(int partition, ScanStart::Kind start, const QString& value);

    bool m_manyTopics;
    const Dialect& m_dialect;
    bool m_messageIds;
    QLineEdit* m_include;
    QLineEdit* m_exclude;
    QPushButton* m_unfold;
    SearchRow* m_search;
    QPushButton* m_read;
    QPushButton* m_stop;
    QComboBox* m_from;
    QLineEdit* m_fromValue;
    QComboBox* m_until;
    QLineEdit* m_untilValue;
    QLineEdit* m_partitions;
    QComboBox* m_isolation;
    QComboBox* m_zone;
    FormatPicker* m_keyFormat;
    FormatPicker* m_valueFormat;
    QCheckBox* m_latest;
    /// Until the user picks a start, a search covers the whole topic and a plain read shows the newest records.
    bool m_startChosen = false;
};

} // namespace topicscope
