#pragma once

#include "models/base/task.h"
#include "models/lab/analysis.h"

#include <QEvent>
#include <QPainter>
#include <QTimer>
#include <QWidget>

namespace topicscope {

/// A tab that shows the lab's latest analysis, and updates only while visible.
class AnalysisTab : public QWidget {
public:
    AnalysisTab() : m_dimOverlay(new DimOverlay(this))
    {
        m_dimOverlay->hide();
        m_slow.setSingleShot(true);
        m_slow.setInterval(150);
        m_slow.callOnTimeout(this, &AnalysisTab::showOverlay);
    }

    /// Marks the content as outdated until the next analysis.
    virtual void markOutdated()
    {
        m_task.cancel();
        showOverlay();
    }

    /// Pass null if the workload is invalid. The outdated content is then dimmed.
    void setAnalysis(std::shared_ptr<const Analysis> analysis)
    {
        m_slow.stop();
        m_task.cancel();
        m_dimOverlay->setVisible(!analysis);
        m_dimOverlay->raise();
        m_waiting = std::move(analysis);
        if (isVisible()) {
            presentPending();
        }
    }

protected:
    virtual void present(const std::shared_ptr<const Analysis>& analysis) = 0;
    void showEvent(QShowEvent* /*event*/) override { presentPending(); }

    /// Runs the tab's own work on an analysis. If that takes a while, the outdated content is dimmed meanwhile.
    template <class Work, class Done>
    void compute(Work work, Done done)
    {
        m_slow.start();
        m_task.run(std::move(work), [this, done = std::move(done)](const auto& result) {
            m_slow.stop();
            m_dimOverlay->hide();
            done(result);
        });
    }

    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::Resize) {
            m_dimOverlay->resize(size());
        }
        return QWidget::event(event);
    }

private:
    /// Dims the tab. An opacity effect would leave ghosts of the plots, which paint opaquely.
    class DimOverlay : public QWidget {
    public:
        explicit DimOverlay(QWidget* parent) : QWidget(parent) { setAttribute(Qt::WA_TransparentForMouseEvents); }

    protected:
        void paintEvent(QPaintEvent* /*event*/) override
        {
            QColor color = palette().window().color();
            color.setAlpha(190);
            QPainter(this).fillRect(rect(), color);
        }
    };

    void showOverlay()
    {
        m_dimOverlay->show();
        m_dimOverlay->raise();
    }

    void presentPending()
    {
        if (const auto analysis = std::exchange(m_waiting, nullptr)) {
            present(analysis);
        }
    }

    DimOverlay* m_dimOverlay;
    std::shared_ptr<const Analysis> m_waiting;
    QTimer m_slow;
    Task m_task;
};

} // namespace topicscope
