#pragma once

#include "models/messages/retry_file.h"
#include "models/tables/row_table.h"
#include "widgets/messages/message_context.h"

#include <QDialog>
#include <QTimer>

class QComboBox;
class QLabel;
class QLineEdit;
class QProgressBar;
class QSpinBox;

namespace topicscope {

class Banner;
class FormatPicker;
class PartitionerBox;

/// Checks a file of records as the user sets the options, previews the first records, and sends the file.
class ImportDialog : public QDialog {
public:
    ImportDialog(QWidget* parent, Workspace& workspace, QString topic);

    /// During sending, stops the import and keeps the dialog open to say how many records were delivered.
    void reject() override;

private:
    struct PreviewRow : Draft {
        int number = 0;

        [[nodiscard]] QString key() const { return QString::number(number); }
    };

    static std::vector<Column<PreviewRow>> columns(const Dialect& dialect);
    QWidget* buildOptions();
    [[nodiscard]] ImportRequest request() const;
    void schedule();
    void check();
    void send();
    void showProgress(const ImportStatus& status);
    void finishCheck(const Result<ImportStatus>& result);
    void finishSending(const Result<ImportStatus>& result, bool stopped);
    void saveForRetry(Undelivered kind);

    Workspace& m_workspace;
    QString m_topic;
    QLineEdit* m_file;
    QComboBox* m_format;
    QLineEdit* m_separator;
    QLineEdit* m_keyColumn;
    QLineEdit* m_valueColumn;
    PartitionerBox* m_partitioner;
    QSpinBox* m_partition;
    QSpinBox* m_rate;
    QComboBox* m_timestamps;
    FormatPicker* m_keyFormat;
    FormatPicker* m_valueFormat;
    QWidget* m_options = nullptr;
    RowTable<PreviewRow>* m_preview;
    Banner* m_result;
    QProgressBar* m_progress;
    QLabel* m_status;
    QPushButton* m_close;
    QPushButton* m_send;
    QPushButton* m_background;
    QPushButton* m_saveFailed;
    QPushButton* m_saveUnknown;
    /// Of the last sending.
    ImportStatus m_outcome;
    /// Null unless records are being sent.
    QPointer<Job> m_job;
    QTimer m_pause;
    Task m_checking;
};

} // namespace topicscope
