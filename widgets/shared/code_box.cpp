#include "widgets/shared/code_box.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace topicscope {

class CodeBox::Highlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

    Syntax syntax = Syntax::None;

protected:
    void highlightBlock(const QString& text) override
    {
        if (syntax == Syntax::Json) {
            highlightJson(text);
        } else if (syntax == Syntax::Proto) {
            highlightProto(text);
        } else if (syntax == Syntax::Diff) {
            highlightChange(text);
        }
    }

private:
    void highlightChange(const QString& line)
    {
        const Theme& theme = Theme::current();
        QTextCharFormat look;
        if (line.startsWith('+') || line.startsWith('-')) {
            look.setBackground(blend(theme.surface, line.startsWith('+') ? theme.good : theme.warning, 0.22));
        } else {
            look.setForeground(theme.muted);
        }
        setFormat(0, static_cast<int>(line.size()), look);
    }

    void highlightProto(const QString& text)
    {
        static const QRegularExpression token(
            R"((//.*)|("(?:[^"\\]++|\\.)*+")|\b(syntax|package|import|option|message|enum|oneof|map|repeated|optional|)"
            R"(required|reserved|extend|extensions|service|rpc|returns)\b|(\b\d+\b))");
        const Theme& theme = Theme::current();
        const std::array colors{theme.muted, theme.good, theme.accent, theme.warning};
        for (const auto& match : token.globalMatch(text)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors.at(match.lastCapturedIndex() - 1));
        }
    }

    void highlightJson(const QString& text)
    {
        static const QRegularExpression token(R"(("(?:[^"\\]++|\\.)*+")(\s*:)?|-?\d[\d.eE+-]*|true|false|null)");
        const Theme& theme = Theme::current();
        for (const auto& match : token.globalMatch(text)) {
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

void CodeBox::showText(const QString& text, Syntax syntax)
{
    m_highlighter->syntax = syntax;
    setPlainText(text);
    if (syntax == Syntax::Diff && find(QRegularExpression("^[+-]"))) {
        moveCursor(QTextCursor::StartOfLine);
        centerCursor();
    }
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
