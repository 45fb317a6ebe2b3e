#pragma once

#include "models/lab/analysis.h"

#include <QGraphicsOpacityEffect>
#include <QWidget>

namespace topicscope {

/// A tab that draws on the lab's latest analysis, and does so only while it is on screen.
class AnalysisTab : public QWidget {
public:
    /// Null when the workload is not valid. What is shown then is out of date, and fades.
    void setAnalysis(std::shared_ptr<const Analysis> analysis)
    {
        QGraphicsOpacityEffect* fade = analysis ? nullptr : new QGraphicsOpacityEffect(this);
        if (fade) {
            fade->setOpacity(0.25);
        }
        setGraphicsEffect(fade);
        m_waiting = std::move(analysis);
        if (isVisible()) {
            catchUp();
        }
    }

protected:
    virtual void present(const std::shared_ptr<const Analysis>& analysis) = 0;
    void showEvent(QShowEvent* /*event*/) override { catchUp(); }

private:
    void catchUp()
    {
        if (const auto analysis = std::exchange(m_waiting, nullptr)) {
            present(analysis);
        }
    }

    std::shared_ptr<const Analysis> m_waiting;
};

} // namespace topicscope
