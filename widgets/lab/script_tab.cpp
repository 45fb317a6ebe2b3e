#include "widgets/lab/script_tab.h"

#include "models/lab/script_router.h"
#include "models/tables/lab_tables.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/banner.h"
#include "widgets/shared/spread_chart.h"
#include "widgets/shared/theme.h"

#include <QPlainTextEdit>
#include <QTextBlock>

namespace topicscope {
namespace {

const QString customId = "custom";

} // namespace

ScriptTab::ScriptTab(ScenarioEditor& editor)
    : m_source(editor.lines("scriptSource", editor.scenario().script.source, "A JavaScript function named partition")),
      m_problem(new Banner("scriptProblem", false)), m_spread(ui::label({}, "scriptSpread")), m_order(ui::label()),
      m_chart(new SpreadChart("scriptChart", false))
{
    Scenario& scenario = editor.scenario();
    m_source->setFont(ui::codeFont());
    m_source->setTabStopDistance(4.0 * m_source->fontMetrics().horizontalAdvance(' '));
    QPushButton* allow = ui::button("Run this script", "allowScript", "primary");
    QPushButton* compare = ui::button("Add to the comparison", "compareScript");
    QLabel* position = ui::mutedLabel();
    ui::fill(
        this,
        ui::column(
            {ui::note("key is null, a string, or a Uint8Array under a binary encoding. At hand: hash.murmur2, murmur3, "
                      "crc32, fnv1a and javaString, and hash.positive and hash.magnitude to drop the sign. Each "
                      "producer or subtask has its own variables."),
             {m_source, 3},
             ui::row({{ui::captioned("value ({key} and {i} are filled in)",
                                     editor.text("scriptValue", scenario.script.value)),
                       1},
                      {ui::captioned("headers",
                                     editor.text("scriptHeaders", scenario.script.headers, "name=value, name=value")),
                       1}}),
             m_problem,
             {ui::card(ui::column({ui::row({m_spread, m_order, {}, position, allow, compare}), {m_chart, 1}}), ui::gap),
              2}}),
        0);

    editor.follow(this, [&scenario, allow, compare] {
        allow->setVisible(!scenario.scriptAllowed);
        compare->setEnabled(!scenario.partitioners.contains(customId) &&
                            scenario.partitioners.size() < limits::comparedPartitioners);
    });
    connect(allow, &QPushButton::clicked, this, [&editor] {
        editor.scenario().scriptAllowed = true;
        editor.publish();
    });
    connect(compare, &QPushButton::clicked, this, [&editor] {
        editor.scenario().partitioners.append(customId);
        editor.publish();
    });
    connect(m_source, &QPlainTextEdit::cursorPositionChanged, this, [this, position] {
        position->setText(QString("Cursor on line %1").arg(m_source->textCursor().blockNumber() + 1));
    });
}

void ScriptTab::present(const std::shared_ptr<const Analysis>& analysis)
{
    const auto known =
        std::ranges::find(analysis->compared, customId, [](const Compared& each) { return each.partitioner->id; });
    if (known != analysis->compared.end()) {
        m_task.cancel();
        showResult(known->prediction);
        return;
    }
    if (m_spread->text().isEmpty() && m_problem->isHidden()) {
        m_spread->setText("Working it out…");
    }
    m_task.run(
        [analysis](const std::stop_token& stop) {
            return predict(analysis->scenario, customId, *analysis->keys, stop);
        },
        [this](const auto& prediction) { showResult(prediction); });
}

void ScriptTab::showResult(const Result<std::shared_ptr<const Prediction>>& prediction)
{
    m_chart->setBars({prediction ? (*prediction)->counts : std::vector<std::int64_t>()});
    m_spread->setText(prediction ? spreadText(Load::of((*prediction)->counts)) : "");
    ui::showCell(m_order, prediction ? orderCell(**prediction) : Cell());
    markLine(prediction ? 0 : scriptErrorLine(prediction.error()));
    if (prediction) {
        m_problem->hide();
    } else {
        m_problem->showError(prediction.error(),
                             prediction.error().kind == ErrorKind::NotAuthorized ? Tone::Warning : Tone::Bad);
    }
}

void ScriptTab::markLine(int line)
{
    QList<QTextEdit::ExtraSelection> marks;
    if (const QTextBlock block = m_source->document()->findBlockByNumber(line - 1); block.isValid()) {
        QTextEdit::ExtraSelection& mark = marks.emplaceBack();
        mark.cursor = QTextCursor(block);
        mark.format.setBackground(blend(Theme::current().surface, Theme::current().bad, 0.2));
        mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    m_source->setExtraSelections(marks);
}

} // namespace topicscope
