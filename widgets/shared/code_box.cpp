#include "widgets/shared/code_box.h"

#include "widgets/shared/controls.h"
#include "widgets/shared/theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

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
        } else if (syntax == Syntax::Program) {
            highlightProgram(text);
        } else if (syntax == Syntax::Sql) {
            highlightSql(text);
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
        highlightByGroups(text, token);
    }

    void highlightSql(const QString& text)
    {
        static const QRegularExpression token(
            R"((--.*)|('[^']*+')|"[^"]*+"(*SKIP)(*FAIL)|\b(select|distinct|from|where|group|order|by|having|limit|as|on|using|)"
            R"(left|inner|cross|join|with|union|all|and|or|not|in|is|null|like|regexp|between|exists|case|when|then|else|end|)"
            R"(over|asc|desc)\b|(\b\d+\b))",
            QRegularExpression::CaseInsensitiveOption);
        highlightByGroups(text, token);
    }

    /// The groups are a comment, a string, a keyword and a number.
    void highlightByGroups(const QString& text, const QRegularExpression& token)
    {
        const Theme& theme = Theme::current();
        const std::array colors{theme.muted, theme.good, theme.accent, theme.warning};
        for (const auto& match : token.globalMatch(text)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors.at(match.lastCapturedIndex() - 1));
        }
    }

    /// JavaScript, and enough of Java, Go and Python for a snippet.
    void highlightProgram(const QString& text)
    {
        static const QRegularExpression token(
            R"((//.*|^\s*# .*|/\*.*?(?:\*/|$))|("(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`[^`]*+`)|\b(function|return|if|else|for|)"
            R"(while|do|switch|case|default|break|continue|const|let|var|new|throw|try|catch|except|typeof|instanceof|of|in|is|not|)"
            R"(and|class|this)\b|(\b(?:\d[\w.]*|true|false|null|undefined|None)\b))");
        constexpr int insideComment = 1;
        const Theme& theme = Theme::current();
        const std::array colors{theme.muted, theme.good, theme.accent, theme.warning};
        qsizetype start = 0;
        setCurrentBlockState(0);
        if (previousBlockState() == insideComment) {
            const qsizetype end = text.indexOf("*/");
            start = end < 0 ? text.size() : end + 2;
            setCurrentBlockState(end < 0 ? insideComment : 0);
            setFormat(0, static_cast<int>(start), theme.muted);
        }
        for (const auto& match : token.globalMatch(text, start)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      colors.at(match.lastCapturedIndex() - 1));
            if (match.captured(1).startsWith("/*") && !match.captured(1).endsWith("*/")) {
                setCurrentBlockState(insideComment);
            }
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

class CodeBox::LineNumbers : public QWidget {
public:
    explicit LineNumbers(CodeBox* box) : QWidget(box), m_box(box) { setObjectName("lineNumbers"); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.setFont(m_box->font());
        painter.setPen(Theme::current().muted);
        for (QTextBlock block = m_box->firstVisibleBlock(); block.isValid(); block = block.next()) {
            const qreal top = m_box->blockBoundingGeometry(block).translated(m_box->contentOffset()).top();
            if (top > height()) {
                break;
            }
            painter.drawText(QRectF(0, top, width() - ui::gap / 2.0, m_box->fontMetrics().height()), Qt::AlignRight,
                             QString::number(block.blockNumber() + 1));
        }
    }

private:
    CodeBox* m_box;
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

void CodeBox::showLineNumbers()
{
    m_lineNumbers = new LineNumbers(this);
    connect(document(), &QTextDocument::blockCountChanged, this, &CodeBox::placeLineNumbers);
    connect(this, &QPlainTextEdit::updateRequest, m_lineNumbers, qOverload<>(&QWidget::update));
    placeLineNumbers();
}

void CodeBox::placeLineNumbers()
{
    if (m_lineNumbers) {
        const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 10))) + ui::gap;
        setViewportMargins(width, 0, 0, 0);
        m_lineNumbers->setGeometry(viewport()->x() - width, viewport()->y(), width, viewport()->height());
    }
}

void CodeBox::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    placeLineNumbers();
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
