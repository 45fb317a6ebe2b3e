#pragma once

#include "models/base/error.h"
#include "models/base/load.h"
#include "models/base/task.h"

#include <QObject>
#include <QPointer>
#include <QStringList>

#include <list>

namespace topicscope {

class Job;

enum class JobState { Running, Stopping, Done, Incomplete, Failed, Stopped };

/// In the order of the values.
inline const QStringList jobStateNames{"running", "stopping", "done", "incomplete", "failed", "stopped"};

/// How a job ended.
struct JobResult {
    JobState state = JobState::Done;
    QString text;

    static JobResult of(const Error& error);
};

/// A worker's view of its job.
class JobContext {
public:
    JobContext(Job& job, const TaskContext& task, std::stop_token stop)
        : m_job(job), m_task(task), m_stop(std::move(stop))
    {
    }

    /// Requested by the user's Stop, and when the connection closes.
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }
    /// `progress` runs from 0 to 1.
    void report(double progress, const QString& text) const;
    /// Runs the function on the GUI thread, if the page that started the job still listens.
    void tellPage(std::function<void()> function) const;
    /// The result of work that did not fail. Work that is complete counts as done, even if a stop was requested.
    [[nodiscard]] JobResult resultOf(bool complete, const QStringList& lines) const;

private:
    Job& m_job;
    const TaskContext& m_task;
    std::stop_token m_stop;
};

/// Long work that belongs to the connection, and goes on when the page that started it is gone. For the GUI thread.
class Job : public QObject {
    Q_OBJECT

public:
    using Work = std::function<JobResult(const JobContext&)>;

    Job(int id, QString title, QObject* page, Work work);

    [[nodiscard]] int id() const { return m_id; }
    [[nodiscard]] const QString& title() const { return m_title; }
    [[nodiscard]] qint64 startedMs() const { return m_startedMs; }
    [[nodiscard]] JobState state() const { return m_state; }
    [[nodiscard]] bool active() const { return m_state <= JobState::Stopping; }
    /// From 0 to 1, or NaN before the first report.
    [[nodiscard]] double progress() const { return m_progress; }
    /// The latest report, or how the job ended.
    [[nodiscard]] const QString& text() const { return m_text; }

    /// Asks the work to end in order. Its result still arrives.
    void stop();
    /// The page hears no more of this job.
    void forgetPage() { m_page.clear(); }

signals:
    void changed();

private:
    friend class JobContext;

    int m_id;
    QString m_title;
    QPointer<QObject> m_page;
    qint64 m_startedMs = Clock::epochMs();
    JobState m_state = JobState::Running;
    double m_progress = unknownNumber;
    QString m_text;
    std::stop_source m_stop;
    Task m_task;
};

/// One connection's jobs: all that are active, and the latest that have ended. Destroying the list stops them.
class Jobs : public QObject {
    Q_OBJECT

public:
    static constexpr int keptFinished = 50;

    /// `work` runs on a worker thread. `page` may be destroyed at any time. Hold the job in a QPointer.
    Job* start(const QString& title, QObject* page, Job::Work work);

    /// Oldest first.
    [[nodiscard]] const std::list<Job>& all() const { return m_jobs; }
    /// Null for a job that is no longer kept.
    [[nodiscard]] Job* find(int id);
    [[nodiscard]] QStringList activeTitles() const;

signals:
    void changed();

private:
    std::list<Job> m_jobs;
    int m_lastId = 0;
};

} // namespace topicscope
