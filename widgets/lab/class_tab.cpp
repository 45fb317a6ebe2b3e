#include "widgets/lab/class_tab.h"

#include "models/lab/child_router.h"
#include "widgets/lab/scenario_editor.h"
#include "widgets/shared/code_box.h"
#include "widgets/shared/file_dialogs.h"

namespace topicscope {

ClassTab::ClassTab(ScenarioEditor& editor)
    : UserCodeTab(editor, "class", "class"), m_class(editor.scenario().javaClass),
      m_trace(new CodeBox("classTrace", "Stack trace"))
{
    JavaClass& chosen = editor.scenario().javaClass;
    QLineEdit* classPath = ui::textBox("classPath", "Jars or folders, separated by colons");
    QLineEdit* name = ui::textBox("className", "com.example.TenantPartitioner");
    for (const auto& [box, field] : {std::pair{classPath, &chosen.classPath}, {name, &chosen.name}}) {
        editor.follow(box, [box = box, field = field] {
            if (box->text() != *field) {
                box->setText(*field);
            }
        });
        // The user's agreement was to other code.
        connect(box, &QLineEdit::textChanged, this, [&editor, &chosen, field = field](const QString& text) {
            *field = text;
            chosen.allowed = false;
            editor.publish();
        });
    }
    QPushButton* browse = ui::button("Add a jar…", "browseJar", "segment");
    connect(browse, &QPushButton::clicked, this, [this, classPath] {
        ui::askOpenPath(this, "Jars (*.jar)", [classPath](const QString& path) {
            classPath->setText((classPath->text().split(':', Qt::SkipEmptyParts) << path).join(':'));
        });
    });
    QPlainTextEdit* configs = editor.lines("classConfigs", chosen.configs, "name=value, one on each line");
    configs->setFixedHeight(fontMetrics().height() * 3 + ui::gap);
    m_trace->setReadOnly(true);
    m_trace->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_trace->hide();
    QPushButton* allow = ui::button("Run this class", "allowClass", "primary");
    ui::fill(
        this,
        ui::column({ui::note(QString("A Kafka Partitioner, a Flink KafkaPartitioner or a Pulsar MessageRouter. It runs "
                                     "in a Java process of its own, with your user's permissions. The limits are %1 "
                                     "MiB of memory and %2 s per call.")
                                 .arg(limits::userCodeMiB)
                                 .arg(limits::classCallSeconds)),
                    ui::row({{ui::captioned("Class path", ui::panel(ui::row({{classPath, 1}, browse}))), 3},
                             {ui::captioned("Class", name), 2}}),
                    ui::row({ui::mutedLabel("Configs, for a\nKafka partitioner"), {configs, 1}}),
                    buildTemplates(),
                    {buildResults(allow), 1},
                    {m_trace, 2}}),
        0);

    editor.follow(this, [&chosen, allow] {
        allow->setText(chosen.allowed ? "Run it again" : "Run this class");
        allow->setEnabled(!chosen.classPath.isEmpty() && !chosen.name.isEmpty());
    });
    connect(allow, &QPushButton::clicked, this, [this, &editor, &chosen] {
        chosen.allowed = true;
        emit rerunRequested();
        editor.publish();
    });
}

std::optional<Error> ClassTab::noteOutcome(const std::optional<Error>& error)
{
    const bool traced = error && error->detail.contains("\n\tat ");
    m_trace->setVisible(traced);
    m_trace->setPlainText(traced ? error->detail : "");
    // The tab itself says what an unrun class needs.
    if (!error || !m_class.allowed) {
        return std::nullopt;
    }
    return traced ? Error{error->kind, error->summary, {}, error->advice} : error;
}

} // namespace topicscope
