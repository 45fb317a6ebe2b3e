#include "widgets/lab/script_tab.h"

#include "models/lab/child_router.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/theme.h"

#include <QTextBlock>

namespace topicscope {

ScriptTab::ScriptTab(ScenarioEditor& editor)
    : UserCodeTab(editor, "custom", "script"),
      m_source(new CodeBox("scriptSource", "A JavaScript function named partition"))
{
    Scenario& scenario = editor.scenario();
    m_source->showText({}, CodeBox::Syntax::Program);
    m_source->showLineNumbers();
    m_source->setTabStopDistance(4.0 * m_source->fontMetrics().horizontalAdvance(' '));
    editor.bind(m_source, scenario.script.source);
    QPushButton* allow = ui::button("Run this script", "allowScript", "primary");
    ui::fill(this,
             ui::column({ui::note("A key, value or header is null, a string, or a Uint8Array if it is binary. Helpers: "
                                  "hash.murmur2, murmur3, crc32, fnv1a and javaString, and hash.positive and "
                                  "hash.magnitude to drop the sign. Each producer or subtask has its own variables."),
                         {m_source, 3},
                         buildTemplates(),
                         {buildResults(allow), 2}}),
             0);

    editor.follow(this, [&scenario, allow] { allow->setVisible(!scenario.scriptAllowed); });
    connect(allow, &QPushButton::clicked, this, [&editor] {
        editor.scenario().scriptAllowed = true;
        editor.publish();
    });
}

std::optional<Error> ScriptTab::noteOutcome(const std::optional<Error>& error)
{
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = m_source->document()->findBlockByNumber(scriptErrorLine(error.value_or(Error())) - 1);
        block.isValid()) {
        QTextEdit::ExtraSelection& mark = marks.emplaceBack();
        mark.cursor = QTextCursor(block);
        mark.format.setBackground(blend(Theme::current().surface, Theme::current().bad, 0.2));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    m_source->setExtraSelections(marks);
    return error;
}

} // namespace topicscope
