#pragma once

#include <QPlainTextEdit>

namespace topicscope {

/// Text in a fixed font, coloured by its syntax.
class CodeBox : public QPlainTextEdit {
public:
    enum class Syntax { None, Json, Proto, Diff, Program, Sql };

    CodeBox(const QString& name, const QString& accessibleName);

    void showText(const QString& text, Syntax syntax);
    void showLineNumbers();

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    class Highlighter;
    class LineNumbers;

    void placeLineNumbers();

    Highlighter* m_highlighter = nullptr;
    QWidget* m_lineNumbers = nullptr;
};

} // namespace topicscope
