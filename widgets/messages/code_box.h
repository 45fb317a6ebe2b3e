#pragma once

#include <QPlainTextEdit>

namespace topicscope {

/// Text in a fixed font, with JSON coloured.
class CodeBox : public QPlainTextEdit {
public:
    CodeBox(const QString& name, const QString& accessibleName);

    void showText(const QString& text, bool json);

protected:
    void changeEvent(QEvent* event) override;

private:
    class Highlighter;

    Highlighter* m_highlighter = nullptr;
};

} // namespace topicscope
