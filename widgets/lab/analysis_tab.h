#pragma once

#include "models/lab/analysis.h"

#include <QEvent>
#include <QPainter>
#include <QWidget>

namespace topicscope {

/// A tab that shows the lab's latest analysis, and updates only while visible.
class AnalysisTab : public QWidget {
public:
    AnalysisTab() : m_dimOverlay(new DimOverlay(this)) { m_dimOverlay->hide(); }

    /// Pass null if the workload is invalid. The outdated content is then dimmed.
    void setAnalysis(std::shared_ptr<const Analysis> analysis)
    {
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

    void presentPending()
    {
        if (const auto analysis = std::exchange(m_waiting, nullptr)) {
            present(analysis);
        }
    }

    DimOverlay* m_dimOverlay;
    std::shared_ptr<const Analysis> m_waiting;
};

} // namespace topicscope
