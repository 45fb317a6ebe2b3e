#pragma once

#include "models/lab/producer_options.h"
#include "widgets/shared/controls.h"

#include <QCheckBox>
#include <QComboBox>
#include <QObject>

class QPlainTextEdit;

namespace topicscope {

/// Holds the lab's scenario, and makes controls that show and change its fields. Each field must be a part of
/// `scenario()`, which never moves.
class ScenarioEditor : public QObject {
    Q_OBJECT

public:
    [[nodiscard]] Scenario& scenario() { return m_scenario; }
    /// Call after changing the scenario by other means than the controls made here.
    void publish();

    QSpinBox* number(const QString& name, int& field, int least, int most, const QString& suffix = {});
    /// The value one step below `least` means no value, and is displayed as `absent`.
    QSpinBox* number(const QString& name, std::optional<int>& field, int least, int most, const QString& absent);
    QDoubleSpinBox* fraction(const QString& name, double& field, double most);
    QLineEdit* text(const QString& name, QString& field, const QString& placeholder = {});
    QPlainTextEdit* lines(const QString& name, QString& field, const QString& placeholder);
    /// Makes the box show and change the field.
    void bind(QPlainTextEdit* box, QString& field);
    /// A field for one producer setting's list of values.
    QLineEdit* setting(const ProducerOption& option);
    QCheckBox* flag(const QString& name, bool& field, const QString& label);
    /// `options` returns the ids and labels to offer, and is called again whenever the scenario changes.
    QComboBox* choice(const QString& name, QString& field,
                      const std::function<QList<std::pair<QString, QString>>()>& options);

    template <class Enum>
    QComboBox* choice(const QString& name, Enum& field, const QStringList& labels)
    {
        QComboBox* box = ui::comboBox(name);
        box->addItems(labels);
        follow(box, [box, &field] { box->setCurrentIndex(static_cast<int>(field)); });
        connect(box, &QComboBox::currentIndexChanged, this,
                [this, &field](int index) { set(field, static_cast<Enum>(index)); });
        return box;
    }

    /// Calls `show` now and after every change, with the widget's signals blocked.
    void follow(QWidget* widget, const std::function<void()>& show);

signals:
    void changed();

private:
    template <class Field>
    void set(Field& field, const std::type_identity_t<Field>& value)
    {
        if (field != value) {
            field = value;
            publish();
        }
    }

    Scenario m_scenario;
};

inline const QStringList keyEncodingLabels{"UTF-8", "int32", "int64", "Hex"};

/// Returns the compared partitioners as options, after an `anyLabel` option that means no particular choice.
QList<std::pair<QString, QString>> comparedOptions(const Scenario& scenario, const QString& anyLabel);

} // namespace topicscope
