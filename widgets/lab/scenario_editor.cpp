#include "widgets/lab/scenario_editor.h"

#include "models/routing/partitioner.h"

#include <QPlainTextEdit>

namespace topicscope {
void ScenarioEditor::publish()
{
    for (QString* chosen : {&m_scenario.readers.partitioner, &m_scenario.run.partitioner}) {
        if (!m_scenario.partitioners.contains(*chosen)) {
            chosen->clear();
        }
    }
    emit changed();
}

void ScenarioEditor::follow(QWidget* widget, const std::function<void()>& show)
{
    const auto quietly = [widget, show] {
        const QSignalBlocker blocker(widget);
        show();
    };
    connect(this, &ScenarioEditor::changed, widget, quietly);
    quietly();
}

QSpinBox* ScenarioEditor::number(const QString& name, int& field, int least, int most, const QString& suffix)
{
    QSpinBox* box = ui::numberBox(name, least, most, field, suffix);
    // Setting the box to its current value would reformat the text under the user's cursor.
    follow(box, [box, &field] {
        if (box->value() != field) {
            box->setValue(field);
        }
    });
    connect(box, &QSpinBox::valueChanged, this, [this, &field](int value) { set(field, value); });
    return box;
}

QSpinBox* ScenarioEditor::number(const QString& name, std::optional<int>& field, int least, int most,
                                 const QString& absent)
{
    QSpinBox* box = ui::numberBox(name, least - 1, most, least - 1);
    box->setSpecialValueText(absent);
    follow(box, [box, &field] {
        if (const int value = field.value_or(box->minimum()); box->value() != value) {
            box->setValue(value);
        }
    });
    connect(box, &QSpinBox::valueChanged, this,
            [this, &field, least](int value) { set(field, value < least ? std::nullopt : std::optional(value)); });
    return box;
}

QDoubleSpinBox* ScenarioEditor::fraction(const QString& name, double& field, double most)
{
    auto* box = new QDoubleSpinBox;
    box->setObjectName(name);
    box->setRange(0, most);
    box->setSingleStep(0.1);
    follow(box, [box, &field] {
        if (box->value() != field) {
            box->setValue(field);
        }
    });
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, &field](double value) { set(field, value); });
    return box;
}

QLineEdit* ScenarioEditor::text(const QString& name, QString& field, const QString& placeholder)
{
    QLineEdit* box = ui::textBox(name, placeholder);
    follow(box, [box, &field] {
        if (box->text() != field) {
            box->setText(field);
        }
    });
    connect(box, &QLineEdit::textChanged, this, [this, &field](const QString& value) { set(field, value); });
    return box;
}

QPlainTextEdit* ScenarioEditor::lines(const QString& name, QString& field, const QString& placeholder)
{
    auto* box = new QPlainTextEdit;
    box->setObjectName(name);
    box->setAccessibleName(placeholder);
    box->setPlaceholderText(placeholder);
    box->setTabChangesFocus(true);
    bind(box, field);
    return box;
}

void ScenarioEditor::bind(QPlainTextEdit* box, QString& field)
{
    box->setLineWrapMode(QPlainTextEdit::NoWrap);
    follow(box, [box, &field] {
        if (ui::exactText(*box) != field) {
            box->setPlainText(field);
        }
    });
    connect(box, &QPlainTextEdit::textChanged, this, [this, box, &field] { set(field, ui::exactText(*box)); });
}

QLineEdit* ScenarioEditor::setting(const ProducerOption& option)
{
    QLineEdit* box = ui::textBox(option.name, "client's default");
    box->setMinimumWidth(1);
    box->setToolTip(format::tooltip(QString("Accepts %1. To compare several values in a run, separate them with "
                                            "commas. Predictions use the first value.")
                                        .arg(option.accepts)));
    follow(box, [this, box, name = option.name] {
        if (const QString values = m_scenario.senders.settings.value(name); box->text() != values) {
            box->setText(values);
        }
    });
    connect(box, &QLineEdit::textChanged, this, [this, name = option.name](const QString& values) {
        m_scenario.senders.settings[name] = values;
        m_scenario.senders.predictedWith.remove(name);
        publish();
    });
    return box;
}

QCheckBox* ScenarioEditor::flag(const QString& name, bool& field, const QString& label)
{
    auto* box = new QCheckBox(label);
    box->setObjectName(name);
    follow(box, [box, &field] { box->setChecked(field); });
    connect(box, &QCheckBox::toggled, this, [this, &field](bool value) { set(field, value); });
    return box;
}

QComboBox* ScenarioEditor::choice(const QString& name, QString& field,
                                  const std::function<QList<std::pair<QString, QString>>()>& options)
{
    QComboBox* box = ui::comboBox(name);
    follow(box, [box, &field, options] {
        box->clear();
        for (const auto& [id, label] : options()) {
            box->addItem(label, id);
        }
        box->setCurrentIndex(std::max(box->findData(field), 0));
    });
    connect(box, &QComboBox::currentIndexChanged, this,
            [this, box, &field] { set(field, box->currentData().toString()); });
    return box;
}

QList<std::pair<QString, QString>> comparedOptions(const Scenario& scenario, const QString& anyLabel)
{
    QList<std::pair<QString, QString>> options{{QString(), anyLabel}};
    for (const QString& id : scenario.partitioners) {
        options.append({id, (*findPartitioner(id))->name()});
    }
    return options;
}

} // namespace topicscope
