#pragma once

#include <QPlainTextEdit>

namespace topicscope {

/// Text in a fixed font, coloured by its syntax.
class CodeBox : public QPlainTextEdit {
public:
    enum class Syntax { None, Json, Proto, Diff };

    CodeBox(const QString& name, const QString& accessibleName);

    void showText(const QString& text, Syntax syntax);

protected:
    void changeEvent(QEvent* event) override;

private:
    class Highlighter;

    Highlighter* m_highlighter = nullptr;
};

} // namespace topicscope
