#include "models/workspace/jobs.h"

namespace topicscope {

JobResult JobResult::of(const Error& error)
{
    return {error.kind == ErrorKind::Cancelled ? JobState::Stopped : JobState::Failed, error.text()};
}

void JobContext::report(double progress, const QString& text) const
{
    m_task.post([job = &m_job, progress, text] {
        job->m_progress = progress;
        job->m_text = text;
        emit job->changed();
    });
}

void JobContext::tellPage(std::function<void()> function) const
{
    m_task.post([job = &m_job, function = std::move(function)] {
        if (job->m_page) {
            function();
        }
    });
}

JobResult JobContext::resultOf(bool complete, const QStringList& lines) const
{
    const JobState shortfall = m_stop.stop_requested() ? JobState::Stopped : JobState::Incomplete;
    return {complete ? JobState::Done : shortfall, lines.join('\n')};
}

Job::Job(int id, QString title, QObject* page, Work work) : m_id(id), m_title(std::move(title)), m_page(page)
{
    m_task.start([this, work = std::move(work), stop = m_stop](const TaskContext& task) {
        const std::stop_callback stopWithJob(task.stop(), [&stop] { stop.request_stop(); });
        task.post([this, result = work(JobContext(*this, task, stop.get_token()))] {
            m_state = result.state;
            m_text = result.text;
            emit changed();
        });
    });
}

void Job::stop()
{
    if (m_state == JobState::Running) {
        m_state = JobState::Stopping;
        m_stop.request_stop();
        emit changed();
    }
}

Job* Jobs::start(const QString& title, QObject* page, Job::Work work)
{
    if (std::ranges::count(m_jobs, false, &Job::active) >= keptFinished) {
        m_jobs.erase(std::ranges::find(m_jobs, false, &Job::active));
    }
    Job& job = m_jobs.emplace_back(++m_lastId, title, page, std::move(work));
    connect(&job, &Job::changed, this, &Jobs::changed);
    emit changed();
    return &job;
}

Job* Jobs::find(int id)
{
    const auto found = std::ranges::find(m_jobs, id, &Job::id);
    return found == m_jobs.end() ? nullptr : &*found;
}

QStringList Jobs::activeTitles() const
{
    QStringList titles;
    for (const Job& job : m_jobs) {
        if (job.active()) {
            titles.append(job.title());
        }
    }
    return titles;
}

} // namespace topicscope
