#pragma once

#include "models/lab/analysis.h"

#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace topicscope {

/// A tab that shows the lab's latest analysis, and updates only while visible.
class AnalysisTab : public QWidget {
public:
    AnalysisTab() : m_veil(new Veil(this)) { m_veil->hide(); }

    /// Pass null if the workload is invalid. The outdated content is then dimmed.
    void setAnalysis(std::shared_ptr<const Analysis> analysis)
    {
        m_veil->setVisible(!analysis);
        m_veil->raise();
        m_waiting = std::move(analysis);
        if (isVisible()) {
            catchUp();
        }
    }

protected:
    virtual void present(const std::shared_ptr<const Analysis>& analysis) = 0;
    void showEvent(QShowEvent* /*event*/) override { catchUp(); }

    bool event(QEvent* event) override
    {
        if (event->type() == QEvent::Resize) {
            m_veil->resize(size());
        }
        return QWidget::event(event);
    }

private:
    /// Dims the tab. An opacity effect would leave ghosts of the plots, which paint opaquely.
    class Veil : public QWidget {
    public:
        explicit Veil(QWidget* parent) : QWidget(parent) { setAttribute(Qt::WA_TransparentForMouseEvents); }

    protected:
        void paintEvent(QPaintEvent* /*event*/) override
        {
            QColor color = palette().window().color();
            color.setAlpha(190);
            QPainter(this).fillRect(rect(), color);
        }
    };

    void catchUp()
    {
        if (const auto analysis = std::exchange(m_waiting, nullptr)) {
            present(analysis);
        }
    }

    Veil* m_veil;
    std::shared_ptr<const Analysis> m_waiting;
};

} // namespace topicscope
