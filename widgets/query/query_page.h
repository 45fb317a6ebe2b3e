#pragma once

#include "models/messages/record_field.h"
#include "models/query/result_text.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QButtonGroup;
class QLabel;
class QProgressBar;
class QPushButton;

namespace topicscope {

class Banner;
class CodeBox;
class DataTable;
class QueryTable;
class ResultChart;
class SearchMenu;
class TopicChooser;

/// SQL over the cluster's topics.
class QueryPage : public QWidget {
public:
    explicit QueryPage(Workspace& workspace);

    /// Writes the query, and runs it.
    void countBy(const QString& topic, const RecordField& field);

private:
    QPushButton* buildExamples();
    QPushButton* buildExport();
    void setSql(const QString& sql);
    void run(bool scanToEnd);
    void clearResult();
    void showStatus(const QueryStatus& status);
    void finish(const Result<QueryStatus>& result);
    void setRunning(bool running);
    void showView();
    void exportTo(const QString& path, ResultLines::Layout layout);

    Workspace& m_workspace;
    TopicChooser* m_topic;
    CodeBox* m_editor;
    SearchMenu* m_history;
    QPushButton* m_run;
    QPushButton* m_stop;
    QLabel* m_summary;
    QProgressBar* m_progress;
    QLabel* m_time;
    QPushButton* m_scanRest;
    QButtonGroup* m_views = nullptr;
    QPushButton* m_export = nullptr;
    Banner* m_messages;
    Banner* m_notes;
    QueryTable* m_rows;
    DataTable* m_table;
    ResultChart* m_chart;
    /// The query whose rows the table has, and whether it has all of them.
    QueryRequest m_request;
    bool m_hasAllRows = false;
    std::stop_source m_stopping;
    Task m_task;
};

} // namespace topicscope
