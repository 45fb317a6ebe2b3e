#pragma once

#include "models/lab/scenario.h"

#include <QJsonArray>
#include <QJsonObject>

namespace topicscope {

QJsonValue contentsJson(const Contents& contents);
/// Null if the JSON is not what `contentsJson` writes.
std::shared_ptr<const Contents> contentsFromJson(const QJsonValue& json);

// A scenario's fields are listed once, as calls to either of these two.

struct ScenarioWriter {
    QJsonObject object;

    void text(const QString& name, const QString& value) { object[name] = value; }
    void texts(const QString& name, const QStringList& values) { object[name] = QJsonArray::fromStringList(values); }
    void flag(const QString& name, bool value) { object[name] = value; }
    void number(const QString& name, double value, int, int) { object[name] = value; }
    void number(const QString& name, std::optional<int> value, int, int)
    {
        object[name] = value ? *value : QJsonValue();
    }
    void choice(const QString& name, auto value, const QStringList& names)
    {
        object[name] = names[static_cast<int>(value)];
    }

    void keys(const QString& name, const KeyList& keys)
    {
        QJsonArray array;
        for (const auto& key : keys) {
            array.append(key ? QJsonValue(QString(key->toHex())) : QJsonValue());
        }
        object[name] = array;
    }

    void numberAsText(const QString& name, const QString& value, int, int) { object[name] = value.toInt(); }
    void contents(const QString& name, const std::shared_ptr<const Contents>& contents)
    {
        object[name] = contents ? contentsJson(*contents) : QJsonValue();
    }

    void settings(const QStringList& names, const SettingLists& lists)
    {
        for (const QString& name : names) {
            if (lists.contains(name)) {
                object[name] = lists[name];
            }
        }
    }

    void section(const QString& name, const auto& describeSection)
    {
        ScenarioWriter inner;
        describeSection(inner);
        object[name] = inner.object;
    }
};

/// Removes each field from the object once read, so that any remaining field is unknown.
struct ScenarioReader {
    QJsonObject object;
    QString prefix;
    QStringList& problems;

    /// `assign` returns whether the value was what `expected` says.
    void read(const QString& name, const QString& expected, const std::function<bool(const QJsonValue&)>& assign)
    {
        if (const QJsonValue value = object.take(name); !value.isUndefined() && !value.isNull() && !assign(value)) {
            problems.append(QString("\"%1%2\" must be %3.").arg(prefix, name, expected));
        }
    }

    void text(const QString& name, QString& target)
    {
        read(name, "text", [&](const QJsonValue& value) {
            target = value.toVariant().toString();
            return !value.isArray() && !value.isObject();
        });
    }

    void texts(const QString& name, QStringList& target)
    {
        read(name, "a list", [&](const QJsonValue& value) {
            target = value.toVariant().toStringList();
            return value.isArray();
        });
    }

    void flag(const QString& name, bool& target)
    {
        read(name, "true or false", [&](const QJsonValue& value) {
            target = value.toBool();
            return value.isBool();
        });
    }

    template <class Number>
    void number(const QString& name, Number& target, int least, int most)
    {
        constexpr bool whole = !std::is_same_v<Number, double>;
        read(name, QString("a %1number from %2 to %3").arg(whole ? "whole " : "").arg(least).arg(most),
             [&](const QJsonValue& value) {
                 const double given = whole ? value.toInt(-1) : value.toDouble(-1);
                 target = static_cast<std::conditional_t<whole, int, double>>(given);
                 return given >= least && given <= most;
             });
    }

    template <class Enum>
    void choice(const QString& name, Enum& target, const QStringList& names)
    {
        read(name, "one of " + names.join(", "), [&](const QJsonValue& value) {
            const auto index = names.indexOf(value.toString().toLower());
            target = static_cast<Enum>(std::max<qsizetype>(index, 0));
            return index >= 0;
        });
    }

    void keys(const QString& name, KeyList& target)
    {
        read(name, "a list of hex strings and nulls", [&](const QJsonValue& list) {
            for (const QJsonValue value : list.toArray()) {
                const auto key = encodeKey(value.toString().toStdString(), KeyEncoding::Hex);
                if (!key || !(value.isNull() || value.isString())) {
                    return false;
                }
                target.append(value.isNull() ? std::nullopt : std::optional(QByteArray::fromStdString(*key)));
            }
            return list.isArray();
        });
    }

    void numberAsText(const QString& name, QString& target, int least, int most)
    {
        std::optional<int> given;
        number(name, given, least, most);
        target = given ? QString::number(*given) : "";
    }

    void contents(const QString& name, std::shared_ptr<const Contents>& target)
    {
        read(name, "a list of records as the lab saves them", [&](const QJsonValue& list) {
            target = contentsFromJson(list);
            return target != nullptr;
        });
    }

    void settings(const QStringList& names, SettingLists& target)
    {
        for (const QString& name : names) {
            if (!object.value(name).isUndefined() && !object.value(name).isNull()) {
                text(name, target[name]);
            }
            object.remove(name);
        }
    }

    void section(const QString& name, const auto& describeSection)
    {
        read(name, "an object", [&](const QJsonValue& value) {
            ScenarioReader inner{value.toObject(), prefix + name + '.', problems};
            describeSection(inner);
            inner.finish();
            return value.isObject();
        });
    }

    void finish() const
    {
        for (const QString& name : object.keys()) {
            problems.append(QString("\"%1%2\" is not a field of a scenario.").arg(prefix, name));
        }
    }
};

} // namespace topicscope
