#include "widgets/messages/code_box.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace topicscope {

class CodeBox::Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    bool active = false;

protected:
    void highlightBlock(const QString& text) override
    {
        static const QRegularExpression token(R"(("(?:[^"\\]++|\\.)*+")(\s*:)?|-?\d[\d.eE+-]*|true|false|null)");
        const Theme& theme = Theme::current();
        for (const auto& match : token.globalMatch(active ? text : QString())) {
            QColor color = theme.warning;
            if (match.capturedLength(2) > 0) {
                color = theme.accent;
            } else if (match.capturedLength(1) > 0) {
                color = theme.good;
            }
            setFormat(static_cast<int>(match.capturedStart()),
                      static_cast<int>(match.capturedLength() - match.capturedLength(2)), color);
        }
    }
};

CodeBox::CodeBox(const QString& name, const QString& accessibleName) : m_highlighter(new Highlighter(document()))
{
    setObjectName(name);
    setAccessibleName(accessibleName);
    setFont(ui::codeFont());
    setTabChangesFocus(true);
}

void CodeBox::showText(const QString& text, bool json)
{
    m_highlighter->active = json;
    setPlainText(text);
}

void CodeBox::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (m_highlighter && event->type() == QEvent::PaletteChange) {
        const QSignalBlocker blocker(this);
        m_highlighter->rehighlight();
    }
}

} // namespace topicscope
